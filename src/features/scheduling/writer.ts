import type { EntityManager } from '@mikro-orm/postgresql';
import type { EventType } from '../../core/events/event.js';
import type { EventLog } from '../../core/events/event-log.js';
import type { Database } from '../../platform/database.js';
import { notFound, refusal } from '../../platform/errors.js';
import { idOrNothing } from '../../platform/slug.js';
import { MINUTE } from './clock.js';
import type { Diary } from './diary.js';
import { type Attendance, Booking, type BookingAction } from './entities.js';
import { recordChange } from './history.js';
import { bookingJson } from './json.js';
import { lockBooking } from './lock-booking.js';
import type { Origin } from './notifier.js';
import { claimPlace, type Place } from './placement.js';
import type { Reminders } from './reminders.js';
import type { TimeInput } from './time-input.js';
import type { WaitingList } from './waiting-list.js';

/** Keeps one customer from taking the whole calendar, and their bookings within one menu. */
const MAX_UPCOMING_BOOKINGS = 10;
export const MAX_NAME_LENGTH = 200;
export const MAX_NOTES_LENGTH = 2000;

/** Who acts. Staff reach every booking of the tenant, and a customer only their own. `author` names a key. */
export type Actor = { tenantId: string; author?: string } & (
  | { staff: true }
  | { staff: boolean; contactId: string }
);

/** What a booking holds beside its place. */
export type Details = Origin & Pick<Booking, 'contactId' | 'name' | 'notes'>;

/** Where a booking is to go. What is left out stays. */
export interface Move {
  startsAt: TimeInput;
  resource?: string | null;
  minutes?: number | null;
  force?: boolean | null;
}

/** Doing a thing twice does no harm; `changed` tells the first time from the others. */
interface Outcome {
  booking: Booking;
  changed: boolean;
}

/** Which starts an actor may take. */
export function startsFor({ staff }: Actor, force?: boolean | null): Place['starts'] {
  if (!staff) return 'offered';
  return force ? 'any' : 'open';
}

/** Whether the tenant's cut-off has passed, after which only staff move or cancel the booking. */
export function isLocked({ startsAt }: Booking, { settings }: Diary): boolean {
  return startsAt.getTime() - settings.cutoffMinutes * MINUTE <= Date.now();
}

/**
 * The one way in which bookings change, by tools and by staff. It joins the caller's transaction, in which the
 * history, the event, the reminders and the waiting list follow.
 */
export class BookingWriter {
  constructor(
    private readonly database: Database,
    private readonly eventLog: EventLog,
    private readonly reminders: Reminders,
    private readonly waitingList: WaitingList,
  ) {}

  async book(
    em: EntityManager,
    diary: Diary,
    actor: Actor,
    place: Place,
    details: Details,
  ): Promise<Booking> {
    const { tenantId } = actor;
    if (!actor.staff) await this.checkBookingLimit(em, tenantId, actor.contactId);
    await diary.lock(em, place.resource);
    const booking = em.create(Booking, {
      ...details,
      ...(await claimPlace(this.database, em, diary, { ...place, contactId: details.contactId })),
      tenantId,
      serviceId: place.service?.id ?? null,
      status: 'confirmed',
      attendance: 'unknown',
      remindersDone: 0,
    });
    await em.flush();
    await this.reminders.plan(em, diary, booking);
    await this.waitingList.booked(em, diary, booking);
    record(em, booking, 'created', actor, whereIs(booking, diary));
    await this.raise(em, diary, 'booking.created', booking);
    return booking;
  }

  async move(em: EntityManager, diary: Diary, actor: Actor, id: string, move: Move): Promise<Outcome> {
    // The resource is locked before the booking, as a change of its hours does.
    const seen = await this.find(em, actor, id);
    const service = diary.serviceOf(seen);
    const resource = move.resource ? diary.toBook(move.resource, service) : diary.resourceOf(seen);
    await diary.lock(em, resource);
    const booking = await this.lockStanding(em, actor, id);
    if (!actor.staff) refuseIfLocked(booking, diary);

    const placed = await claimPlace(this.database, em, diary, {
      ...move,
      resource,
      service,
      moving: booking,
      contactId: booking.contactId,
      starts: startsFor(actor, move.force),
    });
    const before = { ...booking };
    const sameStart = placed.resourceId === before.resourceId && +placed.startsAt === +before.startsAt;
    if (sameStart && +placed.endsAt === +before.endsAt) return { booking, changed: false };
    Object.assign(booking, placed, sameStart ? {} : { attendance: 'unknown' });
    await em.flush();
    if (!sameStart) await this.reminders.planAgain(em, diary, booking);
    await this.waitingList.booked(em, diary, booking);
    await this.waitingList.freed(em, before);
    await this.recordMove(em, diary, actor, booking, before);
    return { booking, changed: true };
  }

  /** Writes the history and the event of a booking whose time has just changed. */
  async recordMove(
    em: EntityManager,
    diary: Diary,
    actor: Actor,
    booking: Booking,
    before: Booking,
  ): Promise<void> {
    const previous = whereIs(before, diary);
    record(em, booking, 'moved', actor, { ...whereIs(booking, diary), previous });
    await this.raise(em, diary, 'booking.moved', booking, { previous });
  }

  async cancel(em: EntityManager, diary: Diary, actor: Actor, id: string): Promise<Outcome> {
    const booking = await this.lock(em, actor, id);
    if (booking.status === 'cancelled') return { booking, changed: false };
    if (!actor.staff) refuseIfLocked(booking, diary);
    booking.status = 'cancelled';
    await this.reminders.cancel(em, booking);
    await this.waitingList.freed(em, booking);
    record(em, booking, 'cancelled', actor);
    await this.raise(em, diary, 'booking.cancelled', booking);
    return { booking, changed: true };
  }

