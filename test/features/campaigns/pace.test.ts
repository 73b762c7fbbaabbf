import { expect, test } from 'vitest';
import { eventually, ownWorld, sharedWorld } from '../../support/gateway.js';
import { USUAL_STORAGE } from '../../support/storage.js';
import { addResource } from '../scheduling/setup.js';
import { STOPPED, several, shop, TEMPLATE } from './setup.js';

const world = sharedWorld();

const TOO_MANY = {
  error_code: 429,
  description: 'Too Many Requests: retry after 2',
  parameters: { retry_after: 2 },
};
const sales = (bot) =>
  bot.calls.filter(({ method, params }) => method === 'sendMessage' && params.text === 'Sale!');

/** A customer whose broadcast is in the outbox, behind a reply that Telegram has put off. */
async function queuedBehindReply() {
  const setup = await shop(world);
  const ana = await setup.customer();
  setup.bot.failNext('sendMessage', TOO_MANY);
  await ana.write('hola');
  await eventually(() => expect(setup.bot.calls.at(-1).status).toBe(429));
  const sale = await setup.draft();
  await sale.start();
  await eventually(async () =>
    expect(await world.gateway.sql("select from outgoing where bulk and status = 'queued'")).toHaveLength(1),
  );
  return { ...setup, ana, sale };
}

test('a pause takes back what is already queued, and it goes once when started again', async () => {
  const { ana, sale, answered } = await queuedBehindReply();
  await sale.act('pause');
  await answered();
  expect([ana.got(), await sale.results()]).toMatchObject([['What?'], { pending: 1 }]);
  await sale.send();
  expect(ana.got()).toEqual(['What?', 'Sale!']);
});

test('a cancellation takes back what is already queued', async () => {
  const { ana, sale, answered } = await queuedBehindReply();
  await sale.act('cancel');
  await answered();
  expect(await sale.recipients()).toMatchObject([
    { status: 'SKIPPED', problem: { code: 'broadcast_cancelled' } },
  ]);
  expect(ana.got()).toEqual(['What?']);
  await expect(sale.start()).rejects.toThrow(/status is cancelled/);
});

test('an opt-out stops a message that is already queued', async () => {
  const { ana, sale } = await queuedBehindReply();
  await ana.say('BAJA');
  await sale.until({ status: 'DONE' });
  expect(await sale.recipients()).toMatchObject([
    { status: 'SKIPPED', problem: { code: 'broadcast_withdrew' } },
  ]);
  expect(ana.got()).toEqual(['What?', STOPPED]);
});

test('after a 429 the whole channel rests, while replies go on', async () => {
  const { customer, draft, bot, limit, channel } = await shop(world);
  const people = await several(3, customer);
  await limit(channel, 'perSecond: 5');
  bot.failNext('sendMessage', TOO_MANY);
  const sale = await draft();
  const since = Date.now();
  await sale.start();
  await eventually(() => expect(sales(bot)).toHaveLength(1));
  const putOff = people.find(({ chat }) => chat === Number(sales(bot)[0].params.chat_id));
  expect((await putOff.say('hola'))[0]).toBe('What?');
  await eventually(() => expect(sales(bot).length).toBeGreaterThan(1));
  expect(Date.now() - since).toBeGreaterThanOrEqual(2000);
  await sale.until({ status: 'DONE' });
  expect(people.map(({ got }) => got().filter((text) => text === 'Sale!').length)).toEqual([1, 1, 1]);
});

test("it keeps to WhatsApp's daily limit, less a tenth for reminders, until that is raised", async () => {
  const { whatsApp, customer, draft, limit } = await shop(world);
  const { known, cloud } = await whatsApp();
  await several(11, known);
  await customer();
  await limit(cloud, 'perDay: 10');
  const sale = await draft({ template: TEMPLATE });
  await sale.start();
  await sale.until({ status: 'SENDING', hold: { code: 'broadcast_daily_limit' } });
  expect(await sale.results()).toMatchObject({ sent: 10, pending: 2 });
  await limit(cloud, 'perDay: 2000');
  await sale.until({ status: 'DONE', hold: null });
  expect(await sale.results()).toMatchObject({ sent: 12 });
});

