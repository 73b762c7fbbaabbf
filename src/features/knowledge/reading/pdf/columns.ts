import { hasMoney, isFigure } from '../content/figures.js';
import { type Extent, extentOf, grouped } from './geometry.js';
import { type Line, linesOf, type Phrase } from './phrases.js';

const MIN_GUTTER = 8;
const MAX_DEPTH = 3;
/** The most places that are tried as the edge of a column of text. */
const MAX_EDGES = 12;

/**
 * A page's phrases in the order of reading, as the parts that are each read from the top down. Text in two columns
 * is two parts, and a table is one.
 */
export function inReadingOrder(phrases: Phrase[], depth = 0): Line[][] {
  const lines = linesOf(phrases);
  if (depth === MAX_DEPTH) return [lines];
  const splits = edgesOf(phrases).flatMap((edge) => {
    const crosses = (line: Line): boolean =>
      line.phrases.some(({ left, right }) => left < edge - 2 && right > edge - MIN_GUTTER);
    return grouped(lines, (line, last) => crosses(line) || crosses(last))
      .map((band) => trimmed(band, edge))
      .filter((band) => band.length > 2 && areColumns(...sidesOf(band, edge)))
      .map((band) => ({ edge, band }));
  });
  const [best] = splits.sort((a, b) => b.band.length - a.band.length);
  if (!best) return [lines];
  const start = lines.findIndex((line) => best.band.includes(line));
  const within = (some: Line[]): Phrase[] => some.flatMap((line) => line.phrases);
  return [
    within(lines.slice(0, start)),
    ...sidesOf(best.band, best.edge),
    within(lines.slice(start + best.band.length)),
  ]
    .filter(({ length }) => length > 0)
    .flatMap((part) => inReadingOrder(part, depth + 1));
}

/** The places at which the most phrases with words start. */
function edgesOf(phrases: Phrase[]): number[] {
  const starts = phrases
    .filter(({ text }) => !isFigure(text))
    .map(({ left }) => left)
    .sort((a, b) => a - b);
  return grouped(starts, (left, _, [first = left]) => left - first > 2)
    .slice(1)
    .filter(({ length }) => length > 1)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_EDGES)
    .map(([left = 0]) => left);
}

function sidesOf(lines: Line[], edge: number): [Phrase[], Phrase[]] {
  const phrases = lines.flatMap((line) => line.phrases);
  return [phrases.filter(({ left }) => left < edge - 2), phrases.filter(({ left }) => left >= edge - 2)];
}

/** Leaves out the lines below the columns that only happen not to cross the gutter: they were drawn after both. */
function trimmed(band: Line[], edge: number): Line[] {
  const begun = sidesOf(band, edge)[1].reduce((least, { order }) => Math.min(least, order), Infinity);
  const below = band.findIndex(
    ({ phrases: [first] }) => first && first.left < edge - 2 && first.order > begun,
  );
  return below < 0 ? band : band.slice(0, below);
}

/**
 * Whether two sides are read one after the other. The order of drawing cannot tell alone, since some programs draw a
 * table column by column. So each side must also make sense without the other.
 */
function areColumns(left: Phrase[], right: Phrase[]): boolean {
  const width = ({ left: from, right: to }: Extent): number => to - from;
  const [a, b] = [width(extentOf(left)), width(extentOf(right))];
  return (
    Math.min(a, b) > Math.max(a, b) / 3.5 &&
    standsAlone(left) &&
    standsAlone(right) &&
    !(isList(left) && !isList(right) && isAligned(left, right))
  );
}

const standsAlone = (side: Phrase[]): boolean => isList(side) || isProse(side);

const isPrice = (text: string): boolean => isFigure(text) || (hasMoney(text) && text.length < 20);

/** It has names, each with its price. */
function isList(side: Phrase[]): boolean {
  const priced = linesOf(side).filter(({ phrases }) => phrases.some(({ text }) => isPrice(text)));
  const named = priced.filter(
    ({ phrases: [first, ...rest] }) =>
      rest.length > 0 && /\p{L}{3}/u.test(first?.text ?? '') && !isPrice(first?.text ?? ''),
  );
  return named.length > 1 && named.length >= priced.length * 0.6;
}

/** Its sentences run on from line to line. */
function isProse(side: Phrase[]): boolean {
  const lines = linesOf(side);
  const runOn = lines.filter(({ phrases: [first] }) => /^\p{Ll}/u.test(first?.text ?? ''));
  const long = lines.filter(
    ({ phrases }) => phrases.length === 1 && (phrases[0]?.text.split(' ').length ?? 0) > 3,
  );
  return runOn.length * 4 >= lines.length && long.length * 2 >= lines.length && lines.length > 1;
}

/** Each priced line on the left has the start of a text beside it, as a table's column of notes has. */
function isAligned(left: Phrase[], right: Phrase[]): boolean {
  const starts = right.filter(({ text }) => !/^\p{Ll}/u.test(text));
  return left
    .filter(({ text }) => isPrice(text))
    .every(({ y }) => starts.some((start) => Math.abs(start.y - y) < 2));
}
