import { LRUCache } from 'lru-cache';
import { corrected, isKnown, mistypes, sound } from '../language/spelling.js';
import { listOf } from '../language/words.js';
import { tokensOf } from './words.js';

/** Something that customers ask of any business, in words that its answer seldom shares: "¿dónde quedan?". */
export interface Topic {
  /** Tried on a message's words. */
  asks: RegExp;
  /** Tried on a line of a document, in lower case and without accents. */
  says: RegExp;
  /** Tells the better of two such lines. */
  best?: RegExp;
  /** What the documents are searched for. */
  search: string;
}

const words = (pattern: string, flags = ''): RegExp => new RegExp(String.raw`\b(?:${pattern})\b`, flags);
const topic = (asks: string, says: string, search: string, best?: RegExp): Topic => ({
  asks: words(asks, 'g'),
  says: words(says),
  search,
  best,
});
const raw = String.raw;

export const MONEY =
  /\p{Sc} ?\d|\d ?(\p{Sc}|(pesos|euros?|dolares|dollars|usd|mxn|ars|eur)\b)|\b(gratis|gratuit[oa]|sin (cargo|costo|coste)|free|(cuesta|sale|vale|costs?|precio|price)\D{0,12}\d+)\b/u;
export const ASKS_PRICE = words(
  'pre[cs]ios?|cuanto (me |te |nos )?(sale|cuesta|vale|cobra|es|esta|seria|saldria|costaria)n?|costos?|coste|valor|tarifas?|how much|prices?|costs?|fees?',
);

const SHIPPING = raw`envi(?!ame)\w+|entreg\w+|despach\w+|repart\w+|a domicilio|paqueteria|mandan|mandais|deliver\w*|ship\w*|postage`;
const SHIPPING_WORDS = 'envio envios enviamos entrega domicilio llegan delivery shipping ship arrive';
const CLOCK_RANGE = raw`\d{1,2}([:.]\d\d)? ?(h|hs|hrs|am|pm|a\.m\.|p\.m\.)? ?(a|al?s|a las|hasta( las)?|to|until|-|–) ?\d{1,2}([:.]\d\d)? ?(h|hs|hrs|am|pm)?(?!\d| ?(dias|days|business|working|anos|years|semanas|weeks|meses|months|min))`;
const WEEKDAY =
  'lunes|martes|miercoles|jueves|viernes|sabados?|domingos?|feriados?|festivos?|fin(es)? de semana|finde|(mon|tues|wednes|thurs|fri|satur|sun)days?|weekends?|holidays?';
const STREET = raw`calle|avenida|avda|av|bulevar|boulevard|blvd|calzada|paseo|plaza|carrera|colonia|esquina|street|st|avenue|ave|road|rd|lane|drive|square`;

const PLACE = topic(
  raw`direccion(?! de (correo|mail))|ubica\w+|ubi|domicilio|sucursal\w*|como (llego|llegar|se llega)|(que|cual) (calle|zona|barrio|colonia|parte)|donde (queda|esta|es|se encuentra|los encuentro|atiende)\w*|(local|tienda) fisic[oa]|tienen local|(?<!email )address|locat\w+|directions|whereabouts|where (are you|is (the|your)|can i find you)|how (do i|to) get (there|to)|physical (store|shop)`,
  raw`direccion(?! de (correo|mail|envio|entrega))|ubicad[oa]s?|ubicacion|(estamos|quedamos|encontramos|encuentranos|visitanos) en|located|location|(?<!(email|shipping|delivery) )address|(find|visit) us|we('re| are) (at|on|in)|(${STREET})\b[^\n]{0,30}\d+|\d+ [a-z ]{2,25} (${STREET})`,
  'direccion ubicacion ubicados estamos encontramos calle avenida av colonia address located location street avenue road st',
  /\d/,
);

