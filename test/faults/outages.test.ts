import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { lastUserText } from '../fakes/openai.js';
import { gate } from '../support/gate.js';
import { eventually, ownWorld, textsSent } from '../support/gateway.js';
import { holdLock } from '../support/locks.js';
import { startProxy } from '../support/proxy.js';
import { hasServers } from '../support/storage.js';

const NOTE = { calls: [{ name: 'save_note', arguments: { text: 'milk' } }] };

describe.skipIf(!hasServers)('on servers', () => {
  test('while Redis is down messages are accepted, and they are answered when it comes back empty', async () => {
    const world = await ownWorld({ storage: 'servers' });
    const { bot } = await world.botWith();
    await world.redis.kill();
    await eventually(async () => expect((await world.root.rest('GET', '/readyz')).status).toBe('degraded'));
    for (const text of ['one', 'two']) expect(await bot.post(bot.text(1, text))).toBe(200);
    expect(world.provider.requests).toEqual([]);

    await world.redis.start();
    expect(await textsSent(bot, 1, 2)).toEqual(['echo: one', 'echo: two']);
  });

  test('while PostgreSQL is away nothing is acknowledged, and a turn in flight is not lost', async () => {
    const world = await ownWorld({ storage: 'servers', start: false });
    const proxy = await startProxy(world.database.url);
    world.gateway.env.DATABASE_URL = proxy.url;
    await world.gateway.start();
    const { agent, bot } = await world.botWith();
    const model = gate();
    world.provider.answer((body) => model.passed.then(() => `echo: ${lastUserText(body)}`));
    await bot.post(bot.text(1, 'one'));
    await eventually(() => expect(world.provider.requests).toHaveLength(1));

    proxy.cut();
    model.open();
    const second = bot.text(1, 'two');
    expect(await bot.post(second)).toBe(503);
    expect(
      (await world.root.request('POST', world.root.runPath(agent), { message: 'hi' })).body.error.code,
    ).toBe('unavailable');
    expect((await world.root.request('GET', '/readyz')).status).toBe(503);
    expect(bot.sent(1)).toEqual([]);

    proxy.mend();
    await eventually(async () => expect(await bot.post(second)).toBe(200));
    expect(await textsSent(bot, 1, 2)).toEqual(['echo: one', 'echo: two']);
  });

  test('a process that is stopping outlasts a cut connection, so its turn is not paid for again', async () => {
    const world = await ownWorld({ storage: 'servers', start: false });
    const proxy = await startProxy(world.database.url);
    world.gateway.env.DATABASE_URL = proxy.url;
    await world.gateway.start();
    const { bot } = await world.botWith();
    const model = gate();
    world.provider.answer(() => model.passed.then(() => 'Done'));
    await bot.post(bot.text(1, 'one'));
    await eventually(() => expect(world.provider.requests).toHaveLength(1));

    const stopped = world.gateway.stop();
    await eventually(() => expect(world.root.request('GET', '/healthz')).rejects.toThrow());
    proxy.cut();
    model.open();
    await sleep(500);
    proxy.mend();
    await stopped;
    expect(bot.sent(1).map(({ text }) => text)).toEqual(['Done']);
  });

  test('a poller confirms nothing while PostgreSQL is away', async () => {
    const world = await ownWorld({ storage: 'servers', polling: true, start: false });
    const proxy = await startProxy(world.database.url);
    world.gateway.env.DATABASE_URL = proxy.url;
    await world.gateway.start();
    const { bot } = await world.botWith();
    const polls = () => bot.calls.filter(({ method }) => method === 'getUpdates').length;
    await eventually(() => expect(polls()).toBeGreaterThan(0));

    proxy.cut();
    const before = polls();
    bot.deliver(bot.text(1, 'kept'));
    await eventually(() => expect(polls()).toBeGreaterThan(before + 1));
    expect(bot.pending).toBe(1);
    proxy.mend();
    expect(await textsSent(bot, 1, 1)).toEqual(['echo: kept']);
  });

  test('a holder that is paused past its lease writes and sends nothing when it wakes', async () => {
    const world = await ownWorld({ storage: 'servers', testTools: true });
    const { agent, bot } = await world.botWith();
    const model = gate();
    world.provider.answer(() => model.passed.then(() => NOTE));
    await bot.post(bot.text(1, 'one'));
    await eventually(() => expect(world.provider.requests).toHaveLength(1));
    const other = await world.process().start();

    world.gateway.child.kill('SIGSTOP');
    world.provider.answer((body) => (body.messages.at(-1).role === 'tool' ? 'Noted' : NOTE));
    await textsSent(bot, 1, 1);
    model.open();
    world.gateway.child.kill('SIGCONT');
    // A stop waits for the turn that it was in.
    expect(await world.gateway.stop()).toBe(0);

    expect(bot.sent(1)).toHaveLength(1);
    expect(await other.sql('select text from test_notes')).toEqual([{ text: 'milk' }]);
    expect(await world.root.on(other).runs(agent)).toHaveLength(1);
  });

  test('a locked row delays no other conversation for long', async () => {
    const world = await ownWorld({ storage: 'servers' });
    const { bot } = await world.botWith();
    await bot.post(bot.text(1, 'one'));
    await textsSent(bot, 1, 1);
    const unlock = await holdLock(world, 'select from conversations for update');

    const blocked = bot.text(1, 'two');
    const statuses = await Promise.all([
      bot.post(blocked),
      ...[2, 3, 4].map((chat) => bot.post(bot.text(chat, 'free'))),
    ]);
    expect(statuses).toEqual([503, 200, 200, 200]);
    for (const chat of [2, 3, 4]) expect(await textsSent(bot, chat, 1)).toEqual(['echo: free']);

    await unlock();
    expect(await bot.post(blocked)).toBe(200);
    expect(await textsSent(bot, 1, 2)).toEqual(['echo: one', 'echo: two']);
  });

  test('a message that reaches two processes at once is handled once', async () => {
    const world = await ownWorld({ storage: 'servers' });
    const other = await world.process().start();
    const { agent, bot } = await world.botWith({ fallback_mode: 'message' });
    const updates = Array.from({ length: 40 }, (_, index) => bot.text(index + 1, 'twice'));
    for (const update of updates) {
      expect(await Promise.all([bot.post(update), bot.post(update, other.url), bot.post(update)])).toEqual([
        200, 200, 200,
      ]);
    }
    await textsSent(bot, 40, 1);
    await eventually(async () => expect(await world.root.runs(agent)).toHaveLength(40));
    expect((await world.root.graphql('{ messages { totalCount } }')).messages.totalCount).toBe(40);
  });
});