test("it waits for the end of the quiet hours, by the agent's clock", async () => {
  const { admin, customer, draft } = await shop(world, { timezone: 'Asia/Tokyo' });
  const ana = await customer();
  const inTokyo = (hours) => new Date(Date.now() + (9 + hours) * 3_600_000).toISOString().slice(11, 16);
  const quiet = (hours) =>
    admin.graphql(`mutation { updateDiarySettings(input: { quietHours: ${hours} }) { __typename } }`);
  await quiet(`{ from: "${inTokyo(-1)}", to: "${inTokyo(1)}" }`);
  const sale = await draft();
  await sale.start();
  await sale.until({ hold: { code: 'broadcast_quiet_hours' } });
  expect(ana.got()).toEqual([]);
  await quiet('null');
  await eventually(async () => {
    await world.gateway.sql("update jobs set run_at = now() where kind = 'broadcast' and claim is null");
    expect(ana.got()).toEqual(['Sale!']);
  });
});

test('it waits for someone who is talking to a person, and goes on with the rest', async () => {
  const rules = [{ type: 'exact', pattern: 'help', response: 'Wait.', action: { type: 'handoff' } }];
  const { customer, draft } = await shop(world, { rules, handoff_enabled: true });
  const [talking, other] = await several(2, customer);
  await talking.say('help');
  const sale = await draft();
  await sale.start();
  await sale.until({ hold: { code: 'broadcast_in_conversation' } });
  expect([talking.got(), other.got()]).toEqual([['Wait.'], ['Sale!']]);
  await sale.act('cancel');
});

test('it leaves a booking that is under way alone, until that is abandoned', async () => {
  const flow = { entry_node_id: 'book', nodes: [{ id: 'book', type: 'booking' }] };
  const { admin, customer, draft } = await shop(world, { flow, schedules_enabled: true });
  await addResource(admin);
  const [booking, leaving] = await several(2, customer);
  for (const person of [booking, leaving]) await person.say('quiero un turno');
  await leaving.say('quiero dar de baja el turno');
  expect([await leaving.granted(), await leaving.say('BAJA')]).toEqual([true, [STOPPED]]);
  const sale = await draft();
  await sale.start();
  await sale.until({ hold: { code: 'broadcast_in_conversation' } });
  expect(booking.got()).not.toContain('Sale!');

  await world.gateway.sql("update sessions set last_message_at = now() - interval '16 minutes'");
  await world.gateway.sql('update broadcast_recipients set due_at = now()');
  await sale.act('pause');
  expect(await sale.send()).toMatchObject({ recipients: 1, sent: 1 });
});

test('it pauses itself when every message fails', async () => {
  const { whatsApp, draft } = await shop(world);
  const { known, number } = await whatsApp();
  await several(45, known);
  number.failNext(...Array(45).fill(132015));
  const sale = await draft({ template: TEMPLATE });
  await sale.start();
  await sale.until({ status: 'PAUSED', hold: { code: 'broadcast_failing' } });
  expect((await sale.results()).pending).toBeGreaterThan(5);
});

test('two processes and two broadcasts share one pace, and a kill loses nobody', async () => {
  const own = await ownWorld();
  const { customer, draft, bot, limit, channel } = await shop(own);
  const people = await several(6, customer);
  await limit(channel, 'perSecond: 4');
  const second = USUAL_STORAGE === 'servers' && (await own.process().start());
  const both = [await draft(), await draft({ name: 'Second' })];
  const since = Date.now();
  for (const sale of both) await sale.start();
  await eventually(() => expect(sales(bot).length).toBeGreaterThanOrEqual(8));
  expect(Date.now() - since).toBeGreaterThanOrEqual(1750);

  await Promise.all([own.gateway, second].filter(Boolean).map((gateway) => gateway.kill()));
  await own.gateway.start();
  for (const sale of both) await sale.until({ status: 'DONE' });
  // The one message that was on its way at the kill may come again.
  expect(people.every(({ got }) => got().length >= 2)).toBe(true);
  expect(sales(bot).length).toBeLessThanOrEqual(13);
}, 90_000);
