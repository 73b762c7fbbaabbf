import type { z } from 'zod';
import type { BookingsResult, CatalogueResult, SlotsResult } from '../../../engine/diary-tools.js';
import type { Database } from '../../../platform/database.js';
import { idOrNothing } from '../../../platform/slug.js';
import { findSlots } from '../availability.js';
import { isoInZone } from '../clock.js';
import { includes } from '../diary.js';
import { Booking } from '../entities.js';
import { priceLabel, slotLabel, withDistinctLabels } from '../labels.js';
import { named } from '../names.js';
import { hasHours } from '../schedule.js';
import { endOf, startOf } from '../time-input.js';
import { hoursBetween } from '../waiting-list.js';
import { type BookingWriter, reachOf } from '../writer.js';
import { bookingResult, type Call, type DiaryTool, diaryTool } from './define.js';
import { bookingsInput, nothing, slotsInput } from './inputs.js';

const MENU_SIZE = 10;
const LIST_SIZE = 40;
/** A list shows the start of each note, so that its size stays fit for a prompt. */
const LISTED_NOTES_LENGTH = 200;

export const servicesTool: DiaryTool = diaryTool(
  {
    name: 'query_services',
    description: 'Lists the services that can be booked, with their length, price and who gives them.',
    input: nothing,
  },
  async (_input, { diary, context }) => {
    const open = diary.resources.filter(hasHours);
    const result: CatalogueResult = {
      services: diary.services
        .map(({ name, aliases, minutes, price = null, resourceIds }) => ({
          name,
          aliases,
          minutes,
          price,
          price_label: price === null ? null : priceLabel(price, diary.settings.currency, context.language),
          resources: open.filter(({ id }) => includes({ resourceIds }, id)).map((resource) => resource.name),
        }))
        .filter(({ resources }) => resources.length > 0),
      resources: open.map(({ name, aliases, timezone }) => ({ name, aliases, timezone })),
    };
    return { result };
  },
);

export function slotsTool(database: Database, writer: BookingWriter): DiaryTool {
  return diaryTool(
    {
      name: 'query_available_slots',
      description:
        'Finds free times to book. With "more": true the result is only a sample, so ask for a day or a time before you say that it is not free. Show customers the labels.',
      input: slotsInput,
      unshown: ['after', 'before'],
    },
    async (input, { em, diary, context }) => {
      const { from, to, limit, booking_id } = input;
      const { staff, contactId, language } = context;
      const moving = booking_id ? await writer.find(em, context, booking_id) : undefined;
      const service = moving ? diary.serviceOf(moving) : diary.service(input.service);
      const found = await findSlots(database, em, diary, {
        resources: diary.bookable(input.resource, service),
        service,
        moving,
        contactId,
        from,
        to,
        hours: hoursBetween(input),
        limit: limit ?? (from || to ? LIST_SIZE : MENU_SIZE),
        keep: from && from.kind !== 'day' ? 'earliest' : 'spread',
        staff,
      });
      const slots = found.slots.map(({ resource, start }) => ({
        resource: resource.name,
        starts_at: isoInZone(resource.timezone, start),
        label: slotLabel(resource, start, language, diary.resources.length > 1),
      }));
      return { result: { slots, more: found.more || undefined } satisfies SlotsResult };
    },
  );
}

export const bookingsTool: DiaryTool = diaryTool(
  {
    name: 'query_bookings',
    description: "Lists this customer's upcoming bookings, soonest first. Staff get everyone's.",
    input: bookingsInput,
    unshown: ['service', 'booking_id'],
  },
  async (input, call) => {
    const { limit = LIST_SIZE } = input;
    const rows = await findBookings(input, limit + 1, call);
    const bookings = rows.slice(0, limit).map((booking) => ({
      ...bookingResult(booking, call.diary, call.context),
      notes: booking.notes?.slice(0, LISTED_NOTES_LENGTH),
    }));
    const more = rows.length > limit || undefined;
    return { result: { bookings: withDistinctLabels(bookings), more } satisfies BookingsResult };
  },
);

async function findBookings(
  { resource, service, from, to, status = 'confirmed', booking_id }: z.output<typeof bookingsInput>,
  limit: number,
  { em, diary, context }: Call,
): Promise<Booking[]> {
  if (booking_id) return em.find(Booking, { ...reachOf(context), id: idOrNothing(booking_id) });
  if (diary.resources.length === 0) return [];
  // A day begins at a different instant for each resource.
  const ranges = (resource ? [named('resource', diary.resources, resource)] : diary.resources).map(
    ({ id, timezone }) => ({
      resourceId: id,
      startsAt: {
        $gte: from ? new Date(startOf(from, timezone)) : new Date(),
        ...(to ? { $lt: new Date(endOf(to, timezone)) } : {}),
      },
    }),
  );
  return em.find(
    Booking,
    {
      ...reachOf(context),
      status,
      ...(service ? { serviceId: diary.service(service)?.id } : {}),
      $or: ranges,
    },
    { orderBy: { startsAt: 'asc', id: 'asc' }, limit },
  );
}
