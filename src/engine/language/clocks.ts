import { END_OF_DAY, nextDate, weekdayOf } from './calendar.js';
import { addDate } from './days.js';
import type { ClockMention, Mention, Scan } from './mention.js';
import { counts } from './noise.js';
import { oneOf, phrase, type Span } from './sentence.js';

const A_DAY = oneOf`wd\d|hoy|manana|mo\d+|viene|proximo|semana|finde`;
const IN_THE = oneOf`(?:(?:a|por|en|de|para|x) )?las?|de|en|por`;
const AFTERNOON = oneOf`${IN_THE} tarde|afternoon`;
const MORNING = oneOf`${IN_THE} manana|morning`;
const EARLY = oneOf`(?:bien |muy )?temprano|(?:a )?1th horas?|primeras horas|early|1th thing`;
const LATE = oneOf`(?:a )?ultimo hora|(?:al )?final|late|later|end of`;
const OF = `(?:, |in |the |de |- )*`;

/** The parts of the day with their hours, the narrower ones first. */
const PARTS: [RegExp, from: number, to: number][] = [
  [phrase`${EARLY} ${OF}${AFTERNOON}|${AFTERNOON} ${OF}${EARLY}|siesta`, 12, 15],
  [
    phrase`${LATE} ${OF}${AFTERNOON}|${AFTERNOON} ${OF}(?:a )?ultimo hora|tardecit[oa]|bien tarde|tarde (?:- )?noche`,
    16,
    21,
  ],
  [phrase`media tarde|mid (?:- )?afternoon`, 14, 18],
  [phrase`media manana|mid (?:- )?morning`, 9.5, 11.5],
  [phrase`${LATE} ${OF}${MORNING}`, 10, 13],
  [phrase`${EARLY} ${OF}evening`, 17, 19],
  [
    phrase`${EARLY} ${OF}(?:la manana|morning)|${EARLY} (?:a|por|en) la manana|(?:la manana|morning) ${OF}${EARLY}`,
    6,
    10,
  ],
  [
    phrase`(?<!(?:mas|muy|tan|demasiado|too|so|that|as|bit|min) )(?:temprano|early(?! (?:next|this|in|mo\d+)\b))|1th horas?|1th thing`,
    6,
    10,
  ],
  [
    phrase`ultimo (?:hora|turno del dia)|(?:final|fin) del dia|end of (?:the )?day|late in the day|last thing`,
    17,
    24,
  ],
  [phrase`(?:despues|luego) del? (?:comer|almorzar|almuerzo|la comida)|after lunch`, 13, 20],
  [phrase`antes del? (?:comer|almorzar|almuerzo|la comida)|before lunch`, 6, 13],
  [
    phrase`(?:despues|luego|salir|salida|salga) del? (?:trabajo|trabajar|laburo|curro|la oficina|la chamba)|after work`,
    17,
    24,
  ],
  [phrase`(?:despues|salida) del? (?:cole|colegio|la escuela|clases?)|after school`, 15, 20],
  [phrase`antes del? (?:trabajo|trabajar)|before (?:work|school)`, 6, 9],
  [
    phrase`mediodia|medio dia|lunch ?time|lunch(?: break| hour)?|hora del? (?:comer|almuerzo|la comida)`,
    12,
    14,
  ],
  [phrase`madrugada`, 0, 6],
  [
    phrase`
    (?<=(?:las?|esta|misma|(?:${A_DAY}|\d+) (?:por|en)) )manana|morning|matutino|(?<=(?:the|${A_DAY}|tomorrow) )am
    (?<=wd\d )manana(?! (?:a|por|en) la)
    (?<!(?:turnos?|cita|el|la|lo|dia|partir|antes|despues|hora|(?<!el )\d\S*|tarde|noche|mediodia|media|cuarto|hs|am|pm|vez|lugar|la manana|P+) )de manana(?! (?:en|a las?|(?:a|por) la)\b)`,
    6,
    12,
  ],
  [phrase`(?<=^|(?:las?|de|esta|misma|por|en|mejor|prefiero|${A_DAY}|\d+) )tarde|vespertino`, 12, 20],
  [phrase`afternoon|(?<=(?:the|${A_DAY}|tomorrow|today) )pm`, 12, 18],
  [phrase`evening`, 17, 24],
  [phrase`noche|night`, 19, 24],
];

