import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rank } from '../../../src/engine/lookup/rank.js';
import { wishesIn } from '../../../src/engine/shop/wishes.js';

const ITEMS = [
  'Gorra',
  'Remera azul',
  'Remera negra',
  'Air Max 90',
  'Pantalón corto',
  'Coffee beans 1 kg',
].map((name, index) => ({ id: String(index), name, code: `SKU-${index}${index}` }));

test('a list of products gives each one with its own quantity, however it is written', () => {
  const line = fc.record({
    item: fc.constantFrom(...ITEMS),
    quantity: fc.integer({ min: 1, max: 999 }),
    byCode: fc.boolean(),
    form: fc.constantFrom('N P', 'N x P', 'P xN', 'N unidades de P'),
  });
  const property = fc.property(
    fc.constantFrom('', 'hola, quiero ', 'Mandame ', "I'd like "),
    fc.array(line, { minLength: 1, maxLength: 4 }),
    fc.constantFrom(', ', ' y ', ' and ', '\n'),
    (start, lines, between) => {
      const parts = lines.map(({ item, quantity, byCode, form }) =>
        form.replace(/[NP]/g, (mark) => (mark === 'N' ? String(quantity) : byCode ? item.code : item.name)),
      );
      const read = wishesIn(start + parts.join(between)).map(({ text, quantity }) => [
        rank(ITEMS, text).named,
        quantity,
      ]);
      expect(read).toEqual(lines.map(({ item, quantity }) => [item, quantity]));
    },
  );
  fc.assert(property, { seed: 4, numRuns: 300 });
});
