import type { FaultKind, PlannedMessage } from './plan.js';

/** All that the checker is given. Times are of the run's one clock. */
export interface Evidence {
  chats: PlannedMessage[][];
  /** `held` is the part of that time in which a fault that lasts was fully in force. */
  faults: { kind: FaultKind; from: number; to: number; held?: { from: number; to: number } }[];
  /** The requests of the flooding tenant that were answered. */
  floodAnswers: number;
  /** Each webhook request. The status is 0 when no answer came. */
  deliveries: { chat: number; number: number; from: number; to: number; status: number }[];
  /** What Telegram took, in order. */
  sent: { chat: number; text: string; at: number }[];
  /** Each request to the model: the numbers of the customer's messages in it, and every chat that it names. */
  prompts: { chat: number; numbers: number[]; chats: number[]; sabotaged: boolean }[];
  /** From the public API. */
  admin: {
    messages: number;
    runs: number;
    failedRuns: { chat: number; text: string; reply: string; reasonCode: string; from: number; to: number }[];
    failedDeliveries: { chat: number; text: string }[];
    bookings: { chat: number; notes: string; status: string }[];
  };
}

/** Every text that is planted in a failure or in reasoning has this in it. */
export const SECRET = 'not-for-customers';

export const numberIn = (text: string) => Number(/\d+$/.exec(text)?.[0]);

/** What a message's own reply says. Only the model knows the chat. */
export function answerTo({ kind, chat, number }: Pick<PlannedMessage, 'kind' | 'chat' | 'number'>) {
  return kind === 'rule' ? `answer ${number}` : `answer ${chat}/${number}`;
}
