import { type Problem, problem, type Worded } from '../../sdk/problem.js';

export const DAY_MS = 86_400_000;

/** From and to, in milliseconds since 1970. */
export type Period = [start: number, end: number];

/** The time to read, and the zone of all-day events and of times that name none. */
export interface Window {
  from: number;
  to: number;
  zone: string;
}

/** A booking, as a calendar shows it. */
export interface Entry {
  /** From `entryId`. */
  id: string;
  title: string;
  startsAt: Date;
  endsAt: Date;
  updatedAt: Date;
}

/** One outside calendar. Each method rejects with a `CalendarError`. */
export interface CalendarService {
  /** Without Turno's own events. It never gives an empty list for a calendar that it could not read. */
  busy(window: Window): Promise<Period[]>;
  /** Both may be repeated. A calendar that is only read has neither. */
  writes?: {
    put(entry: Entry): Promise<void>;
    remove(id: string): Promise<void>;
  };
}

/** A calendar cannot be used. The message is for the tenant's admin, and holds no secret. */
export class CalendarError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function calendarError<Text extends string>(...worded: Worded<Text>): CalendarError {
  return new CalendarError(problem<Text>(...worded));
}

export const MAX_BUSY_PERIODS = 50_000;
export const TOO_MANY_EVENTS = problem(
  'calendar_too_full',
  'It has over {maximum} events in the time that can be booked.',
  { maximum: MAX_BUSY_PERIODS },
);

/**
 * The id of a booking's event, in the letters that Google allows. The resource is in it, since two may share a calendar
 * and a booking may move between them.
 */
export function entryId(bookingId: string, resourceId: string): string {
  return `turno${bookingId.replaceAll('-', '')}${resourceId.slice(-8)}`;
}

/** Google's feeds add a domain to an event's id. */
export function isOwnEvent(id: string): boolean {
  return /^turno[0-9a-f]{40}(@|$)/.test(id);
}
