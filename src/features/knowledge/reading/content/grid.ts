import { refusal, type TurnoError } from '../../../../platform/errors.js';
import { MAX_TABLE_CELLS, MAX_TABLE_COLUMNS } from '../../limits.js';

/** A cell of a table from any kind of file. It covers `rows` and `columns` from its place, and may have several lines. */
export interface Cell {
  text: string;
  row: number;
  column: number;
  rows: number;
  columns: number;
  /** The file marks it as a header. */
  header?: boolean;
  /** It stands out, as bold or larger type does. */
  strong?: boolean;
}

/** The cell that covers each column of a row. An empty place has none. */
export type Row = (Cell | undefined)[];

export function tableTooLarge(): TurnoError {
  const text = 'A table has over {columns} columns, or over {cells} cells. Split it.';
  return refusal('too_large', 'table_too_large', text, {
    columns: MAX_TABLE_COLUMNS,
    cells: MAX_TABLE_CELLS,
  });
}

/** A row's cells from left to right, each once. */
export const cellsOf = (row: Row): Cell[] => [...new Set(row)].filter((cell) => cell !== undefined);

/**
 * Lays cells out. Only the rows and columns in which some text starts are kept, so a huge span costs nothing. One
 * empty row stands for each stretch of them.
 */
export function gridOf(all: Cell[]): Row[] {
  const cells = all.filter(({ text }) => text);
  const used = (key: 'row' | 'column'): number[] =>
    [...new Set(cells.map((cell) => cell[key]))].sort((a, b) => a - b);
  const columns = used('column');
  const rows = used('row').flatMap((row, at, list) =>
    row - (list[at - 1] ?? row) > 1 ? [row - 1, row] : row,
  );
  if (columns.length > MAX_TABLE_COLUMNS || rows.length * columns.length > MAX_TABLE_CELLS)
    throw tableTooLarge();

  const rowAt = new Map(rows.map((row, at) => [row, at]));
  const columnAt = new Map(columns.map((column, at) => [column, at]));
  const grid = rows.map((): Row => Array(columns.length).fill(undefined));
  for (const cell of cells) {
    const [top = 0, left = 0] = [rowAt.get(cell.row), columnAt.get(cell.column)];
    for (let y = top; (rows[y] ?? Infinity) < cell.row + cell.rows; y++) {
      const row = grid[y] ?? [];
      // Where spans overlap, the later cell has its own place and no more of the other's.
      if (y > top && row[left]) break;
      row[left] = cell;
      for (let x = left + 1; (columns[x] ?? Infinity) < cell.column + cell.columns && !row[x]; x++)
        row[x] = cell;
    }
  }
  return grid;
}

/** Gives cells their places from the order that they come in, as HTML and Word list them. */
export class TableBuilder {
  readonly cells: Cell[] = [];
  private row = -1;
  private column = 0;
  /** For each column, the first row that no cell above reaches into. */
  private readonly freeFrom: number[] = [];

  startRow(): void {
    this.row++;
    this.column = 0;
  }

  add(content: Omit<Cell, 'row' | 'column'>): Cell {
    // A damaged file can have a cell before any row.
    if (this.row < 0) this.startRow();
    while ((this.freeFrom[this.column] ?? 0) > this.row) this.column++;
    if (this.column >= MAX_TABLE_COLUMNS) throw tableTooLarge();
    const cell = { ...content, row: this.row, column: this.column };
    this.column = Math.min(this.column + cell.columns, MAX_TABLE_COLUMNS);
    if (cell.rows > 1)
      for (let x = cell.column; x < this.column; x++) this.freeFrom[x] = this.row + cell.rows;
    this.cells.push(cell);
    return cell;
  }
}
