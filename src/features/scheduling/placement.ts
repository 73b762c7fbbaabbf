import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { invalidField, refusal, type TurnoError } from '../../platform/errors.js';
import type { Worded } from '../../sdk/problem.js';
import { around, type Busy, bookableSpan, busySpans, needOf, type Purpose } from './availability.js';
import { dateOf, isoInZone, MINUTE, wallTimeAt } from './clock.js';
import { type Diary, scheduleOf } from './diary.js';
import type { Booking, Resource } from './entities.js';
import { freeStarts } from './free-times.js';
import { hoursOn, isOpenDuring, localDay, type Span } from './schedule.js';
import { startOf, type TimeInput } from './time-input.js';

/** Where and when a booking is wanted. */
export interface Place extends Purpose {
  resource: Resource;
  startsAt: TimeInput;
  /** In place of the service's length, the slot's, or that of the booking that moves. */
  minutes?: number | null;
  /**
   * Which starts will do. `offered`: those that a search gives a customer. `open`: any within the hours, also one
   * that is under way. `any`: all that meet no other booking.
   */
  starts: 'offered' | 'open' | 'any';
}

type Placed = Pick<Booking, 'resourceId' | 'resourceSerial' | 'startsAt' | 'endsAt' | 'bufferMinutes'>;

const refuse = <Text extends string>(...worded: Worded<Text>): TurnoError =>
  invalidField<Text>('starts_at', ...worded);

/** A booking's columns for a place whose resource is locked. Throws an error that says why, if it cannot be had. */
export async function claimPlace(
  database: Database,
  em: EntityManager,
  diary: Diary,
  place: Place,
): Promise<Placed> {
  const { resource, starts } = place;

  const need = needOf(diary, resource, place);
  const start = startOf(place.startsAt, resource.timezone);
  const span = { start, end: start + (place.minutes ?? need.minutes) * MINUTE };
  checkMoment(place, span);

  const schedule = scheduleOf(resource, diary.settings);
  const day = localDay(resource, start);
  const notOffered = (): TurnoError => {
    const hours = hoursOn(schedule, day).map(({ from, to }) => `${from}-${to}`);
    const { name, timezone, slotMinutes: minutes } = resource;
    const params = { name, hours, date: dateOf(day), start: isoInZone(timezone, start), minutes };
    const text =
      'no slot starts at {start}; that day {name} has slots of {minutes} minutes in the hours {hours}; choose an available one';
    return hours.length === 0
      ? refuse('closed_that_day', '{name} is closed on {date}; choose an available slot', params)
      : refuse('no_such_slot', text, params);
  };
  if (starts !== 'any' && !isOpenDuring(schedule, span)) throw notOffered();

  const nearby = await busySpans(database, em, diary.tenantId, [resource.id], around(span), place);
  const busy = (nearby.get(resource.id) ?? []).filter(({ kind }) => starts !== 'any' || kind === 'booking');
  const clash = busy.find((one) => one.start < span.end + need.bufferMinutes * MINUTE && start < one.end);
  if (clash) throw taken(clash, start, place);
  if (starts === 'offered' && !freeStarts(schedule, day, need, busy).starts.includes(start))
    throw notOffered();
  return {
    resourceId: resource.id,
    resourceSerial: resource.serial,
    startsAt: new Date(start),
    endsAt: new Date(span.end),
    bufferMinutes: need.bufferMinutes,
  };
}

function checkMoment({ resource, startsAt, starts }: Place, { start, end }: Span): void {
  const { name, timezone: zone, noticeMinutes: minutes, horizonDays: days } = resource;
  const now = Date.now();
  const bookable = bookableSpan(resource, false, now);

  if (starts !== 'any' && (starts === 'offered' ? start : end) < now)
    throw refuse('slot_in_past', 'is in the past; it is now {now}', { now: isoInZone(zone, now) });
  if (starts === 'offered' && start < bookable.start)
    throw refuse('slot_too_soon', 'is too soon; {name} needs {minutes} minutes of notice', { name, minutes });
  if (starts !== 'any' && start >= bookable.end)
    throw refuse('slot_too_far', 'is too far off; {name} can be booked {days} days ahead', { name, days });
  if (startsAt.kind === 'wall' && wallTimeAt(zone, start) !== startsAt.time) {
    const text = 'does not exist in {zone}, where the clocks go forward then; choose an available slot';
    throw refuse('slot_skipped', text, { zone });
  }
}

function taken(clash: Busy, start: number, { starts, contactId }: Place): TurnoError {
  if (starts === 'offered' && clash.contactId === contactId && clash.start === start) {
    const text = 'This customer already has a booking at that time. It stands, and needs no second one.';
    return refusal('conflict', 'already_booked', text);
  }
  const why = { booking: '', offer: ', for now, by the waiting list', calendar: ' in an outside calendar' };
  const text = `That time is already taken${starts === 'offered' ? '' : why[clash.kind]}. Choose another of the available slots.`;
  return refusal('conflict', 'slot_taken', text);
}
