import { withoutAccents } from '../../engine/text.js';

/**
 * What a message asks about broadcasts. A `word` is the customary one, which can also mean something else. A
 * `sentence` leaves no doubt, nor does a `part`, which is one in a message that says more. A `hint` is an opt-out only
 * in answer to a broadcast. `start` asks for them again.
 */
export type Keyword = 'word' | 'sentence' | 'part' | 'hint' | 'start';

const MAX_LENGTH = 120;
const MAX_WITH_MORE = 500;

/** Joins alternatives that are written one group a line. */
const any = (text: string): string =>
  `(?:${text
    .trim()
    .split(/\s*\n\s*/)
    .join('|')})`;

const COURTESY = any(`
  por ?fa(?:vor|s)?|x ?fa(?:vor)?|hola|buen(?:os|as)?(?: dias?| tardes| noches)?|(?:no |muchas )?gracias|saludos|ya|ahora
  no me interesan?|perdon|disculpen?|y|please|pls|plz|hi|hello|(?:no )?(?:thanks|thank you)|not interested|sorry|now|just|and
  che|oye|oigan?|miren?|ni nada|en serio|de verdad|tambien|ademas|also|hey|guys|seriously|or anything`);
/** How someone begins who has to say it again. */
const INSISTING = /^(?:(?:(?:te|les?|os) (?:dije|digo|he dicho|pedi) )?que|i (?:said|told you(?: to)?)) /;

const COSAS = `(?:(?:mas|l[oa]s|la|sus|tus|est[aoe]s?|es[aoe]s?|ningun|ninguna|tant[oa]s?|este tipo de) )*${any(`
  mensajes?(?: de (?:marketing|publicidad))?|msjs?|msgs?|promo(?:s|cion|ciones)?|ofertas|publicidad(?:es)?|propagandas?|spam
  novedades|difusion(?:es)?|campanas|whatsapps?|boletin(?:es)?|newsletter`)}`;
const LISTA = `(?:la|su|tu|est[ae]|esa|sus|vuestra) (?:listas?|base)(?: de (?:datos|contactos|envios?|correo|${COSAS}))?`;
const QUIERO =
  '(?:(?:me |les? )?(?:quiero|kiero|quisiera|deseo|solicito|pido|necesito|gustaria|pueden|puedes?|podes|podrian?) )?';
const MANDEN = '(?:mand|envi)(?:en|es|e|eis)';
const MANDAR = '(?:mandar|enviar)(?:me)?';
const MAS = `(?:mas(?: nada)?|nada(?: mas)?|nunca mas|${COSAS}(?: mas)?)`;

const THINGS = `(?:(?:any|more|anymore|your|these|those|the|all|this|marketing|promotional|promo) )*${any(`
  messages?|msgs?|texts?|offers|promos?|promotions?|ads|spam|marketing|newsletters?|broadcasts?|these|this`)}`;
const LIST = '(?:your|this|the) (?:(?:mailing|contact|marketing|broadcast|text) )?(?:lists?|database)';
const I_WANT = '(?:(?:i )?(?:want to|wanna|would like to|wish to) |id like to |(?:can|could) you )?';

