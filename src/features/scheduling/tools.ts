import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import type { DatabaseTool, ToolContext, ToolOutput, ToolSource } from '../../core/agents/tool.js';
import { Contact } from '../../core/contacts/entities.js';
import type { Database } from '../../platform/database.js';
import { notFound, refusal } from '../../platform/errors.js';
import { filledText, says } from '../../platform/input.js';
import { findSlots } from './availability.js';
import { isoInZone } from './clock.js';
import { BOOKING_STATUSES, Booking, type BookingStatus, type Language, type Resource } from './entities.js';
import { bookableResources, matchResource, resourcesOf, resourceToBook } from './find-resource.js';
import { endOf, startOf, startTime, timeInput } from './time-input.js';
import { bookingMessage, slotLabel, withDistinctLabels } from './wording.js';
import { type BookingWriter, MAX_NAME_LENGTH, MAX_NOTES_LENGTH } from './writer.js';

const MENU_SIZE = 10;
const LIST_SIZE = 40;
const MAX_RESULTS = 100;
/** A list shows the start of each note, so that its size stays fit for a prompt. */
const LISTED_NOTES_LENGTH = 200;

/** Models send null or "" for what they mean to leave out, and so does a flow whose variable is unset. */
function optional<Output>(schema: z.ZodType<Output>, description: string): z.ZodType<Output | undefined> {
  const unlessBlank = (value: unknown): unknown =>
    value === null || (typeof value === 'string' && value.trim() === '') ? undefined : value;
  return z.preprocess(unlessBlank, schema.optional()).optional().describe(description);
}

const looseText = (maxLength: number): z.ZodType<string> =>
  z.preprocess((value) => (typeof value === 'number' ? String(value) : value), filledText(maxLength));

const resourceName = looseText(200);
const limit = optional(
  z.coerce
    .number(says('not_a_whole_number', 'must be a whole number'))
    .int()
    .min(1)
    .transform((asked) => Math.min(asked, MAX_RESULTS)),
  `How many at most, up to ${MAX_RESULTS}.`,
);
const to = optional(timeInput, 'The last day, as YYYY-MM-DD, or a local time to stop before.');

const slotsInput = z.strictObject({
  resource: optional(resourceName, 'The name of the person, room or service. Leave it out to see all.'),
  from: optional(
    timeInput,
    'The first day, as YYYY-MM-DD. With a local time, YYYY-MM-DDTHH:mm, the slots from then on.',
  ),
  to,
  limit,
});

const createInput = z.strictObject({
  resource: optional(resourceName, "The slot's resource. It may be left out when there is only one."),
  starts_at: startTime.describe("The slot's starts_at, or a local time as YYYY-MM-DDTHH:mm."),
  name: optional(looseText(MAX_NAME_LENGTH), 'Who the booking is for.'),
  notes: optional(looseText(MAX_NOTES_LENGTH), 'The reason, or anything else that the business should know.'),
});

const cancelInput = z.strictObject({ booking_id: filledText(100).describe('From query_bookings.') });

const bookingsInput = z.strictObject({
  resource: optional(resourceName, 'Only those of this resource.'),
  from: optional(timeInput, 'The first day, as YYYY-MM-DD. Now, if left out.'),
  to,
  status: optional(z.enum(BOOKING_STATUSES), 'Confirmed, if left out.'),
  limit,
});

interface BookingJson {
  booking_id: string;
  resource: string;
  starts_at: string;
  label: string;
  status: BookingStatus;
}

function resourceOf(booking: Booking, resources: Resource[]): Resource {
  const resource = resources.find(({ id }) => id === booking.resourceId);
  if (!resource) throw notFound('resource', booking.resourceId);
  return resource;
}

function bookingJson(booking: Booking, resources: Resource[], language: Language): BookingJson {
  const resource = resourceOf(booking, resources);
  const start = booking.startsAt.getTime();
  return {
    booking_id: booking.id,
    resource: resource.name,
    starts_at: isoInZone(resource.timezone, start),
    label: slotLabel(resource, start, language, resources.length > 1),
    status: booking.status,
  };
}

function written(booking: Booking, resources: Resource[], language: Language): ToolOutput {
  return {
    result: bookingJson(booking, resources, language),
    receipt: bookingMessage(booking.status, booking, resourceOf(booking, resources), language),
  };
}

