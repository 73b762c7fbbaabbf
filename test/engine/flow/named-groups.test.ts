import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MatchBudget } from '../../../src/engine/budget.js';
import { groupsIn } from '../../../src/engine/regex/match.js';
import { chat } from './chat.js';
import { always, anywhere, flowOf, is, say, when } from './nodes.js';

test('the edge that is taken keeps its groups as they were spelt, and unsets one that took nothing', async () => {
  const { send } = chat(
    flowOf(
      say('ask', [
        when('ask', 'reply', 'matches', ['^nadie$', '^soy (?<name>[^,]+)(, de (?<town>.+))?$']),
        when('ask', 'reply', 'matches', '(?<passed_over>soy)'),
      ]),
    ),
  );
  await send('Hola');
  expect((await send('  SOY   Íñigo Núñez, de León')).state.variables).toEqual({
    name: 'Íñigo Núñez',
    town: 'León',
  });
  expect((await send('Soy Zoë')).state.variables).toEqual({ name: 'Zoë' });
  expect((await send('nadie')).state.variables).toEqual({ name: 'Zoë' });
});

test("a global node's condition keeps its groups too", async () => {
  const tracking = say('track', [always('$return')], { text: 'Looking for {{code}}.' });
  const { send } = chat(flowOf(say('hi'), anywhere(is('reply', 'matches', 'order (?<code>\\w+)'), tracking)));
  expect((await send('Where is order AB12?')).texts[0]).toBe('Looking for AB12.');
});

test('a group is found in the original, whatever folding does to the text around it and in it', async () => {
  const letters = ['a', 'É', 'e\u0301', 'İ', 'Σ', '한', '\u1112\u1161', '😀'];
  const textOf = (pieces) => fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));
  const any = textOf([...letters, ' ', '\n', '\u200b', '👍🏽']);
  await fc.assert(
    fc.asyncProperty(any, any, any, async (before, middle, after) => {
      const inside = `Ñ${middle}e\u0301`;
      const budget = new MatchBudget();
      expect(await budget.run(groupsIn('<(?<inside>.+)>', `${before}<${inside}>${after}`, budget))).toEqual([
        ['inside', inside],
      ]);
    }),
  );
});
