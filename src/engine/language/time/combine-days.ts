import { dayIn, mondayOf, monthOf, nextDate, onOrAfter, weekdayOf } from '../calendar.js';
import { boundOf, gap, OR, spans, WEEK_OF } from './links.js';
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
  if (WEEK_OF.test(before)) return [Math.max(mondayOf(day.from), scan.today), mondayOf(day.from) + 6];
  switch (boundOf(scan, day)) {
    case 'from':
      return [day.from, day.from + OPEN_END_DAYS];
    case 'after':
      return [day.to + 1, day.to + OPEN_END_DAYS];
    case 'before':
      return [scan.today, day.from - 1];
    case 'until':
      // Who cannot come "until Monday" can on Monday.
      if (/no puedo|cant/.test(before + scan.sentence.after(day.end))) return [scan.today, day.from - 1];
      // In Mexico "hasta el lunes" is also "not until Monday". Monday itself suits both meanings.
      return /-MX$/i.test(scan.locale) && /hasta \w* ?$/.test(before) ? null : [scan.today, day.to];
    case null:
      return null;
  }
}

/** The alternatives in a run of days. Unless `bounded`, a "from" opens no range. */
export function daysOf(scan: Scan, run: DayMention[], bounded: boolean): DayMention[] {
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
