// The largest workbook that is allowed, and some that are not.
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';

const link = (id, type, target) => `<Relationship Id="${id}" Type="x/${type}" Target="${target}"/>`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

function workbook(rows, { strings = '', sheets = 1 } = {}) {
  const zip = new ZipFile();
  const add = (path, xml) => zip.addBuffer(Buffer.from(xml), path);
  const links =
    times(sheets, (n) => link(n, 'worksheet', `${n}.xml`)) + link('s', 'sharedStrings', 'strings.xml');
  add('_rels/.rels', `<Relationships>${link('b', 'officeDocument', 'book.xml')}</Relationships>`);
  add('_rels/book.xml.rels', `<Relationships>${links}</Relationships>`);
  add(
    'book.xml',
    `<workbook><sheets>${times(sheets, (n) => `<sheet name="${n}" r:id="${n}"/>`)}</sheets></workbook>`,
  );
  add('strings.xml', `<sst>${strings}</sst>`);
  for (let n = 0; n < sheets; n++) add(`${n}.xml`, `<worksheet><sheetData>${rows}</sheetData></worksheet>`);
  zip.end();
  return buffer(zip.outputStream);
}

/** 49,999 rows of 40 columns: half are numbers, and half are texts of 19 characters that all differ. */
export function largestWorkbook() {
  const header = `<row>${times(40, (n) => `<c t="str"><v>c${n}</v></c>`)}</row>`;
  const pair = (n) => `<c t="s"><v>${n}</v></c><c><v>${100 + (n % 900)}.5</v></c>`;
  const rows = times(49_999, (row) => `<row r="${row + 2}">${times(20, (n) => pair(row * 20 + n))}</row>`);
  return workbook(header + rows, {
    strings: times(49_999 * 20, (n) => `<si><t>€ artículo ${1e7 + n}</t></si>`),
  });
}

export const REFUSED_WORKBOOKS = {
  '200 MiB of spaces': () => workbook(' '.repeat(200 * 2 ** 20)),
  'a cell at XFD1048576': () => workbook('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
  'one shared string of 140 MiB': () =>
    workbook('', { strings: `<si><t>${'a'.repeat(140 * 2 ** 20)}</t></si>` }),
  '20,000,000 shared strings': () => workbook('', { strings: '<si/>'.repeat(2e7) }),
  '4,000 sheets': () => workbook('', { sheets: 4000 }),
  '9,000,000 cells': () => workbook(`<row>${'<c><v>1</v></c>'.repeat(100)}</row>`.repeat(90_000)),
};
