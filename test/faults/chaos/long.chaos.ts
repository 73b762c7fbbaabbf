import { expect, test } from 'vitest';
import { check } from './checker.js';
import { runChaos } from './run.js';
import { LONG } from './scenarios.js';

test(`the eight promises hold for ${LONG.chats * LONG.perChat} messages and ${LONG.faults} faults`, async () => {
  const { broken, counts } = check(await runChaos(LONG));
  console.log({ seed: LONG.seed, ...counts });
  expect(broken).toEqual({});
  expect(counts.acceptedWithoutRedis).toBeGreaterThan(0);
  expect(counts.refusedWithoutPostgres).toBeGreaterThan(0);
});
