import { DateTime, Info } from 'luxon';
import { fold } from '../../engine/text.js';
import { type Notation, ValueError } from './notation.js';

const MONTHS = new Map(
  ['en', 'es'].flatMap((locale) =>
    Info.months('long', { locale }).flatMap((name, index): [string, number][] => [
      [name.toLowerCase(), index + 1],
      [name.toLowerCase().slice(0, 3), index + 1],
    ]),
  ),
).set('sept', 9);
const WEEKDAYS = ['en', 'es'].flatMap((locale) => Info.weekdays('long', { locale }));
const FILLERS = new Set([
  'de',
  'del',
  'of',
  'el',
  'at',
  'a',
  'las',
  ...WEEKDAYS.map((day) => fold(day).whole),
]);

const TIME =
  /[t ](\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?: ?([ap])\.? ?m\.?)?(?: ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?))?$/;
const notADate = (): Error => new ValueError('not_a_date', 'is not a date; write it like 2027-03-20');

interface DateParts {
  /** The date's three parts, in the order written. */
  parts: string[];
  time: { hour: number; minute: number; second: number; millisecond: number } | null;
  zone: string | undefined;
}

function splitDate(text: string): DateParts {
  const { whole } = fold(text);
  const match = TIME.exec(whole);
  const parts = whole
    .slice(0, match?.index)
    .replace(/(\d)(st|nd|rd|th)\b/, '$1')
    .replace(/^((?:19|20)\d\d)(\d\d)(\d\d)$/, '$1-$2-$3')
    .split(/[ ,./-]+/)
    .filter((part) => part && !FILLERS.has(part));
  if (!match) return { parts, time: null, zone: undefined };
  const [, hours, minute, second = 0, fraction = '', half, offset] = match;
  const onClock = half && Number(hours) <= 12;
  return {
    parts,
    time: {
      hour: onClock ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours),
      minute: Number(minute),
      second: Number(second),
      millisecond: Number(fraction.padEnd(3, '0').slice(0, 3)),
    },
    zone: offset && `utc${offset.replace(/^[a-z]+$/, '').replace(/(\d\d)(\d\d)$/, '$1:$2')}`,
  };
}

function orderOf([first = '', second = '']: string[]): Notation['date_order'] {
  if (!/^\d\d?$/.test(first) || !/^\d\d?$/.test(second)) return undefined;
  if (Number(first) > 12 === Number(second) > 12) return undefined;
  return Number(first) > 12 ? 'dmy' : 'mdy';
}

/** Whether a date has its day or its month first, if only one reading is possible. */
export function dateOrderOf(text: string): Notation['date_order'] {
  return orderOf(splitDate(text).parts);
}

function inOrder(parts: string[], notation: Notation): (string | undefined)[] {
  const [first = '', second = '', third] = parts;
  if (/^\d{4}$/.test(first)) return parts;
  if (MONTHS.has(first)) return [third, first, second];
  if (MONTHS.has(second) || Number(first) === Number(second)) return [third, second, first];
  const order = notation.date_order ?? orderOf(parts);
  if (!order && Number(first) <= 12 && Number(second) <= 12) {
    throw new ValueError('ambiguous_date', 'can have the day or the month first; write it like 2027-03-20');
  }
  return order === 'mdy' ? [third, first, second] : [third, second, first];
}

function dayOf(parts: string[], notation: Notation): { year: number; month: number; day: number } {
  if (/^\d{5}( \d+)?$/.test(parts.join(' '))) {
    throw new ValueError(
      'serial_date',
      "is a spreadsheet's number for a date; format the cell as a date, like 2027-03-20",
    );
  }
  if (parts.length !== 3) throw notADate();
  const [years = '', months = '', days = ''] = inOrder(parts, notation);
  if (!/^(\d\d|[1-9]\d{3})$/.test(years) || !/^\d\d?$/.test(days)) throw notADate();
  let year = Number(years);
  if (years.length === 2) {
    const { earliest_year: earliest } = notation;
    if (!earliest) throw new ValueError('no_century', 'does not say its century; write the year in full');
    year = earliest + ((year - (earliest % 100) + 100) % 100);
  }
  const month = MONTHS.get(months) ?? (/^\d\d?$/.test(months) ? Number(months) : 0);
  const day = Number(days);
  if (!DateTime.utc(year, month, day).isValid) {
    const order = notation.date_order && { dmy: 'day', mdy: 'month' }[notation.date_order];
    if (!order || !orderOf(parts)) throw notADate();
    throw new ValueError('wrong_date_order', 'is not a date with the {first} first', { first: order });
  }
  return { year, month, day };
}

export function hasTime(text: string): boolean {
  return splitDate(text).time !== null;
}

/** Parses a written date into `2027-03-20`. Midnight is allowed, since spreadsheets add it; any other time is not. */
export function readDate(text: string, notation: Notation): string {
  const { parts, time } = splitDate(text);
  const { year, month, day } = dayOf(parts, notation);
  if (time && Object.values(time).some(Boolean)) {
    throw new ValueError('unwanted_time', 'has a time, and the field holds a date alone; leave the time out');
  }
  return [year, month, day].map((part) => String(part).padStart(2, '0')).join('-');
}

/** Parses a written date and time into `2027-03-20T10:00:00.000Z`, which sorts as text in the order of time. */
export function readMoment(text: string, notation: Notation): string {
  const { parts, time, zone = notation.timezone } = splitDate(text);
  const day = dayOf(parts, notation);
  const fix = 'write it like 2027-03-20T10:00-06:00';
  if (!time) throw new ValueError('no_time', `has no time of day; ${fix}`);
  if (!zone) throw new ValueError('no_time_zone', `has no time zone; ${fix}`);
  const moment = DateTime.fromObject({ ...day, ...time }, { zone });
  const iso = moment.toUTC().toISO();
  if (!iso || time.hour > 23 || !/^[1-9]/.test(iso))
    throw new ValueError('not_a_time', `is not a real time; ${fix}`);
  if (moment.hour !== time.hour || moment.minute !== time.minute) {
    throw new ValueError(
      'skipped_time',
      'does not exist in {zone}, where the clocks go forward then; choose another time',
      { zone },
    );
  }
  if (moment.getPossibleOffsets().length > 1) {
    throw new ValueError('repeated_time', `comes twice in {zone}, where the clocks go back then; ${fix}`, {
      zone,
    });
  }
  return iso;
}

/** The first and the last moment of a date. */
export function boundsOfDay(date: string, zone: string): [string, string] {
  const day = DateTime.fromISO(date, { zone });
  return [day.toJSDate().toISOString(), day.endOf('day').toJSDate().toISOString()];
}

/** An ISO time, rewritten with a zone's offset. */
export function inZone(moment: string, zone: string): string {
  return DateTime.fromISO(moment, { zone }).toISO({ suppressMilliseconds: true }) ?? moment;
}
