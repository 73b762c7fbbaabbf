import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { offeredName } from '../fakes/openai.js';
import { storedRows } from '../support/audit.js';
import { eventually, ownWorld, sharedWorld } from '../support/gateway.js';
import { hasServers, scratchFolder } from '../support/storage.js';
import { integration, SECRET, turno, writeFiles } from './setup.js';

const NOTES = `
  if (text === 'fail') throw new IntegrationError('Refused ' + encodeURIComponent(ctx.config.key));
  if (text === 'spin') for (;;);
  if (text === 'exit') process.exit(3);
  if (text === 'retry') throw new IntegrationError('Busy', { retryable: true, retryAfterMs: 1 });
  if (text === 'leak') { console.log(ctx.config); return [btoa('me:' + ctx.config.key), globalThis['process']['e' + 'nv']]; }
  if (text === 'widen') return ctx.table('notes').delete({ text: undefined });
  if (text.startsWith('http')) await fetch(text);
  await ctx.table('notes').insert({ text, contact_id: ctx.contactId });
  await ctx.table('notes').update({ id: { gte: 1 } }, { tags: ['a'] });
  return { count: (await ctx.table('notes').find({ text: { in: [text] } }, { orderBy: { id: 'asc' } })).length };`;
const TOOL = 'integration:notes:run';
const notesIn = (parent, manifest = {}, more = {}) =>
  writeFiles(
    {
      ...integration('notes', NOTES, manifest, { timeoutMs: 4000 }),
      'migrations/1.sql':
        'create table notes (id serial primary key, text text, tags text[], contact_id uuid); create index by_text on notes (text)',
      ...more,
    },
    join(parent, 'notes'),
  );

const parent = scratchFolder();
notesIn(parent);
writeFiles(integration('bad', '', { version: 'one' }), join(parent, 'bad'));
const world = sharedWorld({ env: { TURNO_INTEGRATIONS_DIR: parent } });

const change = (verb, rest = '') =>
  `mutation { ${verb}Integration(slug: "notes" ${rest}) { status config secretsSet } }`;
const state = async (admin) =>
  (
    await admin.graphql(
      '{ integration(slug: "notes") { status statusReason installedVersion consecutiveFailures } }',
    )
  ).integration;
const logs = async (admin) =>
  (
    await admin.graphql('{ integrationLogs(slug: "notes", first: 100) { nodes { message } } }')
  ).integrationLogs.nodes.map(({ message }) => message);
const tableCount = async () =>
  (await world.gateway.sql(`select from pg_tables where schemaname = 'integration_data'`)).length;

async function tenant(at = world) {
  const admin = await at.root.newTenant();
  await admin.graphql(change('install', `config: { key: "${SECRET}" }`));
  await admin.graphql(change('activate'));
  const agent = await admin.createAgent({ tool_ids: [TOOL] });
  /** What the model is told of one call. */
  async function call(text, client = admin) {
    at.provider.answer((body) =>
      body.messages.at(-1).role === 'tool'
        ? body.messages.at(-1).content
        : { calls: [{ name: offeredName(body, 'notes'), arguments: { text } }] },
    );
    await client.run(agent, 'go');
    return JSON.parse(at.provider.requests.at(-1).body.messages.at(-1).content);
  }
  return { admin, call };
}

test('an outside integration is tested, installed by two tenants, called, tripped in one, and uninstalled', async () => {
  expect(await turno(['integration', 'test', join(parent, 'notes')])).toMatchObject({ code: 0 });
  const [a, b] = [await tenant(), await tenant()];
  expect([await a.call('x'), await a.call('x'), await b.call('x')]).toEqual([
    { count: 1 },
    { count: 2 },
    { count: 1 },
  ]);
  await a.call('fail');
  await a.call('x');
  for (let count = 0; count < 9; count++) expect(await a.call('fail')).toEqual({ error: 'Refused [secret]' });
  expect(await a.call(7)).toEqual({ error: 'text: must be string' });
  expect(await state(a.admin)).toMatchObject({ status: 'ACTIVE', consecutiveFailures: 9 });
  await a.call('fail');
  expect((await state(a.admin)).status).toBe('DEACTIVATED');
  expect((await logs(a.admin))[0]).toContain('10 failures in a row');

  const before = await tableCount();
  expect((await a.admin.graphql(change('uninstall'))).uninstallIntegration).toEqual({
    status: 'UNINSTALLED',
    config: null,
    secretsSet: [],
  });
  expect(await tableCount()).toBe(before - 1);
  expect(await b.call('x')).toEqual({ count: 2 });
});

test('a handler that leaks, spins, exits or asks for too much harms nothing', async () => {
  const { admin, call } = await tenant();
  expect(await call('leak')).toEqual([expect.stringContaining('[secret]'), {}]);
  expect((await call('spin')).error).toContain('no answer within');
  for (const text of ['exit', 'widen', world.provider.url])
    expect(await call(text)).toEqual({ error: 'The tool failed.' });
  await call('retry');
  const lines = await logs(admin);
  expect(lines.filter((line) => line.startsWith('Trying again'))).toHaveLength(2);
  for (const part of ['exit code 3', 'not public', "key: '[secret]'", 'where.text'])
    expect(lines.join()).toContain(part);
  expect(await call('x')).toEqual({ count: 1 });
  expect((await storedRows(world.gateway)).join() + world.gateway.output).not.toContain(SECRET);
});

