import { isArchive, refuseOldOffice } from '../reading/archive.js';
import type { ReaderPool } from '../reading/reader-pool.js';
import { csvRows, decode, firstRows, tooManyRows } from './csv-rows.js';
import { findHeader, HEADER_WITHIN } from './header.js';
import { type FileOptions, MAX_ROWS } from './options.js';
import type { read } from './sheet-rows.js';
import { type Table, unpack } from './table.js';

/** An uploaded CSV file or workbook, with what it takes to read it. */
export interface Upload {
  readers: ReaderPool;
  bytes: Buffer;
  options: FileOptions;
  /** In which a workbook's numbers and dates are shown. */
  locale: string;
}

/** Cuts a file into its header and rows, or gives nothing if it has no header. What stands above that is left out. */
export async function readTable(
  { readers, bytes, options, locale }: Upload,
  isField: (cell: string) => boolean,
): Promise<Table | undefined> {
  const { header_row: stated, sheet } = options;
  const within = Math.max(HEADER_WITHIN, stated ?? 0);
  refuseOldOffice(bytes);
  if (!isArchive(bytes)) {
    const text = decode(bytes, options.encoding);
    const found = await findHeader(await firstRows(text, within), isField, stated);
    return found && { header: found.header, rows: await csvRows(text, found.delimiter, found.header.number) };
  }
  const module = new URL('./sheet-rows.js', import.meta.url);
  const { rows, workbook } = await readers.run<typeof read>(module, { bytes, sheet, locale });
  const found = await findHeader([{ rows: rows.slice(0, within).map(unpack) }], isField, stated);
  if (!found) return undefined;
  const below = rows.filter(({ number }) => number > found.header.number);
  if (below.length > MAX_ROWS) throw tooManyRows();
  return { header: found.header, rows: below, workbook };
}