// Here the lease is still good, so only the database's own condition stands between the turn and its writes.
test.for([
  ['tool step', NOTE],
  ['commit', 'stale answer'],
])('the fence refuses the %s of a turn whose conversation has moved on', async ([, stale]) => {
  const world = await ownWorld({ testTools: true });
  const { bot } = await world.botWith();
  const model = gate();
  world.provider.answer(() => model.passed.then(() => stale));
  await bot.post(bot.text(1, 'one'));
  await eventually(() => expect(world.provider.requests).toHaveLength(1));

  await world.gateway.sql('update conversations set revision = revision + 1');
  world.provider.answer(() => 'fresh answer');
  model.open();
  expect(await textsSent(bot, 1, 1)).toEqual(['fresh answer']);
  expect(await world.gateway.sql('select text from test_notes')).toEqual([]);
});

test('a turn whose result the database refuses fails alone, and the next message goes on', async () => {
  const world = await ownWorld();
  const { agent, bot } = await world.botWith();
  await world.gateway.sql(`alter table runs add check (replies::text not like '%poison%')`);
  await Promise.all([1, 2, 3].map((chat) => bot.post(bot.text(chat, chat === 2 ? 'poison' : 'fine'))));
  await bot.post(bot.text(2, 'next'));

  expect(await textsSent(bot, 2, 2)).toEqual([
    expect.stringMatching(/^Sorry, I couldn't answer/),
    'echo: next',
  ]);
  for (const chat of [1, 3]) expect(await textsSent(bot, chat, 1)).toEqual(['echo: fine']);
  expect(await world.root.runs(agent)).toContainEqual(
    expect.objectContaining({ inputMessage: 'poison', status: 'ERROR', reasonCode: 'INTERNAL' }),
  );
  // Four calls of 15 tokens, the refused one among them.
  expect((await world.root.graphql('{ tenant { tokensThisMonth } }')).tenant.tokensThisMonth).toBe(60);
});
