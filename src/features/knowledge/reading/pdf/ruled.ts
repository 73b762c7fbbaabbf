import { isFigure } from '../content/figures.js';
import { type Cell, tableTooLarge } from '../content/grid.js';
import { type Box, type Extent, grouped, middle } from './geometry.js';
import { linesOf, lineText, type Phrase } from './phrases.js';
import type { Rule } from './visible.js';

/** How far a line may stop short of the one that it meets. */
const SLACK = 3;
/** A page with more lines than this one way, times the other, is a drawing. */
const MAX_CROSSINGS = 1_000_000;
const MAX_PLACES = 50_000;

/** A table that was found on a page, with where its columns are. */
export interface PlacedTable {
  cells: Cell[];
  columns: Extent[];
}

/** The tables whose cells have borders, each with the phrases in it. A missing border merges two cells. */
export function ruledTables(
  phrases: Phrase[],
  across: Rule[],
  down: Rule[],
): (PlacedTable & Box & { phrases: Phrase[] })[] {
  if (across.length * down.length > MAX_CROSSINGS) return [];
  const taken = new Set<Phrase>();
  return framesOf(across, down).flatMap((frame) => {
    const xs = edges(frame.down, frame.across);
    const ys = edges(frame.across, frame.down);
    const box = { left: xs[0] ?? 0, right: xs.at(-1) ?? 0, top: ys[0] ?? 0, bottom: ys.at(-1) ?? 0 };
    if (xs.length < 3 || ys.length < 2) return [];
    const inside = phrases.filter(
      (phrase) =>
        !taken.has(phrase) &&
        middle(phrase) > box.left &&
        middle(phrase) < box.right &&
        phrase.y > box.top &&
        phrase.y - phrase.size / 3 < box.bottom,
    );
    if (inside.length < 2) return [];
    if (xs.length * ys.length > MAX_PLACES) throw tableTooLarge();
    const cells = cellsOf(frame, xs, ys, inside);
    if (!cells) return [];
    for (const phrase of inside) taken.add(phrase);
    const columns = xs.slice(1).map((right, at) => ({ left: xs[at] ?? 0, right }));
    return { ...box, cells, columns, phrases: inside };
  });
}

interface Frame {
  across: Rule[];
  down: Rule[];
}

const reaches = ({ from, to }: Rule, at: number): boolean => at >= from - SLACK && at <= to + SLACK;

/** The sets of lines that touch each other. */
function framesOf(across: Rule[], down: Rule[]): Frame[] {
  const free = { across: new Set(across), down: new Set(down) };
  const take = (rule: Rule, others: Set<Rule>): Rule[] =>
    [...others].filter((other) => reaches(rule, other.at) && reaches(other, rule.at) && others.delete(other));
  return down.flatMap((first) => {
    if (!free.down.delete(first)) return [];
    const frame: Frame = { across: [], down: [first] };
    for (const rule of frame.down)
      for (const met of take(rule, free.across)) {
        frame.across.push(met);
        frame.down.push(...take(met, free.down));
      }
    return frame;
  });
}

/** Where the rules are, and where those that cross them end, since a table may have no outer border. */
function edges(rules: Rule[], crossing: Rule[]): number[] {
  const ends = crossing.flatMap(({ from, to }) => [from, to]).sort((a, b) => a - b);
  const all = [...rules.map(({ at }) => at), ...ends.slice(0, 1), ...ends.slice(-1)].sort((a, b) => a - b);
  return grouped(all, (at, last) => at - last > SLACK).map(([first = 0]) => first);
}

/** None if the borders do not part the rows or the columns, as when they only frame a list. */
function cellsOf(frame: Frame, xs: number[], ys: number[], phrases: Phrase[]): Cell[] | undefined {
  const at = (rules: Rule[], places: number[]): Rule[][] =>
    places.map((place) => rules.filter((rule) => Math.abs(rule.at - place) <= SLACK * 2));
  const [walls, floors] = [at(frame.down, xs), at(frame.across, ys)];
  const isDrawn = (rules: Rule[] = [], places: number[], index: number): boolean => {
    const centre = ((places[index] ?? 0) + (places[index + 1] ?? 0)) / 2;
    return rules.some(({ from, to }) => from < centre && to > centre);
  };
  const owners = ys.slice(1).map((): Cell[] => []);
  for (const [row, places] of owners.entries())
    for (let column = 0; column < xs.length - 1; column++) {
      if (places[column]) continue;
      const cell = { text: '', row, column, rows: 1, columns: 1 };
      while (
        column + cell.columns < xs.length - 1 &&
        !places[column + cell.columns] &&
        !isDrawn(walls[column + cell.columns], ys, row)
      )
        cell.columns++;
      while (row + cell.rows < owners.length && !isDrawn(floors[row + cell.rows], xs, column)) cell.rows++;
      for (const covered of owners.slice(row, row + cell.rows))
        for (let x = 0; x < cell.columns; x++) covered[column + x] = cell;
    }

  const contents = new Map<Cell, Phrase[]>();
  for (const phrase of phrases) {
    const row = ys.findLastIndex((y) => y < phrase.y - phrase.size / 3);
    const cell = owners[Math.max(row, 0)]?.[xs.findLastIndex((x) => x < middle(phrase))];
    if (!cell) continue;
    if (!contents.get(cell)?.push(phrase)) contents.set(cell, [phrase]);
  }
  let lists = 0;
  for (const [cell, own] of contents) {
    const lines = linesOf(own);
    cell.text = lines.map(lineText).join('\n');
    cell.strong = own.every(({ bold }) => bold);
    const figures = lines.filter((line) => line.phrases.some(({ text }) => isFigure(text)));
    if (figures.length > 2) return undefined;
    if (figures.some((line) => line.phrases.length > 1) || figures.length > 1) lists++;
  }
  return lists * 4 > owners.length && lists > 1 ? undefined : [...contents.keys()];
}