const LATE_ARRIVAL = phrase`(?<!(?:la|de|esta) )tarde`;
const TONIGHT = phrase`tonight`;

/** Finds the parts of the day. It runs before the days, so that "la mañana" is not taken for tomorrow. */
export function findParts({ sentence, mentions, today }: Scan, late: boolean): void {
  if (late) sentence.take(LATE_ARRIVAL, '_');
  sentence.take(TONIGHT, 'D', (_, span) => {
    mentions.push({ kind: 'day', ...span, from: today, to: today });
    mentions.push({ kind: 'part', start: span.end, end: span.end, from: 17 * 60, to: END_OF_DAY });
    return true;
  });
  for (const [pattern, from, to] of PARTS)
    sentence.take(
      pattern,
      'P',
      (_, span) => mentions.push({ kind: 'part', ...span, from: from * 60, to: to * 60 }) > 0,
    );
}

const SOON = phrase`(?:en|dentro de|in) (?:(media hora|half an hour)|(\d+|una|an|one) (?:(horas?|hs|hours?)|min))`;

/** Reads "in two hours". */
export function findTimesFromNow({ sentence, mentions, today, minutes }: Scan): void {
  sentence.take(SOON, 'T', ([, half, count, hours], span) => {
    const at = minutes + (half ? 30 : (Number(count) || 1) * (hours ? 60 : 1));
    if (at > 4 * END_OF_DAY) return false;
    const day = today + Math.floor(at / END_OF_DAY);
    mentions.push({ kind: 'day', start: span.start, end: span.start, from: day, to: day });
    mentions.push({ kind: 'clock', ...span, hour: 0, minutes: at % END_OF_DAY, half: 'exact' });
    return true;
  });
}

const HOUR = oneOf`\d\d?|una|one|noon`;
const MINUTES = oneOf`5|10|15|20|25|30|35|40|45|50|55`;
const SUFFIX = `(?: (?:- )?(?:hs|horas?|oclock|en punto|ish|y pico|y algo))?(?: (am|pm))?(?: hs)?`;

/** "Quarter past 4", "ten to five", "veinte para las 5". */
const MINUTES_FIRST = phrase`(half|quarter|cuarto|${MINUTES})(?: min)? (?:(past|after)|to|until|of|(para las?|a las?))? ?(${HOUR})${SUFFIX}`;
/** An hour with whatever follows it. Its neighbours decide whether it is a time at all. */
const HOUR_FIRST = phrase`(\d\d?|una|one)(?:[:.,]?([0-5]\d)| (?:con |oh |, (?=[03]0))?(00|0\d|${MINUTES})(?! (?:de|-|/) )| y (media|cuarto|1 / 2|(?<!entre (?:las? )?\w+ y )${MINUTES})| menos (cuarto|${MINUTES}))?${SUFFIX}`;
const NOON = phrase`(?:12 )?(?:(noon)|midnight|medianoche)`;

const AT =
  /(?:^| )(?:las|a la(?= una| 1)|tipo|at|around|about|after|before|until|by|than|say|hour|eso de|como a|onda|aprox|(?<=[DP] )(?:like|como)) $/;
const AT_ONE = /(?:^| )(?:a|de|para|sobre|hasta|desde|entre|y|o|tipo) la $/;
const JOIN = oneOf`o|y|not|a|al|ni|hasta|or|and|to|until|through|-|/|,`;
const AFTER_TIME = new RegExp(`T (?:(?:de la |in the )?P+ )?${JOIN} (?:la |maybe )?$`);
const BEFORE_TIME = new RegExp(`^ ${JOIN} (?:a |las? )*T`);
const RANGE_OPENS = /(?:^| )(?:entre|between|de|desde|from) $/;
const RANGE_CLOSES = /^ (?:y|a|hasta|and|to|until|-) (?:las? )?(?:\d|T|noon)/;
/** "9 to 11" and "10 u 11", when they are all that is said. */
const LONE_PAIR = /^ (?:a|o|to|or|-) (?:1?\d|20)(?:$| [,.?D])/;
/** What may follow a lone number that is meant as a time. */
const CLOSES =
  /^(?:$| (?:[,.?]|D|por favor|please|works|is|would|sounds|me|esta|estaria|puede|va|mejor|then|instead|not|no|if|si|on|del?|el|con|with|o|or|-|to|a)(?![a-z]))/;

