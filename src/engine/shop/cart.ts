import { escapeMarkdown } from '../../sdk/markdown.js';
import { isSoldOut } from '../lookup/look-up.js';
import { type Item, rank } from '../lookup/rank.js';
import { topicsOf } from '../lookup/topics.js';
import { subjectOf, tokensOf } from '../lookup/words.js';
import type { Counter } from './counter.js';
import { type Heard, readAs } from './hear.js';
import {
  asAddress,
  NAME_CLAUSE,
  PICKUP,
  plain,
  splitAddress,
  swapIn,
  type Wish,
  wishesIn,
} from './phrases.js';
import type { Cart, Line } from './state.js';

export const MAX_LINES = 20;

/** An item without its description and photo, since a cart is stored with every turn. */
const brief = ({ about: _, photo: __, ...item }: Item): Item => item;

export const lineOf = (options: Item[], more: Partial<Line> = {}): Line => ({
  options: options.map(brief),
  ...more,
});

function without(text: string, pattern: RegExp): string {
  const found = pattern.exec(plain(text));
  return found ? text.slice(0, found.index) + text.slice(found.index + found[0].length) : text;
}

/** The line that some words mean, if they mean one alone. */
function lineMeant({ lines }: Cart, text: string): Line | undefined {
  const { items, named } = rank(
    lines.flatMap(({ options }) => options),
    text,
  );
  const meant = lines.filter(({ options }) =>
    options.some((item) => (named ? item === named : items.includes(item))),
  );
  return meant.length === 1 ? meant[0] : undefined;
}

/** The products that a wish may mean. Of several, those like `near` are meant: "the blue one" after a black shirt. */
async function optionsFor(counter: Counter, wish: Wish, near?: Item): Promise<Line | undefined> {
  const size = wish.note?.split(' ')[1] ?? '';
  const found = await counter.products(`${wish.text} ${size}`);
  if (!found?.items.length) return undefined;
  const alike = near ? rank(found.items, near.name).items : [];
  const all = found.named ? [found.named] : alike.length > 0 ? alike : found.items;
  const options = all.some((item) => !isSoldOut(item)) ? all.filter((item) => !isSoldOut(item)) : all;
  const missed = found.missed.filter((word) => word !== size);
  return lineOf(options, {
    doubted: (missed.length > 0 && !found.named) || (options.length === 1 && all.length > 1),
    quantity: wish.quantity,
    note: wish.note && !options.every(({ name }) => tokensOf(name).includes(size)) ? wish.note : undefined,
  });
}

/** Changes the cart by one wish, and says whether it could. `replaced` is the line that it takes the place of. */
async function grant(
  counter: Counter,
  cart: Cart,
  wish: Wish,
  heard: Heard,
  replaced?: Line,
): Promise<boolean> {
  const { lines } = cart;
  const vague = subjectOf(wish.text).length === 0;
  if (wish.removes || wish.quantity === 0) {
    const gone = vague ? undefined : lineMeant(cart, wish.text);
    cart.lines = lines.filter((line) => line !== gone);
    return gone !== undefined;
  }
  const last = lines.at(-1);
  const swaps =
    replaced ??
    (heard.has('instead') && !heard.has('adds') ? (lineMeant(cart, wish.text) ?? last) : undefined);
  const wanted = vague ? undefined : await optionsFor(counter, wish, swaps?.options[0]);
  if (!vague && !wanted) return false;

  const same = wanted
    ? lines.find(
        ({ options: [own], note }) =>
          wanted.options.some(({ id }) => id === own?.id) &&
          !wanted.doubted &&
          (!wish.note || !note || note === wish.note || swaps) &&
          !replaced,
      )
    : (replaced ?? last);
  if (same && wanted && heard.has('only') && wish.quantity === undefined && lines.length > 1) {
    cart.lines = [same];
    return true;
  }
  if (same) {
    const adds =
      /\b((?<!nada )mas|more|agreg\w+|sum\w+|anad\w+|add|otr[oa]s?|another)\b/.test(plain(heard.text)) &&
      !heard.has('instead');
    if (wish.quantity !== undefined) same.quantity = wish.quantity + (adds ? (same.quantity ?? 0) : 0);
    same.note = wish.note ?? same.note;
    return wish.quantity !== undefined || wish.note !== undefined;
  }
  if (!wanted) return false;
  const like =
    swaps &&
    (replaced ?? lineMeant(cart, wanted.options[0]?.name ?? '') ?? (lines.length === 1 ? swaps : undefined));
  if (like) lines.splice(lines.indexOf(like), 1, { ...wanted, quantity: wanted.quantity ?? like.quantity });
  else lines.push(wanted);
  return true;
}

