import type { Reply } from '../../sdk/message.js';
import type { BookingResult, SlotsResult } from '../diary-tools.js';
import type { When } from '../language/reading.js';
import type { Button, TextName } from './texts.js';

export type Slot = SlotsResult['slots'][number];

/** `change` is a booking that they cannot keep, before they have said whether to move or to cancel it. */
export type Goal = 'book' | 'move' | 'cancel' | 'change' | 'attend' | 'wait' | 'offer';

/** What a customer is trying to do, and all that they have said about it. */
export interface Task {
  goal: Goal;
  /** Those of their bookings that it is about. Empty until that is known. */
  bookings: BookingResult[];
  service?: string;
  /** Any, when empty. */
  resources: string[];
  /** The times that would do, and those that would not. */
  when: When[];
  not: When[];
  soonest?: boolean;
  /** They want the last free times of a day, whichever day that comes to be. */
  latest?: boolean;
  /** The starts that were listed since `when` last changed, so that more times are other times. */
  shown: string[];
  slot?: Slot;
  name?: string;
  /** Their own name is not to be assumed. */
  forOther?: boolean;
  /** What they want the team to know. */
  note?: string;
  /** The words that asked for a further booking, which is begun once this one is made. */
  further?: string;
  /** Its time, if they have picked that too. */
  furtherAt?: When;
  /** The id of the waiting list's offer. */
  offer?: string;
  /** Messages that were not understood, in a row or not, since a person was last offered. */
  misses?: number;
}

/** A text by its name, with what fills it. */
export type Wording = [name: TextName, fields?: Record<string, unknown>];

/** The last thing that the customer was asked. Only an answer to `confirm` leads to a write. */
export interface Question {
  about: 'service' | 'time' | 'name' | 'which' | 'change' | 'confirm';
  reply: Reply;
  /** What `reply` was made from, so that it can be asked again in another language. */
  source?: { wording: Wording; buttons: Button[]; labels: string[] };
  /** A yes to it had words that the reader does not know, and it was asked again. */
  doubted?: boolean;
  /** What its first buttons stand for. */
  slots?: Slot[];
  bookings?: BookingResult[];
  services?: string[];
}

/** A dialogue that is under way. It is part of the flow's position, so it ends when the flow leaves the node. */
export interface Dialogue {
  task?: Task;
  question?: Question;
  /** A person was offered after `question`, so a yes is a yes to that. */
  personOffered?: boolean;
}

/** How a dialogue ended. `other`: the message was not about bookings. */
export type BookingOutcome =
  'booked' | 'moved' | 'cancelled' | 'confirmed' | 'waiting' | 'listed' | 'none' | 'other';

/** What the booking node remembers of a customer from one dialogue to the next, for as long as the session. */
export interface BookingMemory {
  language?: 'es' | 'en';
  /** Their own. */
  name?: string;
  /** The service that they last asked about. */
  service?: string;
  /** What was last booked or moved, for "make it 5 instead" and "another one that day". */
  last?: BookingResult;
  /** The task that they said no to, which the next message can take up with another day. */
  declined?: Task;
  /** Messages in a row that were not understood. */
  failures?: number;
}

export function newTask(goal: Goal, bookings: BookingResult[] = []): Task {
  return { goal, bookings, resources: [], when: [], not: [], shown: [] };
}
