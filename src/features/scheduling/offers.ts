import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { Contact } from '../../core/contacts/entities.js';
import { lockContacts } from '../../core/contacts/find-contact.js';
import type { Messages, NoticeCheck } from '../../core/conversations/messages.js';
import type { Database } from '../../platform/database.js';
import { notFound, refusal, TurnoError } from '../../platform/errors.js';
import type { Job } from '../../platform/jobs.js';
import { idOrNothing } from '../../platform/slug.js';
import { findSlots, needOf, type Slot } from './availability.js';
import { MINUTE } from './clock.js';
import { Diary, includes } from './diary.js';
import { Booking, Offer, type Resource, Wait } from './entities.js';
import type { BookingNotifier } from './notifier.js';
import { quietSpanAt } from './reminder-times.js';
import type { Span } from './schedule.js';
import { type WaitingList, waiting } from './waiting-list.js';
import type { BookingWriter } from './writer.js';

/** More than can start in the length of the longest booking. */
const SLOTS_LOOKED_AT = 300;

interface Customer {
  tenantId: string;
  contactId: string;
}

/** Offers a freed time to those who wait, one after another, and takes their answers. */
export class Offers {
  constructor(
    private readonly database: Database,
    private readonly messages: Messages,
    private readonly notifier: BookingNotifier,
    private readonly waitingList: WaitingList,
    private readonly writer: BookingWriter,
  ) {}

  /**
   * The job of one freed span. Each who waits is asked once, in the order of joining, when some of the span is free for
   * them. It runs again as a hold ends.
   */
  passOn({ tenantId, key }: Job): Promise<Date | undefined> {
    const [resourceId, start, end] = key.split(' ');
    const freed = { start: Number(start), end: Number(end) };
    return this.database.transaction(async (em) => {
      const diary = await Diary.read(em, tenantId);
      const resource = diary.resources.find(({ id }) => id === resourceId);
      if (!resource) return undefined;
      // All at once and before anything else, as a merge or an erasure does, or each could hold what the other waits for.
      const waits = await this.waitsFor(em, resource, freed);
      const locked = await lockContacts(
        em,
        tenantId,
        waits.map(({ contactId }) => contactId),
      );
      await diary.lock(em, resource);
      const now = new Date();
      for (const { id } of await em.find(Offer, { resourceId, jobKey: key, expiresAt: { $lte: now } }))
        await this.messages.withdraw(em, tenantId, { kind: 'waitlist_offer', id });
      const { offerMinutes, quietHours } = diary.settings;
      if (!offerMinutes || freed.end <= +now) return undefined;

      const held = await em.find(Offer, { tenantId, expiresAt: { $gt: now } });
      const ends = held.filter(({ jobKey }) => jobKey === key).map(({ expiresAt }) => +expiresAt);
      const quiet = quietSpanAt(quietHours, resource.timezone, +now);
      if (quiet) return new Date(Math.min(quiet.end, ...ends));

      const contacts = new Set(locked.values());
      for (const wait of await this.unasked(em, resource, key, freed)) {
        if (!contacts.has(wait.contactId)) continue;
        // Someone who is weighing another offer keeps their place for this one, if it is still there afterwards.
        const other = held.find(({ waitId }) => waitId === wait.id);
        const slot = other ? undefined : await this.slotFor(em, diary, wait, resource, freed);
        const offer = other ?? (slot && (await this.offer(em, diary, wait, slot, key, offerMinutes)));
        if (offer) ends.push(+offer.expiresAt);
      }
      // Part of the span may be held by the offer of another.
      for (const { resourceId: id, startsAt, busyUntil, expiresAt } of held)
        if (id === resourceId && +startsAt < freed.end && freed.start < +busyUntil) ends.push(+expiresAt);
      return ends.length > 0 ? new Date(Math.min(...ends)) : undefined;
    });
  }

  /** An offer that the quiet hours have overtaken is undone, so that the same customer is asked first after them. */
  readonly check: NoticeCheck = (tenantId, id) =>
    this.database.transaction(async (em) => {
      const offer = await em.findOne(Offer, { tenantId, id, expiresAt: { $gt: new Date() } });
      if (offer) {
        const diary = await Diary.read(em, tenantId);
        if (!quietSpanAt(diary.settings.quietHours, diary.resourceOf(offer).timezone, Date.now()))
          return 'send';
        await this.waitingList.release(em, offer);
        em.remove(offer);
      } else await this.messages.withdraw(em, tenantId, { kind: 'waitlist_offer', id });
      return 'withdrawn';
    });

