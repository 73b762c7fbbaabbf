import { setImmediate as breathe } from 'node:timers/promises';
import { validate as isUuid } from 'uuid';
import { textKey } from '../../engine/text.js';
import { type Issue, invalidInput } from '../../platform/errors.js';
import { dateOrderOf } from '../dates.js';
import type { RecordData, Value } from '../entity-input.js';
import { type Notation, quoted, ValueError } from '../notation.js';
import { CURRENCY, decimalMarkOf } from '../numbers.js';
import { MAX_SHORT_LENGTH, readValue } from '../values.js';
import { type Column, columnLetters, placeOf } from './columns.js';
import { restore } from './formulas.js';
import type { ImportOptions } from './options.js';
import type { Row, Table } from './table.js';

export const MAX_FAULTS = 200;
const BREATHE_EVERY_MS = 10;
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

/** Lets other work run during a long loop. */
export async function eachRow<Item>(items: Item[], work: (item: Item) => void): Promise<void> {
  let breathed = performance.now();
  for (const item of items) {
    work(item);
    if (performance.now() - breathed < BREATHE_EVERY_MS) continue;
    await breathe();
    breathed = performance.now();
  }
}

export function refuseFaults(issues: Issue[], atLeast = 1): void {
  if (issues.length >= atLeast) throw invalidInput(issues.slice(0, MAX_FAULTS));
}

function textOf({ cells }: Row, { index }: Column): string {
  return restore(cells[index]?.trim() ?? '');
}

/** What the cells of these columns give away. */
async function signsIn<Sign>(
  rows: Row[],
  columns: Column[],
  signOf: (text: string) => Sign | undefined,
): Promise<Set<Sign>> {
  const signs = new Set<Sign>();
  for (const column of columns) {
    await eachRow(rows, (row) => {
      const sign = signOf(textOf(row, column).slice(0, MAX_SHORT_LENGTH));
      if (sign !== undefined) signs.add(sign);
    });
  }
  return signs;
}

function agreed<Sign>(signs: Set<Sign>): Sign | undefined {
  return signs.size === 1 ? [...signs][0] : undefined;
}

/** What a column that gives nothing away goes by. One program wrote the whole file, in one locale. */
async function notationOfFile(rows: Row[], columns: Column[]): Promise<Notation> {
  const ofType = (...types: string[]): Column[] => columns.filter(({ field }) => types.includes(field.type));
  const decimal = agreed(await signsIn(rows, ofType('number'), decimalMarkOf));
  const dates = await signsIn(rows, ofType('date', 'datetime'), dateOrderOf);
  // No locale with a decimal comma puts the month first.
  if (dates.size === 0 && decimal === 'comma') return { decimal, date_order: 'dmy' };
  return { decimal, date_order: agreed(dates) };
}

type CellReader = (text: string) => Value;

async function readerFor(
  column: Column,
  rows: Row[],
  options: ImportOptions,
  ofFile: Notation,
): Promise<CellReader> {
  const { field } = column;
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
    notation.date_order ??= agreed(await signsIn(rows, [column], dateOrderOf)) ?? ofFile.date_order;
  }
  if (field.type !== 'number') return (text) => readValue(field, text, notation);

  notation.decimal ??= agreed(await signsIn(rows, [column], decimalMarkOf)) ?? ofFile.decimal;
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
function dataRows({ header, rows }: Table, footerRows: number | undefined, issues: Issue[]): Row[] {
  const repeatsHeader = ({ cells }: Row): boolean =>
    header.cells.length > 1 &&
    header.cells.every((title, index) => title.trim() === (cells[index] ?? '').trim());
  const kept = rows
    .slice(0, Math.max(0, rows.length - (footerRows ?? 0)))
    .filter((row) => !repeatsHeader(row));
  const last = kept.at(-1);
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
): Promise<ReadRow[]> {
  const rows = dataRows(table, options.footer_rows, issues);
  const ofFile = await notationOfFile(rows, columns);
  const readers: [Column, CellReader][] = [];
  for (const column of columns) readers.push([column, await readerFor(column, rows, options, ofFile)]);

  const read: ReadRow[] = [];
  await eachRow(rows, (row) => {
    const faultsBefore = issues.length;
    const stray = row.cells.findIndex((cell, index) => cell.trim() && !table.header.cells[index]?.trim());
    if (stray >= 0) {
      issues.push({
        path: `row ${row.number}, column ${columnLetters(stray)}`,
        message: `${quoted(row.cells[stray])} has no header; name or delete the column, or quote a cell that holds the delimiter`,
      });
    }
    const values: RecordData = {};
    for (const [column, reader] of readers) {
      const text = textOf(row, column);
      try {
        if (text) values[column.field.key] = reader(text);
      } catch (error) {
        if (!(error instanceof ValueError)) throw error;
        const option = error.settledBy ? `, or pass ${OPTION_HINTS[error.settledBy]}` : '';
        issues.push({
          path: placeOf(row, column.title),
          message: `${quoted(text)} ${error.message}${option}`,
        });
      }
    }
    if (issues.length === faultsBefore) read.push({ number: row.number, values });
    refuseFaults(issues, MAX_FAULTS);
  });
  return read;
}
