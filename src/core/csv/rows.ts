import { eachPaced } from '../../engine/pace.js';
import { textKey } from '../../engine/text.js';
import { aboutValue } from '../../platform/about-value.js';
import { invalidInput } from '../../platform/errors.js';
import { type Issue, problem } from '../../sdk/problem.js';
import { columnLetters } from '../workbooks/sheet.js';
import { unescapeFormulas } from './formulas.js';
import { type PackedRow, type Row, type Table, unpack } from './table.js';

export const MAX_FAULTS = 200;
const TOTALS = /^(grand |gran |sub)?(totals?|totales|sum|suma)( general)?$/;

/** Throws the issues found so far, once there are `atLeast` of them. */
export function refuseFaults(issues: Issue[], atLeast = 1): void {
  if (issues.length >= atLeast) throw invalidInput(issues.slice(0, MAX_FAULTS));
}

export function textOf({ cells }: Row, { index }: { index: number }): string {
  return unescapeFormulas(cells[index]?.trim() ?? '');
}

/** The rows without repeated headers, which pasted files have, and without a footer of totals or a note. */
export async function dataRows(
  { header, rows }: Table,
  footerRows: number | undefined,
  issues: Issue[],
): Promise<PackedRow[]> {
  const repeatsHeader = ({ cells }: Row): boolean =>
    header.cells.length > 1 &&
    header.cells.every((title, index) => title.trim() === (cells[index] ?? '').trim());
  const kept: PackedRow[] = [];
  await eachPaced(rows.slice(0, Math.max(0, rows.length - (footerRows ?? 0))), (row) => {
    if (!repeatsHeader(unpack(row))) kept.push(row);
  });
  const [last] = kept.slice(-1).map(unpack);
  const lead = last?.cells.find((cell) => cell.trim()) ?? '';
  const isNote = last?.cells.length === 1 && header.cells.filter((title) => title.trim()).length > 1;
  if (!last || footerRows !== undefined || !(isNote || TOTALS.test(textKey(lead)))) return kept;
  const remedy = 'pass footer_rows=1 to leave it out, or footer_rows=0 to import it';
  const footer = problem('footer_row', `looks like ${isNote ? 'a note' : 'a row of totals'}; ${remedy}`, {
    row: last.number,
  });
  issues.push({ path: `row ${last.number}`, ...aboutValue(lead, footer) });
  return kept.slice(0, -1);
}

/** Adds an issue if the row has something under no header. */
export function checkHeaded(table: Table, row: Row, issues: Issue[]): void {
  const stray = row.cells.findIndex((cell, index) => cell.trim() && !table.header.cells[index]?.trim());
  if (stray >= 0) {
    const place = { row: row.number, column: columnLetters(stray) };
    const headless = problem(
      'no_column_header',
      'has no header; name or delete the column, or quote a cell that holds the delimiter',
      place,
    );
    issues.push({
      path: `row ${place.row}, column ${place.column}`,
      ...aboutValue(row.cells[stray], headless),
    });
  }
}
