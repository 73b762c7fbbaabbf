import { MAX_TABLE_COLUMNS } from '../../limits.js';
import type { Doubts } from '../content/doubts.js';
import { isFigure, isLabel, isValue } from '../content/figures.js';
import { type Cell, tableTooLarge } from '../content/grid.js';
import { type Extent, extentOf, grouped, middle, overlap } from './geometry.js';
import { groupLabels } from './group-labels.js';
import { type Line, lineText, type Phrase } from './phrases.js';
import type { PlacedTable } from './ruled.js';
import type { Rule } from './visible.js';

/** A gap is wider than another if it is this many times as wide. */
const WIDER = 1.12;
/** The most lines with one phrase that may stand between two rows of a table. */
const MAX_LONE_LINES = 6;
const MAX_HEADER_LINES = 6;
const RUNS_ON = /^[\p{Ll}(]/u;

/** It has several cells. A note or an item of a list, after its number, has one. */
const isSplit = ({ phrases: [first, second, third] }: Line): boolean =>
  second !== undefined &&
  (third !== undefined ||
    isValue(second.text) ||
    !/^(?:\d\d?[.)]?|[a-z][.)]|[-*]+)$/.test(first?.text ?? ''));
const isBold = ({ phrases }: Line): boolean => phrases.every(({ bold }) => bold);
const hasValue = ({ phrases }: Line): boolean => phrases.some(({ text }) => isValue(text));
const runsOn = ({ phrases: [first] }: Line): boolean =>
  RUNS_ON.test(first?.text ?? '') && !isValue(first?.text ?? '');
/** Some cell of the line goes on with the text above it. */
const continues = (above: Line, { phrases }: Line): boolean =>
  phrases.some(
    (phrase) =>
      RUNS_ON.test(phrase.text) &&
      !isValue(phrase.text) &&
      above.phrases.some((other) => overlap(other, phrase) > 0),
  );
const gapOf = (above: Line, line: Line): number => (line.y - above.y) / Math.max(above.size, line.size);

/** Parts lines into stretches of text, and tables that only their alignment shows. */
export function withTables(
  lines: Line[],
  across: Rule[],
  isHeading: (line: Line) => boolean,
  doubts: Doubts,
): (Line | PlacedTable)[] {
  const parts: (Line | PlacedTable)[] = [];
  for (let start = 0; start < lines.length; ) {
    const end = endOfTable(lines, start, isHeading);
    if (end > start) parts.push(tableOf(lines.slice(start, end), across, doubts));
    else parts.push(...lines.slice(start, start + 1));
    start = Math.max(end, start + 1);
  }
  return parts;
}

/** Where the table that starts at this line ends. It is `start` if none does. */
function endOfTable(lines: Line[], start: number, isHeading: (line: Line) => boolean): number {
  let last: Line | undefined;
  let end = start;
  let priced = false;
  let leading = 0;
  for (let at = start; at < lines.length && at - end <= MAX_LONE_LINES; at++) {
    const [above, line] = [lines[at - 1], lines[at]];
    if (!line || isHeading(line)) break;
    const gap = above && at > start ? gapOf(above, line) : 0;
    if (gap > (isSplit(line) || isBold(line) ? 5 : 3.5)) break;
    if (isSplit(line)) {
      // Names of columns after priced rows start another table.
      if (
        priced &&
        !hasValue(line) &&
        !runsOn(line) &&
        (isBold(line) || line.phrases.every(({ text }) => isLabel(text)))
      )
        break;
      if (!last && !leadsIn(lines.slice(start, at + 1), lines[at + 1])) break;
      priced ||= hasValue(line);
      [last, end, leading] = [line, at + 1, gap];
      continue;
    }
    const [phrase] = line.phrases;
    const spans = phrase && last && last.phrases.filter((other) => overlap(other, phrase) > 0).length > 1;
    if (spans && !isBold(line) && gap > 1.5) break;
    // The last row's wrapped lines follow it closely.
    const wraps =
      gap < 1.5 && (runsOn(line) || gap * WIDER < leading || hasValue(line) || line.size < (last?.size ?? 0));
    if (last && at === end && ((wraps && !isBold(line)) || isFigure(phrase?.text ?? ''))) end = at + 1;
    else if (!last && at - start > 1) break;
  }
  return end;
}

