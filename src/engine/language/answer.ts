import type { Confirming, Reading } from './reading.js';
import { has, oneOf, phrase, type Sentence } from './sentence.js';
import { isKnown } from './spelling.js';
import { SOME_OTHER_TIME } from './wants.js';

const GOOD = oneOf`
  perfecto|perfecta|perfe|genial|barbaro|buenisimo|excelente|estupendo|fenomenal|fantastico|espectacular|joya|correcto|exacto|exactamente|ideal|de 10(?! [a-z]+ \d)|de lujo|de perlas|de maravilla|divino|hermoso|magnifico|padrisimo|perfectisimo|estupendamente|perfectamente|guay|chido|padre|super|regio|impecable|bien
  perfect|great|good|fine|correct|right|excellent|awesome|brilliant|brill|lovely|wonderful|fantastic|fab|cool|nice|grand|sweet|smashing|super|ace|splendid|terrific|superb|ideal|amazing|ok|spot on`;

const YES = phrase`
  no (?:hay |tengo )?(?:problema?|drama|bronca|lio|inconveniente)|no se diga mas|me quedo con (?:ese|esa|este|esta)|no worries|(?:por que|como|porque|why) no?t?(?=$| [,.?])(?<=not?)(?: \?)?|(?:claro|obvio|por supuesto|creo) que si(?<!creo que si)
  (?:me|nos) (?:re )?(?:sirve|va|viene|queda|parece|late|cuadra|funciona|conviene|acomoda|vale|encaja|cierra|copa|gusta|interesa|encanta)(?: (?:muy|re|super))?(?: ${GOOD})?|(?:esta|asi esta|todo|queda|quedo|suena|es) (?:muy |re |super )?${GOOD}
  ahora si|de acuerdo|de una|por supuesto|desde luego|asi es|eso es|eso mismo|tal cual|sin problemas?|va que va|sale y vale|trato hecho|(?:lo|la) (?:tomo|quiero|cojo)|me (?:lo|la) quedo|quedamos asi|cuenten conmigo|cuenta conmigo
  ahi (?:estare|estaremos|estoy|voy(?: a estar)?|nos vemos|estamos)|^(?:voy|vamos) a (?:ir|asistir|estar)|asisto|cuent[ae]n? con ello|(?:estare|estaremos) ahi|nos vemos|asistire|^(?:voy|ire)(?=$| [,.])
  si|dale|vale|va|sale|listo|claro|obvio|obviamente|venga|orale|andale|andele|arre|camara|sobres|va pues|ya estas|chevere|dabuten|de puta madre|a huevo|confirmadisimo|mandale mecha|dale gas|de cabeza|eso quiero|faltaria mas|sin duda|simon|hecho|ya (?:quedo|vas)|jalo|cerrado|con (?:mucho )?gusto|aha|ujum|adelante|afirmativo|acepto|hagamoslo|hazlo|hacelo|hagalo|hagale|mandale|metele|sep|aja|seguro|efectivamente|^bueno(?= [,.]$|$| (?:, )?gracias)|^(?:y|s|eso|ese|esa)(?= [.]$|$| mism[oa])
  confirm(?:o|ar|ado|ada|amos|a|e|ed)?(?:(?:me)?l[oa])?|(?:sounds|seems|looks|all) (?:like a plan|${GOOD})|(?:that|it|this|thatll|thatd) (?:will |would |should )?(?:works?|do|suits)|works|suits me|will do
  go (?:ahead|for it|on)|(?:lets|please) do(?: it| that| this| so)?(?=$| [,.]| please| thanks| then)|do it|of course|for sure|sure thing|you bet|(?:ill|i will|well|we will) (?:be there|take (?:it|that))|see you(?: then| there|(?! soon))|count me in|thats the one|that one|lock it in|righto|sign me up|lets go|100 %|im in
  yes|^ya(?=$| [,.])|sure|absolutely|definitely|certainly|exactly|deal|agreed|affirmative|indeed|totally|yessir|${GOOD}|^(?:por favor|please)(?= [.]$|$)`;

