import { clockText, dayNumber, dayText, END_OF_DAY, onOrAfter, weekdayOf } from '../language/calendar.js';
import { type Clock, type Day, fits, type Reading, type When } from '../language/reading.js';
import type { Dialogue, Slot, Task } from './state.js';

const MAX_ALTERNATIVES = 4;
const MAX_EXCLUDED = 20;

export const ANY_TIME: When = { days: null, weekday: null, times: [], hours: null };

export const dayOf = ({ starts_at }: Slot): Day => starts_at.slice(0, 10);
export const clockOf = ({ starts_at }: Slot): Clock => starts_at.slice(11, 16);
export const minutesOf = (clock: Clock): number => Number(clock.slice(0, 2)) * 60 + Number(clock.slice(3));

export function addDays(day: Day, count: number): Day {
  return dayText(dayNumber(day) + count);
}

/** A time so many minutes on, held within 00:00 and 24:00. */
export function addMinutes(clock: Clock, count: number): Clock {
  return clockText(Math.max(0, Math.min(minutesOf(clock) + count, END_OF_DAY)));
}

export const onDay = (day: Day): When => ({ ...ANY_TIME, days: { from: day, to: day } });
export const exactly = (slot: Slot): When => ({ ...onDay(dayOf(slot)), times: [clockOf(slot)] });

/** A wish for certain weekdays as one wish for each such day, since the diary's tools take only whole runs of days. */
export function dayByDay({ weekdays, ...wish }: When): When[] {
  if (!weekdays || !wish.days) return [wish];
  const wishes: When[] = [];
  for (let day = wish.days.from; day <= wish.days.to; day = addDays(day, 1))
    if (weekdays.includes(weekdayOf(dayNumber(day)))) wishes.push({ ...wish, days: onDay(day).days });
  return wishes;
}

/** Whether they asked for one time on one day. */
export function isExact({ when }: Task): boolean {
  const [first] = when;
  return (
    when.length === 1 && Boolean(first?.days && first.days.from === first.days.to && first.times.length > 0)
  );
}

/** Whether a slot or a booking is at one of these times. A bare weekday stands for that day of any week. */
export function isAt(slot: Slot, times: When[]): boolean {
  return times.some((when) => fits(when, dayOf(slot), clockOf(slot), true));
}

/** The one day that the dialogue is talking about, if there is one. */
export function focusOf({ task, question }: Dialogue): Day | undefined {
  if (task?.slot) return dayOf(task.slot);
  const listed = new Set(question?.slots?.map(dayOf));
  if (listed.size === 1) return [...listed][0];
  const days = task?.when.length === 1 ? task.when[0]?.days : undefined;
  if (days) return days.from === days.to ? days.from : undefined;
  return task?.bookings[0] && !question?.slots ? dayOf(task.bookings[0]) : undefined;
}

/** Sets the times that would do, which takes back the slot that was chosen. */
export function wishFor(task: Task, when: When[]): void {
  Object.assign(task, {
    when: when.slice(0, MAX_ALTERNATIVES),
    slot: undefined,
    shown: [],
    soonest: undefined,
  });
}

