import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { TABLES } from '../../../src/app/tables.js';
import { Database } from '../../../src/platform/database.js';
import { isOutage } from '../../../src/platform/database-errors.js';
import { ownWorld, textsSent } from '../../support/gateway.js';
import { createDatabase, hasServers } from '../../support/storage.js';
import { startFaultyProxy } from './proxy.js';

async function databaseBehindProxy() {
  const { url, drop } = await createDatabase();
  const proxy = await startFaultyProxy(url);
  const address = { connection: { connectionString: proxy.url }, poolSize: 2, stallMs: 1500 };
  const database = await Database.open(address, TABLES);
  onTestFinished(async () => {
    proxy.close();
    await database.close();
    await drop();
  });
  return { database, proxy };
}

describe.skipIf(!hasServers)('a connection that goes silent and is never closed', () => {
  test('fails the transaction on it as an outage, and is replaced', { timeout: 40_000 }, async () => {
    const { database, proxy } = await databaseBehindProxy();
    const failure = await database
      .transaction(async (em) => {
        await em.execute('select 1');
        proxy.silence();
      })
      .catch((error) => error);

    expect(isOutage(failure)).toBe(true);
    expect(await database.transaction((em) => em.execute('select 1 as one'))).toEqual([{ one: 1 }]);
  });

  test('fails as an outage when it is cut as a transaction begins, and the work is not started', async () => {
    const { database, proxy } = await databaseBehindProxy();
    await database.query('select');
    proxy.silence();
    let started = false;
    const failure = database
      .transaction((em) => {
        started = true;
        return em.execute('select 1');
      })
      .catch((error) => error);
    await sleep(200);
    proxy.cut();

    expect(isOutage(await failure)).toBe(true);
    expect(started).toBe(false);
  });

  test('is told apart from one whose statement is slow, as a migration may be', async () => {
    const { database } = await databaseBehindProxy();
    expect(await database.em().execute('select 1 as one from pg_sleep(4)')).toEqual([{ one: 1 }]);
  });

  test('to Redis is replaced, although new messages keep writing to it', async () => {
    const world = await ownWorld({ storage: 'servers', start: false });
    const proxy = await startFaultyProxy(world.redis.url);
    onTestFinished(proxy.close);
    world.gateway.env.REDIS_URL = proxy.url;
    await world.gateway.start();
    const { bot } = await world.botWith();

    proxy.silence();
    let chat = 0;
    const traffic = setInterval(() => bot.post(bot.text(++chat, 'hello')), 500);
    onTestFinished(() => clearInterval(traffic));
    expect(await textsSent(bot, 1, 1)).toEqual(['echo: hello']);
  });
});
