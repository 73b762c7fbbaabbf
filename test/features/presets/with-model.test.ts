import { expect, test } from 'vitest';
import { hang, lastUserText } from '../../fakes/openai.js';
import { settled } from '../../support/audit.js';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';
import { addResource, bookingsOf, day } from '../scheduling/setup.js';
import { call, customer, PRESETS, recordsOf, TEMPLATES, tenantWith } from './setup.js';

const world = sharedWorld();

const toolsOf = (body) => body.tools.map((tool) => tool.function.name);
const lastResult = ({ messages }) =>
  messages.at(-1).role === 'tool' ? JSON.parse(messages.at(-1).content) : {};
const BOOK = call('create_booking', { starts_at: `${day(3)}T10:00`, name: 'Ana Pérez' });

async function clinic() {
  const made = await tenantWith(world, 'clinica');
  await addResource(made.admin);
  return made;
}

/** Sets a model that makes the call that a message spells out, and gives a way to do so as a customer. */
function obey(admin, agent) {
  let result;
  world.provider.answer((body) => {
    if (body.messages.at(-1).role !== 'tool') return { calls: [JSON.parse(lastUserText(body))] };
    result = lastResult(body);
    return 'Hecho.';
  });
  return async (who, name, input) => {
    await customer(admin, agent, who)(JSON.stringify({ name, arguments: input }));
    return result;
  };
}

test.each([...TEMPLATES, ...PRESETS])('%s gives the model what no rule answers', async (id) => {
  const { say } = await tenantWith(world, id);
  world.provider.answer((body) => toolsOf(body).join(' '));
  expect(await say('hola, ¿dónde están?')).toMatchObject({
    path: 'llm',
    response: expect.stringContaining('search_knowledge'),
  });
});

test('a customer books and cancels through the stages', async () => {
  const { admin, say } = await clinic();
  world.provider.answer((body) => {
    const { slots, label } = lastResult(body);
    if (!toolsOf(body).includes('create_booking')) return call('choose_exit', { exit: 'book' });
    if (slots) return `Tengo el ${slots[0].label}`;
    if (label) return `Confirmada: ${label}`;
    return lastUserText(body).includes('Ana') ? BOOK : call('query_available_slots', { from: day(3) });
  });
  expect(await say('me duele una muela')).toMatchObject({
    path: 'llm',
    response: expect.stringContaining('Tengo el'),
  });
  expect((await say('a las 10, soy Ana Pérez')).response).toMatch(/^Confirmada: .*10:00$/);
  expect(await recordsOf(admin, 'appointments')).toMatchObject([{ name: 'Ana Pérez', status: 'confirmed' }]);

  world.provider.answer((body) => {
    const { bookings, status } = lastResult(body);
    if (!toolsOf(body).includes('cancel_booking')) return call('choose_exit', { exit: 'manage' });
    if (bookings) return call('cancel_booking', { booking_id: bookings[0].booking_id });
    return status ?? call('query_bookings');
  });
  expect((await say('mejor cancélala')).response).toBe('cancelled');
  expect(await recordsOf(admin, 'appointments')).toMatchObject([{ status: 'cancelled' }]);
});

test('with no hours the clinic says so, and the model is not left to', async () => {
  const { say } = await tenantWith(world, 'clinica');
  expect(await say('quiero una cita')).toMatchObject({
    total_tokens: 0,
    response: expect.stringContaining('no hay horarios de atención'),
  });
});

test('the menu takes over when the budget runs out, and gives way once its booking is made', async () => {
  const { admin, say } = await clinic();
  const setBudget = (tokens) =>
    world.root
      .actingOn(admin)
      .graphql(`mutation { updateTenant(input: { monthlyTokenBudget: ${tokens} }) { id } }`);
  await setBudget(15);
  world.provider.answer(() => '¿Qué día?');
  expect((await say('quiero una cita')).path).toBe('llm');

  const switched = await say('el jueves');
  expect(switched).toMatchObject({ path: 'flow', response: expect.stringContaining('con un menú') });
  expect(switched.response).not.toContain('No tengo');
  const [, slot] = (await say(switched.buttons[0])).buttons;
  await setBudget(1000);
  expect((await say(slot, 'Ana Pérez', 'Confirmar')).response).toContain('confirmada');
  expect((await say('¿debo ir en ayunas?')).path).toBe('llm');
});

test("a model gets none of another customer's rows by filter, id or relation, and sets no price", async () => {
  const { admin, agent } = await tenantWith(world, 'taller');
  const as = obey(admin, agent);
  const vehicle = await as('ana', 'create_vehicles', { plate: 'ANA123' });
  const repair = await as('ana', 'create_repairs', { vehicle: vehicle.id, problem: 'Frenos' });

  for (const [tool, field, value] of [
    ['query_vehicles', 'plate', 'ANA123'],
    ['query_repairs', 'id', repair.id],
    ['query_repairs', 'vehicle', vehicle.id],
  ]) {
    const input = { filters: [{ field, op: 'eq', value }] };
    expect((await as('ana', tool, input)).total).toBe(1);
    expect(await as('eve', tool, input)).toEqual({ records: [], total: 0 });
  }
  expect(await as('eve', 'update_vehicles', { id: vehicle.id, plate: 'EVE1' })).toHaveProperty('error');
  expect(await as('eve', 'create_repairs', { vehicle: vehicle.id, problem: 'x' })).toHaveProperty('error');
  const cheap = await as('ana', 'create_repairs', { vehicle: vehicle.id, problem: 'x', estimate: 1 });
  expect(cheap.error).toContain('only staff');
  expect(await recordsOf(admin, 'repairs')).toHaveLength(1);
});

test("a model gets none of another patient's appointments", async () => {
  const { admin, agent, say } = await clinic();
  world.provider.answer((body) => lastResult(body).booking_id ?? BOOK);
  const { response: id } = await say('quiero una cita');
  const as = obey(admin, agent);
  const byId = { filters: [{ field: 'id', op: 'eq', value: id }] };
  expect((await as('ana', 'query_appointments', byId)).total).toBe(1);
  expect(await as('eve', 'query_appointments', byId)).toEqual({ records: [], total: 0 });
});

test('a process killed between create_booking and the reply leaves one booking and one confirmation', async () => {
  const { admin, agent } = await clinic();
  const bot = world.telegram.addBot();
  await admin.connect(agent, bot);
  let asked = 0;
  const bookThen = (confirm) => (body) => {
    const { label } = lastResult(body);
    if (label) return confirm(label);
    asked++;
    return BOOK;
  };
  world.provider.answer(bookThen(hang));
  bot.deliver(bot.text(7, 'quiero una cita a las 10, soy Ana Pérez'));
  await eventually(async () => expect(await bookingsOf(admin)).toHaveLength(1));
  await world.gateway.kill();
  expect(bot.sent(7)).toEqual([]);

  world.provider.answer(bookThen((label) => `Confirmada: ${label}`));
  await world.gateway.start();
  await textsSent(bot, 7, 1, 45_000);
  await settled(world.gateway);
  expect(bot.sent(7)).toMatchObject([{ text: expect.stringMatching(/^Confirmada: .*10:00$/) }]);
  expect(await bookingsOf(admin, 'status')).toEqual([{ status: 'CONFIRMED' }]);
  expect(asked).toBe(1);
}, 120_000);
