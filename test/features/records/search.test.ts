import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { fold } from '../../../src/engine/text.js';
import { sharedWorld } from '../../support/gateway.js';
import { business, CHANGE, DELETE, field } from './setup.js';

const world = sharedWorld();
const BEST = `query ($entity: ID!, $search: String, $first: Int, $after: String) {
  records(entity: $entity, search: $search, bestFirst: true, first: $first, after: $after) {
    nodes { name relatedNames } pageInfo { hasNextPage endCursor } } }`;
const DELETE_MANY = `mutation ($entity: ID!, $ids: [ID!], $search: String, $count: Int) {
  deleteRecords(entity: $entity, ids: $ids, search: $search, count: $count) }`;
const names = ({ nodes }) => nodes.map(({ data }) => data.name);

describe('a search', () => {
  let shop;
  let brand;
  const found = async (search) =>
    names(await shop.list('items', { search, timezone: 'America/Mexico_City' }));

  beforeAll(async () => {
    shop = await business(world);
    await shop.define('brands', [field('name'), field('notes')]);
    await shop.define('items', [
      field('name'),
      field('sku', 'TEXT', { unique: true }),
      field('phone', 'PHONE'),
      field('price', 'NUMBER'),
      field('due', 'DATE'),
      field('seen', 'DATETIME'),
      field('brand', 'RELATION', { entity: 'brands' }),
    ]);
    brand = await shop.create('brands', { name: 'Peñalba', notes: 'secret' });
    for (const data of [
      { name: 'Zapatilla Nike', sku: 'SKU-15', price: 4711, due: '2027-09-02' },
      { name: 'Andrés', phone: '+34 600 123 456', price: 12345.5, brand: brand.id },
      { name: 'Sandra', phone: '611-222-333', seen: '2027-03-21T03:30:20Z' },
      { name: 'Llamar al 655 44 33 22', sku: '東京タワー' },
    ])
      await shop.create('items', data);
  });

  test.for([
    ['Zapatilla Nike', ['zapatillas NIKE', 'atill', 'SKU15', 'sku 15', '4711', '4.711', 'nike 4,711']],
    ['Zapatilla Nike', ['2 sept 2027', 'Sep 2, 2027', '02/09/2027', '9/2/2027', 'nike 2027-09-02']],
    ['Andrés', ['andres', '+34 600 123 456', '600123456', '600 12 34 56', '12.345,5', '12,345.5']],
    ['Andrés', ['penalba', 'PEÑAL andrés']],
    ['Sandra', ['+34 611 222 333', '20 mar 2027', '20 mar 2027, 21:30', 'Mar 20, 2027, 9:30\u202fPM']],
    ['Llamar al 655 44 33 22', ['655443322', '655-443-322', '京タワ']],
    [undefined, ['secret', 'penalba nike', '21 mar 2027', '471', '%', "'", '(a', '1e999']],
  ])('finds %s by %j', async ([name, searches]) => {
    for (const search of searches) expect(await found(search), search).toEqual(name ? [name] : []);
  });

  test("follows a related record's new name, and a change of fields", async () => {
    await shop.update('brands', brand.id, { name: 'Ibáñez' });
    expect(await found('penalba')).toEqual([]);
    const { records } = await shop.admin.graphql(BEST, { entity: 'items', search: 'ibanez' });
    expect(records.nodes).toEqual([{ name: 'Andrés', relatedNames: { brand: 'Ibáñez' } }]);
    await shop.admin.graphql(CHANGE, { entity: 'items', input: { dropFields: ['sku'] } });
    expect(await found('sku15')).toEqual([]);
  });
});

test('whatever piece of a text is searched or filtered by, the index hides no record that holds it', async () => {
  const { define, create, list } = await business(world);
  await define('notes', [field('name')]);
  const unit = fc.constantFrom(..."aesoñÉß12-./'’ %_\\(+²ªº×€東😀ςİ", 'es ', '\u200b');
  const texts = fc.sample(fc.string({ unit, minLength: 6, maxLength: 16 }), { seed: 18, numRuns: 25 });
  const stored = [];
  for (const name of texts) stored.push(await create('notes', { name }));
  const piece = fc
    .tuple(fc.constantFrom(...texts), fc.nat(8), fc.integer({ min: 2, max: 9 }))
    .map(([text, at, length]) => [...text].slice(at, at + length).join(''))
    .filter((text) => fold(text).whole !== '');
  const holders = (parts) =>
    stored
      .filter(({ data }) => parts.every((part) => fold(data.name).whole.includes(part)))
      .map(({ id }) => id);
  const ids = async (query) => (await list('notes', query)).nodes.map(({ id }) => id).reverse();
  const property = fc.asyncProperty(piece, async (text) => {
    const { whole } = fold(text);
    expect(await ids({ search: text })).toEqual(expect.arrayContaining(holders(whole.split(' '))));
    expect(await ids({ filters: [{ field: 'name', op: 'CONTAINS', value: text }] })).toEqual(
      holders([whole]),
    );
  });
  await fc.assert(property, { seed: 18, numRuns: 80 });
});

