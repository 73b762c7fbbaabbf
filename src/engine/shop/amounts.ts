import { MEANINGS } from '../language/words.js';
import type { Item } from '../lookup/rank.js';
import { subjectOf, withShortUnits } from '../lookup/words.js';
import { plain } from './phrases.js';
import type { Wish } from './wishes.js';

/** A weight, a volume or a number of pieces, in the smallest unit of its kind. */
export interface Amount {
  size: number;
  unit: string;
}

/** By the first letter of a unit's name. */
const UNITS: Record<string, Amount> = {
  k: { size: 1000, unit: 'g' },
  l: { size: 1000, unit: 'ml' },
  d: { size: 12, unit: 'piece' },
};
const AMOUNT =
  /(?:\b(?<count>\d+(?:[.,]\d+)?|half an?|[a-z]+) )?\b(?<name>kilos?|litros?|lit(?:er|re)s?|docenas?|dozens?|(?<=\d )(?:kg|g|ml|l|lb|oz))\b(?<half> and a half| y medi[oa]\b)?/;
/** A number with its unit, once the unit is short. */
export const MEASURE = /\b\d+(?:[.,]\d+)? (?:kg|g|ml|l|lb|oz)\b/g;
export const PACKAGE =
  '(?:bag|pack|packet|boxe?|can|tin|bottle|jar|roll|carton|sack|paquete|caja|bolsa|botella|bric?k|lata|frasco|bote|tarro|rollo|saco|cartone)s?';

/** Whether a text gives a package and no product: "2 bottles". */
export const isPackage = (text: string): boolean => RegExp(`^${PACKAGE}$`).test(subjectOf(text).join(' '));

/** The first amount of a `plain` text with short units, and the text on each side of it. */
export function amountIn(text: string): { amount: Amount; before: string; after: string } | undefined {
  const found = AMOUNT.exec(text);
  const { count = '', name = '', half } = found?.groups ?? {};
  if (!found) return undefined;
  const one = (name !== 'lb' && UNITS[name.charAt(0)]) || { size: 1, unit: name };
  const number = /^(?:medi[oa]|half(?: an?)?)$/.test(count)
    ? 0.5
    : (MEANINGS.get(count) ?? count.replace(',', '.'));
  const times = /^(?:un[oa]?|an?|one)$/.test(count) ? 1 : Number(number);
  return {
    amount: { size: one.size * ((times || 1) + (half ? 0.5 : 0)), unit: one.unit },
    before: text.slice(0, found.index) + (times ? '' : count),
    after: text.slice(found.index + found[0].length),
  };
}

/** How many of an item make an amount, if a whole number does. Its name tells its size: "Rice 1 kg". */
function unitsOf({ name }: Item, { size, unit }: Amount): number | undefined {
  const own = amountIn(withShortUnits(plain(name)))?.amount;
  const units = own?.unit === unit ? size / own.size : unit === 'piece' ? size : undefined;
  return Number.isInteger(units) ? units : undefined;
}

/** The items that an amount can be had in, or all of them if it can be had in none. */
export function soldBy(items: Item[], amount?: Amount): Item[] {
  const fitting = items.filter((item) => amount && unitsOf(item, amount));
  return fitting.length > 0 ? fitting : items;
}

/** From this many, "12 eggs" counts eggs, though they are sold by the dozen. "2 eggs" is two of what is sold. */
const MIN_PIECES = 6;
const COUNTS_UNITS = RegExp(String.raw`\b(?:${PACKAGE}|unidades|units|uds?)\b|\d ?[x×]|[x×*] ?\d`);

function piecesIn({ quantity = 0, said, text }: Wish): Amount | undefined {
  const counts = quantity >= MIN_PIECES && subjectOf(text).length > 0 && !COUNTS_UNITS.test(said);
  return counts ? { size: quantity, unit: 'piece' } : undefined;
}

/** How many units were asked for, if that is the same whichever of the options is meant. */
export function quantityOf(wish: Wish, options: Item[]): number | undefined {
  const amount = wish.amount ?? piecesIn(wish);
  if (!amount) return wish.quantity;
  const [first, ...others] = options.map((item) => unitsOf(item, amount));
  return others.every((units) => units === first) ? first : undefined;
}
