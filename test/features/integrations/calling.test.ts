import { expect, test } from 'vitest';
import { storedRows } from '../../support/audit.js';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { scratchFolder } from '../../support/storage.js';
import { change, logs, notesIn, TOOL, tenant } from './notes.js';

const folder = scratchFolder();
notesIn(folder);
const world = sharedWorld({ env: { TURNO_INTEGRATIONS_DIR: folder } });

const SAVE = { type: 'tool', tool: TOOL, arguments: { text: '{{reply}}' } };
const COUNTED = `Saved {{${TOOL}.count}}`;
const savingRule = (pattern) => ({ type: 'starts_with', pattern, response: COUNTED, action: SAVE });

test('a rule calls a tool, and answers with its result', async () => {
  const { admin } = await tenant(world);
  const agent = await admin.createAgent({ rules: [savingRule('a')] });
  expect(await admin.run(agent, 'a')).toMatchObject({ path: 'rule', response: 'Saved 1' });
  expect(await admin.run(agent, 'a')).toMatchObject({ path: 'rule', response: 'Saved 2' });
});

test("a flow's node calls a tool, and takes its other edge when the call fails or the integration is off", async () => {
  const { admin } = await tenant(world);
  const on = (status, to) => ({ to, condition: { type: 'tool_result', tool: TOOL, status } });
  const nodes = [
    { id: 'save', ...SAVE, edges: [on('success', 'saved'), on('error', 'sorry')] },
    { id: 'saved', type: 'say', text: COUNTED },
    { id: 'sorry', type: 'say', text: 'Not saved' },
  ];
  const agent = await admin.createAgent({ flow: { entry_node_id: 'save', nodes } });
  expect(await admin.run(agent, 'a')).toMatchObject({ path: 'flow', response: 'Saved 1' });
  expect((await admin.run(agent, 'fail')).response).toBe('Not saved');
  await admin.graphql(change('deactivate'));
  expect((await admin.run(agent, 'a')).response).toBe('Not saved');
  await admin.graphql(change('activate'));
  expect((await admin.run(agent, 'a')).response).toBe('Saved 2');
});

test("a business rule calls a tool with a record's fields, and saves its result", async () => {
  const { admin } = await tenant(world);
  await admin.graphql(`mutation {
    defineEntity(input: { name: "leads", access: SHARED, fields: [{ key: "name", type: TEXT }, { key: "seen", type: NUMBER }] }) { id }
    createBusinessRule(input: { entity: "leads", name: "Note", events: [CREATE], actions: [{ type: TOOL, tool: "${TOOL}", arguments: { text: "{{name}}" } }, { type: TOOL, tool: "${TOOL}", arguments: { text: "{{name}}" }, field: "seen", resultPath: "count" }] }) { id }
    createRecord(entity: "leads", data: { name: "a" }) { id } }`);
  await eventually(async () =>
    expect(
      (await admin.graphql('{ records(entity: "leads") { nodes { data } } }')).records.nodes[0].data.seen,
    ).toBe(2),
  );
});

test('a model is offered the active tools that tool_ids allows', async () => {
  const { admin } = await tenant(world);
  async function offered(tool_ids) {
    world.provider.answer(() => 'ok');
    await admin.run(await admin.createAgent({ tool_ids }), 'hi');
    const tools = world.provider.requests.at(-1).body.tools ?? [];
    return tools.some((tool) => tool.function.name.includes('notes'));
  }
  expect(await offered(null)).toBe(true);
  expect(await offered([])).toBe(false);
  expect(await offered(['integration:discord:send-message'])).toBe(false);
  await admin.graphql(change('deactivate'));
  expect(await offered([TOOL])).toBe(false);
});

test('the attempts of a call share one idempotency key, and the next call has another', async () => {
  const { admin, call } = await tenant(world);
  await call('keys');
  await call('keys');
  const keys = (await logs(admin)).filter((line) => line.startsWith('key '));
  expect(keys).toEqual([...Array(3).fill(keys[0]), ...Array(3).fill(keys[3])]);
  expect(keys[0]).not.toBe(keys[3]);
});

test("a handler's signal fires when its time is up", async () => {
  const { admin, call } = await tenant(world);
  expect((await call('wait')).error).toContain('no answer within');
  expect(await logs(admin)).toContain('Told to stop');
});

test("a contact's export has their rows and log lines, and their erasure takes those and no others", async () => {
  const { admin } = await tenant(world);
  const agent = await admin.createAgent({ rules: [savingRule('I am')] });
  for (const name of ['Ana', 'Luis']) await admin.run(agent, `I am ${name}`, { external_ref: name });
  const { contacts } = await admin.graphql('{ contacts { nodes { id sender } } }');
  const { id } = contacts.nodes.find(({ sender }) => sender === 'Ana');

  const { exportContact: exported } = await admin.graphql(`{ exportContact(contact: "${id}") }`);
  expect(exported.integrations).toMatchObject({ 'notes.notes': [{ text: 'I am Ana', contact_id: id }] });
  expect(exported.integration_log).toMatchObject([
    { tool: TOOL, message: 'I am Ana' },
    { message: 'Succeeded.' },
  ]);

  await admin.graphql(`mutation { eraseContact(contact: "${id}") { runs } }`);
  const rows = await storedRows(world.gateway);
  expect(rows.filter((row) => row.includes('I am Ana') || row.includes(id))).toEqual([]);
  expect(rows.filter((row) => row.startsWith('integration') && row.includes('I am Luis'))).toHaveLength(2);
});
