import type { Doubts } from '../content/doubts.js';
import { CURRENCY } from '../content/figures.js';
import { plainText, type Span } from '../content/spans.js';
import type { Letter } from './drawing.js';
import { commonest, type Extent, extentOf, grouped } from './geometry.js';
import type { Rule } from './visible.js';

// Distances are in ems: parts of the size of the type.
const WORD_GAP = 0.15;
const COLUMN_GAP = 0.8;
const ONLY_CURRENCY = new RegExp(`^${CURRENCY}$`, 'u');
const RIGHT_TO_LEFT =
  /[\p{sc=Hebrew}\p{sc=Arabic}](?:[\p{sc=Hebrew}\p{sc=Arabic} ]*[\p{sc=Hebrew}\p{sc=Arabic}])?/gu;

/** Words on one baseline with no wide gap among them: a line of a paragraph, or of a table's cell. */
export interface Phrase extends Extent {
  text: string;
  y: number;
  size: number;
  bold: boolean;
  order: number;
}

/** The phrases at one height, from left to right. */
export interface Line {
  phrases: Phrase[];
  y: number;
  size: number;
}

interface Word extends Phrase, Span {
  /** How many spaces were drawn right before it. */
  spaces: number;
  /** The command that drew its last letter. */
  lastOrder: number;
}

/** Puts letters together by where they are, whatever the order of their drawing. No phrase crosses a line `down`. */
export function phrasesOf(letters: Letter[], down: Rule[], doubts: Doubts): Phrase[] {
  const drawsSpaces = letters.filter(({ text }) => text === ' ').length > letters.length / 50;
  const words = wordsOf(letters, drawsSpaces);
  lowerRaised(words);
  return byHeight(words).flatMap((line) => {
    const y = line[0]?.y ?? 0;
    const walls = down.filter(({ from, to }) => from < y - 2 && to > y - 2);
    const parts = (word: Word, last: Word, group: Word[]): boolean => {
      const gap = (word.left - last.right) / Math.min(word.size, last.size);
      if (walls.some(({ at }) => at > last.right - 1 && at < word.left + 1)) return true;
      if (group.length === 1 && /^[•●▪■◦·]$/.test(last.text)) return false;
      // An accountant's format sets the sign at the left of the cell, far from its figure.
      if (group.length === 1 && ONLY_CURRENCY.test(last.text) && /^\d/.test(word.text)) return false;
      if (
        word.raised ||
        (ONLY_CURRENCY.test(word.text) && /\d$/.test(last.text) && word.spaces > 0 && gap < COLUMN_GAP)
      )
        return gap > COLUMN_GAP * 2;
      const sameCommand = word.order === last.lastOrder;
      // A justified line stretches its spaces. Neighbouring cells may nearly touch, but have no space between them.
      if (sameCommand && word.spaces === 1) return gap > 3;
      return (
        gap >
          (drawsSpaces && (!sameCommand || /\d$/.test(last.text)) && word.spaces === 0 && !last.raised
            ? WORD_GAP
            : COLUMN_GAP) || gap < -0.5
      );
    };
    return grouped(line, parts).flatMap((group) => phraseOf(group, doubts));
  });
}

/** Groups phrases into lines, from the top down. */
export function linesOf(phrases: Phrase[]): Line[] {
  return byHeight(phrases).map((line) => ({
    phrases: line,
    y: line[0]?.y ?? 0,
    size: line.reduce((least, { size }) => Math.min(least, size), Infinity),
  }));
}

export const lineText = ({ phrases }: Line): string => phrases.map(({ text }) => text).join(' ');

function byHeight<Item extends Phrase>(items: Item[]): Item[][] {
  const downwards = items.toSorted((a, b) => a.y - b.y);
  return grouped(
    downwards,
    (item, _, [first = item]) => item.y - first.y > Math.min(item.size, first.size) * 0.3,
  ).map((line) => line.sort((a, b) => a.left - b.left));
}

