import { eachPaced } from '../../engine/pace.js';
import type { Row } from './table.js';

/** How many of a file's first rows can be its header. */
export const HEADER_WITHIN = 30;

const filled = ({ cells }: Row): number => new Set(cells.map((cell) => cell.trim()).filter(Boolean)).size;

/**
 * Finds the header in one of several readings of a file's first rows, such as one for each delimiter. It is the row
 * that names the most fields. If none names any, it is the first row that is about as wide as the table.
 */
export async function findHeader<Reading extends { rows: Row[] }>(
  readings: Reading[],
  isField: (cell: string) => boolean,
  stated: number | undefined,
): Promise<(Reading & { header: Row }) | undefined> {
  const named: { reading: Reading; header: Row; score: number }[] = [];
  const guessed: typeof named = [];
  await eachPaced(readings, (reading) => {
    const rows = reading.rows.filter(({ number }) => number === (stated ?? number));
    for (const header of rows) {
      const score = [...new Set(header.cells)].filter(isField).length;
      if (score > 0) named.push({ reading, header, score });
    }
    const widest = Math.max(1, ...rows.map(filled));
    const header = rows.find((row) => filled(row) > widest * 0.6);
    if (!header) return;
    // The right delimiter cuts most rows into as many cells as the header has. "1,5" is no header of two.
    const { length } = header.cells;
    const alike = reading.rows.filter(({ cells }) => cells.length === length).length;
    const isFigures = header.cells.every((cell) => !/\p{L}/u.test(cell));
    guessed.push({ reading, header, score: length === 1 ? 0 : isFigures ? -1 : alike });
  });
  const [best] = (named.length > 0 ? named : guessed).sort(
    (a, b) =>
      b.score - a.score || a.header.number - b.header.number || b.header.cells.length - a.header.cells.length,
  );
  return best && { ...best.reading, header: best.header };
}