test('a customer finds only their own, and nothing by a record of another', async () => {
  const [{ admin, define, create, call, contactId, list }, other] = [
    await business(world),
    await business(world),
  ];
  await other.define('jobs', [field('name')]);
  await other.create('jobs', { name: 'Brakes elsewhere' });
  await define('cars', [field('plate')], { access: 'CUSTOMER' });
  await define('jobs', [field('name'), field('car', 'RELATION', { entity: 'cars' })], { access: 'CUSTOMER' });
  const agent = await admin.createAgent({ tools_scope: { jobs: ['query', 'create'] } });
  await call(agent, 'ana', 'create_jobs', { name: 'Brakes' });
  await call(agent, 'bob', 'create_jobs', { name: 'Brakes too' });
  const [ana, bob] = [await contactId('ana'), await contactId('bob')];
  await create('jobs', { name: 'Oil', car: (await create('cars', { plate: 'XYZ-987' }, bob)).id }, ana);
  await admin.graphql(
    `mutation { updateContact(contact: "${bob}", input: { name: "Roberto Núñez" }) { id } }`,
  );

  const seen = async (who, search) =>
    (await call(agent, who, 'query_jobs', { search })).records.map(({ name }) => name);
  expect(await seen('ana', 'brakes')).toEqual(['Brakes']);
  expect(await seen('ana', 'xyz987')).toEqual([]);
  expect(await seen('staff', 'xyz987')).toEqual(['Oil']);
  expect(await seen('staff', 'brakes')).toEqual(['Brakes', 'Brakes too']);
  expect(names(await list('jobs', { search: 'nunez brakes' }))).toEqual(['Brakes too']);
});

describe('among thousands', () => {
  let shop;
  let agent;

  beforeAll(async () => {
    shop = await business(world);
    await shop.define('products', [
      field('name'),
      field('sku'),
      field('brand'),
      field('about'),
      field('price', 'NUMBER'),
    ]);
    const filler = Array.from({ length: 2400 }, (_, n) =>
      n % 2 ? `Zapatilla Adidas m${n},A-${n},,para correr,50` : `Remera Nike m${n},B-${n},,negra,20`,
    );
    const rows = [
      'Zapatilla,Z-1,,,10',
      'Cordones,C-1,,para zapatillas,3',
      ...filler.slice(0, 2000),
      'Zapatillas Nike Pegasus,SKU-15,,,90',
      'Zapatilla Urbana,U-1,Nike,,70',
      'Termómetro digital,T-1,,,8',
      'Remera Adidas,R-1,,,25',
      ...filler.slice(2000),
    ];
    expect((await shop.upload('products', `name,sku,brand,about,price\n${rows.join('\n')}`)).status).toBe(
      200,
    );
    agent = await shop.admin.createAgent({
      tools_scope: { products: ['query'] },
      flow: { entry_node_id: 'find', nodes: [{ id: 'find', type: 'answer' }] },
    });
  });

  test('the best come first, and every match is on one page', async () => {
    const seen = [];
    for (let pageInfo = { hasNextPage: true }; pageInfo.hasNextPage; ) {
      const variables = { entity: 'products', search: 'zapatilla', first: 100, after: pageInfo.endCursor };
      const { records } = await shop.admin.graphql(BEST, variables);
      seen.push(...records.nodes.map(({ name }) => name));
      ({ pageInfo } = records);
    }
    expect([seen[0], seen.at(-1), seen.length, new Set(seen).size]).toEqual([
      'Zapatilla',
      'Cordones',
      1204,
      1204,
    ]);
  });

  test('a model is told when the count has stopped', async () => {
    const model = await shop.admin.createAgent({ tools_scope: { products: ['query'] } });
    const result = await shop.call(model, 'ana', 'query_products', { search: 'zapatilla' });
    expect(result).toMatchObject({ total: 1000, total_is_at_least: true, next_offset: 10 });
    expect(result.records[0].name).toBe('Zapatilla');
  });

  test.for([
    ['¿tienen zapatillas nike?', 'Zapatillas Nike Pegasus'],
    ['tenis nike', 'Zapatillas Nike Pegasus'],
    ['sapatillas nike', 'Zapatillas Nike Pegasus'],
    ['remeras adidas', 'Remera Adidas'],
    ['precio del SKU15', 'Zapatillas Nike Pegasus'],
    ['termometor', 'Termómetro digital'],
    ['zapatilla', 'Zapatilla'],
  ])('a customer who asks "%s" is shown %s', async ([text, name]) => {
    expect(JSON.stringify(await shop.admin.run(agent, text, { external_ref: text }))).toContain(`"${name}. `);
  });
});

test('many records are deleted together, or none is', async () => {
  const { admin, define, create, update, list } = await business(world);
  await define('parts', [field('name'), field('state'), field('kit', 'RELATION', { entity: 'parts' })]);
  const kit = await create('parts', { name: 'Kit', state: 'old' });
  await create('parts', { name: 'Old bolt', kit: kit.id });
  const nut = await create('parts', { name: 'New nut', kit: kit.id });
  const refusal = async (rest) =>
    (await admin.graphqlError(DELETE_MANY, { entity: 'parts', ...rest })).message;

  expect(await refusal({ search: 'old' })).toContain('required without ids');
  expect(await refusal({ search: 'old', count: 1 })).toContain('2 records match');
  expect(await refusal({ search: 'old', count: 2 })).toContain(nut.id);
  expect((await admin.graphqlError(DELETE, { entity: 'parts', record: kit.id })).code).toBe('conflict');
  expect((await list('parts')).totalCount).toBe(3);
  await update('parts', nut.id, { kit: null });
  expect(await admin.graphql(DELETE_MANY, { entity: 'parts', search: 'old', count: 2 })).toEqual({
    deleteRecords: 2,
  });
  expect(await admin.graphql(DELETE_MANY, { entity: 'parts', ids: [] })).toEqual({ deleteRecords: 0 });
  expect(await admin.graphql(DELETE_MANY, { entity: 'parts', ids: [nut.id, 'none'] })).toEqual({
    deleteRecords: 1,
  });
});
