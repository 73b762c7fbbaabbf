import { validate as isUuid } from 'uuid';
import { eachPaced } from '../../engine/pace.js';
import { textKey } from '../../engine/text.js';
import { aboutValue } from '../../platform/about-value.js';
import { invalidInput, refusal, type TurnoError } from '../../platform/errors.js';
import { type Issue, type Problem, problem } from '../../sdk/problem.js';
import { columnLetters } from '../workbooks/notation.js';
import { type Column, cellIssue, choicesFor, type Fields, matchColumns } from './columns.js';
import type { FileOptions } from './options.js';
import { readTable, type Upload } from './read-table.js';
import { contentOf, type PackedRow, type Row, type Table, textOf, unpack } from './table.js';

export const MAX_FAULTS = 200;
const TOTALS = /^(grand |gran |sub)?(totals?|totales|sum|suma)( general)?$/;

/** The error for a file in which no column is known. `keys` are those that it could have. */
export function noHeader(keys: string[]): TurnoError {
  const text =
    'The body must be a CSV file or an .xlsx workbook with a header in its first rows, such as: {header}';
  return refusal('invalid_input', 'no_csv_header', text, { header: keys.join(',') });
}

/** Which rows of a table hold data. */
export interface DataRows {
  rows: PackedRow[];
  hidden: number;
  headings: number;
  /** Set if the last row looks like totals or a note, and no option says what to do with it. */
  footer?: Issue;
}

/** The rows without those that the options leave out, headings, repeated headers, which pasted files have, and a footer. */
export async function dataRows({ header, rows, workbook }: Table, options: FileOptions): Promise<DataRows> {
  const titles = header.cells.filter((title) => title.trim()).length;
  const repeatsHeader = ({ cells }: Row): boolean =>
    header.cells.length > 1 &&
    header.cells.every((title, index) => title.trim() === (cells[index] ?? '').trim());
  const skipped = new Set(options.skip_rows?.split(',').map(Number));
  const data: DataRows = { rows: [], hidden: 0, headings: 0 };
  await eachPaced(rows.slice(0, Math.max(0, rows.length - (options.footer_rows ?? 0))), (row) => {
    if (skipped.has(row.number) || repeatsHeader(unpack(row))) return;
    if (titles > 1 && (row.span ?? 0) >= titles) data.headings += 1;
    else {
      if (row.hidden) data.hidden += 1;
      if (!(row.hidden && options.skip_hidden)) data.rows.push(row);
    }
  });
  const [last] = data.rows.slice(-1).map(unpack);
  if (!last || options.footer_rows !== undefined) return data;
  const lead = last.cells.find((cell) => cell.trim()) ?? '';
  const isNote = !workbook && last.cells.length === 1 && titles > 1;
  // A row with an id is an export's, whatever it is called.
  if (!(isNote || TOTALS.test(textKey(lead))) || last.cells.some((cell) => isUuid(cell))) return data;
  const remedy = 'pass footer_rows=1 to leave it out, or footer_rows=0 to import it';
  const footer = problem('footer_row', `looks like ${isNote ? 'a note' : 'a row of totals'}; ${remedy}`, {
    row: last.number,
  });
  return {
    ...data,
    rows: data.rows.slice(0, -1),
    footer: { path: `row ${last.number}`, ...aboutValue(lead, footer) },
  };
}

/** A file that is being imported: its columns matched with fields, its rows, and the faults found so far. */
export class ImportFile<Field extends { key: string }> {
  readonly columns: Column<Field>[];
  readonly headerIssues: Issue[] = [];
  readonly rowIssues: Issue[] = [];

  constructor(
    readonly table: Table,
    readonly data: DataRows,
    readonly fields: Fields<Field>,
    private readonly choices: Map<number, string>,
  ) {
    this.columns = matchColumns(table, fields, choices, this.headerIssues);
    if (data.footer) this.rowIssues.push(data.footer);
  }

  static async open<Field extends { key: string }>(
    upload: Upload,
    fields: Fields<Field>,
  ): Promise<ImportFile<Field>> {
    const table = await readTable(upload, (cell) => fields.fieldFor(cell) !== undefined);
    if (!table) throw noHeader(fields.keys);
    const { options } = upload;
    return new ImportFile(table, await dataRows(table, options), fields, choicesFor(table.header, options));
  }

  columnOf(key: string): Column<Field> | undefined {
    return this.columns.find(({ field }) => field.key === key);
  }

  /** Notes a fault in a row, at the column of a field. It throws them all once there are as many as anyone is shown. */
  fault(number: number, key: string, found: Problem): void {
    this.add(cellIssue(number, this.columnOf(key)?.title ?? key, found));
  }

  /** Visits each row whose cells can be read. Any other is a fault. */
  eachRow(visit: (row: Row) => void): Promise<void> {
    return eachPaced(this.data.rows, (packed) => {
      const row = unpack(packed);
      const faultsBefore = this.rowIssues.length;
      this.checkHeaded(row);
      if (row.contents) this.checkContents(row);
      if (this.rowIssues.length === faultsBefore) visit(row);
    });
  }

  private add(issue: Issue): void {
    if (this.rowIssues.push(issue) >= MAX_FAULTS) throw invalidInput(this.rowIssues);
  }

  private checkHeaded({ number, cells }: Row): void {
    const { header, workbook } = this.table;
    const stray = cells.findIndex(
      (cell, index) =>
        cell.trim() &&
        !header.cells[index]?.trim() &&
        !this.choices.has(index) &&
        !workbook?.hiddenColumns.has(index),
    );
    if (stray < 0) return;
    const place = { row: number, column: columnLetters(stray), column_number: stray + 1 };
    const text = 'has no header; name or delete the column, or quote a cell that holds the delimiter';
    this.add({
      path: `row ${number}, column ${place.column}`,
      ...aboutValue(cells[stray], problem('no_column_header', text, place)),
    });
  }

  private checkContents(row: Row): void {
    for (const column of this.columns) {
      const found = unreadable(row, column);
      if (found) this.fault(row.number, column.field.key, found);
    }
  }
}

/** Why a workbook's cell has no value for any field, if so. */
export function unreadable(row: Row, column: { index: number }): Problem | undefined {
  switch (contentOf(row, column)?.kind) {
    case 'error':
      return aboutValue(
        textOf(row, column),
        problem('formula_error', "is a formula's error; mend it, or clear the cell"),
      );
    case 'uncalculated':
      return problem(
        'no_formula_result',
        'is a formula with no saved result; open the workbook, and save it again',
      );
    case 'struck':
      return aboutValue(
        textOf(row, column),
        problem('struck_cell', 'is crossed out; clear it, or leave its row or column out'),
      );
    default:
      return undefined;
  }
}