test('other transitions, bad configs and broken folders are refused with the reason', async () => {
  const { admin } = await tenant();
  for (const query of [change('install', 'config: {}'), change('activate'), change('uninstall')])
    expect((await admin.graphqlError(query)).code).toBe('conflict');
  expect((await admin.graphqlError(change('configure', 'config: { kye: "x" }'))).message).toContain(
    'config.kye',
  );
  expect(
    (await admin.graphqlError(change('configure', `config: { url: "${world.provider.url}" }`))).message,
  ).toContain('not public');
  expect((await admin.graphql(change('configure', 'config: { url: "a" }'))).configureIntegration).toEqual({
    status: 'ACTIVE',
    config: { url: 'a' },
    secretsSet: ['key'],
  });
  expect((await world.root.graphql('{ brokenIntegrations { problems } }')).brokenIntegrations).toEqual([
    { problems: [expect.stringContaining('semantic version')] },
  ]);
});

test('rules and business rules call a tool', async () => {
  const { admin } = await tenant();
  const agent = await admin.createAgent({
    rules: [
      {
        type: 'exact',
        pattern: 'a',
        response: 'Saved',
        action: { type: 'tool', tool: TOOL, arguments: { text: '{{reply}}' } },
      },
    ],
  });
  expect((await admin.run(agent, 'a')).response).toBe('Saved');
  await admin.graphql(`mutation {
    defineEntity(input: { name: "leads", access: SHARED, fields: [{ key: "name", type: TEXT }, { key: "seen", type: NUMBER }] }) { id }
    createBusinessRule(input: { entity: "leads", name: "Note", events: [CREATE], actions: [{ type: TOOL, tool: "${TOOL}", arguments: { text: "{{name}}" } }, { type: TOOL, tool: "${TOOL}", arguments: { text: "{{name}}" }, field: "seen", resultPath: "count" }] }) { id }
    createRecord(entity: "leads", data: { name: "a" }) { id } }`);
  await eventually(async () =>
    expect(
      (await admin.graphql('{ records(entity: "leads") { nodes { data } } }')).records.nodes[0].data.seen,
    ).toBe(3),
  );
});

test.skipIf(!hasServers)('failures add up across processes', async () => {
  const own = await ownWorld({ storage: 'servers', env: { TURNO_INTEGRATIONS_DIR: parent } });
  const { admin, call } = await tenant(own);
  const other = admin.on(await own.process().start());
  for (let count = 0; count < 10; count++) await call('fail', count % 2 ? other : admin);
  expect((await state(admin)).status).toBe('DEACTIVATED');
});

test('secrets survive a key rotation, and a newer version runs only its new migrations', async () => {
  const folder = scratchFolder();
  notesIn(folder);
  const own = await ownWorld({ env: { TURNO_INTEGRATIONS_DIR: folder, TURNO_ALLOW_PRIVATE_URLS: 'true' } });
  const { admin, call } = await tenant(own);
  await own.botWith({});
  await call('x');
  const env = { ...own.env, TURNO_NEW_SECRET_KEY: 'another key, of more than 32 characters' };
  expect((await turno(['rotate-key'], env)).output).toContain('Stop every gateway');
  await own.gateway.stop();
  expect(await turno(['rotate-key'], env)).toMatchObject({
    code: 0,
    output: expect.stringContaining('2 stored secrets'),
  });
  await expect(own.gateway.start()).rejects.toThrow('TURNO_SECRET_KEY is not the key');

  notesIn(folder, { version: '1.1.0' }, { 'migrations/2.sql': "insert into notes (text) values ('x')" });
  own.gateway.env.TURNO_SECRET_KEY = env.TURNO_NEW_SECRET_KEY;
  await own.gateway.start();
  expect((await state(admin)).installedVersion).toBe('1.1.0');
  expect(await call('x')).toEqual({ count: 3 });
});

test('a generated key is replaced, also when the rotation was cut short after its commit', async () => {
  const own = await ownWorld({
    storage: 'embedded',
    env: { TURNO_INTEGRATIONS_DIR: parent, TURNO_SECRET_KEY: '' },
  });
  const { call } = await tenant(own);
  await own.gateway.stop();
  const file = join(own.env.TURNO_DATA_DIR, 'secret-key');
  const old = readFileSync(file, 'utf8');
  await turno(['rotate-key'], own.env);
  renameSync(file, `${file}.next`);
  renameSync(`${file}.previous`, file);
  expect((await turno(['rotate-key'], own.env)).code).toBe(0);
  expect([readFileSync(file, 'utf8') === old, existsSync(`${file}.next`)]).toEqual([false, false]);
  await own.gateway.start();
  expect(await call('x')).toEqual({ count: 1 });
});
