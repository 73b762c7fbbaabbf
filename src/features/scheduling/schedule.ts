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

export interface Schedule {
  timezone: string;
  slotMinutes: number;
  hours: WeeklyHours[];
  exceptions: ScheduleException[];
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
export function hoursOn({ hours, exceptions }: Schedule, day: number): Hours[] {
  const date = dateOf(day);
  const exception = exceptions.findLast(({ from, to }) => from <= date && date <= to);
  const weekday = WEEKDAYS[(new Date(day).getUTCDay() + 6) % 7];
  return exception?.hours ?? hours.filter((opening) => opening.weekday === weekday);
}

/** Each lasts from when the clocks first reach its `from` until they first reach its `to`, so no two overlap. */
function openingsOn(schedule: Schedule, day: number): Span[] {
  const at = (clock: string): number => firstInstantAt(schedule.timezone, day + minutesOf(clock) * MINUTE);
  return hoursOn(schedule, day)
    .map(({ from, to }) => ({ start: at(from), end: at(to) }))
    .sort((one, other) => one.start - other.start);
}

/** The day that an instant falls on in the schedule's zone, as the wall time of its 00:00. */
export function localDay({ timezone }: Schedule, instant: number): number {
  return startOfDay(wallTimeAt(timezone, instant));
}

/** The starts of a day's slots, in order. They follow each other in real time, whatever the clocks do meanwhile. */
export function slotsOn(schedule: Schedule, day: number): number[] {
  const length = schedule.slotMinutes * MINUTE;
  const starts: number[] = [];
  for (const { start, end } of openingsOn(schedule, day)) {
    for (let next = start; next + length <= end; next += length) starts.push(next);
  }
  return starts;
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
