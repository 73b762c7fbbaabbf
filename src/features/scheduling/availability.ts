import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { invalidField } from '../../platform/errors.js';
import { DAY, firstInstantAt, MINUTE } from './clock.js';
import type { Resource } from './entities.js';
import { MAX_SLOT_MINUTES } from './resource-input.js';
import { type FreeDay, sampleSlots } from './sample-slots.js';
import { localDay, type Span, slotsOn } from './schedule.js';
import { endOf, startOf, type TimeInput } from './time-input.js';

const WEEK = 7 * DAY;
const DAYS_IN_A_SPREAD = 3;

export interface Slot {
  resource: Resource;
  start: number;
}

/** Which free slots to look for. */
export interface SlotSearch {
  tenantId: string;
  resources: Resource[];
  from?: TimeInput | null;
  to?: TimeInput | null;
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

/** Free slots in order of time, and whether there are more than those. */
export async function findSlots(
  database: Database,
  em: EntityManager,
  search: SlotSearch,
): Promise<{ slots: Slot[]; more: boolean }> {
  const { tenantId, limit, keep } = search;
  const now = Date.now();
  const wanted = search.resources
    .map((resource) => ({ resource, ...searchedSpan(resource, search, now) }))
    .filter(({ start, end }) => start < end);
  const last = Math.max(...wanted.map(({ end }) => end));
  const ids = wanted.map(({ resource }) => resource.id);
  const free: FreeDay<Resource>[] = [];
  let count = 0;

  // A week at a time, so that the usual search reads few bookings and a long one lets other work in.
  for (let start = Math.min(...wanted.map((span) => span.start)); start < last; start += WEEK) {
    const busy = await busySpans(database, em, tenantId, ids, { start, end: start + WEEK + DAY });
    for (const { resource, ...span } of wanted) {
      const week = { start: Math.max(start, span.start), end: Math.min(start + WEEK, span.end) };
      for (const found of freeDays(resource, week, busy.get(resource.id) ?? [])) {
        free.push(found);
        count += found.starts.length;
      }
    }
    const varied = keep === 'earliest' || new Set(free.map(({ day }) => day)).size >= DAYS_IN_A_SPREAD;
    if (count > limit && varied) break;
  }

  const slots = (keep === 'spread' ? sampleSlots(free, limit) : free)
    .flatMap(({ resource, starts }) => starts.slice(0, limit).map((start) => ({ resource, start })))
    .sort((one, other) => one.start - other.start || one.resource.serial - other.resource.serial);
  return { slots: slots.slice(0, limit), more: count > limit };
}

function searchedSpan(resource: Resource, { from, to, staff }: SlotSearch, now: number): Span {
  const start = from ? startOf(from, resource.timezone) : -Infinity;
  const end = to ? endOf(to, resource.timezone) : Infinity;
  if (to?.kind === 'day' ? end <= start : end < start) {
    throw invalidField('to', 'ends_before_start', 'must not be before from');
  }
  const bookable = bookableSpan(resource, staff, now);
  // The same time at both ends asks about that very time.
  return { start: Math.max(start, bookable.start), end: Math.min(Math.max(end, start + 1), bookable.end) };
}

/** `busy` is in order and has no overlaps, so one pass over it serves all days. */
function* freeDays(resource: Resource, { start, end }: Span, busy: Span[]): Generator<FreeDay<Resource>> {
  if (start >= end) return;
  const length = resource.slotMinutes * MINUTE;
  const lastDay = localDay(resource, end);
  let next = 0;
  for (let day = localDay(resource, start); day <= lastDay; day += DAY) {
    const starts = slotsOn(resource, day).filter((slot) => {
      while ((busy[next]?.end ?? Infinity) <= slot) next++;
      return start <= slot && slot < end && slot + length <= (busy[next]?.start ?? Infinity);
    });
    if (starts.length > 0) yield { resource, day, starts };
  }
}

interface Busy extends Span {
  resourceId: string;
  contactId: string | null;
}

/** The confirmed bookings that reach into a span, for each resource in order. */
export async function busySpans(
  database: Database,
  em: EntityManager,
  tenantId: string,
  resourceIds: string[],
  { start, end }: Span,
): Promise<Map<string, Busy[]>> {
  // The lower bound on `starts_at` keeps the scan of the index off the resource's past.
  const rows = await database.query<Busy>(
    `select resource_id as "resourceId", contact_id as "contactId",
       date_part('epoch', starts_at) * 1000 as start, date_part('epoch', ends_at) * 1000 as "end"
     from bookings
     where tenant_id = $1 and resource_id = any($2) and status = 'confirmed' and starts_at < $4 and ends_at > $3
       and starts_at > $3::timestamptz - interval '${MAX_SLOT_MINUTES} minutes'
     order by starts_at`,
    [tenantId, resourceIds, new Date(start), new Date(end)],
    em,
  );
  const busy = new Map(resourceIds.map((id): [string, Busy[]] => [id, []]));
  for (const row of rows) busy.get(row.resourceId)?.push(row);
  return busy;
}
