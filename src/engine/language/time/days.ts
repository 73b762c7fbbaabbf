import { dayIn, firstOf, mondayOf, monthOf, nextDate, onOrAfter, weekdayOf } from '../calendar.js';
import { oneOf, phrase } from '../sentence.js';
import {
  addDay,
  dateAlone,
  dated,
  dayNamed,
  type Found,
  fromFocus,
  inDigits,
  month,
  namedMonth,
  numberIn,
  one,
  week,
  weekAfter,
  weekday,
  weekend,
} from './day-spans.js';
import type { Scan } from './mention.js';
import { UNIT } from './noise.js';

/** A phrase, and the days that its groups stand for. */
type Rule = [RegExp, (groups: (string | undefined)[], scan: Scan) => Found];

const DATE = oneOf`\d\d?(?:th)?|uno`;
const MONTH = oneOf`mo\d+`;
const YEAR = String.raw`(?: (?:del? |, )?(20[1-4]\d))?`;
const COUNT = oneOf`\d{1,3}|una?|un par de|an?|one|a couple(?: of)?`;
const OR_TO = oneOf`o|y|al?|ni|hasta|or|and|to|through|until|-|,`;
const COMING = oneOf`que (?:viene|entra|sigue)|proximo|siguiente|entrante`;
const NEXT_WEEK = oneOf`semana ${COMING}|(?:proximo|siguiente|otra) semana|(?:next|following|coming) week`;
const NEXT_MONTH = oneOf`mes ${COMING}|(?:proximo|siguiente|otro) mes|(?:next|following) month`;
const STRETCH = `(?:(${oneOf`
  principios?|inicios?|comienzos?|primeros(?: dias)?|mediados|mitad|fin(?:es|al|ales)?|ultimos(?: dias)?
  early|beginning|start|mid|middle|later?|end`}) (?:- |del? |of |in )?(?:la |the )?)`;
const OF_MONTH = String.raw`(?:${STRETCH}|((?:\dth|ultimo|last) (?:semana|week|quincena|half)) (?:del?|of|in) )`;
/** After a number, what shows that it is no day of the month. */
const NOT_DATE = String.raw`(?! (?:am|pm|hs|horas?|oclock|ish|y (?:media|cuarto)|menos (?:cuarto|\d+)|${UNIT})(?![^ ]))`;

/** After a low ordinal, a word that is not one of these is what it counts: "el primer horario". */
const NO_NOUN = `(?<! (?:[1-4]th|uno)(?= (?!${oneOf`
  a|al|de|del|o|y|por|en|si|no|me|con|pero|porque|tipo|como|para|esta|estaria|puede|puedo|mejor|temprano|despues|antes|gracias|wd\d
  at|of|or|and|in|on|if|is|to|for|with|but|not|as|so|i|it|this|next|around|after|before|between|from|until|through|please|thanks|instead|then|works|would|will|should|could|sounds|suits`}(?![^ ]))[a-z]))`;

