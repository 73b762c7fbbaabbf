import { DEFAULT_SLOTS, type LabelledSlot, MAX_SLOTS } from '../../src/features/scheduling/bookings.js';
import { MINUTE } from '../../src/features/scheduling/clock.js';
import type {
  Booking as BookingRow,
  BookingStatus as Status,
} from '../../src/features/scheduling/entities.js';
import { isOpenDuring } from '../../src/features/scheduling/schedule.js';
import { builder, enumOf, present, snakeKeys } from '../builder.js';
import { connectionOf, pageArgs } from '../connection.js';
import { Contact } from '../contact.js';
import { byId } from '../context.js';
import { load } from '../loaders.js';
import { Resource } from './resource.js';

const ABOUT = {
  name: 'Who it is for.',
  notes: 'The reason, or anything else to know. The customer can read it.',
};

const loadResource = byId(({ use, caller }, ids) => use.resources.byIds(caller, ids));

const BookingStatus = enumOf<Status>('BookingStatus', 'Whether a booking stands.', {
  confirmed: 'It holds its time.',
  cancelled: 'Its time is free again.',
});

const Booking = builder.objectRef<BookingRow>('Booking').implement({
  description: "A stretch of a resource's time. No two confirmed ones overlap.",
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    resource: t.field({
      type: Resource,
      description: 'Who or what is booked.',
      resolve: ({ resourceId }, _, context) => present(loadResource(context, resourceId)),
    }),
    contact: t.field({
      type: Contact,
      nullable: true,
      description: 'The customer who can see and cancel it. Null if staff booked it for a name alone.',
      resolve: ({ contactId }, _, context) => (contactId ? load.contact(context, contactId) : null),
    }),
    name: t.exposeString('name', { nullable: true, description: ABOUT.name }),
    notes: t.exposeString('notes', { nullable: true, description: ABOUT.notes }),
    startsAt: t.expose('startsAt', { type: 'DateTime', description: 'When it starts.' }),
    endsAt: t.expose('endsAt', { type: 'DateTime', description: 'When it ends.' }),
    status: t.expose('status', { type: BookingStatus, description: 'Whether it stands.' }),
    outsideHours: t.boolean({
      description: "Whether the resource's hours, as they are now, no longer cover it.",
      resolve: async ({ resourceId, startsAt, endsAt }, _, context) =>
        !isOpenDuring(await present(loadResource(context, resourceId)), {
          start: startsAt.getTime(),
          end: endsAt.getTime(),
        }),
    }),
    remindedAt: t.expose('remindedAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When its reminder was queued.',
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was made.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it was last changed.' }),
  }),
});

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
      resolve: ({ start, resource }) => new Date(start + resource.slotMinutes * MINUTE),
    }),
    label: t.exposeString('label', { description: "As a customer is shown it, in the resource's zone." }),
  }),
});

const BookingInput = builder.inputType('BookingInput', {
  description: 'A booking that staff make. It needs a name or a contact.',
  fields: (t) => ({
    resource: t.id({ description: "The resource's id or name. It may be left out when there is only one." }),
    startsAt: t.string({
      required: true,
      description: "A free slot's start in ISO 8601. With no offset it is in the resource's zone.",
    }),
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
      "Books a free slot. Staff need give no notice, and may exceed a customer's number of bookings.",
    args: { input: t.arg({ type: BookingInput, required: true, description: 'The booking.' }) },
    resolve: (_, { input }, { use, caller }) => use.bookings.create(caller, snakeKeys(input)),
  }),
  updateBooking: t.field({
    type: Booking,
    description: "Changes a booking's name or notes.",
    args: {
      booking: t.arg(bookingArg),
      input: t.arg({ type: BookingPatch, required: true, description: 'The changes.' }),
    },
    resolve: (_, { booking, input }, { use, caller }) => use.bookings.update(caller, booking, input),
  }),
  cancelBooking: t.field({
    type: Booking,
    description: 'Cancels a booking and its reminder. Doing it again changes nothing.',
    args: {
      booking: t.arg(bookingArg),
      notify: t.arg.boolean({ description: 'Tell the customer in their chat. Refused if they have none.' }),
    },
    resolve: (_, { booking, ...options }, { use, caller }) => use.bookings.cancel(caller, booking, options),
  }),
}));
