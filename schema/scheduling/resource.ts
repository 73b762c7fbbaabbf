import type { Resource as ResourceRow } from '../../src/features/scheduling/entities.js';
import {
  MAX_HORIZON_DAYS,
  MAX_SLOT_MINUTES,
  RESOURCE_DEFAULTS,
} from '../../src/features/scheduling/resource-input.js';
import { currentExceptions } from '../../src/features/scheduling/resources.js';
import { builder, enumOf, snakeKeys } from '../builder.js';
import { connectionOf, pageArgs } from '../connection.js';
import { byId, type Context } from '../context.js';
import { ScheduleException, ScheduleExceptionInput, WeeklyHours, WeeklyHoursInput } from './hours.js';

const ABOUT = {
  name: 'What customers know it as. No two differ only in case or accents.',
  aliases: 'Other names that customers use for it.',
  extraReminderMinutes:
    'Up to two more reminders, each in minutes before the booking. None without reminderMinutes.',
  timezone: 'The zone of its hours and labels, such as America/Mexico_City.',
  slotMinutes: `How far apart its starts are, and how long a booking with no service lasts, from 5 to ${MAX_SLOT_MINUTES}.`,
  hours: 'When it is open each week. A day can have several openings.',
  noticeMinutes: 'How long before its start a customer can still book a slot.',
  horizonDays: `How many days ahead it can be booked, up to ${MAX_HORIZON_DAYS}.`,
  reminderMinutes: 'How long before a booking the customer is reminded. Null for no reminder.',
};

export const loadResource = byId(({ use, caller }, ids) => use.resources.byIds(caller, ids));

/** Those of them that still exist. */
export async function loadResources(context: Context, ids: string[]): Promise<ResourceRow[]> {
  return (await Promise.all(ids.map((id) => loadResource(context, id)))).filter((row) => row !== null);
}

const ZoneChange = enumOf('ZoneChange', "What upcoming bookings keep when their resource's zone changes.", {
  keep_local_time: 'One at 17:00 is still at 17:00, in the new zone.',
  keep_instant: 'Each is at the same moment, and reads as another time.',
});

export const Resource = builder.objectRef<ResourceRow>('Resource').implement({
  description: 'A person, room or machine that takes one booking at a time.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    name: t.exposeString('name', { description: ABOUT.name }),
    aliases: t.exposeStringList('aliases', { description: ABOUT.aliases }),
    timezone: t.exposeString('timezone', { description: ABOUT.timezone }),
    slotMinutes: t.exposeInt('slotMinutes', { description: ABOUT.slotMinutes }),
    hours: t.field({ type: [WeeklyHours], description: ABOUT.hours, resolve: ({ hours }) => hours }),
    exceptions: t.field({
      type: [ScheduleException],
      description: 'Closed days and special hours that are not over yet, in the order added.',
      resolve: currentExceptions,
    }),
    noticeMinutes: t.exposeInt('noticeMinutes', { description: ABOUT.noticeMinutes }),
    horizonDays: t.exposeInt('horizonDays', { description: ABOUT.horizonDays }),
    reminderMinutes: t.exposeInt('reminderMinutes', { nullable: true, description: ABOUT.reminderMinutes }),
    extraReminderMinutes: t.exposeIntList('extraReminderMinutes', {
      description: ABOUT.extraReminderMinutes,
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it was last changed.' }),
  }),
});

const ResourceConnection = connectionOf(Resource);

const ResourceInput = builder.inputType('ResourceInput', {
  description: 'A new resource.',
  fields: (t) => ({
    name: t.string({ required: true, description: ABOUT.name }),
    timezone: t.string({ required: true, description: ABOUT.timezone }),
    slotMinutes: t.int({ description: ABOUT.slotMinutes, defaultValue: RESOURCE_DEFAULTS.slot_minutes }),
    hours: t.field({ type: [WeeklyHoursInput], description: ABOUT.hours }),
    exceptions: t.field({ type: [ScheduleExceptionInput], description: 'Closed days and special hours.' }),
    noticeMinutes: t.int({
      description: ABOUT.noticeMinutes,
      defaultValue: RESOURCE_DEFAULTS.notice_minutes,
    }),
    horizonDays: t.int({ description: ABOUT.horizonDays, defaultValue: RESOURCE_DEFAULTS.horizon_days }),
    reminderMinutes: t.int({
      description: ABOUT.reminderMinutes,
      defaultValue: RESOURCE_DEFAULTS.reminder_minutes,
    }),
    aliases: t.stringList({ description: ABOUT.aliases }),
    extraReminderMinutes: t.intList({ description: ABOUT.extraReminderMinutes }),
  }),
});

