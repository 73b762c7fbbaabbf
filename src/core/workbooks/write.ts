import { PassThrough, Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { eachPaced } from '../../engine/pace.js';
import { refusal } from '../../platform/errors.js';
import { columnLetters, daysOf } from './notation.js';
import { escapeText } from './xml.js';

const LAST_ROW = 2 ** 20;
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const LINKS = `${SCHEMAS}/officeDocument/2006/relationships`;
const PART_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

/** Each style's built-in number format, which every Excel shows in its own region's way. Text is `@`, so it stays text when edited. */
const FORMATS = { plain: 0, text: 49, whole: 1, date: 14, datetime: 22, boolean: 164 };
/** The one that is not built in. Without it, LibreOffice shows 1 and 0. */
const BOOLEAN_FORMAT = `<numFmt numFmtId="${FORMATS.boolean}" formatCode='"TRUE";"TRUE";"FALSE"'/>`;
const styleOf = (name: keyof typeof FORMATS | 'title'): number =>
  [...Object.keys(FORMATS), 'title'].indexOf(name);

/** A cell's value. A `date` or a `datetime` is in ISO 8601 with no zone, and not before March 1900. */
export type Written = string | number | boolean | { date: string } | { datetime: string } | null;

/** A workbook of one sheet, written as it is read. The titles stay in view, and the first batch sets the widths. */
export function writeWorkbook<Item>(
  name: string,
  titles: string[],
  batches: AsyncIterable<Item[]>,
  cellsOf: (item: Item) => Written[],
): Readable {
  const zip = new ZipFile();
  for (const [path, xml] of Object.entries(fixedParts(name))) zip.addBuffer(Buffer.from(XML + xml), path);
  const sheet = Readable.from(sheetXml(titles, batches, cellsOf), { objectMode: false });
  zip.addReadStream(sheet, 'xl/worksheets/sheet1.xml');
  zip.end();
  const file = zip.outputStream.pipe(new PassThrough());
  sheet.on('error', (error) => file.destroy(error));
  return file.on('close', () => sheet.destroy());
}

function fixedParts(name: string): Record<string, string> {
  const links = (...targets: [type: string, path: string][]): string =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
      .map(
        ([type, path], index) =>
          `<Relationship Id="rId${index + 1}" Type="${LINKS}/${type}" Target="${path}"/>`,
      )
      .join('')}</Relationships>`;
  const style = (format: number, font = 0): string =>
    `<xf numFmtId="${format}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
  const styles = [...Object.values(FORMATS).map((format) => style(format)), style(FORMATS.text, 1)];
  const font = '<sz val="11"/><name val="Calibri"/>';
  // Excel refuses a longer name, these marks in one, and the name History.
  const tab = name
    .replace(/[\\/?*[\]:'\p{Cc}]/gu, ' ')
    .slice(0, 31)
    .toWellFormed()
    .trim()
    .replace(/^(history|)$/i, '$1_');
  return {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Override PartName="/xl/workbook.xml" ContentType="${PART_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${PART_TYPE}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="${PART_TYPE}.styles+xml"/></Types>`,
    '_rels/.rels': links(['officeDocument', 'xl/workbook.xml']),
    'xl/_rels/workbook.xml.rels': links(['worksheet', 'worksheets/sheet1.xml'], ['styles', 'styles.xml']),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${LINKS}"><bookViews><workbookView/></bookViews>
<sheets><sheet name="${escapeText(tab)}" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/styles.xml': `<styleSheet ${MAIN}><numFmts count="1">${BOOLEAN_FORMAT}</numFmts>
<fonts count="2"><font>${font}</font><font><b/>${font}</font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="${styles.length}">${styles.join('')}</cellXfs></styleSheet>`,
  };
}

async function* sheetXml<Item>(
  titles: string[],
  batches: AsyncIterable<Item[]>,
  cellsOf: (item: Item) => Written[],
): AsyncGenerator<string> {
  const letters = titles.map((_, index) => columnLetters(index));
  let number = 1;
  for await (const items of batches) {
    if (items.length === 0) continue;
    const rows: Written[][] = [];
    await eachPaced(items, (item) => rows.push(cellsOf(item)));
    if (number === 1) yield opening(titles, rows);
    if (number + rows.length > LAST_ROW)
      throw refusal(
        'too_large',
        'too_many_for_excel',
        'A sheet cannot hold so many rows. Export them as CSV.',
      );
    const lines: string[] = [];
    await eachPaced(rows, (row) => {
      number += 1;
      lines.push(
        `<row r="${number}">${row.map((value, index) => cellXml(`${letters[index]}${number}`, value)).join('')}</row>`,
      );
    });
    for (let start = 0; start < lines.length; start += 20) yield lines.slice(start, start + 20).join('');
  }
  if (number === 1) yield opening(titles, []);
  yield '</sheetData></worksheet>';
}

function opening(titles: string[], sample: Written[][]): string {
  const columns = titles.map((title, index) => {
    const values = sample.map((row) => row[index] ?? '');
    const widest = Math.max(title.length, 8, ...values.map(widthOf));
    // What is typed below the last row of a column of texts is text too.
    const style =
      values.some((value) => value && typeof value === 'string') &&
      values.every((value) => typeof value === 'string')
        ? 'text'
        : 'plain';
    return `<col min="${index + 1}" max="${index + 1}" width="${Math.min(widest + 3, 50)}" style="${styleOf(style)}" customWidth="1"/>`;
  });
  const header = titles.map((title, index) => textXml(`${columnLetters(index)}1`, title, styleOf('title')));
  return `${XML}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<cols>${columns.join('')}</cols><sheetData><row r="1">${header.join('')}</row>`;
}

function widthOf(value: NonNullable<Written>): number {
  if (typeof value === 'boolean') return 'VERDADERO'.length + 1;
  if (typeof value === 'object') return 'date' in value ? 10 : 18;
  return String(value).length;
}

/** An inline string is never run as a formula, whatever it starts with. */
function textXml(place: string, text: string, style: number): string {
  return `<c r="${place}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${escapeText(text)}</t></is></c>`;
}

function cellXml(place: string, value: Written): string {
  if (value === null || value === '') return '';
  // Older Excels show a cell of the text format as #### once it has over 255 characters.
  if (typeof value === 'string') return textXml(place, value, styleOf(value.length > 255 ? 'plain' : 'text'));
  if (typeof value === 'boolean')
    return `<c r="${place}" s="${styleOf('boolean')}" t="b"><v>${Number(value)}</v></c>`;
  const numberXml = (style: keyof typeof FORMATS, number: number): string =>
    `<c r="${place}" s="${styleOf(style)}"><v>${number}</v></c>`;
  // With no format, a long number is shown as 8.41E+12.
  if (typeof value === 'number')
    return numberXml(Number.isInteger(value) && Math.abs(value) >= 1e10 ? 'whole' : 'plain', value);
  return 'date' in value
    ? numberXml('date', daysOf(value.date))
    : numberXml('datetime', daysOf(value.datetime));
}
