import { setImmediate as nextRound } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { batched, gathered } from '../../src/platform/batch.js';
import { gate } from '../support/gate.js';

test('what arrives while a statement is in flight goes together as the next', async () => {
  const batches = [];
  const [sent, answer] = [gate(), gate()];
  const double = batched(async (numbers) => {
    batches.push(numbers);
    sent.open();
    await answer.passed;
    return numbers.map((number) => number * 2);
  });
  const first = double(1);
  await sent.passed;
  const later = [double(2), double(3)];
  answer.open();
  expect(await Promise.all([first, ...later])).toEqual([2, 4, 6]);
  expect(batches).toEqual([[1], [2, 3]]);
});

test.for([
  ['a bad row fails alone', '23514', ['fulfilled', 'rejected', 'fulfilled']],
  [
    'an outage fails the whole batch, without a try for each row',
    'ECONNREFUSED',
    ['rejected', 'rejected', 'rejected'],
  ],
])('%s', async ([, code, expected]) => {
  const store = batched(async (items) => {
    if (items.includes('bad')) throw Object.assign(new Error('refused'), { code });
    return items;
  });
  expect(
    (await Promise.allSettled(['a', 'bad', 'b'].map((item) => store(item, 'tenant')))).map(
      ({ status }) => status,
    ),
  ).toEqual(expected);
});

test("a tenant's item does not wait behind another's flood, and each tenant's order is kept", async () => {
  const batches = [];
  const store = batched(async (items) => {
    batches.push(items);
    return items;
  });
  const flood = Array.from({ length: 1000 }, (_, index) => index);
  await Promise.all([...flood.map((item) => store(item, 'busy')), store('quiet', 'quiet')]);
  expect(batches[0]).toContain('quiet');
  expect(batches.flat().filter((item) => item !== 'quiet')).toEqual(flood);
});

test.for([
  ['a crowd is followed by a rest, in which later items gather', [1, 2, 3, 4], [[5, 6]]],
  ['a few are followed by none', [1, 2], [[5], [6]]],
])('%s', async ([, first, expected]) => {
  const batches = [];
  const store = batched(async (items) => {
    batches.push(items);
    return items;
  }, 200);
  await Promise.all(first.map((item) => store(item, 'tenant')));
  const fifth = store(5, 'tenant');
  for (let round = 0; round < 3; round++) await nextRound();
  await Promise.all([fifth, store(6, 'tenant')]);
  expect(batches).toEqual([first, ...expected]);
});

test('what is gathered goes as one call, which does not wait for the one before it', async () => {
  const calls = [];
  const held = gate();
  const double = gathered(async (numbers) => {
    if (calls.push(numbers) === 1) await held.passed;
    return numbers.map((number) => number * 2);
  });
  const first = Promise.all([double(1), double(2)]);
  await nextRound();
  expect(await double(3)).toBe(6);
  held.open();
  expect(await first).toEqual([2, 4]);
  expect(calls).toEqual([[1, 2], [3]]);
});
