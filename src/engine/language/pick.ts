import { textKey } from '../text.js';
import { findNamed } from './named.js';
import { fits, type Offer, type Reading, type When } from './reading.js';
import { has, oneOf, phrase, type Sentence } from './sentence.js';

const NONE = phrase`
  ningun[oa]|ningun (?:horario|dia|turno)|no me (?:sirven|vienen|van|quedan|convienen|cuadran|funcionan|acomodan)|(?:esos|esas|estos) (?:horarios |dias |horas )?no|no puedo (?:en |a )?(?:esos|esas)
  none|neither|(?:those|these) (?:times )?(?:dont|do not|wont)|cant (?:do|make) (?:any|those|these|either)|nothing (?:there )?(?:works|suits)`;

const FRAME = oneOf`
  [,.#*]|si|ok|dale|vale|bueno|va|mejor|entonces|pues|me|quedo|con|quiero|prefiero|elijo|tomo|dame|sirve|viene|queda|bien|esta|perfecto|por favor|gracias|el|la|opcion|numero|turno|horario|de la lista|porfa|creo que|seria|^no ,|cancel\w*|anula\w*|cambia\w*|mover
  yes|sure|ill|i|id|will|take|like|want|prefer|go|with|for|lets|do|the|option|number|slot|please|thanks|thank you|works|is|fine|good|great|sounds|actually|move|reschedule`;
const ONLY_A_NUMBER = new RegExp(
  `^(?:${FRAME} )*(\\d\\d?|uno|one|una(?= |$)(?<=(?:^|opcion )una)|[a-h](?=$| [,.])(?<=(?:^|opcion |option |la )[b-h]|(?:^|opcion |option )a))(?: ${FRAME})*$`,
  'd',
);
const SUITS = /^ (?:works|is|sounds|me|esta)\b/;
/** Two places are no pick, and no two times either. */
const EITHER = phrase`^(?:el |la )?(\d) (?:o|or|y|and) (?:el |la )?(\d)$`;
const NUMBERED = phrase`(?:opcion|option|numero|number|#) (?:numero |number |# )?(\d\d?|uno|one)`;
const ORDINAL = phrase`
  (\d\d?th|(?<=el )cuarto)(?! (?:de (?!la lista|los|las|esos)|of (?!th[eo]se|them)|mo\d+|wd\d|horas?|thing|semana|week|quincena|to last|last|que (?:tengas|haya|tenga)|available|disponible|libre))(?: (?:one|option|opcion))?
  (penultim[oa]|anteultim[oa]|2th (?:to )?last)(?: one)?|(ultimo|(?<=^|the )last|latest one)(?! (?:hora|wd\d|semana|week|dia|day|time|vez|name))(?: one)?|(del medio|de en ?medio|middle one)`;

/** The place in a list that a message names, from 0. It masks the words, so that "el 2" is not also a date. */
export function readPlace(sentence: Sentence, offered: readonly Offer[]): number | null {
  const places = new Set<number>();
  const accept = (place: number): boolean =>
    place >= 0 && place < offered.length && Boolean(places.add(place));
  const placeOf = (word: string): number =>
    (word === 'cuarto'
      ? 4
      : /^[a-h]$/.test(word)
        ? word.charCodeAt(0) - 96
        : Number.parseInt(word, 10) || (/^\d/.test(word) ? 0 : 1)) - 1;
  /** "El 3" and "the 3rd" are dates when one of the days in the list is the 3rd. */
  const isDate = (word: string, start: number): boolean =>
    /(?:^| )(?:el|the) $/.test(sentence.before(start)) &&
    /^\d/.test(sentence.tokens.find((token) => token.start === start)?.plain ?? '') &&
    offered.some(({ day }) => Number(day?.slice(8)) === Number.parseInt(word, 10));

  sentence.take(EITHER, '_', ([, one = '', other = '']) =>
    [one, other].every((word) => Number(word) <= offered.length),
  );
  sentence.take(NUMBERED, '_', ([, word = '']) => accept(placeOf(word)));
  const [start, end] = ONLY_A_NUMBER.exec(sentence.rest)?.indices?.[1] ?? [];
  if (start !== undefined && end !== undefined) {
    const word = sentence.text.slice(start, end);
    // "4 works" is 16:00 when the list has that time.
    const isHour =
      start === 0 &&
      SUITS.test(sentence.after(end)) &&
      offered.some(({ time }) => time === `${Number(word) + 12}:00`);
    if (!isDate(word, start) && !isHour && accept(placeOf(word))) sentence.cover({ start, end }, '_');
  }
  sentence.take(ORDINAL, '_', ([all, nth, secondLast, last], span) => {
    const before = sentence.before(span.start);
    if (/\b(?:mo\d+|wd\d|on|lo) (?:the )?$/.test(before)) return false;
    // One that is refused is masked, and not picked.
    if (
      /\b(?:no|not|menos|except) (?:el |la |the )?$/.test(before) ||
      /^ no\b/.test(sentence.after(span.end))
    )
      return true;
    if (nth) return (all !== nth || !isDate(nth, span.start)) && accept(placeOf(nth));
    return accept(
      secondLast ? offered.length - 2 : last ? offered.length - 1 : offered.length === 3 ? 1 : -1,
    );
  });
  return places.size === 1 ? ([...places][0] ?? null) : null;
}

/** The entry whose label is the whole message, as when its button is pressed. */
export function labelled(message: string, offered: readonly Offer[]): number | null {
  const key = textKey(message);
  const same = offered.flatMap(({ names = [] }, at) =>
    names.some((name) => textKey(name) === key) ? [at] : [],
  );
  return same.length === 1 ? (same[0] ?? null) : null;
}

