import { createClient } from 'redis';
import { expect, onTestFinished, test } from 'vitest';
import { createLog } from '../../src/platform/log.js';
import { redisCoordination } from '../../src/platform/redis-coordination.js';
import { eventually } from '../support/gateway.js';
import { hasServers, startRedis } from '../support/storage.js';

async function twoProcesses() {
  const redis = await startRedis();
  const [one, other] = await Promise.all([1, 2].map(() => redisCoordination(redis.url, createLog('silent'))));
  const client = await createClient({ url: redis.url }).connect();
  onTestFinished(async () => {
    client.destroy();
    await Promise.all([one.close(), other.close()]);
    await redis.kill();
  });
  return { one, other, client };
}

const lockAll = (coordination, names) => Promise.all(names.map((name) => coordination.tryLock(name)));

test.skipIf(!hasServers)('of locks that are asked for together, each gets its own answer', async () => {
  const { one, other } = await twoProcesses();
  const [b, d] = await lockAll(other, ['b', 'd']);
  const leases = await lockAll(one, ['a', 'b', 'c', 'c', 'd']);
  expect(leases.map(Boolean)).toEqual([true, false, true, false, false]);

  await Promise.all([leases[0].release(), b.release()]);
  expect((await lockAll(other, ['a', 'c'])).map(Boolean)).toEqual([true, false]);
  expect((await lockAll(one, ['b', 'd'])).map(Boolean)).toEqual([true, false]);
  expect(d.held()).toBe(true);
});

test.skipIf(!hasServers)(
  'a lock that has passed to another is neither renewed nor released with the rest',
  async () => {
    const { one, other, client } = await twoProcesses();
    const [kept, lost] = await lockAll(one, ['kept', 'lost']);
    await client.del(await client.keys('*lost'));
    expect(await other.tryLock('lost')).not.toBeNull();

    await eventually(() => expect(lost.held()).toBe(false));
    expect(kept.held()).toBe(true);
    await Promise.all([kept.release(), lost.release()]);
    expect((await lockAll(one, ['kept', 'lost'])).map(Boolean)).toEqual([true, false]);
  },
);

test.skipIf(!hasServers)('as many locks as a process has conversations are taken at once', async () => {
  const { one } = await twoProcesses();
  const names = Array.from({ length: 10_000 }, (_, index) => `conversation:${index}`);
  expect((await lockAll(one, names)).filter(Boolean)).toHaveLength(names.length);
});