/** In order: the first rule to read a word keeps it. */
const RULES: Rule[] = [
  // In digits: 2027-03-15, 15/3/27, 15/3, "el 15-3", 15.03.
  [phrase`(20\d\d) [-/] (\d\d?) [-/] (\d\d?)`, ([y, m, d], scan) => dated(scan, d, m, y)],
  [
    phrase`(\d\d?)(?: [-/] |\.)(\d\d?)(?: [-/] |\.)(20\d\d|[1-4]\d)${NOT_DATE}`,
    ([a, b, y], scan) => inDigits(scan, a, b, y),
  ],
  [phrase`(?<!(?:las|at|y) )(\d\d?) / (\d\d?)${NOT_DATE}`, ([a, b], scan) => inDigits(scan, a, b)],
  [
    phrase`(?<=(?:el|del|al|dia|on|fecha) )(\d\d?)(?: - |\.| del )(0?\d|1[0-2])${NOT_DATE}(?! de mo)`,
    ([a, b], scan) => inDigits(scan, a, b),
  ],
  [
    phrase`([012]?\d|3[01])(?: - (0\d)|\.(0[1-46-9]|1[12]))${NOT_DATE}`,
    ([a, b, dotted], scan) => inDigits(scan, a, b ?? dotted),
  ],

  // In "5 o 6 de marzo" and "March 5 or 6", one month serves both.
  [
    phrase`(?<!(?:las?|at|${MONTH}) )(${DATE})(?= (?:${OR_TO} (?:el |the )?(?:wd\d )?(${DATE}) ){1,3}(?:de |of )?(${MONTH}))`,
    ([date, other, name], scan) => numberIn(date) < numberIn(other) && dated(scan, date, name),
  ],
  [
    phrase`(?<=(${MONTH}) (${DATE}) (?!,)${OR_TO} (?:the )?)(${DATE})${NOT_DATE}(?! (?:de |of )?mo)`,
    ([name, other, date], scan) => numberIn(date) > numberIn(other) && dated(scan, date, name),
  ],
  // "15 de marzo", "March 15", "el 15 de este mes", "the last Friday of April", "el último día del mes".
  [
    phrase`(?<!(?:las|at) (?=\d+ ${MONTH} \d))(${DATE}) (?:de |of |del mes de |[-/] )?(${MONTH})${YEAR}`,
    ([d, m, y], scan) => dated(scan, d, m, y),
  ],
  [phrase`(${MONTH}) (?:the |el |- )?(${DATE})${NOT_DATE}${YEAR}`, ([m, d, y], scan) => dated(scan, d, m, y)],
  [
    phrase`(${DATE}) (?:del? |of )?(?:the )?(?:(este mes|this month|corriente)|${NEXT_MONTH})`,
    ([date, current], { today }) => one(dayIn(monthOf(today) + (current ? 0 : 1), numberIn(date))),
  ],
  [
    phrase`(\dth|ultimo|last) (wd\d) (?:del?|of|in) (?:the )?(?:(${MONTH})|(${NEXT_MONTH})|mes|este mes|(?:this )?month)`,
    ([nth = '', day, name, next], scan) => {
      const which = name ? namedMonth(scan, name) : monthOf(scan.today) + (next ? 1 : 0);
      const from = /\d/.test(nth) ? firstOf(which) + 7 * (numberIn(nth) - 1) : firstOf(which + 1) - 7;
      return one(onOrAfter(from, numberIn(day)));
    },
  ],

  [
    phrase`(?:(ultimo|last)|1th) (?:dia|day) (?:del?|of|in) (?:the )?(?:(${MONTH})|(${NEXT_MONTH})|(?:este |this )?(?:mes|month))`,
    ([last, name, next], scan) => {
      const which = name ? namedMonth(scan, name) : monthOf(scan.today) + (next || !last ? 1 : 0);
      return one(last ? firstOf(which + 1) - 1 : firstOf(which));
    },
  ],
  // "Friday week", "pasado mañana", and weeks and weekends.
  [
    phrase`(wd\d) after next|(wd\d|today|tomorrow) week(?! of)`,
    ([day, other], scan) => one(dayNamed(scan, day ?? other) + 7),
  ],
  [
    phrase`(?:pasado|pasao) manana|pasadomanana|(?:day )?after tomorrow|(?<=^|(?:o|y|para|mejor|ser|sino|entonces|pero|,) )pasado(?! (?:el|las?|de|mediodia)\b)|pasado(?= (?:(?:a|por|en) la P|a las? \d))`,
    (_, { today }) => one(today + 2),
  ],
  [phrase`week after next|semana despues de la (?:proximo|que viene)`, (_, scan) => week(scan, 2)],
  [
    phrase`(?:finde|fin de semana) ${COMING}|(?:proximo|next) (?:finde|fin de semana)`,
    (_, scan) => weekend(scan, weekdayOf(scan.today) > 5 ? 1 : 0),
  ],
  [phrase`otro (?:finde|fin de semana)`, (_, scan) => weekend(scan, 1)],
  [phrase`finde|fin(?:es)? de semana|week end|este fin(?! de)`, (_, scan) => weekend(scan, 0)],
  [
    phrase`${STRETCH}?(?:${NEXT_WEEK}|(?<=la )(?:que viene|proximo)(?=$| [,.?]| si\b))`,
    ([stretch], scan) => week(scan, 1, stretch),
  ],
  [
    phrase`${STRETCH}?(?:esta (?:misma )?semana|this week)|${STRETCH}(?:semana|week)|(?:(?:resto|transcurso|queda|dentro) de la|rest of the) (?:semana|week)|en la semana(?! del?\b)`,
    ([stretch, other], scan) => week(scan, 0, stretch ?? other),
  ],
  [
    phrase`entre ?semana|dias? (?:de semana|habil(?:es)?|laborables?)|weekdays?|during the week|durante la semana`,
    (_, { today }) => {
      const monday = mondayOf(today + 2);
      return { from: Math.max(monday, today), to: monday + 4, frame: 'week' };
    },
  ],
  // Months and their parts. A month alone needs a word before it, since it may be a name.
  [
    phrase`${OF_MONTH}(${MONTH})|(?<=^|(?:en|para|de|durante|hasta|in|for|during|until|next|this|o|or) )(${MONTH})(?! (?:del? |of )?(?:19|20[01])\d)`,
    ([stretch, weeks, name, alone], scan) => month(scan, namedMonth(scan, name ?? alone), stretch ?? weeks),
  ],
  [
    phrase`${OF_MONTH}?${NEXT_MONTH}`,
    ([stretch, weeks], scan) => month(scan, monthOf(scan.today) + 1, stretch ?? weeks),
  ],
  [
    phrase`${OF_MONTH}(?:este |this )?(?:mes|month)|este mes|this month`,
    ([stretch, weeks], scan) => month(scan, monthOf(scan.today), stretch ?? weeks, 1),
  ],

  // A weekday is the next one after today. Only "este viernes" can be today.
  [phrase`(?:otro|following) (wd\d)`, ([day], { today }) => one(mondayOf(today) + 6 + numberIn(day))],
  [phrase`(?:este|this) (?:mismo )?(wd\d)(?! ${COMING})`, ([day], scan) => weekday(day, scan.today)],
  [
    phrase`(?:proximo|siguiente|next|(?:this )?(?:up)?coming) (wd\d)|(wd\d) (?:${COMING}|next|coming)`,
    ([day, other], scan) => weekday(day ?? other, scan.today + 1),
  ],
  [
    phrase`(wd\d)`,
    ([day], scan) =>
      weekday(day, scan.offered.find((one) => weekdayOf(one) === numberIn(day)) ?? scan.today + 1),
  ],
  [
    phrase`hoy(?: mismo)?|today|(?:esta(?: misma)?|this(?: very)?)(?= P)|ahora mismo|ya mismo`,
    (_, { today }) => one(today),
  ],
  [phrase`manana|tomorrow`, (_, { today }) => one(today + 1)],
  // Counted from a day already named: "ese día", "the day after", "este viernes no, el otro".
  [
    phrase`(?<=the )week after(?=$| [,.?]| (?:that|same|instead|please|at|if)\b)`,
    (_, scan) => weekAfter(scan, scan.focus),
  ],
  [phrase`(?:ese(?: mismo)?|mismo) dia|(?:that|same) day`, (_, scan) => fromFocus(scan, 0)],
  [
    phrase`dia (?:siguiente|despues)(?! del?\b)|siguiente dia|al otro dia|(?:next|following) day|day after`,
    (_, scan) => fromFocus(scan, 1),
  ],
  [phrase`dia (?:anterior|antes)(?! del?\b)|day before|previous day`, (_, scan) => fromFocus(scan, -1)],
  [phrase`(?<=la )(?:otra|siguiente)(?=$| [,.?]| si\b)|week after`, (_, scan) => weekAfter(scan, null)],
  [
    phrase`(?<=el )(?:otro|${COMING})(?=$| [,.?]| si\b)|one after|(?:next|following) one`,
    (_, { mentions }) => {
      const named = mentions.findLast((mention) => mention.kind === 'day' && mention.weekday);
      return named?.kind === 'day' && one(named.from + 7);
    },
  ],
  [phrase`navidad|christmas(?: day)?`, (_, { today }) => one(nextDate(today, 25, 12))],

  // "El 15" and "the 15th", unless what follows makes it "el 10 de descuento" or "the 2nd one".
  [
    phrase`(?<=(?:el|del|al|dias?|the|fecha|este|proximo|D+ (?:, )?que es) )(${DATE})${NOT_DATE}(?<!(?:el|del|al) [2-9]th)${NO_NOUN}(?! (?:por ciento|(?:de|of) (?!la\b|the\b|preferencia|ser\b|nuevo|ahi|una\b)[a-z]+|one|option|opcion|(?<=1th )que|turno|horario|slot|available|appointment|opening|floor|piso|disponible|libre|hueco)\b)`,
    ([date], scan) => dateAlone(scan, date),
  ],
  [
    phrase`(?<=(?:D+|on|for|of|commencing|starting) )(\d\d?th)|(\d\dth)`,
    ([date, other], scan) => dateAlone(scan, date ?? other),
  ],
];

