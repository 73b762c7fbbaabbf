import type * as schedule from '../../src/features/scheduling/schedule.js';
import { builder, enumOf } from '../builder.js';

export const ABOUT = {
  weekday: 'The day of the week.',
  opens: 'When it opens, such as "09:00". The first slot starts then.',
  closes: 'When it closes, up to "24:00". The last slot is over by then.',
  firstDay: 'The first day, such as "2027-12-24".',
  lastDay: 'The last day, which is included.',
  hours: 'The hours of each of these days. With none it is closed.',
  note: 'Why, for staff. Customers are not shown it.',
};

const Weekday = enumOf<schedule.Weekday>('Weekday', "A day of the week, in the resource's time zone.", {
  monday: 'Monday.',
  tuesday: 'Tuesday.',
  wednesday: 'Wednesday.',
  thursday: 'Thursday.',
  friday: 'Friday.',
  saturday: 'Saturday.',
  sunday: 'Sunday.',
});

export const Hours = builder.objectRef<schedule.Hours>('Hours').implement({
  description: 'One opening within a day.',
  fields: (t) => ({
    from: t.exposeString('from', { description: ABOUT.opens }),
    to: t.exposeString('to', { description: ABOUT.closes }),
  }),
});

export const HoursInput = builder.inputType('HoursInput', {
  description: 'One opening within a day.',
  fields: (t) => ({
    from: t.string({ required: true, description: ABOUT.opens }),
    to: t.string({ required: true, description: ABOUT.closes }),
  }),
});

export const WeeklyHours = builder.objectRef<schedule.WeeklyHours>('WeeklyHours').implement({
  description: 'An opening that comes every week.',
  fields: (t) => ({
    weekday: t.expose('weekday', { type: Weekday, description: ABOUT.weekday }),
    from: t.exposeString('from', { description: ABOUT.opens }),
    to: t.exposeString('to', { description: ABOUT.closes }),
  }),
});

export const WeeklyHoursInput = builder.inputType('WeeklyHoursInput', {
  description: 'An opening that comes every week.',
  fields: (t) => ({
    weekday: t.field({ type: Weekday, required: true, description: ABOUT.weekday }),
    from: t.string({ required: true, description: ABOUT.opens }),
    to: t.string({ required: true, description: ABOUT.closes }),
  }),
});

export const ScheduleException = builder
  .objectRef<schedule.ScheduleException>('ScheduleException')
  .implement({
    description: 'Days on which the weekly hours do not hold. Where two overlap, the one added last holds.',
    fields: (t) => ({
      id: t.exposeID('id', { description: 'It never changes.' }),
      from: t.exposeString('from', { description: ABOUT.firstDay }),
      to: t.exposeString('to', { description: ABOUT.lastDay }),
      hours: t.field({ type: [Hours], description: ABOUT.hours, resolve: ({ hours }) => hours }),
      note: t.exposeString('note', { nullable: true, description: ABOUT.note }),
    }),
  });

export const ScheduleExceptionInput = builder.inputType('ScheduleExceptionInput', {
  description: 'Closed days, or days with special hours.',
  fields: (t) => ({
    from: t.string({ required: true, description: ABOUT.firstDay }),
    to: t.string({ description: `${ABOUT.lastDay} The first, if left out.` }),
    hours: t.field({ type: [HoursInput], description: ABOUT.hours }),
    note: t.string({ description: ABOUT.note }),
  }),
});
