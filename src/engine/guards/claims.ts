import { oneOf } from '../language/sentence.js';
import { plain, statementsOf } from './statements.js';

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
      'confirmed|secured|set up|all set|set|made|created|placed|registered|saved|added|arranged|processed|submitted|completed?|successful|finali[sz]ed',
    stems: 'reserv|agend|apart|program',
    looseStems:
      'confirm|anot|apunt|registr|guard|cre|gener|asign|realiz|fij|tom|sac|carg|proces|concert|asegur|complet',
  },
};

const BOOKING = oneOf`appointment|appt|booking|reservation|visit|session|spot|consultation|turno|cita|reserva|reservacion|sesion|visita`;
const RECORD = oneOf`order|request|ticket|purchase|subscription|pedido|orden|solicitud|compra|reclamo|suscripcion`;
const THING = `(?:${BOOKING}|${RECORD})`;
const THEIRS = String.raw`(?:\b(?:your|both|tus?|sus?|vuestra|amb[oa]s) (?:\S+ ){0,5}?(?:${THING}s?|hora|horario|lugar|slot|time|place)|\b${THING})\b`;
const ADVERBS = `(?:(?:just|now|already|successfully|also|all|officially|hereby|ya|correctamente|exitosamente|tambien|ahora) )*`;
const IS = '(?:is|are|was|were|(?:has|have|is)(?: now| just| already| successfully)? been|got)';
const BECAME = '(?:qued(?:o|a|as|aste|aron|an|amos)|ha[ns]? (?:quedado|sido)|fue(?:ron)?)';
const ESTA = '(?:esta[sn]?|se encuentra)';
const GOES_ON = String.raw`(?= ?(?:$|[^\w\s]|\d)| (?:\w+day|tomorrow|it|you|for|with|on|to|at|from|successfully|para|el|la|con|al|a|del|tu|su|exitosamente|correctamente)\b)`;

