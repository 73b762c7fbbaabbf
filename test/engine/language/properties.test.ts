import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_READ, read } from '../../../src/engine/language/read.js';
import { judge, loadSet } from '../../bench/understanding/reader-score.mjs';
import { CLINIC, summary } from './summary.js';

const RUNS = { seed: 16, numRuns: 2000 };
const FOLDER = 'test/bench/understanding/messages';
const labelled = readdirSync(FOLDER).flatMap((name) => loadSet(`${FOLDER}/${name}`));

const word = fc.constantFrom(...new Set<string>(labelled.flatMap(({ text }) => text.split(' '))));
const figure = fc.oneof(fc.nat(40), fc.nat(99_999)).map(String);
const piece = fc.oneof(
  { arbitrary: word, weight: 8 },
  { arbitrary: figure, weight: 2 },
  fc.constantFrom(...'/-:.,?'),
  fc.string({ unit: 'binary', maxLength: 3 }),
);
const message = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(' '));
const now = fc.date({ min: new Date('2024-01-01'), max: new Date('2040-01-01'), noInvalidDate: true });

test('every labelled message is read as labelled', () => {
  expect(labelled.length).toBeGreaterThan(800);
  expect(labelled.filter((row) => judge(read, row).all !== 'right').map(({ text }) => text)).toEqual([]);
});

test('any message gives real days, real times and a pick within the list', () => {
  const expects = fc.constantFrom(undefined, 'name', 'number', 'date', 'time', 'choice');
  const offered = fc.subarray([
    { day: '2027-03-11', time: '09:00' },
    { names: ['Ana López'] },
    { day: '2027-03-12' },
  ]);
  const locale = fc.constantFrom('es-MX', 'en-US');
  fc.assert(
    fc.property(message, fc.record({ now, expects, offered, locale }), (text, context) => {
      const { when, not, old, pick, number } = read(text, { ...CLINIC, ...context });
      for (const { days, times, hours } of [...when, ...not, ...old]) {
        expect(days ?? hours ?? times[0]).toBeDefined();
        if (days)
          expect([days.from, days.to].map((day) => new Date(day).toISOString().slice(0, 10)).sort()).toEqual([
            days.from,
            days.to,
          ]);
        for (const time of [...times, hours?.from ?? '00:00'])
          expect(time).toMatch(/^([01]\d|2[0-3]):[0-5]\d$/);
        if (hours) expect(hours.from < hours.to && hours.to <= '24:00').toBe(true);
      }
      if (typeof pick === 'number') expect(context.offered[pick]).toBeDefined();
      expect(number === null || Number.isFinite(number)).toBe(true);
    }),
    RUNS,
  );
});

test('a yes with a "but" or a question is never sure', () => {
  const yes = fc.constantFrom('sí', 'dale', 'ok', 'yes');
  fc.assert(
    fc.property(yes, fc.constantFrom('pero', 'but', '?'), message, (first, doubt, rest) => {
      expect(read(`${first} ${doubt} ${rest}`, CLINIC).answer).not.toBe('yes');
    }),
    RUNS,
  );
});

test('a date and time that are written out are read back, on any day', () => {
  fc.assert(
    fc.property(
      now,
      fc.integer({ min: 2, max: 300 }),
      fc.integer({ min: 13 * 12, max: 23 * 12 }),
      fc.constantFrom('es-ES', 'en-US', 'en-GB'),
      fc.constantFrom('long', 'numeric'),
      (today, ahead, step, locale, month) => {
        const date = new Date(today.getTime() + ahead * 86_400_000);
        const time = new Date(step * 5 * 60_000).toISOString().slice(11, 16);
        const text = `${date.toLocaleDateString(locale, { timeZone: 'UTC', weekday: 'long', day: 'numeric', month })} ${time}`;
        const day = date.toISOString().slice(0, 10);
        const { when, unread } = read(text, { now: today, timezone: 'UTC', locale });
        expect({ when, unread }).toMatchObject({
          when: [{ days: { from: day, to: day }, times: [time] }],
          unread: [],
        });
      },
    ),
    { ...RUNS, numRuns: 300 },
  );
});

test('of a long message only the ends are read, and it is never sure', () => {
  const filler = 'bla '.repeat(MAX_READ);
  expect(summary(`hola ${filler} el lunes ${filler} es urgente`, ['wants', 'when', 'unread'])).toBe(
    'emergency,greeting; unread …',
  );
  expect(read('sí '.repeat(5000), CLINIC).answer).toBeNull();
});
