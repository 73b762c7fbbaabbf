import { fold } from '../text.js';
import { isKnown, mistypes, sound } from './spelling.js';

const CORRECTS =
  /\b(perdon|sorry|oops|ups|apellido|nombre|name|spel\w+|escrib\w+|typo|not|no,? (es|it'?s)|(con|with an?) [a-z])\b/;

/** A name with the word that a correction spells otherwise, as "it's Miller, not Millar" does. */
export function respell(name: string, text: string): string | undefined {
  if (!CORRECTS.test(fold(text).whole)) return undefined;
  const words = name.split(' ');
  for (const [typed] of text.matchAll(/\p{L}{4,}/gu)) {
    const plain = fold(typed).whole;
    if (isKnown(plain) || words.some((word) => word.toLowerCase() === typed.toLowerCase())) continue;
    const at = words
      .map((word) => fold(word).whole)
      .findIndex((word) => sound(word) === sound(plain) || mistypes(plain, word));
    if (at >= 0) return words.with(at, typed.charAt(0).toUpperCase() + typed.slice(1)).join(' ');
  }
  return undefined;
}
