import { joinReplies, type Reply } from '../sdk/message.js';
import type { ChatMessage } from './model.js';
import type { Step } from './steps.js';

/** How many messages of history a model is sent. */
export const HISTORY_MESSAGES = 20;
const MAX_RESULT_CHARACTERS = 16_000;

/** An earlier turn of the session, from which the model's history is built. */
export interface PastTurn {
  input: string;
  replies: Reply[];
  /** Empty for another contact's turn in a group: their tool results are not this customer's to see. */
  steps: Step[];
}

/** The model's tool calls, each followed by its result. A call that never ran gets an error as its result. */
export function toolExchanges(steps: Step[]): ChatMessage[] {
  return steps.flatMap((step, index): ChatMessage[] => {
    if (step.type !== 'model' || step.calls.length === 0) return [];
    const later = steps.slice(index + 1).filter(({ type }) => type !== 'warning');
    const results = step.calls.map(({ id }, offset): ChatMessage => {
      const answer = later[offset];
      const ran = answer?.type === 'tool' && answer.callId === id;
      return {
        role: 'tool',
        callId: id,
        result: resultText(ran ? answer.result : { error: 'This call was not run.' }),
      };
    });
    return [{ role: 'assistant', text: step.text, calls: step.calls, memo: step.memo }, ...results];
  });
}

function resultText(result: unknown): string {
  const text = JSON.stringify(result ?? null);
  if (text.length <= MAX_RESULT_CHARACTERS) return text;
  return `${text.slice(0, MAX_RESULT_CHARACTERS).toWellFormed()}… (cut here; ask for less at a time)`;
}

/**
 * The last 20 messages, oldest first, from turns given newest first. Whole turns only, so no call is parted
 * from its result. A turn whose calls do not fit keeps just what the customer and the agent said.
 */
export function historyWindow(turns: PastTurn[]): ChatMessage[] {
  let window: ChatMessage[] = [];
  for (const turn of turns) {
    const room = HISTORY_MESSAGES - window.length;
    const fitting = [toolExchanges(turn.steps), []]
      .map((exchanges) => messagesOf(turn, exchanges))
      .find((messages) => messages.length <= room);
    if (!fitting) break;
    window = [...fitting, ...window];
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
