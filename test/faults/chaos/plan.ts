/** What a run sends and breaks, and when. The seed fixes all of it; how the processes interleave is up to the machine. */

export const FAULTS = [
  'kill',
  'model-429',
  'redis-kill',
  'telegram-429',
  'pause',
  'model-hang',
  'postgres-cut',
  'model-500',
  'flood',
  'redis-flush',
  'telegram-502',
  'postgres-stall',
  'model-break',
  'redis-demote',
  'postgres-read-only',
  'receiver-500',
  'meta-429',
  'meta-503',
] as const;

export type FaultKind = (typeof FAULTS)[number];
export type MessageKind = 'rule' | 'ask' | 'book' | 'poison' | 'hang';

export interface Scenario {
  seed: number;
  tenants: number;
  /** Customers who follow a story of `patients.ts`, beside the chats that only send numbered messages. */
  patients: number;
  chats: number;
  /** Messages in each chat: at most 60, so that none is throttled. */
  perChat: number;
  seconds: number;
  faults: number;
  /** Taken in turn. */
  kinds: readonly FaultKind[];
  /** Of the numbered messages, those that the model books for, and those of the rest that it only answers. */
  bookingShare: number;
  modelShare: number;
  /** The longest that a healthy model takes. */
  modelMs: number;
  longestStallMs: number;
}

export interface PlannedMessage {
  chat: number;
  /** Its place in its chat, from 1. */
  number: number;
  kind: MessageKind;
  text: string;
  at: number;
  /** The process that gets it first, and how long after that the second copy leaves. */
  process: number;
  copyAfterMs: number;
}

export interface PlannedFault {
  kind: FaultKind;
  at: number;
  ms: number;
  process: number;
}

/** The model never answers the first message of one chat, the next starts with poison, and the third blocked the bot. */
export const HUNG_CHAT = 1;
export const POISONED_CHAT = 2;
export const BLOCKED_CHAT = 3;
/** Nothing else happens until the messages of this opening are answered, so only those three chats could delay them. */
export const OPENING_MS = 2000;
/** Half of a customer's allowance, so that the allowance hides no doubled booking. */
const MAX_BOOKINGS = 5;

export function seededRandom(seed: number) {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** A rule's answer is fixed, so there is a rule for each number. The model's messages name their chat too. */
function textOf(kind: MessageKind, chat: number, number: number) {
  return kind === 'rule' || kind === 'poison' ? `${kind} ${number}` : `${kind} ${chat}/${number}`;
}

export function planChats({
  seed,
  chats,
  perChat,
  seconds,
  bookingShare,
  modelShare,
}: Scenario): PlannedMessage[][] {
  const random = seededRandom(seed);
  const drawKind = (mayBook: boolean): MessageKind => {
    if (random() < 0.005) return 'poison';
    if (random() < bookingShare && mayBook) return 'book';
    return random() < modelShare ? 'ask' : 'rule';
  };

  return Array.from({ length: chats }, (_, index) => {
    const chat = index + 1;
    const opener = { [HUNG_CHAT]: 'hang', [POISONED_CHAT]: 'poison', [BLOCKED_CHAT]: 'rule' }[chat];
    // Customers write in bursts, which is what makes messages queue within a conversation.
    const times = opener ? [0] : [];
    while (times.length < perChat) {
      times.push(...Array(1 + Math.floor(random() * 5)).fill(random() * seconds * 1000));
    }
    let bookings = 0;
    return times
      .slice(0, perChat)
      .sort((a, b) => a - b)
      .map((at, position) => {
        const number = position + 1;
        const kind = (number === 1 && opener) || drawKind(bookings < MAX_BOOKINGS);
        if (kind === 'book') bookings++;
        const process = Math.floor(random() * 2);
        const copyAfterMs = random() < 0.5 ? 0 : random() * 3000;
        return { chat, number, kind, text: textOf(kind, chat, number), at, process, copyAfterMs };
      });
  });
}

/** Patients' chats are numbered from here, two for each. */
export const FIRST_PATIENT_CHAT = 1_000_000;

export const STORIES = [
  'confirms',
  'moves',
  'makesRoom',
  'doubts',
  'answersLate',
  'changesApp',
  'isAnswered',
  'isForgotten',
  'cannotBeReached',
  'subscribes',
  'optsOut',
] as const;

export interface PlannedPatient {
  /** From 0. */
  number: number;
  story: (typeof STORIES)[number];
  tenant: number;
  /** Which of the clinic's two lines they begin on. */
  line: number;
  at: number;
}

/** Every story comes in every tenant and on both services, as far as there are patients. */
export function planPatients({ seed, patients, tenants, seconds }: Scenario): PlannedPatient[] {
  const random = seededRandom(seed + 3);
  return Array.from({ length: patients }, (_, number) => {
    const story = STORIES[number % STORIES.length];
    const round = Math.floor(number / STORIES.length);
    // A broadcast's audience comes early, so that it is sent among the faults.
    const share = story === 'subscribes' || story === 'optsOut' ? 0.3 : 0.8;
    const at = OPENING_MS + random() * share * seconds * 1000;
    return { number, story, tenant: Math.floor(round / 2) % tenants, line: round % 2, at };
  });
}

export function planFaults({ seed, faults, kinds, seconds, longestStallMs }: Scenario): PlannedFault[] {
  const random = seededRandom(seed + 1);
  const between = (low, high) => low + random() * (high - low);
  // A lease lasts 6 s.
  const lengths = {
    pause: [7000, 9000],
    'postgres-stall': [2000, longestStallMs],
    'redis-flush': [0, 0],
    flood: [3000, 5000],
  };
  const share = (seconds * 950 - OPENING_MS) / faults;
  return Array.from({ length: faults }, (_, index) => {
    const kind = kinds[index % kinds.length];
    return {
      kind,
      at: OPENING_MS + (index + random()) * share,
      ms: between(...(lengths[kind] ?? [1000, 2500])),
      process: Math.floor(random() * 2),
    };
  });
}
