import { expect, test } from 'vitest';
import { hang, lastUserText } from '../fakes/openai.js';
import { eventually, ownWorld, textsSent } from '../support/gateway.js';
import { hasServers } from '../support/storage.js';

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
