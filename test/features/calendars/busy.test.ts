import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { busyPeriods } from '../../../src/features/calendars/ical/busy.js';
import { calendar, event } from './ical.js';

const ZONE = 'Europe/Madrid';
const local = (text) => DateTime.fromISO(text, { zone: ZONE });

/** In Madrid, whose clocks go forward on 28 March 2027 and back on 31 October. */
function busy(parts, from = '2027-03-01', to = '2027-04-10') {
  const window = { from: local(from).toMillis(), to: local(to).toMillis(), zone: ZONE };
  return busyPeriods(calendar(...parts), window)
    .sort(([one], [other]) => one - other)
    .map((period) =>
      period.map((ms) => DateTime.fromMillis(ms, { zone: ZONE }).toFormat('MM-dd HH:mm')).join(' to '),
    );
}

const at = (name, time, zone = ZONE) => `${name};TZID=${zone}:${time}`;
const weekly = (...lines) =>
  event('w', at('DTSTART', '20270315T100000'), at('DTEND', '20270315T110000'), ...lines);
const hourOn = (...days) => days.map((day) => `${day} 10:00 to ${day} 11:00`);
const OUTLOOK_ZONE = `BEGIN:VTIMEZONE|TZID:Eastern Standard Time
  |BEGIN:STANDARD|DTSTART:16010101T020000|TZOFFSETFROM:-0400|TZOFFSETTO:-0500|RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11|END:STANDARD
  |BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:-0500|TZOFFSETTO:-0400|RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3|END:DAYLIGHT
  |END:VTIMEZONE`.split(/\s*\|/);

test.for([
  [
    'keeps its hour across a change of the clocks',
    [weekly('RRULE:FREQ=WEEKLY')],
    hourOn('03-15', '03-22', '03-29', '04-05'),
  ],
  ['ends with its count', [weekly('RRULE:FREQ=WEEKLY;COUNT=2')], hourOn('03-15', '03-22')],
  [
    'includes an end that is given in UTC',
    [weekly('RRULE:FREQ=WEEKLY;UNTIL=20270329T080000Z')],
    hourOn('03-15', '03-22', '03-29'),
  ],
  [
    'stops a second before that',
    [weekly('RRULE:FREQ=WEEKLY;UNTIL=20270329T075959Z')],
    hourOn('03-15', '03-22'),
  ],
  ['includes an end that is a date', [weekly('RRULE:FREQ=WEEKLY;UNTIL=20270322')], hourOn('03-15', '03-22')],
  [
    'leaves out exceptions however they are written',
    [
      weekly(
        'RRULE:FREQ=WEEKLY',
        at('EXDATE', '20270315T100000'),
        'EXDATE:20270329T080000Z',
        'EXDATE;VALUE=DATE:20270405',
      ),
    ],
    hourOn('03-22'),
  ],
  [
    'has its added dates',
    [weekly(at('RDATE', '20270317T100000'), 'RDATE;VALUE=PERIOD:20270318T090000Z/PT1H')],
    hourOn('03-15', '03-17', '03-18'),
  ],
  [
    'has one occurrence moved and one cancelled, which leaves another series alone',
    [
      event('w', 'RECURRENCE-ID:20270322T090000Z', at('DTSTART', '20270323T100000'), 'DURATION:PT1H'),
      weekly('RRULE:FREQ=WEEKLY;COUNT=3'),
      event(
        'w',
        at('RECURRENCE-ID', '20270329T100000'),
        at('DTSTART', '20270329T100000'),
        'DURATION:PT1H',
        'STATUS:CANCELLED',
      ),
      event('other', at('DTSTART', '20270322T100000'), 'DURATION:PT1H', 'RRULE:FREQ=DAILY;COUNT=1'),
    ],
    hourOn('03-15', '03-22', '03-23'),
  ],
  [
    'is moved from one occurrence onwards',
    [
      weekly('RRULE:FREQ=WEEKLY;COUNT=3'),
      event(
        'w',
        at('RECURRENCE-ID;RANGE=THISANDFUTURE', '20270322T100000'),
        at('DTSTART', '20270324T100000'),
        'DURATION:PT1H',
      ),
    ],
    hourOn('03-15', '03-24', '03-31'),
  ],
  [
    'began years ago',
    [event('old', at('DTSTART', '20090131T100000'), 'DURATION:PT1H', 'RRULE:FREQ=MONTHLY')],
    hourOn('03-31'),
  ],
  [
    'falls on 29 February, which this year lacks',
    [event('leap', at('DTSTART', '20240229T100000'), 'DURATION:PT1H', 'RRULE:FREQ=YEARLY')],
    [],
  ],
  [
    "lasts all day in the resource's zone, on a day of 23 hours too",
    [
      event('d', 'DTSTART;VALUE=DATE:20270321', 'RRULE:FREQ=WEEKLY;COUNT=2'),
      event('e', 'DTSTART;VALUE=DATE:20270220', 'DTEND;VALUE=DATE:20270303'),
    ],
    ['02-20 00:00 to 03-03 00:00', '03-21 00:00 to 03-22 00:00', '03-28 00:00 to 03-29 00:00'],
  ],
  [
    "names no zone, and so is in the resource's",
    [event('f', 'DTSTART:20270315T100000', 'DTEND:20270315T110000')],
    hourOn('03-15'),
  ],
  [
    'is in a zone that the file names and does not define',
    [event('m', at('DTSTART', '20270315T030000', 'America/Mexico_City'), 'DTEND:20270315T100000Z')],
    hourOn('03-15'),
  ],
  [
    "is in one of Outlook's zones, whose clocks change on another day",
    [
      OUTLOOK_ZONE,
      event(
        'o',
        at('DTSTART', '20270308T040000', 'Eastern Standard Time'),
        'DURATION:PT1H',
        'RRULE:FREQ=WEEKLY;COUNT=2',
      ),
    ],
    [...hourOn('03-08'), '03-15 09:00 to 03-15 10:00'],
  ],
  ['is transparent', [weekly('TRANSP:TRANSPARENT')], []],
  ['is shown as free by Outlook', [weekly('X-MICROSOFT-CDO-BUSYSTATUS:FREE')], []],
  ['is tentative', [weekly('STATUS:TENTATIVE')], hourOn('03-15')],
  [
    "is Turno's own",
    [event(`turno${'a1'.repeat(20)}@google.com`, at('DTSTART', '20270315T100000'), 'DURATION:PT1H')],
    [],
  ],
])('an event that %s', ([, parts, expected]) => expect(busy(parts)).toEqual(expected));

