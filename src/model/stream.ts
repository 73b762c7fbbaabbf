import { z } from 'zod';
import type { Tokens } from '../engine/model.js';
import type { LeanResponse } from '../platform/lean-fetch.js';
import { maybe } from '../sdk/lenient.js';
import { embeddedFailure, Failure } from './failure.js';
import { addDetail, readDetails } from './reasoning-details.js';
import { anything, filled, Invocation, text } from './reply.js';
import { largerTokens, reportedTokens } from './usage.js';
import { contentText } from './visible-text.js';

/** Each token comes wrapped in some 300 bytes, so the reply's own limit cannot be applied to the wire. */
const WIRE_BYTES_PER_BYTE = 32;

const CallDelta = z.object({
  index: maybe(z.int()),
  id: text,
  function: filled(Invocation),
  custom: filled(Invocation),
  extra_content: filled(z.unknown()),
});

const Delta = z.object({
  content: anything,
  refusal: text,
  reasoning_content: text,
  reasoning: text,
  reasoning_details: anything,
  tool_calls: z.array(maybe(CallDelta)).catch([]),
  function_call: filled(Invocation),
});

const Chunk = z.object({
  model: text,
  choices: z
    .array(
      maybe(
        z.object({ index: anything, delta: maybe(Delta), finish_reason: text, error: filled(z.unknown()) }),
      ),
    )
    .catch([]),
  usage: anything,
  x_groq: anything,
  error: filled(z.unknown()),
});

interface Call {
  id: string;
  function: { name: string; arguments: string };
  extra_content?: unknown;
}

/** A reply as far as it has come. */
export interface Progress {
  readonly content: string;
  /** Reasoning came in a field of its own, so the content has none. */
  readonly reasonsApart: boolean;
  readonly hasCalls: boolean;
  /** As far as the provider has reported them. */
  readonly tokens: Tokens;
  /** In bytes, of all that is kept. */
  readonly size: number;
}

/** Reads a stream, and gives the body that the provider would have sent without streaming. */
export async function readStream(
  response: LeanResponse,
  maxMib: number,
  onProgress: (progress: Progress) => void,
): Promise<string> {
  const maxSize = maxMib * 2 ** 20;
  const reply = new StreamedReply();
  const decoder = new TextDecoder();
  let unfinished = '';
  let wireSize = 0;
  // The caller keeps this, to know what was spent if the stream fails.
  onProgress(reply);

  for await (const bytes of response.body ?? []) {
    const [first = '', ...others] = decoder.decode(bytes, { stream: true }).split(/[\r\n]/);
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? '';
    for (const line of lines) reply.takeLine(line);

    wireSize += bytes.length;
    if (Math.max(reply.size, unfinished.length, wireSize / WIRE_BYTES_PER_BYTE) > maxSize) {
      throw new Failure({ summary: `the provider answered ${response.status} with more than ${maxMib} MiB` });
    }
    if (reply.done) break;
    onProgress(reply);
  }
  reply.takeLine(unfinished);
  return reply.body();
}

class StreamedReply implements Progress {
  content = '';
  reasonsApart = false;
  done = false;
  size = 0;
  tokens: Tokens = { input: 0, output: 0 };
  private model = '';
  private refusal = '';
  private reasoning = '';
  private finish = '';
  private readonly details: Record<string, unknown>[] = [];
  private readonly calls: Call[] = [];
  private readonly callsByKey = new Map<string | number, Call>();

  get hasCalls(): boolean {
    return this.calls.some((call) => call.function.name);
  }

  takeLine(line: string): void {
    if (this.done || !line.startsWith('data:')) return;
    const data = line.slice('data:'.length).trim();
    if (data === '[DONE]') this.done = true;
    else if (data) this.takeChunk(parseChunk(data));
  }

  body(): string {
    const { model, content, refusal, reasoning, details, calls, finish, tokens } = this;
    if (!finish && !this.done) {
      throw new Failure({ summary: 'the provider broke off its reply', retryable: true });
    }
    const message = {
      content,
      refusal,
      reasoning_content: reasoning,
      reasoning_details: details,
      tool_calls: calls,
    };
    const usage = { prompt_tokens: tokens.input, completion_tokens: tokens.output };
    return JSON.stringify({ model, choices: [{ message, finish_reason: finish }], usage });
  }

  private takeChunk(chunk: z.infer<typeof Chunk>): void {
    this.tokens = largerTokens(this.tokens, reportedTokens(chunk));
    const choice = chunk.choices.find((each) => !each?.index);
    const error = choice?.error || chunk.error;
    if (error) throw embeddedFailure(error);

    this.model ||= chunk.model;
    this.finish = choice?.finish_reason || this.finish;
    const delta = choice?.delta;
    if (!delta) return;

    this.content += this.counted(contentText(delta.content));
    this.refusal += this.counted(delta.refusal);
    this.reasoning += this.counted(delta.reasoning_content);
    this.reasonsApart ||= Boolean(delta.reasoning_content || delta.reasoning);
    for (const piece of readDetails(delta.reasoning_details)) {
      this.counted(
        Object.values(piece)
          .map((value) => JSON.stringify(value))
          .join(''),
      );
      addDetail(this.details, piece);
    }

    const calls = delta.tool_calls.filter(
      (call) => call?.id || call?.function || call?.custom || call?.extra_content,
    );
    for (const call of calls) if (call) this.takeCall(call);
    if (delta.function_call && calls.length === 0) {
      this.takeCall({ index: 0, id: '', function: delta.function_call });
    }
  }

  private takeCall(delta: z.infer<typeof CallDelta>): void {
    const invocation = delta.function ?? delta.custom;
    const call = this.callFor(delta, invocation?.name ?? '');
    const given = [invocation?.arguments, invocation?.input].find((value) => !isEmpty(value)) ?? '';

    call.id ||= this.counted(delta.id);
    call.function.name ||= this.counted(invocation?.name ?? '');
    call.function.arguments += this.counted(typeof given === 'string' ? given : JSON.stringify(given));
    if (delta.extra_content) {
      this.counted(JSON.stringify(delta.extra_content));
      call.extra_content = delta.extra_content;
    }
  }

  /** Some providers give no index, and some give every call the same one. A new id or name then tells them apart. */
  private callFor({ index, id }: z.infer<typeof CallDelta>, name: string): Call {
    const known =
      index === undefined ? (this.callsByKey.get(id) ?? this.calls.at(-1)) : this.callsByKey.get(index);
    const isAnother =
      id && known?.id ? id !== known.id : index === undefined && Boolean(name && known?.function.name);
    const call = known && !isAnother ? known : { id: '', function: { name: '', arguments: '' } };

    if (call !== known) {
      this.counted(JSON.stringify(call));
      this.calls.push(call);
    }
    if (index !== undefined || id) this.callsByKey.set(index ?? id, call);
    return call;
  }

  private counted(piece: string): string {
    this.size += Buffer.byteLength(piece);
    return piece;
  }
}

/** An empty object in a call's first chunk is a filler, and would spoil the text that follows it. */
function isEmpty(value: unknown): boolean {
  return !value || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** Not `parseStorable`, which would spoil an emoji that is split between two chunks. */
function parseChunk(data: string): z.infer<typeof Chunk> {
  try {
    return Chunk.parse(JSON.parse(data));
  } catch {
    // Skipping it could drop words from the middle of the reply. It is not quoted, since it may be reasoning.
    throw new Failure({ summary: 'the provider broke off its reply', retryable: true });
  }
}
