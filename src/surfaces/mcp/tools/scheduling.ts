import { z } from 'zod';
import {
  bookingInput,
  bookingPatch,
  moveInput,
  slotFilter,
  waitInput,
} from '../../../features/scheduling/booking-input.js';
import { closureInput } from '../../../features/scheduling/closures.js';
import { ATTENDANCES, BOOKING_STATUSES } from '../../../features/scheduling/entities.js';
import { ZONE_CHOICES } from '../../../features/scheduling/hours-changes.js';
import {
  bookingJson,
  changeJson,
  closureJson,
  resourceJson,
  serviceJson,
  settingsJson,
  slotJson,
  waitJson,
} from '../../../features/scheduling/json.js';
import { exceptionInput, resourceInput, resourcePatch } from '../../../features/scheduling/resource-input.js';
import { serviceInput, servicePatch } from '../../../features/scheduling/services.js';
import { settingsPatch } from '../../../features/scheduling/settings.js';
import { type Action, action, moment, pageJson, paging } from '../tool.js';

const resource = z.string().describe("A resource's id or name.");
const service = z.string().describe("A service's id or name.");
const keep_bookings = z.boolean().optional().describe('Go on although bookings are left outside the hours.');
export const id = z
  .string()
  .describe('The id of the record, business rule, booking, closure or place on the waiting list.');

/** The actions of the `data` tool for the diary. */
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
    takes: {
      resource,
      keep_bookings,
      zone_change: z.enum(ZONE_CHOICES).optional().describe('What upcoming bookings keep in a new zone.'),
    },
    passes: resourcePatch.shape,
    run: async ({ use, caller }, { resource, keep_bookings: keepBookings, zone_change: zoneChange }, patch) =>
      resourceJson(await use.resources.update(caller, resource, patch, { keepBookings, zoneChange })),
  }),
  add_exception: action({
    summary: 'Closes a resource on some days, or gives it other hours on them.',
    takes: { resource, keep_bookings },
    passes: exceptionInput.shape,
    run: async ({ use, caller }, { resource, keep_bookings: keepBookings }, input) =>
      resourceJson(await use.resources.addException(caller, resource, input, { keepBookings })),
  }),
  list_services: action({
    summary: 'What customers can book.',
    takes: paging,
    run: async ({ use, caller }, page) =>
      pageJson('services', await use.services.list(caller, page), serviceJson),
  }),
  create_service: action({
    summary: 'A booking of it lasts its minutes.',
    passes: serviceInput.shape,
    run: async ({ use, caller }, _own, input) => serviceJson(await use.services.create(caller, input)),
  }),
  update_service: action({
    summary: 'Bookings keep their length.',
    takes: { service },
    passes: servicePatch.shape,
    run: async ({ use, caller }, { service }, patch) =>
      serviceJson(await use.services.update(caller, service, patch)),
  }),
  delete_service: action({
    summary: 'Its bookings stay.',
    takes: { service },
    run: async ({ use, caller }, { service }) => ({
      deleted: (await use.services.delete(caller, service)).id,
    }),
  }),
  list_closures: action({
    summary: 'The days off to come.',
    run: async ({ use, caller }) => ({ closures: (await use.closures.list(caller)).map(closureJson) }),
  }),
  add_closure: action({
    summary:
      'Closes the whole business, or some resources, on some days. With hours, it is open only within them.',
    takes: { keep_bookings },
    passes: closureInput.shape,
    run: async ({ use, caller }, { keep_bookings: keepBookings }, input) =>
      closureJson(await use.closures.add(caller, input, { keepBookings })),
  }),
  remove_closure: action({
    summary: 'Its days are open again.',
    takes: { id },
    run: async ({ use, caller }, { id }) => ({ deleted: (await use.closures.remove(caller, id)).id }),
  }),
  get_diary_settings: action({
    summary: 'The cut-off, quiet hours, waiting list and wording of reminders.',
    run: async ({ use, caller }) => settingsJson(await use.diarySettings.get(caller)),
  }),
  update_diary_settings: action({
    summary: 'wordings is the whole new list.',
    passes: settingsPatch.shape,
    run: async ({ use, caller }, _own, patch) => settingsJson(await use.diarySettings.update(caller, patch)),
  }),
  available_slots: action({
    summary: 'The earliest free ones.',
    passes: { ...slotFilter.omit({ language: true }).shape, limit: z.int().optional() },
    run: async ({ use, caller }, _own, filter) => ({
      slots: (await use.bookings.availableSlots(caller, filter)).map(slotJson),
    }),
  }),
  list_bookings: action({
    summary: 'from and to are times with a zone.',
    takes: {
      resource: resource.optional(),
      contact: z.string().optional(),
      status: z.enum(BOOKING_STATUSES).optional(),
      attendance: z.enum(ATTENDANCES).optional(),
      unreached: z.boolean().optional().describe('Only upcoming bookings whose reminder failed.'),
      day: z.string().optional().describe("A date, in each resource's zone."),
      from: moment.optional(),
      to: moment.optional(),
      ...paging,
    },
    run: async ({ use, caller }, { first, after, ...filter }) =>
      pageJson('bookings', await use.bookings.list(caller, filter, { first, after }), bookingJson),
  }),
  create_booking: action({
    summary: 'It needs a name, a contact or a phone.',
    passes: { ...bookingInput.shape, notes: z.string().optional() },
    run: async ({ use, caller }, _own, input) => bookingJson(await use.bookings.create(caller, input)),
  }),
  get_booking: action({
    summary: 'With its history, and what became of its reminder.',
    takes: { id },
    async run({ use, caller }, { id }) {
      const booking = await use.bookings.get(caller, id);
      return {
        ...bookingJson(booking),
        reminder: (await use.bookings.reminderStatuses(caller, [booking])).get(booking.id) ?? null,
        history: (await use.bookings.history(caller, [booking.id])).map(changeJson),
      };
    },
  }),
  update_booking: action({
    summary: 'Its name, notes or attendance.',
    takes: { id },
    passes: bookingPatch.shape,
    run: async ({ use, caller }, { id }, patch) => bookingJson(await use.bookings.update(caller, id, patch)),
  }),
  move_booking: action({
    summary: 'It keeps its id.',
    takes: { id },
    passes: moveInput.shape,
    run: async ({ use, caller }, { id }, move) => bookingJson(await use.bookings.move(caller, id, move)),
  }),
  cancel_booking: action({
    summary: 'Frees its slot.',
    takes: { id, notify: z.boolean().optional().describe('Tell the customer.') },
    run: async ({ use, caller }, { id, notify }) =>
      bookingJson(await use.bookings.cancel(caller, id, { notify })),
  }),
  list_waitlist: action({
    summary: 'Who waits for a freed time.',
    takes: paging,
    run: async ({ use, caller }, page) => pageJson('waitlist', await use.waits.list(caller, page), waitJson),
  }),
  add_to_waitlist: action({
    summary: 'It needs a contact or a phone.',
    passes: waitInput.shape,
    run: async ({ use, caller }, _own, input) => waitJson(await use.waits.add(caller, input)),
  }),
  remove_from_waitlist: action({
    summary: 'A time held for them is passed on.',
    takes: { id },
    run: async ({ use, caller }, { id }) => ({ deleted: (await use.waits.remove(caller, id)).id }),
  }),
};
