import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { invalidField } from '../../platform/errors.js';
import { DAY, firstInstantAt, MINUTE } from './clock.js';
import { type Diary, includes, scheduleOf } from './diary.js';
import type { Booking, Resource, Service } from './entities.js';
import { freeStarts, type Need } from './free-times.js';
import { MAX_BUFFER_MINUTES, MAX_SLOT_MINUTES } from './resource-input.js';
import { type FreeDay, sampleSlots } from './sample-slots.js';
import { type Hours, isWithinHours, localDay, type Span } from './schedule.js';
import { endOf, startOf, type TimeInput } from './time-input.js';

const WEEK = 7 * DAY;
const DAYS_IN_A_SPREAD = 3;

export interface Slot extends Span {
  resource: Resource;
  /** It would leave a gap too short for any service. */
  leavesGap: boolean;
}

/** A free slot with the text that a customer is shown for it. */
export interface LabelledSlot extends Slot {
  label: string;
}

/** What a time is wanted for. */
export interface Purpose {
  service?: Service;
  /** The booking that would move there. It keeps its length, and its own time counts as free. */
  moving?: Booking;
  /** A time that is held for this contact counts as free. */
  contactId?: string | null;
}

/** Which free slots to look for. */
export interface SlotSearch extends Purpose {
  resources: Resource[];
  from?: TimeInput | null;
  to?: TimeInput | null;
  /** Only those that start within these hours of the day. */
  hours?: Hours;
  limit: number;
  /** Which slots are kept when more than `limit` are free. */
  keep: 'earliest' | 'spread';
  staff: boolean;
}

/** When a booking that is made now may start. Staff need give no notice. */
export function bookableSpan(resource: Resource, staff: boolean, now: number): Span {
  const lastDay = localDay(resource, now) + resource.horizonDays * DAY;
  return {
    start: now + (staff ? 0 : resource.noticeMinutes * MINUTE),
    end: firstInstantAt(resource.timezone, lastDay + DAY),
  };
}

/** How much of a resource's time it takes. */
export function needOf(diary: Diary, resource: Resource, { service, moving }: Purpose): Need {
  const given = diary.services.filter((one) => includes(one, resource.id));
  return {
    minutes: moving
      ? (moving.endsAt.getTime() - moving.startsAt.getTime()) / MINUTE
      : (service?.minutes ?? resource.slotMinutes),
    bufferMinutes: (moving ?? service)?.bufferMinutes ?? 0,
    shortestMinutes: service && Math.min(service.minutes, ...given.map(({ minutes }) => minutes)),
  };
}

/** Free slots in order of time, and whether there are more than those. */
export async function findSlots(
  database: Database,
  em: EntityManager,
  diary: Diary,
  search: SlotSearch,
): Promise<{ slots: Slot[]; more: boolean }> {
  const { limit, keep, hours } = search;
  const now = Date.now();
  const wanted = search.resources
    .map((resource) => ({
      resource,
      need: needOf(diary, resource, search),
      ...searchedSpan(resource, search, now),
    }))
    .filter(({ start, end }) => start < end);
  const last = Math.max(...wanted.map(({ end }) => end));
  const ids = wanted.map(({ resource }) => resource.id);
  const free: FreeDay<(typeof wanted)[number]>[] = [];
  let count = 0;

  // A week at a time, so that the usual search reads few bookings and a long one lets other work in.
  for (let start = Math.min(...wanted.map((span) => span.start)); start < last; start += WEEK) {
    const end = Math.min(start + WEEK, last);
    const busy = await busySpans(database, em, diary.tenantId, ids, around({ start, end }), search);
    for (const one of wanted) {
      const { resource, need } = one;
      const schedule = scheduleOf(resource, diary.settings);
      const [from, until] = [Math.max(start, one.start), Math.min(end, one.end)];
      const isWanted = (slot: number): boolean =>
        from <= slot && slot < until && (!hours || isWithinHours(hours, resource.timezone, slot));
      for (let day = localDay(resource, from); from < until && day <= localDay(resource, until); day += DAY) {
        const found = freeStarts(schedule, day, need, busy.get(resource.id) ?? []);
        const starts = found.starts.filter(isWanted);
        if (starts.length > 0) free.push({ ...found, resource: one, day, starts });
        count += starts.length;
      }
    }
    const varied = keep === 'earliest' || new Set(free.map(({ day }) => day)).size >= DAYS_IN_A_SPREAD;
    if (count > limit && varied) break;
  }

  const slots = (keep === 'spread' ? sampleSlots(free, limit) : free)
    .flatMap(({ resource: { resource, need }, starts, wasteful }) =>
      starts.slice(0, limit).map((start) => ({
        resource,
        start,
        end: start + need.minutes * MINUTE,
        leavesGap: wasteful.has(start),
      })),
    )
    .sort((one, other) => one.start - other.start || one.resource.serial - other.resource.serial);
  return { slots: slots.slice(0, limit), more: count > limit };
}

