import { DateTime } from 'luxon';
import { z } from 'zod';
import { DAY, firstInstantAt } from './clock.js';

/** A date or a time as someone wrote it. Only an `instant` means the same for every resource. */
export interface When {
  kind: 'day' | 'wall' | 'instant';
  time: number;
}

const SHAPE = /^2\d{3}-\d\d-\d\d(?<clock>T\d\d:\d\d(:\d\d(\.\d{1,9})?)?(?<offset>Z|[+-]\d\d(:?\d\d)?)?)?$/i;

export const when = z
  .string()
  .trim()
  .transform((text, context): When => {
    const iso = text.replace(' ', 'T');
    const parts = SHAPE.exec(iso)?.groups;
    const parsed = parts && DateTime.fromISO(iso.toUpperCase(), { zone: 'utc' });
    if (!parts || !parsed?.isValid) {
      context.addIssue('must be a real date or time, written like 2027-03-20 or 2027-03-20T10:00');
      return z.NEVER;
    }
    if (!parts.clock) return { kind: 'day', time: parsed.toMillis() };
    return { kind: parts.offset ? 'instant' : 'wall', time: parsed.toMillis() };
  });

export const startTime = when.refine(
  ({ kind }) => kind !== 'day',
  'needs a time of day too, as in 2027-03-20T10:00',
);

export function startOf({ kind, time }: When, zone: string): number {
  return kind === 'instant' ? time : firstInstantAt(zone, time);
}

/** A range that ends on a day takes in all of that day. */
export function endOf(end: When, zone: string): number {
  return end.kind === 'day' ? firstInstantAt(zone, end.time + DAY) : startOf(end, zone);
}
