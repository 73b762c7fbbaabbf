import { gql, type ResultOf } from '../api/graphql.js';
import { t } from '../state/language.js';
import { BOOKING, type Booking } from './booking.js';
import { hoursText } from './resource.js';
import { DAY_MINUTES, minutesOf, wallTime } from './wall-time.js';

export const COLUMNS = gql(
  `query CalendarDays($day: String!, $days: Int, $resource: ID) {
  hoursOn(day: $day, days: $days, resource: $resource) {
    day usual note hours { from to } resource { id name timezone slotMinutes }
    busy { startsAt endsAt held } bookings { ...Booking }
  }
}`,
  [BOOKING],
);

/** One resource's day. */
export type Column = ResultOf<typeof COLUMNS>['hoursOn'][number];

/** A part of a column, in minutes from its midnight. What began the day before has a negative start. */
export interface Span {
  start: number;
  end: number;
}

/** Where a booking would go, or a new one would be, while it is being placed. `column` is an index. */
export interface Ghost extends Span {
  column: number;
  booking?: Booking;
}

/** The minute of a column's day that its resource's clock shows at an instant. */
export function minuteIn({ day, resource }: Column, instant: string | number): number {
  const wall = wallTime(instant, resource.timezone);
  return (Date.parse(wall.day) - Date.parse(day)) / 60_000 + minutesOf(wall.time);
}

export function spanIn(column: Column, { startsAt, endsAt }: { startsAt: string; endsAt: string }): Span {
  return { start: minuteIn(column, startsAt), end: minuteIn(column, endsAt) };
}

export function openingsOf({ hours }: Column): Span[] {
  return hours.map(({ from, to }) => ({ start: minutesOf(from), end: minutesOf(to) }));
}

/** The whole hours that take in every opening and booking. */
export function hoursShown(columns: Column[]): Span {
  const spans = columns.flatMap((column) => [
    ...openingsOf(column),
    ...column.bookings.map((booking) => spanIn(column, booking)),
  ]);
  if (spans.length === 0) return { start: 9 * 60, end: 17 * 60 };
  return {
    start: Math.max(0, Math.floor(Math.min(...spans.map(({ start }) => start)) / 60) * 60),
    end: Math.min(DAY_MINUTES, Math.ceil(Math.max(...spans.map(({ end }) => end)) / 60) * 60),
  };
}

/** How far a drag or an arrow key moves: the largest of these that keeps to the resource's slots. */
export function stepOf({ resource }: Column): number {
  return [15, 10].find((step) => resource.slotMinutes % step === 0) ?? 5;
}

/** What is unusual about a day, such as "Closed · Holiday". */
export function markOf({ usual, hours, note }: Column): string {
  return usual && hours.length > 0
    ? ''
    : [hours.length > 0 ? hoursText(hours) : t('Closed', 'Cerrado'), note].filter(Boolean).join(' · ');
}
