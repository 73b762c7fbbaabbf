import { stripVTControlCharacters } from 'node:util';

const MAX_CELL_WIDTH = 70;
/** The last column may be wider, since it shifts no other and often holds a message. */
const MAX_LAST_CELL_WIDTH = 160;
/** Control characters but for tab and newline, and the marks that make a terminal reorder a line. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;
const WIDE =
  /\p{Emoji_Presentation}|\ufe0f|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/u;

export type Cell = string | number | boolean | null | undefined;

/** Removes escape codes and control characters, since customers and models write much of what a terminal is shown. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(UNSAFE, '');
}

export function oneLine(text: string): string {
  return plain(text).replace(/\s+/g, ' ').trim();
}

/** JSON with its control characters escaped, so that it is safe to show in a terminal. */
export function jsonText(value: unknown, indent = 2): string {
  return JSON.stringify(value, null, indent).replace(
    UNSAFE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Prints a command's result to standard output. */
export function say(text: string): void {
  console.log(plain(text));
}

/** Prints a remark to standard error, so that it stays out of what a script reads. */
export function note(text: string): void {
  console.error(plain(text));
}

/** Redraws one status line, if standard error is a terminal. An empty text clears it. */
export function progress(text: string): void {
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[2K${oneLine(text).slice(0, (process.stderr.columns || 80) - 1)}`);
}

export function uploadProgress(label: string, bytes: Buffer): (sentBytes: number) => void {
  return (sent) =>
    progress(
      `${label}: ${sent < bytes.length ? `${Math.floor((100 * sent) / bytes.length)}% sent` : 'being read'}`,
    );
}

function cellText(cell: Cell): string {
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  return oneLine(String(cell ?? '')) || '-';
}

let segmenter: Intl.Segmenter | undefined;

function fitted(cell: Cell, at: number, line: Cell[]): { text: string; width: number } {
  segmenter ??= new Intl.Segmenter();
  const room = at === line.length - 1 ? MAX_LAST_CELL_WIDTH : MAX_CELL_WIDTH;
  let [text, width] = ['', 0];
  for (const { segment } of segmenter.segment(cellText(cell).slice(0, 2000))) {
    if (width >= room) return { text: `${text}…`, width: width + 1 };
    text += segment;
    width += WIDE.test(segment) ? 2 : 1;
  }
  return { text, width };
}

/** Lays rows out in aligned columns, headed by the keys that `cellsOf` gives. Long cells are cut. */
export function table<Row>(
  rows: Row[],
  cellsOf: (row: Row) => Record<string, Cell>,
  ifEmpty: string,
): string {
  if (rows.length === 0) return ifEmpty;
  const cells = rows.map((row) => new Map(Object.entries(cellsOf(row))));
  const columns = [...new Set(cells.flatMap((row) => [...row.keys()]))];
  const headers = columns.map((name) => name.toUpperCase());
  const lines = [headers, ...cells.map((row) => columns.map((name) => row.get(name)))].map((line) =>
    line.map(fitted),
  );
  const widths = headers.map((_, at) =>
    lines.reduce((most, line) => Math.max(most, line[at]?.width ?? 0), 0),
  );
  return lines
    .map((line) =>
      line
        .map(({ text, width }, at) => text + ' '.repeat((widths[at] ?? 0) - width))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** A name and a value on each line. Those that are undefined are left out. */
export function details(fields: Record<string, Cell>): string {
  const shown = Object.entries(fields).filter(([, value]) => value !== undefined);
  const width = Math.max(...shown.map(([name]) => name.length));
  return shown.map(([name, value]) => `${name.padEnd(width)}  ${cellText(value)}`).join('\n');
}

/** A count with its noun, such as "1 node" or "2 nodes". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Formats a time in this machine's zone, as 2027-03-20 09:30:00. */
export function localTime(iso: string): string {
  return new Date(iso).toLocaleString('sv');
}
