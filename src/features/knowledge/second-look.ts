import type { Hit } from './ranking.js';
import { type Language, termsOf, wordsOf } from './terms.js';

// These were chosen on half of XQuAD's Spanish articles. docs/knowledge.md has the score on the other half.
/** About a sentence, or a few rows of a table. */
const WINDOW = 30;
const WINDOW_WEIGHT = 0.5;
const PAIR_WEIGHT = 0.3;
const KIN_WEIGHT = 0.4;
/** Words that share this many first letters are taken for kin, as "traductor" and "traducción" are. */
const SHARED_LETTERS = 5;

/** How rare each term of a query is among the passages. */
export type Rarity = Map<number, number>;

const bestFirst = (hits: Hit[]): Hit[] =>
  hits.sort((a, b) => b.score - a.score || a.passage.id - b.passage.id);

/** Raises the passages that have the query's terms close together, and in its order. BM25 sees neither. */
export function byCloseness(hits: Hit[], query: Record<Language, number[]>, rarity: Rarity): Hit[] {
  const weight = (term: number | undefined): number => rarity.get(term ?? 0) ?? 0;
  return bestFirst(
    hits.map(({ passage, score }) => {
      const { terms, language } = passage;
      const wanted = query[language];
      const lastSeen = new Map<number, number>();
      const pairs = new Map<number, number>();
      let closest = 0;
      for (const [at, term] of terms.entries()) {
        if (!rarity.has(term)) continue;
        lastSeen.set(term, at);
        let near = 0;
        for (const [other, seen] of lastSeen) {
          if (at - seen < WINDOW) near += weight(other);
          else lastSeen.delete(other);
        }
        closest = Math.max(closest, near);
        const place = wanted.indexOf(term);
        if (place > 0 && wanted[place - 1] === terms[at - 1])
          pairs.set(place, Math.min(weight(term), weight(terms[at - 1])));
      }
      const paired = [...pairs.values()].reduce((sum, one) => sum + one, 0);
      return { passage, score: score + WINDOW_WEIGHT * closest + PAIR_WEIGHT * paired };
    }),
  );
}

/** Raises the passages that lack a word of the query but have its kin. `texts` has those to look at, by id. */
export function byKinship(hits: Hit[], texts: Map<number, string>, words: string[], rarity: Rarity): Hit[] {
  const long = [...new Set(words)].filter((word) => word.length >= SHARED_LETTERS && !/\d/.test(word));
  return bestFirst(
    hits.map(({ passage, score }) => {
      const text = texts.get(passage.id);
      if (text === undefined) return { passage, score };
      const starts = new Set(wordsOf(text).map((word) => word.slice(0, SHARED_LETTERS)));
      const kin = termsOf(
        long.filter((word) => starts.has(word.slice(0, SHARED_LETTERS))),
        passage.language,
      );
      const gain = kin.reduce(
        (sum, term) => sum + (passage.terms.includes(term) ? 0 : (rarity.get(term) ?? 0)),
        0,
      );
      return { passage, score: score + KIN_WEIGHT * gain };
    }),
  );
}
