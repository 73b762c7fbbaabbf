import type { LabelledSlot } from '../../src/features/scheduling/availability.js';
import { DEFAULT_SLOTS, MAX_SLOTS } from '../../src/features/scheduling/booking-input.js';
import { builder, snakeKeys } from '../builder.js';
import { connectionOf, pageArgs } from '../connection.js';
import { ABOUT, Attendance, Booking, BookingStatus } from './booking-type.js';
import { Resource } from './resource.js';

const BookingConnection = connectionOf(Booking);

const Slot = builder.objectRef<LabelledSlot>('Slot').implement({
  description: 'A time that can be booked.',
  fields: (t) => ({
    resource: t.expose('resource', { type: Resource, description: 'Who or what is free.' }),
    startsAt: t.field({
      type: 'DateTime',
      description: 'When it starts.',
      resolve: ({ start }) => new Date(start),
    }),
    endsAt: t.field({
      type: 'DateTime',
      description: 'When it ends.',
      resolve: ({ end }) => new Date(end),
    }),
    leavesGap: t.exposeBoolean('leavesGap', {
      description: 'It would leave a gap too short for any service.',
    }),
    label: t.exposeString('label', { description: "As a customer is shown it, in the resource's zone." }),
  }),
});

const BookingInput = builder.inputType('BookingInput', {
  description: 'A booking that staff make. It needs a name, a contact or a phone.',
  fields: (t) => ({
    resource: t.id({ description: "The resource's id or name. It may be left out when there is only one." }),
    service: t.id({ description: "The service's id or name. It sets the length and the buffer." }),
    startsAt: t.string({ required: true, description: ABOUT.startsAt }),
    minutes: t.int({ description: "Its length, in place of the service's or the slot's." }),
    force: t.boolean({ description: ABOUT.force }),
    phone: t.string({ description: ABOUT.phone }),
    contact: t.id({
      description: 'The contact who will own it, and be reminded in their latest private chat.',
    }),
    name: t.string({ description: `${ABOUT.name} The contact's name, if left out.` }),
    notes: t.string({ description: ABOUT.notes }),
  }),
});

const BookingPatch = builder.inputType('BookingPatch', {
  description: 'Changes to a booking. What is left out stays, and null clears.',
  fields: (t) => ({
    attendance: t.field({ type: Attendance, description: 'Whether the customer will come, or came.' }),
    name: t.string({ description: ABOUT.name }),
    notes: t.string({ description: ABOUT.notes }),
  }),
});

const bookingArg = { type: 'ID', required: true, description: "The booking's id." } as const;
const resourceFilter = { type: 'ID', description: "Only this resource's, by id or name." } as const;

builder.queryFields((t) => ({
  booking: t.field({
    type: Booking,
    nullable: true,
    description: 'One booking.',
    args: { booking: t.arg(bookingArg) },
    resolve: (_, { booking }, { use, caller }) => use.bookings.get(caller, booking),
  }),
  bookings: t.field({
    type: BookingConnection,
    description: "The tenant's bookings, the latest made first.",
    args: {
      resource: t.arg(resourceFilter),
      contact: t.arg.id({ description: "Only this contact's." }),
      status: t.arg({ type: BookingStatus, description: 'Only those with this status.' }),
      attendance: t.arg({
        type: Attendance,
        description: 'Only those with this attendance. UNKNOWN: not confirmed.',
      }),
      unreached: t.arg.boolean({
        description: 'True for only the upcoming ones whose latest reminder failed.',
      }),
      search: t.arg.string({
        description: "Part of its name, or of its contact's name or phone. It finds the latest 500.",
      }),
      day: t.arg.string({ description: "Only those on this date, each in its resource's own zone." }),
      from: t.arg({ type: 'DateTime', description: 'Only those that start then or later.' }),
      to: t.arg({ type: 'DateTime', description: 'Only those that start before then.' }),
      ...pageArgs,
    },
    resolve: (_, args, { use, caller }) => use.bookings.list(caller, args, args),
  }),
  availableSlots: t.field({
    type: [Slot],
    description: 'Free slots, soonest first. It is an error if no resource or no hours are set.',
    extensions: { size: MAX_SLOTS },
    args: {
      resource: t.arg(resourceFilter),
      service: t.arg.id({ description: 'The times at which this service fits, by id or name.' }),
      booking: t.arg.id({ description: 'The times that this booking could move to.' }),
      contact: t.arg.id({ description: 'A time that the waiting list holds for this contact is free too.' }),
      from: t.arg.string({
        description: "The first day or time, in the resource's zone unless it has an offset.",
      }),
      to: t.arg.string({ description: 'The last day, or a time to stop before.' }),
      limit: t.arg.int({ description: `How many, up to ${MAX_SLOTS}. ${DEFAULT_SLOTS} if left out.` }),
      language: t.arg.string({ description: 'Of the labels: "es", or else English.' }),
    },
    resolve: (_, args, { use, caller }) => use.bookings.availableSlots(caller, args),
  }),
}));

builder.mutationFields((t) => ({
  createBooking: t.field({
    type: Booking,
    description:
      "Books a free time. Staff need give no notice, and may exceed a customer's number of bookings.",
    args: { input: t.arg({ type: BookingInput, required: true, description: 'The booking.' }) },
    resolve: (_, { input }, { use, caller }) => use.bookings.create(caller, snakeKeys(input)),
  }),
  updateBooking: t.field({
    type: Booking,
    description: "Changes a booking's name, notes or attendance.",
    args: {
      booking: t.arg(bookingArg),
      input: t.arg({ type: BookingPatch, required: true, description: 'The changes.' }),
    },
    resolve: (_, { booking, input }, { use, caller }) => use.bookings.update(caller, booking, input),
  }),
  moveBooking: t.field({
    type: Booking,
    description: 'Moves a booking, which keeps its id, contact and history. If that fails, nothing changes.',
    args: {
      booking: t.arg(bookingArg),
      startsAt: t.arg.string({ required: true, description: ABOUT.startsAt }),
      resource: t.arg.id({ description: "The new resource's id or name. The same, if left out." }),
      minutes: t.arg.int({ description: 'Its new length. The same, if left out.' }),
      force: t.arg.boolean({ description: ABOUT.force }),
      notify: t.arg.boolean({ description: 'Tell the customer in their chat. Refused if they have none.' }),
    },
    resolve: (_, { booking, ...move }, { use, caller }) =>
      use.bookings.move(caller, booking, snakeKeys(move)),
  }),
  cancelBooking: t.field({
    type: Booking,
    description: 'Cancels a booking and its reminders. Doing it again changes nothing.',
    args: {
      booking: t.arg(bookingArg),
      notify: t.arg.boolean({ description: 'Tell the customer in their chat. Refused if they have none.' }),
    },
    resolve: (_, { booking, ...options }, { use, caller }) => use.bookings.cancel(caller, booking, options),
  }),
}));
