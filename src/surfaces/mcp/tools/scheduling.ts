import { z } from 'zod';
import { bookingInput, slotFilter } from '../../../features/scheduling/bookings.js';
import { BOOKING_STATUSES } from '../../../features/scheduling/entities.js';
import { bookingJson, resourceJson } from '../../../features/scheduling/json.js';
import { exceptionInput, resourceInput, resourcePatch } from '../../../features/scheduling/resource-input.js';
import { type Action, action, moment, pageJson, paging } from '../tool.js';

const resource = z.string().describe("A resource's id or name.");
const keep_bookings = z.boolean().optional().describe('Go on although bookings are left outside the hours.');
export const id = z.string().describe('The id of the record, business rule or booking.');

/** The actions of the `data` tool for resources and bookings. */
export const SCHEDULING_ACTIONS: Record<string, Action> = {
  list_resources: action({
    summary: 'With their hours.',
    takes: paging,
    run: async ({ use, caller }, page) =>
      pageJson('resources', await use.resources.list(caller, page), resourceJson),
  }),
  create_resource: action({
    summary: 'An agent with schedules_enabled offers its free slots.',
    passes: resourceInput.shape,
    run: async ({ use, caller }, _own, input) => resourceJson(await use.resources.create(caller, input)),
  }),
  update_resource: action({
    summary: 'hours is the whole new week.',
    takes: { resource, keep_bookings },
    passes: resourcePatch.shape,
    run: async ({ use, caller }, { resource, keep_bookings: keepBookings }, patch) =>
      resourceJson(await use.resources.update(caller, resource, patch, { keepBookings })),
  }),
  add_exception: action({
    summary: 'Closes a resource on some days, or gives it other hours on them.',
    takes: { resource, keep_bookings },
    passes: exceptionInput.shape,
    run: async ({ use, caller }, { resource, keep_bookings: keepBookings }, input) =>
      resourceJson(await use.resources.addException(caller, resource, input, { keepBookings })),
  }),
  available_slots: action({
    summary: 'The earliest free ones.',
    passes: { ...slotFilter.omit({ language: true }).shape, limit: z.int().optional() },
    run: async ({ use, caller }, _own, filter) => ({
      slots: (await use.bookings.availableSlots(caller, filter)).map(({ resource, start, label }) => ({
        resource: resource.name,
        starts_at: new Date(start),
        label,
      })),
    }),
  }),
  list_bookings: action({
    summary: 'from and to are times with a zone.',
    takes: {
      resource: resource.optional(),
      contact: z.string().optional(),
      status: z.enum(BOOKING_STATUSES).optional(),
      from: moment.optional(),
      to: moment.optional(),
      ...paging,
    },
    run: async ({ use, caller }, { first, after, ...filter }) =>
      pageJson('bookings', await use.bookings.list(caller, filter, { first, after }), bookingJson),
  }),
  create_booking: action({
    summary: 'It needs a name or a contact.',
    passes: { ...bookingInput.shape, notes: z.string().optional() },
    run: async ({ use, caller }, _own, input) => bookingJson(await use.bookings.create(caller, input)),
  }),
  cancel_booking: action({
    summary: 'Frees its slot.',
    takes: { id, notify: z.boolean().optional().describe('Tell the customer.') },
    run: async ({ use, caller }, { id, notify }) =>
      bookingJson(await use.bookings.cancel(caller, id, { notify })),
  }),
};
