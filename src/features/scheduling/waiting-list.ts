import type { EntityManager, FilterQuery } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { Messages } from '../../core/conversations/messages.js';
import { invalidField, refusal } from '../../platform/errors.js';
import type { Jobs } from '../../platform/jobs.js';
import { bookableSpan, spanBetween } from './availability.js';
import { DAY, firstInstantAt, MINUTE } from './clock.js';
import type { Diary } from './diary.js';
import { type Booking, Offer, type Resource, Wait } from './entities.js';
import type { BookingNotifier, Origin } from './notifier.js';
import { type Hours, hoursOn, isWithinHours, localDay, type Schedule, type Span } from './schedule.js';
import type { TimeInput } from './time-input.js';

export const OFFER_JOB = 'waitlist_offer';
const MAX_WAITS_OF_A_CONTACT = 5;
const MAX_WAITS = 1000;
const USUAL_WAIT = 30 * DAY;

/** The time that someone waits for. What is left out is any. */
export interface Wish {
  service?: string | null;
  resource?: string | null;
  from?: TimeInput | null;
  to?: TimeInput | null;
  after?: string | null;
  before?: string | null;
  name?: string | null;
}

/** The hours of the day between two optional ends. */
export function hoursBetween({ after, before }: Pick<Wish, 'after' | 'before'>): Hours {
  return { from: after ?? '00:00', to: before ?? '24:00' };
}

/** The filter for those who still wait. */
export function waiting(tenantId: string): FilterQuery<Wait> & object {
  return { tenantId, closedAt: null, endsAt: { $gt: new Date() } };
}

/** Who waits for a time, and the news that one is free. `Offers` acts on that news. */
export class WaitingList {
  constructor(
    private readonly jobs: Jobs,
    private readonly messages: Messages,
    private readonly notifier: BookingNotifier,
  ) {}

  /** Someone who asks again for the same keeps their place. */
  async join(
    em: EntityManager,
    diary: Diary,
    owner: Origin & { contactId: string },
    wish: Wish,
  ): Promise<Wait> {
    const { tenantId } = diary;
    if (!diary.settings.offerMinutes)
      throw refusal('conflict', 'no_waitlist', 'This business keeps no waiting list.');
    const service = diary.service(wish.service);
    const resources = diary.bookable(wish.resource, service);
    const now = Date.now();
    // A date begins at another instant in each zone, and the wait covers them all.
    const spans = resources.map((resource) => {
      const { start, end } = spanBetween(wish.from, wish.to, resource.timezone);
      const from = Math.max(start, now);
      return {
        start: from,
        end: Math.min(wish.to ? end : from + USUAL_WAIT, bookableSpan(resource, false, now).end),
      };
    });
    const start = Math.min(...spans.map((span) => span.start));
    const end = Math.max(...spans.map((span) => span.end));
    if (end <= start)
      throw invalidField('from', 'nothing_to_wait_for', 'these days are over, or too far off to be booked');
    if (!(await this.notifier.canReach(em, { ...owner, tenantId }))) {
      const text = 'No channel can write to this customer, so they could not be told of a free time.';
      throw refusal('conflict', 'cannot_be_told', text);
    }

    const wanted = {
      serviceId: service?.id ?? null,
      resourceId: (wish.resource && resources[0]?.id) || null,
      name: wish.name ?? null,
      hours: hoursBetween(wish),
    };
    const own = await em.find(Wait, { ...waiting(tenantId), contactId: owner.contactId });
    const same = own.find(
      (wait) => wishOf(wait) === wishOf(wanted) && +wait.startsAt <= end && start <= +wait.endsAt,
    );
    if (same) {
      const [startsAt, endsAt] = [Math.min(start, +same.startsAt), Math.max(end, +same.endsAt)];
      return em.assign(same, { startsAt: new Date(startsAt), endsAt: new Date(endsAt) });
    }
    if (own.length >= MAX_WAITS_OF_A_CONTACT || (await em.count(Wait, waiting(tenantId))) >= MAX_WAITS) {
      const text =
        'The waiting list takes {maximum} places, and {each} for one customer. There is no room for this one.';
      throw refusal('conflict', 'too_many_waits', text, { maximum: MAX_WAITS, each: MAX_WAITS_OF_A_CONTACT });
    }
    return em.create(Wait, {
      id: uuid(),
      ...owner,
      ...wanted,
      tenantId,
      startsAt: new Date(start),
      endsAt: new Date(end),
    });
  }

