/** Only the accents of Latin, Greek and Cyrillic: in other scripts a mark makes another letter. */
const ACCENTS = /[\u0300-\u036f]/g;
/** What keyboards add: skin tones, emoji presentation, keycaps, direction marks, zero-width spaces. */
const INVISIBLE = /\ufe0e|\ufe0f|\u20e3|\p{EMod}|[\u200b\u200e\u200f\u2060]/gu;
/** A sign before a number, and a plus, minus or hash after a lone letter, are part of the word: -5, A+, C#. */
const FIRST_TO_LAST_LETTER =
  /(?:(?<![\p{L}\p{N}])-(?=\d))?[\p{L}\p{N}](?:.*[\p{L}\p{N}])?\p{M}*(?:(?<=(?:^|[^\p{L}\p{N}])(?:[a-z0]|ab))(?:\+\+?|[-#]))?/su;

const PILE_OF_MARKS = /(\p{M}{30})\p{M}+/gu;

/** Normalizing sorts a letter's marks in quadratic time, so a long text keeps 30 on each, as Unicode allows. */
function normalized(text: string, form: 'NFC' | 'NFD'): string {
  return (text.length > 1000 ? text.replace(PILE_OF_MARKS, '$1') : text).normalize(form);
}

export function withoutAccents(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  return normalized(normalized(text, 'NFD').replace(ACCENTS, '').replace(INVISIBLE, ''), 'NFC');
}

/** A text in the forms that rules compare. */
export interface FoldedText {
  /** Without case, accents or repeated spaces. */
  whole: string;
  /** Also without the punctuation and emoji around it. Empty when there is nothing else. */
  words: string;
}

/** Normalises a text for matching, so that case, accents and spacing do not matter. */
export function fold(text: string): FoldedText {
  const whole = withoutAccents(text.toLowerCase())
    .replace(/[‘’]/g, "'")
    .replaceAll('ς', 'σ')
    .replace(/\s+/g, ' ')
    .trim();
  return { whole, words: FIRST_TO_LAST_LETTER.exec(whole)?.[0] ?? '' };
}

/** A key for grouping texts: two that an `exact` rule cannot tell apart have the same one. */
export function textKey(text: string): string {
  const { whole, words } = fold(text);
  return words || whole;
}
