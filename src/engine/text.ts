/** Only the accents of Latin, Greek and Cyrillic: in other scripts a mark makes another letter. */
const ACCENTS = /[\u0300-\u036f]/g;
/** What keyboards add: skin tones, emoji presentation, keycaps, direction marks, zero-width spaces. */
const INVISIBLE = /\ufe0e|\ufe0f|\u20e3|\p{EMod}|[\u200b\u200e\u200f\u2060]/gu;
/** A sign before a number, and a plus, minus or hash after a lone letter, are part of the word: -5, A+, C#. */
const FIRST_TO_LAST_LETTER =
  /(?:(?<![\p{L}\p{N}])-(?=\d))?[\p{L}\p{N}](?:.*[\p{L}\p{N}])?\p{M}*(?:(?<=(?:^|[^\p{L}\p{N}])(?:[a-z0]|ab))(?:\+\+?|[-#]))?/su;

export function withoutAccents(text: string): string {
  return text.normalize('NFD').replace(ACCENTS, '').replace(INVISIBLE, '').normalize('NFC');
}

export interface FoldedText {
  /** Without case, accents or repeated spaces. */
  whole: string;
  /** Also without the punctuation and emoji around it. Empty when there is nothing else. */
  words: string;
}

export function fold(text: string): FoldedText {
  const whole = withoutAccents(text.toLowerCase())
    .replace(/[‘’]/g, "'")
    .replaceAll('ς', 'σ')
    .replace(/\s+/g, ' ')
    .trim();
  return { whole, words: FIRST_TO_LAST_LETTER.exec(whole)?.[0] ?? '' };
}

/** Two texts that an `exact` rule cannot tell apart have the same key. */
export function textKey(text: string): string {
  const { whole, words } = fold(text);
  return words || whole;
}

/** The part of a text that stands behind a range of its folded `whole`. */
export function unfolded(text: string, start: number, end: number): string {
  const characters = [...text];
  // Folding drops and joins characters, so a place is found as the longest start that folds to no more.
  const placeOf = (length: number): number => {
    let [low, high] = [0, characters.length];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (fold(characters.slice(0, middle).join('')).whole.length <= length) low = middle;
      else high = middle - 1;
    }
    return low;
  };
  return characters.slice(placeOf(start), placeOf(end)).join('').trim();
}