/** The entries that a message names by their words. */
export function namedAmong(sentence: Sentence, offered: readonly Offer[]): number[] {
  return findNamed(
    sentence,
    offered.map(({ names = [] }, at) => ({ id: String(at), names })),
  ).map(({ id }) => Number(id));
}

/** The one entry that fits all that the message says of its day, time and name. */
export function described(offered: readonly Offer[], whens: When[], named: number[]): number | null {
  if (whens.length + named.length === 0) return null;
  const fitting = offered.flatMap(({ day, time }, at) => {
    const timely =
      whens.length === 0 || (Boolean(day ?? time) && whens.some((when) => fits(when, day, time, true)));
    return timely && (named.length === 0 || named.includes(at)) ? [at] : [];
  });
  return fitting.length === 1 ? (fitting[0] ?? null) : null;
}

export const refusesAll = ({ text }: Sentence): boolean => has(text, NONE);

const ON_OFFER = oneOf`
  posible|disponible|libre|que (?:se )?(?:teng(?:as?|an|ais)|tienen|tenes|tienes|teneis|haya|hay|pued(?:as?|an)|podais|quede|sea posible)
  possible|poss|available|(?:that )?(?:you|youve|they|s?he) (?:guys )?(?:have|has|got|can(?! (?:cancel|stay))|could)`;
const A_SLOT = oneOf`turno|cita|hora|horario|hueco|slot|time|appointment|opening|spot|one`;
/** Before a wish, what refuses it or makes it a limit or a booking of theirs: "not the latest", "at the latest". */
const NO_WISH = `(?<!(?:no|not|menos|except|no quiero|dont want|at|mi|my) (?:(?:el|la|the) )?)`;

/** "As late as possible", which tells of no delay. */
export const AS_LATE = phrase`
  ${NO_WISH}(?:lo mas tarde(?:cito)? ${ON_OFFER}|as late (?:in the day )?as (?:${ON_OFFER}|(?:i|we) can))
  (?<=^|(?:wd\d|hoy|manana|,|mejor) )(?<!(?:\d|pm|hs) , )lo mas tarde(?=$| [.?]| por favor)|(?:cuanto|entre|mientras) mas tarde (?:, )?mejor|later the better`;

/** A wish for the last free times of a day. */
export const LATEST = phrase`
  ${AS_LATE.source}
  ${NO_WISH}(?:ultimo|last|latest|mas tarde(?<=(?:el|la|turno|cita|hora|horario) mas tarde)) (?:${A_SLOT} )?(?:${ON_OFFER}|del dia|of the day)(?<!(?:last|ultimo) time you \w+)
  ${NO_WISH}(?:ultimo (?!hora )|last (?!time|one))${A_SLOT}(?= (?:(?:del?|on|for|of) )?(?:wd\d|hoy|manana|today|tomorrow)\b)
  ${NO_WISH}latest (?:(?!one)${A_SLOT}(?! (?:i|we)\b)|(?:one )?on(?= wd\d))`;

/** Wishes about the time that name none, the more telling first. */
const PREFERENCES: [NonNullable<Reading['prefers']>, RegExp][] = [
  ['same_time', phrase`misma hora|mismo (?:horario|dia y hora(?:rio)?)|same (?:day and )?(?:time|hour)`],
  ['latest', LATEST],
  [
    'soonest',
    phrase`
    lo (?:antes|mas (?:pronto|rapido|proximo|cercano|temprano)(?: posible)?|1th)|cuanto antes|(?:el|la) mas (?:proximo|cercan[oa]|pronto|temprano)|1th (?:\w+ )?(?:que (?:tengas|tengan|tenga|haya|tengais|salga|encuentres)|disponible|libre|available|hueco|opening)
    proximo (?:\w+ )?(?:disponible|libre)|a la brevedad|asap|as (?:soon|early) as|soonest|earliest|next (?:available|free|open|opening)|right away`,
  ],
  [
    'earlier',
    phrase`mas (?:temprano|pronto)(?! (?:de|que) )|antes(?! (?:de|del|que)\b)|(?:muy|demasiado|tan) tarde|earlier(?! than)|sooner(?! than)|too late|before that`,
  ],
  [
    'later',
    phrase`mas (?:tarde|adelante)(?! (?:de|que) )|despues(?=$| [,.?])|(?:muy|demasiado|tan) (?:temprano|pronto)|later(?! (?:than|today|this|in)\b)|too (?:early|soon)|after that`,
  ],
  [
    'other',
    phrase`otr[oa]s? (?:dias?|horarios?|horas?|fechas?|opcion(?:es)?)|mas (?:opciones|horarios)|que mas (?:hay|tenes|tienes|tienen)|(?:another|different|other|more) (?:days?|times?|dates?|options?|slots?)|what else`,
  ],
  [
    'any',
    phrase`
    (?<!con )cualquiera|cualquier (?:dia|hora|horario|momento)|cuando (?:sea|puedas|puedan|haya|tengas|tengan|quieras)|(?:el|la|lo|hora|dia) que (?:sea|haya|tengas|tengan)|da (?:igual|lo mismo)|es (?:igual|indistinto|lo mismo)|indistinto|no tengo preferencia|(?:amb[oa]s|l[oa]s 2) me (?:sirven|van|vienen)
    any ?(?:time|day)|whenever|whatever|whichever|either|both (?:work|are fine)|^any(?=$| [,.]| is| of| will)|(?:doesnt|does not) matter|dont (?:mind|care)|no preference|flexible`,
  ],
];

export function readPreference(sentence: Sentence): Reading['prefers'] {
  const [preference = null, pattern] = PREFERENCES.find(([, words]) => has(sentence.text, words)) ?? [];
  // The "primero" of "el primero que haya" is no date.
  if (pattern && preference === 'soonest') sentence.take(pattern, '_');
  return preference;
}
