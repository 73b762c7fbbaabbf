import { type Token, tokenize } from './tokens.js';

/**
 * Builds a pattern over a sentence's words, which matches whole words only. Each line is an alternative, and
 * `~` stands for up to three words of the same clause, each with its space. A starred group repeats at most six
 * times, so that no message makes a pattern backtrack for long.
 */
export function phrase(source: TemplateStringsArray, ...parts: string[]): RegExp {
  // A look back at a list of words starts at a word too, so that "el" is not found in "cancel".
  const words = oneOf(source, ...parts).replace(/\(\?<[=!](?:\^\|)?(?=\(\?:)/g, '$&(?<![^ ])');
  return new RegExp(`(?<![^ ])${words}(?![^ ])`, 'g');
}

/** A part of a phrase, written in the same way. */
export function oneOf(source: TemplateStringsArray, ...parts: string[]): string {
  const lines = String.raw(source, ...parts).trim();
  return `(?:${lines
    .replace(/\s*\n\s*/g, '|')
    .replaceAll('~', '(?:[^ .,?]+ ){0,3}')
    .replaceAll(')*', '){0,6}')})`;
}

/** Whether a phrase is in a text of words. */
export const has = (text: string, pattern: RegExp): boolean => text.search(pattern) >= 0;

/** A stretch of a sentence's text. */
export interface Span {
  start: number;
  end: number;
}

/** What a stretch was read as: a Day, a Time, a Part of the day, a Name, or `_` for what does not matter. */
export type Mask = 'D' | 'T' | 'P' | 'N' | '_';

/** A message as the grammar sees it: its tokens' words with a space between each two. */
export class Sentence {
  readonly tokens: (Token & Span)[] = [];
  readonly text: string;
  /**
   * The text, with each stretch that has been read overwritten by its mask. So no word is read twice, and a later
   * rule can ask what stands next to it: in "DDDDDD 10" the number follows a day.
   */
  rest: string;

  constructor(message: string, locale: string) {
    let start = 0;
    for (const token of tokenize(message, locale)) {
      this.tokens.push({ ...token, start, end: start + token.word.length });
      start += token.word.length + 1;
    }
    this.text = this.tokens.map(({ word }) => word).join(' ');
    this.rest = this.text;
  }

  /** Offers each unread match to `accept`, and masks it unless that returns false. */
  take(
    pattern: RegExp,
    mask: Mask,
    accept?: (match: RegExpExecArray, span: Span) => boolean | undefined,
  ): void {
    const { rest } = this;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(rest); match; match = pattern.exec(rest)) {
      const span = { start: match.index, end: match.index + match[0].length };
      if (accept?.(match, span) !== false) this.cover(span, mask);
    }
  }

  cover({ start, end }: Span, mask: Mask): void {
    this.rest = this.rest.slice(0, start) + mask.repeat(end - start) + this.rest.slice(end);
  }

  tokensIn({ start, end }: Span): (Token & Span)[] {
    return this.tokens.filter((token) => token.start >= start && token.end <= end);
  }

  /** A stretch as the customer wrote it. */
  written(span: Span): string {
    return this.tokensIn(span)
      .map(({ raw }) => raw)
      .filter(Boolean)
      .join(' ');
  }

  /** The few words before a place, each followed by its space. */
  before(at: number): string {
    return this.text.slice(Math.max(at - 80, 0), at);
  }

  /** The few words after a place, each after its space. */
  after(at: number): string {
    return this.text.slice(at, at + 80);
  }
}

/** A pattern for the end of `Sentence.before`. */
export function ending(source: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(`(?<![^ ])${oneOf(source, ...parts)} $`);
}

/** A pattern for the start of `Sentence.after`. */
export function opening(source: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(`^ ${oneOf(source, ...parts)}(?![^ ])`);
}
