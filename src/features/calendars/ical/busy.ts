import ICAL from 'ical.js';
import { DateTime, IANAZone } from 'luxon';
import {
  CalendarError,
  calendarError,
  DAY_MS,
  isOwnEvent,
  MAX_BUSY_PERIODS,
  type Period,
  TOO_MANY_EVENTS,
  type Window,
} from '../service.js';

/** A rule is followed from its first day on. This is a daily one for 270 years, or an hourly one for 11. */
const MAX_REPEATS = 100_000;

/** Turns a time as it is written into milliseconds since 1970. */
type Clock = (time: ICAL.Time) => number;

/** The times that an iCalendar text makes busy within a window. A rule may never end, so this runs in a thread. */
export function busyPeriods(text: string, window: Window): Period[] {
  const byUid = new Map<unknown, ICAL.Component[]>();
  for (const event of calendarsIn(text).flatMap((calendar) => calendar.getAllSubcomponents('vevent'))) {
    const uid = event.getFirstPropertyValue('uid');
    if (isOwnEvent(String(uid))) continue;
    if (!byUid.has(uid)) byUid.set(uid, []);
    byUid.get(uid)?.push(event);
  }
  const periods: Period[] = [];
  for (const events of byUid.values()) {
    const changes = events.filter((event) => event.hasProperty('recurrence-id'));
    for (const event of events) {
      for (const [start, end] of periodsOf(
        event,
        event.hasProperty('recurrence-id') ? null : changes,
        window,
      ))
        if (
          start < end &&
          start < window.to &&
          end > window.from &&
          periods.push([start, end]) > MAX_BUSY_PERIODS
        )
          throw new CalendarError(TOO_MANY_EVENTS);
    }
  }
  return periods;
}

function calendarsIn(text: string): ICAL.Component[] {
  if (!/^\s*BEGIN:VCALENDAR/i.test(text))
    throw calendarError(
      'not_icalendar',
      'It gives no iCalendar file. Use the address that ends in .ics, not that of a page.',
    );
  const parsed = ICAL.parse(text.trim());
  return (typeof parsed[0] === 'string' ? [parsed] : parsed).map((one: unknown[]) => new ICAL.Component(one));
}

/** `changes` are the events that replace single occurrences of this one, or null if it is such an event itself. */
function* periodsOf(
  event: ICAL.Component,
  changes: ICAL.Component[] | null,
  window: Window,
): Generator<Period> {
  const { zone } = window;
  const own = shapeOf(event, zone);
  if (!own) return;
  if (!changes) return own.busy ? yield own.periodAt(own.start) : undefined;

  const skipped = new Set([
    ...event.getAllProperties('exdate').flatMap((exdate) => keysOf(exdate, zone)),
    ...changes.flatMap((change) => keysOf(change.getFirstProperty('recurrence-id'), zone)),
  ]);
  const onwards = changes.flatMap((change) => changeOnwards(change, zone)).sort((a, b) => a.from - b.from);
  for (const time of startsOf(event, own, window)) {
    const period = own.periodAt(time);
    if (skipped.has(period[0]) || skipped.has(dateOf(time))) continue;
    const change = onwards.findLast(({ from }) => from < period[0]);
    if (change?.shape.busy) yield change.shape.periodAt(shifted(time, change.shift));
    else if (!change && own.busy) yield period;
  }
  for (const rdate of own.busy ? event.getAllProperties('rdate') : []) {
    const clock = clockOf(rdate, zone);
    for (const value of rdate.getValues()) {
      const period: Period =
        value instanceof ICAL.Period
          ? [clock(value.start), clock(value.getEnd())]
          : own.periodAt(value, clock);
      if (!skipped.has(period[0])) yield period;
    }
  }
}

/** When an event first starts, how long each occurrence lasts, and whether it takes up time at all. */
interface Shape {
  start: ICAL.Time;
  clock: Clock;
  busy: boolean;
  periodAt(start: ICAL.Time, clock?: Clock): Period;
}

function shapeOf(event: ICAL.Component, zone: string): Shape | null {
  const [dtstart, dtend] = [event.getFirstProperty('dtstart'), event.getFirstProperty('dtend')];
  if (!dtstart) return null;
  const is = (name: string, value: string): boolean =>
    String(event.getFirstPropertyValue(name)).toUpperCase() === value;
  const [start, end]: [ICAL.Time, ICAL.Time?] = [dtstart.getValues()[0], dtend?.getValues()[0]];
  const clock = clockOf(dtstart, zone);
  const duration = event.getFirstPropertyValue('duration');
  // Days are those of the calendar, which a change of the clocks makes longer or shorter. The rest is exact.
  let [days, ms] = [0, 0];
  if (duration instanceof ICAL.Duration) {
    days = duration.weeks * 7 + duration.days;
    ms = duration.toSeconds() * 1000 - days * DAY_MS;
  } else if (start.isDate) days = Math.max(1, end ? Math.round((wallOf(end) - wallOf(start)) / DAY_MS) : 1);
  else if (end) ms = clockOf(dtend, zone)(end) - clock(start);
  return {
    start,
    clock,
    busy:
      !is('transp', 'TRANSPARENT') && !is('status', 'CANCELLED') && !is('x-microsoft-cdo-busystatus', 'FREE'),
    periodAt: (time, read = clock) => [read(time), read(days ? shifted(time, days * DAY_MS) : time) + ms],
  };
}

