import { LRUCache } from 'lru-cache';
import { MAX_READ } from '../language/read.js';
import { mistypes, sound } from '../language/spelling.js';
import { listOf } from '../language/words.js';
import { fold } from '../text.js';

/** Words of asking, wanting and courtesy, which say nothing of what is asked about. */
const FILLER = new Set(
  listOf(`
  a al algo algun alguna alguno algunas algunos ahi ahora aqui aca asi bien buen buena buenas bueno buenos como con cual cuales cuando
  cuanto cuanta cuantos cuantas d de del dia dias donde e el ella ellas ellos en entonces era es esa esas ese eso esos esta estan estas este esto
  estos estoy favor gracias ha hay he hola holi k la las le les lo los mas me mi mis muchas muy ni no noches nos o ok oye oiga che pa
  para pero por porfa porfis pues q que se ser seria serian si sin son su sus tal tambien tardes te tu tus u un una unas uno unos usted
  ustedes vos x y ya yo solo nomas igual mejor perdon disculpa disculpe dale listo claro perfecto genial todavia aun otra otro otras otros
  quiero kiero qiero queria quisiera quiere necesito necesitaria ocupo busco buscaba buscando ando gustaria interesa interesan interesado
  interesada saber ver consulta consultar pregunta preguntar duda info informacion decir decis dices dime decime pasas pasame das dan dame
  deme mandame ponme traeme enviame puede pueden puedo podes puedes podria podrian podrias podeis tiene tienen tienes tenes teneis tendran
  tendras tendrian tendrias tengo venden vendes vendeis vende manejan manejas trabajan trabajais hacen haces haceis hace hacer realizan
  ofrecen aceptan aceptais reciben toman atienden atiende cuentan queda quedan disponible disponibles stock existencia existencias
  precio precios presio cuesta cuestan sale salen vale valen valor costo coste cobran cobra cobrais costaria saldria comprar compro pedir
  pido encargar llevo llevar llevarme pedido orden producto productos articulo articulos unidad unidades pieza piezas par pares codigo
  primero primera segundo segunda tercero tercera ultimo ultima agrega agregar agregame agregale suma sumale anade anadir sean sea sola
  mandas mandan envias pones traes vender venderme pedirlo pedirla comprarlo comprarla comprarlos comprarlas llevarlo llevarla solamente
  disculpen amigo amiga senor senorita tenian tenias exactamente aprox only hiya sorry kindly hoping roughly place dont near nearby cerca urgently urgente hav
  about actually also am an and any anything are as at be buy can could did do does for from get give got guys have hello hey hi how i
  id if ill im in is it its ive just know like looking may me more much many my need of offer on one ones or order our please pls plz
  price prices cost costs charge r really s sell send should show so some still take tell thank thanks that the them there these they
  this those to too ur us wanna want wanted was we what whats when where which who will with wondering would yes you your accept carry
  available interested item items product products pair pairs unit units pcs first second third last add another make instead
  ah oh uh uy ay hm hmm lol oops ups wait espera thats noo xfa`),
);

/** Names of one thing in Argentina, Mexico, Spain and English. */
const SAME_THING = new Map(
  `zapatilla tenis deportiva bamba champion sneaker trainer, remera playera camiseta polera tshirt tee, buzo sudadera hoodie sweatshirt,
  campera chamarra chaqueta cazadora jacket, pantalon pant trouser, jean vaquero, media calcetin calceta sock, gorra cachucha cap,
  zapato shoe, mochila backpack, bolso bolsa bag, taza mug, botella bottle, celular movil cellphone, auricular audifono headphone,
  computadora ordenador computer, notebook portatil laptop, heladera refrigerador nevera fridge, anteojo lente gafa glasse,
  neumatico llanta cubierta tire tyre, pastilla balata pad, bateria acumulador battery, aceite oil, filtro filter, freno brake,
  ortodoncia bracket brace, endodoncia conducto, empaste calza filling, corona crown, extraccion sacar extraction, carilla veneer, mouse mice,
  negro negra black, blanco blanca white, rojo roja red, azul blue, verde green, gris grey gray`
    .split(',')
    .flatMap((line, index) => listOf(line).map((word) => [word, index] as const)),
);

