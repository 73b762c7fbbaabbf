import { LRUCache } from 'lru-cache';
import { withoutAccents } from '../text.js';
import type { Named } from './reading.js';
import type { Sentence, Span } from './sentence.js';
import { isKnown, mistypes, sound } from './spelling.js';
import type { Token } from './tokens.js';
import { LOOKALIKES, listOf } from './words.js';

/** Words of a name that do not tell it from another. */
const EMPTY = new Set(
  listOf(
    'dr dra doctor doctora lic prof sr sra mr mrs ms de del la el los las y con para en por the of and with for a',
  ),
);
const INTRODUCES = /(?:^| )(?:con|doctor|lic|with|see) (?:la |el )?$/;

/** A word in the forms by which it is compared. */
interface Forms {
  plain: string;
  sound: string;
  singular: string;
}

const formsOf = (plain: string): Forms => ({
  plain,
  sound: sound(plain),
  singular: plain.replace(/(?<=...)e?s$|(?<=...)e$/, ''),
});

function wordsOf(name: string): Forms[] {
  const words =
    withoutAccents(name.toLowerCase())
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word, at) => !EMPTY.has(word) || (word === 'a' && at > 0)).map(formsOf);
}

/** The ways to write each name. "Check-up" is also one word. The same names are searched for in every turn. */
const spellings = new LRUCache<string, Forms[][]>({
  max: 20_000,
  memoMethod: (name) => [...new Set([name, name.replaceAll('-', '')])].map(wordsOf),
});

const withoutGender = (name: string): string => name.replace(/(?:[ao]|ez)$/, '');

/** 2 for the same word, 1 for a typo or another form of it, and 0 for a different word. */
function likeness(typed: Forms, word: Forms): number {
  const [written, meant] = [typed.plain, word.plain];
  if (written === meant) return 2;
  if (written.length < 3 || meant.length < 3 || isKnown(written) || /\d/.test(meant)) return 0;
  if (typed.singular === word.singular || typed.sound === word.sound) return 1;
  // Mario is not María, nor Daniel Daniela, nor Martínez Martín.
  if (meant.length < 9 && (withoutGender(written) === withoutGender(meant) || LOOKALIKES.has(written)))
    return 0;
  if (mistypes(written, meant) || (meant.length > 6 && mistypes(typed.sound, word.sound))) return 1;
  // "Blanquear" and "blanqueamiento", "clean" and "cleaning".
  const root = written.replace(/(?:ar|er|ir)(?:me|se|l[oa]s?)?$|ed$/, '');
  return root.length >= 5 && meant.length >= root.length + 3 && meant.startsWith(root) ? 1 : 0;
}

/** Only so many words of a message are searched for names. */
const MAX_WORDS = 80;

/** A token that is like a word of a name, by its place among the tokens. */
type Hit = { at: number; likeness: number };

/** Gives the tokens that are like a word. Only those that start with the same sound are compared. */
function searcherOf(tokens: Token[]): (word: Forms) => Hit[] {
  const bySound = new Map<string, [number, Forms][]>();
  for (const [at, { plain, word }] of tokens.entries())
    for (const forms of [...new Set([plain, /^\d+$/.test(word) ? word : plain])].map(formsOf))
      bySound.set(forms.sound.charAt(0), [...(bySound.get(forms.sound.charAt(0)) ?? []), [at, forms]]);
  const found = new Map<string, Hit[]>();
  return (word) => {
    const hits =
      found.get(word.plain) ??
      (bySound.get(word.sound.charAt(0)) ?? [])
        .map(([at, typed]) => ({ at, likeness: likeness(typed, word) }))
        .filter((hit) => hit.likeness > 0);
    found.set(word.plain, hits);
    return hits;
  };
}

/** The tokens that spell a name, or part of it. The 2 of "Cancha 2" counts only right after another of its words. */
function hitsOf(words: Forms[], search: (word: Forms) => Hit[]): Hit[] {
  const hits: Hit[] = [];
  for (const word of words) {
    const standsAlone = words.length === 1 || /\D./.test(word.plain);
    const hit = search(word).find(({ at }) => standsAlone || hits.some((other) => other.at === at - 1));
    if (hit && !hits.some(({ at }) => at === hit.at)) hits.push(hit);
  }
  return hits;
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
  if (list.length === 0) return [];
  const tokens = sentence.tokens
    .filter(({ start, raw }) => raw && !/[A-Z_]/.test(sentence.rest.charAt(start)))
    .slice(0, MAX_WORDS);
  const search = searcherOf(tokens);
  const candidates: (Naming & { score: number })[] = [];
  for (const { id, names } of list)
    for (const words of names.flatMap((name) => spellings.memo(name))) {
      const hits = hitsOf(words, search);
      const whole = hits.length === words.length;
      const spans = hits.flatMap(({ at }) => tokens[at] ?? []);
      // An everyday word, such as the "Domingo" or "Price" of a name, needs more than itself.
      const telling = spans.some(
        ({ plain, start, word }) =>
          !isKnown(plain) ||
          (whole && !/^(?:wd|mo)?\d/.test(word)) ||
          INTRODUCES.test(sentence.before(start)),
      );
      if (telling || hits.length > 1)
        candidates.push({ id, spans, score: hits.reduce((sum, hit) => sum + hit.likeness, whole ? 0.5 : 0) });
    }
  const best = new Map<Span, number>();
  for (const { spans, score } of candidates)
    for (const span of spans) best.set(span, Math.max(best.get(span) ?? 0, score));
  const winners = new Map<string, Span[]>();
  for (const { id, spans, score } of candidates)
    if (spans.every((span) => best.get(span) === score))
      winners.set(id, [...(winners.get(id) ?? []), ...spans]);
  return [...winners].map(([id, spans]) => ({ id, spans }));
}
