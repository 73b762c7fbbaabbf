import type { NoticeStatus } from '../../src/core/conversations/messages.js';
import { scheduleOf } from '../../src/features/scheduling/diary.js';
import type * as rows from '../../src/features/scheduling/entities.js';
import { type Closure, isOpenDuring } from '../../src/features/scheduling/schedule.js';
import { builder, enumOf, present } from '../builder.js';
import { Contact } from '../contact.js';
import { byParent, loader } from '../context.js';
import { load } from '../loaders.js';
import { DeliveryStatus } from '../transcript.js';
import { loadResource, Resource } from './resource.js';
import { loadService, Service } from './service.js';

export const ABOUT = {
  startsAt: "Any start within the hours, in ISO 8601. With no offset it is in the resource's zone.",
  force:
    "Also outside the hours, in the past, or over a calendar's event or a held offer. Never over a booking.",
  phone:
    "In place of a contact: the one with this number is found or made. A local one is read by the tenant's country.",
  name: 'Who it is for.',
  notes: 'The reason, or anything else to know. The customer can read it.',
};

const loadHistory = byParent(
  ({ use, caller }, ids) => use.bookings.history(caller, ids),
  ({ bookingId }) => bookingId,
);
const loadReminder = loader<rows.Booking, NoticeStatus | undefined>(async ({ use, caller }, bookings) => {
  const statuses = await use.bookings.reminderStatuses(caller, bookings);
  return ({ id }) => statuses.get(id);
});
/** Its one key lets a list of bookings read the closures once. */
const loadClosures = loader<'all', Closure[]>(async ({ use, caller }) => {
  const { closures } = await use.diarySettings.get(caller);
  return () => closures;
});

export const BookingStatus = enumOf<rows.BookingStatus>('BookingStatus', 'Whether a booking stands.', {
  confirmed: 'It holds its time.',
  cancelled: 'Its time is free again.',
});

export const Attendance = enumOf<rows.Attendance>('Attendance', 'Whether the customer will come, or came.', {
  unknown: 'They have not said. A move makes it this again.',
  confirmed: 'They said that they will come.',
  attended: 'They came.',
  no_show: 'They did not come.',
});

const BookingAction = enumOf<rows.BookingAction>('BookingAction', 'What was done to a booking.', {
  created: 'It was made.',
  moved: 'Its time, length or resource changed.',
  cancelled: 'It was cancelled.',
  edited: 'Its name or notes changed.',
  noted: 'The customer left a note, such as that they are late.',
  reminded: 'A reminder was queued.',
  attendance: 'Its attendance was set.',
});

const BookingParty = enumOf<rows.Party>('BookingParty', 'Who did something to a booking.', {
  customer: 'Its contact, in a chat.',
  staff: 'Someone with a key, or a staff turn.',
  turno: 'Turno itself.',
});

const BookingChange = builder.objectRef<rows.BookingChange>('BookingChange').implement({
  description: "One line of a booking's history.",
  fields: (t) => ({
    action: t.expose('action', { type: BookingAction, description: 'What was done.' }),
    party: t.expose('party', {
      type: BookingParty,
      nullable: true,
      description: 'Who did it. Null for what an earlier release did.',
    }),
    author: t.exposeString('author', { nullable: true, description: "The name of the staff's key." }),
    details: t.expose('details', {
      type: 'JSON',
      description: 'The new place and the previous one, the attendance, the note or the changed fields.',
    }),
    at: t.expose('createdAt', { type: 'DateTime', description: 'When.' }),
  }),
});

const ReminderDelivery = builder.objectRef<NoticeStatus>('ReminderDelivery').implement({
  description: "What has become of a booking's latest reminder.",
  fields: (t) => ({
    status: t.expose('status', {
      type: DeliveryStatus,
      description: 'FAILED also when no channel reaches the customer.',
    }),
    reason: t.exposeString('reason', {
      nullable: true,
      description: 'Why it failed, or why its last try did.',
    }),
  }),
});

export const Booking = builder.objectRef<rows.Booking>('Booking').implement({
  description: "A stretch of a resource's time. No two confirmed ones overlap.",
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    resource: t.field({
      type: Resource,
      description: 'Who or what is booked.',
      resolve: ({ resourceId }, _, context) => present(loadResource(context, resourceId)),
    }),
    service: t.field({
      type: Service,
      nullable: true,
      description: 'What it is for.',
      resolve: ({ serviceId }, _, context) => (serviceId ? loadService(context, serviceId) : null),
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
    bufferMinutes: t.exposeInt('bufferMinutes', {
      description: 'How long the resource stays busy after it.',
    }),
    attendance: t.expose('attendance', {
      type: Attendance,
      description: 'Whether the customer will come, or came.',
    }),
    outsideHours: t.boolean({
      description: "Whether the resource's hours and the closures, as they are now, no longer cover it.",
      async resolve({ resourceId, startsAt, endsAt }, _, context) {
        const [resource, closures] = await Promise.all([
          present(loadResource(context, resourceId)),
          loadClosures(context, 'all'),
        ]);
        return !isOpenDuring(scheduleOf(resource, { closures }), { start: +startsAt, end: +endsAt });
      },
    }),
    remindedAt: t.expose('remindedAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When its latest reminder was queued. A move clears it.',
    }),
    reminder: t.field({
      type: ReminderDelivery,
      nullable: true,
      description: 'Null until a reminder has been due.',
      resolve: (booking, _, context) => loadReminder(context, booking),
    }),
    history: t.field({
      type: [BookingChange],
      description: 'Who did what to it, oldest first.',
      resolve: ({ id }, _, context) => loadHistory(context, id),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was made.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it was last changed.' }),
  }),
});
