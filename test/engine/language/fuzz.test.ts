// FUZZ_RUNS=1000000 FUZZ_SEED=7 runs it for longer, on other cases.
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { MAX_READ, read } from '../../../src/engine/language/read.js';
import { CLINIC } from './summary.js';

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 20), numRuns: Number(process.env.FUZZ_RUNS ?? 3000) };

const WORDS =
  `hoy mañana pasado ayer anoche lunes martes miércoles viernes sábado domingo finde semana semanas mes meses
  año años día días hora horas minutos quincena enero febrero feb abril diciembre dic el la las los de del a al en para
  por y o no ni menos hasta desde entre antes después dentro hace próximo próxima que viene este esta ese otro primer
  primero último segundo fin principios mediados media cuarto punto mediodía medianoche madrugada tarde noche temprano
  una dos doce quince veinte treinta cien mil puedo cambiar cancelar tengo turno today tomorrow yesterday tonight monday
  tue friday sunday weekend week weeks month months year day days hour hours minutes fortnight january february may dec
  the at on in of from to till between and or not before after next last this first second end half quarter past noon
  midnight morning evening night early late one twelve thirty hundred am pm a.m. hs h o'clock can't move ago`.split(
    /\s+/,
  );

const edge = fc.constantFrom(
  ...'0 00 1 12 13 23 24 25 28 29 30 31 32 59 60 99 100 365 1900 1969 2028 2100 9999'.split(' '),
);
const figure = fc.oneof(
  edge,
  fc.nat(31).map(String),
  fc.nat(99_999).map(String),
  fc.bigInt(0n, 10n ** 22n).map(String),
);
const joined = fc
  .tuple(fc.array(fc.oneof(edge, figure), { minLength: 2, maxLength: 3 }), fc.constantFrom(...'/-.:,h'))
  .map(([figures, mark]) => figures.join(mark));
const suffixed = fc
  .tuple(
    fc.oneof(figure, joined),
    fc.constantFrom('am', 'pm', 'hs', 'h', 'th', 'st', 'º', 'ro', 'ish', 'min'),
  )
  .map((parts) => parts.join(''));
/** Phrases that the grammar knows, with any figure in them. Words in a random order seldom make one. */
const phrase = fc
  .tuple(
    fc.constantFrom(
      ...`en # días|en # semanas|dentro de # meses|en # horas|en # minutos|hace # días|el # de febrero de #|del # al #|a las # y #
      |a las # menos #|de # a #|antes de las #|después de las #|la semana del #|in # days|in # months|in # hours|# to #|# past #
      |february # #|the #th|between # and #|after #|before #|# weeks from friday|# days after the #th|until #
      |no puedo antes de las #|no puedo después de las #|can't before #`.split(/\s*\|/),
    ),
    fc.array(fc.oneof(figure, joined), { minLength: 2, maxLength: 2 }),
  )
  .map(([words, figures]) => words.replace('#', figures[0]).replace('#', figures[1]));
const piece = fc.oneof(
  { arbitrary: fc.constantFrom(...WORDS), weight: 8 },
  { arbitrary: phrase, weight: 3 },
  figure,
  joined,
  suffixed,
  fc.constantFrom(...'/-:.,?\n'),
  fc.string({ unit: 'binary', maxLength: 2 }),
);
const message = fc
  .tuple(fc.array(piece, { minLength: 1, maxLength: 10 }), fc.constantFrom(' ', ' ', ' ', ''))
  .map(([pieces, gap]) => pieces.join(gap));

const date = fc.date({ min: new Date('2024-01-01'), max: new Date('2040-01-01'), noInvalidDate: true });
const context = fc.record({
  now: fc.oneof(
    date,
    fc.constantFrom(
      ...['2028-02-29T23:59Z', '2027-12-31T23:30Z', '2027-01-31T00:00Z'].map((iso) => new Date(iso)),
    ),
  ),
  timezone: fc.constantFrom(
    'UTC',
    'Europe/Madrid',
    'America/Santiago',
    'Pacific/Kiritimati',
    'Asia/Kathmandu',
  ),
  locale: fc.constantFrom('es-AR', 'es-MX', 'es-ES', 'en-US', 'en-GB'),
  expects: fc.constantFrom(undefined, 'date', 'time', 'number', 'yes_no'),
  focus: fc.option(
    date.map((day) => day.toISOString().slice(0, 10)),
    { nil: undefined },
  ),
  offered: fc.subarray([{ day: '2028-02-29', time: '23:45' }, { day: '2027-12-31' }]),
});

const CLOCK = /^([01]\d|2[0-3]):[0-5]\d$/;
const isDay = (day) => /^\d{4}-\d\d-\d\d$/.test(day) && DateTime.fromISO(day, { zone: 'utc' }).isValid;

function isReal({ days, weekday, times, hours }) {
  return (
    (!days || (isDay(days.from) && isDay(days.to) && days.from <= days.to)) &&
    (weekday === null || (weekday >= 1 && weekday <= 7)) &&
    times.every((time) => CLOCK.test(time)) &&
    (!hours ||
      (CLOCK.test(hours.from) && (CLOCK.test(hours.to) || hours.to === '24:00') && hours.from < hours.to))
  );
}

test('whatever is typed, the reader does not throw, and gives only real days and times', {
  timeout: 90_000 + RUNS.numRuns * 10,
}, () => {
  let dated = 0;
  fc.assert(
    fc.property(message, context, (text, given) => {
      const { when, not, old } = read(text, { ...CLINIC, ...given });
      const all = [...when, ...not, ...old];
      if (all.length > 0) dated++;
      expect(all.filter((one) => !isReal(one))).toEqual([]);
    }),
    RUNS,
  );
  expect(dated, 'The cases must reach the grammar').toBeGreaterThan(RUNS.numRuns / 3);
});

/** The least processor time of a few readings, which other work on the machine does not add to. */
function cost(text, given) {
  const tries = [1, 2, 3].map(() => {
    const before = process.cpuUsage();
    read(text, { ...CLINIC, ...given });
    const { user, system } = process.cpuUsage(before);
    return user + system;
  });
  return Math.min(...tries);
}

test('its work grows in step with a text that repeats itself, and not at all past what it reads', {
  timeout: 90_000 + RUNS.numRuns * 10,
}, () => {
  // Eight times the text would cost 64 times as much if the work were quadratic.
  const [FACTOR, ALLOWED, NOISE_MICROSECONDS] = [8, 24, 5000];
  const unit = fc.tuple(fc.array(piece, { minLength: 1, maxLength: 3 }), fc.constantFrom(' ', ''));
  fc.assert(
    fc.property(unit, context, ([pieces, gap], given) => {
      const costAt = (length) => cost(''.padEnd(length, pieces.join(gap) + gap || ' '), given);
      const allowed = ALLOWED * costAt(MAX_READ / FACTOR) + NOISE_MICROSECONDS;
      expect(costAt(MAX_READ)).toBeLessThan(allowed);
      expect(costAt(16_384)).toBeLessThan(allowed);
    }),
    { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 30) },
  );
});
