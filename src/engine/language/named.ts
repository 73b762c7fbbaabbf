import { withoutAccents } from '../text.js';
import type { Named } from './reading.js';
import type { Sentence, Span } from './sentence.js';
import { isKnown, mistypes, sound } from './spelling.js';
import { LOOKALIKES, listOf } from './words.js';

/** Words of a name that do not tell it from another. */
const EMPTY = new Set(
  listOf(
    'dr dra doctor doctora lic prof sr sra mr mrs ms de del la el los las y con para en por the of and with for a',
  ),
);
const INTRODUCES = /(?:^| )(?:con|doctor|lic|with|see) (?:la |el )?$/;

const wordsOf = (name: string): string[] =>
  (
    withoutAccents(name.toLowerCase())
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).filter((word, at) => !EMPTY.has(word) || (word === 'a' && at > 0));

const singular = (word: string): string => word.replace(/(?<=...)e?s$|(?<=...)e$/, '');

/** 2 for the same word, 1 for a typo or another form of it, and 0 for a different word. */
function likeness(typed: string, word: string): number {
  if (typed === word) return 2;
  if (typed.length < 3 || word.length < 3 || isKnown(typed) || /\d/.test(word)) return 0;
  if (singular(typed) === singular(word) || sound(typed) === sound(word)) return 1;
  // Mario is not María, nor Daniel Daniela, nor Martínez Martín.
  const stem = (name: string): string => name.replace(/(?:[ao]|ez)$/, '');
  if (word.length < 9 && (stem(typed) === stem(word) || LOOKALIKES.has(typed))) return 0;
  if (mistypes(typed, word) || (word.length > 6 && mistypes(sound(typed), sound(word)))) return 1;
  // "Blanquear" and "blanqueamiento", "clean" and "cleaning".
  const root = typed.replace(/(?:ar|er|ir)(?:me|se|l[oa]s?)?$|ed$/, '');
  return root.length >= 5 && word.length >= root.length + 3 && word.startsWith(root) ? 1 : 0;
}

/** Where a message names one of a list. */
export interface Naming {
  id: string;
  spans: Span[];
}

/**
 * The entries that a message names, by any word of any of their names. Of two that share words, the one with more of
 * them wins, so "Ana López" is not also Ana Ruiz, while "Ana" is both.
 */
export function findNamed(sentence: Sentence, list: readonly Named[]): Naming[] {
  const tokens = sentence.tokens.filter(
    ({ start, raw }) => raw && !/[A-Z_]/.test(sentence.rest[start] ?? ''),
  );
  const known = new Map<string, number[]>();
  const likenessesTo = (word: string): number[] => {
    const found =
      known.get(word) ??
      tokens.map((token) => (token.word === word && !/\D/.test(word) ? 2 : likeness(token.plain, word)));
    known.set(word, found);
    return found;
  };
  const candidates = list.flatMap(({ id, names }) =>
    names
      .flatMap((name) => (name.includes('-') ? [name, name.replaceAll('-', '')] : name))
      .flatMap((name) => {
        const words = wordsOf(name);
        const hits = new Map<number, number>();
        for (const word of words) {
          const likenesses = likenessesTo(word);
          // The number or letter of "Cancha 2" counts only right after another of its words.
          const at = likenesses.findIndex(
            (like, index) =>
              like > 0 &&
              (word.length > 1 && /\D/.test(word) ? true : words.length === 1 || hits.has(index - 1)),
          );
          if (at >= 0) hits.set(at, likenesses[at] ?? 0);
        }
        const whole = hits.size === words.length;
        const spans = [...hits.keys()].flatMap((at) => tokens[at] ?? []);
        // An everyday word, such as the "Domingo" or "Price" of a name, needs more than itself.
        const telling = spans.some(
          ({ plain, start, word }) =>
            !isKnown(plain) ||
            INTRODUCES.test(sentence.before(start)) ||
            (whole && !/^(?:wd|mo)?\d/.test(word)),
        );
        const score = [...hits.values()].reduce((sum, like) => sum + like, whole ? 0.5 : 0);
        return hits.size > 0 && (telling || hits.size > 1) ? [{ id, hits, score, spans }] : [];
      }),
  );
  const best = new Map<number, number>();
  for (const { hits, score } of candidates)
    for (const at of hits.keys()) best.set(at, Math.max(best.get(at) ?? 0, score));
  const winners = new Map<string, Span[]>();
  for (const { id, hits, score, spans } of candidates)
    if ([...hits.keys()].every((at) => best.get(at) === score))
      winners.set(id, [...(winners.get(id) ?? []), ...spans]);
  return [...winners].map(([id, spans]) => ({ id, spans }));
}
