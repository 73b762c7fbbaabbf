import { describe, expect, test } from 'vitest';
import { hang, lastUserText } from '../fakes/openai.js';
import { eventually, ownWorld, textsSent } from '../support/gateway.js';
import { hasServers } from '../support/storage.js';

const CHATS = Array.from({ length: 20 }, (_, index) => index + 1);
const NUMBERS = Array.from({ length: 15 }, (_, index) => index + 1);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** 15 quick messages in each of 20 chats. As Telegram does, it repeats each until it is acknowledged. */
async function burstWithKill(world, gateways, kill) {
  world.provider.answer(async (body) => {
    await sleep(40);
    return `echo: ${lastUserText(body)}`;
  });
  const { agent, bot } = await world.botWith();
  const sentCount = () => CHATS.reduce((sum, chat) => sum + bot.sent(chat).length, 0);
  let turn = 0;
  const sending = Promise.all(
    CHATS.map(async (chat) => {
      for (const number of NUMBERS) {
        const update = bot.text(chat, `${chat}.${number}`);
        while ((await bot.post(update, gateways[turn++ % gateways.length].url)) !== 200) await sleep(10);
      }
    }),
  );
  const answered = eventually(() => {
    for (const chat of CHATS) expect(bot.sent(chat).at(-1)?.text).toBe(`echo: ${chat}.15`);
  }, 30_000);

  await eventually(() => expect(sentCount()).toBeGreaterThan(60));
  const killing = kill();
  expect(sentCount()).toBeLessThan(300);
  await Promise.all([killing, sending, answered]);

  for (const chat of CHATS) {
    const texts = bot.sent(chat).map(({ text }) => text);
    // The kill can hide whether one reply left. That one may repeat, and only next to itself.
    expect(texts.length).toBeLessThanOrEqual(16);
    expect(texts.filter((text, index) => text !== texts[index - 1])).toEqual(
      NUMBERS.map((number) => `echo: ${chat}.${number}`),
    );
  }
  const { runs } = await world.root.graphql(`{ runs(agent: "${agent.id}", status: SUCCESS) { totalCount } }`);
  expect(runs.totalCount).toBe(300);
}

describe('300 messages are all answered, each chat in order', () => {
  test.skipIf(!hasServers)('when one of two processes is killed', async () => {
    const world = await ownWorld({ storage: 'servers', cli: ['serve'] });
    const second = await world.process().start();
    await burstWithKill(world, [world.gateway, second], () => second.kill());
  });

  test('when the embedded process is killed and restarted', async () => {
    const world = await ownWorld({ storage: 'embedded', cli: ['serve'] });
    await burstWithKill(world, [world.gateway], async () => {
      await world.gateway.kill();
      await world.gateway.start();
    });
  });
});

test('a turn that is killed after a write goes on from its recorded steps', async () => {
  const world = await ownWorld({ testTools: true });
  const { agent, bot } = await world.botWith();
  const call = { calls: [{ name: 'save_note', arguments: { text: 'milk' } }] };
  world.provider.answer((body) => (body.messages.at(-1).role === 'tool' ? hang() : call));
  await bot.post(bot.text(1, 'note milk'));
  await eventually(() => expect(world.provider.requests).toHaveLength(2));
  // A publish meanwhile must not change what the resumed turn is.
  await world.root.rest('PATCH', `/v1/agents/${agent.id}`, { fallback_mode: 'silent', publish: true });
  await world.gateway.kill();

  world.provider.answer((body) => (body.messages.at(-1).role === 'tool' ? 'Noted' : call));
  await world.gateway.start();
  expect(await textsSent(bot, 1, 1)).toEqual(['Noted']);
  expect(await world.gateway.sql('select text from test_notes')).toEqual([{ text: 'milk' }]);
  expect(world.provider.requests).toHaveLength(3);
  expect(await world.root.runs(agent, 'version stepsUsed tokens { input }')).toEqual([
    { version: 1, stepsUsed: 1, tokens: { input: 20 } },
  ]);
});

test('SIGTERM finishes the running turn, and the next start takes the waiting one', async () => {
  const world = await ownWorld({ cli: ['serve'] });
  const { bot } = await world.botWith();
  let answer;
  world.provider.answer(
    () =>
      new Promise((resolve) => {
        answer = resolve;
      }),
  );
  await bot.post(bot.text(1, 'first'));
  await bot.post(bot.text(1, 'second'));
  await eventually(() => expect(world.provider.requests).toHaveLength(1));

  const stopped = world.gateway.stop();
  await eventually(() => expect(world.gateway.output).toContain('Stopping'));
  answer('finished');
  expect(await stopped).toBe(0);
  expect(bot.sent(1).map(({ text }) => text)).toEqual(['finished']);

  world.provider.answer((body) => `echo: ${lastUserText(body)}`);
  await world.gateway.start();
  expect(await textsSent(bot, 1, 2)).toEqual(['finished', 'echo: second']);
});

test.skipIf(!hasServers)('one process polls a bot, and another takes over when it is killed', async () => {
  const world = await ownWorld({ storage: 'servers', polling: true });
  const { bot } = await world.botWith();
  bot.deliver(bot.text(1, 'one'));
  await textsSent(bot, 1, 1);
  await world.process().start();
  bot.deliver(bot.text(1, 'two'));
  await textsSent(bot, 1, 2);
  await eventually(async () => expect(await world.gateway.sql('select from outbox')).toEqual([]));

  await world.gateway.kill();
  bot.deliver(bot.text(1, 'three'));
  expect(await textsSent(bot, 1, 3)).toEqual(['echo: one', 'echo: two', 'echo: three']);
  expect(bot.calls.filter(({ status }) => status === 409)).toEqual([]);
});