/** All the time that bears on the bookings which start within a span. */
export function around({ start, end }: Span): Span {
  return { start: start - DAY, end: end + 2 * DAY };
}

function searchedSpan(resource: Resource, { from, to, staff }: SlotSearch, now: number): Span {
  const { start, end } = spanBetween(from, to, resource.timezone);
  const bookable = bookableSpan(resource, staff, now);
  return { start: Math.max(start, bookable.start), end: Math.min(end, bookable.end) };
}

/** The instants that a range takes in, in a zone. The same time at both ends asks about that very time. */
export function spanBetween(
  from: TimeInput | null | undefined,
  to: TimeInput | null | undefined,
  zone: string,
): Span {
  const start = from ? startOf(from, zone) : -Infinity;
  const end = to ? endOf(to, zone) : Infinity;
  if (to?.kind === 'day' ? end <= start : end < start) {
    throw invalidField('to', 'ends_before_start', 'must not be before from');
  }
  return { start, end: Math.max(end, start + 1) };
}

/** A time that a resource cannot be booked at. A booking's includes its buffer. */
export interface Busy extends Span {
  resourceId: string;
  kind: 'booking' | 'offer' | 'calendar';
  contactId: string | null;
}

// The lower bound on a booking's start keeps the scan of the index off the resource's past.
const BUSY = `
  select resource_id as "resourceId", kind, contact_id as "contactId",
    date_part('epoch', starts_at) * 1000 as start, date_part('epoch', ends_at) * 1000 as "end"
  from (
    select resource_id, 'booking' as kind, contact_id, starts_at, ends_at + make_interval(mins => buffer_minutes) as ends_at
    from bookings
    where tenant_id = $1 and status = 'confirmed' and id is distinct from $5
      and starts_at > $3::timestamptz - interval '${MAX_SLOT_MINUTES + MAX_BUFFER_MINUTES} minutes'
    union all
    select offer.resource_id, 'offer', contact_id, offer.starts_at, busy_until
    from waitlist_offers offer join waitlist on waitlist.id = wait_id
    where offer.tenant_id = $1 and expires_at > $7 and contact_id is distinct from $6
    union all
    select resource_id, 'calendar', null, starts_at, ends_at from busy_times where tenant_id = $1
  ) busy
  where resource_id = any($2) and starts_at < $4 and ends_at > $3
  order by starts_at`;

/** The bookings, held offers and outside calendars' events that reach into a span, for each resource in order. */
export async function busySpans(
  database: Database,
  em: EntityManager,
  tenantId: string,
  resourceIds: string[],
  { start, end }: Span,
  { moving, contactId }: Purpose,
): Promise<Map<string, Busy[]>> {
  const rows = await database.query<Busy>(
    BUSY,
    [tenantId, resourceIds, new Date(start), new Date(end), moving?.id, contactId, new Date()],
    em,
  );
  const busy = new Map(resourceIds.map((id): [string, Busy[]] => [id, []]));
  for (const row of rows) busy.get(row.resourceId)?.push(row);
  return busy;
}
