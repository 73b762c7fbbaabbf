import { CELL_BREAK } from '../../../../engine/lookup/rows.js';
import type { Doubts } from '../content/doubts.js';
import { type Cell, gridOf } from '../content/grid.js';
import { headerAt } from '../content/header.js';
import { type Extent, overlap } from './geometry.js';
import { type Line, lineText } from './phrases.js';
import type { PlacedTable } from './ruled.js';

/** A line of text or a table, on a page. */
export type Part = Line | PlacedTable;
export const isTable = (part: Part): part is PlacedTable => 'cells' in part;

const rowCount = ({ cells }: PlacedTable): number =>
  cells.reduce((count, { row, rows }) => Math.max(count, row + rows), 0);

/** The cells of a table's header, if one of its first rows starts one. */
function headerOf({ cells }: PlacedTable): Cell[] {
  const top = cells.filter(({ row }) => row < 16);
  const grid = gridOf(top);
  for (const [at, row] of grid.entries()) {
    const header = headerAt(grid, at, true);
    if (header)
      return top.filter((cell) => grid.slice(at, at + header.rows).some((own) => own.includes(cell)));
    if (new Set(row.filter(Boolean)).size > 1) break;
  }
  return [];
}

/** For each column of `next`, the one of `table` that it goes on from. None unless they all line up. */
function matchedColumns(table: PlacedTable, next: PlacedTable): number[] | undefined {
  // A table may go on in the next column of text.
  const shift = (table.columns[0]?.left ?? 0) - (next.columns[0]?.left ?? 0);
  const moved = ({ left, right }: Extent): Extent => ({ left: left + shift, right: right + shift });
  const matches = next.columns.map((column) =>
    table.columns.flatMap((other, at) => (overlap(other, moved(column)) > 2 ? at : [])),
  );
  const places = matches.flat();
  return matches.every(({ length }) => length === 1) && new Set(places).size === places.length
    ? places
    : undefined;
}

/** A table that goes on after a page's end, or under a heading, keeps its columns' names. */
export function withTablesJoined(
  pages: Part[][],
  isHeading: (line: Line) => boolean,
  doubts: Doubts,
): Part[] {
  const joined: Part[] = [];
  const namesOf = (header: Cell[]): string => header.map(({ text }) => text).join(CELL_BREAK);
  let open: { table: PlacedTable; header: Cell[]; rows: number; page: number } | undefined;
  let between: Line[] = [];
  for (const [page, parts] of pages.entries())
    for (const part of parts) {
      if (!isTable(part)) {
        between.push(part);
        joined.push(part);
        continue;
      }
      let header = headerOf(part);
      const isSame = open && (header.length === 0 || namesOf(header) === namesOf(open.header));
      const places = open && isSame && matchedColumns(open.table, part);
      const lines = between;
      between = [];
      const titles = lines.filter((line) => isHeading(line) || line.phrases.every(({ bold }) => bold));
      // What stands at the foot of the page before is taken for its notes.
      const overleaf = part === parts[0] && open?.page === page - 1 && titles.length === 0;
      const [only] = lines;
      const section =
        only && lines.length === 1 && titles.length === 1 && !isHeading(only) ? only : undefined;

      if (open && places && (lines.length === 0 || overleaf || section)) {
        const { cells } = open.table;
        if (section) {
          cells.push({
            text: lineText(section),
            row: open.rows++,
            column: 0,
            rows: 1,
            columns: 1,
            strong: true,
          });
          joined.pop();
        }
        for (const cell of part.cells) cells.push(movedTo(cell, places, open.rows));
        open.rows += rowCount(part);
        open.page = page;
        continue;
      }
      const underTitle = titles.length === lines.length && header.length === 0;
      if (
        open &&
        places &&
        underTitle &&
        places.length === open.table.columns.length &&
        open.header.length > 0
      ) {
        header = open.header;
        const below = rowCount({ cells: header, columns: [] });
        part.cells = [...header, ...part.cells.map((cell) => movedTo(cell, places, below))];
        doubts.add('labels', namesOf(header));
      }
      open = { table: part, header, rows: rowCount(part), page };
      joined.push(part);
    }
  return joined;
}

function movedTo(cell: Cell, places: number[], rowsAbove: number): Cell {
  const column = places[cell.column] ?? 0;
  return {
    ...cell,
    row: cell.row + rowsAbove,
    column,
    columns: (places[cell.column + cell.columns - 1] ?? column) - column + 1,
  };
}