test('what cannot be read is an error, and never an empty calendar', () => {
  const window = { from: 0, to: Date.UTC(2030, 0), zone: ZONE };
  for (const text of ['', '<html>Sign in</html>'])
    expect(() => busyPeriods(text, window)).toThrow('no iCalendar file');
  expect(() => busyPeriods(calendar(weekly()).slice(0, -30), window)).toThrow();
  expect(() => busy([event('z', at('DTSTART', '20270315T100000', 'Office time'), 'DURATION:PT1H')])).toThrow(
    '"Office time"',
  );
});

test('a daily or weekly rule gives what stepping through the days gives', () => {
  const DAYS = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU'];
  const series = fc.record({
    zone: fc.constantFrom(ZONE, 'America/Santiago', 'America/New_York', 'Australia/Lord_Howe'),
    offset: fc.integer({ min: 0, max: 80 }),
    hour: fc.integer({ min: 4, max: 22 }),
    interval: fc.integer({ min: 1, max: 3 }),
    also: fc.option(fc.subarray(DAYS)),
    skip: fc.integer({ min: 0, max: 20 }),
  });
  const agrees = ({ zone, offset, hour, interval, also, skip }) => {
    const start = DateTime.fromObject({ year: 2027, month: 1, day: 1, hour }, { zone }).plus({
      days: offset,
    });
    const days = also && [...new Set([DAYS[start.weekday - 1], ...also])];
    const all = Array.from({ length: 110 }, (_, after) => after)
      .filter((after) =>
        days
          ? Math.floor((after + start.weekday - 1) / 7) % interval === 0 &&
            days.includes(DAYS[(after + start.weekday - 1) % 7])
          : after % interval === 0,
      )
      .map((after) => start.plus({ days: after }));
    const exdate = all[skip % all.length];
    const window = { from: local('2027-03-10').toMillis(), to: local('2027-04-10').toMillis(), zone: ZONE };
    const lines = [
      at('DTSTART', start.toFormat("yyyyMMdd'T'HHmmss"), zone),
      'DURATION:PT90M',
      `RRULE:FREQ=${days ? `WEEKLY;BYDAY=${days}` : 'DAILY'};INTERVAL=${interval}`,
      `EXDATE:${exdate.toUTC().toFormat("yyyyMMdd'T'HHmmss'Z'")}`,
    ];
    const expected = all
      .filter((time) => time !== exdate)
      .map((time) => [time.toMillis(), time.toMillis() + 90 * 60_000])
      .filter(([from, to]) => to > window.from && from < window.to);
    expect(busyPeriods(calendar(event('p', ...lines)), window)).toEqual(expected);
  };
  fc.assert(fc.property(series, agrees), { seed: 15, numRuns: 80 });
});