  /** Takes places off the list, and passes on the times that are held for them. Gives those that it closed. */
  async close(em: EntityManager, tenantId: string, which: FilterQuery<Wait> & object): Promise<Wait[]> {
    const waits = await em.find(Wait, { ...which, ...waiting(tenantId) });
    for (const wait of waits) {
      wait.closedAt = new Date();
      for (const offer of await em.find(Offer, { waitId: wait.id, expiresAt: { $gt: new Date() } }))
        await this.release(em, offer);
    }
    return waits;
  }

  /** Ends a hold, so that the next who waits is asked at once. */
  async release(em: EntityManager, offer: Offer): Promise<void> {
    const { id, tenantId, jobKey: key } = offer;
    offer.expiresAt = new Date(Math.min(Date.now(), +offer.expiresAt));
    await this.messages.withdraw(em, tenantId, { kind: 'waitlist_offer', id });
    await this.jobs.runAgain(em, { kind: OFFER_JOB, key, tenantId });
  }

  /** Someone who has got a time such as they waited for waits no more. */
  async booked(em: EntityManager, diary: Diary, booking: Booking): Promise<void> {
    const { tenantId, contactId, serviceId = null, resourceId, name, startsAt } = booking;
    if (!contactId) return;
    const covering = { contactId, startsAt: { $lte: startsAt }, endsAt: { $gt: startsAt } };
    const met = (await em.find(Wait, { ...waiting(tenantId), ...covering })).filter(
      (wait) =>
        (wait.serviceId ?? serviceId) === serviceId &&
        (wait.resourceId ?? resourceId) === resourceId &&
        (wait.name ?? name) === name &&
        isWithinHours(wait.hours, diary.resourceOf(booking).timezone, +startsAt),
    );
    if (met.length > 0) await this.close(em, tenantId, { id: { $in: met.map(({ id }) => id) } });
  }

  /** Has the time that a booking held offered to those who wait. */
  freed(
    em: EntityManager,
    { tenantId, resourceId, startsAt, endsAt, bufferMinutes }: Booking,
  ): Promise<void> {
    const span = { start: +startsAt, end: +endsAt + bufferMinutes * MINUTE };
    return announceFreed(this.jobs, em, { tenantId, id: resourceId }, span);
  }

  /**
   * Offers the days on which a resource is open longer than it was. They go as one span, so that a change of the
   * weekly hours brings each who waits one offer, and not one for each week.
   */
  async opened(em: EntityManager, resource: Resource, before: Schedule, after: Schedule): Promise<void> {
    const last = await em.findOne(Wait, waiting(resource.tenantId), { orderBy: { endsAt: 'desc' } });
    if (!last) return;
    const days: number[] = [];
    for (let day = localDay(after, Date.now()); day <= localDay(after, +last.endsAt); day += DAY) {
      const old = hoursOn(before, day);
      const isNew = ({ from, to }: Hours): boolean => !old.some((one) => one.from <= from && to <= one.to);
      if (hoursOn(after, day).some(isNew)) days.push(day);
    }
    if (days.length === 0) return;
    await announceFreed(this.jobs, em, resource, {
      start: firstInstantAt(after.timezone, Math.min(...days)),
      end: firstInstantAt(after.timezone, Math.max(...days) + DAY),
    });
  }

  /** Wakes the freed times that wait for the end of the quiet hours, once those have changed. */
  async lookAgain(em: EntityManager, tenantId: string): Promise<void> {
    const text = 'select key from jobs where kind = ? and tenant_id = ?';
    for (const { key } of await em.execute<{ key: string }[]>(text, [OFFER_JOB, tenantId]))
      await this.jobs.runAgain(em, { kind: OFFER_JOB, key, tenantId });
  }
}

/** Has whatever is free in a span of a resource's time offered to those who wait. */
export async function announceFreed(
  jobs: Jobs,
  em: EntityManager,
  { tenantId, id }: Pick<Resource, 'tenantId' | 'id'>,
  { start, end }: Span,
): Promise<void> {
  if (end <= Date.now() || (await em.count(Wait, waiting(tenantId))) === 0) return;
  await jobs.runAgain(em, { kind: OFFER_JOB, key: `${id} ${start} ${end}`, tenantId });
}

function wishOf({
  serviceId,
  resourceId,
  name,
  hours,
}: Pick<Wait, 'serviceId' | 'resourceId' | 'name' | 'hours'>): string {
  return JSON.stringify([serviceId, resourceId, name, hours.from, hours.to]);
}
