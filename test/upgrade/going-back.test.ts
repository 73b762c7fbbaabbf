import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { newFile, turno as today } from '../ops/backup/support.js';
import { Client } from '../support/client.js';
import { ownWorld, ROOT_TOKEN } from '../support/gateway.js';
import { hasServers, scratchFolder } from '../support/storage.js';
import { RULES } from './fill.js';
import { ReleasedGateway, turno } from './processes.js';
import { BUILD_TIMEOUT, buildOf, RELEASES } from './releases.js';

const NEWER = /newer release of Turno .* Upgrade Turno/;

describe.for(RELEASES)('the release $commit', { timeout: 240_000 }, ({ commit }) => {
  let build: string;
  beforeAll(async () => {
    build = await buildOf(commit);
  }, BUILD_TIMEOUT);

  async function released(env) {
    const gateway = new ReleasedGateway(build, { ...env, PORT: '0' });
    onTestFinished(() => gateway.kill());
    return { gateway, root: new Client(await gateway.start(), ROOT_TOKEN) };
  }

  test('refuses what today wrote, and runs again from the backup made before the upgrade', async () => {
    const world = await ownWorld({ storage: 'embedded', start: false, cli: ['serve'] });
    const old = await released(world.env);
    const agent = await old.root.createAgent({ rules: RULES });
    await old.root.connect(agent, world.telegram.addBot());
    await old.root.run(agent, 'ping');
    await old.gateway.stop();

    // Under another key the upgrade stops, and its backup is still restored under the right one.
    const otherKey = { ...world.env, TURNO_SECRET_KEY: 'another key, also of more than 32 characters' };
    expect((await today(otherKey, 'serve')).output).toContain('is not the key');
    const newer = newFile();
    expect((await today(world.env, 'backup', newer)).code).toBe(0);
    const back = { ...world.env, TURNO_DATA_DIR: scratchFolder() };
    await expect(released(world.env)).rejects.toThrow(NEWER);
    await expect(turno(build, back, 'restore', newer)).rejects.toThrow(NEWER);

    const backups = join(world.env.TURNO_DATA_DIR, 'backups');
    await turno(build, back, 'restore', join(backups, readdirSync(backups)[0]));
    const { root } = await released(back);
    expect(await root.runs(agent, 'inputMessage')).toEqual([{ inputMessage: 'ping' }]);
    expect((await root.run(agent, 'ping')).response).toBe('pong');
  });

  test.skipIf(!hasServers)('is not upgraded while one of its processes runs', async () => {
    const world = await ownWorld({ storage: 'servers', start: false, cli: ['serve'] });
    const old = await released(world.env);
    const agent = await old.root.createAgent({ rules: RULES });
    await expect(world.gateway.start()).rejects.toThrow(/older release .* nothing was upgraded/);
    expect((await old.root.run(agent, 'ping')).response).toBe('pong');

    await old.gateway.stop();
    await Promise.all([world.gateway.start(), world.process().start()]);
    expect((await world.root.run(agent, 'ping')).response).toBe('pong');
  });
});
