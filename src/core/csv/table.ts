import { pipeline } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { CsvError, type Info, type Options, parse } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { eachPaced } from '../../engine/pace.js';
import { codeOf, invalidField, refusal, type TurnoError } from '../../platform/errors.js';
import { MAX_ROWS } from './options.js';

/** In a file of one column the first wins, so that `1,5` stays one cell. */
const DELIMITERS = [';', ',', '\t', '|'];
const HEADER_WITHIN = { rows: 30, characters: 65_536 };
const MAX_COLUMNS = 20_000;
const MAX_ROWS_WITH_BLANKS = 4 * MAX_ROWS;
const MAX_LINE_BYTES = 1024 * 1024;
const CHUNK_BYTES = 4096;

const DIALECT: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  // For a cell such as: 5" pipe
  relax_quotes: true,
  ltrim: true,
};

export interface Row {
  /** As a spreadsheet shows it. */
  number: number;
  cells: string[];
}

/** A row whose cells are one string, since millions of short strings take ten times the room. No cell has a NUL. */
export interface PackedRow {
  number: number;
  packed: string;
}

/** Splits a packed row back into its cells. */
export function unpack({ number, packed }: PackedRow): Row {
  return { number, cells: packed.split('\0') };
}

/** A CSV file cut into cells, which are still text. */
export interface Table {
  header: Row;
  /** Those that have something in them. */
  rows: PackedRow[];
}

/** A CSV file's bytes as text. Bytes that do not fit the encoding are refused. */
export function decode(bytes: Buffer, encoding = 'utf-8'): string {
  const remedy =
    'Save it as "CSV UTF-8", or name its encoding, as in encoding=windows-1252 or encoding=utf-16.';
  let text: string;
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Unless it streams, Node 20 reads windows-1252 as Latin-1, and loses € and curly quotes.
    text = decoder.decode(bytes, { stream: decoder.encoding === 'windows-1252' });
  } catch (error) {
    if (codeOf(error) !== 'ERR_ENCODING_NOT_SUPPORTED') {
      throw refusal(
        'invalid_input',
        'wrong_csv_encoding',
        `The file is not CSV text in {encoding}. ${remedy}`,
        { encoding },
      );
    }
    throw invalidField('encoding', 'bad_encoding', 'must be an encoding such as windows-1252 or utf-16');
  }
  // PostgreSQL stores no NUL.
  if (text.includes('\0'))
    throw refusal('invalid_input', 'wrong_csv_encoding', `The file has NUL bytes. ${remedy}`, { encoding });
  return text;
}

/** The header is the early row that names the most columns, with the delimiter that makes it do so. */
async function findHeader(
  text: string,
  isColumn: (cell: string) => boolean,
): Promise<{ delimiter: string; header: Row } | undefined> {
  const start = text.slice(0, HEADER_WITHIN.characters);
  const candidates: { delimiter: string; header: Row; named: number }[] = [];
  await eachPaced(DELIMITERS, (delimiter) => {
    const rows = parseAtOnce(start, {
      ...DIALECT,
      delimiter,
      to: HEADER_WITHIN.rows,
      skip_records_with_error: true,
    });
    for (const [index, cells] of rows.entries()) {
      const named = [...new Set(cells)].filter(isColumn).length;
      candidates.push({ delimiter, header: { number: index + 1, cells }, named });
    }
  });
  return candidates
    .filter(({ named }) => named > 0)
    .sort(
      (a, b) =>
        b.named - a.named ||
        a.header.number - b.header.number ||
        b.header.cells.length - a.header.cells.length,
    )[0];
}

async function* chunksOf(text: string): AsyncGenerator<Buffer> {
  const bytes = Buffer.from(text);
  let lastBreak = 0;
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    const chunk = bytes.subarray(start, start + CHUNK_BYTES);
    if (chunk.includes('\n') || chunk.includes('\r')) lastBreak = start;
    if (start - lastBreak > MAX_LINE_BYTES) {
      throw refusal(
        'too_large',
        'line_too_long',
        'The file has a line of over 1 MiB. It needs one row for each record.',
      );
    }
    yield chunk;
    await setImmediate();
  }
}

function openQuote(row: number): TurnoError {
  const text = 'a cell opens a quote that it does not close; close it, or remove it';
  return invalidField(`row ${row}`, 'open_quote', text, { row });
}

/**
 * Cuts CSV text into its header and rows, or gives nothing if no row looks like a header. What stands above the
 * header, such as a title, is left out.
 */
export async function readTable(
  text: string,
  isColumn: (cell: string) => boolean,
): Promise<Table | undefined> {
  const found = await findHeader(text, isColumn);
  if (!found) return undefined;
  const { delimiter, header } = found;
  const parser = parse({ ...DIALECT, delimiter, raw: true, info: true, skip_empty_lines: true });
  // A failure of either side ends the loop below with that error.
  const records: AsyncIterable<{ record: string[]; raw: string; info: Info }> = pipeline(
    chunksOf(text),
    parser,
    () => {},
  );
  const rows: PackedRow[] = [];
  try {
    for await (const { record: cells, raw, info } of records) {
      const number = info.records + info.empty_lines;
      if (number <= header.number) continue;
      // The parser forgives a stray quote, even one that has swallowed the rows up to the next.
      const swallowed = (cell: string): boolean =>
        cell.startsWith('"') && /[\r\n]/.test(cell) && !raw.includes(`"${cell.replaceAll('"', '""')}"`);
      if (cells.some(swallowed)) throw openQuote(number);
      if (cells.some((cell) => cell.trim())) rows.push({ number, packed: cells.join('\0') });
      if (rows.length > MAX_ROWS || info.records > MAX_ROWS_WITH_BLANKS) {
        throw refusal('too_large', 'too_many_rows', 'The file has over {maximum} rows. Import it in parts.', {
          maximum: MAX_ROWS,
        });
      }
      if (cells.length > MAX_COLUMNS) {
        const text = 'Row {row} has over {maximum} columns. Delete the unused ones.';
        throw refusal('too_large', 'too_many_columns', text, { row: number, maximum: MAX_COLUMNS });
      }
    }
  } catch (error) {
    throw error instanceof CsvError ? openQuote(parser.info.records + parser.info.empty_lines + 1) : error;
  }
  return { header, rows };
}
