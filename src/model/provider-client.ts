import { setTimeout as sleep } from 'node:timers/promises';
import type { ChatCompletionCreateParams } from 'openai/resources/chat/completions';
import {
  FailedTries,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type Tokens,
} from '../engine/model.js';
import { Endpoint, type ModelAddress } from './endpoint.js';
import { explainFailure, Failure, isOutage, Outage } from './failure.js';
import { parseStorable } from './json.js';
import { findQuirk, type Quirk } from './quirks.js';
import { rescueCalls } from './rejected-call.js';
import { parseReply } from './reply.js';
import { requestBody } from './request-body.js';
import type { Progress } from './stream.js';
import { AnswerFirstModels, StreamedText } from './streamed-text.js';
import { namesByWireName } from './tool-names.js';
import { largerTokens, reportedTokens, tokensOrEstimate, truncationWarning } from './usage.js';

export interface ProviderSettings extends ModelAddress {
  id: string;
  /** Sent with every request. It cannot set `model`, `messages`, `tools` or `stream`. */
  extraBody: Record<string, unknown>;
  limits?: Partial<Limits>;
}

/** The time-outs and retries of calls to one provider. */
export interface Limits {
  /** For one try, to the last byte of the response. */
  tryMs: number;
  /** For all tries and pauses. A turn's own signal fires sooner, so this ends only calls outside a turn. */
  totalMs: number;
  retries: number;
  /** The first pause, where the provider names none. It doubles. */
  backoffMs: number;
  /** A provider that asks for a longer pause has failed, which lets a fallback take over. */
  maxPauseMs: number;
}

const LIMITS: Limits = { tryMs: 90_000, totalMs: 90_000, retries: 2, backoffMs: 500, maxPauseMs: 10_000 };

/** One provider that speaks OpenAI's Chat Completions. Keep it: it learns what each model demands. */
export class ProviderClient implements Model {
  private readonly apiKey: string | null;
  private readonly limits: Limits;
  private readonly endpoint: Endpoint;
  private readonly quirksByModel = new Map<string, Set<Quirk>>();
  private readonly answerFirstModels = new AnswerFirstModels();

  constructor(private readonly settings: ProviderSettings) {
    this.apiKey = settings.apiKey?.trim() || null;
    this.limits = { ...LIMITS, ...settings.limits };
    this.endpoint = new Endpoint(settings.baseUrl, this.apiKey, settings.fetch);
  }

  complete(request: ModelRequest): Promise<ModelReply> {
    return this.ask(this.settings.model, request);
  }

  withModel(name: string): Model {
    return { complete: (request) => this.ask(name, request) };
  }

  private async ask(model: string, request: ModelRequest): Promise<ModelReply> {
    const { apiKey, limits } = this;
    const { signal } = request;
    const provider = `${this.settings.id}/${model}`;
    const names = namesByWireName(request);
    const deadline = performance.now() + limits.totalMs;
    const timeLeft = () => Math.max(0, deadline - performance.now());

    // A copy, so that a guess reaches other turns only once it has worked.
    const quirks = new Set(this.quirksByModel.get(model));
    const failed = new FailedTries();
    let retries = 0;

    for (;;) {
      const body = requestBody(request, { provider, model, quirks, extraBody: this.settings.extraBody });
      const draft =
        request.onText && new StreamedText(request.onText, this.answerFirstModels.answersFirst(model));
      const received: Received = {};
      try {
        const ms = Math.min(limits.tryMs, timeLeft());
        received.body = await this.endpoint
          .post(body, signal, ms, (progress) => {
            received.stream = progress;
            draft?.follow(progress);
          })
          .catch((error: unknown) => {
            if (error instanceof Failure) received.failure = error.details;
            const rescued = rescueCalls(received.failure?.rejectedCall ?? '', request.tools);
            if (!rescued) throw error;
            return rescued;
          });
        const onContent = (content: string): void => this.answerFirstModels.learn(model, content);
        const reply = parseReply(received.body, { provider, model, apiKey, names, onContent });
        this.remember(model, quirks);
        draft?.show(reply.calls.length > 0 ? '' : reply.text);
        return withUsage(reply, received, request, body);
      } catch (error) {
        draft?.show('');
        const failure = error instanceof Failure && !signal.aborted ? error : null;
        const failedTry = {
          tokens: wasted(received, request),
          error: failure && explainFailure(failure, apiKey),
        };
        failed.add(failedTry);
        request.onFailedTry?.(failedTry);
        signal.throwIfAborted();
        if (!(error instanceof Failure)) throw error;

        const quirk = findQuirk(error, body);
        if (quirk && !quirks.has(quirk)) {
          quirks.add(quirk);
          // With no caption there is no second try to confirm it.
          if (quirk === 'refuses-images') this.remember(model, new Set([quirk]));
          continue;
        }
        // The remedy was itself refused, so the model behind this name may have changed.
        if (quirk) this.quirksByModel.get(model)?.delete(quirk);

        const pause = error.details.retryAfterMs ?? backoff(limits.backoffMs, retries);
        const worthWaiting = pause <= limits.maxPauseMs && pause < timeLeft();
        if (!error.details.retryable || retries >= limits.retries || !worthWaiting) {
          throw new (isOutage(error) ? Outage : ModelError)(
            failed.endingIn(explainFailure(error, apiKey)) +
              (retries > 0 ? `; tried ${retries + 1} times` : ''),
          );
        }

        retries++;
        await sleep(pause, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    }
  }

  private remember(model: string, quirks: Set<Quirk>): void {
    const lasting = [...quirks].filter((quirk) => quirk !== 'refuses-these-images');
    if (lasting.length === 0) return;
    this.quirksByModel.set(model, new Set([...(this.quirksByModel.get(model) ?? []), ...lasting]));
  }
}

/** What came of one try, whether or not it held a reply. */
interface Received {
  body?: string;
  stream?: Progress;
  failure?: Failure['details'];
}

/** Many providers leave usage out of a stream, and Groq gives none for a call that it refused. */
function withUsage(
  reply: ModelReply,
  received: Received,
  request: ModelRequest,
  sent: ChatCompletionCreateParams,
): ModelReply {
  const { text, calls, memo } = reply;
  const reported = largerTokens(reply.tokens, reportedBesideBody(received));
  const tokens =
    sent.stream || received.failure
      ? tokensOrEstimate(reported, request, JSON.stringify([text, calls, memo?.reasoning]).length)
      : reported;
  const warning = [reply.warning, truncationWarning(reported, sent)].filter(Boolean).join('; ');
  return { ...reply, tokens, ...(warning && { warning }) };
}

/** What a failed try cost: as reported, or an estimate if the model was seen to write. */
function wasted(received: Received, request: ModelRequest): Tokens {
  const reported = largerTokens(
    reportedTokens(parseStorable(received.body ?? '')),
    reportedBesideBody(received),
  );
  const written = received.failure?.rejectedCall?.length || received.stream?.size;
  return written ? tokensOrEstimate(reported, request, written) : reported;
}

function reportedBesideBody({ stream, failure }: Received): Tokens {
  return stream?.tokens ?? failure?.tokens ?? { input: 0, output: 0 };
}

/** The jitter keeps turns that failed together from trying again together. */
function backoff(firstMs: number, retries: number): number {
  return firstMs * 2 ** retries * (1 - Math.random() / 4);
}
