import type { TurnHooks } from '../../core/conversations/turn-hooks.js';
import type { Database } from '../../platform/database.js';
import { isoInZone } from './clock.js';
import { Diary } from './diary.js';
import { Booking } from './entities.js';

const MAX_TOLD = 10;

/** Tells a model the customer's upcoming bookings, so that it needs no call to move or cancel one. */
export function upcomingBookings(database: Database): TurnHooks {
  return {
    followUp: () => null,
    async background({ tenantId, contactId, audience, config }) {
      if (!config.schedules_enabled || audience === 'staff') return null;
      const em = database.em();
      const bookings = await em.find(
        Booking,
        { tenantId, contactId, status: 'confirmed', startsAt: { $gte: new Date() } },
        { orderBy: { startsAt: 'asc', id: 'asc' }, limit: MAX_TOLD + 1 },
      );
      if (bookings.length === 0) return 'The customer has no upcoming booking.';
      const diary = await Diary.read(em, tenantId);
      const lines = bookings.slice(0, MAX_TOLD).map((booking) => {
        const { name: resource, timezone } = diary.resourceOf(booking);
        return JSON.stringify({
          booking_id: booking.id,
          starts_at: isoInZone(timezone, booking.startsAt.getTime()),
          resource,
          service: diary.serviceOf(booking)?.name,
          name: booking.name ?? undefined,
        });
      });
      const more = bookings.length > MAX_TOLD ? ['There are more.'] : [];
      return ["The customer's upcoming bookings, as of now:", ...lines, ...more].join('\n');
    },
  };
}
