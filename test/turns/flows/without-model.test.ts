import { expect, test } from 'vitest';
import { sharedWorld, textsSent } from '../../support/gateway.js';
import { MENU } from './examples.js';

const world = sharedWorld({ model: false });

async function shop(fields = {}) {
  const admin = await world.root.newTenant();
  return { admin, ...(await world.botWith({ flow: MENU, ...fields }, admin)) };
}

test('a menu and a form run over Telegram buttons, with no provider and no tokens', async () => {
  const { admin, agent, bot } = await shop();
  await bot.post(bot.text(1, 'Good morning'));
  await textsSent(bot, 1, 1);
  await bot.post(bot.press(1, 'Order'));
  await textsSent(bot, 1, 2);
  await bot.post(bot.text(1, 'Ana'));
  await bot.post(bot.text(1, 'help'));
  await textsSent(bot, 1, 5);
  await bot.post(bot.press(1, 'Large'));
  await textsSent(bot, 1, 6);

  const size = { text: 'Which size, Ana?', buttons: ['Small', 'Large'] };
  expect(bot.sent(1)).toMatchObject([
    { text: 'What will it be?', buttons: ['Order', 'Hours'] },
    { text: 'Your name?', buttons: [] },
    size,
    { text: 'Press a button.' },
    size,
    { text: 'Large for Ana.' },
  ]);
  expect(await admin.runs(agent, 'path tokens { input output }')).toEqual(
    Array(5).fill({ path: 'FLOW', tokens: { input: 0, output: 0 } }),
  );
});

test('two authors in one group each have their own place and variables', async () => {
  const { bot } = await shop();
  const lines = [
    [7, 'Order'],
    [8, 'Hi'],
    [7, 'Ana'],
    [8, 'Order'],
    [8, 'Bo'],
    [7, 'Small'],
    [8, 'Large'],
  ];
  for (const [id, text] of lines) {
    await bot.post(
      bot.text(-5, `@${bot.username} ${text}`, { from: { id, is_bot: false, first_name: 'X' } }),
    );
  }
  expect(await textsSent(bot, -5, 7)).toEqual([
    'Your name?',
    'What will it be?',
    'Which size, Ana?',
    'Your name?',
    'Which size, Bo?',
    'Small for Ana.',
    'Large for Bo.',
  ]);
});

test('quick answers to questions are not merged', async () => {
  const { bot } = await shop({ burst_window_ms: 1000 });
  await bot.post(bot.text(1, 'Order'));
  await textsSent(bot, 1, 1);
  await bot.post(bot.text(1, 'Ana'));
  await bot.post(bot.text(1, 'Small'));
  expect((await textsSent(bot, 1, 3))[2]).toBe('Small for Ana.');
});
