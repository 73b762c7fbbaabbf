import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openWorkbook } from '../../../src/core/workbooks/workbook.js';
import { field } from '../../features/records/setup.js';
import { addResource } from '../../features/scheduling/setup.js';
import { sharedWorld } from '../../support/gateway.js';
import { partsOf, spanishShop, textCell, textRow, workbook, zipOf } from './setup.js';

const world = sharedWorld();
const MADRID = 'timezone=Europe/Madrid';
const faults = ({ body }) => body.error.issues.map(({ code, params }) => [params.row, code]);

async function cellsOf(bytes) {
  const [tab] = await openWorkbook(bytes, 'es-ES');
  return (await tab.read()).rows.map(({ cells }) => cells);
}

describe('a workbook', () => {
  test('gives its dates, leading zeros, merged cells and the results of its formulas', async () => {
    const { upload, rows } = await spanishShop(world);
    const { body } = await upload('products', workbook('prices'), MADRID);
    expect(body).toEqual({ created: 4, updated: 0, unchanged: 0 });
    expect(
      (await rows('products')).map(({ sku, family, name, price, vat, gross, since, checked, active }) => [
        sku,
        family,
        name,
        price,
        vat,
        gross,
        since,
        checked,
        active,
      ]),
    ).toEqual([
      [
        '08001',
        'Suelos',
        'Baldosa, el m²',
        1234.5,
        0.21,
        1493.745,
        '2027-02-01',
        '2027-03-20T09:30:00.000Z',
        true,
      ],
      ['00420', 'Suelos', 'Rodapié gris', 0.1, 0.1, 0.3, '2026-12-31', '2027-06-30T22:00:00.000Z', false],
      ['00007', 'Pintura', 'Laca retirada', 1.234, null, null, null, null, null],
      ['8412345678905', 'Pintura', '=Brocha 3', 12.5, null, null, '2027-04-03', null, true],
    ]);
  });

  test('gives a text field what a person sees, and can leave its hidden rows out', async () => {
    const { upload, rows } = await spanishShop(
      world,
      ['precio', 'iva', 'alta'].map((key) => field(key)),
    );
    const leftOut = [1, 2, 3, 7, 9, 10].map((number) => `column=%23${number}:`).join('&');
    await upload('products', workbook('prices'), `${leftOut}&skip_hidden=true&skip_rows=6,8`);
    expect(await rows('products')).toEqual([{ precio: '1.234,50 €', iva: '21%', alta: '01/02/2027' }]);
  });

  test('with several sheets asks which, and reads phones that are numbers', async () => {
    const { post, admin } = await spanishShop(world);
    for (const sheet of ['', 'sheet=Otra']) {
      const { body } = await post(`/contacts/import?${sheet}`, workbook('clinic'));
      expect(body.error.problem).toEqual({
        code: 'which_sheet',
        params: { sheets: ['Pacientes', 'Cuentas'] },
      });
    }
    expect((await post('/contacts/import?sheet=pacientes&ignore=CP', workbook('clinic'))).body.created).toBe(
      3,
    );
    const { contacts } = await admin.graphql('{ contacts { nodes { name phone } } }');
    expect(Object.fromEntries(contacts.nodes.map(({ name, phone }) => [name, phone]))).toEqual({
      'Ana Pérez': '+34612345678',
      'Luis Gómez': '+34698765432',
      Marta: null,
    });
  });

  test('makes no figure of an error, raised cents, a date or a struck price', async () => {
    const { upload, rows } = await spanishShop(world);
    expect(faults(await upload('products', workbook('clinic'), 'sheet=2'))).toEqual([
      [6, 'footer_row'],
      [2, 'formula_error'],
      [3, 'not_a_number'],
      [5, 'not_a_number'],
    ]);
    await upload('products', workbook('clinic'), 'sheet=2&skip_rows=2,3,5,6');
    expect(await rows('products')).toMatchObject([{ sku: 'C', price: 45 }]);
  });

  const STYLES = `<numFmts><numFmt numFmtId="164" formatCode='0.00 "USD"'/><numFmt numFmtId="165" formatCode="[$MXN] 0.00"/></numFmts>
    <fonts><font/><font><strike/></font></fonts>
    <cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="165"/><xf fontId="1"/></cellXfs>`;
  /** A price list whose prices have these styles. */
  const styled = (...styles) => {
    const rows = styles.map((style, at) => `<row>${textCell(`a${at}`)}<c s="${style}"><v>60</v></c></row>`);
    return zipOf(partsOf([textRow('sku', 'price') + rows.join('')], { styles: STYLES }));
  };

  test('mixes no currencies that only its formats name', async () => {
    const { upload, post } = await spanishShop(world);
    expect(faults(await upload('products', await styled(1, 1, 2)))).toEqual([[4, 'mixed_currencies']]);
    const typeOf = async (file) =>
      (await post('/entities/import/preview?name=x&access=shared', await file)).body.fields[1].type;
    expect([await typeOf(styled(1, 2)), await typeOf(styled(1, 1))]).toEqual(['text', 'number']);
  });

  test('takes no value from a cell that is crossed out', async () => {
    const { upload } = await spanishShop(world);
    expect(faults(await upload('products', await styled(0, 3)))).toEqual([[3, 'struck_cell']]);
    expect((await upload('products', await styled(0, 3), 'ignore=price')).body.created).toBe(2);
  });

  test('counts days from 1904 if it says so, and is refused for a formula with no result', async () => {
    const { upload, rows } = await spanishShop(world);
    const styles = '<cellXfs><xf/><xf numFmtId="14"/></cellXfs>';
    const sheet = (cell) => `${textRow('sku', 'since')}<row>${textCell('a')}${cell}</row>`;
    const mac = partsOf([sheet('<c s="1"><v>45004</v></c>')], { styles, book: '<workbookPr date1904="1"/>' });
    await upload('products', await zipOf(mac));
    expect(await rows('products')).toMatchObject([{ since: '2027-03-20' }]);
    const unsaved = await zipOf(partsOf([sheet('<c><f>TODAY()</f><v/></c>')]));
    expect(faults(await upload('products', unsaved))).toEqual([[2, 'no_formula_result']]);
  });
});