/** Each takes its words out of the message, so the narrower come first. */
const TOPICS = [
  topic(
    raw`(donde )?(estacion\w+|aparca\w*|parking|parque[ao]\w*|cochera|garaje|(dejar|dejo) (el|mi) (auto|coche|carro))|(where \w+ (i )?)?park`,
    raw`estaciona\w+|aparca\w+|parking|park|parqueadero|cochera|garaje|valet`,
    'estacionamiento estacionar aparcamiento aparcar cochera garaje parking',
  ),
  topic(
    raw`(cuanto|que) (tiempo )?(tarda|demora)\w* (en llegar|(el|los|un|la|mi) (envios?|pedidos?|entrega))|(cuanto tiempo|cuantos dias|cuando|cuanto) (me |te )?(llega|entrega)\w*|(tiempos?|plazos?|demora) de (entrega|envio)|how (long|fast|soon) .*(deliver|ship|arriv)\w*|(delivery|shipping) times?|when \w+ (\w+ ){1,2}(arrive|get here)`,
    raw`(${SHIPPING}|llega\w*|arriv\w+|pedidos?|orders?)\b.*\b(dias?|horas|hs|semanas?|days?|hours|weeks?)|(dias|days) (habiles|laborables)|(business|working) days`,
    `${SHIPPING_WORDS} dias habiles days`,
  ),
  topic(
    raw`devol\w+|devuel\w+|reembols\w+|reintegro|cambios(?! de aceite)|(puedo|puede|pueden) cambiar(l[oa]s?)?(?! (el|mi|la) (turno|cita|hora|contrasena|clave))|no me queda|returns?|refunds?|exchanges?|(doesnt|dont) fit|money back|send (\w+ ){1,2}back`,
    raw`devol\w+|devuel\w+|reembols\w+|cambios|cambiarl[oa]|return\w*|refund\w*|exchange\w*`,
    'devolucion devoluciones devolver reembolso cambios return refund exchange',
  ),
  topic(SHIPPING, SHIPPING, SHIPPING_WORDS),
  topic(
    raw`contrasena|(mi|la) clave|iniciar sesion|no puedo (entrar|ingresar|acceder)|password|(log|sign) ?in|locked out`,
    raw`contrasenas?|claves?|iniciar sesion|passwords?|(log|sign) ?in`,
    'contrasena clave sesion password login',
  ),
  topic(
    raw`garantias?|warrant\w+|guarantee\w*`,
    raw`garantias?|warrant\w+|guarantee\w*`,
    'garantia warranty guarantee',
  ),
  topic(
    raw`obras? socia\w+|prepagas?|aseguranza|aseguradoras?|seguros|(con|aceptan|mi|el|algun) seguro|mutuas?|cobertura|insur\w+`,
    raw`obras? socia\w+|prepagas?|aseguradoras?|seguros?|mutuas?|coberturas?|insur\w+`,
    'obra social sociales prepaga aseguradora seguro mutua cobertura insurance',
  ),
  topic(
    raw`cuotas|meses sin intereses|msi|a (meses|plazos)|financia\w+|install?ments?|financing|payment plans?`,
    raw`cuotas|sin interes(es)?|plazos|financia\w+|install?ments?|financing|payment plans?`,
    'cuotas intereses plazos financiacion installments financing',
  ),
  topic(
    raw`pag(o|os|ar|a|an|arles?)|abon(ar|a|o)|tarjetas?(?! (de )?regalo)|efectivo|debito|credito|transferencias?|bizum|mercado ?pago|paypal|pay(ing|ments?)?|(?<!gift )cards?|cash|visa|mastercard|amex`,
    raw`(formas?|medios?|metodos?) de pago|pagos?|pagar|tarjetas?|efectivo|debito|credito|transferencias?|bizum|mercado ?pago|paypal|pay|payments?|cards?|cash|visa`,
    'pago pagar tarjeta efectivo debito credito transferencia payment pay card cash',
    /efectivo|tarjeta|cash|card/,
  ),
  topic(
    raw`cancelacion\w*|si (cancelo|falto|no voy)|cancell?ations?|if i (cancel|miss)`,
    raw`cancel\w+|anula\w+`,
    'cancelacion cancelar anular cancellation cancel',
  ),
  topic(
    raw`horarios?|abren?|abris|abiert[oa]s?|cierran?|cerrais|cerrad[oa]s?|(que|cual) horas? (atiende|esta|trabaja|empieza)\w*|hasta que hora|que dias (atiende|trabaja)\w*|(atiend|atend|trabaj)\w+ (\w+ ){0,2}(?=${WEEKDAY}|hoy|manana|tarde)|open(ing)?|clos(e|es|ed|ing)|(your|business|store|office|working) hours|^hours|you work`,
    raw`horarios?|abrimos|abiert[oa]s?|abre|cerramos|cerrad[oa]s?|cierra|open|opening|closed?|^hours|our hours|(${WEEKDAY}|lun|mon|sab|sat|atendemos|todos los dias|daily)\b.*\b${CLOCK_RANGE}|${CLOCK_RANGE}.*\b(${WEEKDAY})`,
    'horario abrimos abierto atendemos cerrado lunes viernes sabado domingo hours open closed monday friday saturday mon',
    new RegExp(CLOCK_RANGE),
  ),
  topic(
    raw`telefono|tel|whatsapp|(un|su|el|algun) numero|(phone|contact|your) number|your phone`,
    raw`(telefonos?|tel|whatsapp|llam\w+|phone|call)\b.*\d+`,
    'telefono tel whatsapp llamanos phone call',
  ),
  topic(
    'correo electronico|(su|un|el) correo|e ?mail|mail',
    raw`\w+@\w+`,
    'correo email mail escribenos contacto contact com',
  ),
  topic(
    raw`nin[oa]s|nenes?|chicos(?<=(atienden|para|a|con) chicos)|bebes?|menores|pediatri\w+|kids|children`,
    raw`nin[oa]s|chicos|bebes?|menores|pediatri\w+|infantil\w*|kids|children`,
    'ninos chicos menores pediatria infantil kids children',
  ),
  topic(
    raw`silla de ruedas|accesib\w+|discapaci\w+|rampa|ascensor|elevador|wheelchairs?|accessib\w+`,
    raw`sillas? de ruedas|accesib\w+|rampa|ascensor|elevador|wheelchairs?|accessib\w+|ramp|elevator`,
    'ruedas accesible rampa ascensor elevador wheelchair accessible ramp',
  ),
  topic(
    raw`descuentos?|promo\w*|ofertas?|rebajas?|cupon\w*|discounts?|coupons?|deals|on sale`,
    raw`descuentos?|promo\w*|ofertas?|rebajas?|cupon\w*|discounts?|coupons?`,
    'descuento promocion oferta rebaja cupon discount coupon',
  ),
  PLACE,
];

