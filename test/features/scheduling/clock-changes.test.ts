import fc from 'fast-check';
import { expect, test } from 'vitest';
import { freeStarts } from '../../../src/features/scheduling/free-times.js';
import { slotLabel } from '../../../src/features/scheduling/labels.js';
import { isOpenDuring, localDay, WEEKDAYS } from '../../../src/features/scheduling/schedule.js';

const slotsOn = (schedule, day) =>
  freeStarts(schedule, day, { minutes: schedule.slotMinutes, bufferMinutes: 0 }, []).starts;

const STEP = 5 * 60_000;
const DAY = 86_400_000;

/** Local dates on which the clocks change, or next to which they change at midnight. */
const CHANGES = [
  ['America/New_York', '2024-03-10', '2024-11-03'],
  ['Europe/Madrid', '2024-03-31', '2024-10-27'],
  ['America/St_Johns', '2024-03-10', '2024-11-03'],
  ['Australia/Lord_Howe', '2024-04-07', '2024-10-06'],
  ['Pacific/Chatham', '2024-04-07', '2024-09-29'],
  ['America/Santiago', '2024-04-06', '2024-09-08'],
  ['America/Havana', '2024-03-10', '2024-11-03'],
  ['America/Nuuk', '2024-03-30', '2024-10-26'],
  ['Africa/Cairo', '2024-04-26', '2024-10-31'],
  ['Antarctica/Troll', '2024-03-31', '2024-10-27'],
  // It skipped this whole day.
  ['Pacific/Apia', '2011-12-30'],
].flatMap(([zone, ...dates]) => dates.map((date) => ({ zone, date, ticks: watchClock(zone, date) })));

/** The oracle does no sums with offsets: it reads the clock every five minutes, and keeps the latest reading so far. */
function watchClock(timeZone, date) {
  const clock = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  const ticks = [];
  let reached = '';
  for (let instant = Date.parse(date) - 2 * DAY; instant < Date.parse(date) + 3 * DAY; instant += STEP) {
    const reading = clock.format(instant);
    if (reading > reached) reached = reading;
    ticks.push({ instant, reading, reached });
  }
  return ticks;
}

function expectedSlots(ticks, date, openings, slotMinutes) {
  const steps = slotMinutes / 5;
  return openings.flatMap(({ from, to }) => {
    const open = ticks.filter(({ reached }) => `${date} ${from}` <= reached && reached < `${date} ${to}`);
    return open
      .filter((_, index) => index % steps === 0 && open[index + steps - 1])
      .map(({ instant }) => instant);
  });
}

const clockText = (quarter) =>
  `${String(Math.floor(quarter / 4)).padStart(2, '0')}:${String((quarter % 4) * 15).padStart(2, '0')}`;

/** Most edges fall in the hours in which clocks change. */
const openings = fc
  .uniqueArray(fc.oneof(fc.nat(16), fc.integer({ min: 88, max: 96 }), fc.nat(96)), {
    minLength: 2,
    maxLength: 6,
  })
  .map((edges) => edges.sort((one, other) => one - other).map(clockText))
  .map((edges) => edges.flatMap((to, index) => (index % 2 ? [{ from: edges[index - 1], to }] : [])));

const weekly = (timezone, slotMinutes, hours, weekdays = WEEKDAYS) => ({
  name: 'Box',
  timezone,
  slotMinutes,
  hours: weekdays.flatMap((weekday) => hours.map((opening) => ({ weekday, ...opening }))),
  exceptions: [],
});

test('each date in the table does have a change of the clocks', () => {
  for (const { zone, date, ticks } of CHANGES) {
    expect(ticks.filter(({ reading }) => reading.startsWith(date)).length, `${zone} ${date}`).not.toBe(288);
  }
});

test('slots are those that someone watching the clock would count, and their labels differ', () => {
  const property = fc.property(
    fc.nat(CHANGES.length - 1),
    fc.constantFrom(-1, 0, 0, 0, 1),
    openings,
    fc.constantFrom(15, 20, 30, 45, 60, 90),
    fc.constantFrom('en', 'es'),
    (index, shift, hours, slotMinutes, language) => {
      const { zone, date, ticks } = CHANGES[index];
      const day = Date.parse(date) + shift * DAY;
      const weekday = new Date(day)
        .toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' })
        .toLowerCase();
      const schedule = weekly(zone, slotMinutes, hours.toReversed(), [weekday]);
      const slots = slotsOn(schedule, day);

      expect(slots).toEqual(
        expectedSlots(ticks, new Date(day).toISOString().slice(0, 10), hours, slotMinutes),
      );
      for (const start of slots) {
        expect(localDay(schedule, start)).toBe(day);
        expect(isOpenDuring(schedule, { start, end: start + slotMinutes * 60_000 })).toBe(true);
      }
      const labels = slots.slice(0, 12).map((start) => slotLabel(schedule, start, language, false));
      expect(new Set(labels).size).toBe(labels.length);
    },
  );
  fc.assert(property, { seed: 5, numRuns: 600 });
});

test('a repeated hour is offered twice, and its labels tell which is which', () => {
  const schedule = weekly('Europe/Madrid', 60, [{ from: '01:00', to: '04:00' }]);
  const labels = (date) =>
    slotsOn(schedule, Date.parse(date)).map((start) => slotLabel(schedule, start, 'es', false));
  expect(labels('2024-10-27')).toEqual([
    'domingo 27 oct 2024, 1:00',
    'domingo 27 oct 2024, 2:00 UTC+2',
    'domingo 27 oct 2024, 2:00 UTC+1',
    'domingo 27 oct 2024, 3:00',
  ]);
  expect(labels('2024-03-31')).toEqual(['domingo 31 mar 2024, 1:00', 'domingo 31 mar 2024, 3:00']);
});
