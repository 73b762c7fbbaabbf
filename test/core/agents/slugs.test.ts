import fc from 'fast-check';
import { expect, test } from 'vitest';
import { byIdOrSlug, freeSlug, slug, slugFor } from '../../../src/platform/slug.js';
import { sharedWorld } from '../../support/gateway.js';

const world = sharedWorld();

test.for([
  ['Support Bot', 'support-bot'],
  ['Clínica Núñez', 'clinica-nunez'],
  ["  Joe's Café & Bar! ", 'joes-cafe-bar'],
  ['Straße Łódź Þór', 'strasse-lodz-thor'],
  ['Ｗｉｄｅ ２４/７', 'wide-24-7'],
  ['歯科医院', 'agent'],
  ['Клиника 24', 'agent-24'],
  ['🦷', 'agent'],
  ['0192b6c4-7e1a-7c3b-9d2e-5f6a7b8c9d0e', 'agent-0192b6c4-7e1a-7c3b-9d2e-5f6a7b8c9d0e'],
])('the agent %s is found as %s', async ([name, expected]) => {
  const admin = await world.root.newTenant();
  const { id } = await admin.createAgent({ name });
  expect(await admin.rest('GET', `/v1/agents/${expected}`)).toMatchObject({ id, slug: expected });
});

test('names that clash are numbered within their tenant, also in a race', async () => {
  const [admin, other] = [await world.root.newTenant(), await world.root.newTenant()];
  const agents = await Promise.all(
    ['Ventas', 'ventas', '¡Ventas!'].map((name) => admin.createAgent({ name })),
  );

  expect(agents.map((agent) => agent.slug).sort()).toEqual(['ventas', 'ventas-2', 'ventas-3']);
  expect((await other.createAgent({ name: 'Ventas' })).slug).toBe('ventas');
  await expect(admin.createAgent({ slug: 'ventas' })).rejects.toThrow(/409.*conflict/);
});

test('a new name keeps the slug', async () => {
  const admin = await world.root.newTenant();
  await admin.createAgent({ name: 'Before' });
  expect(await admin.rest('PATCH', '/v1/agents/before', { name: 'After' })).toMatchObject({ slug: 'before' });
});

test('any name, however often it is used, gets a valid and free slug that is no id', () => {
  const units = ['binary', 'grapheme', 'grapheme-ascii'];
  const names = fc.oneof(fc.uuid(), ...units.map((unit) => fc.string({ unit, maxLength: 200, size: 'max' })));
  fc.assert(
    fc.property(names, fc.integer({ min: 1, max: 12 }), (name, uses) => {
      const taken = new Set<string>();
      for (let use = 0; use < uses; use++) taken.add(freeSlug(slugFor(name, 'agent'), taken));

      expect(taken.size).toBe(uses);
      for (const made of taken) expect(byIdOrSlug(slug.parse(made))).toEqual({ slug: made });
    }),
    { seed: 3, numRuns: 300 },
  );
});
