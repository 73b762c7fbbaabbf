import { DAY, firstInstantAt, MINUTE, startOfDay, wallTimeAt } from './clock.js';
import type { Resource } from './entities.js';
import { type Hours, isWithinHours, minutesOf, type Span } from './schedule.js';

/** A reminder that the quiet hours move keeps this far from the booking's start, or else from theirs. */
const MARGIN = 30 * MINUTE;

/** The quiet hours that an instant falls in, if it does. */
export function quietSpanAt(quiet: Hours | null | undefined, zone: string, instant: number): Span | null {
  if (!quiet || !isWithinHours(quiet, zone, instant)) return null;
  const wall = wallTimeAt(zone, instant);
  const today = (clock: string): number => startOfDay(wall) + minutesOf(clock) * MINUTE;
  const [from, to] = [today(quiet.from), today(quiet.to)];
  const end = firstInstantAt(zone, to > wall ? to : to + DAY);
  return {
    start: firstInstantAt(zone, from <= wall ? from : from - DAY),
    // In an hour that the clocks repeat, they have reached the end once already.
    end: end > instant ? end : instant + (to - wall),
  };
}

/**
 * When a booking's reminders are due, earliest first. One that falls in the quiet hours waits for their end. If the
 * booking is about to start by then, it goes shortly before they begin.
 */
export function reminderTimes(
  {
    timezone,
    reminderMinutes,
    extraReminderMinutes,
  }: Pick<Resource, 'timezone' | 'reminderMinutes' | 'extraReminderMinutes'>,
  quietHours: Hours | null | undefined,
  start: number,
): number[] {
  if (!reminderMinutes) return [];
  const times = [reminderMinutes, ...extraReminderMinutes].map((minutes) => {
    const at = start - minutes * MINUTE;
    const quiet = quietSpanAt(quietHours, timezone, at);
    if (!quiet) return at;
    return quiet.end + MARGIN <= start ? quiet.end : quiet.start - MARGIN;
  });
  return [...new Set(times)].sort((one, other) => one - other);
}