/** Takes in what a message says of when. What it leaves out stays: after "Thursday at 4", "Friday" is at 4 too. */
export function takeTimes(
  task: Task,
  dialogue: Dialogue,
  { when, not, prefers, resources, shift }: Reading & { shift?: number },
): void {
  const focus = focusOf(dialogue);
  const [booking] = task.bookings;
  const listed = task.slot ? [task.slot] : (dialogue.question?.slots ?? task.bookings);
  const shifted = listed.length === 1 ? listed[0] : task.when.length === 0 && booking;
  const before = task.when.length > 0 ? task.when : [ANY_TIME];
  const clock = prefers === 'same_time' && booking ? { times: [clockOf(booking)], hours: null } : undefined;
  // A time that was asked for and not found is not carried to another day.
  const [{ times, hours } = ANY_TIME] = dialogue.question?.slots && isExact(task) ? [] : before;
  const kept =
    prefers === 'any' || prefers === 'soonest' || prefers === 'latest' ? ANY_TIME : { times, hours };
  const namesTime = when.some(({ times, hours }) => times.length > 0 || hours);

  if (when.length > 0) {
    // A day or a time that they ask for is no longer ruled out.
    const namesDay = when.some(({ days }) => days);
    task.not = task.not.filter(({ days }) => (days ? !namesDay : !namesTime));
    wishFor(
      task,
      when.flatMap((next) => {
        const timed = next.times.length > 0 || next.hours;
        const whole = timed ? next : { ...next, times: (clock ?? kept).times, hours: (clock ?? kept).hours };
        if (next.days) return [whole];
        return focus
          ? [{ ...whole, days: onDay(focus).days }]
          : before.map(({ days, weekdays }) => ({ ...whole, days, weekdays }));
      }),
    );
  } else if (clock && booking && resources.length > 0 && task.when.length === 0) {
    wishFor(task, [exactly(booking)]);
  } else if (clock) {
    wishFor(
      task,
      before.map((earlier) => ({ ...earlier, ...clock })),
    );
  } else if (shift && shifted) {
    const moved = new Date(Date.parse(`${shifted.starts_at.slice(0, 16)}Z`) + shift * 60_000);
    wishFor(task, [exactly({ ...shifted, starts_at: moved.toISOString() })]);
  } else if (prefers === 'earlier' || prefers === 'later') {
    wishFor(task, beyond(listed, prefers, before));
  } else if (prefers === 'other') {
    turnDown(task, listed);
  } else if (not.length > 0) {
    const left = task.when.filter((wish) => !not.some((ruledOut) => isWithin(wish, ruledOut)));
    const stays = focus && not.every(({ days }) => !days);
    wishFor(task, stays ? [onDay(focus)] : left);
  } else if (prefers === 'latest' && focus) {
    wishFor(task, [{ ...onDay(focus), hours }]);
  } else if (prefers) {
    wishFor(
      task,
      task.when.map((wish) => ({ ...wish, times: [] })),
    );
  }
  task.not = [...task.not, ...not].slice(-MAX_EXCLUDED);
  if (prefers === 'soonest' || (prefers === 'earlier' && task.when.length === 0)) task.soonest = true;
  if (namesTime || (prefers && prefers !== 'other')) task.latest = prefers === 'latest' || undefined;
}

/** In a move, "next week, the same day" is the first day of that week, or after it, that has the booking's weekday. */
export function keepWeekday(task: Task): void {
  const [booking] = task.bookings;
  if (!booking) return;
  const booked = dayNumber(dayOf(booking));
  task.when = task.when.map((wish) => {
    if (!wish.days || wish.weekdays || wish.days.from === wish.days.to) return wish;
    const day = onOrAfter(dayNumber(wish.days.from), weekdayOf(booked));
    return { ...wish, days: onDay(dayText(day === booked ? day + 7 : day)).days };
  });
}

/** Rules out the days of these slots, and keeps the weekdays and the part of the day that were asked for. */
export function turnDown(task: Task, slots: Slot[]): void {
  const hours = task.when[0]?.hours ?? null;
  task.not = [...task.not, ...[...new Set(slots.map(dayOf))].map(onDay)].slice(-MAX_EXCLUDED);
  if (task.when[0]?.weekdays) wishFor(task, task.when);
  else wishFor(task, hours ? [{ ...ANY_TIME, hours }] : []);
}

/** Whether a wish's days are all among another's, or either names none. */
function isWithin({ days }: When, other: When): boolean {
  if (other.weekdays) return false;
  return !days || !other.days || (days.from >= other.days.from && days.to <= other.days.to);
}

/** "Later" is later that day when one day is in view, and otherwise the days after those that are. */
function beyond(listed: Slot[], side: 'earlier' | 'later', before: When[]): When[] {
  const [first, last] = [listed[0], listed.at(-1)];
  if (!first || !last) return before;
  if (dayOf(first) !== dayOf(last)) {
    const from = addDays(dayOf(last), 1);
    const days = { from, to: addDays(from, 30) };
    return side === 'later' ? [{ ...ANY_TIME, days, weekdays: before[0]?.weekdays }] : [];
  }
  const hours =
    side === 'later'
      ? { from: addMinutes(clockOf(last), 1), to: '24:00' }
      : { from: '00:00', to: clockOf(first) };
  return [{ ...onDay(dayOf(first)), hours }];
}
