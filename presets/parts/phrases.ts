import type { Both } from '../shape.js';

// Regexes see a message in lower case and with no accents, so they are written that way.

const GAP = String.raw`[^\p{L}\p{N}]`;

/** A regex for a message made only of these phrases, punctuation and emoji, so that no request can hide in it. */
export const only = (phrases: string): string => `^${GAP}*(${phrases})(${GAP}+(${phrases}))*${GAP}*$`;

const HELLO = {
  es: 'h?ola+|holi|buenas|buen dia|buenos dias|buenas (tardes|noches)|saludos|que tal|como estan?|como estas',
  en: 'hi+|hello+|hey+|(hi|hello|hey) there|howdy|greetings|good (morning|afternoon|evening|day)|how are you',
};

/** Regexes for a message that is only this, with at most a greeting before it and a please after it. */
export const just = ({ es, en }: Both): Both<string[]> => ({
  es: [`^${GAP}*((${HELLO.es})${GAP}+)*(${es})(${GAP}+(por favor|porfa|gracias))?${GAP}*$`],
  en: [`^${GAP}*((${HELLO.en})${GAP}+)*(${en})(${GAP}+(please|thanks))?${GAP}*$`],
});

/**
 * Regexes for a clause that starts with this, which "no quiero…" and "I don't want…" do not. RE2 has no lookbehind.
 */
export const clause = ({ es, en }: Both): Both<string[]> => ({
  es: [String.raw`(^|[,.;:!?¡¿]|\b(hola|buenas|dias|tardes|noches|y|pero|favor|mejor) )${GAP}*(${es})\b`],
  en: [String.raw`(^|[,.;:!?]|\b(hi|hello|hey|and|but|so|please) )${GAP}*(${en})\b`],
});

/** The same regexes for Spanish and English. */
export const inBoth = (...patterns: string[]): Both<string[]> => ({ es: patterns, en: patterns });

/** Joins lists of regexes, language by language. */
export const either = (...meanings: Both<string[]>[]): Both<string[]> => ({
  es: meanings.flatMap(({ es }) => es),
  en: meanings.flatMap(({ en }) => en),
});

/** The ways to say "I want", as part of a regex. */
export const WANT = {
  es: '(yo )?(quiero|quisiera|queria|necesito|deseo|prefiero|me gustaria)',
  en: "(i )?(just |really )?(want|need|would like)|i'?d like",
};

/** Telegram sends /start when a chat is opened, with one word after it if a link gave one. */
const START = String.raw`^/start( [\w-]+)?$`;

/** Regexes for a bare greeting. They include Telegram's /start, with one word after it if a link gave one. */
export const GREETING = { es: [only(HELLO.es), START], en: [only(HELLO.en), START] };

const THANK_YOU = {
  es: '(muchas |muchisimas |mil )?gracias( por (todo|(tu|su|la) (ayuda|atencion|informacion)))?|muy amable',
  en: '(many )?(thanks|thank you|thx)( (a lot|so much|very much))?( for (everything|(the|your) help))?',
};

/** Regexes for bare thanks. Not "ok, thanks", which may be the yes to a question. */
export const THANKS = { es: [only(THANK_YOU.es)], en: [only(THANK_YOU.en)] };

export const ACKNOWLEDGEMENT = {
  es: [only(`ok|okey|vale|dale|listo|perfecto|genial|entendido|de acuerdo|no|${THANK_YOU.es}`)],
  en: [only(`ok|okay|great|perfect|cool|got it|all right|alright|no|${THANK_YOU.en}`)],
};

export const GOODBYE = {
  es: [only(`adios|chao|chau|hasta (luego|pronto)|nos vemos|eso es todo|${THANK_YOU.es}`)],
  en: [only(`bye|goodbye|see you( soon| later)?|that'?s all|have a (good|nice) day|${THANK_YOU.en}`)],
};

const SOMEONE = {
  es: '(una? |el |la |algun |alguna )?(persona( real)?|(ser )?humano|agente|asesora?|operadora?|encargad[oa]|recepcionista|secretari[oa]|duen[oa]|gerente|responsable|mecanico|vendedora?|alguien)',
  en: '(an? |the )?(real |live |actual )?(person|human|agent|operator|representative|manager|owner|mechanic|secretary|receptionist|salesperson|someone|somebody)',
};

