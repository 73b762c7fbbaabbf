import { listOf, MEANINGS } from '../language/words.js';
import { bestLikeness, NEARLY_SAME, subjectOf, withShortUnits } from '../lookup/words.js';
import { type Amount, amountIn, PACKAGE } from './amounts.js';
import { ENOUGH, plain, without } from './phrases.js';

/** One product of a message, as it was asked for. */
export interface Wish {
  /** All its words, as `plain` text. */
  said: string;
  /** What is left to search by. */
  text: string;
  quantity?: number;
  /** What was asked for by weight, volume or the dozen. `quantityOf` gives it in a product's units. */
  amount?: Amount;
  note?: string;
  removes: boolean;
}

const REMOVES =
  /\b(?:sa[cq]\w+|quit\w+|borr\w+|elimin\w+|cancel\w*|sin(?= (?:el|la|los|las)\b)|(?:ya )?no quiero|l[oa]s? dejo(?! en| asi)|remove|(?:scratch|skip|forget)(?= the\b)|drop|delete|without|take (?:off|out)|(?:don'?t|do not) want|no (?=the\b))\b/;
const SIZE =
  /\b(?:tall[ea]|size|(?<!\d )(?:numero|nro)) (?:\d\d?|x*[sml]|chic[oa]|median[oa]|grande|small|medium|large)\b/;
/** A size with no word for it: "1 par del 27", "a pair in a 9". */
const BARE_SIZE = /\b(?:(del)(?: numero)?|in an?) (\d\d?(?:[.,]5)?)(?=\W*(?:por ?fa\w*|please|pls)?\W*$)/;
/** Words of agreeing and ordering that a search would take for part of a product's name. */
const CHATTER =
  /\b(?:va|venga|sip|sisi|yeah|yep|yup|sure|okay|then|encargo|voy a|dejal[oa]s? en|leave it at|faltan?|forgot|both|amb[oa]s|(?:da|pon|aparta)mel[oa]s?|cambia(?:me)?l[oa]s?)\b/g;
const COLOURS =
  listOf(`negro blanco rojo azul verde gris amarillo rosa marron naranja morado violeta celeste marino beige
  yellow pink brown orange purple navy`);
/** After a number, it makes that a measure and no quantity. */
const UNIT = /^ ?(?:kg|kilos?|gr?|ml|l|litros?|cm|mm|gb|oz|lb|v|w)\b/;
/** How a product comes: "2 bags of hay", "the 12 kg bag". */
const PACKED = RegExp(String.raw`\b${PACKAGE} (?:of|de)\b|(?<=\d (?:kg|g|ml|l|lb|oz) )${PACKAGE}\b`);
/** Why they want it, which names nothing to order: "4, que no me caben". */
const REASON = /(?:\b(?:porque|xq|because|cuz)|(?<=\d,? )que(?! sean?\b)) (?:(?! y | and )[^,.;\n\d])*/g;
const ARTICLES = /^(?:un|una|uno|a|an|one|otr[oa]|another)$/;

export const hasSubject = ({ text }: Pick<Wish, 'text'>): boolean => subjectOf(text).length > 0;

/** Whether a text gives a colour and no product: "the white ones". */
export function isColour(text: string): boolean {
  const words = subjectOf(text);
  return words.length > 0 && words.every((word) => bestLikeness(word, COLOURS) >= NEARLY_SAME);
}

function countOf(word: string): number | undefined {
  if (ARTICLES.test(word)) return 1;
  const digits = MEANINGS.get(word) ?? word;
  return /^\d{1,6}$/.test(digits) ? Number(digits) : undefined;
}

/** A number is a quantity before the product's first word, or when it is marked as one. "Air Max 90" has none. */
export function wishIn(part: string): Wish {
  const bare = BARE_SIZE.exec(part);
  const note = bare ? `${bare[1] ? 'talla' : 'size'} ${bare[2]}` : SIZE.exec(part)?.[0];
  const text = withShortUnits(part)
    .replace(BARE_SIZE, '')
    .replace(SIZE, '')
    .replace(CHATTER, '')
    .replace(REMOVES, '')
    .replace(/\ba couple\b/, '2')
    .replace(PACKED, '')
    .replace(/\b(?:un|an?|otro|another) (?:pedido|order)\b/, '')
    .replace(/(?<=\d)[.,](?=\d{3}\b)/, '');
  const wish = { said: part, note, removes: REMOVES.test(part) };
  const marked = /(?:^|\s)[x×*] ?(\d+)\b|\b(\d+) ?(?:[x×](?=\s)|(?:unidades|piezas|units|pcs|uds?)\b)/.exec(
    text,
  );
  if (marked)
    return { ...wish, text: text.replace(marked[0], ' '), quantity: Number(marked[1] ?? marked[2]) };
  const { amount, before = '', after = '' } = amountIn(text) ?? {};
  // After a count, an article or the product, an amount tells which one is meant: "2 of the 5 kg".
  const leads = /^ (?:de|of) /.test(after) || !hasSubject({ text: before });
  if (amount && leads && !/\d|\b(?:the|el|la|los|las|del?|of|una?|an?|one) *$/.test(before))
    return { ...wish, text: `${before} ${after}`, quantity: 1, amount };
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
    .replace(REASON, '')
    .split(
      /[;\n+:]|[,.](?!\d)| (?:y|e|and|plus|pero|but) (?!a half\b|medi[oa](?: de\b|$))| (?=(?:make it|que sean|mejor) \d)| (?:n|&) (?=\d|an? |some |the )|(?<=\p{L}) mas (?=\d|un)/u,
    )
    .filter((part) => part.trim())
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

/** The places where another product may begin in a list with no commas: before each count that follows a name. */
export function countsIn(said: string): number[] {
  return [
    ...said.matchAll(/(?<=([\p{L}\d]+) +)[\p{L}\d]+(?= +(?:x |(?:pares|par|pairs?) (?:de|of) )?(\p{L}+))/gu),
  ]
    .filter(
      ({ 0: word, 1: before = '', 2: after = '', index }) =>
        countOf(word) !== undefined &&
        !/^(?:tall[ea]|size|numero|nro|pack|like|half)$/.test(before) &&
        subjectOf(before).length > 0 &&
        subjectOf(after).length > 0 &&
        (!UNIT.test(after) || /^\S+ \S+ (?:de|of) /.test(said.slice(index))),
    )
    .map(({ index }) => index);
}

/** Some units of a line that are to be something else. `of` names the line, if the message does. */
export interface Share {
  quantity: number;
  of: string;
  wanted: Wish;
}

const SHARES = [
  /(?<count>\w+) (?:of (?:them|those|these)|de (?:ell|es)[oa]s)\b(?<anything>.+)/,
  /(?<count>\w+) (?:que )?sean? (?<anything>.+)/,
  /\b(?:make|change|swap|switch|replace|cambi\w+) (?<count>\w+) (?<tail>.+)/,
  /\b(?:mejor|que|actually) (?<count>\w+) (?:of the|de l[oa]s) (?<tail>.+)/,
];

/** The share in "make one of them white" or "cambia una gorra por medias". */
export function shareIn({ said, removes }: Wish): Share | undefined {
  for (const pattern of removes ? [] : SHARES) {
    const { count = '', anything, tail = '' } = pattern.exec(said)?.groups ?? {};
    const quantity = countOf(count);
    const [, of = '', after] = /^(.*?)\b(?:for|to|into|por) (?!favor)(.+)/.exec(tail) ?? [];
    const words = subjectOf(tail);
    const colour = isColour(words.at(-1) ?? '') ? words.pop() : undefined;
    const wanted = wishIn(anything ?? after ?? colour ?? '');
    if (quantity && (hasSubject(wanted) || wanted.note))
      return { quantity, of: after ? of : words.join(' '), wanted };
  }
  return undefined;
}

const ALL =
  /\b(?:both|amb[oa]s|tod[oa]s|(?<!thanks |thank you )all(?! right)(?: (?:of )?(?:them|those|the))?|l[oa]s(?= (?:dos|tres|cuatro|\d)\b)|(?:de|of) (?:cada(?: un[oa])?|each))\b/;

/** Whether a message takes every one of `count` products: "both", "las tres", "two of each". */
export function allIn(text: string, count: number): { each?: number } | undefined {
  const rest = without(text, ALL);
  const [wish, ...more] = wishesIn(rest);
  if (
    rest === text ||
    count < 2 ||
    more.length > 0 ||
    wish?.removes ||
    subjectOf(wish?.text ?? '').length > 0
  )
    return undefined;
  if (/\b(?:no|not)\b/i.test(text)) return undefined;
  if (/\b(?:cada|each)\b/i.test(text)) return { each: wish?.quantity };
  const meant = /\b(?:both|amb[oa]s)\b/i.test(text) ? 2 : (wish?.quantity ?? count);
  return meant === count ? {} : undefined;
}

/** Whether a message has a word for all of a list, whose length it may have wrong, and names no product. */
export const speaksOfAll = (text: string): boolean =>
  ALL.test(plain(text)) && !wishesIn(without(text, ALL)).some(hasSubject);
