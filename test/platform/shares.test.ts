import { setImmediate as settle } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Shares } from '../../src/platform/shares.js';
import { Stopwatch } from '../../src/platform/stopwatch.js';
import { forRequest, forTenant } from '../../src/platform/tenant-work.js';

const takeFor = (shares, tenantId, wait?) => forTenant({ tenantId }, () => shares.take(wait));

test('each busy tenant takes half of what is left', () => {
  const shares = new Shares(10);
  const fill = (tenantId) =>
    Array.from({ length: 10 }, () => shares.tryTake(tenantId)).filter(Boolean).length;
  expect(['a', 'b', 'c', 'd', 'e'].map(fill)).toEqual([5, 3, 1, 1, 0]);
});

test('with a single place, tenants take turns however many each has waiting', async () => {
  const shares = new Shares(1);
  const order = [];
  await Promise.all(
    [...'aaaabbc'].map(async (tenantId) => {
      const release = await takeFor(shares, tenantId);
      order.push(tenantId);
      release();
    }),
  );
  expect(order.join('')).toBe('aabcaba');
});

test('a wait that ends takes no place with it', async () => {
  const shares = new Shares(1);
  const release = shares.tryTake('a');
  const stop = new AbortController();
  const waits = [takeFor(shares, 'b', { ms: 1 }), takeFor(shares, 'c', { ms: 60_000, signal: stop.signal })];
  stop.abort();
  expect(await Promise.all(waits)).toEqual([null, null]);
  release();
  expect(shares.tryTake('d')).not.toBeNull();
});

test("a turn's clock stands still while it waits", async () => {
  const shares = new Shares(1);
  const release = shares.tryTake('a');
  const clock = new Stopwatch();
  const place = forTenant({ tenantId: 'b', clock }, () => shares.take());
  const before = clock.runningMs;
  await settle();
  expect(clock.runningMs).toBe(before);
  release();
  await place;
  expect(clock.runningMs).toBeGreaterThan(before);
});

test('in any order of takes and releases the caps hold, no newcomer waits beside a free place, and all are served', async () => {
  const move = fc.oneof(fc.constantFrom(...'abcd'), fc.nat());
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 12 }),
      fc.array(move, { maxLength: 60, size: 'max' }),
      async (size, moves) => {
        const shares = new Shares(size);
        const holders = [];
        const waiting = [];
        const heldBy = (tenantId) => holders.filter((holder) => holder.tenantId === tenantId).length;
        for (const move of moves) {
          if (typeof move === 'number') holders.splice(move % (holders.length || 1), 1)[0]?.release();
          else {
            waiting.push(move);
            takeFor(shares, move).then((release) =>
              holders.push({ tenantId: waiting.splice(waiting.indexOf(move), 1)[0], release }),
            );
          }
          await settle();
          expect(holders.length).toBeLessThanOrEqual(size);
          for (const tenantId of 'abcd') expect(heldBy(tenantId)).toBeLessThanOrEqual(Math.ceil(size / 2));
          if (holders.length < size) expect(waiting.filter((tenantId) => heldBy(tenantId) === 0)).toEqual([]);
        }
        while (holders.length > 0) {
          holders.pop().release();
          await settle();
        }
        expect(waiting).toEqual([]);
      },
    ),
    { seed: 12, numRuns: 100 },
  );
});

test('a tenant whose work is slow is held to fewer places, unless those that it has are stuck', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const shares = new Shares(10, { mostForSlow: 1 });
  const [release] = await Promise.all([takeFor(shares, 'slow'), takeFor(shares, 'quick')]);
  release({ slow: true });

  await takeFor(shares, 'slow');
  const entered = vi.fn();
  takeFor(shares, 'slow').then(entered);
  await vi.advanceTimersByTimeAsync(900);
  expect(entered).not.toHaveBeenCalled();
  expect(shares.tryTake('quick')).not.toBeNull();
  await vi.advanceTimersByTimeAsync(400);
  expect(entered).toHaveBeenCalled();
});

test('when three slow tenants wait at once, none is held back', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const shares = new Shares(10, { mostForSlow: 1 });
  const tenants = ['a', 'b', 'c'];
  for (const release of await Promise.all(tenants.map((tenantId) => takeFor(shares, tenantId))))
    release({ slow: true });
  const entered = [];
  const askThrice = (tenantId) =>
    [1, 2, 3].map(() => takeFor(shares, tenantId).then(() => entered.push(tenantId)));

  askThrice('a');
  askThrice('b');
  await vi.advanceTimersByTimeAsync(0);
  expect(entered).toEqual(['a', 'b']);
  askThrice('c');
  await vi.advanceTimersByTimeAsync(0);
  expect(entered.filter((tenantId) => tenantId !== 'c')).toEqual(['a', 'b', 'a', 'b', 'a']);
});

test("a request's statements take turns with its tenant's backlog, and do not each wait behind it", async () => {
  const shares = new Shares(1);
  const order = [];
  const statement = async (name) => {
    const release = await shares.take();
    order.push(name);
    await settle();
    release();
  };
  const backlog = Array.from({ length: 20 }, () => forTenant({ tenantId: 'a' }, () => statement('.')));
  await forRequest({ tenantId: 'a' }, async () => {
    for (const name of 'abc') await statement(name);
  });
  await Promise.all(backlog);
  expect(order.join('')).toMatch(/^(\.{1,2}[abc]){3}\.{14,}$/);
});