/** A `hay` that is fodder, and not the Spanish verb: it stands alone, beside English words or after a count. */
export const HAY_AS_NOUN =
  /(?<=\b(?:of|the|some|any|more|add|have|want|need) +)hay\b|\bhay(?= (?:and|please|pls|too|instead|for|x ?\d+)\b)|(?<=^ *|\b(?:\d+|one|two|three|some|the) (?:(?!si |no )[a-z]+ )?)hay(?= *(?:$|[,.\n]))/gi;

/** A `te` that is tea, and not the pronoun: it has an accent or a plural, ends a clause, or follows an article or a count. */
const TEA = /(?<!\p{L})(?:(?:tés?|tes)(?!\p{L})|te(?= *(?:$|[,.?!\n]))|(?:el|un|de|\d) te(?!\p{L}))/iu;

/** Fillers that can also name a product, with the pattern that shows it. */
const ALSO_NOUNS = new Map([
  ['hay', HAY_AS_NOUN],
  ['te', TEA],
]);

/** A lower-case text with each unit after a number written one way: "5kg" and "5 kilos" are "5 kg". */
export function withShortUnits(text: string): string {
  return text.replace(
    /(?<=\d) ?(?:(k)(?:ilo|g)|(g)(?:r|ramo?)?|(l)(?:itro|iter|itre)?|(ml|lb|oz))s?\b/g,
    (_, k, g, l, other) => (k ? ' kg' : ` ${g ?? l ?? other}`),
  );
}

/** A text's words and numbers, in lower case and without accents. */
export function tokensOf(text: string): string[] {
  const { whole } = fold(text.slice(0, MAX_READ).toWellFormed());
  return (
    withShortUnits(whole)
      .replace(/'|(?<=\bt)[- ](?=shirt)|(?<=\bte)s\b/g, '')
      .match(/[\p{L}\p{N}]{1,40}/gu) ?? []
  );
}

/** The words that say what a message is about. */
export function subjectOf(text: string): string[] {
  const isNoun = (word: string): boolean => {
    const pattern = ALSO_NOUNS.get(word);
    return pattern !== undefined && text.slice(0, MAX_READ).search(pattern) >= 0;
  };
  return [...new Set(tokensOf(text))].filter((word) => !FILLER.has(word) || isNoun(word)).slice(0, 20);
}

export const isNumber = (word: string): boolean => /^\d+$/.test(word);

const singular = (word: string): string =>
  word.replace(/(?<=..[lnrdx]|ch|sh)es$|(?<=..[^s])s$/, '').replace(/(?<=...)e$/, '');

/** Each word is compared with many, so its forms are made once. */
const forms = new LRUCache<string, { one: string; root: string; thing?: number }>({
  max: 20_000,
  memoMethod: (word) => ({
    one: singular(word),
    root: sound(singular(word).replace(/(?<=...)[ao]$/, '')),
    thing:
      SAME_THING.get(word) ??
      SAME_THING.get(word.replace(/s$/, '')) ??
      SAME_THING.get(word.replace(/es$/, '')),
  }),
});

/** The other names of what a word names. */
export function synonymsOf(word: string): string[] {
  const meant = forms.memo(word).thing;
  return [...SAME_THING].flatMap(([other, index]) => (index === meant ? other : []));
}

/** The likeness of a synonym, or of a word that sounds the same. */
export const NEARLY_SAME = 0.9;

/** 1 for the same word or its plural, less for another gender, a synonym or a typo, and 0 for another word. */
export function likeness(typed: string, word: string): number {
  if (typed === word) return 1;
  if (/\d/.test(typed + word) || typed.length < 3 || word.length < 3) return 0;
  const [a, b] = [forms.memo(typed), forms.memo(word)];
  if (a.one === b.one) return 1;
  if (a.thing !== undefined && b.thing !== undefined) return a.thing === b.thing ? NEARLY_SAME : 0;
  if (a.root === b.root) return NEARLY_SAME;
  return mistypes(typed, word) || mistypes(typed.replace(/s$/, ''), word.replace(/s$/, '')) ? 0.8 : 0;
}

/** How well the likeliest of `words` fits a typed one. */
export function bestLikeness(typed: string, words: string[]): number {
  return words.reduce((best, word) => Math.max(best, likeness(typed, word)), 0);
}