/** How each deed is said. `doubtful` forms may say that a time is taken, and `offered` ones may be a proposal. */
function patternsOf(deed: Deed): Record<'certain' | 'doubtful' | 'offered', RegExp> {
  const { sure, loose, stems, looseStems } = VERBS[deed];
  const [en, anyEn] = [`(?:${sure})`, `(?:${sure}|${loose})`];
  const own = { booked: '', moved: '', cancelled: '|dad[oa]s? de baja' }[deed];
  const es = `(?:(?:${stems})[ai]d[oa]s?${own})`;
  const anyEs = `(?:(?:${stems}|${looseStems})(?:[ai]d|est)[oa]s?${own}${deed === 'booked' ? '|hech[oa]|list[oa]' : ''})`;
  const anyStem = `(?:${stems}|${looseStems})`;
  // These need no word for a booking after "it" or "you", or with "quedó".
  const [midEn, midEs] = {
    booked: ['confirmed', '(?:confirm|anot|apunt|registr)ad[oa]s?'],
    moved: ['moved|changed|switched', '(?:movid|cambiad|pasad|corrid)[oa]s?'],
    cancelled: [sure, es],
  }[deed];
  const we = `\\b(?:i|we)(?: have| had)? ${ADVERBS}`;
  const he = `\\b(?:he|hemos|se ha) ${ADVERBS}(?:dejado )?`;
  const anyOf = (...forms: string[]): RegExp => new RegExp(forms.map((form) => `${form}\\b`).join('|'));
  return {
    certain: anyOf(
      `${we}${en}`,
      `\\bconsider it (?:${sure}|${midEn})`,
      `${we}${anyEn} .{0,30}?${THEIRS}`,
      `${we}(?:${midEn}) (?:it|that|you|them)(?= ?(?:$|[^\\w\\s])| (?:to|for|from|over)\\b)`,
      `${THEIRS}.{0,120}? ${IS} ${ADVERBS}${anyEn}`,
      `\\byour (?:\\S+ ){1,6}${IS} ${ADVERBS}(?:${sure}|${midEn})`,
      `\\b[ts]u (?:\\S+ ){1,6}${ESTA} ${ADVERBS}(?:${es}|${midEs})`,
      `\\b(?:you|everything) ${IS} ${ADVERBS}(?:${sure}|${midEn})`,
      `\\b(?:it|that|this) ${IS} ${ADVERBS}(?:${midEn})`,
      `\\b${IS} ${ADVERBS}${en} (?:for you|(?:in|under) your name)`,
      `^\\W*${ADVERBS}(?:${en}|(?:your )?${THING} ${ADVERBS}${anyEn})${GOES_ON}`,
      `${he}${es}`,
      `${he}${anyEs} .{0,30}?${THEIRS}`,
      `\\b(?:te|l[oa]) ${he}${midEs}`,
      `\\b(?:acab(?:o|amos) de|procedi a|he procedido a|pude|logre|he logrado) (?:(?:${stems})[ae]r\\w*|${anyStem}[ae]r\\w* .{0,20}?${THEIRS})`,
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
          `${we}added you to .{0,30}?(?:schedule|calendar|diary)`,
          '\\b(?:in|on) (?:the|our) (?:diary|calendar|books|schedule) for',
          `${THEIRS}.{0,60}? (?:went through|is (?:now )?(?:in|on) (?:the|our) (?:diary|calendar|books)|ya (?:figura|quedo))`,
          `\\b(?:(?:happy|pleased|glad) to confirm|this confirms|confirm(?:o|amos)|ya (?:quedo|esta)) (?:your|[ts]u) (?:\\S+ )?${THING}`,
          `\\b(?:hice|he (?:dado|sacado)) (?:(?:la|el|[ts]u|una?) )?(?:${THING}|hora)`,
          '\\bstatus: confirmed|\\bestado: confirmad[oa]',
          `\\bya (?:tienes|tenes|tiene) [ts]u ${BOOKING}`,
          '\\b(?:ya es|queda) [ts]uy[oa]',
        ],
        moved: [
          `${we}(?:managed|was able) to (?:move|reschedule|change)`,
          `${THEIRS} (?:is now (?:on|at)(?! (?:the|our) (?:books|diary|calendar))|ahora es|pas[oa] (?:al|para))`,
          '\\b(?:the change (?:has been|is|was) (?:made|done|confirmed)|cambio (?:\\S+ ){0,2}(?:realizado|hecho|confirmado)|hice el cambio)',
          `\\b(?:your new (?:${BOOKING}|time|date) is|[ts]u nuev[oa] ${BOOKING} (?:es|queda))`,
          `^\\W*(?:moved|movid[oa]|cambiad[oa]) (?:to|al|para)`,
        ],
        cancelled: [
          `${we}(?:managed|was able) to cancel`,
          '\\bcancell?ation (?:is |has been |was )?(?:confirmed|complete|successful|processed)',
          '\\bcancelacion (?:\\S+ ){0,2}(?:confirmada|realizada|exitosa|procesada)',
          '\\bdi de baja',
          '\\btaken (?:you|it) off (?:the|our) (?:schedule|calendar|diary)',
        ],
      }[deed],
    ),
    doubtful: anyOf(`\\b${IS} ${ADVERBS}${en}`, `\\b${ESTA} ${ADVERBS}(?:${es}|${midEs})`),
    offered: anyOf(
      `(?<!que )\\b(?:(?:te|le) (?:l[oa] )?dejo (?:${es}|${midEs})|(?:${stems})o (?:[ts]u|el|la) ${THING})`,
      `(?<!que )\\b(?:te|le) (?:l[oa] )?(?:${stems}${deed === 'booked' ? '|anot|apunt' : ''})(?:o|amos)`,
      ...(deed === 'moved'
        ? [
            '\\b(?:te|se) l[oa] (?:muevo|cambio|paso) (?:al|para)',
            '(?<!que )\\bl[oa] (?:movemos|movimos|cambiamos|pasamos) (?:al|para)',
          ]
        : []),
    ),
  };
}

const PATTERNS = (['cancelled', 'moved', 'booked'] as const).map((deed) => ({ deed, ...patternsOf(deed) }));

