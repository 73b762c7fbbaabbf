import { exec } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Client } from '../support/client.js';
import { Gateway, ownWorld, textsSent } from '../support/gateway.js';
import { findProgram } from '../support/machine.js';
import { freePort, hasServers, scratchFolder } from '../support/storage.js';

const SECRETS = { TURNO_ADMIN_TOKEN: 'token', TURNO_SECRET_KEY: 'k'.repeat(32) };

async function expectRefusal(gateway, line) {
  expect(await gateway.launch().exited).toBe(1);
  expect(gateway.output.trimEnd().split('\n')).toEqual([expect.stringMatching(line)]);
}

test('a first start needs no setting, and prints a curl line that the demo agent answers', async ({
  skip,
}) => {
  skip(!findProgram('curl'), 'curl is not installed');
  const cwd = scratchFolder();
  const port = await freePort();
  writeFileSync(join(cwd, '.env'), `PORT=${port}\n`);
  const gateway = new Gateway({}, { cli: ['serve', '--demo'], cwd });
  onTestFinished(() => gateway.kill());
  await gateway.start();

  const tokenFile = /Admin token +in (.+)/.exec(gateway.output)[1];
  const token = readFileSync(tokenFile, 'utf8').trim();
  expect(gateway.output).toContain(`http://127.0.0.1:${port}/graphql`);
  expect(gateway.output).not.toContain(token);
  expect(statSync(tokenFile).mode & 0o077).toBe(0);
  const { stdout } = await promisify(exec)(/curl .+/.exec(gateway.output)[0], {
    env: { PATH: process.env.PATH },
  });
  expect(JSON.parse(stdout)).toMatchObject({
    path: 'rule',
    status: 'success',
    response: expect.stringContaining('Hola'),
  });

  const root = new Client(gateway, token);
  const { agents } = await root.graphql('{ agents { nodes { id } } }');
  await root.graphql('mutation ($id: ID!) { deleteAgent(agent: $id) }', agents.nodes[0]);
  expect(await gateway.stop()).toBe(0);
  await gateway.start();
  expect((await root.graphql('{ agents { totalCount } }')).agents.totalCount).toBe(0);
});

describe('the start stops with one line', () => {
  test.for([
    [{ PORT: 'abc' }, /PORT must be a whole number/],
    [{ TURNO_SECRET_KEY: 'short' }, /TURNO_SECRET_KEY must have 32 or more/],
    [{ TURNO_PUBLIC_URL: 'example.com' }, /TURNO_PUBLIC_URL must be a URL that starts with/],
    [{ TURNO_ALLOW_PRIVATE_URLS: 'maybe' }, /must be true or false/],
    [{ DATABASE_URL: 'mysql://user:hunter2@127.0.0.1/db' }, /^(?!.*hunter2).*DATABASE_URL must look like/],
    [{ DATABASE_URL: 'postgres://127.0.0.1/db' }, /set both TURNO_ADMIN_TOKEN and TURNO_SECRET_KEY/],
    [{ REDIS_URL: 'redis://127.0.0.1' }, /REDIS_URL needs DATABASE_URL/],
    [{ TURNO_DATA_DIR: '/dev/null/data' }, /data folder.*TURNO_DATA_DIR/],
  ])('for %o', ([env, line]) => expectRefusal(new Gateway(env, { cli: ['serve'] }), line));

  test('for a server that does not answer', async () => {
    const port = await freePort();
    const DATABASE_URL = `postgres://user:hunter2@127.0.0.1:${port}/db`;
    await expectRefusal(
      new Gateway({ ...SECRETS, DATABASE_URL }, { cli: ['serve'] }),
      /^(?!.*hunter2).*Cannot use PostgreSQL.*DATABASE_URL/,
    );
    const REDIS_URL = `redis://:hunter2@127.0.0.1:${port}`;
    await expectRefusal(
      new Gateway({ ...SECRETS, DATABASE_URL, REDIS_URL }, { cli: ['serve'] }),
      /^(?!.*hunter2).*Cannot use Redis.*REDIS_URL/,
    );
  });

  test('for a busy port', async () => {
    const world = await ownWorld({ start: false, cli: ['serve'] });
    await expectRefusal(
      world.process({ PORT: new URL(world.telegram.url).port }),
      /Port \d+ is in use.*PORT/,
    );
  });

  test('for a data folder that another process has, even a paused one', async () => {
    const world = await ownWorld({ storage: 'embedded', cli: ['serve'] });
    world.gateway.child.kill('SIGSTOP');
    await expectRefusal(world.process(), /Another Turno process is using .*TURNO_DATA_DIR/);
  });

  test('for a database from a newer release', async () => {
    const world = await ownWorld();
    await world.gateway.sql(`insert into turno_migrations (name) values ('9999-future')`);
    await world.gateway.stop();
    await expectRefusal(world.process({}, { cli: ['serve'] }), /newer release.*9999-future.*Upgrade/);
    await expectRefusal(world.process({}, { cli: ['rotate-key'] }), /newer release.*9999-future.*Upgrade/);
  });

  test('for another secret key, unless told that the old one is lost', async () => {
    const world = await ownWorld({ cli: ['serve'] });
    const { agent, bot } = await world.botWith();
    await world.gateway.stop();
    const env = { PORT: world.env.PORT, TURNO_SECRET_KEY: 'n'.repeat(32) };
    await expectRefusal(world.process(env), /TURNO_SECRET_KEY is not the key.*--new-secret-key/);

    await world.process(env, { cli: ['serve', '--new-secret-key'] }).start();
    await world.root.connect(agent, bot);
    bot.deliver(bot.text(1, 'back'));
    expect(await textsSent(bot, 1, 1)).toEqual(['echo: back']);
  });

  test.skipIf(!hasServers)('for a second process on a database with no Redis', async () => {
    const world = await ownWorld({ storage: 'servers', cli: ['serve'], env: { REDIS_URL: '' } });
    expect((await world.root.run(await world.root.createAgent(), 'alone')).response).toBe('echo: alone');
    await expectRefusal(world.process(), /Another Turno process uses this database.*REDIS_URL/);
  });
});

test.skipIf(!hasServers)('several processes start and migrate an empty database at once', async () => {
  const world = await ownWorld({ storage: 'servers', start: false, cli: ['serve', '--demo'] });
  const gateways = await Promise.all([1, 2, 3].map(() => world.process().start()));
  for (const gateway of gateways) {
    expect(await world.root.on(gateway).graphql('{ agents { totalCount } tenants { totalCount } }')).toEqual({
      agents: { totalCount: 1 },
      tenants: { totalCount: 1 },
    });
  }
});
