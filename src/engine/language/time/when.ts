import { clockText, dayText } from '../calendar.js';
import type { Reading, Want, When } from '../reading.js';
import { dropBackground } from './background.js';
import { daysOf, narrowed } from './combine-days.js';
import { type Hours, hoursOf } from './combine-hours.js';
import { markExisting } from './existing.js';
import { type Group, groupsOf } from './groups.js';
import { gap, isStartOf, OR } from './links.js';
import { type DayMention, isHabit, type Mention, type Scan } from './mention.js';
import { markRefused } from './refusals.js';

/** The most alternatives that a reading holds of each kind. */
const MAX_WHENS = 20;

function whenOf(day: DayMention | undefined, hours: Hours | undefined): When {
  return {
    days: day ? { from: dayText(day.from), to: dayText(day.to) } : null,
    weekday: day?.weekday ?? null,
    ...(day?.weekdays && { weekdays: day.weekdays }),
    times: hours && 'times' in hours ? hours.times.map(clockText) : [],
    hours: hours && 'from' in hours ? { from: clockText(hours.from), to: clockText(hours.to) } : null,
  };
}

/** Whether a mention begins another alternative, as the second day of "martes a las 4 o jueves a las 5" does. */
function startsAnother(scan: Scan, set: Mention[], mention: Mention): boolean {
  const [first, last] = [set[0], set.at(-1)];
  const isDay = mention.kind === 'day';
  if (!first || !last || (first.kind === 'day') !== isDay || (last.kind === 'day') === isDay) return false;
  if (OR.test(gap(scan, last, mention))) return true;
  if (isStartOf(scan, set, mention)) return false;
  return isDay
    ? !set.some((day) => day.kind === 'day' && narrowed(day, mention))
    : first.kind === mention.kind;
}

/** Whether a day and a part of the day are refused each on its own: "not Monday, and no mornings". */
function refusedApart(scan: Scan, set: Mention[], mention: Mention): boolean {
  const last = set.at(-1);
  const part = [last, mention].find((one) => one?.kind === 'part');
  if (!last || !part || (last.kind === 'day') === (mention.kind === 'day')) return false;
  const between = gap(scan, last, mention);
  return / (?:y|and) /.test(between) || (isHabit(scan, part) && / (?:[,.]|o|or|ni|nor) /.test(between));
}

/**
 * Puts the mentions of one role together. Days and hours that are said in turn pair off, and a list of either
 * shares the other: "martes o jueves a la tarde".
 */
function combine(scan: Scan, groups: Group[], role: Group['role']): When[] {
  const sets: Mention[][] = [];
  for (const mention of groups.flatMap((group) => (group.role === role ? group.mentions : []))) {
    const set = sets.at(-1);
    const isApart = set && role === 'not' && refusedApart(scan, set, mention);
    if (set && !isApart && !startsAnother(scan, set, mention)) set.push(mention);
    else sets.push([mention]);
  }
  const orNone = <Item>(items: Item[]): (Item | undefined)[] =>
    items.length > 0 ? items.slice(0, MAX_WHENS) : [undefined];
  const whens = sets.flatMap((set) => {
    const days = daysOf(
      scan,
      set.filter((one) => one.kind === 'day'),
      role !== 'old',
    );
    const hours = hoursOf(
      scan,
      set.filter((one) => one.kind !== 'day'),
      role !== 'old',
    );
    return days.length + hours.length === 0
      ? []
      : orNone(days).flatMap((day) => orNone(hours).map((hour) => whenOf(day, hour)));
  });
  return [...new Map(whens.map((when) => [JSON.stringify(when), when])).values()].slice(0, MAX_WHENS);
}

const hasHours = ({ hours, times }: When): boolean => hours !== null || times.length > 0;

/** What a refusal adds to the times that would do. */
function completed(when: When[], not: When[]): Pick<Reading, 'when' | 'not'> {
  const [refused] = not;
  if (!refused || !hasHours(refused)) return { when, not };
  const { days, weekday, weekdays, hours } = refused;
  // In "mañana a las 10 no puedo, a las 11 sí", the day stands.
  if (days)
    return {
      when: when.some((one) => one.days) ? when : when.map((one) => ({ ...one, days, weekday, weekdays })),
      not,
    };
  // "No puedo antes de las 5" says when they can.
  if (hours?.from !== '00:00' || hours.to === '24:00' || not.length > 1 || when.some(hasHours))
    return { when, not };
  const later = { from: hours.to, to: '24:00' };
  return { when: (when.length > 0 ? when : [refused]).map((one) => ({ ...one, hours: later })), not: [] };
}

/** Sorts what was found into the times that would do, those that would not, and that of an existing booking. */
export function readWhen(scan: Scan, wants: Want[]): Pick<Reading, 'when' | 'not' | 'old'> {
  const groups = groupsOf(scan, wants.includes('move'));
  markRefused(groups);
  markExisting(groups, wants);
  dropBackground(scan, groups);
  return {
    ...completed(combine(scan, groups, 'when'), combine(scan, groups, 'not')),
    old: combine(scan, groups, 'old'),
  };
}
