import { DateTime } from 'luxon';
import { z } from 'zod';
import { says, zodIssue } from '../../platform/input.js';
import { problem } from '../../sdk/problem.js';
import { DAY, firstInstantAt } from './clock.js';

/** A date or a time as someone wrote it. Only an `instant` means the same for every resource. */
export interface TimeInput {
  kind: 'day' | 'wall' | 'instant';
  time: number;
}

const SHAPE = /^2\d{3}-\d\d-\d\d(?<clock>T\d\d:\d\d(:\d\d(\.\d{1,9})?)?(?<offset>Z|[+-]\d\d(:?\d\d)?)?)?$/i;

/** Parses an ISO date, local time, or time with an offset. */
export const timeInput = z
  .string()
  .trim()
  .transform((text, context): TimeInput => {
    const iso = text.replace(' ', 'T');
    const parts = SHAPE.exec(iso)?.groups;
    const parsed = parts && DateTime.fromISO(iso.toUpperCase(), { zone: 'utc' });
    if (!parts || !parsed?.isValid) {
      context.addIssue(
        zodIssue(
          problem(
            'bad_date_or_time',
            'must be a real date or time, written like 2027-03-20 or 2027-03-20T10:00',
          ),
        ),
      );
      return z.NEVER;
    }
    if (!parts.clock) return { kind: 'day', time: parsed.toMillis() };
    return { kind: parts.offset ? 'instant' : 'wall', time: parsed.toMillis() };
  });

/** As `timeInput`, but a date alone is refused. */
export const startTime = timeInput.refine(
  ({ kind }) => kind !== 'day',
  says('no_start_time', 'needs a time of day too, as in 2027-03-20T10:00'),
);

/** The instant at which a date or time begins in a zone. */
export function startOf({ kind, time }: TimeInput, zone: string): number {
  return kind === 'instant' ? time : firstInstantAt(zone, time);
}

/** The instant at which a range ends in a zone. One that ends on a date takes in all of that day. */
export function endOf(end: TimeInput, zone: string): number {
  return end.kind === 'day' ? firstInstantAt(zone, end.time + DAY) : startOf(end, zone);
}