/** Regexes for asking to talk to a person. */
export const PERSON = either(
  clause({
    es: `((${WANT.es}|puedo|podria|se puede) )?(hablar|comunicarme|contactar|chatear) con ${SOMEONE.es}`,
    en: `((${WANT.en}) to |(can|could|may) i (please )?|let me )?(talk|speak|chat) (to|with) ${SOMEONE.en}`,
  }),
  clause({
    es: `(pas[ae]n?me|comunicame|comuniquen?me|me (pasas?|comunicas?)|me (puedes?|podrias?) (pasar|comunicar)) con ${SOMEONE.es}`,
    en: `((can|could) you )?(connect me|transfer me|put me through) (to|with) ${SOMEONE.en}`,
  }),
  just({
    es: `(${WANT.es} )?(una? )?(persona real|humano|agente|asesora?|operadora?)|persona`,
    en: `((${WANT.en}) )?(an? )?((real|live) (person|agent)|human|agent|operator|representative)|person`,
  }),
);

export const YES = just({
  es: 'si+|(si,? )?(confirmo|confirmar|claro|correcto|ok|vale|dale|de acuerdo|perfecto)',
  en: 'yes|yeah|yep|(yes,? )?(confirm|sure|correct|ok|okay|perfect)',
});

/** Regexes for asking to go back. */
export const BACK = just({
  es: '(volver al |ver el )?menu|volver|atras|salir|inicio|opciones',
  en: '(back to (the )?|main )?menu|(go )?back|exit|start over|options',
});

const COURTESY = {
  es: 'ok|vale|bueno|pues|mejor|perdon|lo siento|(muchas )?gracias|por favor|porfa|por ahora',
  en: 'ok|okay|oh|actually|just|sorry|thanks|thank you|please|for now',
};
const UNDER_WAY = {
  es: '(el|la|mi|est[ea]) (pedido|compra|orden|solicitud|reparacion|cotizacion|presupuesto)|eso|esto|todo',
  en: '(the|my|this|that|an?) (order|purchase|request|repair|quote)|it|that|this|everything',
};
const GIVING_UP_ES = [
  'no+|nada|ninguno|ninguna|(ya|ahora|hoy|todavia|aun|creo que) no|no importa|no hace falta|da igual|asi',
  '(dej|olvid)(a|alo|elo|emoslo)|olvidate|lo dejo|me arrepenti|me equivoque|(cambie|he cambiado) de (idea|opinion)',
  '(en )?otro (dia|momento)|mas tarde|luego|despues',
  `((quiero|prefiero) )?(cancel|anul)(ar|a|e|o)(lo|la)?( (${UNDER_WAY.es}))?`,
  `(ya )?no (l[oa]s? )?(quiero|necesito|me interesa)( (nada|seguir|continuar|comprar|pedir|reservar|la cita|${UNDER_WAY.es}))*`,
].join('|');
const GIVING_UP_EN = [
  'no+|nope|nah|nothing|none|never ?mind|nvm|no need|not (now|today|yet|anymore|interested)|(maybe )?(later|another time)',
  `(i want to )?(cancel|stop|quit|abort|forget( about)?)( (${UNDER_WAY.en}))?|(leave|skip|drop) it`,
  "(i('ve| have)? )?changed my mind|(i'?d )?rather not|i'?m not interested",
  `(i )?(don'?t|do not|no longer) (want|need)( (to( (order|buy|book|continue))?|anything|${UNDER_WAY.en}))?( any ?more)?`,
].join('|');
const politely = (phrases: string, courtesy: string): string =>
  `^${GAP}*((${courtesy})${GAP}+)*((${phrases})(${GAP}+|$))+((${courtesy})${GAP}*)*$`;

/**
 * The whole message backs out, so "no arranca" is still an answer. Both languages are heard in either, since what is
 * missed here gets saved.
 */
export const NEVER_MIND = inBoth(politely(GIVING_UP_ES, COURTESY.es), politely(GIVING_UP_EN, COURTESY.en));

const INTRODUCTIONS = [
  '(yo )?(me llamo|soy)|mi nombre (completo )?es|se llama|(es |va |ponl[oa] )?(a nombre de|para)',
  "(my|the) (full )?name( is|'s)|i am|i'?m|(it is|it'?s)( for| under)?|this is|(put it )?under|for",
].join('|');
const ANY_HELLO = `${HELLO.es}|${HELLO.en}`;

/** What comes before a name, with no name after it. */
export const NO_NAME = inBoth(only(`${ANY_HELLO}|${INTRODUCTIONS}`));

/** Keeps what `pattern` takes as a variable, and leaves out a "my name is" before it and a "please" after it. */
export const introduced = (variable: string, pattern: string): string =>
  `^[¡ ]*((${ANY_HELLO})[,.!]* |(si|claro|ok|yes|sure)[,.!] )*((${INTRODUCTIONS}):? )?(?<${variable}>${pattern})(,? (por favor|gracias|please|thanks))?[.! ]*$`;
