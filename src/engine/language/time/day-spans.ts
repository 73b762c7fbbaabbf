import { dayIn, firstOf, mondayOf, monthOf, nextDate, onOrAfter } from '../calendar.js';
import { monthFirst } from '../locale.js';
import type { Span } from '../sentence.js';
import type { DayMention, Scan } from './mention.js';

type Days = Omit<DayMention, 'kind' | 'start' | 'end'>;
/** What the words of a day come to. Null is a day that does not exist, and false means that they were no day. */
export type Found = Days | null | false;

/** Records what a rule found, and says whether its words are spent. */
export function addDay(scan: Scan, span: Span, days: Found): boolean {
  if (days) scan.mentions.push({ kind: 'day', ...span, ...days });
  else if (days === null) scan.unread.push(span);
  return days !== false;
}

/** One day. */
export const one = (day: number | null): Days | null => (day === null ? null : { from: day, to: day });

/** The number in a word of the grammar: 3 in `wd3`, `mo3` and `3th`, 2 in "un par", and otherwise 1. */
export function numberIn(word = ''): number {
  return Number(/\d+/.exec(word)?.[0] ?? (/par|couple/.test(word) ? 2 : 1));
}

/** A date with its month. With no year, it is the next one. */
export function dated({ today }: Scan, date?: string, month?: string, year?: string): Days | null {
  return one(nextDate(today, numberIn(date), numberIn(month), year ? Number(year) : undefined));
}

/** A day of the month: the offered one that has it, or one within a week of the focus, or else the next. */
export function dateAlone(scan: Scan, word?: string): Days | null {
  const date = numberIn(word);
  const { today, focus } = scan;
  const near = focus === null ? null : nextDate(Math.max(today, focus - 7), date);
  const day =
    scan.offered.find((offered) => dayIn(monthOf(offered), date) === offered) ??
    (near !== null && focus !== null && near <= focus + 7 ? near : nextDate(today, date));
  return day === null ? null : { from: day, to: day, date };
}

/** Digits in the locale's order, or in the other one if only that makes a date. */
export function inDigits(scan: Scan, first?: string, second?: string, year?: string): Days | null {
  const [date, month] = monthFirst(scan.locale) ? [second, first] : [first, second];
  return numberIn(month) > 12 ? dated(scan, month, date, year) : dated(scan, date, month, year);
}

/** The first and last day of a part of a week or month, counted from 0. */
type Stretch = [first: number, last: number];

function stretchOf(words: string, start: Stretch, middle: Stretch, end: Stretch): Stretch | null {
  if (/princip|inicio|comienzo|1th|primeros|early|beginning|start/.test(words)) return start;
  if (/mediados|mitad|mid/.test(words)) return middle;
  return words ? end : null;
}

/** What is left of a week, or of its start, middle or end. */
export function week({ today }: Scan, ahead: number, stretch = ''): Days {
  const monday = mondayOf(today) + 7 * ahead;
  const [first, last] = stretchOf(stretch, [0, 2], [1, 3], [3, 6]) ?? [0, 6];
  return { from: Math.max(monday + first, today), to: Math.max(monday + last, today), frame: 'week' };
}

function stretchOfMonth(words: string, length: number): Stretch {
  if (/quincena|half/.test(words)) return words.startsWith('1th') ? [0, 14] : [15, length - 1];
  if (/^\dth /.test(words)) return [7 * numberIn(words) - 7, 7 * numberIn(words) - 1];
  if (/semana|week/.test(words)) return [length - 7, length - 1];
  return stretchOf(words, [0, 9], [9, 19], [20, length - 1]) ?? [0, length - 1];
}

/** What is left of a month or of a part of it. A part that is over is taken `step` months later. */
export function month(scan: Scan, which: number, stretch = '', step = 12): Days {
  const start = firstOf(which);
  const [first, last] = stretchOfMonth(stretch, firstOf(which + 1) - start);
  if (start + last < scan.today) return month(scan, which + step, stretch);
  return { from: Math.max(start + first, scan.today), to: start + last, frame: 'month' };
}

/** The next month with this name, which may be the present one. */
export function namedMonth({ today }: Scan, word?: string): number {
  const current = monthOf(today);
  return current + ((numberIn(word) - 1 - (current % 12) + 12) % 12);
}

/** Saturday and Sunday, so many weeks ahead. */
export function weekend({ today }: Scan, ahead: number): Days {
  const sunday = mondayOf(today) + 7 * ahead + 6;
  return { from: Math.max(sunday - 1, today), to: sunday, frame: 'week' };
}

/** The first such weekday from a day on. */
export function weekday(word: string | undefined, from: number): Days {
  const day = onOrAfter(from, numberIn(word));
  return { from: day, to: day, weekday: numberIn(word) };
}

/** Counts from the day that the message has named ("not tomorrow, the day after"), or else the one in focus. */
export function fromFocus({ mentions, focus }: Scan, days: number): Found {
  const named = mentions.findLast((mention) => mention.kind === 'day');
  if (named) return days !== 0 && one(named.from + days);
  return focus !== null && one(focus + days);
}

/** The week after one that the message has named, or else after that of the day `otherwise`. */
export function weekAfter({ mentions }: Scan, otherwise: number | null): Found {
  const named = mentions.findLast((mention) => mention.kind === 'day' && mention.frame === 'week');
  const day = named?.kind === 'day' ? named.from : otherwise;
  return day !== null && { from: mondayOf(day) + 7, to: mondayOf(day) + 13 };
}

/** The day that others are counted from: today, tomorrow or the next such weekday. */
export function dayNamed({ today }: Scan, word = ''): number {
  if (word.startsWith('wd')) return onOrAfter(today + 1, numberIn(word));
  return today + (/manana|tomorrow/.test(word) ? 1 : 0);
}
