import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MatchBudget } from '../../src/engine/budget.js';
import { compileRegex } from '../../src/engine/regex/compile.js';
import { compileRule, explainRules, firstMatch } from '../../src/engine/rules.js';

const matches = async (type, pattern, text) =>
  (await firstMatch([compileRule({ type, pattern, response: '' })], text, new MatchBudget())) === 0;

test.for([
  ['exact', 'hola', '¡Holá! 👋', true],
  ['exact', 'buenos días', ' BUENOS   DIAS. ', true],
  ['exact', 'hola', 'hola, quiero una cita', false],
  ['exact', ['sí', 'ok'], 'Ok', true],
  ['exact', '1', '1️⃣', true],
  ['exact', "i'm here", 'I’m here', true],
  ['exact', '👍', ' 👍 ', true],
  ['exact', '👍', '👎', false],
  ['exact', '?', 'qué?', false],
  ['exact', '👍', '👍🏽', true],
  ['exact', 'A+', 'a-', false],
  ['exact', 'AB+', '¡ab+!', true],
  ['exact', '-5', '5', false],
  ['exact', 'hola', '-hola-', true],
  ['contains', 'c++', 'como estas', false],
  ['exact', 'はは', 'ぱぱ', false],
  ['contains', '?', 'qué?', true],
  ['contains', 'cita', 'mis citas', true],
  ['contains', 'cita', 'felicitaciones', false],
  ['contains', 'cita', 'felicitaciones por la (cita)', true],
  ['contains', 'nana', 'mañana', false],
  ['contains', ['precio', 'producto'], 'El PRODUCTO, ¿qué precio tiene?', true],
  ['contains', ['precio', 'producto'], 'el precio', false],
  ['contains', '予約', '明日の予約をしたい', true],
  ['contains', 'จอง', 'ฉันต้องการจองคิว', true],
  ['contains', 'a.c', 'abc', false],
  ['starts_with', 'ayuda', '¿Ayúdame?', true],
  ['starts_with', ['ayuda', 'help'], 'necesito ayuda', false],
  ['regex', '^(hola|buenos días)', 'Buenos dias, doctor', true],
  ['regex', '^hola', '¡hola!', false],
  ['regex', '\\?$', 'abren hoy?', true],
  ['regex', '^\\S+$', 'two words', false],
  ['regex', '^[à-ú]+$', 'éa', true],
  ['regex', '^[à-ú]+$', 'b', false],
  ['regex', '^a[ñ-]o$', 'AÑO', true],
])('%s %j on %j is %s', async ([type, pattern, text, expected]) => {
  expect(await matches(type, pattern, text)).toBe(expected);
});

describe('a regex', () => {
  test.for([
    ['(?<=a)b', /lookbehind/],
    ['(a)\\1', /backreferences/],
    ['(', /not a valid regex/],
    ['(\\w{1,999}){1}x{999}y{999}', /too complex/],
  ])('such as %s is refused with the reason', ([pattern, reason]) => {
    expect(compileRegex(pattern).message).toMatch(reason);
  });

  test('that would backtrack for ever ends', async () => {
    expect(await matches('regex', '^(a+)+$', `${'a'.repeat(16_000)}!`)).toBe(false);
  });
});

const word = fc.stringMatching(/^[a-z]{1,6}$/);
const phrase = fc.array(word, { minLength: 1, maxLength: 3 });
const edge = fc.string({ unit: fc.constantFrom('¡', '!', '¿', '?', '.', ' ', '👋', '❤️', '\n') });

test('case, accents, spaces and surrounding symbols never change a match', async () => {
  const dress = (letter, way) =>
    [letter, letter.toUpperCase(), `${letter}\u0301`, `${letter}\u0303`.normalize('NFC')][way % 4];
  await fc.assert(
    fc.asyncProperty(
      phrase,
      edge,
      edge,
      fc.infiniteStream(fc.nat()),
      fc.constantFrom('exact', 'contains', 'starts_with'),
      async (words, before, after, ways, type) => {
        const dressed = words.map((one) =>
          [...one].map((letter) => dress(letter, ways.next().value)).join(''),
        );
        const typed = `${before}${dressed.join('  ')}${after}`;
        return (await matches(type, words.join(' '), typed)) && matches(type, typed, words.join(' '));
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('the explanation agrees with the rule that answers', async () => {
  const short = fc.stringMatching(/^[ab]{1,2}$/);
  const rule = fc.record({
    type: fc.constantFrom('exact', 'contains', 'starts_with', 'regex'),
    pattern: fc.array(short, { minLength: 1, maxLength: 2 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(rule), fc.array(short), async (rules, words) => {
      const compiled = rules.map((one) => compileRule({ ...one, response: '' }));
      const text = words.join(' ');
      const verdicts = await explainRules(compiled, text, new MatchBudget());
      return (
        verdicts.findIndex(({ matched }) => matched) === (await firstMatch(compiled, text, new MatchBudget()))
      );
    }),
    { seed: 2 },
  );
});