const minutesIn = (word = '0'): number =>
  ({ half: 30, media: 30, '1 / 2': 30, quarter: 15, cuarto: 15 })[word] ?? Number(word);
const hourIn = (word = ''): number => (word === 'noon' ? 12 : /^\d/.test(word) ? Number(word) : 1);

function addClock(scan: Scan, span: Span, word: string | undefined, minutes: number, said?: string): true {
  const hour = hourIn(word);
  let half: ClockMention['half'] = said === 'am' || said === 'pm' ? said : undefined;
  if (hour > 12 || hour === 0 || (!half && /^0[6-9]/.test(word ?? ''))) half = 'exact';
  if (hour > 23 || (hour > 12 && said === 'am')) scan.unread.push(span);
  else scan.mentions.push({ kind: 'clock', ...span, hour, minutes, ...(half && { half }) });
  return true;
}

/** Whether the words on either side make a number a time. */
function placedAsTime({ sentence, bare }: Scan, { start, end }: Span, hour: string): boolean {
  const before = sentence.rest.slice(Math.max(start - 60, 0), start);
  const after = sentence.rest.slice(end, end + 60);
  const next = /^ ([a-z]+)/.exec(after)?.[1] ?? '';
  if (hour === 'una' && /(?:\d|T) a $/.test(before) && CLOSES.test(after)) return true;
  if (
    hour === 'una' &&
    (/^ de la P/.test(after) || (RANGE_OPENS.test(before) && /^ a (?:las )?[2-9T]/.test(after)))
  )
    return true;
  if (hour === 'una') return AT_ONE.test(before) && !/^ (?:que|de(?! la P))\b/.test(after);
  if (hour === 'one' && end - start > 3) return true;
  if (hour === 'one' && (next === 'of' || !(CLOSES.test(after) || /^ (in the )?P/.test(after)))) return false;
  if (
    /^ (?:onwards?|aprox|mas o menos|or so|en a?delante|para (?:arriba|adelante))/.test(after) ||
    AFTER_TIME.test(before)
  )
    return true;
  if (counts(next) && !/(?:^| )(?:a las|at|de las|tipo|after|before|around) $/.test(before)) return false;
  if (AT.test(before) || AT_ONE.test(before) || /^ (?:de la |del |in the |at |por la |a la )P/.test(after))
    return true;
  if (/(?:para|for) $/.test(before) && /^ a las /.test(after)) return false;
  if (BEFORE_TIME.test(after)) return true;
  if (hour === 'one') return /(?:^|P |D )$/.test(before) && bare === 'time';
  if (/P $/.test(before) || /^ P/.test(after) || (RANGE_OPENS.test(before) && RANGE_CLOSES.test(after)))
    return true;
  if (/^(?:(?:maybe|quizas|tal vez|mejor|puede ser|no ,) )?$/.test(before) && LONE_PAIR.test(after))
    return true;
  if (
    /^(?:is |would |does )?$/.test(before) &&
    /^ (?:works?|is|would|ok|me (?:sirve|va|viene|queda)|esta bien|puede ser)\b/.test(after)
  )
    return true;
  if (!CLOSES.test(after)) return false;
  if (/^(?:\d+(?:,| | y )|0\d)\d\d$/.test(sentence.text.slice(start, end))) return true;
  if (/D (?:, |a |for )?$/.test(before) || /^ (?:on )?D/.test(after)) return true;
  return bare === 'time' || /(?:^| )(?:make it|do|try|mejor|so|maybe) $/.test(before) || /T $/.test(before);
}

const LONE_NUMBER = phrase`\d\d?(?:th)?(?! (?:am|pm|hs|horas|oclock|ish|en punto|y (?:media|cuarto|pico|${MINUTES})|menos|[03]0|[14]5|(?:de la|in the) P+)(?![^ ]))`;

