import fc from 'fast-check';
import { expect, test } from 'vitest';
import { historyWindow } from '../../src/engine/history.js';

const round = fc.record({ calls: fc.integer({ min: 1, max: 6 }), run: fc.nat(6) });
const pastTurn = fc.record({ rounds: fc.array(round, { maxLength: 5 }), silent: fc.boolean() });

function stepsOf(rounds) {
  return rounds.flatMap(({ calls, run }, at) => {
    const ids = Array.from({ length: calls }, (_, index) => `${at}.${index}`);
    const results = ids.slice(0, run).map((callId) => ({ type: 'tool', callId, result: callId }));
    return [{ type: 'model', text: '', calls: ids.map((id) => ({ id })) }, ...results];
  });
}

test('the window is the newest whole turns within 20 messages, with every call followed by its result', () => {
  fc.assert(
    fc.property(fc.array(pastTurn, { minLength: 1, maxLength: 25 }), (shapes) => {
      const turns = shapes.map(({ rounds, silent }, age) => ({
        input: `${age}`,
        steps: stepsOf(rounds),
        replies: silent ? [] : [{ text: 'reply' }],
      }));
      const window = historyWindow(turns);
      const ages = window.filter(({ role }) => role === 'user').map(({ text }) => Number(text));

      expect(window.length).toBeLessThanOrEqual(20);
      expect(window[0].role).toBe('user');
      expect(ages.toReversed()).toEqual(ages.map((_, age) => age));
      if (ages.length < turns.length) expect(window.length).toBeGreaterThan(18);
      const owed = [];
      for (const message of window) {
        if (message.role === 'tool') expect(message.callId).toBe(owed.shift());
        else expect(owed).toEqual([]);
        owed.push(...(message.calls ?? []).map(({ id }) => id));
      }
      expect(owed).toEqual([]);
    }),
    { seed: 3, numRuns: 300 },
  );
});
