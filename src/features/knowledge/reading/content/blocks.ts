import { MAX_CHARACTERS } from '../../limits.js';
import { tooMuchText } from '../../prepare.js';
import type { Doubts } from './doubts.js';
import type { Cell } from './grid.js';
import { tableLines } from './table.js';

/** What every reader makes of its file. A `line` follows the one before it with no blank line between. */
export type Block =
  | { kind: 'heading'; level: number; text: string }
  | { kind: 'paragraph' | 'line'; text: string }
  | { kind: 'table'; cells: Cell[] };

/** A file's content, with the title that it gives itself. */
export interface Reading {
  blocks: Block[];
  title?: string;
}

/** Blocks as the text that `cutIntoPassages` takes. */
export function textOf(blocks: Block[], doubts: Doubts): string {
  const parts: string[] = [];
  let length = 0;
  const write = (gap: string, text: string): void => {
    // Checked as it grows, since labels and merged cells are repeated in every row.
    length += gap.length + text.length;
    if (length > MAX_CHARACTERS) throw tooMuchText();
    parts.push(parts.length > 0 ? gap : '', text);
  };
  // Indented, so that a line that happens to start with # is not taken for a heading.
  const unmarked = (text: string): string => text.replace(/^#/gm, ' #');

  for (const [index, block] of blocks.entries()) {
    if (block.kind === 'table') {
      let gap = '\n\n';
      const title = titleAt(blocks, index - 1);
      const cells = title
        ? [{ text: title, row: -2, column: 0, rows: 1, columns: 1, strong: true }, ...block.cells]
        : block.cells;
      for (const line of tableLines(cells, doubts)) {
        write(gap, unmarked(line));
        gap = '\n';
      }
    } else if (block.kind === 'heading') {
      write('\n\n', `${'#'.repeat(Math.min(6, block.level))} ${block.text.replaceAll('\n', ' ')}`);
    } else if (!titleAt(blocks, index))
      write(
        block.kind === 'line' && blocks[index - 1]?.kind === 'line' ? '\n' : '\n\n',
        unmarked(block.text),
      );
  }
  return parts.join('');
}

/** A few words right above a table are its title, though they are not set as a heading. */
function titleAt(blocks: Block[], index: number): string | undefined {
  const [block, next] = [blocks[index], blocks[index + 1]];
  if (!block || block.kind === 'table' || block.kind === 'heading' || next?.kind !== 'table')
    return undefined;
  return /^\p{L}[\p{L} ()]{2,50}(?:20\d\d)?:?$/u.test(block.text) ? block.text : undefined;
}

/** All the text of some blocks, with a line for each, as a table's cell holds it. */
export function flattened(blocks: Block[], doubts: Doubts): string {
  return blocks
    .flatMap((block) => (block.kind === 'table' ? [...tableLines(block.cells, doubts)] : block.text))
    .join('\n');
}

/** Whether a table with these cells only arranges a page, so that each cell is read as a part of it. */
export function isLayout(cells: Block[][], hasHeader: boolean): boolean {
  const isPagePart = (blocks: Block[]): boolean =>
    blocks.some(({ kind }) => kind === 'table') ||
    (blocks.length > 2 && blocks.some(({ kind }) => kind === 'heading'));
  return cells.filter(({ length }) => length > 0).length < 2 || (!hasHeader && cells.some(isPagePart));
}