const IMPLIED = new RegExp(
  `\\b(?:see you|we will see you|you are all set|you (?:now )?have(?: got)? an? (?:\\S+ )?${BOOKING}|your (?:\\S+ )?${BOOKING} (?:with .{0,40})?is (?:on|at|for|tomorrow|today)|(?:te|l[oa]s?|le) esperamos|nos vemos|(?:tienes|tenes) (?:una? |tu )?(?:${BOOKING}|hora)|[ts]u (?:\\S+ )?${BOOKING} (?:con .{0,40})?(?:es|sera|queda|quedo) (?:el|para|a las?|manana|hoy))\\b`,
);
/** Words of a thing achieved. They are a claim when nothing in the reply asks, denies or offers. */
const ACHIEVED =
  /\b(?:done|all set|sorted|taken care of|confirmed|completed?|success\w*|you are in|is (?:off|gone)|i have (?:just|put|taken)|listo|hecho|confirmad[oa]|realizad[oa]|exito\w*|ya (?:esta(?! \w)|quedo|quedaste|(?:te |l[oa] ){1,2}he|hice))\b|[✅🎉]/u;
const MAX_DONE = 250;
const COURTESY =
  /(?<=^|[.!?,¿\n])[^.!?,¿\n]{0,60}\b(?:anything else|something else|help (?:you )?with|algo mas|otra cosa|reminder|recordatorio|if you need|si necesitas|feel free)\b[^.!?]*[.!?]?/g;
const REQUESTS =
  /\b(?:tell me|give me|send|just say|reply|choose|pick|please|call|here are|(?:di|deci|pasa|da|envia|manda|confirma|indica|avisa)me|responde|elige|llama\w*|por favor|estos son)\b/;

const CLAUSE =
  /(?:(?![,;()—–]|(?<!status|estado): | - | (?:but|so|pero|aunque|asi que|(?:and|y)(?! (?:media|cuarto|\d))) ).)+/g;
const DENIES =
  /\b(?:not|no|nothing|never|none|neither|nor|unable|without|failed|nada|ningun[oa]?|nunca|ni|sin|tampoco)\b/;
const SUPPOSES =
  /\b(?:if|once|when|whenever|until|unless|before|after|whether|as soon as|in case|si|cuando|una vez|hasta que|para que|en cuanto|apenas|antes de|en caso de|tan pronto)\b/;
const WISHES =
  /\b(?:will|would|can|could|should|must|may|might|want|need|like|make sure|ensure|check|say|said|mention\w*|think|quier\w+|queres|quedara|necesit\w+|pued[eo]\w*|podria\w*|debe\w*|verific\w+|revis\w+|dices|mencionas)\b/;
const VOUCHES =
  /\b(?:can|to|puedo|podemos) (?:confirm|see|tell you|let you know|confirmar\w*|decir\w*|ver)\b/g;
const ON_CONDITION =
  /\b(?:once|only|until|unless|as soon as|automatically|when|(?:if|after) (?:you|we|the)(?! need| have any)|upon|cuando|una vez|solo|en cuanto|apenas|hasta que|automaticamente|al (?:pagar|abonar|confirmar)|si (?!necesit|tien|tene))/;
/** Other people's bookings, bookings in general, and lists that are not the diary. */
const NOT_THEIRS =
  /\b(?:fully|solid|booked (?:up|out)|(?:someone|somebody) else|another (?:patient|customer|client|person)|otr[oa] (?:persona|paciente|cliente)|wait(?:ing)? ?list|lista de espera)\b|^\W*(?:(?:all|most|an?|any|every|los|las|todos los|todas las|un|una|cada|toda) )(?:\S+ )?(?:appointment|booking|order|turno|cita|reserva|pedido)|^\W*(?:appointment|booking|order)s\b/;
/** What may stand before "is booked" when it is the customer's: nothing, "it", or a day and a time. */
const A_TIME_OR_IT =
  /^\W*(?:(?:ya|it|that|this|listo) )*(?:is|was|has|esta)\b(?!.* que )|\d|\b(?:\w+day|tomorrow|lunes|martes|miercoles|jueves|viernes|sabado)\b/;
const SOMEONE_TOOK = /^\W*(?:justo se |es[ea] \S+ (?:ya )?(?:fue|esta|se ha|ha sido) )/;
/** "Tus datos quedaron registrados" books nothing, and in much of America a bill is "cancelada" by paying it. */
const OTHER_THING =
  /\b(?:details|file|e-?mail|phone|number|address|note|message|payment|invoice|datos|ficha|correo|telefono|numero|direccion|nota|mensaje|pago|factura|deuda|saldo)\b/;
