import {
  clockText,
  dayIn,
  dayText,
  END_OF_DAY,
  mondayOf,
  monthOf,
  onOrAfter,
  weekdayOf,
} from './calendar.js';
import type { ClockMention, DayMention, Mention, PartMention, Scan } from './mention.js';
import type { When } from './reading.js';
import { ending, opening, type Span } from './sentence.js';

/** How far "from Thursday on" reaches. */
const OPEN_END_DAYS = 60;
const NOON = 12 * 60;

const THE = `(?: (?:el|las?|los|the|dia|de|del|eso|about|around|like|a|al))*`;
const FROM = ending`(?:a partir|apartir|desde|no antes|recien a partir|from|starting|not before|no earlier than|on or after|como (?:muy )?(?:pronto|temprano)|minimo|nunca antes)${THE}
  (?:salgo|termino|me desocupo|me libero|acabo|get off|get out|finish|done|off work)(?: [a-z]+){0,3}${THE}`;
const AFTER = ending`(?:despues|despuesito|luego|pasad(?:it)?[oa]s?|pasando|mas de|arriba de|mas tarde (?:de|que)|after|past|later than)${THE}`;
const UNTIL = ending`(?:hasta|a mas tardar|como (?:muy )?tarde|lo mas tarde|maximo|no (?:despues|mas tarde)|until|by|no later than|not after|up to)${THE}`;
const BEFORE = ending`(?:antes|ante[sc]ito|mas temprano (?:de|que)|before|earlier than|sooner than)${THE}`;
const ONWARDS = opening`en a?delante|para (?:arriba|adelante)|o (?:despues|mas tarde)(?! del?\b)|onwards?|or (?:later|after)(?! \d)|on(?=$| [,.?])|at the earliest|\+`;
const AT_LATEST = opening`o antes(?! del?\b)|a mas tardar|como (?:muy )?tarde|or (?:earlier|before|sooner)(?! \d)|at the latest`;
const BETWEEN = ending`(?:entre|between)${THE}`;
const WEEK_OF = ending`(?:semana del?|week of|week (?:starting|commencing|beginning))${THE}`;
export const OR = /(?:^| )(?:o|or|y|and|ni|nor|sino|si no|\/)(?: |$)/;
const TO = /^ (?:a|al|hasta|to|until|through|-)(?: (?:el|las?|the))* $/;

type Bound = 'from' | 'after' | 'until' | 'before' | null;

function boundOf({ sentence }: Scan, { start, end }: Span): Bound {
  const [before, after] = [sentence.rest.slice(Math.max(start - 80, 0), start), sentence.after(end)];
  if (FROM.test(before) || ONWARDS.test(after)) return 'from';
  if (UNTIL.test(before) || AT_LATEST.test(after)) return 'until';
  if (AFTER.test(before)) return 'after';
  return BEFORE.test(before) ? 'before' : null;
}

const gap = ({ sentence }: Scan, a: Span, b: Span): string => sentence.text.slice(a.end, b.start);

/** Whether two mentions are the ends of one range. */
function spans(scan: Scan, a: Span, b: Span): boolean {
  const between = gap(scan, a, b).replace(/^ (?:de la|in the) \w+/, '');
  return TO.test(between) || (/^ (?:y|and) /.test(between) && BETWEEN.test(scan.sentence.before(a.start)));
}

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

