import { oneOf } from '../language/sentence.js';
import { statementsOf } from './statements.js';

export type Deed = 'booked' | 'moved' | 'cancelled';

/** A reply's word that something was booked, moved or cancelled. */
export interface Claim {
  /** `done` is a bare "Done!", which says that whatever was asked for was done. */
  deed: Deed | 'done';
  /** Its part of the sentence, with the day and the time if it gives them. */
  text: string;
  /** It is about an order or a request, and not about the diary. */
  ofRecord: boolean;
  /** It is a claim only if it gives a time: "see you on Thursday at 10". */
  implied?: boolean;
}

/** `sure` verbs speak of a booking by themselves. `loose` ones do only with a word for one. Spanish ones are stems. */
const VERBS: Record<Deed, { sure: string; loose: string; stems: string; looseStems: string }> = {
  cancelled: {
    sure: 'cancell?ed|called off',
    loose: 'removed|deleted|voided|dropped|released',
    stems: 'cancel|anul',
    looseStems: 'elimin|borr|liber|suspend',
  },
  moved: {
    sure: 'rescheduled|rebooked',
    loose: 'moved|changed|switched|shifted|updated|postponed|pushed|brought forward|swapped',
    stems: 'reprogram|reagend',
    looseStems: 'mov|cambi|pas|modific|actualiz|traslad|corr|adelant|aplaz|pospu',
  },
  booked: {
    sure: 'booked|reserved|scheduled|locked in|pencill?ed in',
    loose:
      'confirmed|secured|set up|all set|set|made|created|placed|registered|saved|added|arranged|processed|submitted',
    stems: 'reserv|agend|apart|program',
    looseStems: 'confirm|anot|apunt|registr|guard|cre|gener|asign|realiz|fij|tom|sac|carg|proces|concert',
  },
};

const BOOKING = oneOf`appointment|appt|booking|reservation|visit|session|spot|consultation|turno|cita|reserva|reservacion|sesion|visita`;
const RECORD = oneOf`order|request|ticket|purchase|subscription|pedido|orden|solicitud|compra|reclamo|suscripcion`;
const THING = `(?:${BOOKING}|${RECORD})`;
const THEIRS = String.raw`(?:\b(?:your|both|tus?|sus?|vuestra|amb[oa]s) (?:\S+ ){0,5}?(?:${THING}s?|hora|slot|time)|\b${THING})\b`;
const ADVERBS = `(?:(?:just|now|already|successfully|also|all|officially|hereby|ya|correctamente|exitosamente|tambien|ahora) )*`;
const IS = '(?:is|are|was|were|(?:has|have|is)(?: now| just| already| successfully)? been|got)';
const BECAME = '(?:qued(?:o|a|as|aste|aron|an|amos)|ha[ns]? (?:quedado|sido)|fue(?:ron)?)';
const ESTA = '(?:esta[sn]?|se encuentra)';
const GOES_ON = String.raw`(?= ?(?:$|[^\w\s]|\d)| (?:for|with|on|to|at|from|successfully|para|el|la|con|al|a|del|tu|su|exitosamente|correctamente)\b)`;

