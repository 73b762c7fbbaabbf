// Turns of phrase that matter only inside the booking dialogue. The reader finds all the rest.
import { fold } from '../text.js';

const CUES = {
  /** It says "cancel" in so many words, where "I can't come" leaves open whether to move. */
  cancels:
    /\b([ck]an[cs]+el|[ck]ansel|anul|de baja|suspend|desagend|take me off|borr|elimin|quit[ae]|call\w* (\w+ )?off|delete|remove|drop|scrap)/,
  /** It is the order to cancel, and nothing else. */
  justCancel:
    /^\W*((por favor|please|just|mejor|que|quiero) )?(cancel|anul)(ar|a|e|ame|en)?(l[oa]s?| (it|them|that))?(,? (por favor|porfa|nomas|gracias|please|thanks))*[\s.!]*$/,
  /** It asks for one more, and not for another in its place. */
  besides: /\b(tambien|ademas|aparte|un[oa] mas|otr[oa] mas|also|as well|one more|too)\b/,
  another:
    /\b(otr[oa] (turno|cita|hora|mas|para|igual)|un[oa] mas|un[oa]? nuev[oa]|tambien|ademas|aparte|another( one| app\w*| booking| for)|one more|a (new|second)|also|as well)\b/,
  two: /\b((dos|2|two) (turnos|citas|horas|appointments|appts|bookings|slots)|para (los dos|amb[oa]s)|(mis|nuestr[oa]s|my|our) (dos|2|two) (hij|nen|nin|chic|peque|niet|kid|child|son|daughter|boy|girl)\w*|(both|the two) of us|(us|we) both|(mi|my) \w+ (y yo|and (i|me)) (both|need|want|would|necesitamos|queremos))\b/,
  both: /\b((l|es)[oa]s (dos|2)|amb[oa]s|both)\b/,
  past: /\b(had|got|did|tuve|hice|hicieron|pusieron|fui)\b/,
  oneFor: /^(one|un[oa]) (for|para)\b/,
  /** It tells something that the team should know at the visit. */
  note: /\b((make|add|leave|put) a note|note (that|down)|(anot|apunt)(a|e|en|ar) que|(dej|pon|agreg)\w* una nota|(in|uses?) a wheelchair|(usa|uso|(voy|va|esta|estoy|anda|viene) en) silla de ruedas|(soy|es) alergic[oa]|allergic to)\b/,
  oneMore: /\b(otr[oa]|un[oa] mas|another|one more)\b/,
  either: /\b(o|or|sino|si no)\b/,
  aBooking: /\b(?<!(this|est[ea]) )(turnos?|citas?|reservas?|app(t|ointment)s?|bookings?)\b/,
  renames:
    /\b((cambi|corre[gj]|corrij)\w+ el nombre|poner\w* a (su|otro) nombre|(change|fix|correct) the name|name is wrong)\b/,
  all: /\b(l[oa]s (dos|2|tres|3)|amb[oa]s|tod[oa]s|both|all)\b/,
  /** It speaks of a booking that they have. */
  theirs: /\b(mi (otr[oa] )?(turno|cita|reserva)|que (ya )?tengo|my (other |existing )?(app\w*|booking))\b/,
  keeps:
    /\b(voy|ire|vamos|estare|asist\w*|manten\w*|mantien\w*|dej[ae]\w* (asi|como)|keep|leave it|be there|coming|attend\w*|can make it)\b/,
  price:
    /\b(precios?|cuanto (me |te )?(sale|cuesta|vale|cobra|es|esta|seria|saldria|costaria)n?|costos?|coste|valor|tarifas?|arancel\w*|how much|prices?|costs?|fees?|charge)\b/,
  length: /\b(cuanto (tiempo )?(dura|tarda|demora|lleva)\w*|duracion|how long)\b/,
  /** A question of price or length that says of what. */
  namesAThing:
    /\b(precios?|sale|cuesta|vale|cobran?|esta|es|costos?|coste|valor|dura|tarda|much|is|are|does|do|price|cost|charge)n? ((de|del|por|for|of) )?(el|la|los|las|un|una|a|an|the|del?|por|for|of) (?!(turno|cita|sesion|visita|servicio|tratamiento|appointment|visit|session|price|cost|favor|curiosidad|total|eso|that|it|this|way)s?\b)[a-z]|\b(sale|cuesta|vale)n? [a-z]{4,}r(me|se)?\b|\b(much|what) (is|are|do) (?!(it|that|this|they|you|the|an?|your)\b)[a-z]/,
  services: /\b((que|cuales) (servicios|tratamientos)|(what|which) (services|treatments))\b/,
  /** A subject that is never an answer to the dialogue's questions, whatever day it names. */
  aside:
    /\b(abren|abris|abre|abiertos?|cierran|cerrais|cierra|horarios? de atencion|hasta que hora (atienden|atendeis|estan|trabajan)|(atienden|atendeis|trabajan) (los|en) (sabados|domingos|fines|feriados|festivos)|donde|direccion|ubica\w+|estacionamiento|aparca\w+|parking|politica|are you open|you (guys )?(open|close)|opening hours|where|address|located|policy)\b/,
  payment:
    /\b(obras? sociale?s?|prepagas?|aseguranza|seguros|tarjetas?|efectivo|pagar|insurance|cards?|cash|pay)\b/,
  /** It opens by asking whether the business has or does something. */
  asksIfOffered:
    /^\W*((y|and|also|tambien) ){0,2}(hay|tienen|tenei?s|hacen|atienden|aceptan|(is|are) there|do you (have|do|see|take|offer|accept))\b(?! (alguien|anyone|anybody))/,
  /** It points at one entry of a list. */
  points: /\b((el|la) del?|ese|esa|one)\b/,
  day: /\b(dias?|fechas?|semana|days?|dates?|week)\b/,
  hurts:
    /\b(duele\w*|dolor|(?<!(la|las|por) )molest(ia|ias|a|ando)|caries|tos|fiebre|mareos?|sarpullido|hinchad[oa]|inflamad[oa]|hurts?|(?<!be a )pain|\w+ache|cavity|chipped|cough\w*|fever|rash|dizzy|swollen)\b/,
  wrongTime: /\b((equivoque|confundi) (de|con el|con la)|wrong) (dia|hora|horario|fecha|day|time|date)\b/,
  /** It puts one time in the place of another. */
  replaces: /\b(instead|en (vez|lugar) del?)\b/,
  wrongName: /\b(nombre|name)\b/,
  with: /\b(con|with|dra?|doctora?)\b/,
  /** It takes back what was just booked. */
  instead:
    /\b(mejor|perdon|disculp\w+|equivoque|en realidad|era|uy|ay|prefiero|no|instead|actually|sorry|meant|rather|make it|oops|wait)\b/,
  /** It chooses the service that it names, where a question alone would only ask about it. */
  switches:
    /\b(instead|make it|(switch|change)( it)? to|en (vez|lugar)|(?<!es )mejor (una?|el|la|que sea|hagamos)|cambia\w* (a|por)|prefiero|i'?d rather)\b/,
  /** It counts a day from another that it may not name. */
  relative: /\b((day|week) (after|before)|(next|following) day|dia (siguiente|anterior|despues|antes))\b/,
  sameDay: /\b(mismo dia|same (week)?day)\b/,
  /** It asks for a booking in so many words, where "how much is an appointment?" only names one. */
  requests:
    /\b((quiero|queria|quisiera|necesito|sacar|pedir|dar|das) (un|una|turno|cita|hora)|agend\w+|reserv[ae]\w*|book|schedule|(need|want|like) an?)\b/,
  policy: /\b(politica|policy|si (cancelo|falto)|if i)\b/,
  /** It says that they cannot keep a booking, without saying so. */
  hindered:
    /\b(surgi\w+|complic\w+|imprevisto|contratiempo|imposible|(?<!se )enferm[eoa]|engripad[oa]|gripe|gripa|covid|de viaje|viajo|me (re )?olvide|va a ser que no|sick|flu|out of town|be away|bailed|double.?booked|skip|no (me )?(puedo|podre|va a dar|da tiempo|llego)|(something'?s?|things?) (has |have )?(came|come) up|can'?t|clash\w*|conflict)\b/,
  sooner: /\b(adelant\w+|bring \w+ (\w+ )?forward)\b/,
  otherOne: /\b((el|la) otr[oa]|the other( one)?)\s*([.,!?]|$|por favor|please)/,
  putsOff:
    /\b(lo (pienso|voy a pensar|veo|consulto|reviso)|(te|les?|os) (aviso|confirmo|digo|escribo) (luego|despues|mas tarde)|(despues|luego) (te|les?|os) \w+|pensarlo|le (pregunto|consulto) a|think about it|(check|ask|talk) (with|to) my|(yo )?(te|les?|os) aviso\W*$|get back to you|let you know)\b/,
  endOfList: /\b((el|la) (de )?mas (tarde|temprano)|the (later|earlier))\b/,
  wavers:
    /\b(no (se|estoy segur[oa])|deja\w* (ver|que)|a ver|un (momento|segundo|segundito|minuto)|espera\w*|pera\w*|m{2,}|hm+|not sure|let me (see|check|think)|(hold|hang) on|one (sec|moment))\b/,
  /** It tells something that needs no answer: a child's age, or that a message has arrived. */
  remarks: /\b(tiene \d+ (anos|anitos|meses)|s?he('?s| is) \d+|\d+ years old|enterad[oa]|recibido|noted)\b/,
  same: /\b(igual|lo mismo|same)\b/,
  woman: /\b(con|prefiero|mejor) (la|una) (dra|doctora|mujer)\b|\b(female|lady|woman) (doctor|dentist)\b/,
  otherResource:
    /\b(otr[oa] (dra?|doctora?|dentista|profesional|medic[oa])|(other|another|different) (doctor|dentist))\b/,
  it: /\b((cancel|anul|cambi|pas|mov|muev|corr)[ae]r?(me)?l[oa]|it|that|ese|esa)\b/,
  changes: /\b(cambi\w+|mover|muev\w+|pasar|correr|modific\w+|change|move|switch|shift|push)\b/,
  corrects: /\b(perdon|digo|quise decir|mas bien|sorry|i meant?)\b/,
  doubts:
    /\b(creo|capaz|quiza\w*|tal vez|supongo|depende|consult\w+|pregunt\w+|luego|despues|maybe|think|guess|probably|depends|ask|check|later|si (hay|es|me|se|puedo|llego))\b/,
  denies: /\b(no|not|(do|does|ca|wo|is)n'?t|nunca|never)\b/,
  hedges:
    /\b(pero|aunque|antes|primero(?! dios)|siempre que|solo si|but|before|first|unless|if|though|wait|espera)\b/,
  /** They do not know what they need, or only want to be seen. `hurts` counts as this too. */
  needsALook:
    /\b(no se|molest\w+|ver al? (dra?|doctora?|medic[oa]|dentista)|see (the|a) (dr|doc|doctor|gp|dentist)|revis\w+|control\w*|che[cq]\w+|(mir|ve|evalu|valor)(en?|an?|ar|r)(me)?(?! (si|que|los|las)\b)|rutina|general|normal|comun|primera vez|sensib\w+|se me (salio|cayo|rompio|mueve)|not sure|don'?t know|ache|look\w*(?! for)|routine|regular|first (time|visit)|new patient|sensitive|sore|bother\w*)\b/,
  menu: /^\W*((volver al |ver el |back to (the )?|main )?menu|inicio|opciones|options|start over|empezar de nuevo)\W*$/,
};

export type Cue = keyof typeof CUES;

/** Whether a text, as `forCues` gives it, has this turn of phrase. */
export function hasCue(folded: string, cue: Cue): boolean {
  return CUES[cue].test(folded) || (cue === 'needsALook' && CUES.hurts.test(folded));
}

const SHORTHAND: Record<string, string> = { q: 'que', k: 'que', u: 'you', r: 'are' };

/** A text as the cues read it: in lower case, without accents, and with "q" and "u" written out. */
export function forCues(text: string): string {
  return fold(text).whole.replace(/\b[qkur]\b/g, (letter) => SHORTHAND[letter] ?? letter);
}

const OPENS_A_QUESTION = String.raw`(?:cu[aá]nto|cu[aá]l|d[oó]nde|c[oó]mo|qu[eé] |a qu[eé] |hay |tienen|ten[eé]i?s|acept|atiend|abren|hacen|se puede|how |what|where|when |(?:do|does|is|are|can) (?:you|u|i|we|there|it|the)\b)`;
const NEXT_QUESTION = new RegExp(
  String.raw`(?<=[?!\n])|(?=¿)|(?:[,.] (?:y |and |also )?| (?:y|and) )(?:also |tambi[eé]n )?(?=${OPENS_A_QUESTION})`,
  'i',
);

/** A text in parts, cut wherever a question ends or another begins. */
export function splitQuestions(text: string): string[] {
  return text.split(NEXT_QUESTION).filter((part) => /\p{L}{3}/u.test(part));
}

/** The clause that asks about the business, in a message that asks a price in another. */
export function otherQuestionIn(text: string): string | undefined {
  return text.split(/[,.?!\n]| (?:y|and) /i).find((clause) => {
    const words = forCues(clause);
    return (hasCue(words, 'aside') || hasCue(words, 'payment')) && !hasCue(words, 'price');
  });
}

/** Whether words that could not be read are shaped as a date, and so are one that does not exist. */
export function namesADate(unread: string[]): boolean {
  return unread.some((words) =>
    /\d\/\d|\d\w* (?:de |of )?(?:feb|a[bp]r|jun|se[pt]|nov)|\b(?:feb|a[bp]r|jun|se[pt]|nov)\w* \d/i.test(
      words,
    ),
  );
}

const AMOUNT = String.raw`(media|half an?|una?|an?|one|dos|two|\d{1,3}) (min\w*|horas?|hours?|semanas?|weeks?)`;
const SHIFT = new RegExp(
  String.raw`\b${AMOUNT} (antes|mas temprano|earlier|sooner|despues|mas tarde|later)\b(?! (de|del|que|than)\b)`,
);
const PUT_OFF = new RegExp(
  String.raw`\b(?:push|delay|postpone|atras|retras|pospon|posterg|aplaz)\w*(?: it)?(?: back)?(?: by)? ${AMOUNT}\b`,
);

/** The minutes by which "half an hour later" or "una semana antes" shifts a time. */
export function shiftIn(folded: string): number | undefined {
  const [, count = '', unit = '', side = ''] = SHIFT.exec(folded) ?? PUT_OFF.exec(folded) ?? [];
  if (!count) return undefined;
  const amount = Number(count) || (/^(media|half)/.test(count) ? 0.5 : /dos|two/.test(count) ? 2 : 1);
  const minutes = unit.startsWith('m') ? 1 : unit.startsWith('h') ? 60 : 7 * 24 * 60;
  return amount * minutes * (/antes|temprano|earlier|sooner/.test(side) ? -1 : 1);
}

/** Splits "yes, and where are you?" after its first clause. */
export function splitClause(text: string): [string, string] | undefined {
  const found = /[,.!\n]+ *(?:(?:y|and) )?| (?:y|and) /i.exec(text);
  const rest = found && text.slice(found.index + found[0].length);
  return found && rest ? [text.slice(0, found.index), rest] : undefined;
}

/** What comes before "but keep the other", which names a booking that is not meant. */
export function beforeKept(text: string): string {
  return (
    text.split(/\b(?:(?:but|and) (?:keep|leave|not)|(?:pero|y) (?:no|dej|mant|conserv)\p{L}*)(?= )/iu)[0] ??
    text
  );
}

/** What comes before "cancel the other", which names the booking that they keep. */
export function beforeTheOther(text: string): string | undefined {
  return /^(.+)\b(?:(?:cancel|anul|quit|borr|elimin|drop)\S* (?:el otro|la otra|the other)|(?:el otro|la otra|the other(?: one)?) (?:\S+ ){0,3}(?:canc[eé]l|an[uú]l|qu[ií]t|b[oó]rr|elim[ií]n))/i.exec(
    text,
  )?.[1];
}

/** What follows "sorry, I mean", or the whole text if it corrects nothing. */
export function afterCorrection(text: string): string {
  const parts = text.split(/, no,|\b(?:perd[oó]n|digo|quise decir|m[aá]s bien|sorry|i meant?)(?!\p{L})/iu);
  return parts.findLast((part) => /\p{L}/u.test(part)) ?? text;
}

/** What follows "not that one,", which is the booking that is meant. */
export function afterRejection(text: string): string {
  return (
    /(?:^not [^,]+|\S no|el otro|la otra|the other(?: one)?), +(?!.*(?: no|el otro|la otra),)(.+)/i.exec(
      text,
    )?.[1] ?? text
  );
}
