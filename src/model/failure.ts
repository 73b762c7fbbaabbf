import { ModelError, type Tokens } from '../engine/model.js';
import type { LeanResponse } from '../platform/lean-fetch.js';
import { BlockedUrlError } from '../platform/outbound.js';
import { storableText } from '../sdk/storable.js';
import { isFiller, isObject, parseStorable } from './json.js';
import { reportedTokens } from './usage.js';

const MAX_QUOTE = 400;

interface FailureDetails {
  /** What happened, in our words. */
  summary: string;
  /** In the provider's or the network's words: of any length, and it may hold the key. */
  said?: string;
  advice?: string;
  status?: number;
  /** The provider's `code` and `param`, for recognising the error. */
  labels?: string;
  retryable?: boolean;
  retryAfterMs?: number;
  /** What the provider reported beside its error. */
  tokens?: Tokens;
  /** What the model wrote, where the provider refused it as a tool call. It may be reasoning, so it is never quoted. */
  rejectedCall?: string;
}

/** One try that failed. It never leaves this folder: `explainFailure` makes the text of a `ModelError` from it. */
export class Failure extends Error {
  constructor(readonly details: FailureDetails) {
    super('the request to the provider failed');
  }
}

/** A call that failed for a cause which the next one would meet too, whoever it is for. */
export class Outage extends ModelError {}

/** A request that is refused for what it holds says nothing of the provider's health. */
export function isOutage({ details: { status, retryable, rejectedCall } }: Failure): boolean {
  return (
    rejectedCall === undefined && (retryable === true || [401, 402, 403, 404, 429].includes(status ?? 0))
  );
}

/** A failed request in one line for the admin, with no key in it. */
export function explainFailure({ details }: Failure, apiKey: string | null): string {
  const said = quote(details.said ?? '', apiKey);
  return `${details.summary}${said && `: ${said}`}${details.advice ? ` (${details.advice})` : ''}`;
}

/** Makes outside text fit for an admin: one short line, without the key. */
export function quote(text: string, apiKey: string | null): string {
  let line = storableText(text);
  // The key goes first, since the cut could leave half of it.
  if (apiKey) {
    const key = storableText(apiKey);
    for (const spelling of new Set([key, encodeURIComponent(key), JSON.stringify(key).slice(1, -1)])) {
      line = line.replaceAll(spelling, '[key]');
    }
  }
  line = line.replace(/[\s\p{Control}]+/gu, ' ').trim();
  return line.length > MAX_QUOTE ? `${line.slice(0, MAX_QUOTE).toWellFormed()}…` : line;
}

/** The `Failure` for an HTTP error from a provider. */
export function statusFailure(status: number, headers: LeanResponse['headers'], text: string): Failure {
  const body = parseStorable(text) ?? text;
  const { said, labels, rejectedCall } = readError(body);
  const outOfCredit = status === 402 || labels.includes('insufficient_quota');

  return new Failure({
    summary: `the provider answered ${status}`,
    said,
    advice: outOfCredit ? 'the account is out of credit' : ADVICE[status],
    status,
    labels,
    rejectedCall,
    tokens: reportedTokens(body),
    retryable: rejectedCall !== undefined || (isTransient(status) && !outOfCredit),
    retryAfterMs: retryAfter(headers),
  });
}

/** The `Failure` for an error inside a 200 response. Routers answer 200 before their upstream does. */
export function embeddedFailure(error: unknown): Failure {
  const status = isObject(error) && typeof error.code === 'number' ? error.code : undefined;
  const read = readError(error);
  return new Failure({
    summary: 'the provider answered with an error',
    ...read,
    status,
    retryable: read.rejectedCall !== undefined || (status !== undefined && isTransient(status)),
  });
}

/** The `Failure` for a request that got no response. */
export function networkFailure(error: unknown): Failure {
  if (error instanceof BlockedUrlError) {
    return new Failure({ summary: "the provider's URL is refused", said: error.message });
  }
  return new Failure({
    summary: 'the connection to the provider failed',
    said: rootCause(error),
    retryable: true,
  });
}

const ADVICE: Record<number, string> = {
  401: 'the API key is probably wrong or revoked',
  403: 'the API key probably has no access to this model',
  404: 'check the model name, and the base URL, which usually ends in /v1',
  429: "the account's rate limit or quota is probably used up",
};

function isTransient(status: number): boolean {
  return status === 408 || status === 409 || status === 429 || (status >= 500 && status < 600);
}

/**
 * OpenAI nests the error under `error`, Gemini puts that in an array, and Mistral does not nest it. OpenRouter says
 * only that its upstream failed, and has the upstream's own error in `metadata.raw`.
 */
function readError(
  body: unknown,
  isUpstreams = false,
): { said: string; labels: string; rejectedCall?: string } {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const error = (isObject(outer) && !isFiller(outer.error) ? outer.error : outer) ?? '';
  const fields = isObject(error) ? error : {};
  const { failed_generation: generation, metadata, ...quotable } = fields;
  const message = fields.message || fields.detail || (isObject(error) ? quotable : error);

  const raw = isObject(metadata) && !isUpstreams ? metadata.raw : null;
  const upstream = isFiller(raw)
    ? null
    : readError(typeof raw === 'string' ? (parseStorable(raw) ?? raw) : raw, true);
  const written = typeof generation === 'string' ? generation : '';

  return {
    said: [typeof message === 'string' ? message : JSON.stringify(message), upstream?.said]
      .filter(Boolean)
      .join(': '),
    labels: [fields.code, fields.param, upstream?.labels]
      .filter((label) => typeof label === 'string')
      .join(' '),
    rejectedCall: fields.code === 'tool_use_failed' ? written : upstream?.rejectedCall,
  };
}

function retryAfter(headers: LeanResponse['headers']): number | undefined {
  const value = headers.get('retry-after') ?? '';
  const candidates = [
    Number.parseFloat(headers.get('retry-after-ms') ?? ''),
    Number.parseFloat(value) * 1000,
    Date.parse(value) - Date.now(),
  ];
  const ms = candidates.find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}

/** The reason may be the error's cause, or a list with one for each address tried. */
function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return (inner ? rootCause(inner) : '') || error.message;
}