/** An order that is a yes to a question about that same thing, and a change of subject otherwise. */
const ORDERS: Record<Confirming, RegExp> = {
  book: phrase`(?:reserv|agend|anot|apunt|apart|guard)(?:a|e|ar|en|ad)(?:me)?(?:l[oa])?(?<!reservar|agendar)|(?:pon|pone|ponga|coge|saca|da|de|toma|separa|programa)(?:me)?l[oa](?<!dela)|(?:me )?l[oa] (?:agend|reserv|apart|anot)(?:as?|e)|ponme|(?<=[a-z,] )(?:reservar|agendar)(?:l[oa])?|(?:book|reserve|schedule) (?:it|that|me)(?: in)?|(?<=(?:yes|please|ok|and|,) )book|put me down`,
  cancel: phrase`(?:cancel|anul|borr|elimin)(?:a|e|ar|en|o|ad)?(?:me)?(?:l[oa])?|(?:dalo|dala|dar|dale) de baja|(?<=^si (?:, )?)no (?:voy a poder|puedo|podre)(?: ir| asistir)?|(?<=^yes (?:, )?)(?:i )?cant (?:make it|come)`,
  move: phrase`(?:cambi|mov|muev|pas|corr|reprogram|reagend)(?:a|e|ar|er|en)(?:me)?(?:l[oa])?|move|change|reschedule|switch`,
};

/** What may stand beside a yes to one kind of question: the apology for cancelling, the relief of a move. */
const REMARKS: Partial<Record<Confirming, RegExp>> = {
  cancel: phrase`
    ${SOME_OTHER_TIME.source}|(?:perdon|disculp[ae]n?|disculpas|lo siento)(?: (?:por )?(?:las?|el) (?:molestias?|inconveniente))?|(?:es que )?me (?:ha )?surgi(?:o|do) (?:algo|un imprevisto)|lamentablemente
    sorry(?: (?:about|for) (?:that|the (?:trouble|hassle|inconvenience|short notice)))?|something came up|unfortunately`,
  move: phrase`(?:mucho|asi) mejor|(?:much|way) better`,
};

/** Words that may stand beside a yes without changing it. */
const HARMLESS = phrase`
  (?:gracias|agradezco) por (?:la |tu |su |el )?(?:atencion|ayuda|paciencia|amabilidad|recordatorio|todo)|(?:thanks|thank you) (?:so much )?for (?:your |the |all )*(?:help|patience|reminder)|un monton|se (?:lo agradezco|agradece)|pues nada|primero dios|dios mediante|(?:que )?me urge|querid[oa]|linda|corazon|puntual(?:mente)?|enterad[oa]|^mejor(?= Y)|(?:youre |your |ur |you are )?an? (?:lifesaver|star|legend|angel)|(?:youre|ur) the best
  por favor|muy amable|buen[oa]?s? (?:dias?|tarde|noche)|hasta (?:luego|pronto|entonces|manana)|see you soon|thank you|so much|very much|a lot|(?:for|to|by|with) me|si no es molestia|no te preocupes|no pasa nada|(?:es|eres|sos) tan amable|(?:hagame|hazme|haceme) el favor|doki|dokey|makey|por fis?|quedo atent[oa]|si dios quiere|(?:para|por) mi|for (?:the|my)|de nada|all set|have an? \w+ (?:day|one)
  gracias|muchas|muchisimas|mil|hola|buenas|bueno|pues|entonces|nomas|ya|ah|oh|ay|eh|uh|um|jaja\w*|jeje\w*|haha\w*|lol|che|wey|porfa|senor|senora|senorita|doctor|amigo|amiga|genia|genio|crack|saludos|besos?|abrazo|joven|seno|reina|guapa|maja|majo|tio|tia|capo|bro|vos|usted|ustedes|ti|amable|pos|oiga|oye|mira|total|tal|gusto|mucho|encantad[oa]|sera|parece|suena|favor|chau|adios
  muy|re|todo|asi|ese|esa|eso|este|mismo|es|esta|estaria|seria|que|y|lo|la|el|me|te|le|mi|a|con es[eoa]|voy|ir|ire|quiero|puedo|agradezco|turno|cita|reserva|hora|horario|dia|asistencia|ahi|datos|son|correctos|quedamos|queda
  please|thanks|hi|hello|hey|then|well|so|that|thats|thatd|it|its|this|is|be|would|will|i|id|ill|im|am|do|the|my|one|all|very|really|just|and|mate|man|sir|maam|bye|ta|appointment|booking|time|details|everything|are|you|can|like|love|want|to|with (?:that|it)|sounds|indeed|nicely|perfectly|totally|much|many|thing|stuff|dear|love|hun|buddy|guys|appreciate|appreciated|lovely|looking forward|works|should
  [,.*+-]`;

