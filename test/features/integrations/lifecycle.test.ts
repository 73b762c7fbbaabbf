import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storedRows } from '../../support/audit.js';
import { ownWorld, sharedWorld } from '../../support/gateway.js';
import { hasServers, scratchFolder } from '../../support/storage.js';
import { change, logs, notesIn, state, tenant } from './notes.js';
import { integration, SECRET, turno, writeFiles } from './setup.js';

const parent = scratchFolder();
notesIn(parent);
writeFiles(integration('bad', '', { version: 'one' }), join(parent, 'bad'));
const HALF = {
  'migrations/1.sql': 'create table a (b int)',
  'migrations/2.sql': "insert into a values ('x')",
};
writeFiles({ ...integration('half', ''), ...HALF }, join(parent, 'half'));
const world = sharedWorld({ env: { TURNO_INTEGRATIONS_DIR: parent } });

const tableCount = async () =>
  (await world.gateway.sql(`select from pg_tables where schemaname = 'integration_data'`)).length;

test('an outside integration is tested, installed by two tenants, called, tripped in one, and uninstalled', async () => {
  expect(await turno(['integration', 'test', join(parent, 'notes')])).toMatchObject({ code: 0 });
  const [a, b] = [await tenant(world), await tenant(world)];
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
  // This gateway may reach no receiver on loopback, so a listener stands in for a webhook.
  await world.gateway.sql(
    `insert into listeners select id, 'integration.deactivated', 'webhook_event', id from tenant_registry.tenants`,
  );
  await a.call('fail');
  expect((await state(a.admin)).status).toBe('DEACTIVATED');
  expect(await world.gateway.sql('select type, data from events')).toEqual([
    {
      type: 'integration.deactivated',
      data: { integration: 'notes', reason: expect.stringContaining('in a row') },
    },
  ]);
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
  const { admin, call } = await tenant(world);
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
  const { admin } = await tenant(world);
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

test('an install whose second migration fails leaves nothing behind', async () => {
  const admin = await world.root.newTenant();
  const before = await tableCount();
  const { message } = await admin.graphqlError(
    'mutation { installIntegration(slug: "half", config: {}) { status } }',
  );
  expect(message).toContain('migrations/2.sql failed, so nothing was changed');
  expect(await tableCount()).toBe(before);
  expect((await admin.graphql('{ integration(slug: "half") { status } }')).integration.status).toBe(
    'REGISTERED',
  );
});

test("a sealed config does not open in another tenant's row", async () => {
  const [a, b] = [await tenant(world), await tenant(world)];
  const idOf = async ({ admin }) => (await admin.graphql('{ tenant { id } }')).tenant.id;
  const table = 'tenant_registry.integration_installations';
  await world.gateway.sql(
    `update ${table} set sealed_config = (select sealed_config from ${table} where tenant_id = $1) where tenant_id = $2`,
    [await idOf(a), await idOf(b)],
  );
  expect((await b.call('x')).error).toContain('Configure it again');
  expect(await a.call('x')).toEqual({ count: 1 });
});

test('a newer version runs only its new migrations, and a tenant for which they fail stops no other', async () => {
  const folder = scratchFolder();
  notesIn(folder);
  const own = await ownWorld({ env: { TURNO_INTEGRATIONS_DIR: folder } });
  const [tidy, doubled] = [await tenant(own), await tenant(own)];
  for (const { call } of [tidy, doubled, doubled]) await call('x');
  await own.gateway.stop();

  const sql =
    "insert into notes (text) values ('y'); create unique index once on notes (text) where text = 'x'";
  notesIn(folder, { version: '1.1.0' }, { 'migrations/2.sql': sql });
  await own.gateway.start();
  expect(await state(tidy.admin)).toMatchObject({ status: 'ACTIVE', installedVersion: '1.1.0' });
  expect(await tidy.call('y')).toEqual({ count: 2 });
  expect(await state(doubled.admin)).toMatchObject({
    status: 'DEACTIVATED',
    installedVersion: '1.0.0',
    statusReason: expect.stringContaining('Cannot upgrade to 1.1.0: migrations/2.sql failed'),
  });
});

test.skipIf(!hasServers)('failures add up across processes', async () => {
  const own = await ownWorld({ storage: 'servers', env: { TURNO_INTEGRATIONS_DIR: parent } });
  const { admin, call } = await tenant(own);
  const other = admin.on(await own.process().start());
  for (let count = 0; count < 10; count++) await call('fail', count % 2 ? other : admin);
  expect((await state(admin)).status).toBe('DEACTIVATED');
});
