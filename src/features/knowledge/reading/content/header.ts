import { hasMoney, isFigure, isLabel, isValue } from './figures.js';
import { type Cell, cellsOf, type Row } from './grid.js';

/** How many rows below a header are looked at, and how many rows it can have. */
const SAMPLE = 12;
const MAX_HEADER_ROWS = 4;
const MAX_LABEL_LENGTH = 100;

/** The rows that name a table's columns. */
export interface Header {
  rows: number;
  labels: string[];
  /** Nothing marks it as one but the figures below it. */
  guessed: boolean;
}

const standsOut = (row: Row): boolean => cellsOf(row).every(({ header, strong }) => header || strong);

/**
 * The header that starts at this row, if one does. In the middle of a table it takes more to be one, since a row of
 * words there is usually an item with no price.
 */
export function headerAt(grid: Row[], at: number, opens: boolean): Header | undefined {
  const row = grid[at] ?? [];
  const cells = cellsOf(row);
  const below = grid.slice(at + 1, at + 1 + SAMPLE).filter((other) => cellsOf(other).length > 1);
  if (below.length === 0 || cells.some(({ text }) => text.length > MAX_LABEL_LENGTH)) return undefined;

  const values = cells.filter(({ text }) => isValue(text));
  const named = values.length === 0 && cells.filter(({ text }) => isLabel(text)).length * 2 >= cells.length;
  const cornerless = !row[0] && below.some(([first]) => first) && !cells.some(({ text }) => hasMoney(text));
  const figureColumns = row.filter(
    (cell, column) =>
      cell &&
      !isValue(cell.text) &&
      !/^\d.*\d/.test(cell.text) &&
      below.filter((other) => isFigure(other[column]?.text ?? '')).length * 2 >
        below.filter((other) => other[column]).length,
  );
  const overFigures = figureColumns.length > 0;
  const marked = cells.every(({ header }) => header) && (opens || values.length === 0);
  const distinct = standsOut(row) && !below.every(standsOut);
  // Sizes and years name columns too, but a bold first item with its price does not.
  const priced =
    values.some(({ text }) => !/^\d+$/.test(text)) || (values.length === 1 && cells.length === 2);
  if (
    cells.length < 2 &&
    !(opens && !row[0] && (marked || named || (overFigures && distinct && !isWide(row))))
  )
    return undefined;

  const sure =
    marked ||
    (distinct && (opens ? !priced : values.length === 0 && overFigures)) ||
    (named && (opens ? overFigures || cells.every(({ text }) => isLabel(text)) : overFigures));
  const likely = opens && !priced && (cornerless || (values.length === 0 && overFigures));
  if (!sure && !likely) return undefined;

  let rows = 1;
  while (rows < MAX_HEADER_ROWS && goesOn(grid[at + rows - 1] ?? [], grid[at + rows] ?? [])) rows++;
  if (at + rows >= grid.length) return undefined;
  const labels = row.map((_, column) =>
    cellsOf(grid.slice(at, at + rows).map((line) => line[column]))
      .map(({ text }) => oneLine(text).replace(/:$/, ''))
      .join(' / '),
  );
  // Two columns with one name are told apart by something that was not understood.
  const lowest = cellsOf(row.map((_, column) => grid[at + rows - 1]?.[column] ?? row[column]));
  const repeats = new Set(labels.filter(Boolean)).size < lowest.length;
  const hinted =
    figureColumns.length > 1 ||
    cells.some(({ text }) => isLabel(text)) ||
    (cornerless && values.length === 0);
  return { rows, labels, guessed: (!sure && !hinted) || repeats };
}

const isWide = (row: Row): boolean => cellsOf(row).length < row.filter(Boolean).length;

/** Whether a header takes in the next row, as when "Price" stands over "Adults" and "Children". */
function goesOn(above: Row, row: Row): boolean {
  const own = cellsOf(row).filter((cell) => !above.includes(cell));
  if (own.length === 0 || own.some(({ text }) => hasMoney(text))) return false;
  const divides = row.some(
    (cell, column) =>
      cell &&
      row[column + 1] &&
      cell !== row[column + 1] &&
      above[column] &&
      above[column] === above[column + 1],
  );
  const wordy = !own.some(({ text }) => isValue(text));
  if (divides) return standsOut(row) || (wordy && (!row[0] || row[0] === above[0] || !above[0]));
  return own.length > 1 && own.every(({ header }) => header) && wordy;
}

/** A cell's lines as one. Two that have figures are kept apart, or "40" over "250" would read as one number. */
export function oneLine(text: Cell['text']): string {
  return text
    .replace(/(?<=\p{Ll})[-\u2010]\n(?=\p{Ll})/gu, '')
    .replace(/(?<=[\d\p{Sc}])\n(?=[\d\p{Sc}\p{Lu}])/gu, '; ')
    .replaceAll('\n', ' ')
    .replaceAll(' | ', ' / ');
}