/** What may follow a "no" that refuses. Before any other verb it only negates: "no conozco el lugar". */
const AFTER_NO = oneOf`
  no|gracias|muchas|mil|por|porque|mejor|pero|pues|que|ya|aun|todavia|ahora|ahorita|asi|ese|esa|eso|che|wey|tio|senor\w*|doctor|amig[oa]|fij\w+|perdon|disculp\w+|espera|pastel|jaja\w*
  dej\w+|olvid\w+|quita|cancel\w+|anul\w+|cambi\w+|quiero|queria|prefiero|necesito|puedo|podemos|podre|voy|vamos|llego|creo|hace falta|va$|da$|confirmo|es (?:asi|correcto|ese|esa|eso|necesario|posible)|esta bien
  (?:me|nos|le) (?:sirven?|vienen?|van?|quedan?|conviene|interesa|gusta|convence|cierra|copa|encaja|late|cuadra|acomoda|funciona|parece|da|es posible)|(?:me )?l[oa] (?:quiero|necesito|hagas|\w+es|\w+e(?<!se))|(?:reserv|agend|anot|apunt)e[sn]?
  (?:el|la|a|al|para|con|en|de)(?= (?!se|tengo|sabria|creo)[^ ])|wd\d|manana|hoy|otro|otra
  estoy interesad[oa]|tengo tiempo|esta$|thanks?|sorry|sir|maam|mate|please|way|need|not|dont|do|i|id|ill|im|its?|thats?|this|the|make|lets|let|leave|forget|never|wait|actually|just|can|cant|could|how|what|change|book|keep|good|chance|at|on|for|next|tomorrow|today|maybe`;

const NO = phrase`
  ^(?:(?:[,.]|ah|ay|oh|uh+|um+|m+|hm+|eh|uy|uf|pues|bueno|hola|perdon|disculpa|sorry|actually|well|wait|la verdad|al final|por ahora|de momento|ahorita|ahora|todavia|aun|mejor|creo que|claro que|obvio que|me parece que|gracias|thanks|pero|but|que|asi|ese|esa|eso|entonces|ok|ya|espera|siempre|pos|este|ups|oops|hmm|nah|che|oye|mira|fijate que|fijese que|sabes que|yo) )*no(?=$| [,.?\d]| ${AFTER_NO}(?![^ ]))
  ^(?:n|imposible|mejor nada|nanai|naranjas|nein|nop[ei]s?|negativo|negative|nunca|jamas|never|wrong|incorrecto|incorrect)(?=$| [,.])|^que va(?! a\b)|^(?:[a-z]+ ){1,3}no(?=$| \.$| (?:, )?gracias)(?<!(?:como|que|o|si|\d|wd\d|manana|tarde|hoy|verdad) no)|de eso nada|que no(?=$| [,.]| gracias)(?<!(?:por|como) que no)|^ni modo (?:, )?no$|para nada|ni (?:loco|loca|en pedo|hablar|de broma|de cona|ahi)|de ninguna manera|^(?:yo )?paso(?=$| [,.]| gracias)|esta mal|no es (?:correcto|asi)
  (?:absolutely|definitely|certainly|rather|prefer|better|guess|afraid|actually|of course|probably) not|^not (?:really|now|yet|that|quite|today|right now|for me|for now|at|this|anymore)|(?:dont|do not) (?:think so|book|want (?:it|that))|(?:thats|that is|this is|its) (?:not (?:right|correct|good|it|what)|wrong|incorrect)
  (?:that|it|this) (?:doesnt|wont|does not|will not) (?:work|suit|do)|^(?:sorry (?:, )?)?(?:i )?cant(?! (?:decide|wait|remember))|ill pass|(?:scrap|scratch|skip) (?:it|that)(?=$| \.$)|^quita(?=$| [,.]| quita)|keep it|mantenl[oa]|l[oa] mantengo|^(?:please )?dont(?=$| [,.])`;

