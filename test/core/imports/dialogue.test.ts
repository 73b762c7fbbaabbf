import { describe, expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '../../fakes/receiver.js';
import { field } from '../../features/records/setup.js';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { spanishShop, workbook } from './setup.js';

const world = sharedWorld({ env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
const FIELDS = [
  field('sku', 'TEXT', { unique: true }),
  field('name', 'TEXT', { required: true }),
  field('price', 'NUMBER'),
  field('offer', 'NUMBER'),
  field('stock', 'NUMBER', { default: 0 }),
  field('notes'),
];
const faults = (issues) => issues.map(({ code, params }) => [params.row, code]);

async function stocked() {
  const shop = await spanishShop(world, FIELDS);
  await shop.upload(
    'products',
    'sku,name,price,offer,stock,notes\nA1,Martillo,10,8,5,pesado\nB2,Sierra,20,,7,\nC3,Lija,1,,9,\n',
  );
  return shop;
}

describe('an import by key', () => {
  const LIST = 'sku;name;price;offer;stock\nA1;Martillo;12,50;;\nB2;Sierra;20;;7\nD4;Clavo;0,05;;\n';

  test('changes the columns that the file has, and nothing the second time', async () => {
    const { upload, rows } = await stocked();
    expect((await upload('products', LIST, 'key=sku')).body).toEqual({
      created: 1,
      updated: 1,
      unchanged: 1,
      cleared: 1,
    });
    expect(await rows('products')).toMatchObject([
      { sku: 'A1', price: 12.5, offer: null, stock: 5, notes: 'pesado' },
      { sku: 'B2', price: 20 },
      { sku: 'C3', price: 1 },
      { sku: 'D4', price: 0.05, stock: 0 },
    ]);
    expect((await upload('products', LIST, 'key=sku')).body).toEqual({
      created: 0,
      updated: 0,
      unchanged: 3,
    });
  });

  test('sets off rules and events for the rows that change, and a preview for none', async () => {
    const { admin, upload, post, rows } = await stocked();
    const rule = {
      entity: 'products',
      name: 'Mark',
      events: ['UPDATE'],
      watch: ['price'],
      actions: [{ type: 'SET_FIELD', field: 'notes', value: 'nuevo precio' }],
    };
    await admin.graphql(
      'mutation ($input: BusinessRuleInput!) { createBusinessRule(input: $input) { id } }',
      { input: rule },
    );
    const receiver = await startReceiver();
    onTestFinished(() => void receiver.close());
    await admin.graphql(
      'mutation ($url: String!) { createWebhook(input: { url: $url, events: ["record.updated"] }) { secret } }',
      { url: receiver.url },
    );
    await post('/entities/products/import/preview?key=sku', 'sku,price\nC3,2\n');
    await upload('products', 'sku,price\nA1,11\nB2,20\n', 'key=sku');
    await eventually(async () =>
      expect((await rows('products')).map(({ notes }) => notes)).toEqual(['nuevo precio', null, null]),
    );
    // The import's change, and the rule's.
    await eventually(() => expect(receiver.requests).toHaveLength(2));
    const changes = receiver.requests.map(({ body }) => JSON.parse(body).data);
    expect(changes.map(({ previous, data }) => `${data.sku} ${previous.price} ${data.price}`).sort()).toEqual(
      ['A1 10 11', 'A1 11 11'],
    );
  });

  test('refuses a key that is repeated, blank, missing or not unique, and a new row that is incomplete', async () => {
    const { upload, rows } = await stocked();
    const issues = async (file, key = 'sku') =>
      faults((await upload('products', file, `key=${key}`)).body.error.issues);
    expect(await issues('sku,name\nA1,a\na1,b\n,c\nZ9,\nY8,d\nY8,e\n')).toEqual([
      [3, 'repeated_key'],
      [4, 'required'],
      [5, 'required'],
      [7, 'value_taken'],
    ]);
    expect(await issues('name\na\n')).toEqual([[1, 'missing_column']]);
    expect(await issues('name\na\n', 'name')).toEqual([[undefined, 'bad_import_key']]);
    expect((await rows('products')).map(({ name }) => name)).toEqual(['Martillo', 'Sierra', 'Lija']);
  });

  test('sent twice at once adds each record once', async () => {
    const { upload } = await stocked();
    const answers = await Promise.all([1, 2].map(() => upload('products', LIST, 'key=sku')));
    expect(answers.map(({ body }) => body.created).sort()).toEqual([0, 1]);
  });
});

describe('a preview', () => {
  const FILE =
    'Tarifa\n\nRef;Producto;PVP;Proveedor;offer\nA1;Martillo;1.200,50;Acme;\nB2;Sierra;20;Acme;\nD4;Clavo;caro;Acme;\nE5;Tuerca;2;Acme;\nE5;Otra;3;Acme;\n';
  const MATCHED = 'key=sku&column=Ref:sku&column=%232:name&column=pvp:price';

  test('says what the import then does, and saves nothing', async () => {
    const { post, upload, rows } = await stocked();
    const before = await rows('products');
    const { body } = await post(`/entities/products/import/preview?${MATCHED}`, FILE);
    expect(body).toMatchObject({
      format: 'csv',
      encoding: 'utf-8',
      header_row: 3,
      decimal: 'comma',
      complete: true,
    });
    expect(body).toMatchObject({ created: 1, updated: 1, unchanged: 1, cleared: 1, refused_rows: [6, 8] });
    expect(body.columns.map((column) => column.field)).toEqual(['sku', 'name', 'price', null, 'offer']);
    expect(faults(body.issues)).toEqual([
      [3, 'unknown_column'],
      [6, 'not_a_number'],
      [8, 'value_taken'],
    ]);
    const values = [
      { field: 'price', before: 10, after: 1200.5 },
      { field: 'offer', before: 8, after: null },
    ];
    expect(body.examples.updated).toEqual([{ row: 4, name: 'A1', values }]);
    expect(await rows('products')).toEqual(before);

    const done = await upload('products', FILE, `${MATCHED}&column=Proveedor:&skip_rows=6,8`);
    expect(done.body).toEqual({ created: 1, updated: 1, unchanged: 1, cleared: 1 });
  });

  test.for([',', ';', '\t'])('shows the columns of a file that names no field, cut at %j', async (mark) => {
    const { post } = await stocked();
    const file = ['Lista de precios, enero', '', 'Ref|Cosa|PVP', 'a|"b, c"|1', 'd|e|2']
      .join('\n')
      .replaceAll('|', mark);
    const { body } = await post('/entities/products/import/preview', file);
    expect(body).toMatchObject({ header_row: 3, complete: false });
    expect(body.columns.map(({ title, examples }) => [title, ...examples])).toEqual([
      ['Ref', 'a', 'd'],
      ['Cosa', 'b, c', 'e'],
      ['PVP', '1', '2'],
    ]);
  });

  test('stops at 200 faults, and says so', async () => {
    const { post } = await stocked();
    const { body } = await post('/entities/products/import/preview', `name,price\n${'a,x\n'.repeat(300)}`);
    expect([body.complete, body.refused_rows.length]).toEqual([false, 200]);
  });

  test('of contacts shows what changes in whom', async () => {
    const { post, admin } = await spanishShop(world);
    await post('/contacts/import', 'name,phone\nAna,612345678\n');
    const file = 'Quién,phone\nAna Pérez,612 345 678\nLuis,12\nEva,698765432\n';
    const { body } = await post('/contacts/import/preview?column=Quien:name', file);
    expect(body).toMatchObject({ created: 1, updated: 1, refused_rows: [3] });
    expect(body.examples.updated[0].values).toEqual([{ field: 'name', before: 'Ana', after: 'Ana Pérez' }]);
    expect((await admin.graphql('{ contacts { nodes { name } } }')).contacts.nodes).toEqual([
      { name: 'Ana' },
    ]);
  });
});

describe('a new table from a file', () => {
  const NEW = 'name=Tarifa&access=shared';

  test('has a field for each visible column, and can be updated by its key', async () => {
    const { post, rows, upload } = await spanishShop(world);
    const options = 'key=Código&timezone=Europe/Madrid';
    const { status, body } = await post(`/entities/import?${NEW}&${options}`, workbook('prices'));
    expect([status, body]).toMatchObject([201, { slug: 'tarifa', created: 4 }]);
    expect((await rows('tarifa'))[0]).toEqual({
      codigo: '08001',
      familia: 'Suelos',
      articulo: 'Baldosa, el m²',
      precio: 1234.5,
      iva: '21%',
      con_iva: 1493.745,
      alta: '2027-02-01',
      revisado: '2027-03-20T09:30:00.000Z',
      activo: true,
    });
    expect((await upload('tarifa', workbook('prices'), options)).body.unchanged).toBe(4);
  });

  test('takes a type only if every cell fits it, and keeps codes as text', async () => {
    const columns = [
      ['Zona', '28004', '08001', 'text'],
      ['CP', '28004', '41001', 'text'],
      ['Lote', '12E3', '14', 'text'],
      ['Cuenta', '8412345678905', '1', 'text'],
      ['Tarifa', 'US$30', '25 €', 'text'],
      ['Talla', 'S', 'N', 'text'],
      ['Medidas', '10-12-14', '8-10-12', 'text'],
      ['Vacía', '', '', 'text'],
      ['Unidades', '0', '1', 'number'],
      ['Precio', '1.200,50 €', '0,5', 'number'],
      ['Teléfono', '612345678', '+34 698 765 432', 'phone'],
      ['Alta', '01/02/2027', '', 'date'],
      ['Visita', '01/02/2027 10:30', '2027-03-01 9:00', 'datetime'],
      ['Socio', 'Sí', 'no', 'boolean'],
      ['Correo', 'ana@example.com', '', 'email'],
    ];
    const file = [0, 1, 2].map((row) => columns.map((column) => column[row]).join(';')).join('\n');
    const { post } = await spanishShop(world);
    const { body } = await post(`/entities/import/preview?${NEW}&timezone=UTC`, file);
    expect(body.fields.map(({ label, type }) => [label, type])).toEqual(
      columns.map((column) => [column[0], column[3]]),
    );
    expect(body).toMatchObject({ created: 2, issues: [] });
  });

  test('makes keys of any titles, takes a chosen type, and is not made if a row is at fault', async () => {
    const { post, rows, upload, admin } = await spanishShop(world);
    const file = 'ID,2027,价格,constructor,Nota,nota\n1,x,3,d,e,f\n';
    expect((await post(`/entities/import?${NEW}&column=2027:number`, file)).status).toBe(400);
    expect((await admin.graphql('{ entities { nodes { slug } } }')).entities.nodes).toEqual([
      { slug: 'products' },
    ]);
    await post(`/entities/import?${NEW}&column=%233:text&key=ID`, file);
    expect(await rows('tarifa')).toEqual([
      { id_1: '1', column_2027: 'x', column_3: '3', constructor_4: 'd', nota: 'e', nota_6: 'f' },
    ]);
    expect((await upload('tarifa', 'ID,2027\n1,y\n', 'key=ID')).body.updated).toBe(1);
  });
});
