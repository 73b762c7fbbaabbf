import { fold } from '../../text.js';

/** Features are hashed into this many places, which bounds memory whatever the examples are. */
export const PLACES = 2 ** 20;
/** The start of a message says what it is about, and the rest would only cost time. */
const MAX_CHARACTERS = 1000;
const WORD = /[\p{L}\p{M}]+|\p{N}+|\p{ExtPict}/gu;
const SHORTEST_PIECE = 2;
const LONGEST_PIECE = 5;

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

const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 16_777_619);
const placeOf = (hash: number): number => Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 12;

/** The words, the pairs of neighbouring words, and the pieces of each word, which survive typos and endings. */
export function featuresOf(words: string[]): Features {
  const features: Features = new Map();
  const add = (hash: number, amount: number): void => {
    const place = placeOf(hash);
    features.set(place, Math.max(amount, features.get(place) ?? 0));
  };
  let before = 0;
  for (const word of words) {
    const padded = ` ${word} `;
    let whole = 1;
    for (let at = 0; at < padded.length; at++) {
      whole = mix(whole, padded.charCodeAt(at));
      let piece = 2;
      for (let size = 1; size <= LONGEST_PIECE && at + size <= padded.length; size++) {
        piece = mix(piece, padded.charCodeAt(at + size - 1));
        if (size >= SHORTEST_PIECE) add(piece, 1);
      }
    }
    add(whole, 2);
    if (before) add(mix(mix(3, before), whole), 1.5);
    before = whole;
  }
  return features;
}
