// Runs in a reader process. The gateway imports only its types.

import type { Cell } from '../workbooks/cells.js';
import { type Merge, MOST, type SheetRow, tooManyCells } from '../workbooks/sheet.js';
import { chooseSheet, openWorkbook } from '../workbooks/workbook.js';
import type { PackedRow, Table } from './table.js';

const RAISED_DIGITS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

/** The rows of one sheet of a workbook. */
export async function read(input: {
  bytes: Uint8Array;
  sheet?: string;
  locale: string;
}): Promise<Omit<Table, 'header'>> {
  const { tab, choices } = await chooseSheet(await openWorkbook(input.bytes, input.locale), input.sheet);
  const { rows, merges, hiddenColumns } = await tab.read();
  const mergesOf = new Map(rows.map(({ number }): [number, Merge[]] => [number, []]));
  for (const merge of merges)
    for (let row = merge.top; row <= merge.bottom; row++) mergesOf.get(row)?.push(merge);

  const merged = new Map<Merge, Cell | undefined>();
  let characters = 0;
  const packed = rows.flatMap((row) => {
    const own = mergesOf.get(row.number) ?? [];
    const packedRow = pack(row, cellsOf(row, own, merged), own);
    characters += packedRow.packed.length;
    // Merges and gaps add to what the sheet held, and each cell adds its separator.
    if (characters > MOST.characters + MOST.cells) throw tooManyCells();
    return /[^\s\0]/.test(packedRow.packed) ? packedRow : [];
  });
  return { rows: packed, workbook: { sheet: tab.name, sheets: choices, hiddenColumns } };
}

/** By column. A cell that is merged downwards, as a category often is, counts in each of its rows. */
function cellsOf(
  { number, cells }: SheetRow,
  merges: Merge[],
  merged: Map<Merge, Cell | undefined>,
): (Cell | undefined)[] {
  const byColumn: (Cell | undefined)[] = [];
  for (const cell of cells) byColumn[cell.column] = cell;
  for (const merge of merges) {
    if (merge.top === number) merged.set(merge, byColumn[merge.left]);
    byColumn.fill(undefined, merge.left, merge.right + 1)[merge.left] = merged.get(merge);
  }
  return byColumn;
}

const isStruck = ({ struck, runs }: Cell): boolean => Boolean(struck && !runs);

function pack(row: SheetRow, cells: (Cell | undefined)[], merges: Merge[]): PackedRow {
  const isCrossedOut = row.cells.every(isStruck);
  const contents = cells.map((cell) => {
    if (cell && isStruck(cell) && !isCrossedOut) return 'struck';
    return !cell || cell.kind === 'text' ? '' : `${cell.kind} ${cell.value}`;
  });
  const [only, other] = cells.filter((cell) => cell !== undefined);
  const across = other ? undefined : merges.find(({ left, right }) => left === only?.column && right > left);
  return {
    number: row.number,
    packed: cells.map((cell) => (cell ? textIn(cell) : '')).join('\0'),
    contents: contents.slice(0, contents.findLastIndex(Boolean) + 1).join('\0'),
    hidden: row.hidden || isCrossedOut,
    span: across && across.right - across.left + 1,
  };
}

/** Struck parts go, and raised digits stay raised, so that neither runs into a figure. */
function textIn(cell: Cell): string {
  if (cell.kind === 'uncalculated') return '=';
  // A format can hide a value, or round a barcode to 8.41E+12.
  if (!cell.text || (cell.kind === 'number' && Number.isSafeInteger(cell.value) && cell.text.includes('E+')))
    return String(cell.value);
  if (!cell.runs) return cell.text;
  const raise = (text: string): string => text.replace(/\d/g, (digit) => RAISED_DIGITS.charAt(Number(digit)));
  return cell.runs.map(({ text, struck, raised }) => (struck ? '' : raised ? raise(text) : text)).join('');
}