const SENTENCE = any(`
  ${QUIERO}(?:(?:darme|darse|dame|denme|deme|dadme|me doy|me dan|me das|que me den) de baja|la baja)(?: de (?:${COSAS}|${LISTA}))?
  me (?:quiero|pueden|puedes?|podes|podrian?) dar de baja(?: de (?:${COSAS}|${LISTA}))?
  ${QUIERO}(?:dar de baja|baja(?: de)?|detener|parar|paren(?: con)?|basta de|no mas|stop|dejar de recibir) ${COSAS}
  ${QUIERO}(?:desu[sb]+cribir(?:me|se)?|(?:cancelar|anular) (?:la |mi )?su[sb]+cripcion a ${COSAS})
  no (?:quiero que )?me (?:sigan? (?:mandando|enviando)|${MANDEN}|lleguen) ${MAS}
  no ${MANDEN} ${MAS}
  no (?:quiero que )?me (?:escriban?|escribas|molesten?|molestes|contacten?|contactes)(?: (?:mas|nunca mas))?
  no me vuelva[ns]? a (?:escribir|contactar|${MANDAR} ${MAS})
  no (?:quiero|kiero|deseo) (?:(?:recibir|seguir recibiendo) ${MAS}|${COSAS})
  dej(?:en|a|e|ad) de (?:${MANDAR}(?: ${COSAS})?|escribir(?:me)?|molestar(?:me)?)
  ${QUIERO}(?:(?:sa[cq]u?|borr|elimin|quit|baj)(?:enme|ame|eme|arme|adme)|(?:sacar|salir|borrar|quitar)) de ${LISTA}
  (?:borr|elimin|quit|saqu)(?:en|a|e) mi (?:numero|contacto)(?: de ${LISTA})?
  ${I_WANT}(?:unsub(?:scribe)?|unsu[sb]cribe|opt ?out|opt me out)(?: me)?(?: (?:from|of) (?:${THINGS}|${LIST}))?
  ${I_WANT}(?:stop|quit) (?:(?:texting|messaging|contacting|spamming|writing to)(?: me)?|(?:sending|receiving)(?: me)? ${THINGS}|${THINGS}|all)
  (?:dont|do not) (?:(?:text|message|contact) me|send(?: me)? ${THINGS})(?: (?:again|any ?more))?
  (?:i )?(?:dont|do not|no longer) (?:want|wish)(?: to (?:get|receive))? (?!this)${THINGS}(?: any ?more)?
  no more ${THINGS}|leave me alone|dej(?:en|e|a)me en paz
  ${I_WANT}(?:(?:take|remove|delete) (?:me|my number) (?:off(?: of)?|from) ${LIST}|(?:remove|delete) my number)`);

const WORD = '[bv]aja|stop|stopall';
const HINT = `basta|alto|parar|paren|detener|no mas|no more|remove me|${QUIERO}(?:dar de baja|cancelar (?:la |mi )?su[sb]+cripcion)|de baja`;
const START = `alta|start|unstop|(?:re)?subscribe(?: me)?|${QUIERO}(?:darme de alta|suscribirme|volver a recibir ${COSAS})`;

const only = (phrases: string): RegExp => new RegExp(`^(?:(?:${phrases}) )+$`);
const COURTESIES = new RegExp(`(?<=^| )${COURTESY} `, 'g');
const READINGS: [Keyword, RegExp][] = [
  ['word', only(WORD)],
  ['hint', only(HINT)],
  ['sentence', only(`${SENTENCE}|${WORD}|${HINT}`)],
  ['start', only(START)],
];

// Beside other words, "me doy de baja" may be about a booking, and "no quiero ofertas" about a purchase.
const MARKETING =
  /promos|promociones|ofertas|publicidad|propaganda|spam|mensajes|offers|promotions|\bads\b|marketing|messages|texts|texting|unsub/i;
const SENDING = /stop|paren|mand|env[ií]|recib|llegu|send|text|messag|mensaj|receiv|unsub/i;

/** Null for a message whose words may be about something else, as "dar de baja el turno" is. It takes microseconds. */
export function keywordIn(text: string): Keyword | null {
  // Telegram sends "/start" whenever someone opens the bot.
  if (text.length > MAX_WITH_MORE || text.startsWith('/start')) return null;
  const whole = asWhole(text);
  if (whole || !MARKETING.test(text)) return whole;
  const optsOut = (clause: string): boolean =>
    MARKETING.test(clause) && SENDING.test(clause) && asWhole(clause) === 'sentence';
  return text.split(/[,.;!?\n]| (?:y|pero|and|but) /i).some(optsOut) ? 'part' : null;
}

function asWhole(text: string): Keyword | null {
  if (text.length > MAX_LENGTH) return null;
  const words = `${withoutAccents(text.toLowerCase())} `
    .replace(/['’]/g, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .replace(/(\p{L})\1{2,}/gu, '$1')
    .trimStart()
    .replace(COURTESIES, '');
  const readingOf = (said: string): Keyword | undefined =>
    READINGS.find(([, pattern]) => pattern.test(said))?.[0];
  const insists = INSISTING.test(words) && readingOf(words.replace(INSISTING, '')) === 'sentence';
  return insists ? 'sentence' : (readingOf(words) ?? null);
}
