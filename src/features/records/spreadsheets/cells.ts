import { validate as isUuid } from 'uuid';
import { splitZone } from '../../../core/imports/local-times.js';
import { contentOf, type PackedRow, phoneOf, type Row, textOf, unpack } from '../../../core/imports/table.js';
import { eachPaced } from '../../../engine/pace.js';
import { aboutValue } from '../../../platform/about-value.js';
import { CURRENCY } from '../../../sdk/typed-number.js';
import { dateOrderOf } from '../dates.js';
import type { FieldType, RecordData, Value } from '../entity-input.js';
import { type Notation, ValueError } from '../notation.js';
import { decimalMarkOf } from '../numbers.js';
import { MAX_SHORT_LENGTH, readValue } from '../values.js';
import type { Column, RecordsFile } from './columns.js';
import type { ImportOptions } from './options.js';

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
  /** What the file's cells show of how it is written. */
  notation: Notation = {};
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

/** For each column, the notations that its cells of text can only be in. */
async function cluesIn<Clue>(
  rows: PackedRow[],
  columns: Column[],
  clueOf: (text: string) => Clue | undefined,
): Promise<Map<Column, Set<Clue>>> {
  const clues = new Map(columns.map((column) => [column, new Set<Clue>()]));
  await eachPaced(columns.length > 0 ? rows : [], (packed) => {
    const row = unpack(packed);
    for (const [column, found] of clues) {
      const clue = contentOf(row, column)
        ? undefined
        : clueOf(textOf(row, column).slice(0, MAX_SHORT_LENGTH));
      if (clue !== undefined) found.add(clue);
    }
  });
  return clues;
}

function agreed<Clue>(clues: Set<Clue> | undefined): Clue | undefined {
  return clues?.size === 1 ? [...clues][0] : undefined;
}

/** Infers each column's notation. A column with no clue follows the others, since one program wrote the whole file. With no column, it gives the file's. */
async function notationsIn(rows: PackedRow[], columns: Column[]): Promise<(column?: Column) => Notation> {
  const ofType = (...types: string[]): Column[] => columns.filter(({ field }) => types.includes(field.type));
  const together = <Clue>(clues: Map<Column, Set<Clue>>): Set<Clue> =>
    new Set([...clues.values()].flatMap((found) => [...found]));
  const marks = await cluesIn(rows, ofType('number'), decimalMarkOf);
  const orders = await cluesIn(rows, ofType('date', 'datetime'), dateOrderOf);
  const decimal = agreed(together(marks));
  // No locale with a decimal comma puts the month first.
  const order = together(orders).size === 0 && decimal === 'comma' ? 'dmy' : agreed(together(orders));
  return (column) => ({
    decimal: agreed(column && marks.get(column)) ?? decimal,
    date_order: agreed(column && orders.get(column)) ?? order,
  });
}

/** What a field of this type reads in a cell: a workbook's own number or date, and otherwise the text that is shown. */
export function valueIn(row: Row, column: { index: number }, type: FieldType): string | number {
  if (type === 'phone') return phoneOf(row, column);
  const { kind, value = '' } = contentOf(row, column) ?? {};
  const isDate = kind === 'date' || kind === 'datetime';
  if (type === 'number' && (kind === 'number' || kind === 'percent')) return Number(value);
  // Excel turns a typed 1.5 into 1 May, and shows it as 01.05.
  if (!isDate || !(type === 'number' || type === 'date' || type === 'datetime')) return textOf(row, column);
  return kind === 'date' && (type !== 'datetime' || value.endsWith('T00:00:00.000'))
    ? value.slice(0, 10)
    : value;
}

/** What a number is counted in: its currency's sign, or the words that a workbook's format adds, such as USD or kg. */
export function unitIn(row: Row, column: { index: number }): string | undefined {
  const text = textOf(row, column);
  const kind = contentOf(row, column)?.kind;
  if (kind !== 'number' && kind !== 'percent') return CURRENCY.exec(text)?.[0];
  // A format may show a zero as a word, such as "Free".
  return /\d/.test(text)
    ? text
        .replace(/\dE[+-]?\d/i, '')
        .match(/[\p{L}\p{Sc}%]/gu)
        ?.join('')
    : undefined;
}

type CellReader = (row: Row, text: string) => Value;

function readerFor(column: Column, options: ImportOptions, found: Notation): CellReader {
  const { field } = column;
  if (field.key === 'id' || field.key === 'contact_id') {
    return (_, text) => {
      if (isUuid(text)) return text.toLowerCase();
      const fault = 'is not an id that Turno gave out; rename the column to a field, or pass ignore={key}';
      throw new ValueError('foreign_id', fault, { key: field.key });
    };
  }
  if (field.type === 'relation') return (_, text) => text;
  const notation: Notation = {
    decimal: options.decimal ?? found.decimal,
    date_order: options.date_order ?? found.date_order,
    timezone: splitZone(column.title).zone ?? options.timezone,
    earliest_year: options.earliest_year,
  };
  let first: string | undefined;
  return (row) => {
    const unit = field.type === 'number' ? unitIn(row, column) : undefined;
    first ??= unit;
    if (first && unit && unit !== first)
      throw new ValueError('mixed_currencies', 'is not in {currency} like the rows above; convert it', {
        currency: first,
      });
    return readValue(field, valueIn(row, column, field.type), notation);
  };
}

/** Parses every cell by its field, into `read`. A row with a fault is left out. */
export async function parseRows(file: RecordsFile, options: ImportOptions, read: ParsedRows): Promise<void> {
  const notationOf = await notationsIn(file.data.rows, file.columns);
  read.notation = notationOf();
  const readers = file.columns.map(
    (column) => [column, readerFor(column, options, notationOf(column))] as const,
  );
  await file.eachRow((row) => {
    const values: (Value | null)[] = [];
    for (const [column, reader] of readers) {
      const text = textOf(row, column);
      try {
        values.push(text ? reader(row, text) : null);
      } catch (error) {
        if (!(error instanceof ValueError)) throw error;
        const found = aboutValue(text, error.problem);
        if (OPTION_HINTS[found.code]) found.message += `, or pass ${OPTION_HINTS[found.code]}`;
        file.fault(row.number, column.field.key, found);
      }
    }
    if (values.length === readers.length) read.add(row.number, values);
  });
}
