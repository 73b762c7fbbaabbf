import { expect, test } from 'vitest';
import { TABLES } from '../../../dist/src/app/tables.js';
import { Database } from '../../../dist/src/platform/database.js';
import { migrate } from '../../../dist/src/platform/migrate.js';
import { checkPostgres } from '../../../dist/src/platform/postgres-server.js';
import { emptyStorage, newFile, succeeds } from '../../ops/backup/support.js';
import { ownWorld, textsSent } from '../../support/gateway.js';
import { onPostgres } from '../../support/machine.js';
import { hasServers } from '../../support/storage.js';
import { SECRETS } from './servers.js';

const ODD = {
  datestyle: 'SQL, DMY',
  timezone: 'Asia/Kathmandu',
  intervalstyle: 'sql_standard',
  bytea_output: 'escape',
  extra_float_digits: '-10',
  standard_conforming_strings: 'off',
  array_nulls: 'off',
  transform_null_equals: 'on',
  quote_all_identifiers: 'on',
  default_transaction_isolation: 'serializable',
  client_encoding: 'LATIN1',
  search_path: 'nowhere',
};
const TEXT = String.raw`it's C:\new\table, ñ 😀`;

async function makeOdd({ DATABASE_URL }) {
  const name = new URL(DATABASE_URL).pathname.slice(1);
  const changes = Object.entries(ODD).map(([key, value]) => `alter database ${name} set ${key} = '${value}'`);
  await onPostgres(changes.join('; '));
}

test.skipIf(!hasServers)('values are read and written alike whatever the database is set to', async () => {
  const env = await emptyStorage('servers', SECRETS);
  await makeOdd(env);
  const database = await Database.open(await checkPostgres(env.DATABASE_URL), TABLES);
  const read = String.raw`
    select '2027-03-04 23:30Z'::timestamptz::text as time, '1 day 2 hours'::interval::text as span,
      '\x00ff'::bytea::text as bytes, 0.123456789012::float8 as number, $1::text[] as list, 1 = null as unknown,
      current_setting('transaction_isolation') as isolation, current_schema() as schema`;
  const rows = await Promise.all([database.query(read, [[null]]), database.prepared(read, [[null]])]).finally(
    () => database.close(),
  );
  const expected = {
    time: '2027-03-04 23:30:00+00',
    span: '1 day 02:00:00',
    bytes: String.raw`\x00ff`,
    number: 0.123456789012,
    list: [null],
    unknown: null,
    isolation: 'read committed',
    schema: 'public',
  };
  expect(rows.flat()).toEqual([expected, expected]);
});

test.skipIf(!hasServers)(
  'serve, backup, restore and rotate-key work on a database with odd settings',
  async () => {
    const world = await ownWorld({ storage: 'servers', start: false });
    await makeOdd(world.env);
    await world.gateway.start();
    const { agent, bot } = await world.botWith();
    bot.deliver(bot.text(1, TEXT));
    expect(await textsSent(bot, 1, 1)).toEqual([`echo: ${TEXT}`]);
    const runs = await world.root.runs(agent, 'inputMessage createdAt');
    expect(Math.abs(Date.parse(runs[0].createdAt) - Date.now())).toBeLessThan(120_000);
    await world.gateway.stop();

    const file = newFile();
    await succeeds(world.env, 'backup', file);
    const env = await emptyStorage('servers', world.env);
    await makeOdd(env);
    await succeeds(env, 'restore', file);
    const key = 'n'.repeat(32);
    await succeeds({ ...env, TURNO_NEW_SECRET_KEY: key }, 'rotate-key');

    await world.process({ ...env, TURNO_SECRET_KEY: key }).start();
    expect(await world.root.runs(agent, 'inputMessage createdAt')).toEqual(runs);
    bot.deliver(bot.text(2, 'again'));
    expect(await textsSent(bot, 2, 1)).toEqual(['echo: again']);
  },
);

test.skipIf(!hasServers)(
  'tables that an earlier release made outside public are used, and restored',
  async () => {
    const world = await ownWorld({ storage: 'servers', start: false });
    await onPostgres('create schema "My App"', world.database.url);
    const address = { connection: { connectionString: world.database.url }, poolSize: 1 };
    const migrations = TABLES.migrations.slice(0, 9);
    const earlier = await Database.open(
      { ...address, settings: 'set search_path = "My App", public' },
      { ...TABLES, migrations },
    );
    await migrate(earlier).finally(() => earlier.close());

    await world.gateway.start();
    const agent = await world.root.createAgent();
    await world.gateway.stop();
    expect(await onPostgres('select slug from "My App".agents', world.database.url)).toEqual([
      { slug: agent.slug },
    ]);

    const file = newFile();
    await succeeds(world.env, 'backup', file);
    const env = await emptyStorage('embedded', world.env);
    await succeeds(env, 'restore', file);
    await world.process({ ...env, DATABASE_URL: '', REDIS_URL: '' }).start();
    expect((await world.root.run(agent, 'moved')).response).toBe('echo: moved');
  },
);