/** A "si" that goes on like this is "if". */
const IF = phrase`si (?:no(?! es molestia)|hay|tenes|tienes|tienen|teneis|es (?!correcto|asi|tan|es[eoa]|perfecto|verdad)\w+|se puede|fuera|pudiera|puede ser|queres|quieres|llego|consigo|acaso|alguien|se libera)`;
/** Harmless words and a yes that together put the answer off, or decline politely. */
const FALSE_YES = phrase`(?:ya|ahi|voy a) (?:te |le |lo )*confirm\w+|(?:ill|i will|can|to) confirm(?! (?:it|that))(?<!i can confirm)|(?:im|i am) (?:all )?(?:good|fine|ok)(?! (?:with|for))|you (?:sure|right)|que bien que`;
const OPENERS =
  /^(?:(?:[,.]|ah|oh|um+|m+|hm+|eh|pues|bueno|hola|buenas|hi|hey|well|gracias|thanks|muchas|that|thats|thatd|it|its|is|would|be|i|everything|ese|esa|eso|muy|asi) )*/;

/** The masks of days, times and names, with the words that lead to them. `departs` says whether they matter. */
const ALREADY_READ = phrase`(?:(?:con|with|hasta|a|at|on|for|in|de|del|por|en|para|el|las?|the|doctor) )*[DTPN]+`;

/** What else the message was found to hold, which decides whether its yes is sure. */
export interface Qualifiers {
  confirming: Confirming;
  /** It names a day, a time or a resource other than the one in question, or asks something. */
  departs: boolean;
  /** It names a time that will not do. */
  refusesTime: boolean;
  /** It drops the matter: "dejalo", "never mind". */
  backsOut: boolean;
}

/** A "no" that is taken back or corrects the writer: "no, sí, dale", "no perdón, quise decir el 24". */
const NO_AFTER_ALL = phrase`
  ^no (?:, )?(?:si|yes)(?=$| [,.]| dale)|^no , (?:esta (?:bien|perfecto)|dale|perfecto|(?:thats|its) (?:fine|ok|good|perfect))|(?:digo|mean) (?:, )?(?:si|yes)
  ^(?:\w+ )?no (?:, )?(?:perdon|disculpa|digo|espera|wait|sorry)(?: ,)? (?:quise|digo|era|i meant?)`;
const NO_ON_ITS_OWN = phrase`no (?:[,.]|no)`;
/** Y stands for the words of a yes. "Sale" and "va" are also verbs, so they count only on their own. */
const OPENS_WITH_YES = /^Y(?:$| [,.Y]| (?:pero|but|if|IF|thanks|gracias|please|por favor|for|to|and)\b)/;
const PLAIN_YES = /^(?:si|yes|ok|dale|sure) (?!no$)/;
/** "Gracias Marta". */
const THANKS_BY_NAME = /(?<=(?:gracias|thanks|thank you) (?:, )?)[a-z]+(?=(?: \.)?$)/;

type Answer = Pick<Reading, 'answer' | 'leans'>;

function refusal(text: string, refusesTime: boolean): Answer {
  if (has(text, NO_AFTER_ALL)) return { answer: null, leans: null };
  // "No puedo el jueves" refuses a day, which need not be the one in question.
  if (refusesTime && !has(text, NO_ON_ITS_OWN)) return { answer: null, leans: 'no' };
  return PLAIN_YES.test(text) && !text.startsWith('ok')
    ? { answer: null, leans: 'yes' }
    : { answer: 'no', leans: 'no' };
}

/**
 * The yes or no of a message. A yes is sure only if every other word is known to be harmless, since the ways to
 * qualify one ("ok, lo consulto con mi marido") cannot be listed.
 */
export function readAnswer(
  { text, rest }: Sentence,
  { confirming, departs, refusesTime, backsOut }: Qualifiers,
): Answer {
  if (backsOut || has(text, NO)) return refusal(text, refusesTime);
  const order = ORDERS[confirming];
  const agreed = (words: string): string => words.replace(IF, 'IF').replace(order, 'Y').replace(YES, 'Y');

  const unmasked = rest.replace(/_+/g, (mask, at: number) => text.slice(at, at + mask.length));
  const remarks = REMARKS[confirming];
  const marked = agreed((remarks ? unmasked.replace(remarks, 'el') : unmasked).replace(ALREADY_READ, 'el'));
  const others = marked.replace(THANKS_BY_NAME, (word) => (isKnown(word) ? word : '')).replace(HARMLESS, '');
  if (/^[Y ]+$/.test(others) && others.includes('Y') && !departs && !has(text, FALSE_YES))
    return { answer: 'yes', leans: 'yes' };
  const leans =
    OPENS_WITH_YES.test(marked.replace(OPENERS, '')) || (PLAIN_YES.test(text) && !marked.startsWith('IF'));
  return { answer: null, leans: leans ? 'yes' : null };
}
