import { fold } from '../../text.js';
import { COMMON_WORDS } from './common-words.js';
import { SYNONYMS } from './synonyms.js';

/** Features are hashed into this many places, which bounds memory whatever the examples are. */
export const PLACES = 2 ** 20;
/** The start of a message says what it is about, and the rest would only cost time. */
export const MAX_CHARACTERS = 1000;
const WORD = /[\p{L}\p{M}]+|\p{N}+|\p{ExtPict}/gu;

/** How much each kind of feature counts, beside a piece from inside a word. Chosen on Banking77's training file. */
const WEIGHT = { commonWord: 0.45, wordStart: 1.3, word: 2, neighbours: 0.8, companions: 2, subject: 3 };
const LONGEST_PIECE = 4;
/** How far apart two words may be, and still count as going together. */
const REACH = 4;

/** A text as the classifier sees it: how much it has of each hashed feature. */
export type Features = Map<number, number>;

/** A text's words, spelt so that the usual slips fall together: "kiero", "quieroo" and "quiero". */
export function wordsOf(text: string): string[] {
  const plain = fold(text.slice(0, MAX_CHARACTERS))
    .whole.replace(/'/g, '')
    .replace(/qu?/g, 'k')
    .replace(/c(?=[ei])|z/g, 's')
    .replace(/v/g, 'b')
    .replace(/(\p{L})\1+/gu, '$1');
  return plain.match(WORD) ?? [];
}

const COMMON = new Set(COMMON_WORDS.split('\n').flatMap(wordsOf));

/** The line of `SYNONYMS` that each word is on. A stem keeps its `*`. */
const SUBJECTS = new Map(
  SYNONYMS.split('\n').flatMap((line, subject) =>
    (line.match(/\S+/g) ?? []).map((entry) => [
      wordsOf(entry).join('') + (entry.endsWith('*') ? '*' : ''),
      subject,
    ]),
  ),
);

function subjectOf(word: string): number | undefined {
  let subject = SUBJECTS.get(word);
  for (let length = Math.min(word.length, 12); subject === undefined && length > 3; length--)
    subject = SUBJECTS.get(`${word.slice(0, length)}*`);
  return subject;
}

const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 16_777_619);

/** A 32-bit hash of a text. Each `kind` gives another. */
export function hashOf(text: string, kind = 1): number {
  let hash = mix(0x811c9dc5, kind);
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

/** The words, their subjects, the pairs of words, and the pieces of each word, which survive typos and endings. */
export function featuresOf(words: string[]): Features {
  const features: Features = new Map();
  const add = (hash: number, amount: number): void => {
    const place = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 12;
    features.set(place, Math.max(amount, features.get(place) ?? 0));
  };
  const stems: number[] = [];
  let before: { hash: number; weight: number } | undefined;
  for (const word of words) {
    const weight = COMMON.has(word) ? WEIGHT.commonWord : 1;
    const padded = ` ${word} `;
    // A long word has more pieces, and should not count for that much more.
    const ofPiece = weight * (5 / (word.length + 1)) ** 0.3;
    for (let at = 0; at < padded.length - 1; at++) {
      let piece = mix(0x811c9dc5, padded.charCodeAt(at));
      for (let end = at + 1; end < Math.min(padded.length, at + LONGEST_PIECE); end++) {
        piece = mix(piece, padded.charCodeAt(end));
        add(piece, at === 0 ? ofPiece * WEIGHT.wordStart : ofPiece);
      }
    }
    const hash = hashOf(word);
    add(hash, weight * WEIGHT.word);
    if (before) add(mix(mix(2, before.hash), hash), Math.max(weight, before.weight) * WEIGHT.neighbours);
    before = { hash, weight };
    if (weight < 1) continue;
    const subject = subjectOf(word);
    if (subject !== undefined) add(mix(4, subject), WEIGHT.subject);
    const stem = hashOf(word.slice(0, 4), 3);
    for (const earlier of stems.slice(-REACH)) add(stem + earlier, WEIGHT.companions);
    stems.push(stem);
  }
  return features;
}
