import { unescapeFormulas } from '../csv/formulas.js';
import type { Content } from '../workbooks/cells.js';

export interface Row {
  /** As a spreadsheet shows it. */
  number: number;
  /** What a person sees in each. */
  cells: string[];
  /** In a workbook: for each cell that is no text, its kind and value, as in `number 12.5`. */
  contents?: string[];
}

/** A row whose cells are one string, since millions of short strings take ten times the room. No cell has a NUL. */
export interface PackedRow {
  number: number;
  packed: string;
  contents?: string;
  /** Or crossed out. */
  hidden?: boolean;
  /** Of a row with one cell that is merged sideways: how many columns it covers. */
  span?: number;
}

/** Splits a packed row back into its cells. */
export function unpack({ number, packed, contents }: PackedRow): Row {
  return { number, cells: packed.split('\0'), contents: contents?.split('\0') };
}

/** A CSV file or a sheet, cut into cells. */
export interface Table {
  header: Row;
  /** Those below the header that have something in them. */
  rows: PackedRow[];
  workbook?: { sheet: string; sheets: string[]; hiddenColumns: Set<number> };
}

export function textOf({ cells, contents }: Row, { index }: { index: number }): string {
  const text = cells[index]?.trim() ?? '';
  return contents ? text : unescapeFormulas(text);
}

/** A cell is `struck` if it is crossed out whole, in a row that is not. */
type Kind = Content['kind'] | 'struck';

/** A workbook's cell that is no plain text, with its value as text. */
export function contentOf(
  { contents }: Row,
  { index }: { index: number },
): { kind: Kind; value: string } | undefined {
  const [kind, value = ''] = contents?.[index]?.split(' ') ?? [];
  // `sheet-rows.ts` wrote it from a cell's kind.
  return kind ? { kind: kind as Kind, value } : undefined;
}

/** A phone number's cell. One that a workbook holds as a number may be shown with decimals, or with commas. */
export function phoneOf(row: Row, column: { index: number }): string {
  const text = textOf(row, column);
  const content = contentOf(row, column);
  return content?.kind === 'number' && /[.,]/.test(text) ? content.value : text;
}