/** Whether the lone lines before a table's first split line belong to it: a name that wraps, or a header over two. */
function leadsIn(lines: Line[], next: Line | undefined): boolean {
  const [first, second] = lines;
  const split = lines.at(-1);
  const [phrase] = first?.phrases ?? [];
  if (!first || !second || !split || !phrase) return true;
  const crossed = split.phrases.filter((other) => overlap(other, phrase) > 0);
  const isOverValues =
    !hasValue(split) && phrase.left > (split.phrases[0]?.right ?? 0) && first.size <= split.size;
  if (isOverValues) return gapOf(first, second) < 2.5;
  const isCentred = next !== undefined && hasValue(split) && gapOf(first, second) < 1;
  return (
    isCentred ||
    (crossed.length === 1 &&
      gapOf(first, second) < 1.5 &&
      runsOn(second) &&
      phrase.right < (split.phrases[1]?.left ?? 0))
  );
}

function tableOf(lines: Line[], across: Rule[], doubts: Doubts): PlacedTable {
  const head = lines.slice(0, Math.min(MAX_HEADER_LINES, Math.max(0, lines.findIndex(hasValue))));
  const spans = groupLabels(head);
  const upper = head.filter(({ phrases }) => phrases.some((phrase) => spans.has(phrase)));
  const body = lines.filter((line) => !upper.includes(line));
  const columns = columnsOf(body);
  const placesOf = (phrase: Phrase): number[] => {
    const distances = columns.map((column) => -overlap(column, phrase));
    const met = distances.flatMap((distance, at) => (distance < 0 ? at : []));
    return met.length > 0 ? met : [distances.indexOf(Math.min(...distances))];
  };

  const cells = [...upper.map((line) => [line]), ...rowsOf(body, across, doubts)].flatMap((own, row) => {
    const found: Cell[] = [];
    const header = upper.length > 0 && row <= upper.length;
    for (const [at, line] of own.entries())
      for (const phrase of line.phrases) {
        const places = (spans.get(phrase) ?? [phrase]).flatMap(placesOf);
        const [column = 0] = places;
        const cell = found.find((other) => column >= other.column && column < other.column + other.columns);
        const width = (places.at(-1) ?? column) - column + 1;
        // Smaller type under a name describes it.
        if (cell) cell.text += (line.size < (own[at - 1]?.size ?? 0) ? ' – ' : '\n') + phrase.text;
        else
          found.push({
            text: phrase.text,
            row,
            column,
            rows: 1,
            columns: width,
            strong: phrase.bold,
            header,
          });
      }
    return found;
  });
  for (const line of upper) doubts.add('labels', lineText(line));
  if (columns.length > 2) for (const line of strays(body)) doubts.add('rows', lineText(line));
  return { cells, columns };
}

/** The lines with a value that lines up with nothing else, as one does that is centred over several columns. */
function strays(lines: Line[]): Line[] {
  const marks = (phrase: Phrase): string[] =>
    [phrase.left, middle(phrase), phrase.right].flatMap((x, kind) =>
      [0, 0.5].map((shift) => `${kind} ${shift} ${Math.floor(x / 4 + shift)}`),
    );
  const counts = new Map<string, number>();
  for (const mark of lines.flatMap(({ phrases }) => phrases.flatMap(marks)))
    counts.set(mark, (counts.get(mark) ?? 0) + 1);
  const fullest = lines.reduce((most, { phrases }) => Math.max(most, phrases.length), 0);
  const isStray = (phrase: Phrase): boolean =>
    isValue(phrase.text) && marks(phrase).every((mark) => counts.get(mark) === 1);
  return lines.filter(({ phrases }) => phrases.length < fullest && phrases.some(isStray));
}

