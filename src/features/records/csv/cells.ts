import { validate as isUuid } from 'uuid';
import { eachPaced } from '../../../engine/pace.js';
import { textKey } from '../../../engine/text.js';
import { type Issue, invalidInput } from '../../../platform/errors.js';
import { dateOrderOf } from '../dates.js';
import type { RecordData, Value } from '../entity-input.js';
import { type Notation, quoted, ValueError } from '../notation.js';
import { CURRENCY, decimalMarkOf } from '../numbers.js';
import { MAX_SHORT_LENGTH, readValue } from '../values.js';
import { type Column, columnLetters, placeOf } from './columns.js';
import { restore } from './formulas.js';
import type { ImportOptions } from './options.js';
import { type PackedRow, type Row, type Table, unpack } from './table.js';

export const MAX_FAULTS = 200;
const TOTALS = /^(grand |gran |sub)?(totals?|totales|sum|suma)( general)?$/;

const OPTION_HINTS: Record<keyof Notation, string> = {
  decimal: 'decimal=point or decimal=comma',
  date_order: 'date_order=dmy or date_order=mdy',
  timezone: 'a zone such as timezone=America/Mexico_City',
  earliest_year: 'the first possible year, such as earliest_year=1950',
};

/** A row's values by field key. A relation is still as it was written. */
export interface ReadRow {
  number: number;
  values: RecordData;
}

/** The rows that were read, each as the JSON of its values by column, which takes a tenth of the room of objects. */
export class ReadRows {
  private readonly rows: { number: number; json: string }[] = [];

  constructor(private readonly columns: Column[]) {}

  get length(): number {
    return this.rows.length;
  }

  add(number: number, values: (Value | null)[]): void {
    this.rows.push({ number, json: JSON.stringify(values) });
  }

  replace(start: number, rows: ReadRow[]): Promise<void> {
    return eachPaced(rows.entries(), ([index, { number, values }]) => {
      const json = JSON.stringify(this.columns.map(({ field }) => values[field.key] ?? null));
      this.rows[start + index] = { number, json };
    });
  }

  async slice(start: number, end: number): Promise<ReadRow[]> {
    const read: ReadRow[] = [];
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

export function refuseFaults(issues: Issue[], atLeast = 1): void {
  if (issues.length >= atLeast) throw invalidInput(issues.slice(0, MAX_FAULTS));
}

function textOf({ cells }: Row, { index }: Column): string {
  return restore(cells[index]?.trim() ?? '');
}

/** What the cells of each column give away. */
async function signsIn<Sign>(
  rows: PackedRow[],
  columns: Column[],
  signOf: (text: string) => Sign | undefined,
): Promise<Map<Column, Set<Sign>>> {
  const signs = new Map(columns.map((column) => [column, new Set<Sign>()]));
  await eachPaced(columns.length > 0 ? rows : [], (packed) => {
    const row = unpack(packed);
    for (const [column, found] of signs) {
      const sign = signOf(textOf(row, column).slice(0, MAX_SHORT_LENGTH));
      if (sign !== undefined) found.add(sign);
    }
  });
  return signs;
}

function agreed<Sign>(signs: Set<Sign> | undefined): Sign | undefined {
  return signs?.size === 1 ? [...signs][0] : undefined;
}

/** A column that gives nothing away goes by the others. One program wrote the whole file, in one locale. */
async function notationsIn(rows: PackedRow[], columns: Column[]): Promise<(column: Column) => Notation> {
  const ofType = (...types: string[]): Column[] => columns.filter(({ field }) => types.includes(field.type));
  const together = <Sign>(signs: Map<Column, Set<Sign>>): Set<Sign> =>
    new Set([...signs.values()].flatMap((found) => [...found]));
  const marks = await signsIn(rows, ofType('number'), decimalMarkOf);
  const orders = await signsIn(rows, ofType('date', 'datetime'), dateOrderOf);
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
      throw new ValueError(
        `is not an id that Turno gave out; rename the column to a field, or pass ignore=${field.key}`,
      );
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
      throw new ValueError(`is not in ${currency} like the rows above; convert it`);
    return readValue(field, text, notation);
  };
}

/** Files that were pasted together repeat their header, and a report ends in its totals or in a note. */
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
  issues.push({
    path: `row ${last.number}`,
    message: `${quoted(lead)} looks like ${isNote ? 'a note' : 'a row of totals'}; pass footer_rows=1 to leave it out, or footer_rows=0 to import it`,
  });
  return kept.slice(0, -1);
}

/** Adds each fault to `issues`, and leaves its row out. */
export async function readRows(
  table: Table,
  columns: Column[],
  options: ImportOptions,
  issues: Issue[],
): Promise<ReadRows> {
  const rows = await dataRows(table, options.footer_rows, issues);
  const notationOf = await notationsIn(rows, columns);
  const readers = columns.map((column) => [column, readerFor(column, options, notationOf(column))] as const);

  const read = new ReadRows(columns);
  await eachPaced(rows, (packed) => {
    const row = unpack(packed);
    const faultsBefore = issues.length;
    const stray = row.cells.findIndex((cell, index) => cell.trim() && !table.header.cells[index]?.trim());
    if (stray >= 0) {
      issues.push({
        path: `row ${row.number}, column ${columnLetters(stray)}`,
        message: `${quoted(row.cells[stray])} has no header; name or delete the column, or quote a cell that holds the delimiter`,
      });
    }
    const values: (Value | null)[] = [];
    for (const [column, reader] of readers) {
      const text = textOf(row, column);
      try {
        values.push(text ? reader(text) : null);
      } catch (error) {
        if (!(error instanceof ValueError)) throw error;
        const option = error.settledBy ? `, or pass ${OPTION_HINTS[error.settledBy]}` : '';
        issues.push({
          path: placeOf(row, column.title),
          message: `${quoted(text)} ${error.message}${option}`,
        });
      }
    }
    if (issues.length === faultsBefore) read.add(row.number, values);
    refuseFaults(issues, MAX_FAULTS);
  });
  return read;
}
