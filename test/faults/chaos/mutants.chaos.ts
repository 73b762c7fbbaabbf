import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/storage.js';
import { check } from './checker.js';
import { BUILD, runChaos } from './run.js';
import { CONTESTED } from './scenarios.js';

/** A throwaway copy of the build, with each text replaced in its file. */
function patchedBuild(patches) {
  const root = scratchFolder();
  const build = join(root, 'dist');
  cpSync(BUILD, build, { recursive: true });
  cpSync(join(BUILD, '../package.json'), join(root, 'package.json'));
  symlinkSync(join(BUILD, '../node_modules'), join(root, 'node_modules'));
  for (const [file, text, replacement] of patches) {
    const path = join(build, 'src/turns', file);
    const parts = readFileSync(path, 'utf8').split(text);
    if (parts.length !== 2) throw new Error(`${file} does not have this exactly once: ${text}`);
    writeFileSync(path, parts.join(replacement));
  }
  return build;
}

async function brokenWith(patches) {
  const { broken, counts } = check(await runChaos(CONTESTED, patchedBuild(patches)));
  const summary = Object.entries(broken).map(
    ([promise, ways]) => `${promise}: ${ways.length}, as in "${ways[0]}"`,
  );
  console.log({ ...counts, broken: summary });
  return broken;
}

test('the checker passes a copy with nothing taken out', async () => {
  expect(await brokenWith([])).toEqual({});
});

test('without the fence, it finds doubled bookings', async () => {
  const broken = await brokenWith([
    ['sql/record-steps.js', 'and revision = $2', 'and $2::int is not null'],
    ['sql/commit.js', 'and c.revision = turn.revision', ''],
  ]);
  expect(broken[3]).toContainEqual(expect.stringMatching(/made 2 bookings/));
});

test('without the dedupe, it finds messages that were handled twice', async () => {
  const broken = await brokenWith([
    ['inbox.js', 'message.dedupeKey && storableId(message.dedupeKey)', 'null'],
  ]);
  expect(broken[3]).toContain('320 messages left 640 runs');
});