/** The first start, and those that its rules give near the window. */
function* startsOf(
  event: ICAL.Component,
  { start, clock, periodAt }: Shape,
  window: Window,
): Generator<ICAL.Time> {
  yield start;
  const [first, firstEnd] = periodAt(start);
  // A change for all later occurrences can move one that was outside the window into it.
  const margin = 8 * DAY_MS;
  for (const rrule of event.getAllProperties('rrule')) {
    const rule: ICAL.Recur = rrule.getValues()[0].clone();
    const { until } = rule;
    // The library would compare it with a time whose zone it may not know.
    rule.until = null;
    const isOver = (time: ICAL.Time): boolean =>
      until !== null &&
      (until.isDate
        ? dateOf(time) > dateOf(until)
        : clock(time) > (until.zone === ICAL.Timezone.utcTimezone ? wallOf(until) : clock(until)));
    const occurrences = iteratorOf(rule, start, window.to + margin);
    for (
      let time = occurrences.next();
      time && wallOf(time) < window.to + margin;
      time = occurrences.next()
    ) {
      if (until && wallOf(time) > wallOf(until) - DAY_MS && isOver(time)) break;
      const near = wallOf(time) + firstEnd - first > window.from - margin;
      if (near && wallOf(time) > wallOf(start) && !isSpilled(time, start, rule)) yield time.clone();
    }
  }
}

/**
 * The library tries one time after another until its filters pass one, which for 30 February is never. This one also
 * gives the first time past `end`, and counts the tries.
 */
function iteratorOf(rule: ICAL.Recur, start: ICAL.Time, end: number): ICAL.RecurIterator {
  const iterator = rule.iterator(start);
  const passes = iterator.check_contracting_rules.bind(iterator);
  let repeats = 0;
  iterator.check_contracting_rules = () => {
    if (++repeats <= MAX_REPEATS) return wallOf(iterator.last) >= end || passes();
    throw calendarError(
      'calendar_repeats_too_often',
      'An event that starts on {date} repeats over {maximum} times. Delete it, or make it repeat less often.',
      { date: dateOf(start), maximum: MAX_REPEATS },
    );
  };
  return iterator;
}

/** The library turns a yearly 29 February into 1 March, where the standard leaves it out. */
function isSpilled({ month, day }: ICAL.Time, start: ICAL.Time, { freq }: ICAL.Recur): boolean {
  return freq === 'YEARLY' && start.month === 2 && start.day === 29 && month === 3 && day === 1;
}

/** A change to an occurrence that holds for all later ones too. */
function changeOnwards(
  change: ICAL.Component,
  zone: string,
): { from: number; shift: number; shape: Shape }[] {
  const id = change.getFirstProperty('recurrence-id');
  const shape = shapeOf(change, zone);
  if (!shape || id?.getParameter('range') !== 'THISANDFUTURE') return [];
  const from = clockOf(id, zone)(id.getValues()[0]);
  return [{ from, shift: shape.clock(shape.start) - from, shape }];
}

/** What names the occurrences that a property lists: an instant, or a whole date. */
function keysOf(property: ICAL.Property | null, zone: string): (number | string)[] {
  const clock = clockOf(property, zone);
  return (property?.getValues() ?? []).map((time: ICAL.Time) => (time.isDate ? dateOf(time) : clock(time)));
}

/** A zone with a known name goes by today's rules, since a file's own copy of them may be old or missing. */
function clockOf(property: ICAL.Property | null, ownZone: string): Clock {
  const tzid = property?.getFirstParameter('tzid');
  const known = !tzid || IANAZone.create(tzid).isValid;
  return (time) => {
    if (time.zone === ICAL.Timezone.utcTimezone && !time.isDate) return wallOf(time);
    if (known || time.isDate) {
      const zone = (!time.isDate && tzid) || ownZone;
      return DateTime.fromMillis(wallOf(time), { zone: 'utc' })
        .setZone(zone, { keepLocalTime: true })
        .toMillis();
    }
    if (time.zone === ICAL.Timezone.localTimezone)
      throw calendarError(
        'calendar_zone_undefined',
        'It uses the time zone {zone}, and does not define it.',
        { zone: JSON.stringify(tzid.slice(0, 60)) },
      );
    return time.toUnixTime() * 1000;
  };
}

/** The time as written, counted as if it were UTC. */
function wallOf({ year, month, day, hour, minute, second }: ICAL.Time): number {
  return Date.UTC(year, month - 1, day, hour, minute, second);
}

function dateOf(time: ICAL.Time): string {
  return new Date(wallOf(time)).toISOString().slice(0, 10);
}

function shifted(time: ICAL.Time, ms: number): ICAL.Time {
  return time.clone().adjust(Math.trunc(ms / DAY_MS), 0, 0, (ms % DAY_MS) / 1000);
}