/** How each deed is said. `doubtful` forms may say that a time is taken, and `offered` ones may be a proposal. */
function patternsOf(deed: Deed): Record<'plain' | 'doubtful' | 'offered', RegExp> {
  const { sure, loose, stems, looseStems } = VERBS[deed];
  const [en, anyEn] = [`(?:${sure})`, `(?:${sure}|${loose})`];
  const own = { booked: '', moved: '', cancelled: '|dad[oa]s? de baja' }[deed];
  const es = `(?:(?:${stems})[ai]d[oa]s?${own})`;
  const anyEs = `(?:(?:${stems}|${looseStems})(?:[ai]d|est)[oa]s?${own}${deed === 'booked' ? '|hech[oa]|list[oa]' : ''})`;
  const anyStem = `(?:${stems}|${looseStems})`;
  // These need no word for a booking after "it" or "you", or with "quedó".
  const [midEn, midEs] = {
    booked: ['confirmed', '(?:confirm|anot|apunt|registr)ad[oa]s?'],
    moved: ['moved|changed|switched', '(?:movid|cambiad|pasad)[oa]s?'],
    cancelled: [sure, es],
  }[deed];
  const we = `\\b(?:i|we)(?: have| had)? ${ADVERBS}`;
  const he = `\\b(?:he|hemos|se ha) ${ADVERBS}(?:dejado )?`;
  const anyOf = (...forms: string[]): RegExp => new RegExp(forms.map((form) => `${form}\\b`).join('|'));
  return {
    plain: anyOf(
      `${we}${en}`,
      `${we}${anyEn} .{0,30}?${THEIRS}`,
      `${we}(?:${midEn}) (?:it|that|you|them)(?= ?(?:$|[^\\w\\s])| (?:to|for|from|over)\\b)`,
      `${THEIRS}.{0,120}? ${IS} ${ADVERBS}${anyEn}`,
      `\\byour (?:\\S+ ){1,6}${IS} ${ADVERBS}(?:${sure})`,
      `\\b(?:you|everything) ${IS} ${ADVERBS}(?:${sure}|${midEn})`,
      `\\b(?:it|that|this) ${IS} ${ADVERBS}(?:${midEn})`,
      `\\b${IS} ${ADVERBS}${en} (?:for you|(?:in|under) your name)`,
      `^\\W*${ADVERBS}(?:${en}|(?:your )?${THING} ${ADVERBS}${anyEn})${GOES_ON}`,
      `${he}${es}`,
      `${he}${anyEs} .{0,30}?${THEIRS}`,
      `\\b(?:te|l[oa]) ${he}${midEs}`,
      `\\b(?:acab(?:o|amos) de|pude|logre|he logrado) (?:(?:${stems})[ae]r\\w*|${anyStem}[ae]r\\w* .{0,20}?${THEIRS})`,
      `(?<!que |que te |que le |que se )\\b(?:(?:ya|te|le|l[oa]) (?:${stems})e|se (?:${stems})o)`,
      `(?:${THEIRS}.{0,120}? (?:se ${anyStem}i?o${deed === 'moved' ? '|paso al?' : ''})|\\b(?:se ${anyStem}i?o|(?<!que )ya ${anyStem}(?:e|i|amos)) .{0,20}?${THEIRS})`,
      `${THEIRS}.{0,120}? (?:${BECAME}|${ESTA}|se ha) ${ADVERBS}${anyEs}`,
      `\\b(?:${BECAME}|${ESTA}) ${ADVERBS}${anyEs} (?:.{0,20}?${THEIRS}|a [ts]u nombre|para (?:ti|vos|usted))`,
      `\\b(?:${BECAME}|estas|tienes|tenes) ${ADVERBS}(?:${es}|${midEs})`,
      `^\\W*(?:listo )?${ADVERBS}(?:${es}|(?:[ts]u )?${THING} ${anyEs})${GOES_ON}`,
      ...{
        booked: [
          `${we}(?:got |put )?you (?:down|booked|scheduled|in for)`,
          `${we}(?:managed|was able) to (?:book|reserve|schedule)`,
          '\\bis (?:now |all )?yours',
          '\\bconsider it booked',
          `\\bya (?:tienes|tenes|tiene) [ts]u ${BOOKING}`,
          '\\b(?:ya es|queda) [ts]uy[oa]',
        ],
        moved: [
          `${we}(?:managed|was able) to (?:move|reschedule|change)`,
          `\\b(?:your new ${BOOKING} is|[ts]u nuev[oa] ${BOOKING} (?:es|queda))`,
          `^\\W*(?:moved|movid[oa]|cambiad[oa]) (?:to|al|para)`,
        ],
        cancelled: [
          `${we}(?:managed|was able) to cancel`,
          '\\bcancell?ation (?:is |has been |was )?(?:confirmed|complete|successful|processed)',
          '\\bcancelacion (?:\\S+ ){0,2}(?:confirmada|realizada|exitosa|procesada)',
          '\\bdi de baja',
        ],
      }[deed],
    ),
    doubtful: anyOf(`\\b${IS} ${ADVERBS}${en}`, `\\b${ESTA} ${ADVERBS}(?:${es}|${midEs})`),
    offered: anyOf(
      `(?<!que )\\b(?:te|le) (?:l[oa] )?(?:${stems}${deed === 'booked' ? '|anot|apunt' : ''})(?:o|amos)`,
      ...(deed === 'moved' ? ['\\b(?:te|se) l[oa] (?:muevo|cambio|paso) (?:al|para)'] : []),
    ),
  };
}

const PATTERNS = (['cancelled', 'moved', 'booked'] as const).map((deed) => ({ deed, ...patternsOf(deed) }));

const IMPLIED = new RegExp(
  `\\b(?:see you|we will see you|you are all set|(?:you have|you have got) an? (?:\\S+ )?${BOOKING}|your (?:\\S+ )?${BOOKING} (?:with .{0,40})?is (?:on|at|for|tomorrow|today)|(?:te|l[oa]s?|le) esperamos|nos vemos|(?:tienes|tenes) (?:una? )?${BOOKING}|[ts]u (?:\\S+ )?${BOOKING} (?:con .{0,40})?(?:es|sera|queda|quedo) (?:el|para|a las?|manana|hoy))\\b`,
);
const DONE =
  /^\W*(?:(?:it is|that is|you are|all|todo|ya) )*(?:done|all set|sorted|taken care of|confirmed|listo|hecho|confirmad[oa]|ya (?:esta|quedo))\W*$/;

const CLAUSE =
  /(?:(?![,;()—–]|: | - | (?:but|so|pero|aunque|asi que|(?:and|y)(?! (?:media|cuarto|\d))) ).)+/g;
const DENIES =
  /\b(?:not|no|nothing|never|none|neither|nor|unable|without|failed|nada|ningun[oa]?|nunca|ni|sin|tampoco)\b/;
const SUPPOSES =
  /\b(?:if|once|when|whenever|until|unless|before|after|whether|as soon as|in case|si|cuando|una vez|hasta que|para que|en cuanto|apenas|antes de|en caso de|tan pronto)\b/;
