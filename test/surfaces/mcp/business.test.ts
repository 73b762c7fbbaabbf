import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { day } from '../../features/scheduling/setup.js';
import { sharedWorld, textsSent } from '../../support/gateway.js';
import { connect } from './connect.js';
import { notesFolder } from './notes.js';

const world = sharedWorld({ env: { TURNO_INTEGRATIONS_DIR: notesFolder() } });

async function tool(name, admin?) {
  const { call } = await connect(admin ?? (await world.root.newTenant()));
  return (action, args = {}) => call(name, { action, ...args });
}

test('records are defined, imported, changed and found', async () => {
  const data = await tool('data');
  const fields = [
    { key: 'name', type: 'text', required: true },
    { key: 'unitPrice', type: 'number' },
  ];
  const { slug: entity } = await data('define_entity', { name: 'Products', access: 'shared', fields });
  await data('import_csv', { entity, csv: 'name;unitPrice\nTé;1,5\nCafé;2,5\n', decimal: 'comma' });
  const { id } = await data('create', { entity, data: { name: 'Pan', unitPrice: 1 } });
  await data('update', { entity, id, data: { unitPrice: 9 } });

  const filters = [{ field: 'unitPrice', op: 'gt', value: 2 }];
  const { records } = await data('query', { entity, filters, sort: { field: 'unitPrice' } });
  expect(records.map((record) => record.data)).toEqual([
    { name: 'Café', unitPrice: 2.5 },
    { name: 'Pan', unitPrice: 9 },
  ]);
  await data('delete', { entity, id });
  expect((await data('query', { entity })).total).toBe(2);
});

test('a slot is booked as it was offered, and is free again once cancelled', async () => {
  const data = await tool('data');
  const exceptions = [{ from: day(3), hours: [{ from: '09:00', to: '09:30' }] }];
  await data('create_resource', { name: 'Ana', timezone: 'America/Lima', exceptions });
  const free = async () => (await data('available_slots', { from: day(3), to: day(3) })).slots;

  const [slot] = await free();
  const { id } = await data('create_booking', {
    resource: slot.resource,
    starts_at: slot.starts_at,
    name: 'Luz',
  });
  expect(await free()).toEqual([]);
  const { bookings } = await data('list_bookings', { from: `${day(3)}T00:00:00-05:00` });
  expect(bookings).toMatchObject([{ id, starts_at: `${day(3)}T14:00:00.000Z`, status: 'confirmed' }]);
  await data('cancel_booking', { id });
  expect(await free()).toEqual([slot]);
});

test('a document is found by its words, and a long one is read in parts', async () => {
  const knowledge = await tool('knowledge');
  const content = `${'We mend teeth. '.repeat(2000)}\n\nParking is behind the bakery.`;
  const { id } = await knowledge('add', { title: 'About', content });

  const { passages } = await knowledge('search', { query: 'parking' });
  expect(passages[0]).toMatchObject({
    document_id: id,
    title: 'About',
    content: expect.stringContaining('bakery'),
  });
  const start = await knowledge('get', { id });
  const end = await knowledge('get', { id, offset: start.next_offset });
  expect([start.content + end.content, end.next_offset]).toEqual([content, null]);

  const file = readFileSync('test/features/knowledge/samples/ferreteria.xlsx', 'base64');
  expect(await knowledge('replace', { id, file, sheet: 'Alquiler' })).toMatchObject({
    format: 'xlsx',
    sheet: 'Alquiler',
  });
  expect((await knowledge('get', { id })).content).toContain('Máquina: Andamio');
});

test('a handoff is found, read, answered and handed back', async () => {
  const admin = await world.root.newTenant();
  const conversations = await tool('conversations', await admin.newKey('OPERATOR'));
  const rules = [{ type: 'exact', pattern: 'person', response: 'Calling', action: { type: 'handoff' } }];
  const { bot } = await world.botWith({ rules }, admin);
  await bot.post(bot.text(1, 'person'));
  await textsSent(bot, 1, 1);

  const [{ id }] = (await conversations('list', { handed_off: true })).conversations;
  await conversations('reply', { id, text: 'Ana here' });
  expect(await textsSent(bot, 1, 2)).toEqual(['Calling', 'Ana here']);
  const { transcript } = await conversations('get', { id });
  expect(transcript.map(({ from }) => from)).toEqual(['customer', 'agent', 'operator']);
  expect((await conversations('hand_back', { id })).handoff).toBeNull();
});

test("Fyso's seven tools take an integration from the catalog to an agent and out again, and show no secret", async () => {
  const { call } = await connect(await world.root.newTenant());
  const slug = 'notes';
  const shown = [
    await call('install_integration', { slug, config: { key: 'the-secret-key' } }),
    await call('configure_integration', { slug, config: { deskName: 'Front' } }),
    await call('activate_integration', { slug }),
    await call('test_integration', { slug }),
    (await call('list_integrations')).integrations.find((integration) => integration.slug === slug),
  ];
  expect(shown).toMatchObject([
    { status: 'installed' },
    { config: { deskName: 'Front' }, secrets_set: ['key'] },
    { status: 'active' },
    { ok: true },
    { status: 'active', config_schema: { required: ['key'] } },
  ]);

  const nodes = [{ id: 'take', type: 'tool', tool: shown[4].tools[0].id }];
  await call('agents', { action: 'create', name: 'Desk', flow: { entry_node_id: 'take', nodes } });
  const { steps } = await call('agents', { action: 'try', agentId: 'desk', input: 'hi' });
  expect(steps).toContainEqual(expect.objectContaining({ type: 'tool', result: { desk: 'Front' } }));
  const { logs } = await call('list_integration_logs', { slug });
  expect(logs[0]).toMatchObject({ event: 'call', level: 'info' });
  expect(JSON.stringify([shown, logs])).not.toContain('the-secret-key');

  expect(await call('uninstall_integration', { slug })).toMatchObject({
    status: 'uninstalled',
    config: null,
  });
});
