import type { Sentence, Span } from '../sentence.js';

/** A day or a run of days that a message names. */
export interface DayMention extends Span {
  kind: 'day';
  from: number;
  to: number;
  /** Set when it is named by its weekday, so that a week or a date beside it can say which one. */
  weekday?: number;
  /** Set when only these weekdays of the run count. */
  weekdays?: number[];
  /** It was counted in weeks or months, so a weekday or a date beside it falls in that week or month. */
  frame?: 'week' | 'month';
  /** Set when it is a day of the month with no month. */
  date?: number;
}

/** A time on the clock, as it was said: "a quarter to 5" is hour 5 and minutes -15. */
export interface ClockMention extends Span {
  kind: 'clock';
  hour: number;
  minutes: number;
  /** Which half of the day, if it was said. `exact` is the 24-hour clock. */
  half?: 'am' | 'pm' | 'exact';
}

/** A part of the day, in minutes from midnight. */
export interface PartMention extends Span {
  kind: 'part';
  from: number;
  to: number;
}

export type Mention = DayMention | ClockMention | PartMention;

const PLURAL =
  /(?:mornings|noons|evenings|nights|[a-z]days|weekends|mananas|noches|sabados|domingos|findes)$/;

/** Whether a mention is in the plural, as "mornings" and "Mondays" are, and so holds for any day or week. */
export function isHabit({ sentence }: Scan, mention: Span): boolean {
  return sentence.tokensIn(mention).some(({ plain }) => PLURAL.test(plain));
}

/** What the rules for days and times work on, and where they put what they find. */
export interface Scan {
  sentence: Sentence;
  today: number;
  /** The time now, in minutes. */
  minutes: number;
  /** The day being talked about, and those that were offered. */
  focus: number | null;
  offered: number[];
  locale: string;
  /** What a number is when nothing else says. */
  bare: 'date' | 'time' | null;
  mentions: Mention[];
  unread: Span[];
}
