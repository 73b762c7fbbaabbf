import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { Agent } from '../../core/agents/entities.js';
import { findVersion } from '../../core/agents/find-agent.js';
import { Contact } from '../../core/contacts/entities.js';
import { spokenLanguage } from '../../engine/texts.js';
import type { Database } from '../../platform/database.js';
import { notFound, refusal } from '../../platform/errors.js';
import { filledText, type Input, languageTag, parseInput, says } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { findSlots, type Slot } from './availability.js';
import { BOOKING_STATUSES, Booking, Resource } from './entities.js';
import { bookableResources, findResource, resourcesOf, resourceToBook } from './find-resource.js';
import { lockBooking } from './lock-booking.js';
import type { BookingNotifier } from './notifier.js';
import { startTime, timeInput } from './time-input.js';
import { bookingMessage, slotLabel } from './wording.js';
import { type BookingWriter, MAX_NAME_LENGTH, MAX_NOTES_LENGTH, type NewBooking } from './writer.js';

export const DEFAULT_SLOTS = 50;
export const MAX_SLOTS = 500;

const resourceName = filledText(200).nullish().describe("A resource's id or name.");
const day = timeInput.nullish().describe('For slots: a date or a local time, such as 2027-03-20.');

const bookingFilter = z.object({
  resource: resourceName,
  contact: z.string().transform(idOrNothing).nullish(),
  status: z.enum(BOOKING_STATUSES).nullish(),
  from: z.date().nullish(),
  to: z.date().nullish(),
});

/** Which free slots to list. */
export const slotFilter = z.strictObject({
  resource: resourceName,
  from: day,
  to: day,
  limit: z.int().min(1).max(MAX_SLOTS).nullish(),
  language: languageTag.nullish(),
});

const bookingPatch = z.strictObject({
  name: filledText(MAX_NAME_LENGTH).nullish(),
  notes: filledText(MAX_NOTES_LENGTH).nullish(),
});

/** A booking that staff make. */
export const bookingInput = bookingPatch
  .extend({
    resource: resourceName,
    starts_at: startTime.describe("A free slot's start."),
    contact: filledText(100).nullish().describe('The id of the contact that it belongs to.'),
  })
  .refine(({ name, contact }) => name || contact, {
    path: ['name'],
    message: says('no_booking_name', 'is required without a contact'),
  });

/** A free slot with the text that a customer is shown for it. */
export interface LabelledSlot extends Slot {
  label: string;
}

type Source = Pick<NewBooking, 'conversationId' | 'channelId' | 'language'>;
const NO_SOURCE: Source = { conversationId: null, channelId: null, language: 'en' };

/** What staff do with bookings. */
export class Bookings {
  constructor(
    private readonly database: Database,
    private readonly writer: BookingWriter,
    private readonly notifier: BookingNotifier,
  ) {}

  async get(caller: Caller, id: string): Promise<Booking> {
    requireRole(caller, 'operator');
    const booking = await this.database
      .em()
      .findOne(Booking, { tenantId: caller.tenantId, id: idOrNothing(id) });
    if (!booking) throw notFound('booking', id);
    return booking;
  }

  async list(caller: Caller, filter: Input<typeof bookingFilter>, page: PageRequest): Promise<Page<Booking>> {
    requireRole(caller, 'operator');
    const { resource, contact, status, from, to } = parseInput(bookingFilter, filter);
    const { tenantId } = caller;
    const em = this.database.em();
    const where = {
      tenantId,
      ...(resource ? { resourceId: (await findResource(em, tenantId, resource)).id } : {}),
      ...(contact ? { contactId: contact } : {}),
      ...(status ? { status } : {}),
      ...(from || to ? { startsAt: { ...(from ? { $gte: from } : {}), ...(to ? { $lt: to } : {}) } } : {}),
    };
    return findPage(em, Booking, where, page);
  }

