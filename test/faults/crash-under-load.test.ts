import { describe, expect, test } from 'vitest';
import { lastUserText } from '../fakes/openai.js';
import { eventually, ownWorld } from '../support/gateway.js';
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
    const world = await ownWorld({ storage: 'servers', cli: ['serve'], shipped: true });
    const second = await world.process().start();
    await burstWithKill(world, [world.gateway, second], () => second.kill());
  });

  test('when the embedded process is killed and restarted', async () => {
    const world = await ownWorld({ storage: 'embedded', cli: ['serve'], shipped: true });
    await burstWithKill(world, [world.gateway], async () => {
      await world.gateway.kill();
      await world.gateway.start();
    });
  });
});
