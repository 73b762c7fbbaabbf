// Scores the clinic, with no model, on whole conversations. SETS names the files, and MISSES=1 prints those that fail.
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { play } from './play.js';

const AT_A_TIME = 4;
const TARGET = 0.9;
const folder = fileURLToPath(new URL('conversations/', import.meta.url));
const paths = process.env.SETS?.split(',') ?? readdirSync(folder).map((name) => folder + name);
const world = sharedWorld({ model: false });

test.each(paths)('%s', async (path) => {
  const waiting = JSON.parse(readFileSync(path, 'utf8'));
  const results = [];
  const playAll = async () => {
    for (let next = waiting.shift(); next; next = waiting.shift())
      results.push({ ...next, ...(await play(world, next)) });
  };
  await Promise.all(Array.from({ length: AT_A_TIME }, playAll));

  const right = results.filter((result) => result.right).length;
  const unagreed = results.filter((result) => result.unagreed > 0).length;
  const messages = results.reduce((sum, result) => sum + result.messages, 0) / results.length;
  const shown = results.filter(
    (result) => process.env.MISSES === 'all' || (process.env.MISSES && (!result.right || result.unagreed)),
  );
  console.log(
    [
      ...shown.map(({ id, right, given, expect, transcript }) =>
        [`${id}: ${right ? 'right' : JSON.stringify({ given, expect })}`, ...transcript].join('\n'),
      ),
      `${basename(path)}: of ${results.length}, ${right} end with the right diary, and ${unagreed} change it without a yes. ${messages.toFixed(1)} messages each.`,
    ].join('\n\n'),
  );
  expect(unagreed).toBe(0);
  expect(right / results.length).toBeGreaterThanOrEqual(TARGET);
});
