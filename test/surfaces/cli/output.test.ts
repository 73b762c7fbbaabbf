import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonText, plain, table } from '../../../src/surfaces/cli/output.js';

const PIECES = [
  '\u001b',
  '[',
  ']',
  '2J',
  '\u0007',
  '\u009b',
  '\u009d',
  '\r',
  '\n',
  '\b',
  '\u007f',
  '\u202e',
  'ñ',
  '👩‍⚕️',
  ' ',
];
const text = fc.string({
  unit: fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'binary', maxLength: 1 })),
});
const CONTROL = /[^\P{Cc}\n\t]|\u202e/u;

test('no text gets a control character out, adds a row to a table, or changes as JSON', () => {
  fc.assert(
    fc.property(text, (written) => {
      const drawn = table([written], (said) => ({ said }), '');
      for (const shown of [plain(written), drawn, jsonText(written)]) expect(shown).not.toMatch(CONTROL);
      expect(drawn.split('\n')).toHaveLength(2);
      expect(JSON.parse(jsonText(written))).toBe(written);
    }),
    { seed: 8, numRuns: 500 },
  );
});

test('columns line up beside wide characters, and a long cell is cut', () => {
  const drawn = table(['👋', '予約', 'n\u0303', 'x'.repeat(500)], (said) => ({ said, end: '|' }), '');
  const [, wave, booking, letter, long] = drawn.split('\n');
  expect([wave, booking, letter].map((line) => line.match(/ +/)[0].length)).toEqual([71, 69, 72]);
  expect(long).toBe(`${'x'.repeat(70)}…  |`);
});
