import { addResource, book, day } from '../../../features/scheduling/setup.js';
import { cases } from '../table.js';

export default cases({
  async fixtures(admin) {
    const busy = await addResource(admin, { exceptions: [{ from: day(9) }] });
    const idle = await addResource(admin, { name: 'Box' });
    const booking = await book(admin, `${day(3)}T10:00`, { resource: busy.id });
    const { resource } = await admin.graphql(`{ resource(resource: "${busy.id}") { exceptions { id } } }`);
    return { busy: busy.id, idle: idle.id, booking: booking.id, exception: resource.exceptions[0].id };
  },
  rows: {
    'Query.resource': { role: 'admin', call: ({ busy }) => `{ resource(resource: "${busy}") { name } }` },
    'Query.resources': { role: 'admin', namesNothing: true, call: () => '{ resources { nodes { id } } }' },
    'Mutation.createResource': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { createResource(input: { name: "Lift", timezone: "UTC" }) { id } }',
    },
    'Mutation.updateResource': {
      role: 'admin',
      call: ({ busy }) => `mutation { updateResource(resource: "${busy}", input: { name: "Ana" }) { name } }`,
    },
    'Mutation.deleteResource': {
      role: 'admin',
      call: ({ idle }) => `mutation { deleteResource(resource: "${idle}") }`,
    },
    'Mutation.addScheduleException': {
      role: 'admin',
      call: ({ busy }) =>
        `mutation { addScheduleException(resource: "${busy}", input: { from: "${day(5)}" }) { name } }`,
    },
    'Mutation.removeScheduleException': {
      role: 'admin',
      call: ({ busy, exception }) =>
        `mutation { removeScheduleException(resource: "${busy}", exception: "${exception}") { name } }`,
    },
    'Query.booking': {
      role: 'operator',
      call: ({ booking }) => `{ booking(booking: "${booking}") { name } }`,
    },
    'Query.bookings': {
      role: 'operator',
      namesNothing: true,
      call: () => '{ bookings { nodes { id outsideHours resource { id } } } }',
    },
    'Query.availableSlots': {
      role: 'operator',
      call: ({ busy }) => `{ availableSlots(resource: "${busy}") { label } }`,
    },
    'Mutation.createBooking': {
      role: 'operator',
      call: ({ busy }) =>
        `mutation { createBooking(input: { resource: "${busy}", startsAt: "${day(3)}T11:00", name: "Eva" }) { id } }`,
    },
    'Mutation.updateBooking': {
      role: 'operator',
      call: ({ booking }) =>
        `mutation { updateBooking(booking: "${booking}", input: { notes: "Late" }) { notes } }`,
    },
    'Mutation.moveBooking': {
      role: 'operator',
      call: ({ booking }) =>
        `mutation { moveBooking(booking: "${booking}", startsAt: "${day(4)}T10:00") { id } }`,
    },
    'POST /api/tenants/{slug}/bookings': {
      role: 'operator',
      call: ({ busy }) => ({ body: { resource: busy, starts_at: `${day(3)}T12:00`, name: 'Eva' } }),
    },
    'POST /api/tenants/{slug}/bookings/{booking}/move': {
      role: 'operator',
      call: ({ booking }) => ({ params: { booking }, body: { starts_at: `${day(4)}T10:00` } }),
    },
    'POST /api/tenants/{slug}/bookings/{booking}/cancel': {
      role: 'operator',
      call: ({ booking }) => ({ params: { booking }, body: {} }),
    },
    'GET /api/tenants/{slug}/slots': {
      role: 'operator',
      call: ({ busy }) => ({ query: { resource: busy } }),
    },
    'Mutation.cancelBooking': {
      role: 'operator',
      call: ({ booking }) => `mutation { cancelBooking(booking: "${booking}") { status } }`,
    },
  },
  open: {
    operator: {
      Booking:
        'id resource service contact name notes startsAt endsAt bufferMinutes status attendance outsideHours remindedAt reminder history createdAt updatedAt',
      BookingChange: 'action party author details at',
      ReminderDelivery: 'status reason',
      Slot: 'resource startsAt endsAt leavesGap label',
      Resource:
        'id name aliases timezone slotMinutes hours exceptions noticeMinutes horizonDays reminderMinutes extraReminderMinutes createdAt updatedAt',
      WeeklyHours: 'weekday from to',
      ScheduleException: 'id from to hours note',
      Hours: 'from to',
    },
  },
});
