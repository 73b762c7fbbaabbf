import fc from 'fast-check';
import { expect, test } from 'vitest';
import { freeStarts } from '../../../src/features/scheduling/free-times.js';
import { quietSpanAt, reminderTimes } from '../../../src/features/scheduling/reminder-times.js';
import { sampleSlots } from '../../../src/features/scheduling/sample-slots.js';
import { WEEKDAYS } from '../../../src/features/scheduling/schedule.js';
import { diaryDay, freeByTheMinute, MINUTE, minutesAround, spansOf } from './minute-model.js';

/** An ordinary day, and days on which the clocks go forward and back: by an hour, by half of one, and at midnight. */
const DAYS = [
  ['America/Mexico_City', '2024-06-12'],
  ['Europe/Madrid', '2024-03-31'],
  ['Europe/Madrid', '2024-10-27'],
  ['Australia/Lord_Howe', '2024-10-06'],
  ['America/Santiago', '2024-04-06'],
  ['America/Santiago', '2024-09-08'],
].map(([zone, date]) => ({ zone, date, minutes: minutesAround(zone, date) }));

const everyDay = (hours) => WEEKDAYS.flatMap((weekday) => hours.map((one) => ({ weekday, ...one })));

test('free times are those that a walk through the day, minute by minute, finds', () => {
  let found = 0;
  const property = fc.property(fc.nat(DAYS.length - 1), diaryDay, (index, day) => {
    const { zone, date, minutes } = DAYS[index];
    const { hours, closure, slotMinutes, service } = day;
    const busy = spansOf(minutes, day.busy);
    const closures = closure ? [{ from: date, to: date, hours: closure }] : [];
    const schedule = { timezone: zone, slotMinutes, hours: everyDay(hours), exceptions: [], closures };
    const need = service ? { ...service, shortestMinutes: 10 } : { minutes: slotMinutes, bufferMinutes: 0 };

    const { starts } = freeStarts(schedule, Date.parse(date), need, busy);
    expect(starts).toEqual(freeByTheMinute(minutes, { ...day, busy }));
    found += starts.length;
  });
  fc.assert(property, { seed: 15, numRuns: 400 });
  expect(found).toBeGreaterThan(2000);
});

test('a sample prefers the times that leave no useless gap', () => {
  const day = Date.parse('2024-06-12');
  const at = (clock) => Date.parse(`2024-06-12T${clock}Z`);
  const hours = everyDay([{ from: '09:00', to: '12:00' }]);
  const schedule = { timezone: 'UTC', slotMinutes: 30, hours, exceptions: [] };
  const busy = [
    { start: at('09:15'), end: at('09:45') },
    { start: at('11:15'), end: at('12:00') },
  ];
  const free = freeStarts(schedule, day, { minutes: 30, bufferMinutes: 0, shortestMinutes: 30 }, busy);

  expect(free.starts).toEqual(['09:45', '10:00', '10:30', '10:45'].map(at));
  const picked = sampleSlots([{ resource: 'Box', day, ...free }], 2).flatMap(({ starts }) => starts);
  expect(picked.sort()).toEqual(['09:45', '10:45'].map(at));
});

const NIGHT = { from: '21:00', to: '08:00' };

test.each([
  ['waits for the morning', '11:00', [240, 1440], ['11 11:00', '12 08:00']],
  ['goes the evening before an early booking', '08:00', [60], ['11 20:30']],
  ['joins another that waits too', '12:00', [300, 360, 60], ['12 08:00', '12 11:00']],
])('a reminder in the quiet hours %s', (_, start, [reminderMinutes, ...extraReminderMinutes], expected) => {
  const resource = { timezone: 'UTC', reminderMinutes, extraReminderMinutes };
  const times = reminderTimes(resource, NIGHT, Date.parse(`2024-06-12T${start}Z`));
  expect(times.map((time) => new Date(time).toISOString().slice(8, 16).replace('T', ' '))).toEqual(expected);
});

test('no reminder is due in the quiet hours or after the start, whatever the clocks do', () => {
  const property = fc.property(
    fc.nat(DAYS.length - 1),
    fc.nat(4319),
    fc.array(fc.integer({ min: 1, max: 2880 }), { minLength: 1, maxLength: 3 }),
    fc.constantFrom(
      NIGHT,
      { from: '00:00', to: '07:30' },
      { from: '14:00', to: '16:00' },
      { from: '22:00', to: '24:00' },
    ),
    (index, minute, [reminderMinutes, ...extraReminderMinutes], quiet) => {
      const { zone: timeZone, minutes } = DAYS[index];
      const start = minutes[minute].instant;
      for (const time of reminderTimes(
        { timezone: timeZone, reminderMinutes, extraReminderMinutes },
        quiet,
        start,
      )) {
        const clock = new Date(time).toLocaleTimeString('sv', { timeZone, timeStyle: 'short' });
        const inside = [quiet.from <= clock, clock < quiet.to];
        expect(quiet.from < quiet.to ? inside.every(Boolean) : inside.some(Boolean), clock).toBe(false);
        expect(time).toBeLessThan(start);
      }
      expect(quietSpanAt(quiet, timeZone, start)?.end ?? start + MINUTE).toBeGreaterThan(start);
    },
  );
  fc.assert(property, { seed: 15, numRuns: 400 });
});
