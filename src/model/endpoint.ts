import OpenAI from 'openai';
import type { ChatCompletionCreateParams } from 'openai/resources/chat/completions';
import type { EmbeddingCreateParams } from 'openai/resources/embeddings';
import { type LeanFetch, type LeanResponse, leanFetch } from '../platform/lean-fetch.js';
import { httpUrl } from '../platform/outbound.js';
import { readAtMost } from '../sdk/download.js';
import { seconds, withDeadline } from './deadline.js';
import { Failure, networkFailure, statusFailure } from './failure.js';
import { type Progress, readStream } from './stream.js';

/** Room for the longest real reply. Parsing more would hold up every other conversation. */
const MAX_RESPONSE_MIB = 2;

/** A model, and how its provider is reached. */
export interface ModelAddress {
  baseUrl: string;
  apiKey: string | null;
  model: string;
  fetch?: LeanFetch;
}

/** Sends requests to a provider's base URL. It does not retry. */
export class Endpoint {
  private readonly sdk: OpenAI;

  constructor(
    private readonly baseUrl: string,
    apiKey: string | null,
    send: LeanFetch = leanFetch(),
    private readonly maxResponseMib = MAX_RESPONSE_MIB,
  ) {
    // The SDK would add its path after the query, such as the `?api-version=` of Azure's classic URL.
    const [, root, query = ''] = /^([^?#]*)(\?[^#]*)?/.exec(baseUrl) ?? [];
    this.sdk = withoutEnvironment(
      () =>
        new OpenAI({
          baseURL: root,
          // Local servers need no key, but the SDK insists on one.
          apiKey: apiKey || 'no-key',
          organization: null,
          project: null,
          logLevel: 'off',
          // The SDK's sleep between tries ignores the signal, and lasts as long as Retry-After asks.
          maxRetries: 0,
          // Asked for the bare response, the SDK reads only its status and headers.
          fetch: (url, init = {}) =>
            fetchSuccess(send, `${url}${query}`, init, maxResponseMib) as Promise<Response>,
        }),
    );
  }

  /**
   * Gives the body of a successful response, and of a stream the body that its chunks add up to. Rejects with a
   * `Failure`, or with the signal's reason.
   */
  post(
    body: ChatCompletionCreateParams,
    signal: AbortSignal,
    ms: number,
    onProgress: (progress: Progress) => void,
  ): Promise<string> {
    const call = (signal: AbortSignal) => this.sdk.chat.completions.create(body, { signal }).asResponse();
    // A provider may answer with plain JSON although it was asked for a stream.
    return this.attempt(signal, ms, call, (response, maxMib) =>
      response.headers.get('content-type')?.includes('text/event-stream')
        ? readStream(response, maxMib, onProgress)
        : readCapped(response, maxMib),
    );
  }

  /** As `post`, for speech. The form goes as bytes, which is all that `leanFetch` takes. */
  async transcribe(form: FormData, signal: AbortSignal, ms: number): Promise<string> {
    const encoded = new Response(form);
    const headers = { 'content-type': encoded.headers.get('content-type') };
    const body = new Uint8Array(await encoded.arrayBuffer());
    return this.attempt(signal, ms, (signal) =>
      this.sdk.post('/audio/transcriptions', { body, headers, signal }).asResponse(),
    );
  }

  /** As `post`, for embeddings. Left to itself the SDK asks for base64, which many servers ignore. */
  embed(
    body: Pick<EmbeddingCreateParams, 'model' | 'input'>,
    signal: AbortSignal,
    ms: number,
  ): Promise<string> {
    return this.attempt(signal, ms, (signal) =>
      this.sdk.embeddings.create({ ...body, encoding_format: 'float' }, { signal }).asResponse(),
    );
  }

  private attempt(
    signal: AbortSignal,
    ms: number,
    call: (signal: AbortSignal) => Promise<LeanResponse>,
    read = readCapped,
  ): Promise<string> {
    const expired = () =>
      new Failure({ summary: `the provider gave no answer in ${seconds(ms)}`, retryable: true });

    return withDeadline(signal, ms, expired, async (signal) => {
      try {
        // Given a blank URL, the SDK would send this provider's key to OpenAI.
        httpUrl(this.baseUrl);
        return await read(await call(signal), this.maxResponseMib).catch(throwAsFailure);
      } catch (error) {
        if (error instanceof Failure) throw error;
        if (error instanceof Error && error.cause instanceof Failure) throw error.cause;
        throw new Failure({
          summary: 'the request could not be made',
          said: error instanceof Error ? error.message : String(error),
          advice: "check the provider's base URL and API key",
        });
      }
    });
  }
}

/**
 * The SDK's constructor reads OPENAI_* variables, and no option stops OPENAI_CUSTOM_HEADERS from going to
 * every host. `build` is synchronous, so no other code sees the empty environment.
 */
function withoutEnvironment<T>(build: () => T): T {
  const environment = process.env;
  process.env = {};
  try {
    return build();
  } finally {
    process.env = environment;
  }
}

/** The SDK would read a body of any size, and drop the message of an error that is not in OpenAI's shape. */
async function fetchSuccess(
  send: LeanFetch,
  url: string,
  init: RequestInit,
  maxMib: number,
): Promise<LeanResponse> {
  try {
    const response = await send(url, init);
    if (response.ok) return response;
    throw statusFailure(response.status, response.headers, await readCapped(response, maxMib));
  } catch (error) {
    throwAsFailure(error);
  }
}

function throwAsFailure(error: unknown): never {
  throw error instanceof Failure ? error : networkFailure(error);
}

async function readCapped({ status, body }: LeanResponse, maxMib: number): Promise<string> {
  const bytes = await readAtMost(body, maxMib * 2 ** 20);
  if (!bytes) throw new Failure({ summary: `the provider answered ${status} with more than ${maxMib} MiB` });
  return new TextDecoder().decode(bytes);
}
