import { z } from 'zod';
import { bookingInput, moveInput, slotFilter } from '../../features/scheduling/booking-input.js';
import { bookingJson, bookingShape, slotJson, slotShape } from '../../features/scheduling/json.js';
import { parseInput } from '../../platform/input.js';
import { type Route, route } from './route.js';

const params = { booking: "The booking's id." };
const cancelInput = moveInput.pick({ notify: true });
const slotQuery = z.strictObject({
  ...Object.fromEntries(Object.keys(slotFilter.shape).map((name) => [name, z.string().optional()])),
  limit: z.coerce.number().optional(),
});

export const BOOKING_ROUTES: Route[] = [
  {
    name: 'listSlots',
    summary: 'List the earliest free times',
    method: 'GET',
    path: '/api/tenants/:slug/slots',
    status: 200,
    query: {
      service: "A service's id or name.",
      resource: "A resource's id or name.",
      booking: 'For the times that this booking could move to.',
      from: 'The first day or time.',
      to: 'The last day, or a time to stop before.',
      limit: 'How many.',
      language: 'Of the labels: es, or else English.',
    },
    response: z.object({ slots: z.array(slotShape) }),
    handle: async ({ use, caller, query }) => ({
      slots: (await use.bookings.availableSlots(caller, parseInput(slotQuery, query))).map(slotJson),
    }),
  },
  route({
    name: 'createBooking',
    summary: 'Book a time, for a name, a contact or a phone number',
    method: 'POST',
    path: '/api/tenants/:slug/bookings',
    status: 201,
    body: bookingInput,
    response: bookingShape,
    handle: async ({ use, caller, body }) => bookingJson(await use.bookings.create(caller, body)),
  }),
  route({
    name: 'moveBooking',
    summary: 'Move a booking. It keeps its id',
    method: 'POST',
    path: '/api/tenants/:slug/bookings/:booking/move',
    status: 200,
    params,
    body: moveInput,
    response: bookingShape,
    handle: async ({ use, caller, param, body }) =>
      bookingJson(await use.bookings.move(caller, param('booking'), body)),
  }),
  route({
    name: 'cancelBooking',
    summary: 'Cancel a booking',
    method: 'POST',
    path: '/api/tenants/:slug/bookings/:booking/cancel',
    status: 200,
    params,
    body: cancelInput,
    response: bookingShape,
    handle: async ({ use, caller, param, body }) =>
      bookingJson(await use.bookings.cancel(caller, param('booking'), parseInput(cancelInput, body ?? {}))),
  }),
];
