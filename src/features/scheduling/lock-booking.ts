import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { idOrNothing } from '../../platform/slug.js';
import { Booking } from './entities.js';

/**
 * Locks a booking and reads it anew. Its contact is locked first, in the order of an erasure, so that the two cannot
 * deadlock. With a `contactId`, another customer's booking is neither found nor locked.
 */
export async function lockBooking(
  database: Database,
  em: EntityManager,
  { tenantId, contactId }: { tenantId: string; contactId?: string },
  bookingId: string,
): Promise<Booking | null> {
  const id = idOrNothing(bookingId);
  await database.query(
    `select from contacts where id = (select contact_id from bookings where tenant_id = $1 and id = $2)
       and ($3::uuid is null or id = $3) for key share`,
    [tenantId, id, contactId ?? null],
    em,
  );
  const where = { tenantId, id, ...(contactId ? { contactId } : {}) };
  return em.findOne(Booking, where, { lockMode: LockMode.PESSIMISTIC_WRITE, refresh: true });
}
