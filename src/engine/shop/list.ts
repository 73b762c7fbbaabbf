import { rank } from '../lookup/rank.js';
import { isNumber, subjectOf, tokensOf } from '../lookup/words.js';
import { MEASURE } from './amounts.js';
import type { Counter } from './counter.js';
import { countsIn, hasSubject, isColour, type Wish, wishesIn, wishIn } from './wishes.js';

// What only the catalogue can tell of a list: which words are products, and where one ends.

/** A larger number before a colour or an unknown word is more likely a size or a model than a quantity. */
const FEW = 9;
/** Each takes two searches. */
const MAX_CUTS = 20;

/** Whether all the words of a text are those of one product. */
export async function isProduct(counter: Counter, text: string): Promise<boolean> {
  const found = subjectOf(text).length > 0 ? await counter.products(text) : undefined;
  return Boolean(found?.items.length) && found?.missed.length === 0;
}

/** Whether a text is better taken for products than for an address: "2 caps" is, and "25 Cap Street" is not. */
export async function namesProducts(counter: Counter, text: string): Promise<boolean> {
  for (const wish of wishesIn(text).slice(0, 3)) {
    if (wish.amount && !hasSubject(wish)) return true;
    const found = hasSubject(wish) ? await counter.products(wish.text) : undefined;
    if (
      found?.items.length &&
      found.missed.length === 0 &&
      (wish.quantity !== undefined || !/\d/.test(wish.text.replace(MEASURE, '')) || found.named?.code)
    )
      return true;
  }
  return false;
}

/** Whether `next` begins another product, unlike the "90" of "Air Max 90" or the "una" of "Érase una vez". */
async function begins(counter: Counter, before: Wish, next: Wish): Promise<boolean> {
  const own = (await counter.products(before.text))?.items ?? [];
  const [count = ''] = tokensOf(next.said);
  const joint = ` ${tokensOf(before.said).at(-1)} ${count} `;
  if (own.some(({ name }) => ` ${tokensOf(name).join(' ').replace(MEASURE, '')} `.includes(joint)))
    return false;
  // What comes before the first count and is no product is talk: "hi neighbour 2 coffees".
  if (own.length === 0 && before.quantity === undefined) return isProduct(counter, next.text);
  const few = before.quantity !== undefined && (next.quantity ?? 0) <= FEW;
  if (isColour(next.text)) return few;
  const items = (await counter.products(next.text))?.items ?? [];
  if (items.length === 0) return few && own.length > 0 && !/^an?$/.test(count);
  return items.some(({ id }) => !own.some((item) => item.id === id));
}

/** Two products with no count between them, as in "2 black shirts socks". The quantity is the first one's. */
async function unglue(counter: Counter, wish: Wish): Promise<Wish[]> {
  const words = subjectOf(wish.text);
  if (words.length < 2 || /\b(?:para|con|de|for|with|like|not?)\b/.test(wish.text)) return [wish];
  const named = (await counter.products(wish.text))?.named;
  const missed = named ? rank([named], wish.text).missed : [];
  const other = missed.join(' ');
  if (isColour(other) || !(await isProduct(counter, other))) return [wish];
  const texts = [words.filter((word) => !missed.includes(word)).join(' '), other];
  const [first = '', second = ''] = missed.includes(words.find((word) => !isNumber(word)) ?? '')
    ? texts.reverse()
    : texts;
  return [
    { ...wish, text: first },
    { said: second, text: second, removes: wish.removes },
  ];
}

/** Parts the wishes that hold several products, as a list with no commas does: "3 remeras una gorra". */
export async function separate(counter: Counter, wishes: Wish[]): Promise<Wish[]> {
  const parted: Wish[] = [];
  let tries = MAX_CUTS;
  for (const wish of wishes) {
    const { said, removes } = wish;
    const cuts = countsIn(said).slice(0, tries);
    tries -= cuts.length;
    let start = 0;
    for (const [index, cut] of cuts.entries()) {
      const before = { ...wishIn(said.slice(start, cut)), removes };
      if (!(await begins(counter, before, wishIn(said.slice(cut, cuts[index + 1]))))) continue;
      parted.push(...(await unglue(counter, before)));
      start = cut;
    }
    parted.push(...(await unglue(counter, { ...wishIn(said.slice(start)), removes })));
  }
  return parted;
}
