import { type Entry, entryId } from './service.js';

/** How long after its end a booking is still in a feed, and its event in a calendar still follows it. */
export const KEEP = "interval '90 days'";

/** A subquery of the bookings that calendars show for the resource `$2` of the tenant `$1`. */
export const ENTRIES = `(
  select b.id as "bookingId", b.starts_at as "startsAt", b.ends_at as "endsAt", b.updated_at as "updatedAt",
    coalesce(nullif(concat_ws(' · ', coalesce(b.name, c.name), s.name), ''), r.name) as title
  from bookings b join resources r on r.id = b.resource_id
    left join contacts c on c.id = b.contact_id left join services s on s.id = b.service_id
  where b.tenant_id = $1 and b.resource_id = $2 and b.status = 'confirmed' and b.starts_at > now() - ${KEEP})`;

/** A row of `ENTRIES`. */
export interface EntryRow {
  bookingId: string;
  title: string;
  startsAt: string;
  endsAt: string;
  updatedAt: string;
}

export function entryOf(
  { bookingId, title, startsAt, endsAt, updatedAt }: EntryRow,
  resourceId: string,
): Entry {
  const times = { startsAt: new Date(startsAt), endsAt: new Date(endsAt), updatedAt: new Date(updatedAt) };
  return { id: entryId(bookingId, resourceId), title, ...times };
}
