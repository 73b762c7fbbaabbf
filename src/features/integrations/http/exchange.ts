import { asText } from '../../../engine/template.js';
import { BlockedUrlError, type GuardedFetch, whyUnreachable } from '../../../platform/outbound.js';
import { readAtMost } from '../../../sdk/download.js';
import { type Problem, problem } from '../../../sdk/problem.js';
import { cutText, MAX_JSON_DEPTH } from '../../../sdk/storable.js';
import type { HttpTool } from '../entities.js';
import type { Failure } from '../handlers/protocol.js';
import { Scrubber } from '../scrubber.js';
import type { CallOrigin } from '../supervision.js';
import type { Headers as ToolHeaders } from './headers.js';
import { pickFrom, readReply } from './reply.js';
import type { FilledRequest } from './request.js';

const MAX_REPLY_BYTES = 1_000_000;
/** All of a result is kept in the session, though a model reads only its start. */
const MAX_RESULT_LENGTH = 32_000;
const MAX_REDIRECTS = 3;
const EXCERPT_LENGTH = 300;
/** The service objects to Turno, and not to what a customer asked for. */
const NOT_ABOUT_ARGUMENTS = [401, 402, 403, 405, 407, 408, 415, 429];

export interface Outgoing extends FilledRequest, Pick<CallOrigin, 'idempotencyKey' | 'signal'> {
  tool: HttpTool;
  headers: ToolHeaders;
  /** What must not come back in a reply. */
  secrets: string[];
}

/** How one request went. Nothing in it holds one of its secrets. */
export interface Exchange {
  status?: number;
  /** The whole reply, and what the tool picks of it. */
  response?: unknown;
  result?: unknown;
  fault?: Pick<Failure, 'retryable' | 'retryAfterMs' | 'invalidInput'> & { problem: Problem };
}

/** Makes a tool's request once, and reads the reply within its limits. */
export async function exchange(outbound: GuardedFetch, outgoing: Outgoing): Promise<Exchange> {
  const { tool, signal } = outgoing;
  const timeout = AbortSignal.timeout(tool.timeoutSeconds * 1000);
  // The service may ignore the idempotency key, so a write that may have been made is not sent again.
  const repeatable = tool.method !== 'POST' && tool.method !== 'PATCH';
  let response: Response;
  let bytes: Buffer | null;
  try {
    response = await send(outbound, { ...outgoing, signal: AbortSignal.any([signal, timeout]) });
    bytes = await readAtMost(response.body, MAX_REPLY_BYTES);
  } catch (error) {
    const seconds = tool.timeoutSeconds;
    if (timeout.aborted)
      return {
        fault: {
          problem: problem('http_timeout', 'The service gave no answer within {seconds} s.', { seconds }),
        },
      };
    if (signal.aborted) return { fault: { problem: problem('http_cancelled', 'The call was cancelled.') } };
    const retryable = repeatable && !(error instanceof BlockedUrlError);
    return { fault: { problem: whyUnreachable(error), retryable } };
  }
  const { status } = response;
  if (!bytes)
    return { status, fault: { problem: problem('http_reply_too_large', 'The reply is over 1 MB.') } };
  let reply: unknown;
  try {
    reply = new Scrubber(outgoing.secrets).json(readReply(bytes));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const text = 'The reply is nested more than {maximum} levels deep.';
    return { status, fault: { problem: problem('http_reply_too_deep', text, { maximum: MAX_JSON_DEPTH }) } };
  }
  const outcome = response.ok ? picked(reply, tool.pick) : { fault: refused(response, reply, repeatable) };
  return { status, response: reply, ...outcome };
}

/** Follows redirects by hand, and only within the tool's own origin, so that its headers go nowhere else. */
async function send(outbound: GuardedFetch, outgoing: Outgoing): Promise<Response> {
  const { tool, contentType, idempotencyKey, signal } = outgoing;
  const headers = new Headers({ accept: 'application/json, */*;q=0.5', 'idempotency-key': idempotencyKey });
  if (contentType) headers.set('content-type', contentType);
  for (const [name, value] of Object.entries(outgoing.headers)) headers.set(name, value);

  let { url, body } = outgoing;
  let { method } = tool;
  for (let hops = 0; ; hops++) {
    const response = await outbound.fetch(url, { method, headers, body, redirect: 'manual', signal });
    const { status } = response;
    const location = response.headers.get('location');
    const isClear = [303, 307, 308].includes(status) || (method === 'GET' && [301, 302].includes(status));
    const next = isClear && location && URL.canParse(location, url) ? new URL(location, url) : null;
    if (next?.origin !== new URL(url).origin || hops === MAX_REDIRECTS) return response;
    await response.body?.cancel();
    url = next.href;
    if (status === 303) [method, body] = ['GET', null];
  }
}

function picked(reply: unknown, paths: string[]): Pick<Exchange, 'result' | 'fault'> {
  const result = pickFrom(reply, paths);
  if (result === undefined) {
    const nothing = problem('http_nothing_picked', 'The reply has nothing at {paths}.', { paths });
    return { fault: { problem: nothing, invalidInput: true } };
  }
  if (asText(result).length <= MAX_RESULT_LENGTH) return { result };
  const text = 'The result is over {maximum} characters. Ask for less, or pick less of the reply.';
  return {
    fault: {
      problem: problem('http_result_too_long', text, { maximum: MAX_RESULT_LENGTH }),
      invalidInput: true,
    },
  };
}

function refused({ status, headers }: Response, reply: unknown, repeatable: boolean): Exchange['fault'] {
  if (status < 400) {
    const text = 'The service answered {status}, a redirect that is not followed. Give the final address.';
    return { problem: problem('http_redirect', text, { status }) };
  }
  const invalidInput = status < 500 && !NOT_ABOUT_ARGUMENTS.includes(status);
  // "No such order" helps a model to answer. A page or a server's stack trace does not.
  const said = invalidInput && reply !== null && !headers.get('content-type')?.includes('html');
  const excerpt = said ? ` ${cutText(asText(reply), EXCERPT_LENGTH)}` : '';
  const wait = headers.get('retry-after') ?? '';
  return {
    problem: problem('http_status', 'The service answered {status}.{excerpt}', { status, excerpt }),
    invalidInput,
    retryable: status === 429 || (repeatable && [502, 503, 504].includes(status)),
    retryAfterMs: /^\d+$/.test(wait) ? Number(wait) * 1000 : undefined,
  };
}
