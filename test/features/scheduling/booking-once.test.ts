import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { hang, lastUserText } from '../../fakes/openai.js';
import { eventually, ownWorld, sharedWorld, textsSent } from '../../support/gateway.js';
import { hasServers } from '../../support/storage.js';
import { addResource, bookingsOf, business, day, order, resultIn } from './setup.js';

const world = sharedWorld();

/** Looks for slots, books the last one, and leaves the confirmation to `confirm`. */
const receptionist = (confirm) => (body) => {
  const last = body.messages.at(-1);
  if (last.role !== 'tool') {
    return lastUserText(body) === 'thanks' ? 'Bye' : { calls: [{ name: 'query_available_slots' }] };
  }
  const result = JSON.parse(last.content);
  if (!result.slots) return confirm(result);
  const { resource, starts_at } = result.slots.at(-1);
  return { calls: [{ name: 'create_booking', arguments: { resource, starts_at } }] };
};

async function clinic() {
  const admin = await world.root.newTenant();
  await addResource(admin);
  return { admin, ...(await world.botWith({ schedules_enabled: true, language: 'es' }, admin)) };
}
const ANA = { from: { id: 1, is_bot: false, first_name: 'Ana' } };

test('a customer books through the model over Telegram', async () => {
  const { admin, bot } = await clinic();
  world.provider.answer(receptionist(({ label }) => `Te espero el ${label}`));
  await bot.post(bot.text(1, 'quiero una cita', ANA));

  expect(await textsSent(bot, 1, 1)).toEqual([
    expect.stringMatching(/^Te espero el \p{L}+ \d+ \p{L}+, \d+:00$/u),
  ]);
  expect(await bookingsOf(admin, 'name status contact { externalType sender }')).toEqual([
    { name: 'Ana', status: 'CONFIRMED', contact: { externalType: 'TELEGRAM', sender: '1' } },
  ]);
});

test('a customer whose model fails after booking is told that it is booked', async () => {
  const { bot } = await clinic();
  world.provider.answer(receptionist(() => ({ status: 400, error: 'No' })));
  await bot.post(bot.text(1, 'quiero una cita', ANA));
  expect((await textsSent(bot, 1, 1)).join()).toMatch(
    /Tu reserva para el .* \(Dra\. Ana López\) está confirmada\./,
  );
});

test('a process killed between create_booking and the reply leaves one booking and one confirmation', async () => {
  const { admin, bot } = await clinic();
  const seen = [];
  world.provider.answer(
    receptionist((result) => (seen.push(result) === 1 ? hang() : `Booked ${result.booking_id}`)),
  );
  await bot.post(bot.text(1, 'quiero una cita', ANA));
  await eventually(() => expect(seen).toHaveLength(1));
  await world.gateway.kill();
  await world.gateway.start();
  await bot.post(bot.text(1, 'thanks', ANA));

  const id = seen[0].booking_id;
  expect(await textsSent(bot, 1, 2)).toEqual([`Booked ${id}`, 'Bye']);
  expect(await bookingsOf(admin, 'id')).toEqual([{ id }]);
  expect(await world.gateway.sql('select kind from jobs where key = $1', [id])).toHaveLength(1);
});

async function race(clients, agent) {
  const message = order('create_booking', { starts_at: `${day(3)}T10:00` });
  const runs = await Promise.all(
    Array.from({ length: 50 }, (_, index) =>
      clients[index % clients.length].run(agent, message, { external_ref: `racer-${index}` }),
    ),
  );
  const results = runs.map(({ response }) => resultIn(response));
  const winner = results.findIndex(({ booking_id }) => booking_id);
  expect(results.filter(({ error }) => error?.includes('already taken'))).toHaveLength(49);
  expect(await bookingsOf(clients[0], 'id contact { sender }')).toEqual([
    { id: results[winner].booking_id, contact: { sender: `racer-${winner}` } },
  ]);
}

test('of 50 customers racing for one slot, one gets it and the others are told', async () => {
  const { admin, agent } = await business(world);
  await race([admin], agent);
});

test.skipIf(!hasServers)('so it is on two processes, with no deadlock', async () => {
  const servers = await ownWorld({ storage: 'servers' });
  const second = await servers.process().start();
  const { admin, agent } = await business(servers);
  await race([admin, admin.on(second)], agent);
  expect(servers.gateway.output + second.output).not.toMatch(/deadlock/i);
});

test.skipIf(!hasServers)("cancelling another customer's booking waits for no lock on it", async () => {
  const servers = await ownWorld({ storage: 'servers' });
  const { call } = await business(servers);
  const { booking_id } = await call('create_booking', { starts_at: `${day(3)}T10:00` });
  const locker = new pg.Client(servers.database.url).on('error', () => {});
  onTestFinished(() => locker.end());
  await locker.connect();
  await locker.query('begin; select from contacts for update; select from bookings for update');

  expect(await call('cancel_booking', { booking_id }, { external_ref: 'luis' })).toEqual({
    error: expect.stringContaining('no booking'),
  });
});
