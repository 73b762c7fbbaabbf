import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer as readBytes } from 'node:stream/consumers';
import { type EmbeddingBody, embeddingList, embeddingRefusal, wordVector } from './openai-embeddings.js';
import { imageRefusal, readUpload, textOf, type Upload, uploadRefusal } from './openai-media.js';
import {
  type ChatBody,
  type Dialect,
  detailsFor,
  groqRefusal,
  refusalOf,
  signatureFor,
} from './openai-rules.js';
import { event, FILLERS, type Hold, sendStream } from './openai-stream.js';

export type { ChatBody, Dialect };

interface Completion {
  text?: string;
  /** A `name` is sent as it is. `offeredName` finds what a tool was called in the request. */
  calls?: { name: string; arguments?: object | string; id?: string }[];
  /** Gemini counts `reasoning` in the total alone. */
  usage?: { input: number; output: number; reasoning?: number };
  finish?: string;
  reasoning?: string;
  /** Stops a stream half way, until the test lets it go on. See `Hold` for how. */
  hold?: Hold;
}

type Outcome =
  | { status: number; error: string | object; headers?: Record<string, string> }
  /** The whole body: a string as it is, anything else as JSON. */
  | { raw: unknown; status?: number; headers?: Record<string, string> }
  /** Cuts the connection, or leaves it open in the middle of the body. */
  | { fault: 'reset' | 'stall' };

type Stream = { completion: object; withUsage: boolean; hold?: Hold };

export type Answer = string | Completion | Outcome;

export type Responder = (body: ChatBody) => Answer | Promise<Answer>;

/** One vector for each text, or a failure. */
export type Embedder = (
  texts: string[],
  body: EmbeddingBody,
) => number[][] | Outcome | Promise<number[][] | Outcome>;

export type FakeProvider = Awaited<ReturnType<typeof startProvider>>;

export const hang = () => new Promise<never>(() => {});

export function lastUserText(body: ChatBody): string {
  return textOf(body.messages.findLast((message) => message.role === 'user')?.content) ?? '';
}

/** What a model that can use tools does in `testProvider`. Undefined for any other request. */
export function passTest({ tools, messages }: ChatBody): Answer | undefined {
  if (tools?.[0].function.name !== 'get_test_code') return undefined;
  const last = messages.at(-1);
  return last.role === 'tool'
    ? `The code is ${JSON.parse(last.content).code}.`
    : { calls: [{ name: 'get_test_code', arguments: { test: 'turno' } }] };
}

/** A request's messages, without the system prompt and the server's note. */
export function dialogue({ messages }: ChatBody): ChatBody['messages'] {
  return messages.filter(
    ({ role, content }) => role !== 'system' && !textOf(content)?.startsWith('<server-note>'),
  );
}

/** The name of the one offered tool that contains `part`. */
export function offeredName(body: ChatBody, part: string): string {
  const names = (body.tools ?? []).map((tool) => tool.function.name);
  const [match, ...others] = names.filter((name) => name.includes(part));
  if (!match || others.length > 0) throw new Error(`"${part}" does not pick one of: ${names.join(', ')}`);
  return match;
}

