import type { FaultKind, PlannedMessage } from './plan.js';

/** A message that a service took. `id` is the service's, and `pid` the process that sent it. */
export interface Sent {
  chat: number;
  id: string;
  text: string;
  /** The content of its file. */
  file?: string;
  at: number;
  pid: number;
}

/** What one patient did, by their own account. */
export interface Account {
  name: string;
  story: string;
  tenant: number;
  chats: number[];
  /** The only times that they ever speak of, as `timesIn` gives them. */
  times: string[];
  messages: number;
  /** Each plain yes, to what the question before it said: "cancelled Jan 5 9:30 AM". */
  yeses: { to: string; at: number }[];
  files: string[];
  /** Whether they should be in the queue at the end. Undefined if a fault left that open. */
  waits?: boolean;
  /** They agreed to offers. `optedOutAt` is when they were told that those had stopped. */
  subscribed?: boolean;
  optedOutAt?: number;
  /** The reply that never came, or `apology` if they gave up after one. */
  stoppedAt?: string;
}

/** All that the checker is given. Times are of the run's one clock. */
export interface Evidence {
  chats: PlannedMessage[][];
  patients: Account[];
  /** `held` is the part of that time in which a fault that lasts was fully in force. `pid` is its victim. */
  faults: { kind: FaultKind; from: number; to: number; held?: { from: number; to: number }; pid?: number }[];
  /** The requests of the flooding tenant that were answered. */
  floodAnswers: number;
  /** Each request to a channel's webhook. The status is 0 when no answer came. */
  deliveries: { chat: number; number: number; from: number; to: number; status: number }[];
  /** In the order in which they were taken. */
  sent: Sent[];
  /** When the database first held each message as sent, and the ids that it has for it. The only evidence from there. */
  marks: { chat: number; ids: string[]; at: number }[];
  /** Each request to the model: the numbers of the customer's messages in it, and every chat that it names. */
  prompts: { chat: number; numbers: number[]; chats: number[]; sabotaged: boolean }[];
  /** Each request to a tenant's webhook. */
  events: { id: string; tenant: number; type: string; subject: string; taken: boolean }[];
  /** From the public API. */
  admin: {
    messages: number;
    runs: number;
    failedRuns: { chat: number; text: string; reply: string; reasonCode: string; from: number; to: number }[];
    failedDeliveries: { id: string; tenant: number; chat: number; text?: string }[];
    bookings: {
      id: string;
      tenant: number;
      chat: number;
      notes: string;
      status: string;
      history: { action: string; time: string; at: number }[];
    }[];
    /** The patients' conversations. */
    inbox: {
      id: string;
      chat: number;
      waiting: boolean;
      entries: { text: string; status?: string; serviceId?: string; files: string[] }[];
    }[];
    /** The events that a webhook's log shows as not delivered. */
    undelivered: { id: string; tenant: number; type: string; subject: string; failed: boolean }[];
  };
}

/** Every text that is planted in a failure or in reasoning has this in it. */
export const SECRET = 'not-for-customers';

/** The whole of what a customer may be told when a turn fails. */
export const APOLOGY = new RegExp(
  `^(${[
    "Sorry, I couldn't answer just now\\. Please try again in a moment\\.",
    'Sorry, this is taking longer than it should\\. Please try again in a moment\\.',
    "Sorry, I couldn't finish\\. This part is done, so there is no need to ask for it again:(\\s+. Your booking [^\\n]+\\.)+",
  ].join('|')})$`,
);

export const OFFER = 'Half price this week';

export const numberIn = (text: string) => Number(/\d+$/.exec(text)?.[0]);

/** A chat's number ends each of its ids on the services. */
export const chatIn = (address: string) => Number(address.slice(-8));

/** The conversation or the booking that an event is about. */
export const subjectOf = (data) => data.conversation_id ?? data.id;

/** Each date and time that a text names, in one spelling: "Jan 5 9:30 AM". */
export function timesIn(text: string) {
  const found = text.matchAll(/([A-Z][a-z]{2})[a-z]* (\d+),? (?:at )?(\d+:\d\d)\s([AP]M)/g);
  return [...found].map((parts) => parts.slice(1).join(' '));
}

/** An instant as a patient types it: "January 5 at 9:30 AM". */
export function spoken(instant: number | string) {
  const format = (parts) => new Date(instant).toLocaleString('en-US', { timeZone: 'UTC', ...parts });
  const time = format({ hour: 'numeric', minute: '2-digit' }).replace(/\s/, ' ');
  return `${format({ month: 'long', day: 'numeric' })} at ${time}`;
}

/** What a message's own reply says. Only the model knows the chat. */
export function answerTo({ kind, chat, number }: Pick<PlannedMessage, 'kind' | 'chat' | 'number'>) {
  return kind === 'rule' ? `answer ${number}` : `answer ${chat}/${number}`;
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}
