// Generators of messages made of the date grammar's words, and of the settings that they are read in.
import fc from 'fast-check';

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
export const message = fc
  .tuple(fc.array(piece, { minLength: 1, maxLength: 10 }), fc.constantFrom(' ', ' ', ' ', ''))
  .map(([pieces, gap]) => pieces.join(gap));
/** A short text to fill a long message with. */
export const repeated = fc
  .tuple(fc.array(piece, { minLength: 1, maxLength: 3 }), fc.constantFrom(' ', ''))
  .map(([pieces, gap]) => pieces.join(gap) + gap || ' ');

const date = fc.date({ min: new Date('2024-01-01'), max: new Date('2040-01-01'), noInvalidDate: true });
export const context = fc.record({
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
