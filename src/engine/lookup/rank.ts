import { bestLikeness, isNumber, subjectOf, tokensOf } from './words.js';

/** The tool that finds shared records by a customer's words. No model is told of it. */
export const FIND_TOOL = 'find_records';

/** A product, a part or a treatment, as a customer is shown it. */
export interface Item {
  id: string;
  name: string;
  code?: string;
  /** Null if its entity has prices, and it has none. */
  price?: number | null;
  stock?: number;
  /** A file's id. */
  photo?: string;
  /** Its category and the like. */
  kind?: string;
  /** Its other texts. */
  about?: string;
}

export interface Ranking {
  /** Those that fit equally well, and better than the rest. */
  items: Item[];
  /** The words that the first of them lacks. */
  missed: string[];
  /** The one whose code, or whose every word, was given. */
  named?: Item;
}

/** How prices are written: in `currency`, or else after a bare `sign`. */
export interface Money {
  locale: string;
  currency: string | null;
  sign: string;
}

export interface Found extends Ranking {
  total: number;
  money: Money;
}

export function priceText(price: number, { locale, currency, sign }: Money): string {
  const decimals = { minimumFractionDigits: Number.isInteger(price) ? 0 : 2, maximumFractionDigits: 2 };
  if (currency) return price.toLocaleString(locale, { ...decimals, style: 'currency', currency });
  const amount = price.toLocaleString(locale, decimals);
  return sign === '€' ? `${amount} €` : sign + amount;
}

/** What a code could be in a text, longest first: "sku 15" and "SKU-15" are both "sku15". */
export function codesIn(text: string, mostWords = 4): string[] {
  const tokens = tokensOf(text).slice(0, 30);
  return Array.from({ length: mostWords }, (_, fewer) => mostWords - fewer)
    .flatMap((count) => tokens.map((_, at) => tokens.slice(at, at + count).join('')))
    .filter((code) => code.length >= 3);
}

/** What a word adds to a score in each text of an item, and a number in its name. Scores within `tie` are equal. */
export const WEIGHTS = { name: 1, kind: 0.8, about: 0.6, number: 0.5, tie: 0.05 };

export interface Fit {
  item: Item;
  score: number;
  missed: string[];
}

/** How well one item fits a message's words. A word counts for more in the name than in the other texts. */
export function fitOf(item: Item, words: string[]): Fit {
  const parts = [item.name, item.kind ?? '', item.about ?? ''].map(tokensOf);
  const [name = [], kind = [], about = []] = parts;
  const scores = words.map((word) =>
    isNumber(word)
      ? WEIGHTS.number * bestLikeness(word, name)
      : Math.max(
          WEIGHTS.name * bestLikeness(word, name),
          WEIGHTS.kind * bestLikeness(word, kind),
          WEIGHTS.about * bestLikeness(word, about),
        ),
  );
  // The "g" of "Coffee 250 g" says nothing without a number.
  const isUnit = (word: string): boolean => word === 'g' && isNumber(name[name.indexOf(word) - 1] ?? '');
  const lettered = words.some(
    (word, index) => scores[index] && !isNumber(word) && (!isUnit(word) || words.some(isNumber)),
  );
  return {
    item,
    score: lettered ? scores.reduce((sum, score) => sum + score, 0) : 0,
    missed: words.filter((word, index) => !scores[index] && !isNumber(word)),
  };
}

/** The items that match most of a message's words, or the one whose code it holds. */
export function best(fits: Fit[], text: string): Ranking {
  const byCode = new Map(fits.map(({ item }) => [tokensOf(item.code ?? '').join(''), item]));
  const coded = byCode.get(codesIn(text).find((code) => byCode.has(code)) ?? '-');
  if (coded) return { items: [coded], missed: [], named: coded };

  const top = Math.max(0, ...fits.map(({ score }) => score));
  const tied = fits
    .filter(({ score }) => score > 0 && score > top - WEIGHTS.tie)
    .sort((a, b) => a.item.name.localeCompare(b.item.name));
  const items = tied.map(({ item }) => item);
  const tokens = tokensOf(text);
  const whole = items.filter(({ name }) => subjectOf(name).every((word) => bestLikeness(word, tokens) > 0));
  const same = whole.filter(({ name }) => tokensOf(name).every((word) => tokens.includes(word)));
  const [named, ...others] = same.length === 1 ? same : whole;
  return {
    items,
    missed: tied[0]?.missed ?? subjectOf(text),
    named: others.length === 0 ? named : undefined,
  };
}

export function rank(items: Item[], text: string): Ranking {
  const words = subjectOf(text);
  return best(
    items.map((item) => fitOf(item, words)),
    text,
  );
}
