import type { EntityManager, FilterQuery } from '@mikro-orm/postgresql';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { ContactDirectory } from '../../core/contacts/directory.js';
import { contactIdOf, requireContact } from '../../core/contacts/find-contact.js';
import type { NoticeStatus } from '../../core/conversations/messages.js';
import { spokenLanguage } from '../../engine/texts.js';
import type { Database } from '../../platform/database.js';
import { refusal } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { findSlots, type LabelledSlot } from './availability.js';
import {
  bookingFilter,
  bookingInput,
  bookingPatch,
  contactOf,
  DEFAULT_SLOTS,
  moveInput,
  slotFilter,
} from './booking-input.js';
import { bookingsMatching } from './booking-search.js';
import { Diary, findResource, resourcesOf } from './diary.js';
import { Booking, type BookingChange } from './entities.js';
import { historyOf } from './history.js';
import { slotLabel } from './labels.js';
import type { BookingNotifier } from './notifier.js';
import type { Reminders } from './reminders.js';
import { spanOfDate } from './schedule.js';
import { type Actor, type BookingWriter, startsFor } from './writer.js';

const actorOf = ({ tenantId, name }: Caller): Actor => ({ tenantId, staff: true, author: name });

/** Filters for the bookings that start on a date, which begins at another instant in each resource's zone. */
async function startsOn(em: EntityManager, tenantId: string, day: string): Promise<FilterQuery<Booking>[]> {
  return (await resourcesOf(em, tenantId)).map(({ id, timezone }) => {
    const { start, end } = spanOfDate(timezone, day);
    return { resourceId: id, startsAt: { $gte: new Date(start), $lt: new Date(end) } };
  });
}

/** What staff do with bookings. */
export class Bookings {
  constructor(
    private readonly database: Database,
    private readonly contacts: ContactDirectory,
    private readonly writer: BookingWriter,
    private readonly notifier: BookingNotifier,
    private readonly reminders: Reminders,
  ) {}

  async get(caller: Caller, id: string): Promise<Booking> {
    requireRole(caller, 'operator');
    return this.writer.find(this.database.em(), actorOf(caller), id);
  }

  async list(caller: Caller, filter: Input<typeof bookingFilter>, page: PageRequest): Promise<Page<Booking>> {
    requireRole(caller, 'operator');
    const { resource, contact, status, attendance, unreached, search, day, from, to } = parseInput(
      bookingFilter,
      filter,
    );
    const { tenantId } = caller;
    const em = this.database.em();
    const where = {
      tenantId,
      ...(resource ? { resourceId: (await findResource(em, tenantId, resource)).id } : {}),
      ...(contact ? { contactId: await contactIdOf(em, tenantId, contact) } : {}),
      ...(day ? { $or: await startsOn(em, tenantId, day) } : {}),
      ...(search
        ? { $and: [{ id: { $in: await bookingsMatching(this.database, em, tenantId, search, from) } }] }
        : {}),
      ...(status ? { status } : {}),
      ...(attendance ? { attendance } : {}),
      ...(unreached ? { id: { $in: await this.reminders.unreached(em, tenantId) } } : {}),
      ...(from || to ? { startsAt: { ...(from ? { $gte: from } : {}), ...(to ? { $lt: to } : {}) } } : {}),
    };
    return findPage(em, Booking, where, page);
  }

  async history(caller: Caller, ids: readonly string[]): Promise<BookingChange[]> {
    requireRole(caller, 'operator');
    return historyOf(this.database.em(), caller.tenantId, ids);
  }

  /** How far the latest reminder of each has come, by the booking's id. */
  async reminderStatuses(caller: Caller, bookings: readonly Booking[]): Promise<Map<string, NoticeStatus>> {
    requireRole(caller, 'operator');
    return this.reminders.statusOf(this.database.em(), caller.tenantId, bookings);
  }

