import { validate as isUuid } from 'uuid';
import { eachPaced } from '../../../engine/pace.js';
import { textKey } from '../../../engine/text.js';
import { invalidInput } from '../../../platform/errors.js';
import { type Issue, problem } from '../../../sdk/problem.js';
import { dateOrderOf } from '../dates.js';
import type { RecordData, Value } from '../entity-input.js';
import { aboutValue, type Notation, ValueError } from '../notation.js';
import { CURRENCY, decimalMarkOf } from '../numbers.js';
import { MAX_SHORT_LENGTH, readValue } from '../values.js';
import { type Column, cellIssue, columnLetters } from './columns.js';
import { unescapeFormulas } from './formulas.js';
import type { ImportOptions } from './options.js';
import { type PackedRow, type Row, type Table, unpack } from './table.js';

export const MAX_FAULTS = 200;
const TOTALS = /^(grand |gran |sub)?(totals?|totales|sum|suma)( general)?$/;

/** By a problem's code, the import option that would make the value readable. */
const OPTION_HINTS: Record<string, string> = {
  ambiguous_number: 'decimal=point or decimal=comma',
  ambiguous_date: 'date_order=dmy or date_order=mdy',
  no_time_zone: 'a zone such as timezone=America/Mexico_City',
  no_century: 'the first possible year, such as earliest_year=1950',
};

/** A row's values by field key. A relation is still as it was written. */
export interface ParsedRow {
  number: number;
  values: RecordData;
}

/** The rows that were read, each as the JSON of its values by column, which takes a tenth of the room of objects. */
export class ParsedRows {
  private readonly rows: { number: number; json: string }[] = [];

  constructor(private readonly columns: Column[]) {}

  get length(): number {
    return this.rows.length;
  }

  add(number: number, values: (Value | null)[]): void {
    this.rows.push({ number, json: JSON.stringify(values) });
  }

  replace(start: number, rows: ParsedRow[]): Promise<void> {
    return eachPaced(rows.entries(), ([index, { number, values }]) => {
      const json = JSON.stringify(this.columns.map(({ field }) => values[field.key] ?? null));
      this.rows[start + index] = { number, json };
    });
  }

  async slice(start: number, end: number): Promise<ParsedRow[]> {
    const read: ParsedRow[] = [];
    await eachPaced(this.rows.slice(start, end), ({ number, json }) => {
      const cells: (Value | null)[] = JSON.parse(json);
      const values: RecordData = {};
      for (const [index, { field }] of this.columns.entries()) {
        const value = cells[index] ?? null;
        if (value !== null) values[field.key] = value;
      }
      read.push({ number, values });
    });
    return read;
  }
}

/** Throws the issues found so far, once there are `atLeast` of them. */
export function refuseFaults(issues: Issue[], atLeast = 1): void {
  if (issues.length >= atLeast) throw invalidInput(issues.slice(0, MAX_FAULTS));
}

function textOf({ cells }: Row, { index }: Column): string {
  return unescapeFormulas(cells[index]?.trim() ?? '');
}

/** For each column, the notations that its cells can only be in. */
async function cluesIn<Clue>(
  rows: PackedRow[],
  columns: Column[],
  clueOf: (text: string) => Clue | undefined,
): Promise<Map<Column, Set<Clue>>> {
  const clues = new Map(columns.map((column) => [column, new Set<Clue>()]));
  await eachPaced(columns.length > 0 ? rows : [], (packed) => {
    const row = unpack(packed);
    for (const [column, found] of clues) {
      const clue = clueOf(textOf(row, column).slice(0, MAX_SHORT_LENGTH));
      if (clue !== undefined) found.add(clue);
    }
  });
  return clues;
}

function agreed<Clue>(clues: Set<Clue> | undefined): Clue | undefined {
  return clues?.size === 1 ? [...clues][0] : undefined;
}

/** Infers each column's notation. A column with no clue follows the others, since one program wrote the whole file. */
async function notationsIn(rows: PackedRow[], columns: Column[]): Promise<(column: Column) => Notation> {
  const ofType = (...types: string[]): Column[] => columns.filter(({ field }) => types.includes(field.type));
  const together = <Clue>(clues: Map<Column, Set<Clue>>): Set<Clue> =>
    new Set([...clues.values()].flatMap((found) => [...found]));
  const marks = await cluesIn(rows, ofType('number'), decimalMarkOf);
  const orders = await cluesIn(rows, ofType('date', 'datetime'), dateOrderOf);
  const decimal = agreed(together(marks));
  // No locale with a decimal comma puts the month first.
  const order = together(orders).size === 0 && decimal === 'comma' ? 'dmy' : agreed(together(orders));
  return (column) => ({
    decimal: agreed(marks.get(column)) ?? decimal,
    date_order: agreed(orders.get(column)) ?? order,
  });
}

type CellReader = (text: string) => Value;

function readerFor({ field }: Column, options: ImportOptions, found: Notation): CellReader {
  const notation: Notation = { ...options };
  if (field.key === 'id' || field.key === 'contact_id') {
    return (text) => {
      if (isUuid(text)) return text.toLowerCase();
      const fault = 'is not an id that Turno gave out; rename the column to a field, or pass ignore={key}';
      throw new ValueError('foreign_id', fault, { key: field.key });
    };
  }
  if (field.type === 'relation') return (text) => text;
  if (field.type === 'date' || field.type === 'datetime') {
    notation.date_order ??= found.date_order;
  }
  if (field.type !== 'number') return (text) => readValue(field, text, notation);

  notation.decimal ??= found.decimal;
  let currency: string | undefined;
  return (text) => {
    const symbol = CURRENCY.exec(text)?.[0];
    currency ??= symbol;
    if (symbol && symbol !== currency)
      throw new ValueError('mixed_currencies', 'is not in {currency} like the rows above; convert it', {
        currency: currency ?? '',
      });
    return readValue(field, text, notation);
  };
}

/** The rows without repeated headers, which pasted files have, and without a footer of totals or a note. */
async function dataRows(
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

/** Parses every cell by its field. Each fault is added to `issues`, and its row is left out. */
export async function parseRows(
  table: Table,
  columns: Column[],
  options: ImportOptions,
  issues: Issue[],
): Promise<ParsedRows> {
  const rows = await dataRows(table, options.footer_rows, issues);
  const notationOf = await notationsIn(rows, columns);
  const readers = columns.map((column) => [column, readerFor(column, options, notationOf(column))] as const);

  const read = new ParsedRows(columns);
  await eachPaced(rows, (packed) => {
    const row = unpack(packed);
    const faultsBefore = issues.length;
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
    const values: (Value | null)[] = [];
    for (const [column, reader] of readers) {
      const text = textOf(row, column);
      try {
        values.push(text ? reader(text) : null);
      } catch (error) {
        if (!(error instanceof ValueError)) throw error;
        const found = aboutValue(text, error.problem);
        if (OPTION_HINTS[found.code]) found.message += `, or pass ${OPTION_HINTS[found.code]}`;
        issues.push(cellIssue(row.number, column.title, found));
      }
    }
    if (issues.length === faultsBefore) read.add(row.number, values);
    refuseFaults(issues, MAX_FAULTS);
  });
  return read;
}