function wordsOf(letters: Letter[], drawsSpaces: boolean): Word[] {
  const words: Word[] = [];
  let spaces = 0;
  for (const [index, letter] of letters.entries()) {
    const { x, y, width, size, bold, struck, order } = letter;
    const text = letter.text.replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize('NFKC'));
    // Dots that lead from a name to its price.
    const isDot = (offset: number): boolean => /^[.…_·]$/.test(letters[index + offset]?.text ?? '');
    const leads =
      isDot(0) && [-3, -2, -1, 0].some((start) => [0, 1, 2, 3].every((step) => isDot(start + step)));
    if (leads || !text.trim()) {
      spaces++;
      continue;
    }
    // A space that ended the line above is not before this word.
    if (Math.abs((letters[index - 1]?.y ?? y) - y) > size * 0.8) spaces = 0;
    const last = words.at(-1);
    const gap = last ? (x - last.right) / size : Infinity;
    // Where spaces are drawn, a gap inside one command is only wide lettering.
    const widest =
      drawsSpaces && order === last?.lastOrder && /^\p{L}{2}/u.test(last.text.slice(-1) + text)
        ? 0.45
        : WORD_GAP;
    const alike =
      last &&
      Math.abs(last.y - y) < size * 0.1 &&
      Math.abs(last.size - size) < size * 0.1 &&
      last.struck === struck;
    if (alike && spaces === 0 && gap < widest && gap > -0.4) {
      Object.assign(last, {
        text: last.text + text,
        right: Math.max(last.right, x + width),
        lastOrder: order,
      });
    } else
      words.push({ text, left: x, right: x + width, y, size, bold, struck, order, lastOrder: order, spaces });
    spaces = 0;
  }
  return words;
}

/** Marks the words that are set above, or smaller than, the one that they touch, and puts them on its baseline. */
function lowerRaised(words: Word[]): void {
  const BAND = 20;
  const bands = new Map<number, Word[]>();
  for (const word of words) {
    const band = bands.get(Math.floor(word.y / BAND)) ?? [];
    bands.set(Math.floor(word.y / BAND), band);
    band.push(word);
  }
  for (const word of words.filter(({ text }) => text.length <= 6).sort((a, b) => a.left - b.left)) {
    const carries = (base: Word): boolean => {
      const rise = (base.y - word.y) / base.size;
      const follows = Math.abs(word.left - base.right) < base.size * 0.4 && base.left < word.left;
      const precedes = Math.abs(base.left - word.right) < base.size * 0.4 && base.left > word.left;
      if (base.raised || !(follows || precedes)) return false;
      if (word.size > base.size * 0.88)
        return (
          follows &&
          word.size < base.size * 1.1 &&
          word.left - base.right < base.size * WORD_GAP &&
          rise > 0.2 &&
          rise < 0.6
        );
      return (rise > 0.12 && rise < 0.75) || (Math.abs(rise) < 0.35 && follows && word.spaces === 0);
    };
    const band = Math.floor(word.y / BAND);
    let base: Word | undefined;
    for (let near = band - 1; near <= band + 2; near++) base ??= bands.get(near)?.find(carries);
    if (!base) continue;
    word.raised =
      base.y - word.y > base.size * 0.12 || (/\d$/.test(base.text) && /^\d\d\p{Sc}?$/u.test(word.text));
    [word.y, word.size] = [base.y, base.size];
  }
}

function phraseOf(words: Word[], doubts: Doubts): Phrase | [] {
  const spans = words.flatMap((word, index): Span[] => {
    const last = words[index - 1];
    const gap = last ? (word.left - last.right) / word.size : 0;
    const spaced = gap > WORD_GAP || (word.spaces > 0 && gap > 0.05);
    return spaced ? [{ text: ' ' }, word] : [word];
  });
  const text = plainText(spans, doubts).replace(RIGHT_TO_LEFT, (run) => [...run].reverse().join(''));
  const [first] = words;
  if (!first || !text) return [];
  const size = commonest(words.map((word) => [Math.round(word.size * 2) / 2, word.text.length]));
  return {
    ...extentOf(words),
    text,
    y: first.y,
    size,
    bold: words.every(({ bold, raised }) => bold || raised),
    order: first.order,
  };
}
