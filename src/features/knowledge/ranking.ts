import { eachPaced } from '../../engine/pace.js';
import type { IndexedPassage } from './passage-store.js';
import type { Language } from './terms.js';
import { centreOf, cosine, cosineEstimator, sketchOf } from './vectors.js';

/** BM25's usual constants. */
const K1 = 1.2;
const B = 0.75;
/** How many passages have their whole vector compared. */
const SHORTLIST = 1000;
const CENTRE_SAMPLE = 256;
const PASSAGES_AT_ONCE = 250;
/** Longer lists of a passage's matching terms are made again when needed, so that a search holds little memory. */
const MOST_KEPT_SLOTS = 8;

/** A passage that a search found, with its score. */
export interface Hit {
  passage: IndexedPassage;
  score: number;
}

/** Keeps the best few of many, best first. Of two equals, the older passage wins. */
class TopHits {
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

/** Other work runs between groups of passages. */
function eachOf<Item>(items: Item[], visit: (item: Item, index: number) => void): Promise<void> {
  const starts = Array.from(
    { length: Math.ceil(items.length / PASSAGES_AT_ONCE) },
    (_, n) => n * PASSAGES_AT_ONCE,
  );
  return eachPaced(starts, (start) => {
    let index = start;
    for (const item of items.slice(start, start + PASSAGES_AT_ONCE)) visit(item, index++);
  });
}

/** BM25. It reads every term of every passage, which at this scale is quick and leaves no inverted index to keep. */
export async function rankByWords(
  passages: IndexedPassage[],
  query: Record<Language, number[]>,
  limit: number,
): Promise<{ hits: Hit[]; rarity: Map<number, number> }> {
  const distinct = [...new Set([...query.es, ...query.en])];
  const slotsOf = (terms: number[]): Map<number, number> =>
    new Map(terms.map((term) => [term, distinct.indexOf(term)]));
  const slots = { es: slotsOf(query.es), en: slotsOf(query.en) };
  // Rules out nearly every term with one read.
  const maybe = new Uint8Array(2 ** 16);
  for (const term of distinct) maybe[term & 0xffff] = 1;

  const passagesWith = new Int32Array(distinct.length);
  const counts = new Int32Array(distinct.length);
  const slotsIn = ({ terms, language }: IndexedPassage): number[] | undefined => {
    const wanted = slots[language];
    let found: number[] | undefined;
    for (let at = 0; at < terms.length; at++) {
      const term = terms[at] ?? 0;
      const slot = maybe[term & 0xffff] ? wanted.get(term) : undefined;
      if (slot === undefined) continue;
      found ??= [];
      found.push(slot);
    }
    return found;
  };
  const matches: { passage: IndexedPassage; found: number[] | undefined }[] = [];
  let totalLength = 0;
  await eachOf(passages, (passage) => {
    totalLength += passage.terms.length;
    const found = slotsIn(passage);
    if (!found) return;
    matches.push({ passage, found: found.length <= MOST_KEPT_SLOTS ? found : undefined });
    tally(found, counts, (slot) => {
      passagesWith[slot] = (passagesWith[slot] ?? 0) + 1;
    });
  });

  const rarity = Array.from(passagesWith, (count) =>
    Math.log(1 + (passages.length - count + 0.5) / (count + 0.5)),
  );
  const best = new TopHits(limit);
  await eachOf(matches, ({ passage, found = slotsIn(passage) ?? [] }) => {
    const damping = K1 * (1 - B + (B * passage.terms.length * passages.length) / totalLength);
    let score = 0;
    tally(found, counts, (slot, count) => {
      score += ((rarity[slot] ?? 0) * count * (K1 + 1)) / (count + damping);
    });
    best.offer(passage, score);
  });
  return { hits: best.hits, rarity: new Map(distinct.map((term, slot) => [term, rarity[slot] ?? 0])) };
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

/** The passages closest to a query by cosine. Every passage has a packed vector of the length of the query. */
export async function rankByMeaning(
  passages: IndexedPassage[],
  query: Int8Array,
  limit: number,
): Promise<Hit[]> {
  const best = new TopHits(limit);
  for (const passage of passages.length > SHORTLIST ? await shortlist(passages, query) : passages) {
    if (passage.vector) best.offer(passage, cosine(passage.vector, query));
  }
  return best.hits;
}

/** Those that are closest by their sketches, which are made when first needed. */
async function shortlist(passages: IndexedPassage[], query: Int8Array): Promise<IndexedPassage[]> {
  const step = Math.ceil(passages.length / CENTRE_SAMPLE);
  const centre =
    passages.find(({ sketch }) => sketch)?.sketch?.centre ??
    centreOf(passages.filter((_, index) => index % step === 0).flatMap(({ vector }) => vector ?? []));
  const measure = cosineEstimator(query, centre);
  const closeness = new Float32Array(passages.length);
  await eachOf(passages, (passage, index) => {
    if (!passage.vector) return;
    if (passage.sketch?.centre !== centre) passage.sketch = sketchOf(passage.vector, centre);
    closeness[index] = measure(passage.sketch);
  });
  const least = closeness.toSorted().at(-SHORTLIST) ?? 0;
  const above = passages.filter((_, index) => (closeness[index] ?? 0) > least);
  return above.concat(passages.filter((_, index) => closeness[index] === least)).slice(0, SHORTLIST);
}

/**
 * Reciprocal rank fusion. With the usual constant of 60, the one passage that has a product's code would lose
 * to any that is middling in both rankings. With 1, the first of each ranking is always among the first five.
 */
export function fuseRankings(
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