const SPELLED =
  listOf(`horario horarios abren abierto cierran direccion ubicacion ubicados donde envio envios entrega tarjeta efectivo
  transferencia cuotas devolucion devolver garantia estacionamiento telefono descuento aceptan address located where shipping delivery
  deliver payment return refund warranty insurance parking discount password contrasena`);
const SHORT = new Map(
  Object.entries({
    q: 'que',
    k: 'que',
    ke: 'que',
    u: 'you',
    r: 'are',
    ur: 'your',
    dnd: 'donde',
    wheres: 'where is',
  }),
);

function respelled(word: string): string {
  if (isKnown(word) || SPELLED.includes(word)) return word;
  const heard = sound(word);
  return (
    SPELLED.find((known) => sound(known) === heard || (word.length > 5 && mistypes(word, known))) ??
    corrected(word)
  );
}

/** A turn spells out the same words many times, and each is compared with every keyword. */
const spellings = new LRUCache<string, string>({ max: 20_000, memoMethod: respelled });

/** A message's words on one line, with short forms written out and likely typos mended. */
export function spelledOut(text: string): string {
  return tokensOf(text)
    .map((word) => SHORT.get(word) ?? spellings.memo(word))
    .join(' ');
}

/** The topics that a message asks about. */
export function topicsOf(text: string): Topic[] {
  let rest = spelledOut(text);
  const found = TOPICS.filter(({ asks }) => {
    const before = rest;
    rest = rest.replace(asks, '_');
    return rest !== before;
  });
  return found.length === 0 && /\b(donde|where)$/.test(rest) ? [PLACE] : found;
}
