import { MEANINGS } from '../language/words.js';
import { subjectOf } from '../lookup/words.js';
import { withoutAccents } from '../text.js';

// How people order. The cues are tried on `spelledOut` words, and the rest on `plain` text.

const THEIRS =
  '(mis?|el|la|ese|del|my|the) (\\w+ )?(pedidos?|compra|orden|paquete|encargo|orders?|purchase|package|parcel)';

const ENOUGH = /\b(?:nada mas|(?:eso es|es|seria) todo|solo eso|that['’]?s (?:all|it)|nothing else)\b/;

const CUES = {
  /** It orders in so many words. */
  buys: /\b(comprar\w*|compro|pedir\w*|pido|encarg\w+|ordenar|(me )?(l[oa]s? )?llevo|llevar(me|l[oa]s?)|me (l[oa]s? )?quedo|l[oa]s? quiero|(mand|envi|pon|tra|d|apart|reserv|anot|prepar|vend)[ae]?[nr]?me|me (podri|pued|pod)\w+ (vender|mandar|enviar|apartar)|me (das|da|mandas|mandan|envias|pones|traes|vendes|apartas)|(hacer|hago|realizar) (un|otro|el) pedido|buy|purchase|(?<!(my|the|your) )order|(ill|will|id) (take|have|get)|(send|get|give) me|can i (get|have)|i want (it|them|that|those))\b/,
  wants:
    /\b(quiero|kiero|qiero|quisiera|queria|necesito|ocupo|gustaria|serian?|want|need|id like|would like)\b/,
  /** It only asks, whatever it says that it wants. */
  asks: /\b(saber|ver|info\w*|consult\w+|pregunt\w+|precios?|cuanto|tienen|tenes|teneis|tienes|hay|know|see|how much|prices?|do you (have|sell))\b/,
  points: /\b(l[oa]s?|es[eoa]s?|est[eoa]s?|\w+l[oa]s?|it|them|that|those|these|this)\b/,
  price: /\b(precio|cuanto|how much|price|stock|quedan?|disponible|available)\b/,
  total: /\b(total|cuanto (es|seria|sale) todo|what do i owe)\b/,
  status:
    /\b(mis? (pedidos?|compra|orden|paquete|envio|encargo)|my (orders?|purchase|package|parcel|delivery|shipment)|(estado|seguimiento|status) (del?|of)|(hice|realice) (un|una) (pedido|compra)|(donde esta|como va|ya salio|ya enviaron|ya mandaron) el (pedido|paquete)|lo que (pedi|compre)|no (me )?(ha |han )?lleg(o|ado|aron)|numero de (guia|seguimiento)|rastre\w+|order status|track\w*|i (ordered|placed)|(hasnt|not|never) arrived)\b/,
  /** It is about changing what was already ordered, or about something wrong with it. */
  complains: new RegExp(
    `\\b((cambi|modific|cancel|anul|devolv|change|modify|return)\\w* (\\w+ ){0,3}${THEIRS}|(quiero|necesito|quisiera) (devolver\\w*|(un|el|mi) reembolso|que me devuelvan)|(llego|llegaron|vino|vinieron|came|arrived) (\\w+ ){0,3}(rot[oa]s?|mal|fallad\\w+|danad\\w+|defectuos\\w+|incomplet\\w+|equivocad\\w+|broken|damaged|faulty|wrong)|me cobraron|charged (me )?twice|(want|need|like) (to return|a refund|my money)|(got|received|sent( me)?) the wrong)\\b`,
  ),
  adds: /\b(agreg\w+|anad\w+|sum[ae]\w*|tambien|ademas|otr[oa]s?|(?<!nada )mas|add|also|another|more|plus|too)\b|^(y|and)\b/,
  instead:
    /\b(mejor|prefiero|en realidad|era|que sean?|cambi\w+|instead|rather|actually|meant|change|swap|switch|make)\b|^no\b/,
  only: /^(no |mejor )*(solo|solamente|just|only) /,
  /** It asks what the rule is, and not for something to be done. */
  policy: /\b(si (no|me|el|la)|if|como|how|cuanto\w*|(puedo|se puede) devolver|can i return)\b/,
  wrong: /\b(mal|incorrect[oa]?|error|equivo\w+|corregir|cambiar|modificar|wrong|mistake|change|edit|fix)\b/,
  address: /\b(direccion|domicilio|address)\b/,
  name: /\b(nombre|name)\b/,
  /** It has no more products to add. */
  enough: ENOUGH,
  menu: /^((volver al |ver el |back to (the )?|main )?menu|inicio|opciones|options|volver|atras|back|start over)$/,
};

export type Cue = keyof typeof CUES;

export const hasCue = (words: string, cue: Cue): boolean => CUES[cue].test(words);

/** In lower case and without accents, with every character in its place. */
export function plain(text: string): string {
  return text.replace(/\p{L}/gu, (letter) => {
    const bare = withoutAccents(letter).toLowerCase();
    return bare.length === letter.length ? bare : letter;
  });
}

export const PICKUP =
  /\b(?:(?:l[oa]s? )?(?:(?:paso|pasare|voy|vamos|pasamos|ire) (?:yo )?(?:a |por )(?:buscar|recoger|retirar|el local|la tienda|el\b|ell[oa]s?)\w*|retir(?:o|ar|amos)\w*|recojo|recoger\w*|recogida)(?: (?:en|por) (?:el |la )?(?:local|tienda|sucursal))?|l[oa]s? busco yo|en (?:el |la )?(?:local|tienda|sucursal)|(?:for )?pick(?: ?(?:it|them))? ?-?up|collect(?:ion)?|come (?:and |to )?(?:get|fetch)|voy yo|in store)\b/;
const ADDRESS_LEAD =
  /\b(?:(?:(?:con|para) )?(?:envi|mand|entreg|llev)\w+(?: a domicilio)? (?:a|al|en)|(?:(?:mi|la) )?(?:direccion|domicilio)(?: (?:es|seria|a|por)|:)?|vivo en|(?:send|sent|ship|deliver)\w*(?: it| them)? (?:to|at)|(?:(?:change )?(?:my|the) )?address(?: (?:is|to)|:)?|i live (?:at|on|in))\s+/;
/** The "to" of "send 2 caps to 12 Oak St". */
const SENT_TO = /(?<=\b(?:mand|envi|send|ship|deliver).{1,80} )(?:al?|to) (?=[^,]*\d)(?!.* (?:al?|to) )/;
const BEFORE_ADDRESS =
  /^(?:(?:no|si|ok|dale|espera|perdon|mejor|es|seria|cambia\w*|a|al|en|para|yes|wait|sorry|actually|it'?s|make it|to|at)\b[\s,.:]*)*/;
const STREET =
  /\b(calle|c\/|av|avda|avenida|pasaje|ruta|camino|carrera|plaza|paseo|colonia|col|barrio|esquina|piso|depto|street|st|avenue|ave|road|rd|lane|drive|way|terrace|blvd|apt|flat)\b/;
export const NAME_CLAUSE =
  /\b(?:a nombre de|me llamo|mi nombre es|el nombre es|soy|(?:my|the) name is|under the name|i'?m|i am) [^,.\n]+/;

/** A message apart from the address that it announces: "2 caps, send them to 12 Oak St". */
export function splitAddress(text: string): { rest: string; address?: string } {
  const lead = ADDRESS_LEAD.exec(plain(text)) ?? SENT_TO.exec(plain(text));
  const address = lead && asAddress(text.slice(lead.index + lead[0].length).replace(/\?.*/s, ''), false);
  return lead && address ? { rest: text.slice(0, lead.index), address } : { rest: text };
}

/** A text as an address, if it looks like one. One that was `asked` for needs no number. */
export function asAddress(text: string, asked: boolean): string | undefined {
  const address = text
    .slice(BEFORE_ADDRESS.exec(plain(text))?.[0].length)
    .replace(/\s+/g, ' ')
    .replace(/[ ,.]*(por favor|porfa|gracias|please|thanks)?[ ,.!]*$/i, '');
  const bare = plain(address);
  const words = subjectOf(bare).filter((word) => /\p{L}{2}/u.test(word));
  const numbered = asked ? /\d/.test(bare) : /\p{L}[\s,.#°]+\d|\d\w? \p{L}+ \p{L}/u.test(bare);
  const fits = (numbered && words.length > 0) || (STREET.test(bare) && words.length > 1);
  return fits && address.length <= 300 && !address.includes('?') ? address : undefined;
}

/** One product of a message, as it was asked for. */
export interface Wish {
  /** What is left to search by. */
  text: string;
  quantity?: number;
  note?: string;
  removes: boolean;
}

const REMOVES =
  /\b(?:sa[cq]\w+|quit\w+|borr\w+|elimin\w+|cancel\w*|sin(?= (?:el|la|los|las)\b)|(?:ya )?no quiero|remove|drop|delete|without|take (?:off|out)|(?:don'?t|do not) want|no (?=the\b))\b/;
const SIZE =
  /\b(?:tall[ea]|size|(?<!\d )(?:numero|nro)) (?:\d\d?|x*[sml]|chic[oa]|median[oa]|grande|small|medium|large)\b/;
/** After a number, it makes that a measure and no quantity. */
const UNIT = /^ ?(?:kg|kilos?|gr?|ml|l|litros?|cm|mm|gb|oz|lb|v|w)\b/;
const ARTICLES = /^(?:un|una|uno|a|an|one|otr[oa]|another)$/;

function countOf(word: string): number | undefined {
  if (ARTICLES.test(word)) return 1;
  const digits = MEANINGS.get(word) ?? word;
  return /^\d{1,6}$/.test(digits) ? Number(digits) : undefined;
}

/** A number is a quantity before the product's first word, or when it is marked as one. "Air Max 90" has none. */
function wishIn(part: string): Wish {
  const note = SIZE.exec(part)?.[0];
  const text = part
    .replace(SIZE, '')
    .replace(REMOVES, '')
    .replace(/\b(?:media docena|half a dozen)\b/, '6')
    .replace(/\b(?:una |a )?(?:docena|dozen)\b/, '12')
    .replace(/\ba couple\b/, '2')
    .replace(/\b(?:(?:bag|pack|boxe?)s? of|(?:paquete|caja)s? de)\b/, '')
    .replace(/\b(?:un|an?|otro|another) (?:pedido|order)\b/, '')
    .replace(/(?<=\d)[.,](?=\d{3}\b)/, '');
  const wish = { note, removes: REMOVES.test(part) };
  const marked = /(?:^|\s)[x×*] ?(\d+)\b|\b(\d+) ?(?:[x×](?=\s)|(?:unidades|piezas|units|pcs|uds?)\b)/.exec(
    text,
  );
  if (marked)
    return { ...wish, text: text.replace(marked[0], ' '), quantity: Number(marked[1] ?? marked[2]) };
  let article: Wish | undefined;
  for (const { 0: word, index } of text.matchAll(/-?[\p{L}\d']+(?:[.,]\d+)?/gu)) {
    const quantity = UNIT.test(text.slice(index + word.length)) ? undefined : countOf(word);
    const counted = { ...wish, text: text.slice(0, index) + text.slice(index + word.length), quantity };
    if (quantity !== undefined && !ARTICLES.test(word)) return counted;
    // Neither "voy a llevar" nor "the first one" counts anything.
    if (quantity && !/(?:voy|vamos|that|this|first|second|third|last|other) $/.test(text.slice(0, index)))
      article = counted;
    else if (subjectOf(word).length > 0) break;
  }
  const beforePlural = /(?<=\s)(\d{1,3}) (?=\p{L}{3,}s\b)/u.exec(text);
  if (beforePlural)
    return { ...wish, text: text.replace(beforePlural[0], ''), quantity: Number(beforePlural[1]) };
  return article ?? { ...wish, text };
}

/** The products that a message lists. The "that's all" that closes a list is none. */
export function wishesIn(text: string): Wish[] {
  return plain(text)
    .replace(ENOUGH, ' ')
    .split(/[;\n+:]|[,.](?!\d)| (?:y|e|and|plus|pero|but) |(?<=\p{L}) mas (?=\d|un)/u)
    .map(wishIn)
    .filter(
      ({ text, quantity, note, removes }) =>
        subjectOf(text).length > 0 || quantity !== undefined || note || removes,
    );
}

/** What goes and what comes in "cambia la gorra por una remera" or "a shirt instead of the cap". */
export function swapIn(text: string): { old: string; wanted: string } | undefined {
  const groups = (
    /\b(?:cambi\w+|change|swap|replace|switch) (?<old>.+?) (?:por|for|with|to|a) (?<wanted>.+)/.exec(
      plain(text),
    ) ??
    /^(?:en (?:vez|lugar) del?|instead of) (?<old>[^,]+),(?<wanted>.+)/.exec(plain(text)) ??
    /(?<wanted>.+) (?:en (?:vez|lugar) del?|instead of) (?<old>.+)/.exec(plain(text))
  )?.groups;
  return groups?.old && groups.wanted ? { old: groups.old, wanted: groups.wanted } : undefined;
}
