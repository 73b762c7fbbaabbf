import {
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { migrations } from '../../../migrations/index.js';
import { lockFolder } from '../../../src/platform/embedded/folder-lock.js';
import { takeSnapshot } from '../../../src/platform/embedded/snapshot.js';
import { eventually, ownWorld, sharedWorld } from '../../support/gateway.js';
import { contents, migrateOnly, newFile, succeeds, turno } from './support.js';

const refusal = (pattern) => ({ code: 1, output: expect.stringMatching(pattern) });

describe('beside a running gateway', () => {
  const world = sharedWorld({ storage: 'embedded' });
  const inData = (...names) => join(world.env.TURNO_DATA_DIR, ...names);

  test('a backup leaves no copy of the database behind', async () => {
    await succeeds(world.env, 'backup', newFile());
    expect(readdirSync(inData()).sort()).toEqual(['database', 'lock']);
  });

  test('a second backup is refused while one runs', async () => {
    mkdirSync(inData('snapshot'));
    const first = await lockFolder(inData('snapshot'), expect.unreachable);
    expect(await turno(world.env, 'backup', newFile())).toEqual(refusal(/Another backup .* is running/));
    await first.release();
  });

  test('the copy that a killed backup left is deleted', async () => {
    mkdirSync(inData('snapshot/copy/database'), { recursive: true });
    utimesSync(inData('snapshot'), 0, 0);
    await eventually(() => expect(existsSync(inData('snapshot'))).toBe(false));
  });

  test('a copy that fails says why, and the gateway goes on', async () => {
    symlinkSync('nowhere', inData('database/unreadable'));
    await expect(takeSnapshot(inData(), expect.unreachable)).rejects.toThrow(/Cannot copy .*unreadable/);
    expect(existsSync(inData('snapshot'))).toBe(false);
    expect(await world.gateway.sql('select 1 as one')).toEqual([{ one: 1 }]);
  });
});

test('an upgrade waits for a backup to succeed, and the latest three are kept', async () => {
  const world = await ownWorld({ storage: 'embedded', start: false, cli: ['serve'] });
  await migrateOnly(world.env, migrations.slice(0, 1));
  const before = await contents(world.env);
  const folder = join(world.env.TURNO_DATA_DIR, 'backups');

  writeFileSync(folder, 'in the way');
  expect(await turno(world.env, 'serve')).toEqual(refusal(/Cannot back .* so it was not upgraded: EEXIST/));
  expect(await contents(world.env)).toEqual(before);

  rmSync(folder);
  mkdirSync(folder);
  const left = [
    'mine.backup',
    'before-c.backup',
    'before-a.backup',
    'before-b.backup',
    'before-d.unfinished',
  ];
  for (const [time, name] of left.entries()) {
    writeFileSync(join(folder, name), '');
    utimesSync(join(folder, name), time, time);
  }
  await world.gateway.start();
  const made = join(folder, 'before-0002-admin.backup');
  expect(world.gateway.output).toContain(made);
  const kept = ['before-0002-admin.backup', 'before-a.backup', 'before-b.backup', 'mine.backup'];
  expect(readdirSync(folder).sort()).toEqual(kept);

  const { mtimeMs } = statSync(made);
  await world.gateway.stop();
  await world.gateway.start();
  expect([readdirSync(folder).sort(), statSync(made).mtimeMs]).toEqual([kept, mtimeMs]);
}, 180_000);
