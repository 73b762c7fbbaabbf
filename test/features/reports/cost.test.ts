import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Calls, costsOf, priced } from '../../../src/features/reports/cost.js';

const calls = fc.record<Calls>({
  purpose: fc.constantFrom('chat', 'background', 'test', 'check'),
  provider: fc.constantFrom('priced', 'unpriced'),
  model: fc.constant('small'),
  inputTokens: fc.nat(1e7),
  outputTokens: fc.nat(1e7),
  uncounted: fc.constantFrom(0, 0, 0, 1),
});
const list = (currency: string, input = 2, output = 8) => ({
  currency,
  prices: [{ provider: 'priced', model: 'small', input, output }],
});
const ONE: Calls = {
  purpose: 'chat',
  provider: 'priced',
  model: 'small',
  inputTokens: 1e6,
  outputTokens: 0,
  uncounted: 0,
};

test('a cost is known only if every call but those of tests has a price and a count', () => {
  fc.assert(
    fc.property(fc.array(calls, { maxLength: 5 }), (rows) => {
      const real = rows.filter(({ purpose }) => purpose === 'chat' || purpose === 'background');
      const { cost } = costsOf(rows.map((row) => priced(row, list('USD'))));
      if (real.some((row) => row.provider === 'unpriced' || row.uncounted > 0)) expect(cost).toBeNull();
      else
        expect(cost).toBeCloseTo(
          real.reduce((sum, row) => sum + 2 * row.inputTokens + 8 * row.outputTokens, 0) / 1e6,
          5,
        );
    }),
    { seed: 17 },
  );
});

test('a free model costs nothing even uncounted, and two currencies are not added up', () => {
  expect(priced({ ...ONE, uncounted: 3 }, list('USD', 0, 0)).cost).toBe(0);
  expect(costsOf([priced(ONE, list('USD')), priced(ONE, list('MXN'))])).toMatchObject({
    cost: null,
    knownCost: null,
    currency: null,
  });
});
