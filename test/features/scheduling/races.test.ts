import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { textsSent, World } from '../../support/gateway.js';
import { hasServers } from '../../support/storage.js';
import {
  addService,
  book,
  bookingsOf,
  business,
  CANCEL_BOOKING,
  day,
  MOVE_BOOKING,
  timeOf,
} from './setup.js';

const at = (ahead, hour) => `${day(ahead)}T${hour}:00`;
const ADD_CLOSURE = 'mutation ($input: ClosureInput!) { addClosure(input: $input) { id } }';

/** How many of the calls succeeded. Every other must have been refused for the given reason. */
async function winners(calls, reason) {
  const results = await Promise.allSettled(calls);
  for (const result of results)
    if (result.status === 'rejected') expect(result.reason.message).toMatch(reason);
  return results.filter(({ status }) => status === 'fulfilled').length;
}

describe.skipIf(!hasServers)('on two processes', () => {
  const world = new World();
  let second;
  beforeAll(async () => {
    await world.open({ storage: 'servers' });
    second = await world.process().start();
  });
  afterAll(async () => {
    const output = world.gateway.output + second.output;
    await world.close();
    expect(output).not.toMatch(/deadlock/i);
  });
  const either = (admin, index) => (index % 2 ? admin : admin.on(second));

  test('of moves and bookings for times that overlap, one wins and the others stay as they were', async () => {
    const { admin } = await business(world, [{}, { name: 'Box' }]);
    await addService(admin, { minutes: 45, bufferMinutes: 15 });
    const made = [];
    for (let index = 0; index < 8; index++)
      made.push(
        await book(admin, at(3 + index, 10), { resource: index < 4 ? 'ana' : 'box', service: 'limpieza' }),
      );

    const calls = made.flatMap(({ id }, index) => [
      either(admin, index).graphql(MOVE_BOOKING, {
        id,
        resource: 'box',
        startsAt: `${day(20)}T12:${10 + 5 * index}`,
      }),
      book(either(admin, index + 1), `${day(20)}T12:0${index}`, { resource: 'box', service: 'limpieza' }),
    ]);
    expect(await winners(calls, 'already taken')).toBe(1);
    const after = await bookingsOf(admin, 'id startsAt', `to: "${day(19)}"`);
    expect(after.length).toBeGreaterThanOrEqual(7);
    expect(made).toEqual(expect.arrayContaining(after.map((booking) => expect.objectContaining(booking))));
    expect(await bookingsOf(admin, 'id', `day: "${day(20)}"`)).toHaveLength(1);
  });

  test('bookings that cross between two resources all arrive, and a cancelled one never comes back', async () => {
    const { admin } = await business(world, [{}, { name: 'Box' }]);
    const names = ['ana', 'box'];
    const made = [];
    for (let index = 0; index < 8; index++)
      made.push(await book(admin, at(3 + index, 10), { resource: names[index % 2] }));

    const moves = made.map(({ id }, index) =>
      either(admin, index >> 1).graphql(MOVE_BOOKING, {
        id,
        resource: names[(index + 1) % 2],
        startsAt: at(3 + index, 14),
      }),
    );
    const cancels = made
      .slice(0, 3)
      .map((booking, index) => either(admin, index + 1).graphql(CANCEL_BOOKING, booking));
    await winners([...moves, ...cancels], 'was cancelled');
    const after = await bookingsOf(admin, 'status startsAt');
    expect(after.slice(0, 3).map(({ status }) => status)).toEqual(Array(3).fill('CANCELLED'));
    expect(after.slice(3).map(({ status, startsAt }) => `${status} ${timeOf(startsAt)}`)).toEqual(
      Array(5).fill('CONFIRMED 14:00'),
    );
  });

  test('a closure and a booking of its day never both succeed', async () => {
    const { admin } = await business(world);
    const races = [3, 4, 5, 6, 7, 8].map((ahead) =>
      winners(
        [
          either(admin, ahead).graphql(ADD_CLOSURE, { input: { from: day(ahead) } }),
          book(either(admin, ahead + 1), at(ahead, 10)),
        ],
        /is closed|outside the hours/,
      ),
    );
    expect(await Promise.all(races)).toEqual(Array(6).fill(1));
  });

  test('an offered time goes to one: the holder while it is held, and whoever is first once it is not', async () => {
    const { admin, agent } = await business(world, [{}], { fallback_mode: 'message' });
    const bot = world.telegram.addBot();
    await admin.connect(agent, bot);
    const chats = [1, 2, 3];
    for (const chat of chats) {
      await bot.post(bot.text(chat, 'hello'));
      await textsSent(bot, chat, 1);
      const [{ id }] = (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes;
      await admin.graphql(
        `mutation { addToWaitlist(input: { contact: "${id}", from: "${at(3, 10)}", to: "${at(4, 11)}" }) { id } }`,
      );
    }
    const lapse = () =>
      world.gateway.sql(`with lapsed as (update waitlist_offers set expires_at = now() where expires_at > now() returning job_key)
        update jobs set run_at = now() where key in (select job_key from lapsed)`);
    const presses = (some) => Promise.all(some.map((chat) => bot.post(bot.press(chat, 'Book it'))));
    const walkIns = (start) =>
      winners(
        [0, 1, 2, 3].map((index) => book(either(admin, index), start)),
        'already taken',
      );
    const confirmed = async (some, count) => {
      const answers = await Promise.all(some.map(async (chat) => (await textsSent(bot, chat, count)).at(-1)));
      return some.filter((_, index) => answers[index].includes('is confirmed'));
    };

    await admin.graphql(CANCEL_BOOKING, await book(admin, at(3, 10)));
    for (const chat of chats) {
      await textsSent(bot, chat, 2);
      if (chat < 3) await lapse();
    }
    const [, staff] = await Promise.all([presses(chats), walkIns(at(3, 10))]);
    expect([await confirmed(chats, 3), staff]).toEqual([[3], 0]);

    await admin.graphql(CANCEL_BOOKING, await book(admin, at(4, 10)));
    for (const chat of [1, 2]) {
      await textsSent(bot, chat, 4);
      await lapse();
    }
    const [, others] = await Promise.all([presses([1, 2]), walkIns(at(4, 10))]);
    expect((await confirmed([1, 2], 5)).length + others).toBe(1);
    expect(await bookingsOf(admin, 'id', 'status: CONFIRMED')).toHaveLength(2);
  });
});
