import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { migrations } from '../../../migrations/index.js';
import { whatsappWorld } from '../../channels/whatsapp/setup.js';
import { SECRET } from '../../features/integrations/setup.js';
import { Client } from '../../support/client.js';
import { Gateway, ownWorld, ROOT_TOKEN, textsSent } from '../../support/gateway.js';
import { hasServers, OTHER_STORAGE, USUAL_STORAGE } from '../../support/storage.js';
import { integrationsFolder, useEveryFeatureAndStop } from './every-feature.js';
import { contents, emptyStorage, inside, migrateOnly, newFile, succeeds, turno } from './support.js';

const world = whatsappWorld({
  demo: true,
  env: { TURNO_ALLOW_PRIVATE_URLS: 'true', TURNO_INTEGRATIONS_DIR: integrationsFolder() },
});
const OTHER_KEY = { TURNO_SECRET_KEY: 'another key, also of more than 32 characters' };
const file = newFile();
let talk;
let original;

beforeAll(async () => {
  talk = await useEveryFeatureAndStop(world);
  original = await contents(world.env);
  await succeeds(world.env, 'backup', file);
}, 180_000);

async function started(env, options?) {
  const gateway = new Gateway(env, options);
  onTestFinished(() => gateway.kill());
  return gateway.start();
}

function fileOf(bytes) {
  const copy = newFile();
  writeFileSync(copy, bytes);
  return copy;
}

/** A copy of the backup with its lines changed, and a checksum that fits them. */
function edited(change) {
  const lines = gunzipSync(readFileSync(file)).toString().split('\n').slice(0, -2);
  const entries = lines.map((line) => JSON.parse(line));
  change(entries);
  const text = entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
  const sha256 = createHash('sha256').update(text).digest('hex');
  return fileOf(gzipSync(`${text}${JSON.stringify({ sha256 })}\n`));
}

const refusal = (text) => ({ code: 1, output: expect.stringContaining(text) });

test('the data under test leaves no table empty', () => {
  expect(Object.keys(original.rows).filter((name) => original.rows[name].length === 0)).toEqual([]);
});

test('everything is equal on the other kind of database and back, and the gateway carries on', async () => {
  const there = await emptyStorage(OTHER_STORAGE, world.env);
  await succeeds(there, 'restore', file);
  expect(await contents(there)).toEqual(original);

  const second = newFile();
  await succeeds(there, 'backup', second);
  const back = await emptyStorage(USUAL_STORAGE, world.env);
  await succeeds(back, 'restore', second);
  expect(await contents(back)).toEqual(original);

  const { admin, bot, notes } = talk;
  const gateway = await started(there);
  expect(await textsSent(bot, 1, 2)).toHaveLength(2);
  const asked = world.provider.requests.map(({ body }) => JSON.stringify(body));
  expect(asked.find((body) => body.includes('Do you remember?'))).toContain('I am Ana');
  expect(await bot.post(bot.text(1, 'ping'))).toBe(200);
  expect(await textsSent(bot, 1, 3)).toEqual(['From the model', 'From the model', 'pong']);
  expect(await admin.on(gateway).run(notes, 'note')).toMatchObject({
    response: `1,2 with a key of ${SECRET.length}`,
  });
}, 180_000);

test('the file is for its owner alone, holds no secret in the clear, and is never overwritten', async () => {
  const bytes = readFileSync(file);
  const text = gunzipSync(bytes).toString();
  expect(text).toContain('I am Ana');
  for (const secret of [SECRET, talk.bot.token, talk.admin.token, ROOT_TOKEN, world.env.TURNO_SECRET_KEY])
    expect(text).not.toContain(secret);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  expect(await turno(world.env, 'backup', file)).toEqual(refusal('exists already'));
  expect(readFileSync(file).equals(bytes)).toBe(true);
});

