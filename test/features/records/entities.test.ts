import { describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { business, CHANGE, CREATE, DEFINE, field } from './setup.js';

const world = sharedWorld();
const DROP = 'mutation ($entity: ID!, $all: Boolean) { deleteEntity(entity: $entity, deleteRecords: $all) }';

describe('defining an entity', () => {
  test('names every fault of its fields', async () => {
    const { admin, define } = await business(world);
    await define('patients', [field('name')], { access: 'CUSTOMER' });
    const fields = [
      field('id'),
      field('kind', 'SELECT'),
      field('Kind', 'NUMBER', { default: 'many' }),
      field('owner', 'RELATION', { entity: 'nobody' }),
      field('patient', 'RELATION', { entity: 'patients' }),
    ];
    const { issues } = await admin.graphqlError(DEFINE, {
      input: { name: 'rooms', access: 'SHARED', fields },
    });
    expect(issues.map(({ path }) => path)).toEqual([
      'fields[0].key',
      'fields[1].options',
      'fields[2].key',
      'fields[2].default',
      'fields[3].entity',
      'fields[4].entity',
    ]);
  });

  test("refuses a name that would take another entity's tools, or a built-in tool's name", async () => {
    const { define } = await business(world);
    const fields = [field('name')];
    expect(await define('Órdenes de trabajo', fields)).toMatchObject({ slug: 'ordenes_de_trabajo' });
    await expect(define('ordenes-de-TRABAJO', fields)).rejects.toThrow(/already goes by that name/);
    for (const name of ['Bookings', 'booking', 'Available slots']) {
      await expect(define(name, fields)).rejects.toThrow(/the name of the built-in/);
    }
    await expect(define('客户', fields)).rejects.toThrow(/slug: is required/);
    await define('客户', fields, { slug: 'clients' });
  });
});

describe('changing an entity', () => {
  async function stocked() {
    const shop = await business(world);
    await shop.define('parts', [field('sku'), field('stock'), field('note')]);
    await shop.create('parts', { sku: 'a', stock: '12', note: 'Frágil' });
    await shop.create('parts', { sku: 'b', stock: '3,5' });
    const change = (input) => shop.admin.graphql(CHANGE, { entity: 'parts', input });
    return { ...shop, change };
  }

  test('carries values over a rename and a new type, and fills a new required field', async () => {
    const { change, rows, list } = await stocked();
    await change({
      fields: [
        field('code', 'TEXT', { renamedFrom: 'sku', unique: true }),
        field('stock', 'NUMBER'),
        field('care', 'SELECT', { renamedFrom: 'note', options: ['fragil'] }),
        field('note'),
        field('active', 'BOOLEAN', { required: true, default: true }),
      ],
    });
    expect(await rows('parts')).toEqual([
      { code: 'a', stock: 12, care: 'fragil', note: null, active: true },
      { code: 'b', stock: 3.5, care: null, note: null, active: true },
    ]);
    expect((await list('parts', { filters: [{ field: 'code', value: 'A' }] })).totalCount).toBe(1);
  });

  test.for([
    ['a missing field', [field('sku'), field('stock')], /has a value in .*note.*drop_fields/],
    ['a type that does not fit', [field('sku', 'NUMBER'), field('stock'), field('note')], /is not a number/],
    [
      'a missing option',
      [field('sku', 'SELECT', { options: ['a'] }), field('stock'), field('note')],
      /is not one of: a/,
    ],
    [
      'a new requirement',
      [field('sku'), field('stock'), field('note', 'TEXT', { required: true })],
      /fill it in/,
    ],
  ])('is refused whole for %s', async ([, fields, message]) => {
    const { change, rows } = await stocked();
    const before = await rows('parts');
    await expect(change({ fields })).rejects.toThrow(message);
    expect(await rows('parts')).toEqual(before);
  });

  test('deletes values only when told to, and they do not come back with the key', async () => {
    const { change, rows } = await stocked();
    await change({ dropFields: ['note'] });
    await change({ fields: [field('sku'), field('stock'), field('note')] });
    expect(await rows('parts')).toMatchObject([{ sku: 'a', note: null }, { note: null }]);
  });

  test('makes a field unique only if its values are, and holds it from then on', async () => {
    const { change, create, update } = await stocked();
    const fields = [field('sku', 'TEXT', { unique: true }), field('stock'), field('note')];
    const { id } = await create('parts', { sku: 'Á' });
    await expect(change({ fields })).rejects.toThrow(/must be unique/);
    await update('parts', id, { sku: 'c' });
    await change({ fields });
    await expect(create('parts', { sku: 'B' })).rejects.toThrow(/must be unique/);
  });

  test("never shows every customer a contact's records", async () => {
    const { admin, define, call } = await business(world);
    await define('notes', [field('text')], { access: 'CUSTOMER' });
    await call(await admin.createAgent({ tools_scope: { notes: ['create'] } }), 'ana', 'create_notes', {
      text: 'Mine',
    });
    const error = await admin.graphqlError(CHANGE, { entity: 'notes', input: { access: 'SHARED' } });
    expect(error).toMatchObject({
      code: 'conflict',
      message: expect.stringContaining('belongs to a contact'),
    });
  });
});

test('an entity is deleted only once no agent, relation or record needs it', async () => {
  const { admin, define, create } = await business(world);
  await define('Spare parts', [field('name')]);
  await define('kits', [field('part', 'RELATION', { entity: 'Spare parts' })]);
  await create('spare_parts', { name: 'Filter' });
  const agent = await admin.createAgent({ tools_scope: { 'Spare parts': ['query'] } });
  const refusal = async () => (await admin.graphqlError(DROP, { entity: 'spare_parts' })).message;

  expect(await refusal()).toContain(`is used by ${agent.slug}`);
  await admin.rest('PATCH', `/v1/agents/${agent.id}`, { tools_scope: {}, publish: true });
  expect(await refusal()).toContain('The field "part" of "kits" points to');
  await admin.graphql(DROP, { entity: 'kits' });
  expect(await refusal()).toContain('still has records (1)');
  await admin.graphql(DROP, { entity: 'spare_parts', all: true });
  expect(await refusal()).toContain('There is no entity');
});

test('a view of the bookings shows each customer their own, and takes no write', async () => {
  const { admin, define, call, list, rows, contactId, download, upload } = await business(world);
  await define('appointments', undefined, { access: 'CUSTOMER', source: 'BOOKINGS' });
  const agent = await admin.createAgent({ timezone: 'UTC', tools_scope: { appointments: ['query'] } });
  await call(agent, 'ana', 'query_appointments');

  const hours = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'].map(
    (weekday) => ({ weekday, from: '09:00', to: '17:00' }),
  );
  await admin.graphql('mutation ($input: ResourceInput!) { createResource(input: $input) { id } }', {
    input: { name: 'Dra. López', timezone: 'UTC', slotMinutes: 30, hours },
  });
  const day = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);
  const book = (input) =>
    admin.graphql('mutation ($input: BookingInput!) { createBooking(input: $input) { id } }', { input });
  await book({ startsAt: `${day}T10:00`, name: 'ÁNA Muñoz', contact: await contactId('ana') });
  await book({ startsAt: `${day}T09:00`, name: 'Walk-in' });

  expect((await rows('appointments'))[0]).toEqual({
    resource: 'Dra. López',
    starts_at: `${day}T10:00:00.000Z`,
    ends_at: `${day}T10:30:00.000Z`,
    name: 'ÁNA Muñoz',
    notes: null,
    status: 'confirmed',
  });
  expect((await list('appointments', { search: 'ana munoz lopez' })).totalCount).toBe(1);
  const thatDay = { filters: [{ field: 'starts_at', value: day }], sort: 'starts_at' };
  expect((await call(agent, 'staff', 'query_appointments', thatDay)).records).toMatchObject([
    { name: 'Walk-in' },
    { name: 'ÁNA Muñoz' },
  ]);
  expect(await call(agent, 'ana', 'query_appointments', thatDay)).toMatchObject({
    records: [{ name: 'ÁNA Muñoz' }],
    total: 1,
  });
  expect((await call(agent, 'bob', 'query_appointments')).total).toBe(0);
  expect(await download('appointments')).toContain(`Dra. López,${day}T09:00:00.000Z`);

  expect((await admin.graphqlError(CREATE, { entity: 'appointments', data: {} })).message).toContain(
    'createBooking',
  );
  expect((await upload('appointments', 'name\nAna')).body.error.message).toContain('createBooking');
  await expect(admin.createAgent({ tools_scope: { appointments: ['create'] } })).rejects.toThrow(
    /create_booking/,
  );
});