  async availableSlots(caller: Caller, filter: Input<typeof slotFilter>): Promise<LabelledSlot[]> {
    requireRole(caller, 'operator');
    const { resource, from, to, limit, language, ...wanted } = parseInput(slotFilter, filter);
    const em = this.database.em();
    const diary = await Diary.read(em, caller.tenantId);
    const moving = wanted.booking ? await this.writer.find(em, actorOf(caller), wanted.booking) : undefined;
    const service = moving ? diary.serviceOf(moving) : diary.service(wanted.service);
    const { slots } = await findSlots(this.database, em, diary, {
      resources: diary.bookable(resource, service),
      service,
      moving,
      contactId: wanted.contact ? (await requireContact(em, caller.tenantId, wanted.contact)).id : undefined,
      from,
      to,
      limit: limit ?? DEFAULT_SLOTS,
      keep: 'earliest',
      staff: true,
    });
    const spoken = spokenLanguage({ customer: language ?? null, agent: 'en' });
    return slots.map((slot) => ({
      ...slot,
      label: slotLabel(slot.resource, slot.start, spoken, diary.resources.length > 1),
    }));
  }

  async create(caller: Caller, input: Input<typeof bookingInput>): Promise<Booking> {
    requireRole(caller, 'operator');
    const checked = parseInput(bookingInput, input);
    const actor = actorOf(caller);
    return this.inDiary(caller, async (em, diary) => {
      const service = diary.service(checked.service);
      const resource = diary.toBook(checked.resource, service);
      const contact = await contactOf(this.contacts, em, caller.tenantId, checked);
      const { starts_at: startsAt, minutes, force } = checked;
      const details = {
        ...(await this.notifier.originOfContact(em, contact)),
        contactId: contact?.id ?? null,
        name: checked.name ?? contact?.name ?? null,
        notes: checked.notes ?? null,
      };
      const place = { resource, service, startsAt, minutes, starts: startsFor(actor, force) };
      return this.writer.book(em, diary, actor, place, details);
    });
  }

  async update(caller: Caller, id: string, input: Input<typeof bookingPatch>): Promise<Booking> {
    requireRole(caller, 'operator');
    const { attendance, ...patch } = parseInput(bookingPatch, input);
    return this.inDiary(caller, async (em, diary) => {
      if (attendance) await this.writer.attend(em, diary, actorOf(caller), id, attendance);
      await em.flush();
      return this.writer.edit(em, actorOf(caller), id, patch);
    });
  }

  async move(caller: Caller, id: string, input: Input<typeof moveInput>): Promise<Booking> {
    requireRole(caller, 'operator');
    const { starts_at: startsAt, notify, ...rest } = parseInput(moveInput, input);
    return this.inDiary(caller, async (em, diary) => {
      const { booking, changed } = await this.writer.move(em, diary, actorOf(caller), id, {
        ...rest,
        startsAt,
      });
      if (!notify || !changed || (await this.notifier.notify(em, diary, 'moved', booking))) return booking;
      throw refusal(
        'conflict',
        'no_chat_to_notify_of_move',
        'This customer has no chat to be written to, so nothing was moved. Move it without notify, and tell them another way.',
      );
    });
  }

  async cancel(caller: Caller, id: string, { notify }: { notify?: boolean | null }): Promise<Booking> {
    requireRole(caller, 'operator');
    return this.inDiary(caller, async (em, diary) => {
      const { booking, changed } = await this.writer.cancel(em, diary, actorOf(caller), id);
      if (!notify || !changed || (await this.notifier.notify(em, diary, 'cancelled', booking)))
        return booking;
      throw refusal(
        'conflict',
        'no_chat_to_notify',
        'This customer has no chat to be written to, so nothing was cancelled. Cancel without notify, and tell them another way.',
      );
    });
  }

  private inDiary(
    caller: Caller,
    work: (em: EntityManager, diary: Diary) => Promise<Booking>,
  ): Promise<Booking> {
    return this.database.transaction(async (em) => work(em, await Diary.read(em, caller.tenantId)));
  }
}
