import { LRUCache } from 'lru-cache';
import { DateTime, IANAZone } from 'luxon';

// An instant is milliseconds since 1970. A wall time is what a zone's clocks show, counted as if it were UTC,
// so that days and hours can be added to it with no thought for changes of the clocks. A day is its 00:00.

export const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;

interface Offsets {
  before: number;
  after: number;
  changesAt: number;
}

/** Asking the system for an offset is slow, and a search needs one for every opening of every resource. */
const offsetsByDay = new LRUCache<string, Offsets>({ max: 20_000 });

function offsetAt(zone: string, instant: number): number {
  return IANAZone.create(zone).offset(instant) * MINUTE;
}

/** A zone's offsets before and after any change of its clocks near a day. No zone changes them twice in three days. */
function offsetsAround(zone: string, day: number): Offsets {
  const key = `${zone} ${day}`;
  let offsets = offsetsByDay.get(key);
  if (!offsets) {
    let [early, late] = [day - DAY, day + 2 * DAY];
    const [before, after] = [offsetAt(zone, early), offsetAt(zone, late)];
    while (before !== after && late - early > MINUTE) {
      const middle = early + Math.floor((late - early) / MINUTE / 2) * MINUTE;
      if (offsetAt(zone, middle) === before) early = middle;
      else late = middle;
    }
    offsets = { before, after, changesAt: late };
    offsetsByDay.set(key, offsets);
  }
  return offsets;
}

export function startOfDay(wall: number): number {
  return Math.floor(wall / DAY) * DAY;
}

/** The date of a wall time, as `2027-03-20`. */
export function dateOf(wall: number): string {
  return new Date(wall).toISOString().slice(0, 10);
}

/** What a zone's clocks show at an instant, in milliseconds as if it were UTC. */
export function wallTimeAt(zone: string, instant: number): number {
  const { before, after, changesAt } = offsetsAround(zone, startOfDay(instant));
  return instant + (instant < changesAt ? before : after);
}

/** The first instant at which the clocks have reached a wall time. For one that they skip, that is the jump. */
export function firstInstantAt(zone: string, wall: number): number {
  const { before, after, changesAt } = offsetsAround(zone, startOfDay(wall));
  return wall - before < changesAt ? wall - before : Math.max(changesAt, wall - after);
}

export function inZone(zone: string, instant: number): DateTime {
  return DateTime.fromMillis(instant, { zone: IANAZone.create(zone) });
}

/** An instant as ISO text with the zone's own offset, so that a model reads the local time without doing any sum. */
export function isoInZone(zone: string, instant: number): string {
  return inZone(zone, instant).toFormat("yyyy-MM-dd'T'HH:mm:ssZZ", { locale: 'en' });
}
