import { refusal, type TurnoError } from '../../platform/errors.js';
import { type Archive, damagedFile } from '../reading/archive.js';
import { type Cell, type Content, numberContent, PLAIN, type Style } from './cells.js';
import { columnLetters, daysOf } from './notation.js';
import { type RichText, RichTextReader } from './rich-text.js';
import { type Attributes, isTrue, unescapeText, visitXml } from './xml.js';

/** How much the sheets that are read may hold, all together. */
export interface Room {
  cells: number;
  characters: number;
}

export const MOST: Room = { cells: 1_000_000, characters: 25_000_000 };
const MAX_COLUMNS = 1000;
const MAX_ROWS = 200_000;
/** Matches once for each cell that has a value. */
const VALUE_END = /<\/(?:\w+:)?(?:v|is)>/g;

/** A row that has something in it. Its cells are in order, and the empty ones are absent. */
export interface SheetRow {
  /** From 1, as a spreadsheet shows it. */
  number: number;
  hidden: boolean;
  cells: Cell[];
}

/** Merged cells, by row number and column, both ends included. Only the top left one is shown. */
export interface Merge {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** One sheet's content. Merges end at the last row and column in use. */
export interface Sheet {
  rows: SheetRow[];
  merges: Merge[];
  /** Those without a cell, which `rows` lacks, are here too. */
  hiddenRows: Set<number>;
  hiddenColumns: Set<number>;
}

/** What the sheets of one workbook share. `left` is what they have not yet taken of `room`. */
export interface Shared {
  strings: RichText[];
  styles: Style[];
  locale: string;
  /** The locale's decimal mark. */
  decimal: string;
  from1904: boolean;
  room: Room;
  left: Room;
}

export function tooManyCells({ cells, characters } = MOST): TurnoError {
  const text = 'The workbook has over {maximum} cells, or over {characters} characters. Split it.';
  return refusal('too_large', 'too_many_cells', text, { maximum: cells, characters });
}

function placeOf(reference: string): { row: number; column: number } {
  const [, letters, row] = /^([A-Z]{1,3})(\d{1,7})$/.exec(reference) ?? [];
  if (!letters) throw damagedFile();
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return { row: Number(row), column: column - 1 };
}

/** Reads the sheet at this path of the archive. What the sheets share is loaded only for one that can fit. */
export async function readSheet(
  archive: Archive,
  path: string,
  room: Room,
  shared: () => Promise<Shared>,
): Promise<Sheet> {
  if (await archive.hasOver(room.cells, VALUE_END, path)) throw tooManyCells(room);
  const reader = new SheetReader(await shared());
  await visitXml(archive, path, reader);
  return reader.sheet;
}

/** Whether the sheet at this path has any value. It reads no further than the first. */
export async function hasCells(archive: Archive, path: string): Promise<boolean> {
  let found = false;
  await visitXml(archive, path, {
    close(name, text) {
      found ||= (name === 'v' || name === 't' || name === 'f') && text !== '';
    },
    isDone: () => found,
  });
  return found;
}

class SheetReader {
  readonly sheet: Sheet = { rows: [], merges: [], hiddenRows: new Set(), hiddenColumns: new Set() };
  private readonly inline = new RichTextReader();
  private row: SheetRow = { number: 0, hidden: false, cells: [] };
  private column = -1;
  private lastColumn = -1;
  private cell: Attributes = {};
  private stored: string | undefined;
  private isFormula = false;

  constructor(private readonly shared: Shared) {}

