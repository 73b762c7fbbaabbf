import { z } from 'zod';
import { filledText, says, timeZone } from '../../platform/input.js';
import { type Issue, issueAt } from '../../sdk/problem.js';
import { type Hours, minutesOf, type Schedule, WEEKDAYS } from './schedule.js';

export const MAX_RESOURCES = 100;
export const MAX_EXCEPTIONS = 200;
export const MAX_SLOT_MINUTES = 1440;
export const MAX_HORIZON_DAYS = 730;
export const MAX_BUFFER_MINUTES = 480;
const MAX_ALIASES = 20;
const MAX_OPENINGS_A_DAY = 24;
export const MAX_LEAD_MINUTES = 30 * 1440;

export const RESOURCE_DEFAULTS = {
  slot_minutes: 30,
  notice_minutes: 0,
  horizon_days: 365,
  reminder_minutes: 1440,
};

export const clock = z
  .string()
  .trim()
  .regex(
    /^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/,
    says('bad_time_of_day', 'must be a time of day from "00:00" to "24:00", such as "09:30"'),
  )
  .transform((text) => text.padStart(5, '0'));

export const hours = z.strictObject({ from: clock, to: clock });
export const weeklyHours = z.array(hours.extend({ weekday: z.enum(WEEKDAYS) })).max(7 * MAX_OPENINGS_A_DAY);
export const date = z.iso.date(says('bad_date', 'must be a real date, written like 2027-03-20'));

/** Days on which a resource is closed, or has special hours. */
export const exceptionInput = z
  .strictObject({
    from: date,
    to: date.nullish(),
    hours: z.array(hours).max(MAX_OPENINGS_A_DAY).nullish(),
    note: filledText(200).nullish(),
  })
  .refine(({ from, to }) => !to || from <= to, {
    path: ['to'],
    message: says('ends_before_start', 'must not be before from'),
  });
export type ExceptionInput = z.output<typeof exceptionInput>;

export const shortName = filledText(100).transform((name) => name.replace(/\s+/g, ' '));
export const aliases = z.array(shortName).max(MAX_ALIASES).describe('Other names that customers use.');
export const resourceNames = z
  .array(filledText(200))
  .max(MAX_RESOURCES)
  .describe('By id or name. With none, it is for all of them.');
const leadMinutes = z.int().min(1).max(MAX_LEAD_MINUTES);

const fields = {
  name: shortName,
  aliases,
  timezone: timeZone,
  slot_minutes: z.int().min(5).max(MAX_SLOT_MINUTES),
  hours: weeklyHours,
  notice_minutes: z.int().min(0).max(MAX_LEAD_MINUTES),
  horizon_days: z.int().min(1).max(MAX_HORIZON_DAYS),
  reminder_minutes: leadMinutes.nullable(),
  extra_reminder_minutes: z.array(leadMinutes).max(2),
};

export const resourcePatch = z.strictObject(fields).partial();

export const resourceInput = z.strictObject({
  ...fields,
  slot_minutes: fields.slot_minutes.default(RESOURCE_DEFAULTS.slot_minutes),
  aliases: aliases.default([]),
  hours: fields.hours.default([]),
  extra_reminder_minutes: fields.extra_reminder_minutes.default([]),
  exceptions: z.array(exceptionInput).max(MAX_EXCEPTIONS).default([]),
  notice_minutes: fields.notice_minutes.default(RESOURCE_DEFAULTS.notice_minutes),
  horizon_days: fields.horizon_days.default(RESOURCE_DEFAULTS.horizon_days),
  reminder_minutes: fields.reminder_minutes.default(RESOURCE_DEFAULTS.reminder_minutes),
});

/** What is wrong with a list of hours as a whole, given the length of a slot. */
export function hoursIssues(
  list: (Hours & { weekday?: string })[],
  slotMinutes: number,
  path: string,
): Issue[] {
  return list.flatMap(({ weekday, from, to }, index) => {
    const at = `${path}[${index}]`;
    const params = { hours: `${from}-${to}`, minutes: slotMinutes };
    if (to <= from) {
      return issueAt(
        at,
        'hours_reversed',
        '{hours} must end after it starts; split a night at "24:00" into two days',
        params,
      );
    }
    if (minutesOf(to) - minutesOf(from) < slotMinutes) {
      return issueAt(at, 'hours_too_short', '{hours} is shorter than one slot of {minutes} minutes', params);
    }
    const clash = list
      .slice(0, index)
      .find((other) => other.weekday === weekday && other.from < to && from < other.to);
    if (!clash) return [];
    const other = `${clash.from}-${clash.to}`;
    return issueAt(at, 'hours_overlap', '{hours} overlaps {other} on the same day', { ...params, other });
  });
}

/** What is wrong with a resource's weekly hours and with those of its exceptions. */
export function scheduleIssues({ hours, exceptions, slotMinutes }: Schedule): Issue[] {
  return [
    ...hoursIssues(hours, slotMinutes, 'hours'),
    ...exceptions.flatMap((one, index) => hoursIssues(one.hours, slotMinutes, `exceptions[${index}].hours`)),
  ];
}