/** Reads the numbers that their neighbours make days of the month: "jueves 12", "el 3 o 4". */
function findLoneDates(scan: Scan): void {
  const { sentence, mentions, today } = scan;
  sentence.take(LONE_NUMBER, 'D', ([word], span) => {
    const previous = mentions.find(
      (one: Mention) =>
        one.kind === 'day' &&
        /^ (?:(?:o|y|a|or|and|to|-|,) )?$/.test(sentence.rest.slice(one.end, span.start)),
    );
    const following = mentions.find(({ start }) => start === span.end + 1);
    const date = nextDate(today, Number.parseInt(word, 10));
    const isThat = (day?: Mention): boolean =>
      day?.kind === 'day' && date !== null && weekdayOf(date) === day.weekday;
    if (Number(word) > 12 && isThat(following) && !AT.test(sentence.before(span.start)))
      return addDate(scan, span, word);
    if (previous?.kind !== 'day')
      return (
        scan.bare === 'date' &&
        !AT.test(sentence.before(span.start)) &&
        !/^ (?:a|-|to) \d/.test(sentence.after(span.end)) &&
        addDate(scan, span, word)
      );
    const touching = previous.end + 1 === span.start;
    if (!previous.weekday)
      return (
        !touching &&
        previous.date !== undefined &&
        (!/, $/.test(sentence.before(span.start)) ||
          /^ (?:o|y|or|and|,) \d/.test(sentence.after(span.end))) &&
        addDate(scan, span, word)
      );
    if (!touching || /^ (?:a|-|to) \d/.test(sentence.after(span.end))) return false;
    // "Jueves 12" is a date if the 12th is a Thursday, or if it cannot be the hour.
    const timed = Number(word) > 21 || /^ (?:, )?(?:a las?|at|tipo|\d)/.test(sentence.after(span.end));
    const dated = timed || /(?:^| )el $/.test(sentence.before(previous.start));
    return (dated || isThat(previous)) && addDate(scan, span, word);
  });
}

/** Finds the times on the clock, once the days and the parts of the day have been read. */
export function findClocks(scan: Scan): void {
  const { sentence } = scan;
  sentence.take(MINUTES_FIRST, 'T', ([all, amount = '', past, spanish, hour, half], span) => {
    const linked =
      all.split(' ').length > 2 && /^\S+ (?:min )?[a-z]/.test(all) && !/^\S+ (?:una|one|noon)/.test(all);
    if (amount === 'half')
      return (past || !linked) && hour !== 'una' ? addClock(scan, span, hour, 30, half) : false;
    if (!linked || RANGE_OPENS.test(sentence.before(span.start))) return false;
    if (/^\d/.test(amount) && !past) {
      // "10 to 12" in digits is a range, and "el 10 para las 4" a date.
      const spelled =
        /^\D/.test(sentence.written(span)) || Number(amount) > 12 || (amount === '5' && hourIn(hour) <= 5);
      if (
        Number(amount) > 25 ||
        (spanish ? spanish.startsWith('a ') || /las $/.test(sentence.before(span.start)) : !spelled)
      )
        return false;
    }
    return addClock(scan, span, hour, minutesIn(amount) * (past ? 1 : -1), half);
  });
  sentence.take(NOON, 'T', ([, noon], span) => addClock(scan, span, noon ? '12' : '0', 0, noon && 'pm'));
  findLoneDates(scan);
  // Twice, since in "3 or 4 pm" it is the second time that shows the first to be one.
  for (let pass = 0; pass < 2; pass++)
    sentence.take(HOUR_FIRST, 'T', ([all, hour = '', attached, spaced, added, taken, half], span) => {
      const minutes = taken ? -minutesIn(taken) : minutesIn(attached ?? spaced ?? added);
      const duration = /^\S+ horas?$/.test(all) && hourIn(hour) < 8;
      const marked = /[:.]|[ap]m|hs|oclock|punto|ish|media|cuarto|pico|menos|horas/.test(all) && !duration;
      if (!marked && !placedAsTime(scan, span, hour)) return false;
      if (
        !marked &&
        (hourIn(hour) > 23 ||
          (attached && minutes % 5 > 0) ||
          (duration && !/las $/.test(sentence.before(span.start))))
      )
        return false;
      return addClock(scan, span, hour, minutes, half);
    });
}