/** The alternatives in a run of days. */
function daysOf(scan: Scan, run: DayMention[], bounded: boolean): DayMention[] {
  // A week or a month that is said once holds for every weekday or date: "martes o jueves de la semana que viene".
  const frames = run.filter(({ frame }) => frame);
  const inner = run.filter(({ frame }) => !frame);
  const [frame] = frames;
  const neighbour = frame && (run[run.indexOf(frame) - 1] ?? run[1]);
  const apart =
    frame &&
    neighbour &&
    OR.test(neighbour.start < frame.start ? gap(scan, neighbour, frame) : gap(scan, frame, neighbour));
  const framed = frame && frames.length === 1 && inner.length > 1 && !apart;
  const mentions = framed
    ? inner.map((day) => ({ ...(narrowed(day, frame) ?? day), start: day.start, end: day.end }))
    : run;

  const named: DayMention[] = [];
  for (const day of mentions) {
    const last = named.at(-1);
    const between = last ? gap(scan, last, day) : '';
    const joins =
      last &&
      !OR.test(between) &&
      !spans(scan, last, day) &&
      !(last.weekday && day.weekday && last.weekday !== day.weekday);
    const both = joins && !boundOf(scan, day) && narrowed(last, day);
    // In "el lunes de la otra semana, el 22" the date says which Monday.
    const clarifies =
      last &&
      day.date &&
      last.from === last.to &&
      !last.date &&
      /^ , (?:o sea )?(?:el|the) $/.test(between) &&
      weekdayOf(last.from) === weekdayOf(day.from);
    if (both || clarifies) named.splice(-1, 1, both || day);
    else {
      // "Jueves 5", when the 5th is a Friday, has a mistake in it.
      if (joins && (last.weekday || day.weekday) && /^ (?:, )?(?:the |dia )?$/.test(between))
        scan.unread.push({ start: last.start, end: day.end });
      named.push(day);
    }
  }

  const days: DayMention[] = [];
  for (let at = 0; at < named.length; at++) {
    const [day, next] = [named[at], named[at + 1]];
    if (!day) continue;
    const range = (from: number, to: number): number =>
      days.push({ kind: 'day', start: day.start, end: day.end, from, to: Math.max(from, to) });
    const bound = bounded ? boundOf(scan, day) : null;
    if (next && spans(scan, day, next)) {
      const from = day.weekday === weekdayOf(scan.today) ? scan.today : day.from;
      range(from, next.weekday ? onOrAfter(from, next.weekday) : next.to);
      at++;
    } else if (WEEK_OF.test(scan.sentence.before(day.start)))
      range(Math.max(mondayOf(day.from), scan.today), mondayOf(day.from) + 6);
    else if (bound === 'from') range(day.from, day.from + OPEN_END_DAYS);
    else if (bound === 'after') range(day.to + 1, day.to + OPEN_END_DAYS);
    // In Mexico "hasta el lunes" is "not until Monday". Monday itself suits both meanings.
    else if (
      bound === 'until' &&
      /-MX$/i.test(scan.locale) &&
      /hasta \w* ?$/.test(scan.sentence.before(day.start))
    )
      days.push(day);
    else if (bound) range(scan.today, bound === 'until' ? day.to : day.from - 1);
    else days.push(day);
  }
  return days;
}

/** A time's readings, the likelier first. A business is more often open at 16:00 than at 04:00. */
function readingsOf({ hour, minutes, half }: ClockMention, part?: PartMention): number[] {
  const at = (hours: number): number => (hours * 60 + minutes + END_OF_DAY) % END_OF_DAY;
  const [am, pm] = [at(hour % 12), at((hour % 12) + 12)];
  if (half === 'exact') return [at(hour)];
  if (half) return [half === 'am' && hour !== 12 ? am : pm];
  if (hour === 12) return [part && part.from >= 19 * 60 ? am : pm];
  if (!part) return hour < 8 ? [pm, am] : [am, pm];
  const distance = (time: number): number => Math.max(part.from - time, time - part.to, 0);
  return [distance(am) <= distance(pm) ? am : pm];
}

/** A time with its readings, or a stretch of hours. */
type Hours = Span & ({ times: number[] } | { from: number; to: number });

