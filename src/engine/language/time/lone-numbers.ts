import { nextDate, weekdayOf } from '../calendar.js';
import { oneOf, phrase, type Span } from '../sentence.js';
import { addDay, dateAlone } from './day-spans.js';
import type { Mention, Scan } from './mention.js';
import { counts } from './noise.js';

// What a number with no "pm" or month is, going by its neighbours. In these patterns D, T and P are the masks of
// the days, times and parts of the day that have been read.

/** The minutes that people say in words. */
export const MINUTES = oneOf`5|10|15|20|25|30|35|40|45|50|55`;
/** The word before the first end of a range. */
export const RANGE_OPENS = /(?:^| )(?:entre|between|de|desde|from) $/;

const AT =
  /(?:^| )(?:las|a la(?= una| 1)|tipo|at|around|about|after|before|until|by|than|say|hour|eso de|como a|onda|aprox|(?<=[DP] )(?:like|como)) $/;
const AT_ONE = /(?:^| )(?:a|de|para|sobre|hasta|desde|entre|y|o|tipo) la $/;
const JOIN = oneOf`o|y|not|a|al|ni|hasta|or|and|to|until|through|-|/|,`;
/** What may follow a lone number that is meant as a time. */
const CLOSES =
  /^(?:$| (?:[,.?]|D|por favor|please|works|is|would|sounds|me|esta|estaria|puede|va|mejor|then|instead|not|no|if|si|on|del?|el|con|with|o|or|-|to|a|(?:like|as) i|como (?:te|les?|ya|dije)|for m[ey]|para mi)(?![a-z]))/;
const ANY = /^/;

/** What stands before and after an hour, and whether that makes it a time. The first that fits decides. */
type Placing = [before: RegExp, after: RegExp, isTime: boolean];

/** "Una" is nearly always an article. */
const PLACINGS_OF_UNA: Placing[] = [
  [/(?:\d|T) a $/, CLOSES, true],
  [ANY, /^ de la P/, true],
  [RANGE_OPENS, /^ a (?:las )?[2-9T]/, true],
  [AT_ONE, /^(?! (?:que|de)\b)/, true],
];

/** These hold even before a plural, which would otherwise be what the number counts. */
const SURE_PLACINGS: Placing[] = [
  [ANY, /^ (?:onwards?|aprox|mas o menos|or so|en a?delante|para (?:arriba|adelante))/, true],
  [new RegExp(`T (?:(?:de la |in the )?P+ )?${JOIN} (?:la |maybe )?$`), ANY, true],
  [/(?:^| )(?:a las|at|de las|tipo|after|before|around) $/, ANY, true],
];

const PLACINGS: Placing[] = [
  [AT, ANY, true],
  [AT_ONE, ANY, true],
  // "Para 2 a las 9" is a table for two.
  [/(?:para|for) $/, /^ a las /, false],
  // "3 or 4 pm", "4 de la tarde", "evening 6", "entre 9 y 11".
  [ANY, new RegExp(`^ ${JOIN} (?:a |las? )*T`), true],
  [ANY, /^ (?:de la |del |in the |at |por la |a la )?P/, true],
  [/P $/, ANY, true],
  [RANGE_OPENS, /^ (?:y|a|hasta|and|to|until|-) (?:las? )?(?:\d|T|noon)/, true],
  // "9 to 11" and "is 4 ok", when they are all that is said.
  [
    /^(?:(?:maybe|quizas|tal vez|mejor|puede ser|no ,) )?$/,
    /^ (?:a|o|to|or|-) (?:1?\d|20)(?:$| [,.?D])/,
    true,
  ],
  [
    /^(?:is |would |does )?$/,
    /^ (?:works?|is|would|ok|me (?:sirve|va|viene|queda)|esta bien|puede ser)\b/,
    true,
  ],
  // "Mañana 9", "11 tomorrow", "make it 5".
  [
    /D (?:, |a |for )?$|T $|(?:^| )(?:make it|(?:move|change|switch|push) (?:\w+ ){0,4}to|do|try|mejor|so|maybe|puede ser|que tal|tenes|tienes|(?:despues|antes) de) $/,
    CLOSES,
    true,
  ],
  [ANY, /^ (?:on )?D/, true],
];

