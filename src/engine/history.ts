import { joinReplies, type Reply } from '../sdk/message.js';
import type { ChatMessage } from './model.js';
import { heldNote } from './prompt.js';
import type { ClaimCheckStep, Step, ToolStep } from './steps.js';
import { valueAt } from './template.js';

/** How many messages of history a model is sent. */
export const HISTORY_MESSAGES = 20;
const MAX_RESULT_CHARACTERS = 16_000;

/** These give the customer's bookings, which each request has as they are now. */
export const BOOKING_TOOLS = /^(query_bookings|(create|move|cancel|confirm)_booking)$/;

/** What a model reads in the place of the customer's message, in a turn that a timeout started. */
export const SILENCE_NOTE =
  '[The customer has not answered for a while, and wrote nothing here. The next message is a short follow-up from the business, in the language of the conversation.]';

/** An earlier turn of the session, from which the model's history is built. */
export interface PastTurn {
  input: string;
  replies: Reply[];
  /** Empty for another contact's turn in a group: their tool results are not this customer's to see. */
  steps: Step[];
}

/**
 * The model's tool calls, each followed by its result. A call that never ran gets an error as its result. For an
 * earlier turn, `since` are the steps that have followed it. The turn under way also shows a reply that was held back.
 */
export function toolExchanges(steps: Step[], since?: Step[]): ChatMessage[] {
  return steps.flatMap((step, index): ChatMessage[] => {
    if (!since && step.type === 'claim_check' && step.held)
      return heldExchange(steps.slice(0, index), step.held);
    if (step.type !== 'model' || step.calls.length === 0) return [];
    const later = steps.slice(index + 1).filter(({ type }) => type !== 'warning');
    const results = step.calls.map(({ id }, offset): ChatMessage => {
      const answer = later[offset];
      const ran = answer?.type === 'tool' && answer.callId === id;
      return {
        role: 'tool',
        callId: id,
        result: resultText(
          ran
            ? currentResult(answer, since && [...later.slice(offset + 1), ...since])
            : { error: 'This call was not run.' },
        ),
      };
    });
    return [{ role: 'assistant', text: step.text, calls: step.calls, memo: step.memo }, ...results];
  });
}

function heldExchange(before: Step[], held: NonNullable<ClaimCheckStep['held']>): ChatMessage[] {
  const reply = before.findLast((step) => step.type === 'model');
  if (!reply || reply.calls.length > 0) return [];
  return [{ role: 'assistant', text: reply.text, calls: [], memo: reply.memo }, heldNote(held)];
}

/** An earlier turn's result, unless the steps `since` have repeated it or put it out of date. */
function currentResult(step: ToolStep, since?: Step[]): unknown {
  const { name, input, ok, result, proposal } = step;
  if (!since || !ok || proposal) return result;
  const ofDiary = BOOKING_TOOLS.test(name) && (valueAt(result, 'booking_id') ?? valueAt(result, 'bookings'));
  if (!name.startsWith('query_') && name !== 'search_knowledge') return ofDiary ? { done: true } : result;
  const changes = (other: ToolStep): boolean =>
    other.receipt !== undefined &&
    (name === 'query_available_slots' || other.name.replace(/^(create|update)_/, 'query_') === name);
  const repeats = (other: ToolStep): boolean =>
    other.callId !== undefined && other.name === name && isSame(other.input, input);
  const stale = since.some(
    (other) => other.type === 'tool' && other.ok && (changes(other) || repeats(other)),
  );
  return ofDiary || stale ? { note: 'Out of date, and left out.' } : result;
}

/** A stored step has its keys in another order than a new one. */
export function isSame(a: unknown, b: unknown): boolean {
  const sorted = (_key: string, value: unknown): unknown =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([x], [y]) => (x < y ? -1 : 1)))
      : value;
  return JSON.stringify(a, sorted) === JSON.stringify(b, sorted);
}

function resultText(result: unknown): string {
  const text = JSON.stringify(result ?? null);
  if (text.length <= MAX_RESULT_CHARACTERS) return text;
  return `${text.slice(0, MAX_RESULT_CHARACTERS).toWellFormed()}… (cut here; ask for less at a time)`;
}

/**
 * The last 20 messages, oldest first, from turns given newest first. Whole turns only, so no call is parted
 * from its result. A turn whose calls do not fit keeps just what the customer and the agent said. `current` are
 * the steps of the turn under way, which can put earlier results out of date.
 */
export function historyWindow(turns: PastTurn[], current: Step[] = []): ChatMessage[] {
  let window: ChatMessage[] = [];
  let since = current;
  for (const turn of turns) {
    const room = HISTORY_MESSAGES - window.length;
    const fitting = [toolExchanges(turn.steps, since), []]
      .map((exchanges) => messagesOf(turn, exchanges))
      .find((messages) => messages.length <= room);
    if (!fitting) break;
    window = [...fitting, ...window];
    since = [...turn.steps, ...since];
  }
  return window;
}

function messagesOf({ input, replies, steps }: PastTurn, exchanges: ChatMessage[]): ChatMessage[] {
  const messages: ChatMessage[] = [{ role: 'user', text: input }, ...exchanges];
  const text = joinReplies(replies);
  if (text === null) return messages;
  const last = steps.findLast((step) => step.type === 'model');
  return [
    ...messages,
    { role: 'assistant', text, calls: [], memo: last?.calls.length === 0 ? last.memo : undefined },
  ];
}
