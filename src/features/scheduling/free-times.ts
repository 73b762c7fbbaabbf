import { MINUTE } from './clock.js';
import { openingsOn, type Schedule, type Span } from './schedule.js';

/** A start beside a busy time is a multiple of this, so that nobody is offered 10:07. */
const ROUND = 5 * MINUTE;

/** How much of a resource's time a booking takes. */
export interface Need {
  minutes: number;
  bufferMinutes: number;
  /** For a service: the length of the resource's shortest one. Without it, bookings start only on the resource's slots. */
  shortestMinutes?: number;
}

/** A day's free starts, in order. */
export interface FreeStarts {
  starts: number[];
  /** Those that would leave a gap too short for any service. */
  wasteful: Set<number>;
}

/**
 * When a booking can start on a day. It lies within the hours, and neither it nor its buffer meets `busy`, which is in
 * order of start. It starts on a slot, which follow each other in real time from each opening, whatever the clocks do.
 * A service can also start as a busy time ends, or so that it is over as one begins.
 */
export function freeStarts(schedule: Schedule, day: number, need: Need, busy: Span[]): FreeStarts {
  const { minutes, bufferMinutes, shortestMinutes } = need;
  const [length, taken] = [minutes * MINUTE, (minutes + bufferMinutes) * MINUTE];
  const forService = shortestMinutes !== undefined;
  const step = (forService && schedule.slotMinutes % minutes === 0 ? minutes : schedule.slotMinutes) * MINUTE;
  const isUseless = (gap: number): boolean => ROUND <= gap && gap < (shortestMinutes ?? 0) * MINUTE;
  const openings = openingsOn(schedule, day);
  const free: FreeStarts = { starts: [], wasteful: new Set() };

  for (const open of forService ? joined(openings) : openings) {
    const slots = openings
      .filter(({ start }) => open.start <= start && start < open.end)
      .flatMap((one) => every(step, one));
    for (const gap of gapsBetween(busy, open)) {
      const [first, last] = [Math.max(gap.start, open.start), Math.min(gap.end - taken, open.end - length)];
      const edges = forService ? [Math.ceil(gap.start / ROUND), Math.floor((gap.end - taken) / ROUND)] : [];
      const fitting = [...slots, ...edges.map((edge) => edge * ROUND)].filter(
        (at) => first <= at && at <= last,
      );
      for (const start of [...new Set(fitting)].sort((one, other) => one - other)) {
        free.starts.push(start);
        const after = Math.min(gap.end, open.end) - start - taken;
        if (isUseless(start - first) || isUseless(after)) free.wasteful.add(start);
      }
    }
  }
  return free;
}

function every(step: number, { start, end }: Span): number[] {
  return Array.from({ length: Math.ceil((end - start) / step) }, (_, index) => start + index * step);
}

/** Openings that touch, as one. */
function joined(openings: Span[]): Span[] {
  const runs: Span[] = [];
  for (const opening of openings) {
    const last = runs.at(-1);
    if (last?.end === opening.start) last.end = opening.end;
    else runs.push({ ...opening });
  }
  return runs;
}

/** The whole stretches between busy times that reach into `within`. The outer ones have no end. */
function* gapsBetween(busy: Span[], within: Span): Generator<Span> {
  let start = -Infinity;
  for (const next of busy) {
    if (next.start > Math.max(start, within.start)) yield { start, end: next.start };
    start = Math.max(start, next.end);
    if (start >= within.end) return;
  }
  yield { start, end: Infinity };
}
