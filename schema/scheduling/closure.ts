import type { Busy } from '../../src/features/scheduling/availability.js';
import type { DayHours as DayHoursData } from '../../src/features/scheduling/closures.js';
import type { Booking as BookingRow } from '../../src/features/scheduling/entities.js';
import type { Closure as ClosureData } from '../../src/features/scheduling/schedule.js';
import { builder } from '../builder.js';
import { loader } from '../context.js';
import { Booking } from './booking-type.js';
import { ABOUT, Hours, HoursInput } from './hours.js';
import { keepBookingsArg, loadResources, Resource } from './resource.js';

const HOURS = 'The only hours in which anything stays open on these days. With none, they are closed.';
const RESOURCES = 'Who is off. With none, the whole business is.';

const Closure = builder.objectRef<ClosureData>('Closure').implement({
  description: "Days off. A closure only takes hours away, also from a resource's special hours.",
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    from: t.exposeString('from', { description: ABOUT.firstDay }),
    to: t.exposeString('to', { description: ABOUT.lastDay }),
    hours: t.field({ type: [Hours], description: HOURS, resolve: ({ hours }) => hours }),
    note: t.exposeString('note', { nullable: true, description: ABOUT.note }),
    wholeBusiness: t.boolean({
      description: 'Whether it holds for every resource, also those that are added later.',
      resolve: ({ resourceIds }) => resourceIds.length === 0,
    }),
    resources: t.field({
      type: [Resource],
      description: 'Who is off, unless it is the whole business.',
      resolve: ({ resourceIds }, _, context) => loadResources(context, resourceIds),
    }),
  }),
});

const ClosureInput = builder.inputType('ClosureInput', {
  description: "Days off, each in its resource's own zone.",
  fields: (t) => ({
    from: t.string({ required: true, description: ABOUT.firstDay }),
    to: t.string({ description: `${ABOUT.lastDay} The first, if left out.` }),
    hours: t.field({ type: [HoursInput], description: HOURS }),
    note: t.string({ description: ABOUT.note }),
    resources: t.idList({ description: `${RESOURCES} By id or name.` }),
  }),
});

const BusyTime = builder.objectRef<Busy>('BusyTime').implement({
  description: 'A time that has no booking and cannot be booked.',
  fields: (t) => ({
    startsAt: t.field({
      type: 'DateTime',
      description: 'When it starts.',
      resolve: ({ start }) => new Date(start),
    }),
    endsAt: t.field({ type: 'DateTime', description: 'When it ends.', resolve: ({ end }) => new Date(end) }),
    held: t.boolean({
      description: "True if it is held for the waiting list, and false for an outside calendar's event.",
      resolve: ({ kind }) => kind === 'offer',
    }),
  }),
});

const loadBookings = loader<DayHoursData, BookingRow[]>(({ use, caller }, days) =>
  use.agenda.bookings(caller, days),
);
const loadBusy = loader<DayHoursData, Busy[]>(({ use, caller }, days) => use.agenda.busy(caller, days));

const DayHours = builder.objectRef<DayHoursData>('DayHours').implement({
  description: "A resource's hours on one date.",
  fields: (t) => ({
    resource: t.expose('resource', { type: Resource, description: 'Whose they are.' }),
    hours: t.field({ type: [Hours], description: 'With none, it is off.', resolve: ({ hours }) => hours }),
    day: t.exposeString('day', { description: "The date, in the resource's zone." }),
    bookings: t.field({
      type: [Booking],
      description: 'The confirmed bookings that reach into that day, in order of time.',
      resolve: (day, _, context) => loadBookings(context, day),
    }),
    busy: t.field({
      type: [BusyTime],
      description: 'What else takes up that day.',
      resolve: (day, _, context) => loadBusy(context, day),
    }),
    usual: t.exposeBoolean('usual', { description: 'False where an exception or a closure holds.' }),
    note: t.exposeString('note', { nullable: true, description: "That exception's or closure's." }),
  }),
});

builder.queryField('hoursOn', (t) =>
  t.field({
    type: [DayHours],
    description: 'Who works when on one date, with exceptions and closures applied.',
    args: {
      day: t.arg.string({ required: true, description: 'Such as "2027-12-24".' }),
      days: t.arg.int({
        description: 'How many days from that one, up to 7. Times the resources, at most 100.',
      }),
      resource: t.arg.id({ description: "Only this resource's, by id or name." }),
    },
    resolve: (_, filter, { use, caller }) => use.closures.onDay(caller, filter),
  }),
);

builder.queryField('closures', (t) =>
  t.field({
    type: [Closure],
    description: 'The closures that are not over, soonest first.',
    resolve: (_, _args, { use, caller }) => use.closures.list(caller),
  }),
);

builder.mutationFields((t) => ({
  addClosure: t.field({
    type: Closure,
    description: 'Closes the whole business, or some of its resources, on some days.',
    args: {
      input: t.arg({ type: ClosureInput, required: true, description: 'The days.' }),
      keepBookings: t.arg(keepBookingsArg),
    },
    resolve: (_, { input, ...options }, { use, caller }) => use.closures.add(caller, input, options),
  }),
  removeClosure: t.id({
    description: 'Opens those days again, and returns its id.',
    args: { closure: t.arg.id({ required: true, description: "The closure's id." }) },
    resolve: async (_, { closure }, { use, caller }) => (await use.closures.remove(caller, closure)).id,
  }),
}));
