import { CELL_BREAK } from '../../../../engine/lookup/rows.js';
import { MAX_PASSAGE_LENGTH } from '../../cut.js';
import type { Doubts } from './doubts.js';
import { hasMoney, isFigure, isLabel, isValue } from './figures.js';
import { type Cell, cellsOf, gridOf, type Row } from './grid.js';
import { headerAt, oneLine } from './header.js';

const MAX_SECTION_LENGTH = 100;

/**
 * A table as one line for each row, which can be quoted alone: its section, then each value after its column's name.
 * `Ortodoncia | Servicio: Retenedor | Precio: 90 €`
 */
export function* tableLines(cells: Cell[], doubts: Doubts): Generator<string> {
  for (const grid of sideBySide(gridOf(cells))) yield* linesOf(grid.flatMap(unstacked), doubts);
}

function* linesOf(grid: Row[], doubts: Doubts): Generator<string> {
  let labels: string[] = [];
  /** A title stands above the header, and holds for all the sections under it. */
  let title = '';
  let section = '';
  let sectionUsed = true;
  let opens = true;
  let afterGap = false;
  let doubted = false;
  const unused = (): string[] => (sectionUsed || !section ? [] : [section]);

  for (let at = 0; at < grid.length; at++) {
    const row = grid[at] ?? [];
    const cells = cellsOf(row);
    const [first] = cells;
    if (!first) {
      afterGap = true;
      continue;
    }
    // The row is only the lower part of merged cells.
    if (cells.every((cell) => grid[at - 1]?.includes(cell))) continue;

    const header = headerAt(grid, at, opens || (afterGap && !sectionUsed));
    if (header) {
      // One that is repeated on each page changes nothing.
      const repeated = sectionUsed && String(header.labels) === String(labels);
      if (!repeated)
        [title, section] = [[opens && title, !sectionUsed && section].filter(Boolean).join(CELL_BREAK), ''];
      if (header.guessed) doubts.add('labels', header.labels.filter(Boolean).join(CELL_BREAK));
      labels = header.labels;
      at += header.rows - 1;
      [opens, sectionUsed] = [false, true];
    } else if (cells.length === 1 && isSection(first, row, opens || afterGap)) {
      // Of two in a row at the top, the first holds for all that follows.
      if (opens && !sectionUsed && !title) [title, sectionUsed] = [section, true];
      yield* unused();
      [section, sectionUsed] = [oneLine(first.text).replace(/:$/, ''), false];
      continue;
    } else if (cells.length === 1 && (row[0] || opens || row.filter(Boolean).length > 1)) {
      yield oneLine(first.text);
    } else {
      const parts = cells.map((cell) => {
        const label = [...new Set(labels.filter((name, column) => name && row[column] === cell))].join(', ');
        return label ? `${label}: ${oneLine(cell.text)}` : oneLine(cell.text);
      });
      if (!doubted && labels.length === 0 && cells.filter(({ text }) => hasMoney(text)).length > 1) {
        doubts.add('unlabelled', parts.join(CELL_BREAK));
        doubted = true;
      }
      yield* fitted([title, section].filter(Boolean), parts);
      [opens, sectionUsed] = [false, true];
    }
    afterGap = false;
  }
  if (opens && title) yield title;
  yield* unused();
}

/** Whether a row's only cell names the rows below it, and is neither a note nor an item with no price. */
function isSection({ text, header, strong, columns }: Cell, row: Row, setApart: boolean): boolean {
  if (text.length > MAX_SECTION_LENGTH || isFigure(text) || /^[*([]|\.$/.test(text)) return false;
  const capitals = text === text.toUpperCase() && !/\d/.test(text);
  return Boolean(header || strong || (row[0] && (columns > 1 || capitals || setApart || text.endsWith(':'))));
}

/** A row as one line or, where that would not fit a passage, as several that each start with its first cell. */
function* fitted(context: string[], [first = '', ...rest]: string[]): Generator<string> {
  const start = [...context, first].join(CELL_BREAK);
  let line = start;
  for (const part of rest) {
    if (line !== start && line.length + CELL_BREAK.length + part.length > MAX_PASSAGE_LENGTH) {
      yield line;
      line = start;
    }
    line += CELL_BREAK + part;
  }
  yield line;
}

/** Rows that were typed as one, with the names on the lines of one cell and the prices on those of the next. */
function unstacked(row: Row): Row[] {
  const lines = row.map((cell) => cell?.text.split('\n'));
  const filled = lines.filter((texts) => texts !== undefined);
  const count = filled[0]?.length ?? 0;
  const parallel =
    count > 1 &&
    filled.every(({ length }) => length === count) &&
    filled.some((texts) => texts.every(isFigure)) &&
    filled[0]?.every((text) => !/^\p{Ll}/u.test(text)) &&
    cellsOf(row).length === filled.length &&
    filled.length > 1;
  if (!parallel) return [row];
  return Array.from({ length: count }, (_, line) =>
    row.map((cell, column) => cell && { ...cell, text: lines[column]?.[line] ?? '' }),
  );
}

/** Parts lists that stand side by side. They end where an empty row is followed by another table. */
function* sideBySide(grid: Row[]): Generator<Row[]> {
  let done = 0;
  for (let at = 0; at < grid.length; at++) {
    const starts = listStarts(grid, at);
    if (!starts) continue;
    // With the titles above the header.
    let from = at;
    while (
      from > done &&
      cellsOf(grid[from - 1] ?? []).length <= starts.length &&
      grid[from - 1]?.some(Boolean)
    )
      from--;
    const endsAt = (row: number): boolean =>
      !grid[row]?.some(Boolean) && [1, 2].some((step) => headerAt(grid, row + step, false));
    while (at < grid.length && !endsAt(at)) at++;
    yield grid.slice(done, from);
    for (const [list, start] of starts.entries())
      yield grid.slice(from, at).map((row) => row.slice(start, starts[list + 1]));
    done = at;
  }
  yield grid.slice(done);
}

/** The first column of each list, if this row is a header that names a column of prices again and again. */
function listStarts(grid: Row[], at: number): number[] | undefined {
  const row = grid[at] ?? [];
  const cells = cellsOf(row);
  const texts = cells.map(({ text }) => text);
  if (cells.length < 4 || !row[0] || texts.some(isValue)) return undefined;
  const width = texts.findIndex((_, count) => count > 1 && texts[count * 2 - 1] === texts[count - 1]);
  if (
    width < 0 ||
    cells.length % width > 0 ||
    !(texts[0] === texts[width] || isLabel(texts[width - 1] ?? ''))
  )
    return undefined;
  const starts = cells.filter((_, index) => index % width === 0).map((cell) => row.indexOf(cell));
  // "Adults, Children, Adults, Children" repeats too, but over figures and not over names.
  const [below = []] = grid.slice(at + 1, at + 4).filter((other) => cellsOf(other).length > starts.length);
  return starts.some((start) => hasMoney(below[start]?.text ?? '')) ? undefined : starts;
}