const ResourcePatch = builder.inputType('ResourcePatch', {
  description: 'Changes to a resource. What is left out stays.',
  fields: (t) => ({
    name: t.string({ description: ABOUT.name }),
    timezone: t.string({
      description: `${ABOUT.timezone} With upcoming bookings it needs zoneChange.`,
    }),
    slotMinutes: t.int({ description: `${ABOUT.slotMinutes} Bookings keep the length that they have.` }),
    hours: t.field({ type: [WeeklyHoursInput], description: `${ABOUT.hours} It replaces the whole week.` }),
    noticeMinutes: t.int({ description: ABOUT.noticeMinutes }),
    horizonDays: t.int({ description: ABOUT.horizonDays }),
    reminderMinutes: t.int({ description: `${ABOUT.reminderMinutes} Reminders still to come follow it.` }),
    aliases: t.stringList({ description: ABOUT.aliases }),
    extraReminderMinutes: t.intList({ description: ABOUT.extraReminderMinutes }),
  }),
});

const resourceArg = { type: 'ID', required: true, description: "The resource's id or name." } as const;
export const keepBookingsArg = {
  type: 'Boolean',
  description:
    'Without it, a change that leaves upcoming bookings outside the hours is refused. With it they stay.',
} as const;

builder.queryFields((t) => ({
  resource: t.field({
    type: Resource,
    nullable: true,
    description: 'One resource.',
    args: { resource: t.arg(resourceArg) },
    resolve: (_, { resource }, { use, caller }) => use.resources.get(caller, resource),
  }),
  resources: t.field({
    type: ResourceConnection,
    description: 'Who and what can be booked.',
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.resources.list(caller, page),
  }),
}));

builder.mutationFields((t) => ({
  createResource: t.field({
    type: Resource,
    description: 'Creates a resource. Every agent with schedulesEnabled offers it at once.',
    args: { input: t.arg({ type: ResourceInput, required: true, description: 'The resource.' }) },
    resolve: (_, { input }, { use, caller }) => use.resources.create(caller, snakeKeys(input)),
  }),
  updateResource: t.field({
    type: Resource,
    description: 'Changes a resource. No booking is cancelled by it, or moved unasked.',
    args: {
      resource: t.arg(resourceArg),
      input: t.arg({ type: ResourcePatch, required: true, description: 'The changes.' }),
      zoneChange: t.arg({
        type: ZoneChange,
        description:
          'Needed when a new zone changes how upcoming bookings read. keepBookings alone is KEEP_INSTANT.',
      }),
      keepBookings: t.arg(keepBookingsArg),
    },
    resolve: (_, { resource, input, ...options }, { use, caller }) =>
      use.resources.update(caller, resource, snakeKeys(input), options),
  }),
  deleteResource: t.id({
    description: 'Deletes a resource that has no upcoming booking, and returns its id.',
    args: {
      resource: t.arg(resourceArg),
      withHistory: t.arg.boolean({
        description: 'Needed if it has past or cancelled bookings, which go with it.',
      }),
    },
    resolve: async (_, { resource, ...options }, { use, caller }) =>
      (await use.resources.delete(caller, resource, options)).id,
  }),
  addScheduleException: t.field({
    type: Resource,
    description: 'Closes a resource on some days, or gives it other hours on them.',
    args: {
      resource: t.arg(resourceArg),
      input: t.arg({
        type: ScheduleExceptionInput,
        required: true,
        description: 'The days and their hours.',
      }),
      keepBookings: t.arg(keepBookingsArg),
    },
    resolve: (_, { resource, input, ...options }, { use, caller }) =>
      use.resources.addException(caller, resource, input, options),
  }),
  removeScheduleException: t.field({
    type: Resource,
    description: "Gives an exception's days their usual hours again.",
    args: {
      resource: t.arg(resourceArg),
      exception: t.arg.id({ required: true, description: "The exception's id." }),
      keepBookings: t.arg(keepBookingsArg),
    },
    resolve: (_, { resource, exception, ...options }, { use, caller }) =>
      use.resources.removeException(caller, resource, exception, options),
  }),
}));