  /** Books the offered time. After its hold has ended that still works, unless it is booked or held for another. */
  async accept(em: EntityManager, diary: Diary, customer: Customer, id: string): Promise<Booking> {
    const { offer, wait } = await this.find(em, customer, id);
    const { tenantId, contactId } = customer;
    if (offer.bookingId) {
      const booking = await em.findOne(Booking, { tenantId, id: offer.bookingId, status: 'confirmed' });
      if (booking) return booking;
      throw expired();
    }
    const { conversationId, channelId, channelAccount, language } = wait;
    const name = wait.name ?? (await em.findOne(Contact, { tenantId, id: contactId }))?.name ?? null;
    const place = {
      resource: diary.resourceOf(offer),
      service: diary.serviceOf(wait),
      startsAt: { kind: 'instant', time: +offer.startsAt },
      // While it is held it is theirs, even if the resource's notice has run out meanwhile.
      starts: offer.expiresAt > new Date() ? 'open' : 'offered',
    } as const;
    const details = { conversationId, channelId, channelAccount, language, contactId, name, notes: null };
    const booking = await this.writer
      .book(em, diary, { ...customer, staff: false }, place, details)
      .catch((error: unknown) => {
        const lost = error instanceof TurnoError && ['slot_taken', 'issues'].includes(error.problem.code);
        throw lost ? expired() : error;
      });
    offer.bookingId = booking.id;
    return booking;
  }

  /** They keep their place for other times. */
  async decline(em: EntityManager, customer: Customer, id: string): Promise<void> {
    await this.waitingList.release(em, (await this.find(em, customer, id)).offer);
  }

  private async find(
    em: EntityManager,
    { tenantId, contactId }: Customer,
    id: string,
  ): Promise<{ offer: Offer; wait: Wait }> {
    const offer = await em.findOne(Offer, { tenantId, id: idOrNothing(id) });
    const wait = offer && (await em.findOne(Wait, { id: offer.waitId, contactId }));
    if (!offer || !wait) throw notFound('offer', id);
    return { offer, wait };
  }

  /** In the order of joining. */
  private waitsFor(em: EntityManager, { tenantId, id: resourceId }: Resource, freed: Span): Promise<Wait[]> {
    return em.find(
      Wait,
      {
        ...waiting(tenantId),
        startsAt: { $lt: new Date(freed.end) },
        $or: [{ resourceId: null }, { resourceId }],
      },
      { orderBy: { createdAt: 'asc', id: 'asc' }, disableIdentityMap: true },
    );
  }

  /** Those who wait for this resource and have not had this span's offer, but not whoever gave the time up. */
  private async unasked(em: EntityManager, resource: Resource, jobKey: string, freed: Span): Promise<Wait[]> {
    const resourceId = resource.id;
    const asked = await em.find(Offer, { resourceId, jobKey });
    const gaveUp = await em.find(Booking, {
      resourceId,
      startsAt: new Date(freed.start),
      status: 'cancelled',
    });
    const waits = await this.waitsFor(em, resource, freed);
    return waits.filter(
      ({ id, contactId, createdAt }) =>
        !asked.some(({ waitId }) => waitId === id) &&
        !gaveUp.some((booking) => booking.contactId === contactId && booking.updatedAt > createdAt),
    );
  }

  /** A free time that takes in some of the span: the first that starts in it, or else the last before. */
  private async slotFor(
    em: EntityManager,
    diary: Diary,
    wait: Wait,
    resource: Resource,
    freed: Span,
  ): Promise<Slot | undefined> {
    const service = diary.serviceOf(wait);
    if (service && !includes(service, resource.id)) return undefined;
    const { minutes, bufferMinutes } = needOf(diary, resource, { service });
    const from = Math.max(+wait.startsAt, freed.start - (minutes + bufferMinutes) * MINUTE + 1);
    const to = Math.min(+wait.endsAt, freed.end);
    if (from >= to) return undefined;
    const { slots } = await findSlots(this.database, em, diary, {
      resources: [resource],
      service,
      from: { kind: 'instant', time: from },
      to: { kind: 'instant', time: to },
      hours: wait.hours,
      limit: SLOTS_LOOKED_AT,
      keep: 'earliest',
      staff: false,
    });
    return slots.find(({ start }) => start >= freed.start) ?? slots.at(-1);
  }

  /** Holds a time and tells the customer. Nothing is held for one who cannot be told. */
  private async offer(
    em: EntityManager,
    diary: Diary,
    wait: Wait,
    { resource, start, end }: Slot,
    jobKey: string,
    minutes: number,
  ): Promise<Offer | undefined> {
    const time = { id: uuid(), resourceId: resource.id, startsAt: new Date(start) };
    if (!(await this.notifier.notify(em, diary, 'offer', { ...wait, ...time }))) return undefined;
    const offer = em.create(Offer, {
      ...time,
      tenantId: wait.tenantId,
      waitId: wait.id,
      jobKey,
      busyUntil: new Date(end + (diary.serviceOf(wait)?.bufferMinutes ?? 0) * MINUTE),
      expiresAt: new Date(Math.min(start, Date.now() + minutes * MINUTE)),
    });
    await em.flush();
    return offer;
  }
}

function expired(): TurnoError {
  return refusal(
    'conflict',
    'offer_expired',
    'That time is no longer free. The customer stays on the waiting list.',
  );
}
