import { DateTime } from 'luxon';
import { boundsOfDay, hasTime, readDate, readMoment } from '../dates.js';
import { ValueError } from '../notation.js';
import { readNumber } from '../numbers.js';

/** As in "sabado 20 de mar. de 2027, 10:00 a. m.". */
const MOST_DATE_WORDS = 9;

/** A day, or a minute of one, that a search names. */
export interface Span {
  /** Null for a minute. */
  day: string | null;
  from: string;
  to: string;
}

/** One thing that a search asks for: a word, or the words of a date with each day that they can mean. */
export interface Part {
  words: string[];
  spans: Span[];
}

function readings<Way, Result>(ways: Way[], read: (way: Way) => Result): Result[] {
  return ways.flatMap((way) => {
    try {
      return [read(way)];
    } catch (error) {
      if (error instanceof ValueError) return [];
      throw error;
    }
  });
}

/** The numbers that a word can be, with a decimal point or a decimal comma. */
export function numbersIn(word: string): number[] {
  const numbers = readings(['point', 'comma'] as const, (decimal) => readNumber(word, { decimal }));
  return [...new Set(numbers)].filter(Number.isFinite);
}

function spansIn(text: string, timezone: string): Span[] {
  if (!/\d{4}/.test(text)) return [];
  return readings(['dmy', 'mdy'] as const, (order): Span => {
    const notation = { date_order: order, timezone };
    if (hasTime(text)) {
      const from = readMoment(text, notation);
      return { day: null, from, to: DateTime.fromISO(from).endOf('minute').toJSDate().toISOString() };
    }
    const day = readDate(text, notation);
    const [from, to] = boundsOfDay(day, timezone);
    return { day, from, to };
  });
}

/** Groups the words of a search, taking the longest run that reads as a date. */
export function partsOf(words: string[], timezone: string): Part[] {
  const parts: Part[] = [];
  for (let at = 0; at < words.length; ) {
    let part: Part = { words: words.slice(at, at + 1), spans: [] };
    for (let count = 1; count <= Math.min(MOST_DATE_WORDS, words.length - at); count++) {
      const run = words.slice(at, at + count);
      const spans = spansIn(run.join(' '), timezone);
      if (spans.length > 0) part = { words: run, spans };
    }
    parts.push(part);
    at += part.words.length;
  }
  return parts;
}
