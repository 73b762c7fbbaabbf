import { beforeAll, describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { USUAL_STORAGE } from '../../support/storage.js';
import { business, CREATE, DELETE, field, LIST } from './setup.js';

const world = sharedWorld();

test('a record is checked against its fields, and every fault is named', async () => {
  const { admin, define, rows } = await business(world);
  await define('people', [
    field('name', 'TEXT', { required: true }),
    field('age', 'NUMBER'),
    field('member', 'BOOLEAN'),
    field('born', 'DATE'),
    field('seen', 'DATETIME'),
    field('email', 'EMAIL'),
    field('phone', 'PHONE'),
    field('plan', 'SELECT', { options: ['A+', 'A-'] }),
    field('friend', 'RELATION', { entity: 'people' }),
  ]);
  const data = {
    nick: 'x',
    name: ' ',
    age: [1],
    member: 'maybe',
    born: '2027-02-30',
    seen: '2027-03-20T10:00',
    email: 'ana@',
    phone: 'none',
    plan: 'A',
    friend: 'Bob',
  };
  const { code, issues } = await admin.graphqlError(CREATE, { entity: 'people', data });
  expect(code).toBe('invalid_input');
  expect(issues.map(({ path }) => path)).toEqual(Object.keys(data).map((key) => `data.${key}`));
  expect(await rows('people')).toEqual([]);
});

test('a relation stays within its tenant and entity, and keeps its target from being deleted', async () => {
  const [shop, other] = await Promise.all([business(world), business(world)]);
  for (const { define } of [shop, other]) await define('cars', [field('plate')]);
  await shop.define('jobs', [field('car', 'RELATION', { entity: 'cars' })]);
  const [car, foreign] = await Promise.all([shop.create('cars', {}), other.create('cars', {})]);
  const job = await shop.create('jobs', { car: car.id });
  for (const { id } of [foreign, job])
    await expect(shop.create('jobs', { car: id })).rejects.toThrow(/is not the id of a record of cars/);

  const target = { entity: 'cars', record: car.id };
  expect((await shop.admin.graphqlError(DELETE, target)).message).toContain(job.id);
  await shop.update('jobs', job.id, { car: null });
  await shop.admin.graphql(DELETE, target);
  expect(await shop.rows('cars')).toEqual([]);
});

test('of many writers that race for a unique value, one gets it', async () => {
  const { admin, define, rows } = await business(world);
  await define('cars', [field('phone', 'PHONE', { unique: true })]);
  const second = USUAL_STORAGE === 'servers' ? await world.process().start() : world.gateway;
  const answers = await Promise.all(
    Array.from({ length: 30 }, (_, index) =>
      (index % 2 ? admin : admin.on(second)).request('POST', '/graphql', {
        query: CREATE,
        variables: { entity: 'cars', data: { phone: index % 3 ? '55 1234-5678' : '(55) 12345678' } },
      }),
    ),
  );
  expect(answers.flatMap(({ body }) => body.errors?.[0].extensions.code ?? [])).toEqual(
    Array(29).fill('conflict'),
  );
  expect(await rows('cars')).toHaveLength(1);
});

describe('a list', () => {
  let shop;
  const names = ({ nodes }) => nodes.map(({ data }) => data.name);

  beforeAll(async () => {
    shop = await business(world);
    await shop.define('parts', [
      field('name'),
      field('price', 'NUMBER'),
      field('due', 'DATETIME'),
      field('sale', 'BOOLEAN'),
    ]);
    for (const data of [
      { name: 'Ñandú 100%', price: 100, due: '2027-03-21T03:00:00Z' },
      { name: 'árbol de LEVAS', price: 9.5, sale: true, due: '2027-03-21T12:00:00Z' },
      { name: 'Bujía', price: 9.5, sale: false },
      { name: 'zeta' },
      { name: 'Cable' },
    ]) {
      await shop.create('parts', data);
    }
  });

  test.for([
    ['name', 'EQ', 'BUJIA', ['Bujía']],
    ['name', 'CONTAINS', 'Arbol  de', ['árbol de LEVAS']],
    ['name', 'CONTAINS', '%', ['Ñandú 100%']],
    ['name', 'STARTS_WITH', 'nan', ['Ñandú 100%']],
    ['name', 'IN', ['zeta', 'cable'], ['Cable', 'zeta']],
    ['price', 'GT', 10, ['Ñandú 100%']],
    ['price', 'LTE', '9,5', ['Bujía', 'árbol de LEVAS']],
    ['price', 'NEQ', 9.5, ['Cable', 'zeta', 'Ñandú 100%']],
    ['price', 'NOT_EXISTS', null, ['Cable', 'zeta']],
    ['sale', 'EQ', false, ['Bujía']],
    ['due', 'EQ', '2027-03-20', ['Ñandú 100%']],
    ['due', 'GT', '2027-03-20', ['árbol de LEVAS']],
    ['due', 'LT', '2027-03-20T21:01', ['Ñandú 100%']],
  ])('is filtered by %s %s %j', async ([key, op, value, expected]) => {
    const found = await shop.list('parts', {
      filters: [{ field: key, op, value }],
      timezone: 'America/Mexico_City',
    });
    expect(names(found)).toEqual(expected);
    expect(found.totalCount).toBe(expected.length);
  });

  test('is searched by words in any order', async () => {
    expect(names(await shop.list('parts', { search: 'levas ARBOL' }))).toEqual(['árbol de LEVAS']);
  });

  test.for([
    [undefined, ['Cable', 'zeta', 'Bujía', 'árbol de LEVAS', 'Ñandú 100%']],
    [{ field: 'name' }, ['árbol de LEVAS', 'Bujía', 'Cable', 'Ñandú 100%', 'zeta']],
    [{ field: 'price' }, ['Bujía', 'árbol de LEVAS', 'Ñandú 100%', 'Cable', 'zeta']],
    [{ field: 'price', direction: 'DESC' }, ['Ñandú 100%', 'Bujía', 'árbol de LEVAS', 'Cable', 'zeta']],
    [{ field: 'sale', direction: 'DESC' }, ['árbol de LEVAS', 'Bujía', 'Cable', 'zeta', 'Ñandú 100%']],
  ])('is paged through ties and blanks when sorted by %j', async ([sort, expected]) => {
    const seen = [];
    let pageInfo = { hasNextPage: true };
    while (pageInfo.hasNextPage) {
      const page = await shop.list('parts', { sort, first: 1, after: pageInfo.endCursor });
      seen.push(...names(page));
      ({ pageInfo } = page);
    }
    expect(seen).toEqual(expected);
  });

  test.for([
    [{ filters: [{ field: 'colour', value: 'red' }] }, 'filters[0].field'],
    [{ filters: [{ field: 'price', op: 'CONTAINS', value: 9 }] }, 'filters[0].value'],
    [{ filters: [{ field: 'price' }] }, 'filters[0].value'],
    [{ sort: { field: 'colour' } }, 'sort.field'],
    [{ after: 'nonsense' }, 'after'],
  ])('refuses %j', async ([input, path]) => {
    expect((await shop.admin.graphqlError(LIST, { entity: 'parts', ...input })).issues).toMatchObject([
      { path },
    ]);
  });
});
