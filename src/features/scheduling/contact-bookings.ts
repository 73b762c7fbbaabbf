import type { ContactData } from '../../core/contacts/contact-data.js';
import { Diary } from './diary.js';
import { Booking, Wait } from './entities.js';
import { historyOf } from './history.js';
import { changeJson, waitJson } from './json.js';
import type { WaitingList } from './waiting-list.js';
import type { BookingWriter } from './writer.js';

/** Exports, merges and erases a contact's bookings and their places on the waiting list. */
export function contactBookings(writer: BookingWriter, waitingList: WaitingList): ContactData {
  return {
    async exportFor(em, { id, tenantId }) {
      const own = { tenantId, contactId: id };
      const bookings = await em.find(Booking, own, { orderBy: { startsAt: 'asc', id: 'asc' } });
      const diary = await Diary.read(em, tenantId);
      const changes = await historyOf(
        em,
        tenantId,
        bookings.map((booking) => booking.id),
      );
      return {
        bookings: bookings.map((booking) => ({
          id: booking.id,
          resource: diary.resourceOf(booking).name,
          service: diary.serviceOf(booking)?.name ?? null,
          starts_at: booking.startsAt,
          ends_at: booking.endsAt,
          status: booking.status,
          attendance: booking.attendance,
          name: booking.name ?? null,
          notes: booking.notes ?? null,
          reminded_at: booking.remindedAt ?? null,
          created_at: booking.createdAt,
          history: changes.filter(({ bookingId }) => bookingId === booking.id).map(changeJson),
        })),
        waitlist: (await em.find(Wait, own, { orderBy: { id: 'asc' } })).map(waitJson),
      };
    },

    async mergeInto(em, keep, { id, tenantId }) {
      await em.nativeUpdate(Booking, { tenantId, contactId: id }, { contactId: keep.id });
      await em.nativeUpdate(Wait, { tenantId, contactId: id }, { contactId: keep.id });
    },

    async eraseFor(em, { id: contactId, tenantId }) {
      await waitingList.close(em, tenantId, { contactId });
      await em.flush();
      await em.nativeDelete(Wait, { tenantId, contactId });
      await writer.erase(em, await Diary.read(em, tenantId), contactId);
    },
  };
}
