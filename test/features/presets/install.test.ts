import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { addRecord, FROM_TEMPLATE, INSTALL, PRESETS, recordsOf, TEMPLATES, tenantWith } from './setup.js';

const world = sharedWorld({ model: false });
const COUNTS = '{ agents { totalCount } entities { totalCount } }';
const counts = (agents, entities) => ({ agents: { totalCount: agents }, entities: { totalCount: entities } });
const define = (admin, input) =>
  admin.graphql('mutation ($input: EntityInput!) { defineEntity(input: $input) { id } }', { input });
const configOf = async (admin, { id }) => (await admin.rest('GET', `/v1/agents/${id}`)).config;

test('the templates and presets are listed', async () => {
  expect(await world.root.graphql('{ agentTemplates { id ruleCount } presets { id entities } }')).toEqual({
    agentTemplates: [
      { id: 'soporte', ruleCount: 9 },
      { id: 'citas', ruleCount: 10 },
      { id: 'ventas', ruleCount: 13 },
    ],
    presets: [
      { id: 'taller', entities: ['vehicles', 'repairs', 'parts'] },
      { id: 'clinica', entities: ['patients', 'doctors', 'appointments', 'treatments'] },
      { id: 'tienda', entities: ['products', 'customers', 'orders'] },
    ],
  });
});

test.each([...TEMPLATES, ...PRESETS])(
  '%s is whole in both languages, and states no price or hour',
  async (id) => {
    const spoken = [];
    for (const language of ['es', 'en']) {
      const { admin, agent } = await tenantWith(world, id, language);
      const config = await configOf(admin, agent);
      expect(config).toMatchObject({ language, burst_window_ms: 1200, handoff_enabled: true });
      const { checkFlow } = await admin.graphql(
        'query ($agent: ID!, $flow: JSON!) { checkFlow(agent: $agent, flow: $flow) { warnings { message } } }',
        { agent: agent.id, flow: config.flow },
      );
      expect(checkFlow.warnings).toEqual([]);
      const texts = [
        config.system_prompt,
        ...config.rules.map(({ response }) => response),
        ...config.flow.nodes.flatMap(({ text, instructions }) => text ?? instructions ?? []),
      ];
      expect(texts.filter((text) => /[\d$€]/.test(text.replace(/\{\{.*?\}\}/g, '')))).toEqual([]);
      spoken.push(texts);
    }
    // The clinic has its advice for an emergency in both languages, whichever is installed.
    const advice = id === 'clinica' ? [/^Si es una emergencia/, /^If this is an emergency/] : [];
    expect(spoken[0].filter((text) => spoken[1].includes(text))).toEqual(
      advice.map((text) => expect.stringMatching(text)),
    );
  },
);

test('a second install changes nothing, whatever was edited since the first', async () => {
  const { admin, agent } = await tenantWith(world, 'tienda');
  await addRecord(admin, 'products', { name: 'Taza' });
  await admin.rest('PATCH', `/v1/agents/${agent.id}`, { system_prompt: 'Mine', publish: true });

  const { installPreset } = await admin.graphql(INSTALL, { preset: 'tienda' });
  expect(installPreset).toMatchObject({ agent, reused: ['tienda', 'products', 'customers', 'orders'] });
  expect((await configOf(admin, agent)).system_prompt).toBe('Mine');
  expect(await recordsOf(admin, 'products')).toMatchObject([{ name: 'Taza' }]);
  expect(await admin.graphqlError(INSTALL, { preset: 'tienda', language: 'en' })).toMatchObject({
    code: 'conflict',
    message: expect.stringContaining('already exists and is in "es"'),
  });
});

test('a deleted agent is installed anew over the records that it left', async () => {
  const { admin, agent } = await tenantWith(world, 'clinica');
  await addRecord(admin, 'doctors', { name: 'Dra. Ruiz' });
  await admin.graphql(`mutation { deleteAgent(agent: "${agent.id}") }`);
  const { installPreset } = await admin.graphql(INSTALL, { preset: 'clinica', timezone: 'Europe/Madrid' });
  expect(installPreset.reused).toEqual(['patients', 'doctors', 'appointments', 'treatments']);
  expect((await configOf(admin, installPreset.agent)).timezone).toBe('Europe/Madrid');
  expect(await recordsOf(admin, 'doctors')).toHaveLength(1);
});