describe('an exported workbook', () => {
  test("has labels, the diary's local times, and texts that stay texts", async () => {
    const { admin, create, get } = await spanishShop(world);
    await addResource(admin, { timezone: 'America/Bogota' });
    const data = { sku: '08001', family: '=1+1', price: 1.234, since: '2027-02-01', active: true };
    await create('products', { ...data, checked: '2027-03-20T15:30Z' });
    const { type, bytes } = await get('/entities/products/export?format=xlsx');
    expect(type).toContain('spreadsheetml');
    const [titles, cells] = await cellsOf(bytes);
    expect(titles.map(({ text }) => text)).toEqual(
      expect.arrayContaining(['Código', 'Revisado (America/Bogota)', 'id']),
    );
    expect(cells.slice(0, 6).map(({ kind, text }) => [kind, text])).toEqual([
      ['text', '08001'],
      ['text', '=1+1'],
      ['number', '1,234'],
      ['date', '01/02/2027'],
      ['datetime', '20/03/2027 10:30'],
      ['boolean', 'TRUE'],
    ]);
  });

  test('of contacts imports back with no change', async () => {
    const { post, get } = await spanishShop(world);
    await post(
      '/contacts/import',
      'name,phone,tags,notes\n=Ana,612345678,"a, b",\'\'-x\nTotal,,,\nLuis,,,\n',
    );
    const { bytes } = await get(`/contacts/export?format=xlsx&${MADRID}`);
    expect((await cellsOf(bytes)).flat().map(({ value }) => value)).toEqual(
      expect.arrayContaining(['=Ana', '+34612345678']),
    );
    expect((await post('/contacts/import', bytes)).body).toEqual({ created: 0, updated: 0, unchanged: 3 });
  });

  test('imports back to the same values, here and in another tenant', { timeout: 120_000 }, async () => {
    const unit = fc.constantFrom(
      ...'=\'"<&>\n\t 07é_x\u000b\uffff',
      '😀',
      '_x000A_',
      '_x0041',
      ']]>',
      'Total',
    );
    const text = fc.string({ unit, maxLength: 8 });
    const between = (min, max) => fc.date({ min: new Date(min), max: new Date(max), noInvalidDate: true });
    // The last is around the hour that Madrid's clocks repeat.
    const moment = fc.oneof(
      between('1890-01-01', '9999-12-30'),
      between('1890-01-01', '2040-01-01'),
      between('2027-10-30T23:00Z', '2027-10-31T03:00Z'),
    );
    const record = fc.record(
      {
        family: text,
        name: text,
        price: fc.oneof(
          fc.maxSafeInteger(),
          fc.double({ min: -1e9, max: 1e9, noNaN: true }).map((number) => number + 0),
        ),
        since: moment.map((date) => date.toISOString().slice(0, 10)),
        checked: moment.map((date) => date.toISOString()),
        active: fc.boolean(),
      },
      { requiredKeys: [] },
    );
    const zone = fc.constantFrom(
      'Europe/Madrid',
      'UTC',
      'Asia/Kathmandu',
      'America/Argentina/Buenos_Aires',
      'EST5EDT',
    );
    const property = fc.asyncProperty(
      fc.array(record, { minLength: 12, maxLength: 12 }),
      zone,
      async (records, timezone) => {
        const [source, copy] = await Promise.all([spanishShop(world), spanishShop(world)]);
        for (const data of records) await source.create('products', data);
        const { bytes } = await source.get(`/entities/products/export?format=xlsx&timezone=${timezone}`);
        expect((await source.upload('products', bytes)).body).toEqual({
          created: 0,
          updated: 0,
          unchanged: 12,
        });
        await copy.upload('products', bytes);
        const toFifteenDigits = (number) =>
          number && !Number.isSafeInteger(number) ? Number(number.toPrecision(15)) : number;
        expect(await copy.rows('products')).toEqual(
          (await source.rows('products')).map((row) => ({ ...row, price: toFifteenDigits(row.price) })),
        );
      },
    );
    await fc.assert(property, { seed: 18, numRuns: 8, endOnFailure: true });
  });
});
