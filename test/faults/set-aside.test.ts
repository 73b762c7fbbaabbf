import { expect, test } from 'vitest';
import { hang, lastUserText } from '../fakes/openai.js';
import { gate } from '../support/gate.js';
import { eventually, ownWorld, textsSent } from '../support/gateway.js';

const DEADLY = { calls: [{ name: 'save_note', arguments: { text: 'poison', after: 'die' } }] };

test('a message that kills its process three times is set aside and shown, and those beside it are answered', async () => {
  // With no Redis, a start need not wait for the dead process's locks.
  const world = await ownWorld({ testTools: true, env: { REDIS_URL: '' } });
  const { agent, bot } = await world.botWith();
  const asked = (text) => world.provider.requests.filter(({ body }) => lastUserText(body) === text).length;
  const allSent = gate();
  world.provider.answer(async (body) => {
    const text = lastUserText(body);
    if (text !== 'poison') return text === 'bystander' && asked(text) < 3 ? hang() : `echo: ${text}`;
    await allSent.passed;
    await eventually(() => expect(asked('bystander')).toBeGreaterThanOrEqual(Math.min(asked('poison'), 2)));
    return DEADLY;
  });
  // As under a backlog, each has waited a second before its first try, which must still count once.
  await world.gateway.sql(`alter table messages alter created_at set default now() - interval '1 second'`);
  for (const [chat, text] of [
    [1, 'poison'],
    [1, 'next'],
    [2, 'bystander'],
  ])
    await bot.post(bot.text(chat, text));
  allSent.open();

  for (let deaths = 0; deaths < 3; deaths++) {
    await world.gateway.exited;
    await world.gateway.start();
  }
  expect(await textsSent(bot, 1, 2)).toEqual([
    expect.stringMatching(/^Sorry, I couldn't answer/),
    'echo: next',
  ]);
  expect((await textsSent(bot, 2, 1))[0]).toBe('echo: bystander');
  expect(asked('poison')).toBe(3);
  expect(await world.root.runs(agent)).toContainEqual(
    expect.objectContaining({ inputMessage: 'poison', status: 'ERROR', reasonCode: 'SET_ASIDE' }),
  );
  expect(world.gateway.output).toContain('set aside');
});

test('a turn that is overtaken again and again is not set aside', async () => {
  const world = await ownWorld();
  const { bot } = await world.botWith();
  world.provider.answer(async () => {
    if (world.provider.requests.length > 5) return 'At last';
    await world.gateway.sql(`update messages set created_at = created_at - interval '1 second'`);
    await world.gateway.sql('update conversations set revision = revision + 1');
    return 'Stale';
  });
  await bot.post(bot.text(1, 'hello'));
  expect(await textsSent(bot, 1, 1)).toEqual(['At last']);
});

test('a burst that is set aside after a write goes whole, so no part of it writes again', async () => {
  const world = await ownWorld({ testTools: true, env: { REDIS_URL: '' } });
  const { agent, bot } = await world.botWith({ burst_window_ms: 3000 });
  const note = { calls: [{ name: 'save_note', arguments: { text: 'milk' } }] };
  world.provider.answer((body) => (body.messages.at(-1).role === 'tool' ? hang() : note));
  for (const text of ['hi', 'note the milk']) await bot.post(bot.text(1, text));
  await eventually(() => expect(world.provider.requests).toHaveLength(2));
  await world.gateway.sql('update inbox set tries = 3 where through_seq is not null');
  await world.gateway.kill();
  await world.gateway.start();

  expect(await textsSent(bot, 1, 1)).toEqual([expect.stringContaining('Saved the note milk')]);
  expect(await world.gateway.sql('select from inbox')).toEqual([]);
  expect(await world.root.runs(agent)).toMatchObject([
    { inputMessage: 'hi\nnote the milk', reasonCode: 'SET_ASIDE' },
  ]);
});