/** A strict chat, embeddings and transcription server. With `apiKey: null` it takes any key, as local servers do. */
export async function startProvider(options: { apiKey?: string | null; dialect?: Dialect } = {}) {
  const { apiKey = 'sk-fake-4f9a1c7e2b', dialect = 'openai' } = options;
  const requests: { headers: IncomingHttpHeaders; body: ChatBody }[] = [];
  let responder: Responder = (body) => passTest(body) ?? `echo: ${lastUserText(body)}`;
  const embeddingRequests: { headers: IncomingHttpHeaders; body: EmbeddingBody }[] = [];
  let embedder: Embedder = (texts) => texts.map((text) => wordVector(text));
  const uploads: Upload[] = [];
  // The audio files of tests hold their own words.
  let transcriber: (upload: Upload) => string | Outcome = ({ bytes }) => bytes.toString();
  let callsMade = 0;
  const query = dialect === 'azure' ? '?api-version=2024-10-21' : '';

  async function decide(
    route: string,
    headers: IncomingHttpHeaders,
    bytes: Buffer,
  ): Promise<Outcome | Stream> {
    if (route === `POST /v1/audio/transcriptions${query}`)
      return keyRefusal(headers) ?? transcription(headers, bytes);
    const body = parseOrKeep(bytes.toString());
    const embedding = route === `POST /v1/embeddings${query}`;
    (embedding ? embeddingRequests : requests).push({ headers, body });

    if (!embedding && route !== `POST /v1/chat/completions${query}`)
      return { status: 404, error: `Unknown request: ${route}` };
    return keyRefusal(headers) ?? (embedding ? embeddings(body) : chat(body));
  }

  function keyRefusal({ authorization }: IncomingHttpHeaders): Outcome | undefined {
    if (apiKey === null || authorization === `Bearer ${apiKey}`) return undefined;
    const message = `Incorrect API key provided: ${authorization?.replace('Bearer ', '')}`;
    return { status: 401, error: { message, code: 'invalid_api_key' } };
  }

  async function chat(body: ChatBody): Promise<Outcome | Stream> {
    // The dialects' rules are for plain text, and refuse `stream_options` where there is no stream.
    const plain = {
      ...body,
      ...(body.stream && { stream: undefined, stream_options: undefined }),
      messages: body.messages?.map((message) => ({ ...message, content: textOf(message.content) })),
    };
    const refusal = refusalOf(plain, dialect) ?? imageRefusal(body);
    if (refusal) return { status: dialect === 'mistral' ? 422 : 400, error: refusal };

    const given = await responder(body);
    const answer = typeof given === 'string' ? { text: given } : given;
    if ('error' in answer || 'raw' in answer || 'fault' in answer) return answer;
    const whole = completion(body, answer);
    const error = dialect === 'groq' && groqRefusal(body, whole.choices[0].message.tool_calls ?? []);
    if (error && !body.stream) return { status: 400, error };
    if (error) return { raw: event({ error }), headers: { 'content-type': 'text/event-stream' } };
    if (!body.stream) return { raw: whole };
    const withUsage = Boolean(body.stream_options?.include_usage);
    return { completion: whole, withUsage, hold: answer.hold };
  }

  async function transcription(headers: IncomingHttpHeaders, bytes: Buffer): Promise<Outcome> {
    const upload = await readUpload(headers['content-type'], bytes);
    uploads.push(upload);
    const refusal = uploadRefusal(upload);
    if (refusal) return { status: 400, error: refusal };
    const answer = transcriber(upload);
    return typeof answer === 'string' ? { raw: { text: answer } } : answer;
  }

  async function embeddings(body: EmbeddingBody): Promise<Outcome> {
    const refusal = embeddingRefusal(body);
    if (refusal) return { status: 400, error: refusal };
    const answer = await embedder([body.input].flat(), body);
    return Array.isArray(answer) ? { raw: embeddingList(body, answer, dialect) } : answer;
  }

  function completion(body: ChatBody, answer: Completion) {
    const calls = (answer.calls ?? []).map(({ name, arguments: given = {}, id }, index) => {
      const serial = String(++callsMade).padStart(8, '0');
      return {
        id: id ?? (dialect === 'mistral' ? `m${serial}` : `call_${serial}`),
        type: dialect === 'mistral' ? undefined : 'function',
        function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
        extra_content: dialect === 'gemini' && index === 0 ? signatureFor(name) : undefined,
      };
    });
    const message = {
      role: 'assistant',
      content: answer.text ?? null,
      tool_calls: calls.length > 0 ? calls : undefined,
      reasoning_content: answer.reasoning ?? (dialect === 'deepseek' ? 'Let me think.' : undefined),
      reasoning_details: dialect === 'openrouter' ? detailsFor(calls[0]?.id) : undefined,
    };
    const finish = answer.finish ?? (calls.length > 0 && dialect !== 'gemini' ? 'tool_calls' : 'stop');
    const read = dialect === 'ollama' ? Math.min(4096, Math.ceil(JSON.stringify(body).length / 4)) : 10;
    const { input, output, reasoning = 0 } = answer.usage ?? { input: read, output: 5 };
    const written = dialect === 'gemini' ? output : output + reasoning;

    return {
      id: `chatcmpl-${requests.length}`,
      object: 'chat.completion',
      model: body.model,
      choices: [
        {
          index: 0,
          message: dialect === 'filler' ? { ...FILLERS, ...JSON.parse(JSON.stringify(message)) } : message,
          finish_reason: finish,
        },
      ],
      usage: { prompt_tokens: input, completion_tokens: written, total_tokens: input + output + reasoning },
    };
  }

  function errorBody(given: string | object) {
    const error = typeof given === 'string' ? { message: given } : given;
    if (dialect === 'openrouter') {
      const metadata = { raw: JSON.stringify({ error }), provider_name: 'Google' };
      return { error: { message: 'Provider returned error', metadata } };
    }
    if (dialect === 'mistral') return { object: 'error', ...error };
    return dialect === 'gemini' ? [{ error }] : { error };
  }

  function send(response: ServerResponse, answer: Outcome | Stream) {
    if ('completion' in answer) {
      void sendStream(response, answer.completion, { dialect, withUsage: answer.withUsage }, answer.hold);
    } else if ('fault' in answer) {
      if (answer.fault === 'reset') response.destroy();
      else response.writeHead(200, { 'content-type': 'application/json' }).write('{"choices":');
    } else {
      const body = 'raw' in answer ? answer.raw : errorBody(answer.error);
      response.writeHead(answer.status ?? 200, { 'content-type': 'application/json', ...answer.headers });
      response.end(typeof body === 'string' ? body : JSON.stringify(body));
    }
  }

  const server = createServer(async (request, response) => {
    try {
      const bytes = await readBytes(request);
      send(response, await decide(`${request.method} ${request.url}`, request.headers, bytes));
    } catch (error) {
      // Not a 500, which would be retried and could hide a mistake in the test.
      send(response, { status: 400, error: `The fake provider threw: ${error}` });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // A server that listens on a port has an address object.
  const { port } = server.address() as AddressInfo;

  return {
    url: `http://127.0.0.1:${port}/v1${query}`,
    apiKey,
    requests,
    answer(next: Responder) {
      responder = next;
    },
    embeddingRequests,
    embed(next: Embedder) {
      embedder = next;
    },
    uploads,
    transcribe(next: typeof transcriber) {
      transcriber = next;
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function parseOrKeep(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
