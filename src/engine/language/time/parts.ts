import { END_OF_DAY } from '../calendar.js';
import { oneOf, phrase } from '../sentence.js';
import type { Scan } from './mention.js';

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

/**
 * Finds the parts of the day. It runs before the days, so that "la mañana" is not taken for tomorrow.
 * For somebody who is running `late`, "tarde" is not the afternoon.
 */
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
