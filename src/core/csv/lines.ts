import { type Options, stringify } from 'csv-stringify/sync';

const DIALECT: Options = { record_delimiter: 'windows', quoted_match: /[\n;\t]/ };

/** A file's first line. Without the byte order mark, Excel does not take the file for UTF-8. */
export function headerLine(titles: string[]): string {
  return stringify([titles], { ...DIALECT, bom: true });
}

/** The caller has put each text through `escapeFormulas`. */
export function csvLine(cells: (string | null)[]): string {
  return stringify([cells], DIALECT);
}
