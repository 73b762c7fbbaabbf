import fc from 'fast-check';
import { expect, test } from 'vitest';
import { business, field } from '../features/records/setup.js';
import { seeded } from '../support/fuzz.js';
import { sharedWorld } from '../support/gateway.js';

const world = sharedWorld();
const FIELDS = [field('sku', 'TEXT', { required: true }), field('name'), field('price', 'NUMBER')];
const KEYS = FIELDS.map(({ key }) => key);
const MARKS = [',', ';', '\t', '|', '"', '""', "'", '\n', '\r\n', '\r', ' ', '=', '-', '@', '\\'];

const text = fc.string({
  unit: fc.oneof(fc.constantFrom(...MARKS), fc.constantFrom('a', 'ñ', '7', '😀', '👨‍👩‍👧', '\ufeff', '中')),
  maxLength: 12,
});
const rows = fc.array(fc.record({ name: text, cents: fc.option(fc.integer({ min: -1e9, max: 1e9 })) }), {
  maxLength: 8,
});
const dialect = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  order: fc.shuffledSubarray(KEYS, { minLength: KEYS.length }),
  quotesAll: fc.boolean(),
  decimal: fc.constantFrom('point', 'comma'),
  encoding: fc.constantFrom('utf-8', 'utf-16le'),
  bom: fc.boolean(),
  endsInLineEnd: fc.boolean(),
});

/** As a spreadsheet saves them. */
function fileOf(given, { delimiter, lineEnd, order, quotesAll, decimal, encoding, bom, endsInLineEnd }) {
  const records = given.map(({ name, cents }, index) => ({
    sku: `s${index}`,
    name,
    price: cents === null ? '' : (cents / 100).toFixed(2).replace('.', decimal === 'comma' ? ',' : '.'),
  }));
  const cell = (value) =>
    quotesAll || value.includes(delimiter) || /["\r\n]/.test(value)
      ? `"${value.replaceAll('"', '""')}"`
      : value;
  const lines = [order, ...records.map((record) => order.map((key) => record[key]))];
  const body = lines.map((cells) => cells.map(cell).join(delimiter)).join(lineEnd);
  return Buffer.from(`${bom ? '\ufeff' : ''}${body}${endsInLineEnd ? lineEnd : ''}`, encoding);
}

async function emptyCatalogue() {
  const shop = await business(world);
  await shop.define('parts', FIELDS);
  return shop;
}

test('a well-formed file of any dialect imports as its cells, and its export changes nothing', async () => {
  // An apostrophe before a formula's sign is an export's mark, which the import takes off.
  const unmarked = rows.filter((list) => list.every(({ name }) => !/'[ "']*[=@-]/.test(name)));
  const property = fc.asyncProperty(unmarked, dialect, async (given, written) => {
    const shop = await emptyCatalogue();
    const options = `decimal=${written.decimal}&encoding=${written.encoding}`;
    const { body } = await shop.upload('parts', fileOf(given, written), options);
    expect(body).toEqual({ created: given.length, updated: 0, unchanged: 0 });
    expect(await shop.rows('parts')).toEqual(
      given.map(({ name, cents }, index) => ({
        sku: `s${index}`,
        name: name.trim().replace(/\r\n?/g, '\n') || null,
        price: cents === null ? null : cents / 100,
      })),
    );

    const again = await shop.upload('parts', await shop.download('parts'), 'decimal=point');
    expect(again.body).toEqual({ created: 0, updated: 0, unchanged: given.length });
  });
  await fc.assert(property, seeded(9, 100));
});

test('a damaged file is imported whole, or refused with a cause and nothing saved', async () => {
  const shop = await emptyCatalogue();
  const junk = fc.oneof(
    fc.constantFrom(...MARKS, '\0', '').map((mark) => Buffer.from(mark)),
    fc.uint8Array({ maxLength: 4 }),
  );
  const damage = fc.array(fc.record({ at: fc.nat(), removed: fc.nat(3), junk }), {
    minLength: 1,
    maxLength: 3,
  });
  const outcomes = new Set();
  let stored = 0;

  const property = fc.asyncProperty(rows, dialect, damage, async (given, written, edits) => {
    let file = fileOf(given, { ...written, encoding: 'utf-8' });
    for (const { at, removed, junk } of edits) {
      const start = at % (file.length + 1);
      file = Buffer.concat([file.subarray(0, start), junk, file.subarray(start + removed)]);
    }
    const { status, body } = await shop.upload('parts', file);
    outcomes.add(status);
    if (status === 200) stored += body.created;
    else
      expect(body.error).toMatchObject({
        code: 'invalid_input',
        message: expect.stringMatching(/row|file|CSV/),
      });
    expect((await shop.list('parts', { first: 1 })).totalCount).toBe(stored);
  });
  await fc.assert(property, seeded(9, 300));
  expect(outcomes).toEqual(new Set([200, 400]));
});