/** Takes the products that a text adds, changes or removes, and says whether there were any. */
async function takeProducts(counter: Counter, cart: Cart, text: string, heard: Heard): Promise<boolean> {
  const swap = swapIn(text);
  const replaced = swap && lineMeant(cart, swap.old);
  const wishes = wishesIn(swap && replaced ? swap.wanted : text);
  // A name such as "Salt and pepper" is one product.
  const mayBeOne = wishes.length > 1 && wishes.slice(1).every(({ quantity }) => quantity === undefined);
  const whole = mayBeOne ? await counter.products(text) : undefined;
  if (whole?.named && whole.missed.length === 0 && /\s(y|and)\s|,/i.test(whole.named.name))
    wishes.splice(0, wishes.length, {
      ...wishes[0],
      text: whole.named.name,
      removes: wishes[0]?.removes ?? false,
    });

  const lacking: Wish[] = [];
  let changed = false;
  for (const [index, wish] of wishes.slice(0, MAX_LINES + 1).entries()) {
    // Only the first product of a message can take another's place.
    const granted = await grant(
      counter,
      cart,
      wish,
      changed ? { ...heard, has: (cue) => cue !== 'instead' && heard.has(cue) } : heard,
      index === 0 ? replaced : undefined,
    );
    changed ||= granted;
    if (!granted && !wish.removes && wish.quantity !== undefined && subjectOf(wish.text).length > 0)
      lacking.push(wish);
  }
  if (changed)
    for (const { text: product } of lacking)
      counter.say('not_found', { product: escapeMarkdown(subjectOf(product).join(' ')) });
  return changed;
}

/** Whether a text is better taken for products than for an address: "2 caps" is, and "25 Cap Street" is not. */
async function namesProducts(counter: Counter, text: string): Promise<boolean> {
  for (const wish of wishesIn(text).slice(0, 3)) {
    const found = subjectOf(wish.text).length > 0 ? await counter.products(wish.text) : undefined;
    if (
      found?.items.length &&
      found.missed.length === 0 &&
      (wish.quantity !== undefined || !/\d/.test(wish.text) || found.named?.code)
    )
      return true;
  }
  return false;
}

/** Takes all that a message says of an order: products, delivery and name. It says whether there was anything. */
export async function takeDetails(counter: Counter, cart: Cart, heard: Heard): Promise<boolean> {
  const about = cart.question?.about;
  let { text } = heard;
  let given = false;
  if (heard.name && NAME_CLAUSE.test(plain(text))) {
    cart.name = heard.name;
    text = without(text, NAME_CLAUSE);
    given = true;
  }
  const { rest, address } = splitAddress(text);
  if (address) cart.delivery = address;
  else if (
    PICKUP.test(plain(text)) &&
    !/\bno (\w+ ){0,2}(retir|recog|pasar)|\b(can'?t|not?) pick/.test(plain(text))
  )
    cart.delivery = counter.text('pickup');
  text = without(rest, PICKUP);
  given ||= address !== undefined || text !== rest;

  const changes =
    heard.has('adds') || wishesIn(text).some(({ removes, quantity }) => removes || quantity !== undefined);
  const name = about === 'name' && !given && !changes && readAs(counter, text, 'name').name;
  if (name) {
    cart.name = name;
    return true;
  }
  const bare = !given && cart.lines.length > 0 && about !== 'items' && asAddress(text, about === 'delivery');
  if (bare && !/\b(tall[ea]|size)\b/i.test(text) && !swapIn(text) && !(await namesProducts(counter, text))) {
    // "3 bicycles" at the end is a product that the shop lacks, and no new address.
    if (
      about === 'delivery'
        ? !/\b(agreg|anad|add|tambien|also)/.test(plain(text))
        : !/^\W*(y|and)?\s*\d+ \p{L}+\W*$/u.test(text) && !heard.has('adds')
    ) {
      cart.delivery = bare;
      return true;
    }
  }
  const asksOnly = topicsOf(text).length > 0 && !changes;
  const changed = !asksOnly && (await takeProducts(counter, cart, text, heard));
  return changed || given;
}