/** Where the columns are. The fullest lines settle them, so that a text across two of them does not make them one. */
function columnsOf(lines: Line[]): Extent[] {
  const columns: (Extent & { lines: Set<Line> })[] = [];
  for (const line of lines.filter(isSplit).sort((a, b) => b.phrases.length - a.phrases.length))
    for (const phrase of line.phrases) {
      const [column, second] = columns.filter((other) => overlap(other, phrase) > 0);
      if (!column) columns.push({ left: phrase.left, right: phrase.right, lines: new Set([line]) });
      else if (!second) Object.assign(column, extentOf([column, phrase])).lines.add(line);
      if (columns.length > MAX_TABLE_COLUMNS) throw tableTooLarge();
    }
  // A name set to the left over prices set to the right makes two, which no line has both of.
  const together = (column: (typeof columns)[number], _: unknown, group: typeof columns): boolean =>
    group.some((other) => [...column.lines].some((line) => other.lines.has(line)));
  return grouped(
    columns.sort((a, b) => a.left - b.left),
    together,
  ).map(extentOf);
}

/** Groups lines into rows. Each line with a value is in a row of its own, and the others are wrapped text or rows with none. */
function rowsOf(lines: Line[], across: Rule[], doubts: Doubts): Line[][] {
  const isPriced = lines.some(hasValue);
  const isAnchor = (line: Line): boolean =>
    isPriced
      ? line.phrases.some(({ text }) => isValue(text) && (isFigure(text) || line.phrases.length > 1))
      : isSplit(line) && !runsOn(line);
  const { left, right } = extentOf(lines.flatMap(({ phrases }) => phrases));
  const rules = across.filter(
    ({ from, to }) => Math.min(to, right) - Math.max(from, left) > (right - left) * 0.6,
  );

  const starts = new Set<Line>();
  const bounds = lines.flatMap((line, at) =>
    isAnchor(line) || at === 0 || at === lines.length - 1 ? at : [],
  );
  for (const [index, to] of bounds.entries()) {
    const stretch = lines.slice(bounds[index - 1] ?? to, to + 1);
    const steps = stretch.slice(1).map((line, at) => {
      const above = stretch[at] ?? line;
      const isRuled = rules.some((rule) => rule.at > above.y && rule.at < line.y - line.size / 2);
      const changes = isBold(above) !== isBold(line) && !isAnchor(above) && line.size >= above.size;
      return {
        line,
        above,
        gap: gapOf(above, line),
        certain: isRuled || (changes && !runsOn(line) && gapOf(above, line) > 1),
      };
    });
    const widest = Math.max(...steps.map(({ gap }) => gap));
    const wide = steps.filter(({ gap }) => gap * WIDER >= widest || gap > 1.7);
    const opening = wide.filter(
      ({ line, above, gap }) =>
        gap > 1.7 || (!continues(above, line) && line.size >= above.size * 0.95 && gap > 0.95),
    );
    const certain = steps.filter((step) => step.certain);
    const cuts = [
      ...certain,
      ...opening.filter(({ gap }) => certain.length === 0 || gap > 1.5 || wide.length === steps.length),
    ];
    const [first, last] = [stretch[0], stretch.at(-1)];
    const between = first && last && isAnchor(first) && isAnchor(last);
    if (cuts.length === 0 && (between || (index === 1 && first && isSplit(first) && !isAnchor(first))))
      cuts.push(...wide.slice(-1));
    // What follows the last row was taken into the table as its wrapped text.
    if (last && !isAnchor(last) && !isSplit(last)) continue;
    for (const { line } of cuts) starts.add(line);
    // With no more room between rows than between lines, a lone line may be a row or the rest of one.
    for (const { line, gap } of between ? cuts.slice(0, -1) : [])
      if (gap < 1.4 && !isSplit(line) && !isBold(line) && line !== last && !isAnchor(line))
        doubts.add('rows', lineText(line));
  }
  return grouped(lines, (line) => starts.has(line));
}
