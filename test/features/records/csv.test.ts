import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { business, field } from './setup.js';

const world = sharedWorld();
const FIELDS = [
  field('sku', 'TEXT', { required: true, unique: true }),
  field('name', 'TEXT', { label: 'Descripción' }),
  field('unit_price', 'NUMBER'),
  field('since', 'DATE'),
  field('seen', 'DATETIME'),
  field('active', 'BOOLEAN', { default: true }),
  field('phone', 'PHONE'),
  field('replaces', 'RELATION', { entity: 'parts' }),
];

async function catalogue() {
  const shop = await business(world);
  await shop.define('parts', FIELDS);
  const faults = async (file, options?) => {
    const { status, body } = await shop.upload('parts', file, options);
    expect(status).toBe(400);
    return body.error.issues.map(({ path, message }) => `${path}: ${message}`);
  };
  return { ...shop, faults };
}

describe('an import', () => {
  test('takes a file as a Spanish spreadsheet saves it', async () => {
    const { upload, rows } = await catalogue();
    const file = [
      '\ufeffLista de precios, marzo;;;;',
      ';;;;',
      'SKU;DESCRIPCION; Unit Price ;Since;Active;',
      '007;"Filtro; de ""aceite""\r\n2 L";1.234;01/02/2027;Sí;',
      ';;;;',
      '008;Tubo de 5";9,5 €;13/02/2027;FALSO',
      '009;',
    ].join('\r\n');
    expect((await upload('parts', file)).body).toEqual({ created: 3, updated: 0, unchanged: 0 });
    expect(await rows('parts')).toMatchObject([
      { sku: '007', name: 'Filtro; de "aceite"\n2 L', unit_price: 1234, since: '2027-02-01', active: true },
      { sku: '008', name: 'Tubo de 5"', unit_price: 9.5, since: '2027-02-13', active: false },
      { sku: '009', name: null, active: true },
    ]);
  });

  test('stops at what the column does not settle, and takes the option that it names', async () => {
    const { upload, rows, faults } = await catalogue();
    const file = 'sku,unit_price,since,seen\na,1.234,01/02/2027,\nb,,05/05/85,2027-03-20 10:00';
    expect(await faults(file)).toEqual([
      expect.stringMatching(/^row 2, column "unit_price": "1.234" .*decimal=point/),
      expect.stringMatching(/^row 2, column "since": "01\/02\/2027" .*date_order=dmy/),
      expect.stringMatching(/^row 3, column "since": .*earliest_year=1950/),
      expect.stringMatching(/^row 3, column "seen": .*timezone=/),
    ]);
    await upload('parts', file, 'decimal=point&date_order=mdy&earliest_year=1950&timezone=Europe/Madrid');
    expect(await rows('parts')).toMatchObject([
      { unit_price: 1.234, since: '2027-01-02' },
      { since: '1985-05-05', seen: '2027-03-20T09:00:00.000Z' },
    ]);
  });

  test('names the row and column of each fault, and saves nothing', async () => {
    const { rows, faults, create } = await catalogue();
    const { id } = await create('parts', { sku: 'old' });
    const file =
      'Stock\n\nSKU,Unit price,Replaces\na,1,\nb,cheap,\n,2,\nA,3,\nOLD,4,\nc,5,gone\nd,6,,spill\ne,$7,\nf,€8,';
    expect((await faults(file)).sort()).toEqual([
      expect.stringMatching(/^row 10, column D: "spill" has no header/),
      expect.stringMatching(/^row 12, column "Unit price": "€8" is not in \$/),
      expect.stringMatching(/^row 5, column "Unit price": "cheap" is not a number/),
      'row 6, column "SKU": is required; fill it in',
      'row 7, column "SKU": "A" must be unique, and row 4 has it',
      `row 8, column "SKU": "OLD" must be unique, and record ${id} has it`,
      'row 9, column "Replaces": "gone" is not the id or sku of a record of parts',
    ]);
    expect(await rows('parts')).toHaveLength(1);
  });

  test.for([
    ['an unknown column', 'sku,Cost €\na,1', /column "Cost €": is not a field.*ignore=/, 'ignore=cost'],
    [
      'a row of totals',
      'sku,unit_price\na,1\nTotal,1',
      /row 3: "Total" looks like a row of totals/,
      'footer_rows=1',
    ],
    [
      'a note at the end',
      'sku,name\na,b\nPrinted today',
      /row 3: "Printed today" looks like a note/,
      'footer_rows=1',
    ],
    ['an id of its own', 'ID,sku\n1,a', /row 2, column "ID": "1" is not an id/, 'ignore=id'],
  ])('asks about %s', async ([, file, message, option]) => {
    const { upload, faults } = await catalogue();
    expect(await faults(file)).toEqual([expect.stringMatching(message)]);
    expect((await upload('parts', file, option)).body.created).toBe(1);
  });

  test.for(['sku,name\na,b\nc,"open\nd,e', 'sku,name\na,b\nc,"open\nd,"e"\nf,g'])(
    'refuses the open quote in %j',
    async (file) => {
      expect(await (await catalogue()).faults(file)).toEqual([
        expect.stringMatching(/^row 3: a cell opens a quote/),
      ]);
    },
  );

  test('reads another encoding only when told which', async () => {
    const { upload, rows } = await catalogue();
    const file = Buffer.from('sku,name\na,Buj\xeda 5 \x80', 'latin1');
    expect((await upload('parts', file)).body.error.message).toContain('encoding=windows-1252');
    await upload('parts', file, 'encoding=windows-1252');
    expect(await rows('parts')).toMatchObject([{ name: 'Bujía 5 €' }]);
  });

  test('refuses a file with no header, too many rows or an endless line', async () => {
    const { upload } = await catalogue();
    for (const file of ['', 'a,1\nb,2'])
      expect((await upload('parts', file)).body.error.message).toContain('with a header');
    expect((await upload('parts', `sku\n${'a\n'.repeat(50_001)}`)).status).toBe(413);
    expect((await upload('parts', `sku\n${','.repeat(2_000_000)}`)).body.error.message).toContain(
      'over 1 MiB',
    );
  });

  test("finds a relation by its target's unique value", async () => {
    const { upload, create, rows } = await catalogue();
    const { id } = await create('parts', { sku: 'Old-1' });
    await upload('parts', 'sku\treplaces\tname\nnew\tOLD-1\t\nblank\t\tx');
    expect((await rows('parts')).slice(1)).toMatchObject([{ replaces: id }, { replaces: null, name: 'x' }]);
  });
});

