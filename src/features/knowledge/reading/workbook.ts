import { localeOf } from '../../../core/workbooks/locale.js';
import { columnLetters } from '../../../core/workbooks/notation.js';
import type { Sheet } from '../../../core/workbooks/sheet.js';
import { chooseSheet, openWorkbook } from '../../../core/workbooks/workbook.js';
import { refusal, TurnoError } from '../../../platform/errors.js';
import { MAX_CHARACTERS } from '../limits.js';
import type { Metadata } from '../prepare.js';
import type { Block, Reading } from './content/blocks.js';
import type { Doubts } from './content/doubts.js';
import type { Cell } from './content/grid.js';
import { plainText } from './content/spans.js';

/** More than a document's text can hold, at four characters or more a cell, since hidden cells count too. */
const ROOM = { cells: MAX_CHARACTERS / 4, characters: 2 * MAX_CHARACTERS };
/** Asks for every sheet that is not hidden. No sheet can have this name. */
const ALL_SHEETS = '*';
/** What a spreadsheet calls a sheet that nobody named. */
const UNNAMED = /^(?:sheet|hoja) ?\d*$/i;

/** The chosen sheets of an `.xlsx`, each as a table under its name. With no `country`, numbers are as in English. */
export async function readWorkbook(
  bytes: Uint8Array,
  { sheet, country = null }: Metadata,
  doubts: Doubts,
): Promise<Reading> {
  const tabs = await openWorkbook(bytes, localeOf(country), ROOM);
  const isAll =
    sheet === ALL_SHEETS || (sheet === 'all' && !tabs.some(({ name }) => name.toLowerCase() === sheet));
  const blocks: Block[] = [];
  for (const tab of isAll
    ? tabs.filter(({ hidden }) => !hidden)
    : [(await chooseSheet(tabs, sheet ?? undefined).catch(offerAll)).tab]) {
    const content = await tab.read();
    const cells = shownCells(content, tab.name, doubts);
    if (!country) doubtSeparators(content, doubts);
    if (cells.length > 0 && !UNNAMED.test(tab.name))
      blocks.push({ kind: 'heading', level: 2, text: tab.name });
    blocks.push({ kind: 'table', cells });
  }
  return { blocks };
}

function offerAll(error: unknown): never {
  if (!(error instanceof TurnoError) || error.problem.code !== 'which_sheet') throw error;
  const text =
    'The workbook has these sheets: {sheets}. Give the option sheet with one of them, or with "all".';
  throw refusal('invalid_input', 'which_sheet', text, { sheets: error.problem.params.sheets ?? [] });
}

/** "1,250" is a thousand times more in English than in Spain. */
function doubtSeparators({ rows }: Sheet, doubts: Doubts): void {
  for (const { cells } of rows)
    for (const { kind, text } of cells)
      if (kind === 'number' && /^\D*\d{1,3}[.,]\d{3}\D*$/.test(text)) doubts.add('separators', text);
}

function shownCells(
  { rows, merges, hiddenRows, hiddenColumns }: Sheet,
  name: string,
  doubts: Doubts,
): Cell[] {
  const mergeAt = new Map(merges.map((merge) => [`${merge.top}:${merge.left}`, merge]));
  const covered = new Set<string>();
  for (const { top, left, bottom, right } of merges)
    for (let row = top; row <= bottom; row++)
      for (let column = row === top ? left + 1 : left; column <= right; column++)
        covered.add(`${row}:${column}`);
  // Rows are numbered without the hidden ones, which would otherwise pass for the gap between two tables.
  const shownAbove = [0];
  for (let row = 1; row <= (rows.at(-1)?.number ?? 0); row++)
    shownAbove.push((shownAbove.at(-1) ?? 0) + Number(!hiddenRows.has(row)));

  return rows.flatMap(({ number, cells }) =>
    cells.flatMap((cell): Cell | [] => {
      const place = `${number}:${cell.column}`;
      const { bottom = number, right = cell.column } = mergeAt.get(place) ?? {};
      const row = shownAbove[number - 1] ?? 0;
      const height = (shownAbove[bottom] ?? 0) - row;
      let column = cell.column;
      while (hiddenColumns.has(column)) column++;
      if (height === 0 || column > right || covered.has(place)) return [];
      if (cell.kind === 'error' || cell.kind === 'uncalculated') {
        doubts.add('formulas', `${name}!${columnLetters(cell.column)}${number}`);
        return [];
      }
      const text = plainText(cell.runs ?? [{ text: cell.text, struck: cell.struck }], doubts);
      return { text, row, column, rows: height, columns: right - column + 1, strong: cell.bold };
    }),
  );
}
