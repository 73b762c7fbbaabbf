import { dayIn, mondayOf, monthOf, nextDate, onOrAfter, weekdayOf } from '../calendar.js';
import { boundOf, gap, isStartOf, OR, repeat, spans, WEEK_OF } from './links.js';
import type { DayMention, Scan } from './mention.js';

/** How far "from Thursday on" reaches. */
const OPEN_END_DAYS = 60;

/** The one day or run that two mentions both describe, as "Tuesday next week" does. Null if there is none. */
export function narrowed(a: DayMention, b: DayMention): DayMention | null {
  const span = { start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) };
  const on = (day: number | null): DayMention | null =>
    day === null ? null : { kind: 'day', ...span, from: day, to: day };
  for (const [inner, outer] of [
    [a, b],
    [b, a],
  ] as const) {
    if (inner.weekday && !outer.weekday) {
      if (outer.frame === 'week') return on(mondayOf(outer.from) + inner.weekday - 1);
      const day = onOrAfter(outer.from, inner.weekday);
      return on(day <= outer.to ? day : null);
    }
    if (inner.date && outer.frame === 'month') return on(dayIn(monthOf(outer.from), inner.date));
  }
  const [from, to] = [Math.max(a.from, b.from), Math.min(a.to, b.to)];
  return from <= to ? { kind: 'day', ...span, from, to } : null;
}

/** A week or month that is said once holds for every day beside it: "martes o jueves de la semana que viene". */
function framed(scan: Scan, run: DayMention[]): DayMention[] {
  const [frame, ...otherFrames] = run.filter((day) => day.frame);
  const days = run.filter((day) => !day.frame);
  if (frame?.frame === 'week' && days.some(({ date }) => date)) return run;
  const neighbour = frame && (run[run.indexOf(frame) - 1] ?? run[1]);
  if (
    !frame ||
    !neighbour ||
    otherFrames.length > 0 ||
    days.length < 2 ||
    OR.test(gap(scan, frame, neighbour))
  )
    return run;
  return days.map((day) => ({ ...(narrowed(day, frame) ?? day), start: day.start, end: day.end }));
}

/** What stands between a weekday and a date that says which one: "el lunes de la otra semana, el 22". */
export const THAT_IS = /^ , (?:o sea )?(?:el|the) $/;

/** A date is taken for an offered day of that number, but "Tuesday the 12th" is the next 12th if only that is a Tuesday. */
function onWeekday({ today }: Scan, day: DayMention, weekday?: number): DayMention {
  const next = day.date && weekdayOf(day.from) !== weekday ? nextDate(today, day.date) : null;
  return next !== null && weekdayOf(next) === weekday ? { ...day, from: next, to: next } : day;
}

/** Makes one mention of those that describe the same day: "mañana jueves", "Thursday the 18th". */
function merged(scan: Scan, run: DayMention[]): DayMention[] {
  const days: DayMention[] = [];
  for (const said of run) {
    const last = days.at(-1);
    const day = onWeekday(scan, said, last?.weekday);
    const between = last ? gap(scan, last, day) : '';
    const twoWeekdays = last?.weekday && day.weekday && last.weekday !== day.weekday;
    const joins = last && !twoWeekdays && !OR.test(between) && !spans(scan, last, day);
    const clarifies =
      joins &&
      day.date &&
      !last.date &&
      THAT_IS.test(between) &&
      weekdayOf(last.from) === weekdayOf(day.from);
    const both = clarifies ? day : joins && !boundOf(scan, day) && narrowed(last, day);
    if (both) days.pop();
    // "Jueves 5", when the 5th is a Friday, has a mistake in it.
    else if (joins && (last.weekday || day.weekday) && /^ (?:, )?(?:the |dia )?$/.test(between))
      scan.unread.push({ start: last.start, end: day.end });
    days.push(both || day);
  }
  return days;
}