  /** Sets whether the customer will come, or came. A customer's own word does not replace what staff have seen. */
  async attend(
    em: EntityManager,
    diary: Diary,
    actor: Actor,
    id: string,
    attendance: Attendance,
  ): Promise<Booking> {
    const booking = await this.lockStanding(em, actor, id);
    if (!actor.staff && booking.endsAt <= new Date()) throw started();
    if (booking.attendance === attendance || (!actor.staff && booking.attendance !== 'unknown'))
      return booking;
    booking.attendance = attendance;
    record(em, booking, 'attendance', actor, { attendance });
    if (attendance === 'confirmed') await this.raise(em, diary, 'booking.confirmed', booking);
    return booking;
  }

  async edit(
    em: EntityManager,
    actor: Actor,
    id: string,
    patch: Partial<Pick<Booking, 'name' | 'notes'>>,
  ): Promise<Booking> {
    const booking = await this.lock(em, actor, id);
    const fields = (['name', 'notes'] as const).filter(
      (key) => patch[key] !== undefined && patch[key] !== booking[key],
    );
    if (fields.length > 0) record(em, booking, 'edited', actor, { fields });
    return em.assign(booking, patch, { ignoreUndefined: true });
  }

  /** Adds a line to the notes, such as "I will be ten minutes late". */
  async note(em: EntityManager, actor: Actor, id: string, note: string): Promise<Booking> {
    const booking = await this.lockStanding(em, actor, id);
    if (booking.endsAt <= new Date()) throw started();
    const notes = [booking.notes, note].filter(Boolean).join('\n');
    if (notes.length > MAX_NOTES_LENGTH) {
      const text = "This booking's notes are full, at {maximum} characters. A person must take the message.";
      throw refusal('too_large', 'notes_full', text, { maximum: MAX_NOTES_LENGTH });
    }
    booking.notes = notes;
    record(em, booking, 'noted', actor, { note });
    return booking;
  }

  /** Deletes a contact's bookings. The events for the times that this frees say nothing of whose they were. */
  async erase(em: EntityManager, diary: Diary, contactId: string): Promise<void> {
    const own = { tenantId: diary.tenantId, contactId };
    for (const booking of await em.find(Booking, {
      ...own,
      status: 'confirmed',
      endsAt: { $gt: new Date() },
    })) {
      await this.reminders.cancel(em, booking);
      await this.waitingList.freed(em, booking);
      const blank = { contactId: null, serviceId: null, name: null, notes: null };
      await this.raise(em, diary, 'booking.cancelled', { ...booking, ...blank, status: 'cancelled' });
    }
    await em.nativeDelete(Booking, own);
  }

  /** A booking that the actor may see. */
  async find(em: EntityManager, actor: Actor, id: string): Promise<Booking> {
    const booking = await em.findOne(Booking, { ...reachOf(actor), id: idOrNothing(id) });
    if (!booking) throw notFound('booking', id);
    return booking;
  }

  private async lock(em: EntityManager, actor: Actor, id: string): Promise<Booking> {
    const booking = await lockBooking(this.database, em, reachOf(actor), id);
    if (!booking) throw notFound('booking', id);
    return booking;
  }

  private async lockStanding(em: EntityManager, actor: Actor, id: string): Promise<Booking> {
    const booking = await this.lock(em, actor, id);
    if (booking.status === 'confirmed') return booking;
    throw refusal('conflict', 'booking_cancelled', 'That booking was cancelled. Make a new one.');
  }

  private raise(
    em: EntityManager,
    diary: Diary,
    type: EventType,
    booking: Booking,
    more = {},
  ): Promise<void> {
    const names = {
      resource: diary.resourceOf(booking).name,
      service: diary.serviceOf(booking)?.name ?? null,
    };
    const { tenantId, contactId } = booking;
    return this.eventLog.raise(em, {
      tenantId,
      type,
      contactId,
      data: { ...bookingJson(booking), ...names, ...more },
    });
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

/** The filter for the bookings that an actor may see. */
export function reachOf(actor: Actor): { tenantId: string; contactId?: string } {
  return { tenantId: actor.tenantId, ...(actor.staff ? {} : { contactId: actor.contactId }) };
}

function record(
  em: EntityManager,
  booking: Booking,
  action: BookingAction,
  actor: Actor,
  details?: object,
): void {
  recordChange(
    em,
    booking,
    action,
    { party: actor.staff ? 'staff' : 'customer', author: actor.author },
    details,
  );
}

function whereIs(booking: Booking, diary: Diary): object {
  return {
    resource_id: booking.resourceId,
    resource: diary.resourceOf(booking).name,
    starts_at: booking.startsAt.toISOString(),
    ends_at: booking.endsAt.toISOString(),
  };
}

function started(): Error {
  return refusal(
    'conflict',
    'booking_started',
    'That booking has already started, so only staff can change it.',
  );
}

function refuseIfLocked(booking: Booking, diary: Diary): void {
  if (booking.startsAt <= new Date()) throw started();
  if (!isLocked(booking, diary)) return;
  const text =
    'It is too late for the customer to move or cancel this booking, which closes {minutes} minutes before it starts. It stands. Pass them to a person.';
  throw refusal('conflict', 'too_late_to_change', text, { minutes: diary.settings.cutoffMinutes });
}
