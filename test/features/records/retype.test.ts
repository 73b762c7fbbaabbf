import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainField } from '../../../src/features/records/entity-input.js';
import { convert, planChange } from '../../../src/features/records/field-change.js';
import { readValue } from '../../../src/features/records/values.js';
import { sharedWorld } from '../../support/gateway.js';
import { business, CHANGE, field } from './setup.js';

const world = sharedWorld();
const PREVIEW = `query ($entity: ID!, $input: EntityPatch!) {
  previewEntityUpdate(entity: $entity, input: $input) { field kind count examples { name before after problem { code } } } }`;

async function table(fields, rows, shop?, entity = 'things') {
  const { admin, define, create, ...rest } = shop ?? (await business(world));
  await define(entity, fields);
  for (const row of rows) await create(entity, row);
  return {
    rows: () => rest.rows(entity),
    preview: async (input) => (await admin.graphql(PREVIEW, { entity, input })).previewEntityUpdate,
    change: (input) => admin.graphql(CHANGE, { entity, input }),
  };
}
const counts = (changes) =>
  Object.fromEntries(changes.map(({ field, kind, count }) => [`${field} ${kind}`, count]));

test('a retype that would alter values is previewed, and refused until it is told to go on', async () => {
  const codes = ['08001', '12E3', 'US$30', '3,5', '7', '08001'];
  const { rows, preview, change } = await table(
    [field('code')],
    codes.map((code) => ({ code })),
  );
  const input = { fields: [field('code', 'NUMBER')] };
  expect(await preview(input)).toMatchObject([
    {
      kind: 'ALTERED',
      count: 4,
      examples: [
        { before: '08001', after: 8001 },
        { before: '12E3', after: 12000 },
        { before: 'US$30', after: 30 },
      ],
    },
    { kind: 'REFORMATTED', count: 1 },
  ]);
  await expect(change(input)).rejects.toThrow(
    /would alter values \(4\), such as .*08001.* → 8001.*alter_values/,
  );
  expect((await rows()).map(({ code }) => code)).toEqual(codes);
  await change({ ...input, alterValues: true });
  expect((await rows()).map(({ code }) => code)).toEqual([8001, 12000, 30, 3.5, 7, 8001]);
});

test('options are renamed, swapped and removed, and a new required field is filled', async () => {
  const { rows, preview, change } = await table(
    [field('size', 'SELECT', { options: ['S', 'M', 'L'] }), field('note')],
    [{ size: 'S', note: 'x' }, { size: 'M' }, { size: 'L' }],
  );
  const renamedOptions = [
    { from: 'S', to: 'M' },
    { from: 'M', to: 'Medium' },
  ];
  const fields = [
    field('size', 'SELECT', { options: ['M', 'Medium'], renamedOptions }),
    field('stock', 'NUMBER', { required: true, default: 0 }),
  ];
  expect(counts(await preview({ fields }))).toEqual({
    'note DROPPED': 1,
    'size RENAMED': 2,
    'size REFUSED': 1,
    'stock FILLED': 3,
  });
  await expect(change({ fields, dropFields: ['note'], alterValues: true })).rejects.toThrow(
    /L\W+ is not one of/,
  );
  await change({ fields, dropFields: ['note'], clearUnfit: true });
  expect(await rows()).toEqual([
    { size: 'M', stock: 0 },
    { size: 'Medium', stock: 0 },
    { size: null, stock: 0 },
  ]);
  await expect(change({ fields })).rejects.toThrow(/renamed_options\[0\].from: \W+S\W+ is not one of/);
});

test('a preview finds repeats, and relations and files that lead nowhere', async () => {
  const id = '0199a000-0000-7000-8000-000000000000';
  const { preview } = await table(
    [field('a'), field('b'), field('c')],
    [{ a: '01', b: id, c: 'no.png' }, { a: '1' }],
  );
  const fields = [
    field('a', 'NUMBER', { unique: true }),
    field('b', 'RELATION', { entity: 'things' }),
    field('c', 'FILE'),
  ];
  expect(counts(await preview({ fields }))).toEqual({
    'a ALTERED': 1,
    'a REFUSED': 1,
    'b REFUSED': 1,
    'c REFUSED': 1,
  });
});

const TYPES = ['text', 'number', 'boolean', 'date', 'datetime', 'phone', 'select'];
const OPTIONS = ['Sí', '7', 'A+'];
const written = fc.oneof(
  fc.stringMatching(/^(US\$|\+|-)?0?[0-9]{1,7}([.,][0-9]{1,3})?(E2)?$/),
  fc.constantFrom('si', 'Sí', 'S', '1', '0', 'x', 'no', 'a+', '7', '600 123 456', '6001234567.0', '(12)'),
  fc.constantFrom(
    '20/03/2027',
    '20270320',
    '2027-03-20',
    '2027-03-20T00:00Z',
    '2027-03-20 10:00:00.1234+02:00',
  ),
);
const typed = (type) => ({ ...plainField('value', type), ...(type === 'select' && { options: OPTIONS }) });
const fits = (type) => (text) => {
  try {
    return [readValue(typed(type), text, {})];
  } catch {
    return [];
  }
};

test('no value changes without being counted in the preview, and none is altered unasked', async () => {
  const shop = await business(world);
  let made = 0;
  const asInput = (type) => field('value', type.toUpperCase(), { options: typed(type).options });
  const property = fc.asyncProperty(
    fc.oneof(fc.constant('text'), fc.constantFrom(...TYPES)),
    fc.constantFrom(...TYPES),
    fc.array(written, { minLength: 4, maxLength: 8 }),
    async (from, to, texts) => {
      const before = texts.flatMap(fits(from));
      const { rows, preview, change } = await table(
        [asInput(from)],
        before.map((value) => ({ value })),
        shop,
        `t${made++}`,
      );
      const input = { fields: [asInput(to)], clearUnfit: true };
      const changes = await preview(input);
      const values = async () => (await rows()).map(({ value }) => value);
      const alters = changes.some(({ kind }) => kind === 'ALTERED');
      if (alters) await expect(change(input)).rejects.toThrow(/would alter/);
      expect(await values()).toEqual(before);

      await change({ ...input, alterValues: alters });
      const changed = (await values()).filter((value, at) => String(value) !== String(before[at]));
      expect(changes.reduce((sum, { count }) => sum + count, 0)).toBe(changed.length);
    },
  );
  await fc.assert(property, { seed: 18, numRuns: 30 });
});

test('a text that becomes a number unasked keeps each digit and sign, and had nothing else', () => {
  const entity = { slug: 'things', name: 'Things', access: 'shared', fields: [typed('text')] };
  const change = planChange(entity, { fields: [typed('number')] }, []);
  const property = fc.property(written, (value) => {
    const { data, effects } = convert(change, { value });
    fc.pre(effects.every(({ kind }) => kind === 'reformatted'));
    expect(value).toMatch(/^-?[\d., ]+$/);
    expect(value.match(/[\d-]/g)).toEqual(String(data.value).match(/[\d-]/g));
  });
  fc.assert(property, { seed: 18, numRuns: 500 });
});