/** The alternatives in a run of times and parts of the day. */
function hoursOf(scan: Scan, run: (ClockMention | PartMention)[], bounded: boolean): Hours[] {
  const used = new Set<Mention>();
  /** The part of the day that is said with a time, or else with its neighbour: "3 o 4 de la tarde". */
  const partOf = (clock: ClockMention): PartMention | undefined => {
    const at = run.indexOf(clock);
    const own = [run[at + 1], run[at - 1]].find(
      (other) =>
        (other?.kind === 'part' &&
          !OR.test(other.start < clock.start ? gap(scan, other, clock) : gap(scan, clock, other)) &&
          !spans(scan, clock, other) &&
          !spans(scan, other, clock)) ||
        (other?.kind === 'part' && /^ a las? $/.test(gap(scan, other, clock))),
    );
    if (own?.kind === 'part') used.add(own);
    return own?.kind === 'part' ? own : undefined;
  };
  const parts = new Map(run.flatMap((one) => (one.kind === 'clock' ? [[one, partOf(one)] as const] : [])));
  const items = run.filter((one) => !used.has(one));
  const hours: Hours[] = [];
  for (let at = 0; at < items.length; at++) {
    const [item, next] = [items[at], items[at + 1]];
    if (!item) continue;
    const part = item.kind === 'clock' ? parts.get(item) : undefined;
    const times = item.kind === 'clock' ? readingsOf(item, part) : [item.from];
    const [time = 0] = times;
    const span = { start: item.start, end: Math.max(item.end, part?.end ?? 0) };
    if (next && spans(scan, { ...span, end: span.end <= next.start ? span.end : item.end }, next)) {
      const ends =
        next.kind === 'clock'
          ? readingsOf(next, parts.get(next))
          : [next.from === NOON && next.to < 15 * 60 ? NOON : next.to];
      const pairs = times
        .flatMap((from) => ends.map((to) => ({ from, to })))
        .filter(({ from, to }) => from < to);
      const range = pairs.find(({ from, to }) => to - from < NOON);
      if (range) hours.push({ start: span.start, end: next.end, ...range });
      else scan.unread.push({ start: span.start, end: next.end });
      at++;
      continue;
    }
    const bound = bounded ? boundOf(scan, span) : null;
    const shared =
      item.kind === 'clock' &&
      times.length > 1 &&
      next?.kind === 'clock' &&
      readingsOf(next, parts.get(next));
    // In "3 or 4 pm" the first is the reading nearest to the second.
    const [only] =
      shared && shared.length === 1
        ? times.toSorted((a, b) => Math.abs(a - (shared[0] ?? 0)) - Math.abs(b - (shared[0] ?? 0)))
        : [];
    const within = part && part.start < item.start ? part : { from: 0, to: END_OF_DAY };
    let found: Hours =
      item.kind === 'part'
        ? { ...span, from: item.from, to: item.to }
        : { ...span, times: only === undefined ? times : [only] };
    if (bound === 'from' || bound === 'after') {
      const from = item.kind === 'part' && bound === 'after' && item.from !== NOON ? item.to : time;
      found = { ...span, from, to: within.to > from ? within.to : END_OF_DAY };
    } else if (bound) found = { ...span, from: within.from < time ? within.from : 0, to: time || END_OF_DAY };
    const last = hours.at(-1);
    if (last && 'from' in last && 'from' in found && !/ (?:o|or|ni) /.test(gap(scan, last, found))) {
      const [from, to] = [Math.max(last.from, found.from), Math.min(last.to, found.to)];
      if (from < to) found = { ...span, ...hours.pop(), from, to };
    }
    // "A la tarde, a las 5" names one time.
    if (last && 'from' in last && 'times' in found && !OR.test(gap(scan, last, found))) {
      const inside = found.times.filter((one) => one >= last.from && one <= last.to);
      if (inside.length > 0) hours.splice(-1, 1, { ...span, times: inside });
      else hours.push(found);
    } else hours.push(found);
  }
  return hours;
}

function whenOf(day: DayMention | undefined, hours: Hours | undefined): When {
  return {
    days: day ? { from: dayText(day.from), to: dayText(day.to) } : null,
    weekday: day?.weekday ?? null,
    times: hours && 'times' in hours ? hours.times.map(clockText) : [],
    hours: hours && 'from' in hours ? { from: clockText(hours.from), to: clockText(hours.to) } : null,
  };
}

/**
 * Puts mentions together. Days and hours that are said in turn pair off ("martes a la mañana o jueves a la tarde"),
 * and a list of either shares the other ("martes o jueves a la tarde"). Unless `bounded`, "from" opens no range.
 */
export function combine(scan: Scan, mentions: Mention[], bounded = true): When[] {
  const sets: Mention[][] = [];
  for (const mention of mentions) {
    const set = sets.at(-1);
    const [first, last] = [set?.[0], set?.at(-1)];
    const isDay = mention.kind === 'day';
    const returns = first && last && (first.kind === 'day') === isDay && (last.kind === 'day') !== isDay;
    const completes =
      returns &&
      !OR.test(gap(scan, last, mention)) &&
      (mention.kind === 'day'
        ? set?.some((day) => day.kind === 'day' && narrowed(day, mention))
        : first.kind !== mention.kind);
    if (set && (!returns || completes)) set.push(mention);
    else sets.push([mention]);
  }
  return sets.flatMap((set) => {
    const days = daysOf(
      scan,
      set.filter((one) => one.kind === 'day'),
      bounded,
    );
    const hours = hoursOf(
      scan,
      set.filter((one) => one.kind !== 'day'),
      bounded,
    );
    if (days.length + hours.length === 0) return [];
    return (days.length > 0 ? days : [undefined]).flatMap((day) =>
      (hours.length > 0 ? hours : [undefined]).map((hour) => whenOf(day, hour)),
    );
  });
}
