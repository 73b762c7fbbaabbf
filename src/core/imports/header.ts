import { eachPaced } from '../../engine/pace.js';
import type { Row } from './table.js';

/** How many of a file's first rows can be its header. */
export const HEADER_WITHIN = 30;

const filled = ({ cells }: Row): number => new Set(cells.map((cell) => cell.trim()).filter(Boolean)).size;

/** A title of two cells, or with a comma in it, is shorter than most rows, or has a blank row between it and a wider one. */
function firstWideRow(all: Row[]): Row | undefined {
  const rows = all.filter(filled);
  const widest = Math.max(...rows.map(filled));
  const usual =
    rows.map(({ cells }) => cells.length).sort((a, b) => a - b)[Math.floor((rows.length - 1) / 2)] ?? 0;
  return rows.find((row, index) => {
    const standsApart = (rows[index + 1]?.number ?? 0) > row.number + 1 || row.cells.length < usual;
    return filled(row) === widest || (filled(row) > widest * 0.6 && !standsApart);
  });
}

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
    const header = firstWideRow(rows);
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
