import { RE2JS } from 're2js';
import { fold, unfolded, withoutAccents } from './text.js';

/** Matching takes time in proportion to this size times the message's length. */
const MAX_PROGRAM_SIZE = 2000;
const CLASS_OR_OTHER = /\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\\.|[^[\\]+/gsu;

/** The message says what is wrong with a pattern and what to do. */
export class PatternError extends Error {}

/** Compiles an admin's regex to run on folded text in linear time, blind to case and to accents. */
export function compileRegex(pattern: string): RE2JS {
  let regex: RE2JS;
  try {
    regex = RE2JS.compile(foldPattern(pattern.normalize('NFC')), RE2JS.CASE_INSENSITIVE);
  } catch (error) {
    throw new PatternError(explain(pattern, error));
  }
  if (regex.programSize() > MAX_PROGRAM_SIZE) {
    throw new PatternError('the regex is too complex; use smaller repeat counts, or several rules');
  }
  return regex;
}

/** What each named group takes of a text, spelt as the text has it. Null for a group that takes nothing. */
export function groupsIn(regex: RE2JS, text: string): [name: string, part: string | null][] {
  const names = Object.keys(regex.namedGroups());
  if (names.length === 0) return [];
  const match = regex.matcher(fold(text).whole);
  if (!match.find()) return [];
  return names.map((name) => [
    name,
    match.group(name) ? unfolded(text, match.start(name), match.end(name)) : null,
  ]);
}

/** A class keeps its members and gains their plain forms: folding the ends of `[à-ú]` would change the range. */
function foldPattern(pattern: string): string {
  return pattern.replace(CLASS_OR_OTHER, (part) => {
    if (!part.startsWith('[')) return withoutAccents(part);
    const plain = new Set<string>();
    for (const [, from = '', to = from] of part.matchAll(/([\u00c0-\u1fff])(?:-([\u00c0-\u1fff]))?/g)) {
      for (let code = from.charCodeAt(0); code <= to.charCodeAt(0); code++) {
        const letter = String.fromCharCode(code);
        const bare = withoutAccents(letter);
        if (bare !== letter && /^\p{L}$/u.test(bare)) plain.add(bare);
      }
    }
    const members = part.slice(0, -1).replace(/(?<!\\)-$/, '\\-');
    return plain.size > 0 ? `${members}${[...plain].join('')}]` : part;
  });
}

function explain(pattern: string, error: unknown): string {
  if (/\(\?[=!]/.test(pattern)) return 'lookahead is not supported; use a contains rule';
  if (/\(\?<[=!]/.test(pattern)) return 'lookbehind is not supported; use a contains rule';
  if (/\\[1-9]|\\k</.test(pattern)) return 'backreferences are not supported; write the text out';
  const cause = error instanceof Error ? error.message.replace('error parsing regexp: ', '') : String(error);
  return `not a valid regex: ${cause}`;
}