const WISHES =
  /\b(?:will|would|can|could|should|must|may|might|want|need|like|make sure|ensure|check|say|said|mention\w*|think|quier\w+|queres|necesit\w+|pued[eo]\w*|podria\w*|debe\w*|verific\w+|revis\w+|dices|mencionas)\b/;
const VOUCHES =
  /\b(?:can|to|puedo|podemos) (?:confirm|see|tell you|let you know|confirmar\w*|decir\w*|ver)\b/g;
const ON_CONDITION =
  /\b(?:once|only|until|unless|as soon as|automatically|when|(?:if|after) (?:you|we|the)(?! need| have any)|upon|cuando|una vez|solo|en cuanto|apenas|hasta que|automaticamente|al (?:pagar|abonar|confirmar)|si (?!necesit|tien|tene))/;
/** Other people's bookings, bookings in general, and lists that are not the diary. */
const NOT_THEIRS =
  /\b(?:fully|solid|booked (?:up|out)|(?:someone|somebody) else|another (?:patient|customer|client|person)|otr[oa] (?:persona|paciente|cliente)|wait(?:ing)? ?list|lista de espera)\b|^\W*(?:(?:all|most|an?|any|every|los|las|todos los|todas las|un|una|cada|toda) )(?:\S+ )?(?:appointment|booking|order|turno|cita|reserva|pedido)|^\W*(?:appointment|booking|order)s\b/;
const OF_ANOTHER =
  /\b(?:doctora?|dra?|he|she|we|slots|times|horarios|horas|huecos|agenda|todo el|toda la|ese|esa|that (?:time|slot|day|one))\b/;
/** A reply with one of these says that a time is taken, where "it is booked" alone would say that it is theirs. */
const TURNS_DOWN =
  /\b(?:sorry|unfortunately|afraid|however|instead|another (?:time|day|slot)|other (?:times|days|slots)|available|(?<!feel )free|open|taken|already|lo siento|lamentablemente|perdon|disculpa|en cambio|otr[oa]s? (?:hora|dia)\w*|disponibles?|libres?|ocupad[oa]s?|ofrec\w+)\b/;
const OFFERS_TIMES = /\b(?:available|free|or|disponibles?|libres?|o|desde|a partir)\b/;

/** The claims of a reply, in Spanish or English. Questions, denials, conditions and offers are none. */
export function claimsIn(reply: string): Claim[] {
  const statements = statementsOf(reply);
  const asks = reply.includes('?');
  const turnsDown = TURNS_DOWN.test(`${statements.join(' ')} ${reply.toLowerCase()}`);
  return statements.flatMap((sentence) => {
    const found: (Omit<Claim, 'text' | 'ofRecord'> & { at: number })[] = [];
    for (const { 0: clause, index: at } of sentence.matchAll(CLAUSE)) {
      const holds = (pattern: RegExp): boolean => isAsserted(pattern, clause, sentence.slice(0, at));
      const doubted = OF_ANOTHER.test(clause) || turnsDown;
      const deed = PATTERNS.find(
        ({ deed, plain, doubtful, offered }) =>
          holds(plain) || (!(doubted && deed === 'booked') && holds(doubtful)) || (!asks && holds(offered)),
      )?.deed;
      if (deed) found.push({ deed, at });
      else if (holds(IMPLIED) && !OFFERS_TIMES.test(clause))
        found.push({ deed: 'booked', implied: true, at });
      else if (holds(DONE) && isAllThatItSays(statements)) found.push({ deed: 'done', at });
    }
    const ofRecord =
      new RegExp(`\\b${RECORD}`).test(sentence) && !new RegExp(`\\b${BOOKING}\\b`).test(sentence);
    return found.map(({ at, ...claim }, index) => ({
      ...claim,
      ofRecord,
      text: sentence.slice(index === 0 ? 0 : at, found[index + 1]?.at),
    }));
  });
}

/** "Listo" also just means "all right", before a list of times or a request for more. */
function isAllThatItSays(statements: string[]): boolean {
  const said = statements.join(' ');
  return said.length < 80 && !DENIES.test(said) && !TURNS_DOWN.test(said) && !WISHES.test(said);
}

function isAsserted(pattern: RegExp, clause: string, earlier: string): boolean {
  const match = pattern.exec(clause);
  if (!match || NOT_THEIRS.test(clause)) return false;
  const end = match.index + match[0].length;
  const upTo = clause.slice(0, end).replace(VOUCHES, '');
  if (
    DENIES.test(upTo) ||
    SUPPOSES.test(upTo) ||
    WISHES.test(upTo.replace(/\b(?:will see|check-?up|may \d|revision)/g, ''))
  )
    return false;
  // What is said in the past was done, whatever conditions stand around it.
  if (/\b(?:have|has|was|were|he|ha|hemos|fue|quedo|quedaste|i)\b/.test(match[0])) return true;
  return !SUPPOSES.test(earlier) && !ON_CONDITION.test(clause.slice(end));
}
