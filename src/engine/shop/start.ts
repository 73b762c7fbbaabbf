import { type Item, rank } from '../lookup/rank.js';
import { topicsOf } from '../lookup/topics.js';
import { tokensOf } from '../lookup/words.js';
import { quantityOf } from './amounts.js';
import { answerAside, splitAside } from './aside.js';
import { lineOf } from './cart.js';
import type { Counter } from './counter.js';
import { productsPart, takeDetails } from './details.js';
import { type Heard, readAs } from './hear.js';
import { isProduct, separate } from './list.js';
import { askNext } from './order.js';
import { plain } from './phrases.js';
import type { Cart } from './state.js';
import { allIn, hasSubject, speaksOfAll, type Wish, wishesIn } from './wishes.js';

const OPENS_WITH_COUNT = /^\W*(\d+|dos|tres|cuatro|cinco|two|three|four|five) ?x? /im;
const PLEASE = /\b(por ?fa\w*|please|pls|plz)\b/i;
/** A count with nothing else, unlike "tengo 2" or "un segundo". */
const ONLY_COUNT =
  /^(?:(?:ok|bueno|pues|solo|just) )*(?!an?\b)\w+(?: (?:unidad\w*|par|pares|pairs?|units?|por ?fa\w*|xfa|please|pls|plz|gracias|thanks))*$/;
/** "Yes, and the socks" keeps the product that the yes is to. */
const AND_MORE = /^\W*\w+\W+(y|and|plus)\b|\b(tambien|too|also)\b/;

/** Whether a message is a shopping list: "running shoes, 3 socks and a cap", "a cap please". */
async function isList(counter: Counter, wishes: Wish[], { text, question }: Heard): Promise<boolean> {
  if (question) return false;
  const [first, second] = await separate(counter, wishes.filter(hasSubject).slice(0, 2));
  if (!first || !(await isProduct(counter, first.text))) return false;
  if (PLEASE.test(text)) return true;
  const found = second && (await counter.products(second.text));
  // A product with other words beside it is a remark: "the socks and a cap arrived today".
  return found?.items.length ? found.missed.length === 0 : Boolean(second?.quantity);
}

/** Whether a message takes what the last reply offered: "sí, esa", "2 please", "quiero los tenis", "both". */
async function accepts(counter: Counter, offered: Item[], text: string, heard: Heard): Promise<boolean> {
  if (offered.length === 0 || heard.question || heard.has('asks')) return false;
  if (allIn(text, offered.length)) return true;
  if (offered.length > 1 && speaksOfAll(text)) return heard.has('wants');
  const wishes = wishesIn(text);
  const products = wishes.filter(hasSubject);
  if (products.length > 0 && products.every((wish) => rank(offered, wish.text).missed.length === 0))
    return heard.has('wants') || heard.has('agrees');
  if (offered.length > 1) return false;
  if (!products[0])
    return wishes.some(({ quantity }) => quantity)
      ? heard.has('agrees') ||
          wishes.some(({ amount }) => amount) ||
          ONLY_COUNT.test(tokensOf(text).join(' '))
      : heard.has('agrees') && !heard.wants.includes('thanks');
  return heard.has('agrees') && AND_MORE.test(plain(text)) && isProduct(counter, products[0].text);
}

/**
 * Opens an order if the message asks for one, and says whether it did. `sent`: another node has found that it does.
 * `offered` are the products of the last reply.
 */
export async function startOrder(
  counter: Counter,
  whole: Heard,
  sent: boolean,
  offered: Item[],
): Promise<boolean> {
  const { shown = [] } = counter.memory;
  const { main: heard, aside } = await splitAside(counter, whole);
  const { text, address } = await productsPart(counter, heard);
  const wishes = wishesIn(text);
  const counted = wishes.some(({ quantity }) => quantity !== undefined);
  const named = !heard.button && wishes.some(hasSubject) && !speaksOfAll(text);
  const buys = sent || heard.button === 'take' || (heard.has('buys') && !heard.has('asks'));
  const asksHow =
    (topicsOf(text).length > 0 && (!counted || (heard.question && !buys))) ||
    (whole.question &&
      (heard.has('supposes') || (!named && !counted && !aside && topicsOf(heard.text).length > 0)));
  const refuses = heard.answer === 'no' || heard.has('leaves') || wishes.some(({ removes }) => removes);
  if (!sent && (asksHow || refuses)) return false;
  const accepted = !heard.button && (await accepts(counter, offered, text, heard));
  const lists = async (): Promise<boolean> =>
    heard.has('wants') ||
    (named &&
      (address !== undefined || OPENS_WITH_COUNT.test(text) || (await isList(counter, wishes, heard))));
  if (!buys && !accepted && !(counted && !heard.has('asks') && (await lists()))) return false;

  const cart: Cart = { lines: [] };
  const all = allIn(text, shown.length);
  const points = heard.button === 'take' || accepted || counted || heard.has('points');
  if (!named && shown.length > 0 && (points || all)) {
    const { pick } = counted ? { pick: null } : readAs(counter, text, 'choice', shown);
    const options = typeof pick === 'number' ? shown.slice(pick, pick + 1) : shown;
    const [wish] = shown.length > 1 && speaksOfAll(text) ? [] : wishes;
    if (all) cart.lines = shown.map((item) => lineOf([item], { quantity: all.each }));
    else cart.lines = [lineOf(options, { quantity: wish && quantityOf(wish, options), note: wish?.note })];
    // The search that showed them may have been another node's.
    if (!counter.memory.money) await counter.products('');
    const details: Cart = { lines: [] };
    if (!heard.button) await takeDetails(counter, details, heard);
    Object.assign(cart, { delivery: details.delivery, name: details.name });
  } else {
    const meant =
      offered.length > 1
        ? wishes.filter(hasSubject).map((wish) => rank(offered, wish.text).items)
        : [offered];
    if (accepted) cart.lines = [...new Map(meant.map((items) => [items[0], lineOf(items)])).values()];
    if (!(await takeDetails(counter, cart, heard)) && named && !sent && !accepted) return false;
  }
  await answerAside(counter, aside);
  await askNext(counter, cart);
  return true;
}
