import type { ContactData } from '../../core/contacts/contact-data.js';
import { Booking } from './entities.js';
import { resourcesOf } from './find-resource.js';
import type { Reminders } from './reminders.js';

/** Exports and erases a contact's bookings. */
export function contactBookings(reminders: Reminders): ContactData {
  return {
    async exportFor(em, { id, tenantId }) {
      const bookings = await em.find(
        Booking,
        { tenantId, contactId: id },
        { orderBy: { startsAt: 'asc', id: 'asc' } },
      );
      const names = new Map(
        (await resourcesOf(em, tenantId)).map((resource) => [resource.id, resource.name]),
      );
      return {
        bookings: bookings.map((booking) => ({
          id: booking.id,
          resource: names.get(booking.resourceId),
          starts_at: booking.startsAt,
          ends_at: booking.endsAt,
          status: booking.status,
          name: booking.name ?? null,
          notes: booking.notes ?? null,
          reminded_at: booking.remindedAt ?? null,
          created_at: booking.createdAt,
        })),
      };
    },

    async mergeInto(em, keep, { id, tenantId }) {
      await em.nativeUpdate(Booking, { tenantId, contactId: id }, { contactId: keep.id });
    },

    async eraseFor(em, { id, tenantId }) {
      const own = { tenantId, contactId: id };
      const upcoming = await em.find(Booking, { ...own, status: 'confirmed', startsAt: { $gt: new Date() } });
      for (const booking of upcoming) await reminders.cancel(em, booking);
      await em.nativeDelete(Booking, own);
    },
  };
}
