import { expect, test } from 'vitest';
import { FIND_TOOL } from '../../../src/engine/lookup/rank.js';
import { customer } from '../../features/presets/setup.js';
import { sharedWorld } from '../../support/gateway.js';
import { noise } from '../noise.js';
import { GROCERIES, openShop } from './setup.js';

const world = sharedWorld({ model: false });

const MAX_SEARCHES = 60;

const numbered = (piece: (count: number) => string): string =>
  Array.from({ length: 500 }, (_, at) => piece(at + 1)).join('');

const LONG = [
  ...['arroz ', '1', '1 ', ',', 'y ', '2 kilos de ', 'no 1, '].map((piece) => piece.repeat(1000)),
  numbered((count) => `${count} arroz${count} y `),
  numbered((count) => `${count} arroz ${count} panela `),
  numbered((count) => `calle a${count} ${count}, `),
  numbered((count) => `${count} kg, `),
  noise(1000, ['2', 'leche', 'y', 'cafe', ',', 'a', 'no', 'botellas', 'mejor', '3 kg', 'envio?']),
].map((text) => text.slice(0, 1000));

test.each([
  ['no order', []],
  ['which products', ['Hacer un pedido']],
  ['which one', ['2 leches']],
  ['how many', ['arroz', 'Pedirlo']],
  ['the address', ['2 arroz']],
  ['the name', ['2 arroz a Salta 90']],
  ['the summary', ['2 arroz a Salta 90, soy Ana Gil']],
  ['what to change', ['2 arroz a Salta 90, soy Ana Gil', 'Corregir']],
])('a long message takes a bounded number of searches, at %s', async (_, before) => {
  const { admin, agent } = await openShop(world, 'es', GROCERIES);
  for (const [index, text] of LONG.entries()) await customer(admin, agent, `c${index}`)(...before, text);

  const runs = await admin.runs(agent, 'steps { tool }');
  const searches = runs.map(({ steps }) => steps.filter(({ tool }) => tool === FIND_TOOL).length);
  expect(Math.max(...searches)).toBeGreaterThan(0);
  expect(Math.max(...searches)).toBeLessThanOrEqual(MAX_SEARCHES);
});