describe('a restore', () => {
  test('refuses a damaged file, a newer release and another key, and leaves the database empty', async () => {
    const target = await emptyStorage(USUAL_STORAGE, world.env);
    const bytes = readFileSync(file);
    const text = gunzipSync(bytes).toString();
    const flipped = Buffer.from(bytes);
    flipped[bytes.length >> 1] ^= 1;

    for (const [copy, reason] of [
      [newFile(), 'Cannot read'],
      [fileOf(''), 'is damaged'],
      [fileOf('name,phone\n'), 'is damaged'],
      [fileOf(bytes.subarray(0, -100)), 'is damaged'],
      [fileOf(flipped), 'is damaged'],
      [fileOf(gzipSync(text.replace('I am Ana', 'I am Eva'))), 'checksum'],
      [fileOf(gzipSync(text.slice(0, text.lastIndexOf('{"sha256"')))), 'checksum'],
      [edited(([label]) => label.version++), 'newer release'],
      [edited(([, header]) => header.migrations.push('9999-future')), '9999-future'],
      [edited(([, header]) => Object.assign(header, { release: '999.0.0' })), '999.0.0'],
    ])
      expect(await turno(target, 'restore', copy)).toEqual(refusal(reason));
    expect(await turno({ ...target, ...OTHER_KEY }, 'restore', file)).toEqual(refusal('is not the key'));
    expect((await contents(target)).rows).toEqual({});
  }, 180_000);

  test('that fails at its end leaves nothing, so that the next one works', async () => {
    const target = await emptyStorage(USUAL_STORAGE, world.env);
    const orphans = edited((entries) => {
      entries.find(({ table }) => table === '"tenant_registry"."tenants"').rows.pop();
    });
    expect(await turno(target, 'restore', orphans)).toEqual(refusal('foreign key'));
    expect(await contents(target)).toMatchObject({ columns: [], sequences: [] });

    const output = await succeeds({ ...target, ...OTHER_KEY }, 'restore', '--new-secret-key', file);
    expect(output).toContain('was not checked');
    expect(await contents(target)).toEqual(original);
  });

  test('leaves a database that is not empty as it is', async () => {
    expect(await turno(world.env, 'restore', file)).toEqual(refusal('is not empty'));
    expect(await contents(world.env)).toEqual(original);
  });

  test("brings an older release's backup up through the migrations", async () => {
    const old = await emptyStorage(USUAL_STORAGE, world.env);
    await migrateOnly(old, migrations.slice(0, 1));
    await inside(old, (sql) =>
      sql(`insert into tenant_registry.tenants (id, slug, name, created_at)
           values (gen_random_uuid(), 'veteran', 'From before', now())`),
    );
    const oldFile = newFile();
    await succeeds(old, 'backup', oldFile);
    expect((await contents(old)).rows['public.turno_migrations']).toHaveLength(1);

    const target = await emptyStorage(OTHER_STORAGE, world.env);
    expect(await succeeds(target, 'restore', oldFile)).toContain(migrations.at(-1).name);
    expect((await contents(target)).rows['public.turno_migrations']).toHaveLength(migrations.length);
    const root = new Client(await started(target), ROOT_TOKEN).actingOn({ tenant: 'veteran' });
    expect(await root.graphql('{ tenant { name } }')).toEqual({ tenant: { name: 'From before' } });
  });
});

describe('a backup', () => {
  test('made under the wrong key says so, and is restored under the right one', async () => {
    const copy = newFile();
    expect(await succeeds({ ...world.env, ...OTHER_KEY }, 'backup', copy)).toContain('does not open');
    const target = await emptyStorage(USUAL_STORAGE, world.env);
    expect(await succeeds(target, 'restore', copy)).toContain('was not checked');
  });

  test('of a database that Turno never used is refused, and leaves no file', async () => {
    const copy = newFile();
    const empty = await emptyStorage(USUAL_STORAGE, world.env);
    expect(await turno(empty, 'backup', copy)).toEqual(refusal('nothing to back up'));
    expect(readdirSync(dirname(copy))).toEqual([]);
  });

  test.for(['embedded', 'servers'])(
    'beside a busy gateway is of one moment: %s',
    async (storage, { skip }) => {
      skip(storage === 'servers' && !hasServers, 'needs PostgreSQL');
      const { env, root } = await ownWorld({ storage, env: { REDIS_URL: '' } });
      const agent = await root.createAgent({ rules: [{ type: 'exact', pattern: 'ping', response: 'pong' }] });
      const before = await root.run(agent, 'ping', { external_ref: 'first' });
      expect(before.response).toBe('pong');
      let busy = true;
      const traffic = ['a', 'b', 'c', 'd'].map(async (external_ref) => {
        while (busy) await root.run(agent, 'ping', { external_ref });
      });
      const copy = newFile();
      await succeeds(env, 'backup', copy).finally(() => {
        busy = false;
      });
      await Promise.all(traffic);

      const target = await emptyStorage(storage, env);
      await succeeds(target, 'restore', copy);
      const [counts] = await inside(target, (sql) =>
        sql(`select (select sum(last_seq) from conversations)::int as numbered,
             (select count(*) from messages)::int as stored,
             ((select count(*) from inbox) + (select count(*) from runs))::int as waiting_or_answered`),
      );
      expect(counts.stored).toBeGreaterThan(1);
      expect(counts).toEqual({
        numbered: counts.stored,
        stored: counts.stored,
        waiting_or_answered: counts.stored,
      });
    },
  );
});
