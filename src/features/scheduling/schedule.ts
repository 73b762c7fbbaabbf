import { DAY, dateOf, firstInstantAt, MINUTE, startOfDay, wallTimeAt } from './clock.js';

export const WEEKDAYS = [
  'monday',
  'tuesday',
  'wednesday',
  'thursday',
  'friday',
  'saturday',
  'sunday',
] as const;
export type Weekday = (typeof WEEKDAYS)[number];

/** One opening within a day, both ends as `HH:mm`. `to` may be `24:00`. */
export interface Hours {
  from: string;
  to: string;
}

export interface WeeklyHours extends Hours {
  weekday: Weekday;
}

/** Days, both included, on which `hours` replace the weekly ones. With no hours they are closed. */
export interface ScheduleException {
  id: string;
  from: string;
  to: string;
  hours: Hours[];
  note: string | null;
}

/** Days on which the business is closed, or open only within `hours`. With no `resourceIds` it holds for all. */
export interface Closure extends ScheduleException {
  resourceIds: string[];
}

export interface Schedule {
  timezone: string;
  slotMinutes: number;
  hours: WeeklyHours[];
  exceptions: ScheduleException[];
  /** They only take hours away, also from an exception's. */
  closures?: ScheduleException[];
}

/** From the instant `start` until just before `end`. */
export interface Span {
  start: number;
  end: number;
}

/** The minutes from midnight to a time written as `HH:mm`. */
export function minutesOf(clock: string): number {
  return Number(clock.slice(0, 2)) * 60 + Number(clock.slice(3));
}

export function hasHours({ hours, exceptions }: Schedule): boolean {
  return hours.length > 0 || exceptions.some((exception) => exception.hours.length > 0);
}

/** The opening hours of one day. Where exceptions overlap, the one added last holds. */
export function hoursOn({ hours, exceptions, closures = [] }: Schedule, day: number): Hours[] {
  const date = dateOf(day);
  const holds = ({ from, to }: ScheduleException): boolean => from <= date && date <= to;
  const weekday = WEEKDAYS[(new Date(day).getUTCDay() + 6) % 7];
  const own = exceptions.findLast(holds)?.hours ?? hours.filter((opening) => opening.weekday === weekday);
  return closures.filter(holds).reduce((open, closure) => commonHours(open, closure.hours), own);
}

function commonHours(some: Hours[], others: Hours[]): Hours[] {
  return some
    .flatMap(({ from, to }) =>
      others.map((other) => ({
        from: minutesOf(from) > minutesOf(other.from) ? from : other.from,
        to: minutesOf(to) < minutesOf(other.to) ? to : other.to,
      })),
    )
    .filter(({ from, to }) => from < to);
}

/** Whether a zone's clocks show a time within some hours. Hours that end before they start pass midnight. */
export function isWithinHours({ from, to }: Hours, zone: string, instant: number): boolean {
  const wall = wallTimeAt(zone, instant);
  const minutes = (wall - startOfDay(wall)) / MINUTE;
  const [begun, unfinished] = [minutesOf(from) <= minutes, minutes < minutesOf(to)];
  return from < to ? begun && unfinished : begun || unfinished;
}

/** A day's openings. Each lasts from when the clocks first reach its `from` until they first reach its `to`, so no two overlap. */
export function openingsOn(schedule: Schedule, day: number): Span[] {
  const at = (clock: string): number => firstInstantAt(schedule.timezone, day + minutesOf(clock) * MINUTE);
  return hoursOn(schedule, day)
    .map(({ from, to }) => ({ start: at(from), end: at(to) }))
    .filter(({ start, end }) => start < end)
    .sort((one, other) => one.start - other.start);
}

/** The day that an instant falls on in the schedule's zone, as the wall time of its 00:00. */
export function localDay({ timezone }: Schedule, instant: number): number {
  return startOfDay(wallTimeAt(timezone, instant));
}

/** All of a date, such as `2027-03-20`, in a zone. */
export function spanOfDate(zone: string, date: string): Span {
  const day = Date.parse(date);
  return { start: firstInstantAt(zone, day), end: firstInstantAt(zone, day + DAY) };
}

/** Whether the hours cover all of a span. Openings that touch count as one, also across midnight. */
export function isOpenDuring(schedule: Schedule, { start, end }: Span): boolean {
  let openUntil = start;
  for (let day = localDay(schedule, start); day <= localDay(schedule, end); day += DAY) {
    for (const opening of openingsOn(schedule, day)) {
      if (opening.start <= openUntil) openUntil = Math.max(openUntil, opening.end);
    }
  }
  return openUntil >= end;
}

/** The opening that an instant is in, or else the next within a year. Openings that touch count as one. */
export function nextOpening(schedule: Schedule, instant: number): Span | undefined {
  const today = localDay(schedule, instant);
  let found: Span | undefined;
  for (let day = today; day <= today + 366 * DAY; day += DAY) {
    for (const { start, end } of openingsOn(schedule, day)) {
      if (found && start > found.end) return found;
      if (end > instant) found = { start: found?.start ?? start, end };
    }
  }
  return found;
}
