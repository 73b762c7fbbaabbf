import { pipeline } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { CsvError, type Info, type Options, parse } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { eachPaced } from '../../engine/pace.js';
import { codeOf, invalidField, refusal, type TurnoError } from '../../platform/errors.js';
import { MAX_ROWS } from './options.js';
import type { PackedRow, Row } from './table.js';

/** In a file of one column the first wins, so that `1,5` stays one cell. */
const DELIMITERS = [';', ',', '\t', '|'];
const FIRST_CHARACTERS = 65_536;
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

/** The first rows of CSV text, as each delimiter would cut them. */
export async function firstRows(text: string, count: number): Promise<{ delimiter: string; rows: Row[] }[]> {
  const start = text.slice(0, FIRST_CHARACTERS);
  const readings: { delimiter: string; rows: Row[] }[] = [];
  await eachPaced(DELIMITERS, (delimiter) => {
    const rows = parseAtOnce(start, { ...DIALECT, delimiter, to: count, skip_records_with_error: true });
    readings.push({ delimiter, rows: rows.map((cells, index) => ({ number: index + 1, cells })) });
  });
  return readings;
}

export function tooManyRows(): TurnoError {
  const text = 'The file has over {maximum} rows. Import it in parts.';
  return refusal('too_large', 'too_many_rows', text, { maximum: MAX_ROWS });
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

/** The rows of CSV text that are below the header and have something in them. */
export async function csvRows(text: string, delimiter: string, headerRow: number): Promise<PackedRow[]> {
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
      if (number <= headerRow) continue;
      // The parser forgives a stray quote, even one that has swallowed the rows up to the next.
      const swallowed = (cell: string): boolean =>
        cell.startsWith('"') && /[\r\n]/.test(cell) && !raw.includes(`"${cell.replaceAll('"', '""')}"`);
      if (cells.some(swallowed)) throw openQuote(number);
      if (cells.some((cell) => cell.trim())) rows.push({ number, packed: cells.join('\0') });
      if (rows.length > MAX_ROWS || info.records > MAX_ROWS_WITH_BLANKS) throw tooManyRows();
      if (cells.length > MAX_COLUMNS) {
        const text = 'Row {row} has over {maximum} columns. Delete the unused ones.';
        throw refusal('too_large', 'too_many_columns', text, { row: number, maximum: MAX_COLUMNS });
      }
    }
  } catch (error) {
    throw error instanceof CsvError ? openQuote(parser.info.records + parser.info.empty_lines + 1) : error;
  }
  return rows;
}