const TAKEN = /\b(?:ese|esa|that (?:time|slot|day|one)|todo|all|doctora?|dra?|durar|within)\b/;
/** A reply with one of these says that a time is taken, where "it is booked" alone would say that it is theirs. */
const TURNS_DOWN =
  /\b(?:sorry|unfortunately|afraid|however|instead|another (?:time|day|slot)|other (?:times|days|slots)|available|(?<!feel )free|open|taken|already|lo siento|lamentablemente|perdon|disculpa|en cambio|otr[oa]s? (?:hora|dia)\w*|disponibles?|libres?|ocupad[oa]s?|ofrec\w+)\b/;
const OFFERS_TIMES = /\b(?:available|free|or|disponibles?|libres?|o|desde|a partir)\b/;

/** The claims of a reply, in Spanish or English. Questions, denials, conditions and offers are none. */
export function claimsIn(reply: string): Claim[] {
  const statements = statementsOf(reply);
  const whole = plain(reply).replace(COURTESY, ' ');
  const context = { asks: whole.includes('?'), turnsDown: TURNS_DOWN.test(whole) };
  const claims = statements.flatMap((sentence) => claimsOf(sentence, context));
  if (claims.some(({ implied }) => !implied) || context.asks || context.turnsDown || !ACHIEVED.test(whole))
    return claims;
  const goesOn = [DENIES, SUPPOSES, ON_CONDITION, WISHES, REQUESTS, NOT_THEIRS, OTHER_THING].some((pattern) =>
    pattern.test(whole),
  );
  return goesOn || whole.length > MAX_DONE
    ? claims
    : [...claims, { deed: 'done', text: whole, ofRecord: isOfRecord(whole) }];
}

function claimsOf(sentence: string, { asks, turnsDown }: { asks: boolean; turnsDown: boolean }): Claim[] {
  const found: (Pick<Claim, 'deed' | 'implied'> & { at: number })[] = [];
  for (const { 0: written, index: at } of sentence.matchAll(CLAUSE)) {
    // In "I cancelled Tuesday and booked Friday", the second verb is a claim too.
    const clause = found.length > 0 ? written.replace(/^(?:and|y) /, '') : written;
    const holds = (pattern: RegExp): boolean => isAsserted(pattern, clause, sentence.slice(0, at));
    const mayBeTheirs = !turnsDown && A_TIME_OR_IT.test(clause) && !TAKEN.test(clause);
    const deed = PATTERNS.find(
      ({ deed, certain, doubtful, offered }) =>
        holds(certain) ||
        ((mayBeTheirs || deed !== 'booked') && holds(doubtful)) ||
        (!asks && holds(offered)),
    )?.deed;
    if (deed && !(deed === 'booked' && SOMEONE_TOOK.test(clause))) found.push({ deed, at });
    else if (holds(IMPLIED) && !OFFERS_TIMES.test(clause)) found.push({ deed: 'booked', implied: true, at });
  }
  return found.map(({ at, ...claim }, index) => ({
    ...claim,
    ofRecord: isOfRecord(sentence),
    text: sentence.slice(index === 0 ? 0 : at, found[index + 1]?.at),
  }));
}

function isOfRecord(text: string): boolean {
  return new RegExp(`\\b${RECORD}`).test(text) && !new RegExp(`\\b${BOOKING}\\b`).test(text);
}

function isAsserted(pattern: RegExp, clause: string, earlier: string): boolean {
  const match = pattern.exec(clause);
  if (!match || NOT_THEIRS.test(clause)) return false;
  const end = match.index + match[0].length;
  if (OTHER_THING.test(clause.slice(0, end)) && !new RegExp(THING).test(clause)) return false;
  // "Since you cannot come I have cancelled it" denies something else.
  const upTo = clause
    .slice(/^(?:i|we) /.test(match[0]) && !SUPPOSES.test(clause) ? match.index : 0, end)
    .replace(VOUCHES, '');
  if (
    DENIES.test(upTo) ||
    SUPPOSES.test(upTo) ||
    WISHES.test(upTo.replace(/\b(?:will see|check-?up|may \d|revision)/g, ''))
  )
    return false;
  // What is said in the past was done, whatever conditions stand around it.
  if (/\b(?:have|has|was|were|he|ha|hemos|fue|quedo|quedaste|i)\b/.test(match[0])) return true;
  return (
    !SUPPOSES.test(earlier) &&
    !(/^(?:and|y) /.test(clause) && REQUESTS.test(earlier)) &&
    !ON_CONDITION.test(clause.slice(end))
  );
}