/** Whether the words on either side make a number a time. */
export function placedAsTime({ sentence, bare }: Scan, { start, end }: Span): boolean {
  const before = sentence.rest.slice(Math.max(start - 60, 0), start);
  const after = sentence.rest.slice(end, end + 60);
  const words = sentence.text.slice(start, end);
  const decide = (placings: Placing[]): boolean | undefined =>
    placings.find(([left, right]) => left.test(before) && right.test(after))?.[2];

  if (words.startsWith('una')) return decide(PLACINGS_OF_UNA) ?? false;
  if (words === 'one') {
    if (/(?:the|my) (?:\dth |last |other |(?:D+ ){0,2}(?:P+ )?)$/.test(before)) return false;
    if (/^ (?:in the )?P/.test(after)) return !/(?:that|this) $/.test(before);
    return (
      CLOSES.test(after) &&
      (AT.test(before) || decide(SURE_PLACINGS) === true || /^ (?:or|to|and) T/.test(after))
    );
  }
  // "1500" is more often a price.
  if (/^[1-9]\d{2,}$/.test(words) && bare !== 'time') return /(?:\ba las|\bat|D) $/.test(before);
  if (decide(SURE_PLACINGS)) return true;
  if (counts(after.split(' ')[1] ?? '')) return false;
  const hasMinutes = /^(?:\w+(?:,| | y )|0\d)\d\d$/.test(words);
  return decide(PLACINGS) ?? (CLOSES.test(after) && (hasMinutes || bare === 'time'));
}

const LONE_NUMBER = phrase`\d\d?(?:th)?(?! (?:am|pm|hs|horas|oclock|ish|en punto|y (?:media|cuarto|pico|${MINUTES})|menos|[03]0|[14]5|(?:de la|in the) P+)(?![^ ]))`;

/** Whether a number that no rule has read is a day of the month. */
function placedAsDate({ sentence, mentions, today, bare }: Scan, span: Span, number: number): boolean {
  const [before, after] = [sentence.before(span.start), sentence.after(span.end)];
  const date = nextDate(today, number);
  const fallsOn = (day?: Mention): boolean =>
    day?.kind === 'day' && date !== null && weekdayOf(date) === day.weekday;
  if (AT.test(before)) return false;
  if (number > 12 && fallsOn(mentions.find(({ start }) => start === span.end + 1))) return true;

  const opensRange = /^ (?:a|-|to) \d/.test(after);
  const previous = mentions.find(
    ({ kind, end }) =>
      kind === 'day' && /^ (?:(?:o|y|a|or|and|to|-|,) )?$/.test(sentence.rest.slice(end, span.start)),
  );
  if (previous?.kind !== 'day') return bare === 'date' && !opensRange;
  const touches = previous.end + 1 === span.start;
  // "El 16, 17 o 18" is a list, where "el 16, 17" may be a day and its hour.
  if (previous.date) return !touches && (!before.endsWith(', ') || /^ (?:o|y|or|and|,) \d/.test(after));
  if (!previous.weekday || !touches || opensRange) return false;
  // "Jueves 12" is a date if the 12th is a Thursday, or if it cannot be the hour.
  const noHour = number > 21 || /^ (?:, )?(?:a las?|at|tipo|\d)/.test(after);
  return fallsOn(previous) || noHour || /(?:^| )el $/.test(sentence.before(previous.start));
}

/** Reads the numbers that their neighbours make days of the month: "jueves 12", "el 3 o 4". */
export function findLoneDates(scan: Scan): void {
  scan.sentence.take(
    LONE_NUMBER,
    'D',
    ([word], span) =>
      placedAsDate(scan, span, Number.parseInt(word, 10)) && addDay(scan, span, dateAlone(scan, word)),
  );
}
