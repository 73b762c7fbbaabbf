import { describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { business, CHANGE, field } from './setup.js';

const world = sharedWorld();
const ALL = ['query', 'create', 'update'];
const NOBODYS = '0198c0de-0000-7000-8000-000000000000';
const ASSIGN =
  'mutation ($record: ID!, $contact: ID) { assignRecord(entity: "vehicles", record: $record, contact: $contact) { id } }';

async function workshop(agentFields = {}) {
  const shop = await business(world);
  const customer = { access: 'CUSTOMER' };
  await shop.define('parts', [field('name'), field('price', 'NUMBER')]);
  await shop.define(
    'vehicles',
    [field('plate', 'TEXT', { required: true, unique: true }), field('notes')],
    customer,
  );
  await shop.define(
    'Órdenes de trabajo',
    [
      field('vehicle', 'RELATION', { entity: 'vehicles', required: true, unique: true }),
      field('status', 'SELECT', {
        options: ['new', 'paid'],
        default: 'new',
        required: true,
        staffOnly: true,
      }),
      field('km', 'NUMBER'),
      field('urgent', 'BOOLEAN'),
      field('day', 'DATE'),
      field('pickup', 'DATETIME'),
    ],
    customer,
  );
  const agent = await shop.admin.createAgent({
    timezone: 'America/Mexico_City',
    tools_scope: { parts: ALL, vehicles: ALL, 'Órdenes de trabajo': ALL },
    ...agentFields,
  });
  return { ...shop, agent, as: (who, name, input?) => shop.call(agent, who, name, input) };
}

const offered = () =>
  Object.fromEntries(
    world.provider.requests.at(-1).body.tools.map(({ function: tool }) => [tool.name, tool.parameters]),
  );

describe('the tools of an entity', () => {
  test('have plain names and schemas from the fields, and follow a change of the entity', async () => {
    const { admin, as, create } = await workshop();
    await create('parts', { name: 'Filter' });
    const { id: vehicle } = await as('ana', 'create_vehicles', { plate: 'ABC-1' });
    await as('ana', 'create_ordenes_de_trabajo', { vehicle });
    expect(offered().create_parts).toBeUndefined();
    await as('staff', 'query_parts');
    expect(offered().create_ordenes_de_trabajo).toMatchObject({
      required: ['vehicle'],
      additionalProperties: false,
      properties: { km: { type: 'number' }, urgent: { type: 'boolean' }, status: { enum: ['new', 'paid'] } },
    });
    expect(offered().update_ordenes_de_trabajo.required).toEqual(['id']);
    expect(offered().query_parts.required).toBeUndefined();
    expect(offered().query_parts.properties).toMatchObject({
      filters: { type: 'array' },
      sort: { type: 'object' },
      limit: { type: 'integer' },
      offset: { type: 'integer' },
    });

    await admin.graphql(CHANGE, { entity: 'parts', input: { fields: [field('sku')], dropFields: ['name'] } });
    await as('staff', 'query_parts');
    expect(Object.keys(offered().create_parts.properties)).toEqual(['sku']);
  });

  test("take what a customer typed, in the agent's time zone, and name every value that is unclear", async () => {
    const { as, rows } = await workshop();
    const { id: vehicle } = await as('ana', 'create_vehicles', { plate: 'ABC-1' });
    const { error } = await as('ana', 'create_ordenes_de_trabajo', {
      vehicle,
      km: '1.234',
      day: '01/02/2027',
    });
    expect(error).toMatch(
      /km: "1.234" can be 1234 .*day: "01\/02\/2027" can have the day or the month first/,
    );

    const typed = {
      km: ' 1.234,5 ',
      urgent: '¡Sí!',
      day: '20 de marzo de 2027',
      pickup: '21/03/2027 5:30 pm',
    };
    expect(await as('ana', 'create_ordenes_de_trabajo', { vehicle, ...typed })).toMatchObject({
      pickup: '2027-03-21T17:30:00-06:00',
    });
    expect(await rows('ordenes_de_trabajo')).toEqual([
      {
        vehicle,
        status: 'new',
        km: 1234.5,
        urgent: true,
        day: '2027-03-20',
        pickup: '2027-03-21T23:30:00.000Z',
      },
    ]);
  });

  test('leave a value alone for blank text, and clear it for null', async () => {
    const { as } = await workshop();
    const { id } = await as('ana', 'create_vehicles', { plate: 'ABC-1', notes: 'red' });
    expect(await as('ana', 'update_vehicles', { id, notes: '' })).toMatchObject({ notes: 'red' });
    expect(await as('ana', 'update_vehicles', { id, notes: null })).toMatchObject({ notes: null });
    expect(await as('ana', 'update_vehicles', { id, plate: null })).toEqual({ error: 'plate: is required' });
  });

  test('do not save a text that was shown cut short over the whole one', async () => {
    const { as, rows } = await workshop();
    const notes = `${'x'.repeat(3000)} and its end`;
    const shown = await as('ana', 'create_vehicles', { plate: 'ABC-1', notes });
    for (const given of [shown.notes, `${shown.notes} New tyres.`]) {
      expect(await as('ana', 'update_vehicles', { id: shown.id, notes: given })).toEqual({
        error: expect.stringContaining('notes: was shown cut short'),
      });
    }
    expect(await rows('vehicles')).toEqual([{ plate: 'ABC-1', notes }]);
  });

  test('cap a result, and say where it goes on', async () => {
    const { as, create } = await workshop();
    for (let price = 0; price < 12; price++) await create('parts', { name: 'x'.repeat(9000), price });
    const first = await as('ana', 'query_parts', { limit: '500', sort: '-price' });
    expect(JSON.stringify(first).length).toBeLessThan(16_500);
    expect(first).toMatchObject({ total: 12, next_offset: first.records.length });
    const second = await as('ana', 'query_parts', {
      sort: 'price desc',
      offset: first.next_offset,
      filters: null,
    });
    expect([...first.records, ...second.records].map(({ price }) => price)).toEqual([
      11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0,
    ]);
  });

  test("tell the customer what was saved when the turn then fails, in the agent's language", async () => {
    const { admin, agent } = await workshop({ language: 'es' });
    world.provider.answer(({ messages }) =>
      messages.at(-1).role === 'tool'
        ? { status: 400, error: 'No.' }
        : { calls: [{ name: 'create_vehicles', arguments: { plate: 'ABC-1' } }] },
    );
    expect((await admin.run(agent, 'hola')).response).toContain('Guardé un registro nuevo en vehicles.');
  });

  test('are refused for a scope that names no entity', async () => {
    const { admin } = await workshop();
    await expect(admin.createAgent({ tools_scope: { cars: ['query'] } })).rejects.toThrow(
      /tools_scope.cars: names no entity/,
    );
  });
});

describe("a customer's turn", () => {
  test("gets nothing of another's by filter, sort, id, relation or a unique value", async () => {
    const { as, rows, contactId } = await workshop();
    const { id } = await as('ana', 'create_vehicles', { plate: 'ANA-1', notes: 'secret' });
    await as('ana', 'create_ordenes_de_trabajo', { vehicle: id });
    const ana = await contactId('ana');

    for (const input of [
      {},
      { filters: [{ field: 'id', op: 'eq', value: id }] },
      { filters: [{ field: 'plate', op: 'neq', value: "x' or true --" }] },
      { filters: [{ field: 'plate', op: 'in', value: ['x', 'ANA-1'] }] },
      { sort: { field: 'notes', direction: 'desc' } },
    ]) {
      expect(await as('bob', 'query_vehicles', input)).toEqual({ records: [], total: 0 });
    }
    expect(
      await as('bob', 'query_ordenes_de_trabajo', { filters: [{ field: 'vehicle', value: id }] }),
    ).toEqual({ records: [], total: 0 });
    expect(
      await as('bob', 'query_vehicles', { filters: [{ field: 'contact_id', value: ana }] }),
    ).toHaveProperty('error');
    expect(await as('bob', 'create_vehicles', { plate: 'BOB-1', contact_id: ana })).toHaveProperty('error');

    for (const [name, input] of [
      ['update_vehicles', (target) => ({ id: target, notes: 'mine' })],
      ['create_ordenes_de_trabajo', (target) => ({ vehicle: target })],
    ]) {
      const { error } = await as('bob', name, input(id));
      expect({ error: error.replace(id, NOBODYS) }).toEqual(await as('bob', name, input(NOBODYS)));
    }
    expect(await as('bob', 'create_vehicles', { plate: 'ana-1' })).toEqual({
      error: 'plate: this value cannot be used here; check it, or ask the business',
    });
    expect((await as('ana', 'create_vehicles', { plate: 'ana-1' })).error).toContain(id);
    expect(await rows('vehicles')).toEqual([{ plate: 'ANA-1', notes: 'secret' }]);
  });

  test('sees a record once it is given to them, and staff see all', async () => {
    const { admin, as, create, contactId } = await workshop();
    const { id } = await create('vehicles', { plate: 'OLD-1' });
    await as('bob', 'create_vehicles', { plate: 'BOB-1' });
    expect((await as('ana', 'query_vehicles')).total).toBe(0);
    await admin.graphql(ASSIGN, { record: id, contact: await contactId('ana') });
    expect(await as('ana', 'query_vehicles')).toMatchObject({ records: [{ id }], total: 1 });
    expect((await as('staff', 'query_vehicles')).total).toBe(2);
    await admin.graphql(ASSIGN, { record: id });
    expect((await as('ana', 'query_vehicles')).total).toBe(0);
  });

  test('writes a shared entity only if it allows that', async () => {
    const { admin, as } = await workshop();
    const { id } = await as('staff', 'create_parts', { name: 'Filter', price: 9 });
    expect((await as('ana', 'update_parts', { id, price: 0 })).error).toContain('only staff can change it');
    expect((await as('ana', 'create_parts', { name: 'Mine' })).error).toContain('only staff can change it');
    expect((await as('ana', 'query_parts')).records).toMatchObject([{ price: 9 }]);
    await admin.graphql(CHANGE, { entity: 'parts', input: { customersMayWrite: true } });
    expect(await as('ana', 'update_parts', { id, price: 0 })).toMatchObject({ price: 0 });
  });

  test("cannot set a field that is the staff's, but may repeat its value", async () => {
    const { as, rows } = await workshop();
    const { id: vehicle } = await as('ana', 'create_vehicles', { plate: 'ANA-1' });
    const refusal = { error: 'status: only staff can set this; leave it out' };
    expect(await as('ana', 'create_ordenes_de_trabajo', { vehicle, status: 'paid' })).toEqual(refusal);
    const { id } = await as('ana', 'create_ordenes_de_trabajo', { vehicle, status: 'new' });
    expect(await as('ana', 'update_ordenes_de_trabajo', { id, status: 'paid' })).toEqual(refusal);
    expect(await rows('ordenes_de_trabajo')).toMatchObject([{ status: 'new' }]);
    expect(await as('staff', 'update_ordenes_de_trabajo', { id, status: 'paid' })).toMatchObject({
      status: 'paid',
    });
  });
});

test("a contact's records are exported and erased with it, and free their unique values", async () => {
  const { admin, as, create, rows, contactId } = await workshop();
  const { id } = await as('ana', 'create_vehicles', { plate: 'ANA-1' });
  await as('bob', 'create_vehicles', { plate: 'BOB-1' });
  await create('ordenes_de_trabajo', { vehicle: id, km: 5 });
  const contact = await contactId('ana');

  const { exportContact } = await admin.graphql(
    'query ($contact: ID!) { exportContact(contact: $contact) }',
    { contact },
  );
  expect(exportContact.records).toMatchObject([{ entity: 'vehicles', id, data: { plate: 'ANA-1' } }]);
  await admin.graphql('mutation ($contact: ID!) { eraseContact(contact: $contact) { runs } }', { contact });
  expect(await rows('vehicles')).toMatchObject([{ plate: 'BOB-1' }]);
  expect(await rows('ordenes_de_trabajo')).toMatchObject([{ vehicle: null, km: 5 }]);
  expect(await as('bob', 'create_vehicles', { plate: 'ANA-1' })).toHaveProperty('id');
});

test('the total is the same on every page, sorted or not', async () => {
  const { admin, define, upload, call } = await business(world);
  await define('kites', [field('name')]);
  await upload('kites', 'name\nred kite\nblue kite\nkites, green\nmykite\nstring');
  const agent = await admin.createAgent({ tools_scope: { kites: ['query'] } });
  const filters = [{ field: 'name', op: 'mentions', value: 'any kites' }];
  for (const order of [{}, { sort: 'name' }]) {
    for (const [offset, length] of [
      [0, 2],
      [2, 1],
      [9, 0],
    ]) {
      const { records, total } = await call(agent, 'ana', 'query_kites', {
        filters,
        limit: 2,
        offset,
        ...order,
      });
      expect([records.length, total]).toEqual([length, 3]);
    }
  }
});