test('installs at the same time make one of everything', async () => {
  const admin = await world.root.newTenant();
  await Promise.all([1, 2].map(() => admin.graphql(INSTALL, { preset: 'taller' })));
  expect(await admin.graphql(COUNTS)).toEqual(counts(1, 3));
});

const ITEMS = { key: 'items', type: 'TEXT', required: true };
test.each([
  [{ access: 'SHARED', fields: [ITEMS] }, '"orders" has shared access, not customer'],
  [{ access: 'CUSTOMER', fields: [ITEMS] }, '"orders" has no select field status'],
  [{ access: 'CUSTOMER', fields: [ITEMS, { key: 'total', type: 'NUMBER' }] }, 'lets customers set total'],
  [{ access: 'CUSTOMER', fields: [{ ...ITEMS, key: 'branch' }] }, 'requires branch'],
])('an entity that does not fit is named, and nothing is installed: %#', async (entity, cause) => {
  const admin = await world.root.newTenant();
  await define(admin, { name: 'Orders', ...entity });
  expect(await admin.graphqlError(INSTALL, { preset: 'tienda' })).toMatchObject({
    code: 'conflict',
    message: expect.stringContaining(cause),
  });
  expect(await admin.graphql(COUNTS)).toEqual(counts(0, 1));
});

test('an install that fails halfway leaves nothing', async () => {
  const admin = await world.root.newTenant();
  await define(admin, { name: 'Notes', access: 'SHARED', fields: [ITEMS] });
  // Room for the preset's first entity, and not for its second.
  await world.gateway.sql(
    `insert into entities select (jsonb_populate_record(e,
       jsonb_build_object('id', gen_random_uuid(), 'slug', 'e' || n, 'name', 'e' || n))).*
     from entities e join tenant_registry.tenants t on t.id = e.tenant_id, generate_series(1, 198) n
     where t.slug = $1`,
    [admin.tenant],
  );
  expect((await admin.graphqlError(INSTALL, { preset: 'taller' })).code).toBe('too_large');
  expect(await admin.graphql(COUNTS)).toEqual(counts(0, 199));
});

test("someone's own agent is not taken for the preset's", async () => {
  const admin = await world.root.newTenant();
  await admin.createAgent({ name: 'Clínica', language: 'es' });
  expect((await admin.graphqlError(INSTALL, { preset: 'clinica' })).message).toContain('another slug');
  expect(await admin.graphql(COUNTS)).toEqual(counts(1, 0));
});

test('bad input says what would do, and a regional tag counts as its language', async () => {
  const admin = await world.root.newTenant();
  for (const [query, input, message] of [
    [INSTALL, { preset: 'constructor' }, 'Choose one of: taller, clinica, tienda'],
    [INSTALL, { preset: 'taller', language: 'fr' }, 'language: must be "es" or "en"'],
    [INSTALL, { preset: 'taller', timezone: 'Mars' }, 'timezone: must be a time zone'],
    [FROM_TEMPLATE, { template: 'clinica' }, 'Choose one of: soporte, citas, ventas'],
  ])
    expect((await admin.graphqlError(query, input)).message).toContain(message);
  const { createAgentFromTemplate } = await admin.graphql(FROM_TEMPLATE, {
    template: 'soporte',
    language: 'en-GB',
  });
  expect((await configOf(admin, createAgentFromTemplate)).language).toBe('en');
});

test("the manual's example gives a clinic that offers times", async () => {
  const admin = await world.root.newTenant();
  const manual = readFileSync(new URL('../../../docs/presets.md', import.meta.url), 'utf8');
  const { installPreset } = await admin.graphql(/```graphql\n(.*?)```/s.exec(manual)[1]);
  const { replies } = await admin.run(installPreset.agent, 'I need an appointment');
  expect(replies[0].buttons[0]).toMatch(/^Mon, /);
});
