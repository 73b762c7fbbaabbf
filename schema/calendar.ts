import type { CalendarKind, Calendar as CalendarRow } from '../src/features/calendars/entities.js';
import { storedProblem } from '../src/platform/stored-problem.js';
import { builder, enumOf, snakeKeys } from './builder.js';
import { Problem } from './problem.js';
import { Resource } from './scheduling/resource.js';

const Kind = enumOf<CalendarKind>('CalendarKind', 'How a calendar is reached.', {
  ics: "An address that gives an iCalendar file, such as Outlook's. It is only read.",
  caldav: 'A CalDAV server, such as iCloud or Nextcloud. It also gets the bookings.',
  google: 'Google Calendar, through a service account. It also gets the bookings.',
});

const Calendar = builder.objectRef<CalendarRow>('Calendar').implement({
  description: 'An outside calendar whose events make a resource busy.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'Names it in other operations.' }),
    resourceId: t.exposeID('resourceId', { description: 'Whose it is.' }),
    kind: t.expose('kind', { type: Kind, description: 'How it is reached.' }),
    name: t.exposeString('name', {
      description: "Its name, its id or its server's name. Never its address.",
    }),
    error: t.exposeString('error', {
      nullable: true,
      description: 'Why it fails. Its last busy times stand meanwhile.',
    }),
    problem: t.field({
      type: Problem,
      nullable: true,
      description: 'The error, with a code.',
      resolve: ({ error, problem }) => storedProblem(error, problem),
    }),
    readAt: t.expose('readAt', { type: 'DateTime', description: 'When its busy times were last read.' }),
  }),
});

const CalendarInput = builder.inputType('CalendarInput', {
  description: 'Where a calendar is, and what opens it. It is stored encrypted, and never shown.',
  fields: (t) => ({
    kind: t.field({ type: Kind, required: true, description: 'How it is reached.' }),
    url: t.string({
      description: "For ICS, the file's address. For CALDAV, the calendar's or its server's.",
    }),
    username: t.string({ description: 'For CALDAV, or an ICS address that asks for one.' }),
    password: t.string({ description: 'It goes with the user name.' }),
    serviceAccount: t.string({ description: "For GOOGLE, the text of a service account's JSON key." }),
    calendarId: t.string({
      description: "For GOOGLE, the calendar's id. For a CALDAV server with several, its name.",
    }),
  }),
});

const resourceArg = builder.args((t) => ({
  resource: t.id({ required: true, description: 'Its id or name.' }),
}));
const calendarArg = builder.args((t) => ({ calendar: t.id({ required: true, description: 'Its id.' }) }));

builder.objectField(Resource, 'feedUrl', (t) =>
  t.string({
    description: 'A private address that gives its bookings as an iCalendar file, to anyone who has it.',
    extensions: { cost: 10 },
    resolve: (resource, _, { use, caller }) => use.calendarFeeds.urlOf(caller, resource),
  }),
);

builder.queryField('calendars', (t) =>
  t.field({
    type: [Calendar],
    description: 'The connected calendars.',
    args: { resource: t.arg.id({ description: 'Only those of this resource.' }) },
    resolve: (_, { resource }, { use, caller }) => use.calendars.list(caller, resource),
  }),
);

builder.mutationFields((t) => ({
  connectCalendar: t.field({
    type: Calendar,
    description:
      'Reads a calendar, and connects it if that works. Connecting it again replaces its credentials.',
    args: {
      ...resourceArg,
      input: t.arg({ type: CalendarInput, required: true, description: 'The calendar.' }),
    },
    resolve: (_, { resource, input }, { use, caller }) =>
      use.calendars.connect(caller, resource, snakeKeys(input)),
  }),
  syncCalendar: t.field({
    type: Calendar,
    description: "Reads a calendar's busy times now.",
    args: calendarArg,
    resolve: (_, { calendar }, { use, caller }) => use.calendars.read(caller, calendar),
  }),
  disconnectCalendar: t.field({
    type: Calendar,
    description: 'Frees its busy times. The events that Turno wrote into it stay there.',
    args: calendarArg,
    resolve: (_, { calendar }, { use, caller }) => use.calendars.disconnect(caller, calendar),
  }),
  revokeFeed: t.field({
    type: Resource,
    description: "Stops a resource's `feedUrl` at once, and gives it another.",
    args: resourceArg,
    resolve: (_, { resource }, { use, caller }) => use.calendarFeeds.revoke(caller, resource),
  }),
}));
