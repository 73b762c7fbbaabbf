import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import snowball from 'snowball-stemmers';
import { withoutAccents } from '../../engine/text.js';
import { ASKING_WORDS, STOP_WORDS } from './stop-words.js';

// Passages are stored with their terms, so a change to how those are made needs a migration that makes them again.

export type Language = 'es' | 'en';

/** In scripts that are written without spaces, each character stands for a word. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const WORD = /[\p{L}\p{N}\p{M}]{1,64}/gu;

const spanish = snowball.newStemmer('spanish');
const english = snowball.newStemmer('english');

const STEMMERS: Record<Language, (word: string) => string> = {
  en: (word) => english.stem(word),
  // Snowball's Spanish rules count on accents, which these words have lost.
  es: (word) =>
    spanish
      .stem(word.replace(/([au]ci)on$/, '$1ón'))
      // What is left of -ió and -ía: "recibio" meets "recibir".
      .replace(/(?<=.{4})i$/, '')
      // Plurals that are too short for it: "dias" meets "dia".
      .replace(/(?<=^..[aeiou])s$/, ''),
};

const known = new LRUCache<string, number>({ max: 20_000 });

/** A text's words, in lower case and without accents. */
export function wordsOf(text: string): string[] {
  const plain = withoutAccents(text.normalize('NFKC').toLowerCase()).replaceAll('\u00ad', '');
  return plain.replace(UNSPACED, ' $& ').match(WORD) ?? [];
}

/** The language with clearly more of its small words in the text, if one has. */
export function languageOf(words: string[], margin = 1): Language | null {
  let lead = 0;
  for (const word of words) lead += Number(STOP_WORDS.es.has(word)) - Number(STOP_WORDS.en.has(word));
  if (Math.abs(lead) < margin) return null;
  return lead > 0 ? 'es' : 'en';
}

/**
 * The search terms of words, less the stop words. A term is the 32-bit hash of a stem, so an index needs no
 * dictionary.
 */
export function termsOf(words: string[], language: Language): number[] {
  return words
    .filter((word) => !STOP_WORDS[language].has(word))
    .map((word) => {
      const key = `${language}:${word}`;
      let term = known.get(key);
      if (term === undefined) {
        term = crc32(STEMMERS[language](word)) | 0;
        known.set(key, term);
      }
      return term;
    });
}

/** What a query looks for in passages of each language. */
export function queryTerms(query: string): Record<Language, number[]> {
  const words = wordsOf(query);
  // Else the "de" of a Spanish question would be a rare, and so a weighty, word in an English passage.
  const spoken = languageOf(words, 2);
  const telling = spoken ? words.filter((word) => !STOP_WORDS[spoken].has(word)) : words;
  const subject = telling.filter((word) => !ASKING_WORDS.has(word));
  // In a short question, such as "clases de yoga", every word counts.
  const kept = termsOf(subject, 'es').length > 1 ? subject : telling;
  return { es: termsOf(kept, 'es'), en: termsOf(kept, 'en') };
}
