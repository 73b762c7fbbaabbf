import { withoutAccents } from '../text.js';

// How people order. The cues are tried on `spelledOut` words, and the rest on `plain` text.

const THEIRS =
  '(mis?|el|la|ese|del|my|the) (\\w+ )?(pedidos?|compra|orden|paquete|encargo|orders?|purchase|package|parcel)';

export const ENOUGH = /\b(?:nada mas|(?:eso es|es|seria) todo|solo eso|that['’]?s (?:all|it)|nothing else)\b/;

const CUES = {
  /** It orders in so many words. */
  buys: /\b(comprar\w*|compro|pedir\w*|pido|encarg\w+|ordenar|(me )?(l[oa]s? )?llevo|llevar(me|l[oa]s?)|voy a llevar|me (l[oa]s? )?quedo|l[oa]s? quiero|(mand|envi|pon|tra|d|apart|reserv|anot|prepar|vend)[ae]?[nr]?me(l[oa]s?)?|me (podri|pued|pod)\w+ (vender|mandar|enviar|apartar)|me (das|da|mandas|mandan|envias|pones|traes|vendes|apartas)|(hacer|hago|realizar) (un|otro|el) pedido|buy|purchase|(?<!(my|the|your) )order|(ill|will|id) (take|have|get)|(send|get|give) me|can i (get|have)|i want (it|them|that|those))\b/,
  wants:
    /\b(quiero|kiero|qiero|quisiera|queria|necesito|ocupo|gustaria|serian?|me (dan?|dais|(pon|regal|mand|envi|tra|vend)(a|e|as|es|an|en|ais|eis))|want|need|id like|would like)\b/,
  /** It only asks, whatever it says that it wants. */
  asks: /\b(saber|ver|info\w*|consult\w+|pregunt\w+|precios?|cuanto|tienen|tenes|teneis|tienes|hay|know|see|how much|prices?|do you (have|sell))\b/,
  /** It speaks of an order that it does not make. */
  supposes: /\b(si (yo )?(te |les? )?(compro|pido|llevo|encargo)|if i)\b/,
  /** It opens with a yes, and not with an "ok" that only takes note. */
  agrees: /^((ah|oh|ok|bueno|pues|vale) )*(si|sip|sisi|dale|va|venga|claro|yes|yeah|yep|yup|sure)\b/,
  /** It ends by giving up the order, whatever came before. */
  leaves:
    /\b(l[oa]s? dejo|olvidalo|(me )?lo (pienso|pensare|voy a pensar)|voy a pensarlo|think (about it|it over)|forget it|never ?mind|ill (pass|leave it)|maybe later)( (mejor|entonces|por ahora|gracias|then|for now|thanks|thank you))*$/,
  points: /\b(l[oa]s?|es[eoa]s?|est[eoa]s?|\w+l[oa]s?|it|them|that|those|these|this)\b/,
  price: /\b(precio|cuanto|how much|price|stock|quedan?|disponible|available)\b/,
  total: /\b(total|cuanto (es|seria|sale) todo|what do i owe)\b/,
  status:
    /\b(mis? (pedidos?|compra|orden|paquete|envio|encargo)|my (orders?|purchase|package|parcel|delivery|shipment)|(estado|seguimiento|status) (del?|of)|(hice|realice) (un|una) (pedido|compra)|(donde esta|como va|ya salio|ya enviaron|ya mandaron) el (pedido|paquete)|lo que (pedi|compre)|no (me )?(ha |han )?lleg(o|ado|aron)|numero de (guia|seguimiento)|rastre\w+|order status|track\w*|i (ordered|placed)|(hasnt|not|never) arrived)\b/,
  /** It is about changing what was already ordered, or about something wrong with it. */
  complains: new RegExp(
    `\\b((cambi|modific|cancel|anul|devolv|change|modify|return)\\w* (\\w+ ){0,3}${THEIRS}|(quiero|necesito|quisiera) (devolver\\w*|(un|el|mi) reembolso|que me devuelvan)|(llego|llegaron|vino|vinieron|came|arrived) (\\w+ ){0,3}(rot[oa]s?|mal|fallad\\w+|danad\\w+|defectuos\\w+|incomplet\\w+|equivocad\\w+|broken|damaged|faulty|wrong)|me cobraron|charged (me )?twice|(want|need|like) (to return|a refund|my money)|(got|received|sent( me)?) the wrong)\\b`,
  ),
  adds: /\b(agreg\w+|anad\w+|sum[ae]\w*|tambien|ademas|otr[oa]s?|(?<!nada )mas|add|also|another|more|plus|too(?! (many|much|big|small|expensive)))\b|^(y|and)\b/,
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
  /\b(?:(?:l[oa]s? |me )?(?:(?:paso|pasare|voy|vamos|pasamos|ire) (?:yo )?(?:a |por |x ){1,2}(?:buscar|recoger|retirar|el local|la tienda|el\b|ell[oa]s?)\w*|retir(?:o|ar|amos)\w*|recojo|recoger\w*|recogida)(?: (?:en|por|x) (?:el |la )?(?:local|tienda|sucursal))?|l[oa]s? busco yo|en (?:el |la )?(?:local|tienda|sucursal)|(?:for )?pick(?:ing)?(?: ?(?:it|them))? ?-?up|(?:to be )?picked up|collect(?:ion)?|com(?:e|ing) (?:and |to )?(?:get|fetch|grab)|(?:i|we)['’]?(?:ll|m)? (?:will |can |just )*(?:swing|stop|drop|com)\w* by(?! the (?!shop|store))(?: (?:and|to) (?:get|fetch|grab))?|voy yo|in store)\b/;

/** A wish to have the order sent, with no address in it. */
export const DELIVERED =
  /\b(?:(?:(?:me )?(?:l[oa]s? )?(?:(?:pued|pod)\w+ )?(?:mand|envi|tra|llev|entreg)\w+ |(?:con|para) (?:envio|entrega) )?a (?:mi )?(?:casa|domicilio)|(?:con|para) (?:envio|entrega|(?:un )?domicilio)|(?:mand|envi)[ae]n?(?:me)?l[oa]s?|me l[oa]s? (?:mand|envi)\w+|(?:(?:(?:for|with|home) ){1,2}(?:delivery|shipping)|deliver(?:ed)?|shipped|(?:send|ship) (?:it|them))(?: to my (?:house|home|place|door))?)\b/;

/** A text without the first match of a pattern for `plain` text. */
export function without(text: string, pattern: RegExp): string {
  const found = pattern.exec(plain(text));
  return found ? text.slice(0, found.index) + text.slice(found.index + found[0].length) : text;
}
