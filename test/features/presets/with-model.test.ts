import { expect, test } from 'vitest';
import { hang, lastUserText } from '../../fakes/openai.js';
import { settled } from '../../support/audit.js';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';
import { addResource, bookingsOf, day } from '../scheduling/setup.js';
import { addRecord, call, customer, PRESETS, recordsOf, TEMPLATES, tenantWith } from './setup.js';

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

test('the model answers what is not about bookings, and can lead to a booking but not make one', async () => {
  const { admin, say } = await clinic();
  world.provider.answer((body) => {
    expect(toolsOf(body).filter((name) => /booking|slots/.test(name))).toEqual([]);
    return lastUserText(body).includes('ayunas')
      ? 'No hace falta.'
      : call('choose_exit', { exit: 'booking' });
  });
  expect(await say('¿debo ir en ayunas?')).toMatchObject({ path: 'llm', response: 'No hace falta.' });
  expect((await say('¿podrían echarle un vistazo a esto?')).response).toContain('horarios están libres');
  expect(await say(`${day(3)} a las 10, soy Ana Pérez`)).toMatchObject({ path: 'flow', total_tokens: 0 });
  expect((await say('¿debo ir en ayunas?')).response).toMatch(/^No hace falta.*¿Reservo.*10:00/s);
  expect(await bookingsOf(admin)).toEqual([]);
  expect((await say('sí')).response).toMatch(/10:00.*confirmada/);
  expect(await recordsOf(admin, 'appointments')).toMatchObject([{ name: 'Ana Pérez', status: 'confirmed' }]);

  expect(await say('mejor cancélala', 'sí')).toMatchObject({ path: 'flow', total_tokens: 0 });
  expect(await recordsOf(admin, 'appointments')).toMatchObject([{ status: 'cancelled' }]);
});

test("the shop's model answers questions and can lead to an order, which only the node takes", async () => {
  const { admin, say } = await tenantWith(world, 'tienda');
  await addRecord(admin, 'products', { name: 'Gorra', price: 9 });
  world.provider.answer((body) => {
    expect(toolsOf(body)).not.toContain('create_orders');
    return lastUserText(body).includes('abriga') ? 'Sí, es de lana.' : call('choose_exit', { exit: 'shop' });
  });
  expect(await say('¿la gorra abriga?')).toMatchObject({ path: 'llm', response: 'Sí, es de lana.' });
  expect(await say('quiero 2', 'Salta 90', 'Ana Gil', 'sí')).toMatchObject({ path: 'flow', total_tokens: 0 });
  expect(await recordsOf(admin, 'orders')).toMatchObject([{ items: '2 × Gorra', delivery: 'Salta 90' }]);
  expect((await say('me convenciste, vamos con eso')).response).toMatch(/Qué productos|Cuántas unidades/);
});

test('with no hours the clinic says so, and the model is not left to', async () => {
  const { say } = await tenantWith(world, 'clinica');
  expect(await say('quiero una cita')).toMatchObject({
    total_tokens: 0,
    response: expect.stringContaining('no hay horarios de atención'),
  });
});

test('the clinic goes on booking when the budget runs out, and the model is back when it is raised', async () => {
  const { admin, say } = await clinic();
  const setBudget = (tokens) =>
    world.root
      .actingOn(admin)
      .graphql(`mutation { updateTenant(input: { monthlyTokenBudget: ${tokens} }) { id } }`);
  await setBudget(15);
  world.provider.answer(() => 'No hace falta.');
  expect((await say('¿debo ir en ayunas?')).path).toBe('llm');

  expect(await say('¿debo ir en ayunas?')).toMatchObject({
    path: 'flow',
    response: 'No tengo una respuesta para eso.',
  });
  const [, slot] = (await say('quiero una cita')).buttons;
  await setBudget(1000);
  expect((await say(slot, 'Ana Pérez', 'Confirmar')).response).toContain('confirmada');
  expect((await say('¿debo ir en ayunas?')).path).toBe('llm');
});

test("a model gets none of another customer's rows by filter, id or relation, and sets no price", async () => {
  const { admin, agent } = await tenantWith(world, 'taller');
  await admin.rest('PATCH', `/v1/agents/${agent.id}`, { confirm_writes: false, publish: true });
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
  await say(`una cita el ${day(3)} a las 10, soy Ana Pérez`, 'sí');
  const [{ id }] = await bookingsOf(admin, 'id');
  // With no flow, every message goes to the model.
  await admin.rest('PATCH', `/v1/agents/${agent.id}`, { flow: null, publish: true });
  const as = obey(admin, agent);
  const byId = { filters: [{ field: 'id', op: 'eq', value: id }] };
  expect((await as('ana', 'query_appointments', byId)).total).toBe(1);
  expect(await as('eve', 'query_appointments', byId)).toEqual({ records: [], total: 0 });
});

test('a process killed between create_booking and the reply leaves one booking and one confirmation', async () => {
  const { admin } = await clinic();
  const agent = await admin.createAgent({ schedules_enabled: true, language: 'es' });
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
