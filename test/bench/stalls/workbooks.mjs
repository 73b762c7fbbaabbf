// The largest workbooks that are allowed, and some that are not.
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';

const link = (id, type, target) => `<Relationship Id="${id}" Type="x/${type}" Target="${target}"/>`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

function workbook(rows, { strings = '', styles = '', sheets = 1 } = {}) {
  const zip = new ZipFile();
  const add = (path, xml) => zip.addBuffer(Buffer.from(xml), path);
  const links =
    times(sheets, (n) => link(n, 'worksheet', `${n}.xml`)) +
    link('s', 'sharedStrings', 'strings.xml') +
    link('y', 'styles', 'styles.xml');
  add('_rels/.rels', `<Relationships>${link('b', 'officeDocument', 'book.xml')}</Relationships>`);
  add('_rels/book.xml.rels', `<Relationships>${links}</Relationships>`);
  add(
    'book.xml',
    `<workbook><sheets>${times(sheets, (n) => `<sheet name="${n}" r:id="${n}"/>`)}</sheets></workbook>`,
  );
  add('strings.xml', `<sst>${strings}</sst>`);
  add('styles.xml', `<styleSheet>${styles}</styleSheet>`);
  for (let n = 0; n < sheets; n++) add(`${n}.xml`, `<worksheet><sheetData>${rows}</sheetData></worksheet>`);
  zip.end();
  return buffer(zip.outputStream);
}

const ONE_CELL = '<row><c><v>1</v></c></row>';
const STYLES = '<cellXfs><xf/><xf numFmtId="4"/><xf numFmtId="22"/></cellXfs>';

/** A header and 49,999 rows of 20 columns. `cell` takes a cell's place and number. */
function fullSheet(cell) {
  const header = `<row>${times(20, (n) => `<c t="str"><v>c${n}</v></c>`)}</row>`;
  const cells = (row) => times(20, (n) => cell(`${String.fromCharCode(65 + n)}${row + 2}`, row * 20 + n));
  return header + times(49_999, (row) => `<row r="${row + 2}">${cells(row)}</row>`);
}

export const LARGEST_WORKBOOKS = {
  '1,000,000 texts that all differ': () =>
    workbook(
      fullSheet((place, n) => `<c r="${place}" t="s"><v>${n}</v></c>`),
      {
        strings: times(49_999 * 20, (n) => `<si><t>€ un artículo n ${1e7 + n}</t></si>`),
      },
    ),
  '1,000,000 formulas, shown as amounts and times': () =>
    workbook(
      fullSheet(
        (place, n) => `<c r="${place}" s="${1 + (n % 2)}"><f>A1+${n}</f><v>${40_000 + n / 100}</v></c>`,
      ),
      { styles: STYLES },
    ),
  '9,900,000 empty cells': () => workbook(`<row>${'<c s="1"/>'.repeat(99)}</row>`.repeat(99_000) + ONE_CELL),
  '70,000 styles of a broken format': () =>
    workbook(ONE_CELL, {
      styles: `<numFmts><numFmt numFmtId="164" formatCode="${'0,'.repeat(120)}[x"/></numFmts><cellXfs>${'<xf numFmtId="164"/>'.repeat(70_000)}</cellXfs>`,
    }),
};

export const REFUSED_WORKBOOKS = {
  '200 MiB of spaces': () => workbook(' '.repeat(200 * 2 ** 20)),
  'a cell at XFD1048576': () => workbook('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
  'one shared string of 140 MiB': () =>
    workbook(ONE_CELL, { strings: `<si><t>${'a'.repeat(140 * 2 ** 20)}</t></si>` }),
  '20,000,000 shared strings': () => workbook(ONE_CELL, { strings: '<si/>'.repeat(2e7) }),
  '4,000 sheets': () => workbook('', { sheets: 4000 }),
  'a style sheet of 9,000,000 elements': () => workbook(ONE_CELL, { styles: '<dxf/>'.repeat(9e6) }),
  '35,000,000 empty cells': () => workbook(`<row>${'<c/>'.repeat(35e6)}</row>`),
  '1,000,001 cells': () => workbook(`${fullSheet(() => '<c><v>1</v></c>')}${ONE_CELL}`),
};
