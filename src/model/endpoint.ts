import type { ChatCompletionCreateParams } from 'openai/resources/chat/completions';
import { messageOf } from '../platform/errors.js';
import { type LeanFetch, type LeanResponse, leanFetch } from '../platform/lean-fetch.js';
import { httpUrl } from '../platform/outbound.js';
import { VERSION } from '../platform/version.js';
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
  constructor(
    private readonly baseUrl: string,
    private readonly apiKey: string | null,
    private readonly send: LeanFetch = leanFetch(),
    private readonly maxResponseMib = MAX_RESPONSE_MIB,
  ) {}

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
    // A provider may answer with plain JSON although it was asked for a stream.
    return this.attempt(asJson('/chat/completions', body), signal, ms, (response, maxMib) =>
      response.headers.get('content-type')?.includes('text/event-stream')
        ? readStream(response, maxMib, onProgress)
        : readCapped(response, maxMib),
    );
  }

  /** As `post`, for speech. The form goes as bytes, which is all that `leanFetch` takes. */
  async transcribe(form: FormData, signal: AbortSignal, ms: number): Promise<string> {
    const encoded = new Response(form);
    const type = encoded.headers.get('content-type') ?? '';
    const body = new Uint8Array(await encoded.arrayBuffer());
    return this.attempt({ path: '/audio/transcriptions', type, body }, signal, ms);
  }

  /** As `post`, for embeddings. */
  embed(body: { model: string; input: string[] }, signal: AbortSignal, ms: number): Promise<string> {
    return this.attempt(asJson('/embeddings', { ...body, encoding_format: 'float' }), signal, ms);
  }

  private attempt(call: Call, signal: AbortSignal, ms: number, read = readCapped): Promise<string> {
    const expired = () =>
      new Failure({ summary: `the provider gave no answer in ${seconds(ms)}`, retryable: true });

    return withDeadline(signal, ms, expired, async (signal) => {
      const { url, headers } = this.address(call);
      try {
        const response = await this.send(url, { method: 'POST', headers, body: call.body, signal });
        if (response.ok) return await read(response, this.maxResponseMib);
        throw statusFailure(
          response.status,
          response.headers,
          await readCapped(response, this.maxResponseMib),
        );
      } catch (error) {
        throw error instanceof Failure ? error : networkFailure(error);
      }
    });
  }

  /** The path goes before the base URL's query, such as the `?api-version=` of Azure's classic URL. */
  private address({ path, type }: Call): { url: string; headers: Headers } {
    try {
      const { origin, pathname, search } = httpUrl(this.baseUrl);
      const headers = new Headers({
        accept: 'application/json',
        // Some local servers check no key, but want one.
        authorization: `Bearer ${this.apiKey || 'no-key'}`,
        'content-type': type,
        'user-agent': `turno/${VERSION}`,
      });
      return { url: `${origin}${pathname.replace(/\/$/, '')}${path}${search}`, headers };
    } catch (error) {
      throw new Failure({
        summary: 'the request could not be made',
        said: messageOf(error),
        advice: "check the provider's base URL and API key",
      });
    }
  }
}

interface Call {
  path: string;
  type: string;
  body: string | Uint8Array<ArrayBuffer>;
}

function asJson(path: string, body: object): Call {
  return { path, type: 'application/json', body: JSON.stringify(body) };
}

async function readCapped({ status, body }: LeanResponse, maxMib: number): Promise<string> {
  const bytes = await readAtMost(body, maxMib * 2 ** 20);
  if (!bytes) throw new Failure({ summary: `the provider answered ${status} with more than ${maxMib} MiB` });
  return new TextDecoder().decode(bytes);
}
