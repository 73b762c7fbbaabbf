import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import type { Database } from '../platform/database.js';
import { idOrNothing } from '../platform/slug.js';
import { Booking } from './entities.js';

/** Its contact is held first, as an erasure takes them, so that the two cannot deadlock. */
export async function lockBooking(
  database: Database,
  em: EntityManager,
  tenantId: string,
  bookingId: string,
): Promise<Booking | null> {
  const id = idOrNothing(bookingId);
  await database.query(
    'select from contacts where id = (select contact_id from bookings where tenant_id = $1 and id = $2) for key share',
    [tenantId, id],
    em,
  );
  return em.findOne(Booking, { tenantId, id }, { lockMode: LockMode.PESSIMISTIC_WRITE, refresh: true });
}