  async availableSlots(caller: Caller, filter: Input<typeof slotFilter>): Promise<LabelledSlot[]> {
    requireRole(caller, 'operator');
    const { resource, from, to, limit, language } = parseInput(slotFilter, filter);
    const { tenantId } = caller;
    const em = this.database.em();
    const all = await resourcesOf(em, tenantId);
    const { slots } = await findSlots(this.database, em, {
      tenantId,
      resources: bookableResources(all, resource ?? undefined),
      from,
      to,
      limit: limit ?? DEFAULT_SLOTS,
      keep: 'earliest',
      staff: true,
    });
    const spoken = spokenLanguage({ customer: language ?? null, agent: 'en' });
    return slots.map((slot) => ({
      ...slot,
      label: slotLabel(slot.resource, slot.start, spoken, all.length > 1),
    }));
  }

  async create(caller: Caller, input: Input<typeof bookingInput>): Promise<Booking> {
    requireRole(caller, 'operator');
    const checked = parseInput(bookingInput, input);
    const { tenantId } = caller;
    return this.database.transaction(async (em) => {
      const resource = resourceToBook(await resourcesOf(em, tenantId), checked.resource ?? undefined);
      const contact = checked.contact
        ? await em.findOne(Contact, { tenantId, id: idOrNothing(checked.contact) })
        : null;
      if (checked.contact && !contact) throw notFound('contact', checked.contact);
      const booking = {
        resource,
        startsAt: checked.starts_at,
        contactId: contact?.id ?? null,
        name: checked.name ?? contact?.name ?? null,
        notes: checked.notes ?? null,
        ...(contact ? await this.latestChat(em, contact) : NO_SOURCE),
      };
      return this.writer.book(em, { tenantId, staff: true }, booking);
    });
  }

  async update(caller: Caller, id: string, input: Input<typeof bookingPatch>): Promise<Booking> {
    requireRole(caller, 'operator');
    const patch = parseInput(bookingPatch, input);
    return this.database.transaction(async (em) => {
      const booking = await lockBooking(this.database, em, { tenantId: caller.tenantId }, id);
      if (!booking) throw notFound('booking', id);
      return em.assign(booking, patch);
    });
  }

  async cancel(caller: Caller, id: string, { notify }: { notify?: boolean | null }): Promise<Booking> {
    requireRole(caller, 'operator');
    const { tenantId } = caller;
    return this.database.transaction(async (em) => {
      const { booking, changed } = await this.writer.cancel(em, { tenantId, staff: true }, id);
      if (!notify || !changed) return booking;
      const resource = await em.findOneOrFail(Resource, { tenantId, id: booking.resourceId });
      const text = bookingMessage('cancelled', booking, resource, booking.language);
      if (await this.notifier.notify(em, booking, text)) return booking;
      throw refusal(
        'conflict',
        'no_chat_to_notify',
        'This customer has no chat to be written to, so nothing was cancelled. Cancel without notify, and tell them another way.',
      );
    });
  }

  /** The private chat in which the contact last wrote. */
  private async latestChat(em: EntityManager, { id, tenantId, sender, language }: Contact): Promise<Source> {
    const [latest] = await this.database.query<{
      conversationId: string;
      channelId: string;
      agentId: string;
    }>(
      `select conversation_id as "conversationId", channel_id as "channelId", agent_id as "agentId"
       from messages
         join conversations on conversations.id = conversation_id
       where messages.tenant_id = $1 and contact_id = $2 and external_ref = $3 and channel_id is not null
       order by messages.created_at desc limit 1`,
      [tenantId, id, sender],
      em,
    );
    const customer = language ?? null;
    if (!latest) return { ...NO_SOURCE, language: spokenLanguage({ customer, agent: NO_SOURCE.language }) };
    const { agentId, ...place } = latest;
    const agent = await em.findOneOrFail(Agent, { tenantId, id: agentId });
    const { config } = await findVersion(em, agent, agent.publishedVersion);
    return { ...place, language: spokenLanguage({ customer, agent: config.language }) };
  }
}
