// FUZZ_RUNS=1000000 FUZZ_SEED=7 runs it for longer, on other cases.
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { MAX_READ, read } from '../../../src/engine/language/read.js';
import { context, message, repeated } from './random-messages.js';
import { CLINIC } from './summary.js';

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 20), numRuns: Number(process.env.FUZZ_RUNS ?? 3000) };

const CLOCK = /^([01]\d|2[0-3]):[0-5]\d$/;
const isDay = (day) => /^\d{4}-\d\d-\d\d$/.test(day) && DateTime.fromISO(day, { zone: 'utc' }).isValid;

function isReal({ days, weekday, times, hours }) {
  return (
    (!days || (isDay(days.from) && isDay(days.to) && days.from <= days.to)) &&
    (weekday === null || (weekday >= 1 && weekday <= 7)) &&
    times.every((time) => CLOCK.test(time)) &&
    (!hours ||
      (CLOCK.test(hours.from) && (CLOCK.test(hours.to) || hours.to === '24:00') && hours.from < hours.to))
  );
}

test('whatever is typed, the reader does not throw, and gives only real days and times', {
  timeout: 90_000 + RUNS.numRuns * 10,
}, () => {
  let dated = 0;
  fc.assert(
    fc.property(message, context, (text, given) => {
      const { when, not, old } = read(text, { ...CLINIC, ...given });
      const all = [...when, ...not, ...old];
      if (all.length > 0) dated++;
      expect(all.filter((one) => !isReal(one))).toEqual([]);
    }),
    RUNS,
  );
  expect(dated, 'The cases must reach the grammar').toBeGreaterThan(RUNS.numRuns / 3);
});

test('a text that repeats itself gives real days and times, whatever stands in its unread middle', {
  timeout: 90_000 + RUNS.numRuns * 10,
}, () => {
  fc.assert(
    fc.property(repeated, message, context, (unit, middle, given) => {
      const end = ''.padEnd(MAX_READ / 2, unit);
      const around = (text) => read(end + text + end, { ...CLINIC, ...given });
      const reading = around(''.padEnd(15_000, middle || ' '));
      expect(reading).toEqual(around(' '));
      expect([...reading.when, ...reading.not, ...reading.old].filter((one) => !isReal(one))).toEqual([]);
    }),
    { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 30) },
  );
});
