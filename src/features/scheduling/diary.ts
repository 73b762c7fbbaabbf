import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { invalidInput, notFound, TurnoError } from '../../platform/errors.js';
import { bookableSpan, busySpans } from './availability.js';
import { dateOf, isoInZone, MINUTE, wallTimeAt } from './clock.js';
import { Booking, type Language, type Resource } from './entities.js';
import { lockResource } from './find-resource.js';
import { lockBooking } from './lock-booking.js';
import type { Reminders } from './reminders.js';
import { accountOf } from './route.js';
import { hoursOn, localDay, slotsOn } from './schedule.js';
import { startOf, type When } from './when.js';

/** Keeps one customer from taking the whole diary, and their bookings within one menu. */
const MAX_UPCOMING_BOOKINGS = 10;
export const MAX_NAME_LENGTH = 200;
export const MAX_NOTES_LENGTH = 2000;

/** Who books or cancels. Staff reach every booking of the tenant, and a customer only their own. */
export type Actor = { tenantId: string } & ({ staff: true } | { staff: boolean; contactId: string });

export interface NewBooking {
  resource: Resource;
  startsAt: When;
  contactId: string | null;
  name: string | null;
  notes: string | null;
  conversationId: string | null;
  channelId: string | null;
  language: Language;
}

/** The one way in which bookings are made and cancelled, by tools and by staff. It joins the caller's transaction. */
export class Diary {
  constructor(
    private readonly database: Database,
    private readonly reminders: Reminders,
  ) {}

  async book(em: EntityManager, actor: Actor, request: NewBooking): Promise<Booking> {
    const { tenantId } = actor;
    const { resource: chosen, startsAt, ...details } = request;
    if (!actor.staff) await this.checkAllowance(em, tenantId, actor.contactId);
    const resource = await lockResource(em, chosen);
    const start = slotStart(resource, startsAt, actor.staff);
    const end = start + resource.slotMinutes * MINUTE;

    const busy = await busySpans(this.database, em, tenantId, [resource.id], { start, end });
    const [clash] = busy.get(resource.id) ?? [];
    if (clash) {
      const own = !actor.staff && clash.contactId === actor.contactId;
      throw new TurnoError(
        'conflict',
        own
          ? 'This customer already has a booking at that time. It stands, and needs no second one.'
          : 'That time is already taken. Choose another of the available slots.',
      );
    }
    const channelAccount = await accountOf(this.database, em, tenantId, details.channelId);
    const booking = em.create(Booking, {
      ...details,
      channelAccount,
      tenantId,
      resourceId: resource.id,
      resourceSerial: resource.serial,
      startsAt: new Date(start),
      endsAt: new Date(end),
      status: 'confirmed',
    });
    await em.flush();
    await this.reminders.schedule(em, booking, resource);
    return booking;
  }

  /** Cancelling twice does no harm; `changed` tells the first time from the others. */
  async cancel(em: EntityManager, actor: Actor, id: string): Promise<{ booking: Booking; changed: boolean }> {
    const reach = actor.staff ? { tenantId: actor.tenantId } : actor;
    const booking = await lockBooking(this.database, em, reach, id);
    if (!booking) throw notFound('booking', id);
    if (booking.status === 'cancelled') return { booking, changed: false };
    if (!actor.staff && booking.startsAt <= new Date()) {
      throw new TurnoError('conflict', 'That booking has already started, so only staff can cancel it.');
    }
    booking.status = 'cancelled';
    await this.reminders.cancel(em, booking);
    return { booking, changed: true };
  }

  private async checkAllowance(em: EntityManager, tenantId: string, contactId: string): Promise<void> {
    // One contact can be booking in two conversations. A lock on their row would hold up incoming messages.
    await this.database.query(
      'select pg_advisory_xact_lock(hashtextextended($1, 0))',
      [`bookings ${contactId}`],
      em,
    );
    const upcoming = await em.count(Booking, {
      tenantId,
      contactId,
      status: 'confirmed',
      startsAt: { $gt: new Date() },
    });
    if (upcoming >= MAX_UPCOMING_BOOKINGS) {
      throw new TurnoError(
        'conflict',
        `A customer can have ${MAX_UPCOMING_BOOKINGS} upcoming bookings, and this one has them. One must be cancelled first.`,
      );
    }
  }
}

/** The instant of a slot that may be booked now, or an error that says why this is none. */
function slotStart(resource: Resource, startsAt: When, staff: boolean): number {
  const { name, timezone, slotMinutes, noticeMinutes, horizonDays } = resource;
  const refusal = (message: string): TurnoError => invalidInput([{ path: 'starts_at', message }]);
  const now = Date.now();
  const start = startOf(startsAt, timezone);
  const bookable = bookableSpan(resource, staff, now);

  if (start < now) throw refusal(`is in the past; it is now ${isoInZone(timezone, now)}`);
  if (start < bookable.start) throw refusal(`is too soon; ${name} needs ${noticeMinutes} minutes of notice`);
  if (start >= bookable.end) throw refusal(`is too far off; ${name} can be booked ${horizonDays} days ahead`);
  if (startsAt.kind === 'wall' && wallTimeAt(timezone, start) !== startsAt.time) {
    throw refusal(
      `does not exist in ${timezone}, where the clocks go forward then; choose an available slot`,
    );
  }
  const day = localDay(resource, start);
  if (slotsOn(resource, day).includes(start)) return start;

  const hours = hoursOn(resource, day).map(({ from, to }) => `${from}-${to}`);
  if (hours.length === 0) throw refusal(`${name} is closed on ${dateOf(day)}; choose an available slot`);
  throw refusal(
    `no slot starts at ${isoInZone(timezone, start)}; that day ${name} has slots of ${slotMinutes} minutes in the hours ${hours.join(', ')}; choose an available one`,
  );
}
