import { CELL_BREAK } from '../../engine/lookup/rows.js';

export const MAX_PASSAGE_LENGTH = 1500;
/** Short paragraphs are put together up to this length. */
const PACKED_LENGTH = 700;
const MAX_HEADING_LENGTH = 200;

/** A heading's line, or a blank one. */
const BREAK = new RegExp(`^(#{1,6}) +(\\S.{0,${MAX_HEADING_LENGTH - 1}})$|^$`, 'gm');
/** Where a long paragraph is cut, best first. A short capitalised word before a stop is a title, as in "Dra." */
const CUTS = [/[.!?…]["'”»)]?\n/g, /(?<!\b\p{Lu}\p{Ll}{0,2})[.!?…]["'”»)]? (?!\p{Ll})|。/gu, /\n/g, /\s/g];

/** One searchable part of a document. */
export interface PassageText {
  /** The headings above it, outermost first. Empty when there are none. */
  heading: string;
  content: string;
}

interface Heading {
  level: number;
  text: string;
}

/** Cuts text whose headings are lines that start with `#`, and whose paragraphs have a blank line between them. */
export function* cutIntoPassages(source: string): Generator<PassageText> {
  const text = source
    .split(/\r\n|[\n\r\f\u2028\u2029]/)
    .map((line) => line.trimEnd())
    .join('\n');
  let trail: Heading[] = [];
  let paragraphs: string[] = [];

  function* endSection(nextLevel: number): Generator<PassageText> {
    const last = trail.at(-1);
    const heading = (above: Heading[]): string => above.map(({ text }) => text).join(' › ');
    // A heading with nothing under it is itself what the author had to say, such as a phone number.
    if (paragraphs.length === 0 && last && last.level >= nextLevel) {
      yield { heading: heading(trail.slice(0, -1)), content: last.text };
    }
    for (const content of pack(paragraphs)) yield { heading: heading(trail), content };
    paragraphs = [];
  }

  let from = 0;
  for (const { 0: line, 1: marks, 2: title, index } of `${text}\n`.matchAll(BREAK)) {
    const paragraph = text.slice(from, index).trim();
    if (paragraph) paragraphs.push(paragraph);
    from = index + line.length;
    if (!marks || !title) continue;
    yield* endSection(marks.length);
    trail = [...trail.filter(({ level }) => level < marks.length), { level: marks.length, text: title }];
  }
  yield* endSection(0);
}

function* pack(paragraphs: string[]): Generator<string> {
  let passage = '';
  for (const block of withLeadIns(paragraphs)) {
    if (passage && passage.length + block.length > PACKED_LENGTH) {
      yield* split(passage);
      passage = '';
    }
    passage += passage ? `\n\n${block}` : block;
  }
  if (passage) yield* split(passage);
}

/** A short question stays with its answer, and a line that ends in a colon with what it introduces. */
function* withLeadIns(paragraphs: string[]): Generator<string> {
  let block = '';
  for (const paragraph of paragraphs) {
    block += block ? `\n\n${paragraph}` : paragraph;
    if (block.length <= MAX_HEADING_LENGTH && /[?:]$/.test(block)) continue;
    yield block;
    block = '';
  }
  if (block) yield block;
}

function* split(text: string): Generator<string> {
  let rest = text;
  while (rest.length > MAX_PASSAGE_LENGTH) {
    // The last cut is made near the middle, so that it leaves no scrap.
    const window = rest.slice(0, Math.min(MAX_PASSAGE_LENGTH, Math.ceil(rest.length * 0.65)));
    // A table is cut between rows, or a price would lose its name.
    const row = rest.slice(0, MAX_PASSAGE_LENGTH).includes(CELL_BREAK)
      ? rest.lastIndexOf('\n', MAX_PASSAGE_LENGTH)
      : -1;
    const end = row > 0 ? row : lastCut(window);
    yield rest.slice(0, end).trimEnd();
    rest = rest.slice(end).trimStart();
  }
  yield rest;
}

function lastCut(window: string): number {
  for (const pattern of CUTS) {
    const last = [...window.matchAll(pattern)].at(-1);
    if (last && last.index >= window.length / 2) return last.index + last[0].length;
  }
  return window.isWellFormed() ? window.length : window.length - 1;
}
