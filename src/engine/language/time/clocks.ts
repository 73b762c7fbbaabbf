import { END_OF_DAY } from '../calendar.js';
import { oneOf, phrase, type Span } from '../sentence.js';
import { findLoneDates, MINUTES, placedAsTime, RANGE_OPENS } from './lone-numbers.js';
import type { ClockMention, Scan } from './mention.js';

const SOON = phrase`(?:en|dentro de|in) (?:(media hora|half an hour)|(\d+|una|an|one) (?:(horas?|hs|hours?)|min))`;

/** Reads "in two hours". */
export function findTimesFromNow({ sentence, mentions, today, minutes }: Scan): void {
  sentence.take(SOON, 'T', ([, half, count, hours], span) => {
    const at = minutes + (half ? 30 : (Number(count) || 1) * (hours ? 60 : 1));
    if (at > 4 * END_OF_DAY) return false;
    const day = today + Math.floor(at / END_OF_DAY);
    mentions.push({ kind: 'day', start: span.start, end: span.start, from: day, to: day });
    mentions.push({ kind: 'clock', ...span, hour: 0, minutes: at % END_OF_DAY, half: 'exact' });
    return true;
  });
}

const HOUR = oneOf`\d\d?|una|one|noon`;
const SUFFIX = `(?: (?:- )?(?:hs|horas?|oclock|en punto|ish|y pico|y algo))?(?: (am|pm))?(?: hs)?`;

/** "Quarter past 4", "half four", "ten to five", "veinte para las 5". */
const MINUTES_FIRST = phrase`(half|quarter|cuarto|${MINUTES})(?: min)? (?:(past|after|to|until|of|para las?) )?(${HOUR})${SUFFIX}`;
/** An hour with whatever follows it. Its neighbours decide whether it is a time at all. */
const HOUR_FIRST = phrase`(\d\d?|una|one)(?:[:.,]?([0-5]\d)| (?:con |oh |, (?=[03]0))?(00|0\d|${MINUTES})(?! (?:de|-|/) )| y (media|cuarto|1 / 2|(?<!entre (?:las? )?\w+ y )${MINUTES}(?! y (?:media|cuarto)))| menos (cuarto|${MINUTES}))?${SUFFIX}`;
const NOON = phrase`(?:12 )?(?:(noon)|midnight|medianoche)`;
/** What shows a time to be one, wherever it stands. */
const MARKED = /[:.]|[ap]m|hs|oclock|punto|ish|media|cuarto|pico|algo|menos|horas/;

const minutesIn = (word = '0'): number =>
  ({ half: 30, media: 30, '1 / 2': 30, quarter: 15, cuarto: 15 })[word] ?? Number(word);
const hourIn = (word = ''): number => (word === 'noon' ? 12 : /^\d/.test(word) ? Number(word) : 1);

function addClock(scan: Scan, span: Span, word: string | undefined, minutes: number, said?: string): true {
  const hour = hourIn(word);
  let half: ClockMention['half'] = said === 'am' || said === 'pm' ? said : undefined;
  if (hour > 12 || hour === 0 || (!half && /^0[6-9]/.test(word ?? ''))) half = 'exact';
  if (hour > 23 || (hour > 12 && said === 'am')) scan.unread.push(span);
  else scan.mentions.push({ kind: 'clock', ...span, hour, minutes, ...(half && { half }) });
  return true;
}

function readMinutesFirst(
  scan: Scan,
  [, amount = '', link, hour, half]: RegExpExecArray,
  span: Span,
): boolean {
  const minutes = minutesIn(amount);
  const before = scan.sentence.before(span.start);
  if (link === 'past' || link === 'after' || (!link && amount === 'half'))
    return addClock(scan, span, hour, minutes, half);
  if (!link || minutes > 25 || RANGE_OPENS.test(before) || before.endsWith('las ')) return false;
  // In digits, "10 to 12" is a range, and "5 to 4" cannot be one.
  const spelled = /^\D/.test(scan.sentence.written(span));
  const isRange = /^[tuo]/.test(link) && !spelled && minutes <= 12 && (minutes > 5 || hourIn(hour) > 5);
  return !isRange && addClock(scan, span, hour, -minutes, half);
}

function readHourFirst(scan: Scan, match: RegExpExecArray, span: Span): boolean {
  const [words, hour = '', attached, spaced, added, taken, half] = match;
  const minutes = taken ? -minutesIn(taken) : minutesIn(attached ?? spaced ?? added);
  const lasts =
    /^\S+ horas?$/.test(words) && hourIn(hour) < 8 && !/las? $/.test(scan.sentence.before(span.start));
  const plausible = hourIn(hour) <= 23 && !(attached && minutes % 5 > 0);
  const isTime = !lasts && (MARKED.test(words) || (plausible && placedAsTime(scan, span)));
  return isTime && addClock(scan, span, hour, minutes, half);
}

/** Finds the times on the clock, once the days and the parts of the day have been read. */
export function findClocks(scan: Scan): void {
  const { sentence } = scan;
  sentence.take(MINUTES_FIRST, 'T', (match, span) => readMinutesFirst(scan, match, span));
  sentence.take(NOON, 'T', ([, noon], span) => addClock(scan, span, noon ? '12' : '0', 0, noon && 'pm'));
  findLoneDates(scan);
  // Twice, since in "3 or 4 pm" it is the second time that shows the first to be one.
  for (let pass = 0; pass < 2; pass++)
    sentence.take(HOUR_FIRST, 'T', (match, span) => readHourFirst(scan, match, span));
}
