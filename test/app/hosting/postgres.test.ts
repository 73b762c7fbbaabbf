import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { StartupError } from '../../../src/platform/errors.js';
import { checkPostgres, reachPostgres } from '../../../src/platform/postgres-server.js';
import { tlsPlan } from '../../../src/platform/postgres-tls.js';
import { newFile, succeeds } from '../../ops/backup/support.js';
import { ownWorld, textsSent } from '../../support/gateway.js';
import { freePort, hasPrograms, scratchFolder } from '../../support/storage.js';
import {
  certificate,
  expectRefusal,
  PASSWORD,
  SECRETS,
  startPgBouncer,
  startPostgres,
  startStandby,
  UNKNOWN_HOST,
} from './servers.js';

describe.skipIf(!hasPrograms('initdb', 'pgbouncer', 'openssl'))(
  'a PostgreSQL with a self-signed certificate',
  () => {
    let server;
    let bouncer;
    let files;

    beforeAll(async () => {
      const [own, other, client] = [
        certificate('DNS:localhost'),
        certificate('DNS:localhost'),
        certificate('DNS:client', 'by_cert'),
      ];
      files = { OWN: own.certFile, OTHER: other.certFile, CERT: client.certFile, KEY: client.keyFile };
      server = await startPostgres(own, client, [
        'hostssl all by_cert 127.0.0.1/32 cert',
        'hostssl all tls_only 127.0.0.1/32 scram-sha-256',
        'hostnossl all plain_only 127.0.0.1/32 scram-sha-256',
        'host all turno,crowded,guest 127.0.0.1/32 scram-sha-256',
      ]);
      for (const role of ['turno', 'by_cert', 'tls_only', 'plain_only', 'crowded', 'guest'])
        await server.sql(`create role ${role} login password '${PASSWORD}'`);
      await server.sql('alter role crowded connection limit 0');
      for (const name of ['turno', 'pooled', 'taken', 'broken'])
        await server.sql(`create database ${name} owner turno`);
      await server.sql('create database by_cert owner by_cert');
      bouncer = await startPgBouncer(server, {
        session: 'dbname=pooled pool_mode=session',
        transaction: 'dbname=pooled pool_mode=transaction',
        statement: 'dbname=pooled pool_mode=statement',
      });
    });
    afterAll(async () => {
      await bouncer?.stop();
      await server?.stop();
    });

    const url = (
      query = '',
      {
        user = 'turno',
        password = PASSWORD,
        host = '127.0.0.1',
        port = server.port,
        database = 'turno',
      } = {},
    ) =>
      `postgres://${user}:${password}@${host}:${port}/${database}?${query.replace(/\b[A-Z]{3,}\b/g, (name) => files[name])}`;

    async function isEncrypted(address) {
      const client = await new pg.Client((await checkPostgres(address)).connection).connect();
      const { rows } = await client
        .query('select ssl from pg_stat_ssl where pid = pg_backend_pid()')
        .finally(() => client.end());
      return rows[0].ssl;
    }

    async function answersOn(DATABASE_URL) {
      const world = await ownWorld({ storage: 'embedded', cli: ['serve'], env: { DATABASE_URL } });
      const { bot } = await world.botWith();
      bot.deliver(bot.text(1, 'hello'));
      expect(await textsSent(bot, 1, 1)).toEqual(['echo: hello']);
      expect(world.gateway.output).not.toMatch(/warning/i);
      return world;
    }

    test.for([
      ['', {}, false],
      ['', { user: 'tls_only' }, true],
      ['sslmode=disable', {}, false],
      ['sslmode=allow', {}, false],
      ['sslmode=allow', { user: 'tls_only' }, true],
      ['sslmode=prefer', {}, true],
      ['sslmode=prefer', { user: 'plain_only' }, false],
      ['sslmode=require', {}, true],
      ['sslmode=require&uselibpqcompat=true&channel_binding=require', {}, true],
      ['sslmode=no-verify', {}, true],
      ['sslmode=require&sslrootcert=OWN', {}, true],
      ['sslmode=verify-ca&sslrootcert=OWN', {}, true],
      ['sslmode=verify-full&sslrootcert=OWN', { host: 'localhost' }, true],
    ])('takes "%s" for %o, with TLS: %s', async ([query, parts, encrypted]) => {
      expect(await isEncrypted(url(query, parts))).toBe(encrypted);
    });

    test.for([
      ['sslmode=verify-full', { host: 'localhost' }, /not trusted.*sslrootcert/],
      ['sslmode=verify-ca', {}, /not trusted/],
      ['ssl=true', {}, /not trusted/],
      ['sslmode=require&sslrootcert=system', {}, /not trusted/],
      ['sslmode=require&sslrootcert=OTHER', {}, /not trusted/],
      ['sslmode=prefer&sslrootcert=OTHER', {}, /not trusted/],
      ['sslmode=allow&sslrootcert=OTHER', {}, /not trusted/],
      ['sslmode=verify-full&sslrootcert=OWN', {}, /for another host/],
      ['sslrootcert=OWN', {}, /for another host/],
      ['sslmode=require&sslrootcert=/no/such.pem', {}, /such.pem cannot be read.*sslrootcert/],
      ['sslmode=requre', {}, /sslmode is unknown/],
      ['sslmode=disable', { user: 'tls_only' }, /without TLS; set sslmode=require/],
      ['sslmode=require', { user: 'plain_only' }, /does not admit.*pg_hba.conf/],
      ['sslmode=require', { user: 'by_cert' }, /client certificate.*sslcert/],
      ['', { password: 'wrong' }, /password is wrong/],
      ['', { password: '' }, /password is wrong or missing/],
      ['', { user: 'tls_only', password: 'wrong' }, /password is wrong/],
      ['', { password: `${PASSWORD}/#` }, /not a valid URL; percent-encode/],
      ['', { database: 'absent' }, /database does not exist; create it/],
      ['', { user: 'crowded' }, /too many connections/],
      ['', { host: UNKNOWN_HOST }, /host name is unknown/],
    ])('refuses "%s" for %o', async ([query, parts, cause]) => {
      const error = await checkPostgres(url(query, parts)).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(StartupError);
      expect(error.message).toMatch(cause);
      expect(error.message).not.toContain(PASSWORD);
    });

    test("follows PGSSLMODE, and the root certificate in libpq's usual place", async () => {
      onTestFinished(() => vi.unstubAllEnvs());
      const home = scratchFolder();
      vi.stubEnv('HOME', home).stubEnv('PGSSLMODE', 'require');
      expect(await isEncrypted(url())).toBe(true);
      mkdirSync(join(home, '.postgresql'));
      copyFileSync(files.OTHER, join(home, '.postgresql', 'root.crt'));
      await expect(checkPostgres(url())).rejects.toThrow(/not trusted/);
    });

    test('is checked while a start holds its locks', async () => {
      const starting = await reachPostgres(url(), { alone: true });
      onTestFinished(starting.close);
      await expect(checkPostgres(url())).resolves.toHaveProperty('connection');
    });

    test('serves with sslmode=require and a client certificate', async () => {
      await answersOn(
        url('sslmode=require&sslcert=CERT&sslkey=KEY', { user: 'by_cert', database: 'by_cert' }),
      );
    });

    test('serves, and is backed up, through PgBouncer in session mode', async () => {
      const world = await answersOn(url('sslmode=prefer', { port: bouncer.port, database: 'session' }));
      expect(await succeeds(world.env, 'backup', newFile())).toMatch(/Wrote \d+ rows/);
    });

    test.for([
      ['', { database: 'transaction' }, /pool_mode = session/],
      ['', { database: 'statement' }, /pool_mode = session/],
      ['', { database: 'absent' }, /database does not exist/],
      ['', { database: 'session', password: 'wrong' }, /password is wrong/],
      ['sslmode=require', { database: 'session' }, /does not offer TLS/],
    ])('is refused through PgBouncer with "%s" for %o', async ([query, parts, cause]) => {
      await expect(checkPostgres(url(query, { port: bouncer.port, ...parts }))).rejects.toThrow(cause);
    });

    test('is refused as a standby by every command, in one line', async () => {
      const env = { ...SECRETS, DATABASE_URL: url(), TURNO_NEW_SECRET_KEY: 'n'.repeat(32) };
      const file = newFile();
      await succeeds(env, 'rotate-key');
      // A database that is only set to be read-only can still be backed up.
      await succeeds({ ...env, PGOPTIONS: '-c default_transaction_read_only=on' }, 'backup', file);
      const standby = await startStandby(server);
      onTestFinished(standby.stop);
      const DATABASE_URL = url('', { port: standby.port });
      for (const cli of [['serve'], ['backup', newFile()], ['restore', file], ['rotate-key']])
        await expectRefusal({ DATABASE_URL }, cli, /read-only.*point DATABASE_URL at the primary/);
    });

    test('stops a backup in one line', async () => {
      const DATABASE_URL = url('', { port: await freePort() });
      await expectRefusal({ DATABASE_URL }, ['backup', newFile()], /nothing listens.*DATABASE_URL/);
    });

    test('stops a start in one line when a migration fails', async () => {
      await server.sql('create table agents ()', 'taken');
      await expectRefusal(
        { DATABASE_URL: url('', { database: 'taken' }) },
        ['serve'],
        /another program's tables/,
      );
      const asGuest = url('', { user: 'guest', database: 'broken' });
      await expectRefusal({ DATABASE_URL: asGuest }, ['serve'], /may not create tables/);
      await server.sql(
        `create function refuse() returns event_trigger language plpgsql as $$ begin raise 'indexes are frozen'; end $$;
       create event trigger frozen on ddl_command_start when tag in ('CREATE INDEX') execute function refuse()`,
        'broken',
      );
      await expectRefusal(
        { DATABASE_URL: url('', { database: 'broken' }) },
        ['serve'],
        /^turno: The migration 0001\S* failed, and nothing was changed: indexes are frozen; undo/,
      );
    });
  },
);

test('with no sslmode, TLS is tried first for a server on another machine', () => {
  expect(tlsPlan('postgres://db.invalid/turno', {})).toMatchObject({
    first: { rejectUnauthorized: false },
    second: false,
  });
});