/** "De hoy en ocho" is in a week, and so is "a week on Friday" from then. */
const COUNTED: Rule[] = [
  [
    phrase`(?:de )?(hoy|manana|wd\d) en (8|15)(?: dias)?`,
    ([base, count], scan) => one(dayNamed(scan, base) + (count === '8' ? 7 : 14)),
  ],
  [
    phrase`(${COUNT}) (?:(weeks?|fortnight)|days?) (?:from |on |after )?(?:this )?(today|now|tomorrow|wd\d)`,
    ([count, weeks, base], scan) =>
      one(dayNamed(scan, base) + numberIn(count) * (weeks === 'fortnight' ? 14 : weeks ? 7 : 1)),
  ],
];

const FROM_NOW = phrase`(?:(en los proximo|within|in the next|over the next)|en|dentro de|de (?:aca|aqui|hoy) (?:a|en)|in) (?:unos |unas |about |like )?(${COUNT}) (dias?|days?|semanas?|weeks?|mes(?:es)?|months?|fortnight)(?: time)?`;

/** Reads "in 3 days". It runs before measures are hidden, since its number is one too. */
export function findDaysFromNow(scan: Scan): void {
  const { sentence, today } = scan;
  apply(scan, COUNTED);
  sentence.take(FROM_NOW, 'D', ([, within, count, unit = ''], span) => {
    const date = today - firstOf(monthOf(today)) + 1;
    const later = monthOf(today) + numberIn(count);
    const length = /^d/.test(unit) ? 1 : unit === 'fortnight' ? 14 : 7;
    const day = /^m/.test(unit)
      ? (dayIn(later, date) ?? firstOf(later + 1) - 1)
      : today + numberIn(count) * length;
    return addDay(scan, span, {
      from: within ? today : day,
      to: day,
      ...((length > 1 || count === '15') && { frame: 'week' }),
    });
  });
}

function apply(scan: Scan, rules: Rule[]): void {
  for (const [pattern, read] of rules)
    scan.sentence.take(pattern, 'D', (match, span) => addDay(scan, span, read(match.slice(1), scan)));
}

/** Finds the days that a message names in so many words. */
export function findDays(scan: Scan): void {
  apply(scan, RULES);
}
