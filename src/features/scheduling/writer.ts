import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { invalidField, notFound, refusal, type TurnoError } from '../../platform/errors.js';
import type { Worded } from '../../sdk/problem.js';
import { bookableSpan, busySpans } from './availability.js';
import { dateOf, isoInZone, MINUTE, wallTimeAt } from './clock.js';
import { Booking, type Language, type Resource } from './entities.js';
import { lockResource } from './find-resource.js';
import { lockBooking } from './lock-booking.js';
import { channelAccountOf } from './notifier.js';
import type { Reminders } from './reminders.js';
import { hoursOn, localDay, slotsOn } from './schedule.js';
import { startOf, type TimeInput } from './time-input.js';

/** Keeps one customer from taking the whole calendar, and their bookings within one menu. */
const MAX_UPCOMING_BOOKINGS = 10;
export const MAX_NAME_LENGTH = 200;
export const MAX_NOTES_LENGTH = 2000;

/** Who books or cancels. Staff reach every booking of the tenant, and a customer only their own. */
export type Actor = { tenantId: string } & ({ staff: true } | { staff: boolean; contactId: string });

export interface NewBooking {
  resource: Resource;
  startsAt: TimeInput;
  contactId: string | null;
  name: string | null;
  notes: string | null;
  conversationId: string | null;
  channelId: string | null;
  language: Language;
}

/** The one way in which bookings are made and cancelled, by tools and by staff. It joins the caller's transaction. */
export class BookingWriter {
  constructor(
    private readonly database: Database,
    private readonly reminders: Reminders,
  ) {}

  async book(em: EntityManager, actor: Actor, request: NewBooking): Promise<Booking> {
    const { tenantId } = actor;
    const { resource: chosen, startsAt, ...details } = request;
    if (!actor.staff) await this.checkBookingLimit(em, tenantId, actor.contactId);
    const resource = await lockResource(em, chosen);
    const start = slotStart(resource, startsAt, actor.staff);
    const end = start + resource.slotMinutes * MINUTE;

    const busy = await busySpans(this.database, em, tenantId, [resource.id], { start, end });
    const [clash] = busy.get(resource.id) ?? [];
    if (clash) {
      throw !actor.staff && clash.contactId === actor.contactId
        ? refusal(
            'conflict',
            'already_booked',
            'This customer already has a booking at that time. It stands, and needs no second one.',
          )
        : refusal(
            'conflict',
            'slot_taken',
            'That time is already taken. Choose another of the available slots.',
          );
    }
    const channelAccount = await channelAccountOf(this.database, em, tenantId, details.channelId);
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
      throw refusal(
        'conflict',
        'booking_started',
        'That booking has already started, so only staff can cancel it.',
      );
    }
    booking.status = 'cancelled';
    await this.reminders.cancel(em, booking);
    return { booking, changed: true };
  }

  private async checkBookingLimit(em: EntityManager, tenantId: string, contactId: string): Promise<void> {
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
      const text =
        'A customer can have {maximum} upcoming bookings, and this one has them. One must be cancelled first.';
      throw refusal('conflict', 'too_many_bookings', text, { maximum: MAX_UPCOMING_BOOKINGS });
    }
  }
}

/** The instant of a slot that may be booked now, or an error that says why this is none. */
function slotStart(resource: Resource, startsAt: TimeInput, staff: boolean): number {
  const { name, timezone: zone, slotMinutes, noticeMinutes: minutes, horizonDays: days } = resource;
  const refuse = <Text extends string>(...worded: Worded<Text>): TurnoError =>
    invalidField<Text>('starts_at', ...worded);
  const now = Date.now();
  const start = startOf(startsAt, zone);
  const bookable = bookableSpan(resource, staff, now);

  if (start < now)
    throw refuse('slot_in_past', 'is in the past; it is now {now}', { now: isoInZone(zone, now) });
  if (start < bookable.start)
    throw refuse('slot_too_soon', 'is too soon; {name} needs {minutes} minutes of notice', { name, minutes });
  if (start >= bookable.end)
    throw refuse('slot_too_far', 'is too far off; {name} can be booked {days} days ahead', { name, days });
  if (startsAt.kind === 'wall' && wallTimeAt(zone, start) !== startsAt.time) {
    const text = 'does not exist in {zone}, where the clocks go forward then; choose an available slot';
    throw refuse('slot_skipped', text, { zone });
  }
  const day = localDay(resource, start);
  if (slotsOn(resource, day).includes(start)) return start;

  const hours = hoursOn(resource, day).map(({ from, to }) => `${from}-${to}`);
  const params = { name, hours, date: dateOf(day), start: isoInZone(zone, start), minutes: slotMinutes };
  if (hours.length === 0)
    throw refuse('closed_that_day', '{name} is closed on {date}; choose an available slot', params);
  const text =
    'no slot starts at {start}; that day {name} has slots of {minutes} minutes in the hours {hours}; choose an available one';
  throw refuse('no_such_slot', text, params);
}