function slotsTool(database: Database): DatabaseTool<z.output<typeof slotsInput>> {
  return {
    name: 'query_available_slots',
    description:
      'Finds free times to book. With "more": true the result is only a sample, so ask for a day or a time before you say that it is not free. Show customers the labels.',
    reaches: 'database',
    input: slotsInput,
    async run({ resource, from, to, limit }, { tenantId, staff, language }, em) {
      const all = await resourcesOf(em, tenantId);
      const found = await findSlots(database, em, {
        tenantId,
        resources: bookableResources(all, resource),
        from,
        to,
        limit: limit ?? (from || to ? LIST_SIZE : MENU_SIZE),
        keep: from && from.kind !== 'day' ? 'earliest' : 'spread',
        staff,
      });
      const slots = found.slots.map(({ resource, start }) => ({
        resource: resource.name,
        starts_at: isoInZone(resource.timezone, start),
        label: slotLabel(resource, start, language, all.length > 1),
      }));
      return { result: { slots, more: found.more || undefined } };
    },
  };
}

/** Refuses to book or cancel on a yes to a reminder, which a model may take for the answer to its own question. */
function refuseIfAnsweringReminder({ acknowledgesNotice }: ToolContext): void {
  if (!acknowledgesNotice) return;
  throw refusal(
    'conflict',
    'answering_reminder',
    'Nothing was changed. The customer is answering the reminder, not an earlier question. If they may still want this, ask them again.',
  );
}

function createTool(writer: BookingWriter): DatabaseTool<z.output<typeof createInput>> {
  return {
    name: 'create_booking',
    description:
      'Books a free slot for this customer, once they have chosen it. To move a booking, book the new time and then cancel the old one.',
    reaches: 'database',
    input: createInput,
    async run(input, context, em) {
      refuseIfAnsweringReminder(context);
      const { tenantId, contactId, conversationId, channelId, language } = context;
      const all = await resourcesOf(em, tenantId);
      const booking = await writer.book(em, context, {
        resource: resourceToBook(all, input.resource),
        startsAt: input.starts_at,
        name: input.name ?? (await em.findOne(Contact, { tenantId, id: contactId }))?.name ?? null,
        notes: input.notes ?? null,
        contactId,
        conversationId,
        channelId,
        language,
      });
      return written(booking, all, language);
    },
  };
}

function cancelTool(writer: BookingWriter): DatabaseTool<z.output<typeof cancelInput>> {
  return {
    name: 'cancel_booking',
    description: "Cancels one of this customer's bookings, and frees its time.",
    reaches: 'database',
    input: cancelInput,
    async run({ booking_id }, context, em) {
      refuseIfAnsweringReminder(context);
      const { booking } = await writer.cancel(em, context, booking_id);
      return written(booking, await resourcesOf(em, context.tenantId), context.language);
    },
  };
}

async function queryBookings(
  { resource, from, to, status = 'confirmed', limit = LIST_SIZE }: z.output<typeof bookingsInput>,
  { tenantId, contactId, staff, language }: ToolContext,
  em: EntityManager,
): Promise<ToolOutput> {
  const all = await resourcesOf(em, tenantId);
  if (all.length === 0) return { result: { bookings: [] } };
  // A day begins at a different instant for each resource.
  const ranges = (resource ? [matchResource(all, resource)] : all).map(({ id, timezone }) => ({
    resourceId: id,
    startsAt: {
      $gte: from ? new Date(startOf(from, timezone)) : new Date(),
      ...(to ? { $lt: new Date(endOf(to, timezone)) } : {}),
    },
  }));
  const rows = await em.find(
    Booking,
    { tenantId, status, ...(staff ? {} : { contactId }), $or: ranges },
    { orderBy: { startsAt: 'asc', id: 'asc' }, limit: limit + 1 },
  );
  const bookings = rows.slice(0, limit).map((booking) => ({
    ...bookingJson(booking, all, language),
    name: booking.name ?? undefined,
    notes: booking.notes?.slice(0, LISTED_NOTES_LENGTH),
  }));
  return { result: { bookings: withDistinctLabels(bookings), more: rows.length > limit || undefined } };
}

/** The four booking tools of an agent with `schedules_enabled`. */
export function schedulingTools(database: Database, writer: BookingWriter): ToolSource {
  const bookingsTool: DatabaseTool<z.output<typeof bookingsInput>> = {
    name: 'query_bookings',
    description: "Lists this customer's upcoming bookings, soonest first. Staff get everyone's.",
    reaches: 'database',
    input: bookingsInput,
    run: queryBookings,
  };
  const tools = [slotsTool(database), createTool(writer), cancelTool(writer), bookingsTool];
  return { tools: async (_em, _tenantId, config) => (config.schedules_enabled ? tools : []) };
}
