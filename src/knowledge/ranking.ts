import { setImmediate as breathe } from 'node:timers/promises';
import type { IndexedPassage } from './passage-store.js';
import type { Language } from './terms.js';

/** BM25's usual constants. */
const K1 = 1.2;
const B = 0.75;
/** Passages compared by vector before other work gets a turn. */
const SLICE = 4000;

export interface Hit {
  passage: IndexedPassage;
  score: number;
}

/** Keeps the best few of many, best first. Of two equals, the older passage wins. */
class Best {
  readonly hits: Hit[] = [];

  constructor(private readonly size: number) {}

  offer(passage: IndexedPassage, score: number): void {
    if (!(score > 0) || score < (this.hits[this.size - 1]?.score ?? 0)) return;
    const before = this.hits.findLastIndex(
      (hit) => hit.score > score || (hit.score === score && hit.passage.id < passage.id),
    );
    this.hits.splice(before + 1, 0, { passage, score });
    if (this.hits.length > this.size) this.hits.pop();
  }
}

/** BM25. It reads every term of every passage, which at this scale is quick and leaves no inverted index to keep. */
export function rankByWords(
  passages: IndexedPassage[],
  query: Record<Language, number[]>,
  limit: number,
): Hit[] {
  const distinct = [...new Set([...query.es, ...query.en])];
  const slotsOf = (terms: number[]): Map<number, number> =>
    new Map(terms.map((term) => [term, distinct.indexOf(term)]));
  const slots = { es: slotsOf(query.es), en: slotsOf(query.en) };
  // Rules out nearly every term with one read.
  const maybe = new Uint8Array(2 ** 16);
  for (const term of distinct) maybe[term & 0xffff] = 1;

  const passagesWith = new Int32Array(distinct.length);
  const counts = new Int32Array(distinct.length);
  const matches: { passage: IndexedPassage; found: number[] }[] = [];
  let totalLength = 0;
  for (const passage of passages) {
    const { terms } = passage;
    const wanted = slots[passage.language];
    let found: number[] | undefined;
    totalLength += terms.length;
    for (let at = 0; at < terms.length; at++) {
      const term = terms[at] ?? 0;
      const slot = maybe[term & 0xffff] ? wanted.get(term) : undefined;
      if (slot === undefined) continue;
      found ??= [];
      found.push(slot);
    }
    if (!found) continue;
    matches.push({ passage, found });
    tally(found, counts, (slot) => {
      passagesWith[slot] = (passagesWith[slot] ?? 0) + 1;
    });
  }

  const rarity = Array.from(passagesWith, (count) =>
    Math.log(1 + (passages.length - count + 0.5) / (count + 0.5)),
  );
  const best = new Best(limit);
  for (const { passage, found } of matches) {
    const damping = K1 * (1 - B + (B * passage.terms.length * passages.length) / totalLength);
    let score = 0;
    tally(found, counts, (slot, count) => {
      score += ((rarity[slot] ?? 0) * count * (K1 + 1)) / (count + damping);
    });
    best.offer(passage, score);
  }
  return best.hits;
}

/** Visits each distinct slot with its count. `counts` is scratch space, and is left as zeros. */
function tally(found: number[], counts: Int32Array, visit: (slot: number, count: number) => void): void {
  for (const slot of found) counts[slot] = (counts[slot] ?? 0) + 1;
  for (const slot of found) {
    const count = counts[slot];
    if (count) visit(slot, count);
    counts[slot] = 0;
  }
}

/** One byte a dimension, after four that hold the length. Cosines change by less than 0.01. */
export function packVector(vector: number[]): Int8Array {
  const largest = Math.max(...vector.map(Math.abs)) || 1;
  const rounded = vector.map((value) => Math.round((value / largest) * 127));
  const packed = new Int8Array(4 + vector.length);
  new DataView(packed.buffer).setFloat32(0, Math.hypot(...rounded));
  packed.set(rounded, 4);
  return packed;
}

/** By cosine. Every passage has a packed vector of the query's length. */
export async function rankByMeaning(
  passages: IndexedPassage[],
  query: Int8Array,
  limit: number,
): Promise<Hit[]> {
  const best = new Best(limit);
  const queryNorm = normOf(query);
  for (let from = 0; from < passages.length; from += SLICE) {
    if (from > 0) await breathe();
    for (const passage of passages.slice(from, from + SLICE)) {
      const { vector } = passage;
      if (vector) best.offer(passage, dot(vector, query) / (normOf(vector) * queryNorm));
    }
  }
  return best.hits;
}

function normOf(packed: Int8Array): number {
  return new DataView(packed.buffer).getFloat32(0);
}

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 4; at < a.length; at++) sum = (sum + Math.imul(a[at] ?? 0, b[at] ?? 0)) | 0;
  return sum;
}

/**
 * Reciprocal rank fusion. With the usual constant of 60, the one passage that has a product's code would lose
 * to any that is middling in both rankings. With 1, the first of each ranking is always among the first five.
 */
export function fuse(
  byWords: Hit[],
  byMeaning: Hit[],
  embedded: (passage: IndexedPassage) => boolean,
  limit: number,
): Hit[] {
  const scores = new Map<IndexedPassage, number>();
  const add = (passage: IndexedPassage, rank: number, weight: number): void =>
    void scores.set(passage, (scores.get(passage) ?? 0) + weight / (1 + rank));
  // A passage that still waits for its vector is not put behind for that.
  for (const [index, { passage }] of byWords.entries()) add(passage, index + 1, embedded(passage) ? 1 : 2);
  for (const [index, { passage }] of byMeaning.entries()) add(passage, index + 1, 1);
  return Array.from(scores, ([passage, score]) => ({ passage, score }))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}
