import fc from 'fast-check';
import { expect, test } from 'vitest';
import { read } from '../../../src/core/imports/sheet-rows.js';
import { Archive } from '../../../src/core/reading/archive.js';
import { TurnoError } from '../../../src/platform/errors.js';
import { seeded } from '../../support/fuzz.js';
import { sharedWorld } from '../../support/gateway.js';
import { partsOf, spanishShop, textRow, workbook, zipOf } from './setup.js';

const world = sharedWorld();
const HEADER = textRow('sku');
const sheet = (rows, rest?) => zipOf(partsOf([HEADER + rows], rest));

/** An archive whose directory says that its largest part is small. */
async function understated() {
  const bytes = await zipOf({
    ...partsOf([HEADER]),
    'xl/0.xml': `<worksheet>${' '.repeat(5e6)}</worksheet>`,
  });
  bytes.writeUInt32LE(100, bytes.lastIndexOf('PK\x01\x02') + 24);
  return bytes;
}

test.for([
  [
    'archive_too_large',
    'a part of 151 MiB',
    () => zipOf({ ...partsOf([HEADER]), big: Buffer.alloc(151 * 2 ** 20) }),
  ],
  [
    'archive_too_large',
    '5,001 parts',
    () => zipOf(Object.fromEntries(Array.from({ length: 5001 }, (_, name) => [name, '']))),
  ],
  ['damaged_file', 'a part that is larger than it says', understated],
  ['damaged_file', 'half a file', () => workbook('prices').subarray(0, 3000)],
  [
    'cell_too_far',
    'a cell at XFD1048576',
    () => sheet('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
  ],
  [
    'piece_too_long',
    'a huge shared string',
    () => sheet('', { strings: `<si><t>${'a'.repeat(6e6)}</t></si>` }),
  ],
  [
    'too_many_cells',
    'a long string that many cells share',
    () =>
      sheet('<row><c t="s"><v>0</v></c></row>'.repeat(1000), {
        strings: `<si><t>${'a'.repeat(32_000)}</t></si>`,
      }),
  ],
  [
    'too_many_cells',
    'a merge of the whole sheet',
    () =>
      sheet('<row r="1048576"><c r="ALL1048576"><v>1</v></c></row>', {
        after: '<mergeCell ref="A2:XFD1048576"/>',
      }),
  ],
  ['too_many_sheets', '251 sheets', () => zipOf(partsOf(Array(251).fill(HEADER)))],
  ['too_many_rows', '50,001 rows', () => sheet('<row><c><v>1</v></c></row>'.repeat(50_001))],
  [
    'too_many_styles',
    '70,001 styles',
    () => sheet('', { styles: `<fonts>${'<font/>'.repeat(70_001)}</fonts>` }),
  ],
  // The fault, `&;`, in each of these would be met first, if they were read before they are counted.
  ['too_many_cells', '1,000,001 cells', () => sheet(`${'<c><v>1</v></c>'.repeat(500_000)}&;`.repeat(2))],
  [
    'too_many_cells',
    '1,000,001 shared strings',
    () => sheet('', { strings: `&;${'<si/>'.repeat(1_000_001)}` }),
  ],
  ['too_many_styles', 'a huge style sheet', () => sheet('', { styles: `&;${'<dxf/>'.repeat(1_500_000)}` })],
  ['too_many_xml_elements', '10,000,000 empty cells', () => sheet(`&;${'<c/>'.repeat(1e7)}`)],
  ['workbook_too_deep', 'deep nesting', () => sheet('<a>'.repeat(1e5))],
  [
    'damaged_file',
    'an entity',
    () => zipOf({ ...partsOf([HEADER]), 'xl/strings.xml': '<!DOCTYPE a [<!ENTITY b "c">]><sst>&b;</sst>' }),
  ],
  ['not_a_workbook', 'another archive', () => zipOf({ 'notes.txt': 'hola' })],
  ['old_office_file', 'an .xls', () => Buffer.from('d0cf11e0a1b11ae1', 'hex')],
  ['empty_workbook', 'no cells', () => zipOf(partsOf(['']))],
] as const)('%s is the answer to %s', async ([code, , make]) => {
  const { upload } = await spanishShop(world);
  expect((await upload('products', await make())).body.error.problem.code).toBe(code);
});

test('a workbook with damaged XML is read, or refused with a cause', async () => {
  const archive = await Archive.open(workbook('prices'));
  const paths = ['xl/worksheets/sheet1.xml', 'xl/styles.xml', 'xl/sharedStrings.xml', 'xl/workbook.xml'];
  const parts = {};
  for (const path of [...paths, '_rels/.rels', 'xl/_rels/workbook.xml.rels', 'xl/worksheets/sheet2.xml']) {
    const chunks = [];
    for await (const chunk of archive.chunks(path)) chunks.push(chunk);
    parts[path] = Buffer.concat(chunks).toString();
  }
  // Values are swapped, since most other damage only shows that the XML parser works.
  const VALUE = /(?<==")[^"]*(?=")|(?<=>)[^<>\n]+(?=<)/g;
  const junk = fc.constantFrom(
    '',
    '0',
    '1',
    '-1',
    '14',
    '1e308',
    '1e-320',
    'NaN',
    '9999999',
    'd',
    's',
    'b',
    'e',
    'str',
    'A1',
    'J9:A1',
    'A1:XFD9',
    'ZZZ0',
    '[h]:mm',
    '0.0E+0;;@',
    '# ?/?',
    '[&lt;0]d;0',
    '[$-zz]mmm',
    '"',
    '_x0000_',
    '<',
    '../..',
  );
  const edit = fc.record({
    path: fc.constantFrom(...paths, paths[0], paths[0]),
    at: fc.noBias(fc.nat()),
    junk,
  });
  const outcomes = new Set();
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 12 }), async (edits) => {
    const damaged = { ...parts };
    for (const { path, at, junk } of edits) {
      let left = at % damaged[path].match(VALUE).length;
      damaged[path] = damaged[path].replace(VALUE, (value) =>
        left-- === 0 ? junk.replace('"', '&#34;') : value,
      );
    }
    const result = await read({ bytes: await zipOf(damaged), sheet: 'Tarifa', locale: 'es-ES' }).catch(
      (error) => error,
    );
    if (result instanceof Error) expect(result).toBeInstanceOf(TurnoError);
    outcomes.add(result.problem?.code ?? 'read');
  });
  await fc.assert(property, seeded(18, 300));
  expect([...outcomes]).toEqual(expect.arrayContaining(['read', 'damaged_file']));
});
