import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { ModelReply, ProviderMemo, ToolCall } from '../engine/model.js';
import { maybe } from '../sdk/lenient.js';
import { embeddedFailure, Failure, quote } from './failure.js';
import { portableId } from './history.js';
import { isFiller, isObject, parseStorable } from './json.js';
import { readDetails } from './reasoning-details.js';
import { reportedTokens } from './usage.js';
import { contentText, visibleText } from './visible-text.js';

/** A model that is stuck in a loop can ask for thousands, and each would be run and recorded. */
const MAX_CALLS = 128;

// "Compatible" providers differ in every field, so a field of the wrong shape counts as a missing one.
/** A field of a provider's response that may be missing or hold any value. */
export const anything = z.unknown().optional();
/** A text field of a provider's response, which is empty when missing or of the wrong type. */
export const text = z.string().catch('');

/** A field that counts as missing when it holds only empty values. */
export const filled = <T extends z.ZodType>(schema: T) =>
  z.preprocess((value) => (isFiller(value) ? undefined : value), maybe(schema)).optional();

/** The name and arguments of a tool call, as providers write them. */
export const Invocation = z.object({ name: text, arguments: anything, input: anything });

const Call = z.object({
  id: text,
  function: filled(Invocation),
  custom: filled(Invocation),
  extra_content: filled(z.unknown()),
});

const Message = z.object({
  content: anything,
  refusal: text,
  reasoning_content: text,
  reasoning_details: anything,
  tool_calls: z.array(maybe(Call)).catch([]),
  function_call: filled(Invocation),
});

const Choice = z.object({ message: maybe(Message), finish_reason: text, error: filled(z.unknown()) });

const Completion = z.compile(
  z.object({ model: text, choices: z.array(maybe(Choice)).catch([]), error: filled(z.unknown()) }),
);

const CUT_OFF = ['length', 'model_length', 'max_tokens'];
const INTERRUPTED = ['error', 'insufficient_system_resource'];

interface Context {
  /** The name that memos carry. */
  provider: string;
  model: string;
  apiKey: string | null;
  /** Tool names by wire name. */
  names: ReadonlyMap<string, string>;
  /** Gets the content, reasoning and all, of a reply that was not cut off. */
  onContent(content: string): void;
}

/** Reads the model's reply from a response body. Throws a `Failure` when it holds none. */
export function parseReply(body: string, context: Context): ModelReply {
  const parsed = parseStorable(body);
  const completion = Completion.safeParse(parsed).data;
  if (!completion) {
    throw new Failure({
      summary: "the provider's answer is not a JSON object",
      said: body,
      advice: 'check the base URL, which usually ends in /v1',
    });
  }

  const [choice] = completion.choices;
  const error =
    choice?.error ||
    (isFiller(choice?.message?.content) && callsOf(choice?.message).length === 0 && completion.error);
  if (error) throw embeddedFailure(error);

  const finish = choice?.finish_reason.toLowerCase() ?? '';
  if (INTERRUPTED.includes(finish)) {
    throw new Failure({ summary: 'the provider broke off its reply', said: finish, retryable: true });
  }

  const empty: ModelReply = {
    text: '',
    calls: [],
    tokens: reportedTokens(parsed),
    model: quote(completion.model, context.apiKey) || context.model,
  };
  if (finish === 'content_filter') {
    return { ...empty, warning: "the provider's content filter withheld the reply" };
  }

  const message = choice?.message;
  if (!message) throw new Failure({ summary: "the provider's answer holds no reply", said: body });

  const refusal = message.refusal.trim() || refusalPart(message.content);
  if (refusal) return { ...empty, warning: `the model refused: ${quote(refusal, context.apiKey)}` };

  const cutOff = CUT_OFF.includes(finish);
  if (!cutOff) context.onContent(contentText(message.content));
  const { calls, extras } = readCalls(cutOff ? [] : callsOf(message), context.names);
  const reply: ModelReply = { ...empty, text: visibleText(message.content), calls };

  const memo: ProviderMemo = { provider: context.provider };
  if (message.reasoning_content) memo.reasoning = message.reasoning_content;
  if (extras.size > 0) memo.callExtras = Object.fromEntries(extras);
  const details = readDetails(message.reasoning_details);
  if (details.length > 0) memo.reasoningDetails = details;
  if (memo.reasoning || memo.callExtras || memo.reasoningDetails) reply.memo = memo;

  if (cutOff) reply.warning = 'the reply was cut off at the token limit, which hidden reasoning also uses up';
  else if (!reply.text && calls.length === 0) reply.warning = 'the model gave no text and no tool call';
  return reply;
}

function refusalPart(content: unknown): string {
  const part: unknown = Array.isArray(content) && content.find((item) => item?.type === 'refusal');
  return isObject(part) && typeof part.refusal === 'string' ? part.refusal : '';
}

/** The finish reason is no guide: some providers say `stop` with calls present. */
function callsOf(message: z.infer<typeof Message> | undefined): z.infer<typeof Call>[] {
  const calls = (message?.tool_calls ?? []).filter(isMeant);
  return calls.length > 0 ? calls : [{ id: '', function: message?.function_call }].filter(isMeant);
}

/** A call with arguments and no name is a model's mistake, which it is told of. With neither it is a filler. */
function isMeant(call: z.infer<typeof Call> | undefined): call is z.infer<typeof Call> {
  const invocation = call?.function ?? call?.custom;
  if (!invocation) return false;
  return (
    invocation.name.trim() !== '' || !/^\s*(\{\s*\}|null)?\s*$/.test(argumentText(invocation).slice(0, 100))
  );
}

function readCalls(given: z.infer<typeof Call>[], names: Context['names']) {
  if (given.length > MAX_CALLS) {
    throw new Failure({ summary: `the model made more than ${MAX_CALLS} tool calls in one reply` });
  }

  const calls = new Map<string, ToolCall>();
  const extras = new Map<string, unknown>();

  for (const call of given) {
    const invocation = call.function ?? call.custom;
    if (!invocation) continue;

    const id = call.id.trim() && !calls.has(call.id) ? call.id : portableId(randomUUID());
    calls.set(id, {
      id,
      name: names.get(invocation.name) ?? invocation.name,
      arguments: argumentText(invocation),
    });
    if (call.extra_content) extras.set(id, call.extra_content);
  }
  return { calls: [...calls.values()], extras };
}

function argumentText(invocation: z.infer<typeof Invocation>): string {
  const given = invocation.arguments || invocation.input || '';
  if (typeof given !== 'string') return JSON.stringify(given);

  // This is JSON inside JSON: an escaped NUL or surrogate would come to life when a tool parses it.
  const parsed = /\\u(0000|d[89a-f])/i.test(given) ? parseStorable(given) : undefined;
  return parsed === undefined ? given : JSON.stringify(parsed);
}