describe('an export', () => {
  const TEXTS = [
    '=1+1',
    "'=quoted",
    '@sum',
    '-',
    "it's",
    'a;=cmd()',
    'two\n+lines',
    '"q"\nand, more',
    'Total',
  ];

  async function filled() {
    const shop = await catalogue();
    const first = await shop.create('parts', {
      sku: 'first',
      unit_price: 1.234,
      since: '2027-02-01',
      seen: '2027-03-20T10:00:00.123Z',
      phone: '+52 55 1234 5678',
    });
    let last;
    for (const name of TEXTS) last = await shop.create('parts', { sku: name, name, unit_price: -1e-7 });
    await shop.update('parts', first.id, { active: null, replaces: last.id });
    return shop;
  }

  test('has no cell that runs as a formula', async () => {
    const rows = parse(await (await filled()).download('parts'), { bom: true, columns: true });
    expect(rows.map(({ name }) => name).slice(1, 5)).toEqual(["'=1+1", "''=quoted", "'@sum", "'-"]);
    expect(rows[0].phone).toBe("'+52 55 1234 5678");
  });

  test('imports to the same records, in its own entity and in another tenant', async () => {
    const [source, copy] = await Promise.all([filled(), catalogue()]);
    const file = await source.download('parts');
    expect((await source.upload('parts', file)).body).toEqual({ created: 0, updated: 0, unchanged: 10 });
    expect((await copy.upload('parts', file)).body.created).toBe(10);
    expect(await copy.list('parts')).toEqual(await source.list('parts'));
  });

  test('can be edited and sent back, and keeps its owners', async () => {
    const { admin, define, call, download, upload, list } = await business(world);
    await define('cars', [field('plate', 'TEXT', { unique: true })], { access: 'CUSTOMER' });
    const agent = await admin.createAgent({ tools_scope: { cars: ['create'] } });
    await call(agent, 'ana', 'create_cars', { plate: 'LEFT' });
    await call(agent, 'bob', 'create_cars', { plate: 'RIGHT' });
    const swapped = (await download('cars')).replace(/LEFT|RIGHT/g, (plate) =>
      plate === 'LEFT' ? 'RIGHT' : 'LEFT',
    );
    expect((await upload('cars', swapped)).body.updated).toBe(2);
    expect((await list('cars')).nodes).toMatchObject([
      { contact: { sender: 'bob' }, data: { plate: 'LEFT' } },
      { contact: { sender: 'ana' }, data: { plate: 'RIGHT' } },
    ]);

    const other = await business(world);
    await other.define('cars', [field('plate')], { access: 'CUSTOMER' });
    expect((await other.upload('cars', swapped)).body.error.message).toContain('is no contact here');
  });

  test('keeps the order of a file that is longer than one batch', async () => {
    const { upload, download } = await catalogue();
    const skus = Array.from({ length: 1200 }, (_, index) => `sku ${index}`);
    await upload('parts', ['sku', ...skus].join('\n'));
    expect(parse(await download('parts'), { bom: true, columns: true }).map(({ sku }) => sku)).toEqual(skus);
  });
});