  open(name: string, attributes: Attributes, parent: string | undefined): void {
    if (name === 'c' && parent === 'row') {
      const column = attributes.r ? placeOf(attributes.r).column : this.column + 1;
      if (column <= this.column) throw damagedFile();
      this.column = column;
      this.cell = attributes;
      this.stored = undefined;
      this.isFormula = false;
    } else if (name === 'row' && parent === 'sheetData') this.startRow(attributes);
    else if (name === 'f') this.isFormula = true;
    else if (name === 'mergeCell') this.addMerge(attributes.ref ?? '');
    else if (name === 'col' && (isTrue(attributes.hidden) || Number(attributes.width) === 0)) {
      const last = Math.min(Number(attributes.max), MAX_COLUMNS);
      for (let column = Math.max(1, Number(attributes.min)); column <= last; column++) {
        this.sheet.hiddenColumns.add(column - 1);
        this.spend(1, 0);
      }
    } else this.inline.open(name, attributes, parent);
  }

  close(name: string, text: string, parent: string | undefined): void {
    if (name === 'v') this.stored = text;
    else if (name === 'c' && parent === 'row') this.addCell();
    else this.inline.close(name, text, parent);
  }

  private startRow({ r, hidden, ht }: Attributes): void {
    const number = r ? Number(r) : this.row.number + 1;
    if (!Number.isInteger(number) || number <= this.row.number || number > 2 ** 20) throw damagedFile();
    this.row = { number, hidden: isTrue(hidden) || Number(ht) === 0, cells: [] };
    this.column = -1;
    if (this.row.hidden) this.sheet.hiddenRows.add(number);
  }

  private addCell(): void {
    const { row, column, sheet } = this;
    const style = this.shared.styles[Number(this.cell.s ?? 0)] ?? PLAIN;
    const content = this.content(style);
    if (!content || (content.kind === 'text' && !content.text.trim())) return;
    if (column >= MAX_COLUMNS || sheet.rows.length > MAX_ROWS) {
      const text =
        'The cell {cell} is past the {columns} columns or the {rows} filled rows that a sheet may have. Clear it, or split the sheet.';
      const cell = columnLetters(column) + row.number;
      throw refusal('too_large', 'cell_too_far', text, { cell, columns: MAX_COLUMNS, rows: MAX_ROWS });
    }
    this.spend(1, content.text.length);
    this.lastColumn = Math.max(this.lastColumn, column);
    if (row.cells.push(Object.assign(content, { column }, style.font)) === 1) sheet.rows.push(row);
  }

  private content(style: Style): (Content & RichText) | undefined {
    const { stored, shared } = this;
    const type = this.cell.t;
    if (type === 'inlineStr') return asText(this.inline.take());
    if (type === 'str' && stored !== undefined) return asText({ text: unescapeText(stored) });
    if (!stored) return this.isFormula ? { kind: 'uncalculated', value: '', text: '' } : undefined;
    if (type === 'e') return { kind: 'error', value: stored, text: stored };
    if (type === 'b')
      return { kind: 'boolean', value: isTrue(stored), text: isTrue(stored) ? 'TRUE' : 'FALSE' };
    if (type === 's') {
      const found = shared.strings[Number(stored)];
      if (!found) throw damagedFile();
      return asText(found);
    }
    // The strict variant of the format writes a date in ISO 8601.
    const number = type === 'd' ? daysOf(stored) : Number(stored);
    if (!Number.isFinite(number)) throw damagedFile();
    return numberContent(number, style, type === 'd' ? { ...shared, from1904: false } : shared);
  }

  private addMerge(range: string): void {
    const [first = '', last = first] = range.split(':');
    const [start, end] = [placeOf(first), placeOf(last)];
    const bottom = Math.min(end.row, this.sheet.rows.at(-1)?.number ?? 0);
    const right = Math.min(end.column, this.lastColumn);
    if (bottom < start.row || right < start.column) return;
    this.spend((bottom - start.row + 1) * (right - start.column + 1), 0);
    this.sheet.merges.push({ top: start.row, left: start.column, bottom, right });
  }

  private spend(cells: number, characters: number): void {
    const { left, room } = this.shared;
    left.cells -= cells;
    left.characters -= characters;
    if (left.cells < 0 || left.characters < 0) throw tooManyCells(room);
  }
}

function asText(rich: RichText): Content & RichText {
  return { kind: 'text', value: rich.text, ...rich };
}
