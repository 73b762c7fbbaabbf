import { FIRST_NAMES } from './first-names.js';
import { COMMON, KEYWORDS, LOOKALIKES, MEANINGS } from './words.js';

/** A word as it sounds in Spanish, so that "jueves" and "juebes" are the same. */
export function sound(word: string): string {
  return word
    .replace(/qu?|c(?![eih])/g, 'k')
    .replace(/c(?!h)|z/g, 's')
    .replace(/(?<!c)h/g, '')
    .replace(/g(?=[ei])/g, 'j')
    .replace(/ll|y/g, 'i')
    .replaceAll('v', 'b')
    .replace(/(.)\1+/g, '$1');
}

const KEYS = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'];
const PLACES = new Map(
  KEYS.flatMap((row, y) => [...row].map((key, x) => [key, { x: x + y / 2, y }] as const)),
);
const CONFUSED = ['aeiouy', 'bv', 'csz', 'ckq', 'gj', 'mn'];

/** Whether one letter is likely to be typed for another: its key is beside it, or it sounds alike. */
function swappable(a = '', b = ''): boolean {
  const [one, other] = [PLACES.get(a), PLACES.get(b)];
  if (!one || !other) return false;
  if (Math.abs(one.x - other.x) <= 1 && Math.abs(one.y - other.y) <= 1) return true;
  return CONFUSED.some((letters) => letters.includes(a) && letters.includes(b));
}

/** Whether at most `slips` letters were added, dropped, mistaken for a likely other or swapped with the next. */
function within(slips: number, a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > slips) return false;
  if (a === b || slips === 0) return a === b;
  let same = 0;
  while (a[same] === b[same]) same++;
  const rest = (fromA: number, fromB: number): boolean =>
    within(slips - 1, a.slice(same + fromA), b.slice(same + fromB));
  const swapped = a[same] === b[same + 1] && a[same + 1] === b[same];
  return rest(1, 0) || rest(0, 1) || (swappable(a[same], b[same]) && rest(1, 1)) || (swapped && rest(2, 2));
}

/** Whether `typed` can be `word` mistyped. Slips seldom hit the first letter, and a short word allows none. */
export function mistypes(typed: string, word: string): boolean {
  if (typed.length < 4 || word.length < 5) return false;
  if (typed[0] !== word[0] && !(typed[0] === word[1] && typed[1] === word[0])) return false;
  return within(word.length >= 9 ? 2 : 1, typed, word);
}

const IS_KEYWORD = new Set(KEYWORDS);
const BY_SOUND = new Map(
  [...KEYWORDS, 'ocho', 'doce', 'diez', 'trece', 'cita', 'hora'].map((word) => [sound(word), word]),
);

/** Whether the reader knows a word as it is written. */
export function isKnown(word: string): boolean {
  return MEANINGS.has(word) || COMMON.has(word) || IS_KEYWORD.has(word);
}

/** The known word that was meant, or the word itself. It is left alone if it could be either of two. */
export function corrected(word: string): string {
  if (isKnown(word) || LOOKALIKES.has(word) || FIRST_NAMES.has(word) || word.length > 24) return word;
  const unstretched = [
    word.replace(/(.)\1{2,}/g, '$1$1'),
    word.replace(/(.)\1+$/, '$1'),
    word.replace(/(.)\1+/g, '$1'),
  ];
  const plain = unstretched.find(
    (one) => isKnown(one) && (one.length > 3 || !/^.(ee|oo).$|[^aeiouky]$/.test(word)),
  );
  if (plain) return plain;
  const heard = word.length > 2 && BY_SOUND.get(sound(word));
  if (heard) return heard;
  const near = KEYWORDS.filter((keyword) => mistypes(word.replace(/^b(?=ie)/, 'v'), keyword));
  const nearest = near.filter((keyword) => within(1, word, keyword));
  const [first, ...others] = nearest.length > 0 ? nearest : near;
  return first && others.every((other) => other.slice(0, 5) === first.slice(0, 5)) ? first : word;
}
