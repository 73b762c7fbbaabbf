import { expect, test } from 'vitest';
import { eventually, sharedWorld } from '../support/gateway.js';

const world = sharedWorld();

test('an update that cannot be read is logged once, without its text', async () => {
  const { bot, channel } = await world.botWith({});
  for (const _ of [1, 2, 3]) expect(await bot.post({ update_id: 'my private words' })).toBe(400);
  const other = await world.botWith({});
  await other.bot.post({ update_id: 'x' });

  const lines = () => world.gateway.output.split('\n').filter((line) => line.includes('could not be read'));
  await eventually(() => expect(lines().at(-1)).toContain(other.channel.id));
  expect(lines().filter((line) => line.includes(channel.id))).toHaveLength(1);
  expect(world.gateway.output).not.toContain('private words');
});