/** The days that one mention stands for with the words around it, if they are others than its own. */
function widened(scan: Scan, day: DayMention): [from: number, to: number] | null {
  const before = scan.sentence.before(day.start);
  const isWeek = WEEK_OF.test(before);
  const [from, to] = isWeek
    ? [Math.max(mondayOf(day.from), scan.today), mondayOf(day.from) + 6]
    : [day.from, day.to];
  switch (boundOf(scan, day)) {
    case 'from':
      return [from, from + OPEN_END_DAYS];
    case 'after':
      return [to + 1, to + OPEN_END_DAYS];
    case 'before':
      return [scan.today, from - 1];
    case 'until':
      // Who cannot come "until Monday" can on Monday.
      if (/no puedo|cant/.test(before + scan.sentence.after(day.end))) return [scan.today, from - 1];
      // In Mexico "hasta el lunes" is also "not until Monday". Monday itself suits both meanings.
      return /-MX$/i.test(scan.locale) && /hasta \w* ?$/.test(before) ? null : [scan.today, to];
    case null:
      return isWeek ? [from, to] : null;
  }
}

/** The weekdays of a list, in which "lunes a miércoles" is three. */
function weekdaysOf(scan: Scan, list: DayMention[]): number[] {
  const weekdays = list.flatMap((day, at) => {
    const next = list[at + 1];
    const last = next && spans(scan, day, next) ? onOrAfter(day.from, weekdayOf(next.from)) : day.from;
    return Array.from({ length: last - day.from + 1 }, (_, ahead) => weekdayOf(day.from + ahead));
  });
  return [...new Set(weekdays)];
}

/** The one run that weekdays make with their start, end, week or month, in either order: "any Friday after the 20th". */
function recurring(scan: Scan, run: DayMention[]): DayMention | null {
  const { sentence } = scan;
  const at = run.findIndex(
    (day) => boundOf(scan, day) || day.frame === 'month' || WEEK_OF.test(sentence.before(day.start)),
  );
  const opener = run[at];
  // In "I can't until the 20th, Tuesdays or Thursdays" the end is not the weekdays'.
  if (!opener || (at === 0 && /until|before/.test(boundOf(scan, opener) ?? ''))) return null;
  // The start may be named twice: "a partir del lunes 22".
  const [start = opener, ...following] = opener.weekday ? merged(scan, run.slice(at)) : run.slice(at);
  const list = at > 0 ? run.slice(0, at) : following;
  const nearest = at > 0 ? list.at(-1) : list[0];
  const areBare = list.every((day) => /^wd\d$/.test(sentence.text.slice(day.start, day.end)));
  if (!nearest || !areBare || (at > 0 && following.length > 0)) return null;

  const between = gap(scan, nearest, start);
  // "El martes o a partir del 20" are alternatives, and "jueves 18 en adelante" names one day.
  const holds =
    isStartOf(scan, run.slice(0, at), opener) ||
    (repeat(scan, list) && !start.weekday && !OR.test(between) && !spans(scan, start, nearest));
  if (!holds) return null;
  const [from, to] = widened(scan, start) ?? [start.from, start.to];
  return { kind: 'day', start: start.start, end: start.end, from, to, weekdays: weekdaysOf(scan, list) };
}

/** The alternatives in a run of days. Unless `bounded`, a "from" opens no range. */
export function daysOf(scan: Scan, run: DayMention[], bounded: boolean): DayMention[] {
  const repeating = bounded && recurring(scan, run);
  if (repeating) return [repeating];
  const waiting = merged(scan, framed(scan, run));
  const days: DayMention[] = [];
  for (let day = waiting.shift(); day; day = waiting.shift()) {
    const last = waiting[0] && spans(scan, day, waiting[0]) ? waiting.shift() : undefined;
    const first = day.weekday === weekdayOf(scan.today) ? scan.today : day.from;
    const [from, to] = last
      ? [first, last.weekday ? onOrAfter(first, last.weekday) : last.to]
      : (bounded && widened(scan, day)) || [];
    days.push(
      from === undefined
        ? day
        : { kind: 'day', start: day.start, end: day.end, from, to: Math.max(from, to ?? from) },
    );
  }
  return days;
}
