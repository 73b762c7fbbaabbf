import type { EntityManager } from '@mikro-orm/postgresql';
import { type Booking, type BookingAction, BookingChange, type Party } from './entities.js';

/** Adds a line to a booking's history. */
export function recordChange(
  em: EntityManager,
  { id, tenantId }: Booking,
  action: BookingAction,
  by: { party: Party; author?: string },
  details: object = {},
): void {
  em.create(BookingChange, { tenantId, bookingId: id, action, ...by, details });
}

/** The histories of some bookings, oldest line first. */
export function historyOf(
  em: EntityManager,
  tenantId: string,
  bookingIds: readonly string[],
): Promise<BookingChange[]> {
  const where = { tenantId, bookingId: { $in: [...bookingIds] } };
  return em.find(BookingChange, where, { orderBy: { createdAt: 'asc', id: 'asc' } });
}
