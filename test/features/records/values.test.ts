import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeFormulas, unescapeFormulas } from '../../../src/core/csv/formulas.js';
import { readDate, readMoment } from '../../../src/features/records/dates.js';
import { readNumber } from '../../../src/features/records/numbers.js';
import { readValue } from '../../../src/features/records/values.js';
import { unambiguousNumber } from '../../../src/sdk/typed-number.js';

const SEEDED = { seed: 20_270_320, numRuns: 500 };

/** The reading, or nothing if the text is refused for being ambiguous. */
function unlessAmbiguous(read) {
  try {
    return read();
  } catch (error) {
    if (!error.problem?.code.startsWith('ambiguous_')) throw error;
    return undefined;
  }
}

test('a number in any locale is read rightly or called ambiguous, and always rightly with its mark', () => {
  const locales = fc.constantFrom(
    ['en-US', 'point'],
    ['en-IN', 'point'],
    ['de-CH', 'point'],
    ['de-DE', 'comma'],
    ['fr-FR', 'comma'],
    ['sv-SE', 'comma'],
  );
  fc.assert(
    fc.property(fc.integer(), fc.nat(4), locales, (digits, places, [locale, decimal]) => {
      const number = digits / 10 ** places;
      const text = number.toLocaleString(locale, { maximumFractionDigits: 4 });
      expect(readNumber(text, { decimal })).toBe(number);
      expect([number, undefined]).toContain(unlessAmbiguous(() => readNumber(text, {})));
    }),
    SEEDED,
  );
});

test('an exported number needs no help to be read', () => {
  const numbers = fc.oneof(
    fc.double({ min: -1e15, max: 1e15, noNaN: true }),
    fc.integer({ min: -1e6, max: 1e6 }).map((n) => n / 1000),
  );
  fc.assert(
    fc.property(numbers, (number) => readNumber(unambiguousNumber(number), {}) === number),
    SEEDED,
  );
});

test('a date in either order is read rightly or called ambiguous, and with a named month always rightly', () => {
  const dates = fc.date({ min: new Date('1900-01-01'), max: new Date('2100-01-01'), noInvalidDate: true });
  fc.assert(
    fc.property(
      dates,
      fc.constantFrom(['es-MX', 'dmy'], ['en-GB', 'dmy'], ['en-US', 'mdy']),
      (date, [locale, date_order]) => {
        const iso = date.toISOString().slice(0, 10);
        const written = (dateStyle?) => date.toLocaleDateString(locale, { timeZone: 'UTC', dateStyle });
        expect(readDate(written(), { date_order })).toBe(iso);
        expect([iso, undefined]).toContain(unlessAmbiguous(() => readDate(written(), {})));
        for (const style of ['medium', 'full']) expect(readDate(written(style), {})).toBe(iso);
      },
    ),
    SEEDED,
  );
});

test.for(['', '-', '1,23,4', '1.2.3', '12%', '0x10', '1 2', 'NaN', '--1'])('%j is no number', (text) => {
  expect(() => readNumber(text, {})).toThrow('is not a number');
});

test.for([
  ['2027-03-20T10:00:00.5+0530', '2027-03-20T04:30:00.500Z'],
  ['20/03/2027 12:05 a. m.', '2027-03-19T23:05:00.000Z'],
  ['July 1st, 2027 at 12:00 PM', '2027-07-01T10:00:00.000Z'],
])('the moment %s is %s in Madrid', ([text, expected]) => {
  expect(readMoment(text, { timezone: 'Europe/Madrid' })).toBe(expected);
});

test.for([
  ['2027-03-28 02:30', 'does not exist'],
  ['2027-10-31 02:30', 'comes twice'],
  ['2027-03-20', 'has no time of day'],
  ['2027-03-20 25:00', 'is not a real time'],
])('the moment %s is refused in Madrid: it %s', ([text, message]) => {
  expect(() => readMoment(text, { timezone: 'Europe/Madrid' })).toThrow(message);
});

test('escaped text starts no formula wherever it is cut, and is restored exactly', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...`=+-@'"; \t\na`) }), (text) => {
      for (const piece of escapeFormulas(text).split(/[;\t\n]/)) expect(piece).not.toMatch(/^[ "]*[=+@-]/);
      expect(unescapeFormulas(escapeFormulas(text))).toBe(text);
    }),
    SEEDED,
  );
});

test.for([
  ['select', '¡ａ-!', 'A-'],
  ['select', 'a+.', 'A+'],
  ['number', '１２．５', 12.5],
  ['number', '($1,234.50)', -1234.5],
  ['boolean', 'No.', false],
])('a %s typed as %s is %j', ([type, text, expected]) => {
  expect(readValue({ type, options: ['A', 'A+', 'A-'] }, text, {})).toBe(expected);
});
