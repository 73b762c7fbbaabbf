import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { createClient } from 'redis';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { StartupError } from '../../../src/platform/errors.js';
import { redisCoordination } from '../../../src/platform/redis-coordination.js';
import { checkRedis } from '../../../src/platform/redis-link.js';
import { pause } from '../../../src/platform/waiting.js';
import { eventually, ownWorld, textsSent } from '../../support/gateway.js';
import { freePort, hasPrograms, hasServers, startRedis } from '../../support/storage.js';
import { certificate, expectRefusal, PASSWORD, UNKNOWN_HOST } from './servers.js';

async function ownRedis(...flags) {
  const redis = await startRedis(...flags);
  onTestFinished(redis.kill);
  return redis;
}

async function tell({ url }, command) {
  const client = await createClient({ url }).connect();
  return client.sendCommand(command.split(' ')).finally(() => client.destroy());
}

async function coordinate({ url }) {
  const log = { warn: vi.fn(), info: vi.fn() };
  const coordination = await redisCoordination(url, log);
  onTestFinished(coordination.close);
  return { coordination, log };
}

/** An address before Redis, as a managed host has. Each new connection goes to the port that `portFor` gives. */
async function frontDoor(create, portFor) {
  const server = create((client) => {
    const port = portFor(client);
    if (!port) return client.destroy();
    const redis = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [client, redis],
      [redis, client],
    ])
      from
        .on('error', () => {})
        .on('close', () => to.destroy())
        .pipe(to);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

describe.skipIf(!hasServers)('Redis', () => {
  test('that is demoted is named in /readyz and the log, and its promoted replica takes over', async () => {
    const primary = await ownRedis('--repl-diskless-sync-delay', '0');
    const replica = await ownRedis('--replicaof', '127.0.0.1', String(primary.port));
    let current = primary;
    const REDIS_URL = `redis://127.0.0.1:${await frontDoor(createServer, () => current.port)}`;
    const world = await ownWorld({ storage: 'servers', env: { REDIS_URL } });
    const { bot } = await world.botWith();
    const readiness = () => world.root.rest('GET', '/readyz');

    await tell(replica, 'REPLICAOF NO ONE');
    await tell(primary, `REPLICAOF 127.0.0.1 ${replica.port}`);
    const degraded = {
      status: 'degraded',
      reason: expect.stringMatching(/read-only replica; point REDIS_URL/),
    };
    await eventually(async () => expect(await readiness()).toMatchObject(degraded));
    await bot.post(bot.text(1, 'meanwhile'));

    current = replica;
    expect(await textsSent(bot, 1, 1)).toEqual(['echo: meanwhile']);
    expect(await readiness()).toMatchObject({ status: 'ok' });
    expect(world.gateway.output.match(/Cannot use Redis: it is a read-only replica/g)).toHaveLength(1);
  });

  test('that runs out of memory while idle is logged once, and the locks that are held stay good', async () => {
    const redis = await ownRedis();
    const { coordination, log } = await coordinate(redis);
    const lease = await coordination.tryLock('held');
    await tell(redis, 'CONFIG SET maxmemory 1');
    await eventually(() => expect(coordination.problem()).toMatch(/out of memory; raise its maxmemory/));
    expect(await coordination.tryLock('new')).toBeNull();
    await eventually(async () =>
      expect(String(await tell(redis, 'INFO errorstats'))).toMatch(/OOM:count=([3-9]|\d\d)/),
    );

    await tell(redis, 'CONFIG SET maxmemory 0');
    await eventually(() => expect(coordination.problem()).toBeNull());
    expect(await coordination.tryLock('new')).not.toBeNull();
    expect(lease.held()).toBe(true);
    expect([log.warn.mock.calls.length, log.info.mock.calls]).toEqual([1, [['Redis is back']]]);
  });

  test('whose password is changed says so, and its locks are given up', async () => {
    const redis = await ownRedis();
    const { coordination } = await coordinate(redis);
    const lease = await coordination.tryLock('held');
    const admin = await createClient({ url: redis.url }).connect();
    await admin.configSet('requirepass', PASSWORD);
    await admin.sendCommand(['CLIENT', 'KILL', 'TYPE', 'normal']).finally(() => admin.destroy());
    await eventually(() => expect(coordination.problem()).toMatch(/password is wrong or missing/));
    expect(lease.held()).toBe(false);
  });

  test('keeps a lease while the clock jumps an hour either way', async () => {
    const redis = await ownRedis();
    const [one, other] = [await coordinate(redis), await coordinate(redis)];
    const lease = await one.coordination.tryLock('held');
    const { now } = Date;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + 3_600_000);
    onTestFinished(() => clock.mockRestore());
    expect(lease.held()).toBe(true);

    clock.mockImplementation(() => now() - 3_600_000);
    // Longer than a lease lasts unless it is renewed.
    await pause(6500);
    expect([lease.held(), await other.coordination.tryLock('held')]).toEqual([true, null]);
    await lease.release();
    expect(await other.coordination.tryLock('held')).not.toBeNull();
  });

  test.for([
    [['--requirepass', 'another'], `:${PASSWORD}@`, /password is wrong/],
    [['--requirepass', 'another'], '', /password is wrong or missing/],
    [['--maxmemory', '1'], '', /out of memory/],
    [['--min-replicas-to-write', '1'], '', /want of replicas/],
    [['--user', 'default', 'on', 'nopass', '~*', '&*', '+@all', '-eval'], '', /lacks a permission/],
  ])('with %j is refused', async ([flags, login, cause]) => {
    const { port } = await ownRedis(...flags);
    const error = await checkRedis(`redis://${login}127.0.0.1:${port}`).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(StartupError);
    expect(error.message).toMatch(cause);
    expect(error.message).not.toContain(PASSWORD);
  });

  test('at an unknown host is refused', async () => {
    await expect(checkRedis(`redis://${UNKNOWN_HOST}`)).rejects.toThrow(/host name is unknown/);
  });

  test('in cluster mode stops the start, even with every slot on one node', async () => {
    const redis = await ownRedis('--cluster-enabled', 'yes', '--cluster-port', String(await freePort()));
    await tell(redis, 'CLUSTER ADDSLOTSRANGE 0 16383');
    const env = { DATABASE_URL: `postgres://127.0.0.1:${await freePort()}/unused`, REDIS_URL: redis.url };
    await expectRefusal(env, ['serve'], /cluster mode; point REDIS_URL/);
  });

  test.skipIf(!hasPrograms('openssl'))(
    'over TLS is verified, and is told the name that it is called by',
    async () => {
      const { cert, key, certFile, keyFile } = certificate('DNS:localhost');
      const tlsPort = await freePort();
      const tls = ['--tls-cert-file', certFile, '--tls-key-file', keyFile, '--tls-auth-clients', 'no'];
      const redis = await ownRedis('--tls-port', String(tlsPort), ...tls);
      await expect(checkRedis(`rediss://localhost:${tlsPort}`)).rejects.toThrow(
        /not trusted.*NODE_EXTRA_CA_CERTS/,
      );
      await expect(checkRedis(`redis://localhost:${tlsPort}`)).rejects.toThrow(/rediss:\/\/ with TLS/);

      const byName = await frontDoor(
        (listener) => createTlsServer({ cert, key }, listener),
        ({ servername }) => servername === 'localhost' && redis.port,
      );
      const world = await ownWorld({
        storage: 'servers',
        env: { REDIS_URL: `rediss://localhost:${tlsPort}`, NODE_EXTRA_CA_CERTS: certFile },
      });
      const routed = await world.process({ REDIS_URL: `rediss://localhost:${byName}` }).start();
      const agent = await world.root.createAgent();
      for (const client of [world.root, world.root.on(routed)])
        expect((await client.run(agent, 'hello')).response).toBe('echo: hello');
    },
  );
});
