import type { Block } from '../content/blocks.js';
import type { Doubts } from '../content/doubts.js';
import { hasMoney, isFigure, isPageNumber } from '../content/figures.js';
import { withTables } from './aligned.js';
import { inReadingOrder } from './columns.js';
import { isTable, type Part, withTablesJoined } from './continued.js';
import { commonest, grouped } from './geometry.js';
import { type Line, linesOf, lineText, type Phrase } from './phrases.js';
import { type PlacedTable, ruledTables } from './ruled.js';
import type { Rule } from './visible.js';

/** How far from a page's top or bottom its running headers and footers can be, in points. */
const MARGIN = 100;

/** A line break in the middle of a sentence. */
const WRAP =
  /\n(?:(?=\p{Ll})|(?<=(?:,|\s\p{Ll}{1,3}|.{40}\p{Ll})\n)(?=[\d\p{Sc}])|(?<=(?:,|\s\p{Ll}{1,3})\n)(?=\p{L}))/gu;

/** One page's text, placed. */
export interface PageText {
  phrases: Phrase[];
  across: Rule[];
  down: Rule[];
  height: number;
  turned: string;
}

/** A PDF knows only where its letters are: larger type is taken for a heading, and a wider gap for a paragraph. */
export function layOut(pages: PageText[], doubts: Doubts): Block[] {
  const all = pages.flatMap(({ phrases }) => phrases);
  const bodySize = commonest(all.map(({ size, text }) => [size, text.length]));
  const isHeading = (line: Line): boolean =>
    line.size >= bodySize * 1.15 && line.phrases.length === 1 && !isFigure(lineText(line));
  const { running, bodies } = withoutMargins(pages);

  const byPage = pages.map((page, index) => {
    const found = partsOf({ ...page, phrases: bodies[index] ?? [] }, isHeading, doubts);
    if (page.turned && found.some(isTable)) doubts.add('turned', index + 1);
    return found;
  });
  const lines = byPage.flat().filter((part): part is Line => !isTable(part));
  const headingSizes = [...new Set(lines.filter(isHeading).map(({ size }) => size))].sort((a, b) => b - a);
  const gapOf = (line: Line, above: Line): number => Math.round(((line.y - above.y) / line.size) * 10) / 10;
  const gaps = lines.map((line, index) => gapOf(line, lines[index - 1] ?? line));
  const usualGap = commonest(gaps.filter((gap) => gap > 0.5 && gap <= 2.5).map((gap) => [gap, 1]));

  const blocks = grouped(withTablesJoined(byPage, isHeading, doubts), (part, last) => {
    if (isTable(part) || isTable(last) || part.size !== last.size) return true;
    const gap = gapOf(part, last);
    // Going up is a new page or column, which can fall in the middle of a sentence.
    return gap < 0 ? isHeading(part) || /[.!?]$/.test(lineText(last)) : gap > usualGap * 1.25;
  }).flatMap((group): Block | [] => {
    const [first] = group;
    if (!first || isTable(first)) return first ? { kind: 'table', cells: first.cells } : [];
    const text = group.flatMap((part) => (isTable(part) ? [] : lineText(part))).join('\n');
    if (isHeading(first)) return { kind: 'heading', level: headingSizes.indexOf(first.size) + 1, text };
    // A sentence that wraps is one line again, so that it is quoted whole.
    return {
      kind: 'paragraph',
      text: text.replace(/(?<=\p{Ll})[-\u2010]\n(?=\p{Ll})/gu, '').replace(WRAP, ' '),
    };
  });
  const apart = new Set([...running, ...pages.map(({ turned }) => turned)]);
  return [...blocks, ...[...apart].filter(Boolean).map((text): Block => ({ kind: 'paragraph', text }))];
}

/** Takes out page numbers, and the lines that every page repeats. Those often hold the address, so they are kept once. */
function withoutMargins(pages: PageText[]): { running: string[]; bodies: Phrase[][] } {
  const margins = pages.map(({ phrases, height }) =>
    linesOf(phrases).filter(
      ({ y }, at, { length }) => (y < MARGIN && at < 2) || (y > height - MARGIN && at >= length - 3),
    ),
  );
  const wordsOf = ({ phrases }: Line): string[] =>
    phrases.map(({ text }) => text).filter((text) => !isPageNumber(text));
  const keyOf = (line: Line): string =>
    `${Math.round(line.y / 3)} ${wordsOf(line)
      .join(' ')
      .replace(/p[aá]g\S* \d+/gi, '')}`;
  const counts = new Map<string, number>();
  for (const key of margins.flat().map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);

  const running = new Map<string, string>();
  const bodies = pages.map(({ phrases, height }, index) => {
    const leaving = (margins[index] ?? []).filter((line) => {
      // A table's header is repeated too, but has its rows right under it.
      const below = phrases.filter(({ y }) => y > line.y + 1 && y < line.y + line.size * 3);
      const near = phrases.some(
        ({ y }) => Math.abs(y - line.y) > 1 && Math.abs(y - line.y) < line.size * 2.2,
      );
      if (wordsOf(line).length === 0) return line.phrases.length === 1 && !near;
      const isHeader =
        line.y < height / 2 &&
        below.length > 1 &&
        (line.phrases.length > 1 || linesOf(below).some((next) => next.phrases.length > 1));
      if (
        isHeader ||
        hasMoney(lineText(line)) ||
        (counts.get(keyOf(line)) ?? 0) < Math.max(2, pages.length / 2)
      )
        return false;
      running.set(keyOf(line), running.get(keyOf(line)) ?? wordsOf(line).join(' · '));
      return true;
    });
    const gone = new Set(leaving.flatMap((line) => line.phrases));
    return phrases.filter((phrase) => !gone.has(phrase));
  });
  return { running: [...running.values()], bodies };
}

function partsOf(
  { phrases, across, down }: PageText,
  isHeading: (line: Line) => boolean,
  doubts: Doubts,
): Part[] {
  const ruled = ruledTables(phrases, across, down);
  // Each ruled table takes part in the order of reading with its own phrases, and is put where the first of them is.
  const tableOf = new Map(ruled.flatMap((table) => table.phrases.map((phrase) => [phrase, table] as const)));
  const placed = new Set<PlacedTable>();
  return inReadingOrder(phrases).flatMap((lines) => {
    const parts = lines.flatMap((line): Part[] => {
      const tables = line.phrases
        .flatMap((phrase) => tableOf.get(phrase) ?? [])
        .filter((table) => !placed.has(table) && placed.add(table));
      const loose = line.phrases.filter((phrase) => !tableOf.has(phrase));
      return [...linesOf(loose), ...tables];
    });
    return grouped(parts, (part, last) => isTable(part) || isTable(last)).flatMap((group) =>
      group.every((part): part is Line => !isTable(part))
        ? withTables(group, across, isHeading, doubts)
        : group,
    );
  });
}
