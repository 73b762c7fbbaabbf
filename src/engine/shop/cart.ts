import { escapeMarkdown } from '../../sdk/markdown.js';
import { isKnown } from '../language/spelling.js';
import { isSoldOut } from '../lookup/look-up.js';
import { type Item, rank } from '../lookup/rank.js';
import { subjectOf, tokensOf } from '../lookup/words.js';
import { isPackage, quantityOf, soldBy } from './amounts.js';
import type { Counter } from './counter.js';
import type { Heard } from './hear.js';
import { isProduct, separate } from './list.js';
import { plain } from './phrases.js';
import type { Cart, Line } from './state.js';
import { hasSubject, isColour, type Share, shareIn, swapIn, type Wish, wishesIn } from './wishes.js';

export const MAX_LINES = 20;

/** An item without its description and photo, since a cart is stored with every turn. */
const brief = ({ about: _, photo: __, ...item }: Item): Item => item;

export const lineOf = (options: Item[], more: Partial<Line> = {}): Line => ({
  options: options.map(brief),
  ...more,
});

export const isOpen = ({ options, doubted }: Line): boolean => options.length > 1 || Boolean(doubted);

/** Takes out a line that cannot be had. Units that it took from another line go back there. */
export function dropLine(cart: Cart, line: Line): void {
  cart.lines = cart.lines.filter((other) => other !== line);
  const source = cart.lines.find(({ options: [item] }) => item && item.id === line.from?.id);
  if (source?.quantity) source.quantity += line.from?.quantity ?? 0;
}

/** The line that some words mean, if they mean one alone. */
export function lineMeant({ lines }: Cart, text: string): Line | undefined {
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
async function optionsFor(counter: Counter, wish: Wish, near: Item[]): Promise<Line | undefined> {
  const size = wish.note?.split(' ')[1] ?? '';
  const found = await counter.products(`${wish.text} ${size}`);
  if (!found?.items.length) return undefined;
  const alike = [...new Set(near.flatMap(({ name }) => rank(found.items, name).items))];
  // "A white one" after a cap is no white shirt.
  const unlike = near.length > 0 && alike.length === 0 && isColour(wish.text);
  const all = found.named ? [found.named] : soldBy(alike.length > 0 ? alike : found.items, wish.amount);
  const options = all.some((item) => !isSoldOut(item)) ? all.filter((item) => !isSoldOut(item)) : all;
  const missed = found.missed.filter((word) => word !== size);
  return lineOf(options, {
    doubted: unlike || (missed.length > 0 && !found.named) || (options.length === 1 && all.length > 1),
    quantity: quantityOf(wish, options),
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
  const vague = !hasSubject(wish);
  if (wish.removes || wish.quantity === 0) {
    const gone = vague
      ? wish.quantity && lines.length === 1
        ? lines[0]
        : undefined
      : lineMeant(cart, wish.text);
    const fewer = gone && quantityOf(wish, gone.options);
    if (gone?.quantity && fewer && fewer < gone.quantity) gone.quantity -= fewer;
    else cart.lines = lines.filter((line) => line !== gone);
    return gone !== undefined;
  }
  const last = lines.at(-1);
  const swaps =
    replaced ??
    (heard.has('instead') && !heard.has('adds') ? (lineMeant(cart, wish.text) ?? last) : undefined);
  const near = (replaced ? [replaced] : isColour(wish.text) ? lines : swaps ? [swaps] : []).flatMap(
    ({ options }) => options.slice(0, 1),
  );
  const wanted = vague ? undefined : await optionsFor(counter, wish, near);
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
    const quantity = quantityOf(wish, same.options);
    if (wish.quantity !== undefined) same.quantity = quantity && quantity + (adds ? (same.quantity ?? 0) : 0);
    same.note = wish.note ?? same.note;
    return wish.quantity !== undefined || wish.note !== undefined;
  }
  if (!wanted) return false;
  const like =
    swaps &&
    (replaced ?? lineMeant(cart, wanted.options[0]?.name ?? '') ?? (lines.length === 1 ? swaps : undefined));
  if (like)
    lines.splice(lines.indexOf(like), 1, {
      ...wanted,
      quantity: wish.quantity ? wanted.quantity : like.quantity,
    });
  else lines.push(wanted);
  return true;
}

/** Turns some units of a line into another product, and says whether it could. Undefined if no line has more than those. */
async function divide(counter: Counter, cart: Cart, share: Share): Promise<boolean | undefined> {
  const { quantity, of, wanted } = share;
  const named = subjectOf(of).length > 0 ? [lineMeant(cart, of) ?? []].flat() : cart.lines;
  const choices: { line: Line; made?: Line }[] = [];
  for (const line of named.filter((one) => (one.quantity ?? 0) > quantity))
    choices.push({
      line,
      made: hasSubject(wanted)
        ? await optionsFor(counter, wanted, line.options)
        : lineOf(line.options, { note: wanted.note }),
    });
  if (choices.length === 0) return undefined;
  const [choice, ...others] = choices.length > 1 ? choices.filter(({ made }) => !made?.doubted) : choices;
  if (!choice || others.length > 0) return false;
  const { line, made } = choice;
  const [item] = line.options;
  if (!made || !item) {
    sayNotFound(counter, wanted);
    return true;
  }
  line.quantity = (line.quantity ?? 0) - quantity;
  made.quantity ??= quantity;
  const same = cart.lines.find(
    ({ options: [own], note }) => !isOpen(made) && own?.id === made.options[0]?.id && note === made.note,
  );
  if (same) same.quantity = (same.quantity ?? 0) + made.quantity;
  else cart.lines.splice(cart.lines.indexOf(line) + 1, 0, { ...made, from: { id: item.id, quantity } });
  return true;
}

/** After "make one white", "the other black" only tells what is left. */
function tellsTheRest(cart: Cart, { said }: Wish): boolean {
  const colour = said.replace(/\b(?:otr[oa]s?|others?|rest|resto)\b/, '');
  const line = colour !== said && isColour(colour) ? lineMeant(cart, colour) : undefined;
  return line !== undefined && !line.from;
}

/** A wish that gives only how much, with the product that it is about: "the oil too, 2 bottles". */
async function inContext(
  counter: Counter,
  cart: Cart,
  wish: Wish,
  heard: Heard,
  before?: Wish,
): Promise<Wish> {
  const packed = isPackage(wish.text) && !lineMeant(cart, wish.text);
  if (!wish.quantity || wish.removes || (hasSubject(wish) && !packed)) return wish;
  if (before && !before.quantity && lineMeant(cart, before.text)) return { ...wish, text: before.text };
  if (packed) {
    const recounts = heard.has('instead') && !(await isProduct(counter, wish.text));
    return recounts || /\b(?:make it|sean) /.test(wish.said) ? { ...wish, text: '' } : wish;
  }
  // "12 kg instead", when the order has bags of 5, is another size.
  const last = cart.lines.at(-1)?.options ?? [];
  const sizes = quantityOf(wish, last) ? undefined : await counter.products(wish.said);
  const resizes = sizes?.items.some(({ name }) => rank(last, name).missed.length === 0);
  return resizes ? { said: wish.said, text: wish.said, removes: false } : wish;
}

function sayNotFound(counter: Counter, { text }: Wish): void {
  counter.say('not_found', { product: escapeMarkdown(subjectOf(text).join(' ')) });
}

/** Takes the products that a text adds, changes or removes, and says whether there were any. */
export async function takeProducts(
  counter: Counter,
  cart: Cart,
  text: string,
  heard: Heard,
): Promise<boolean> {
  const swap = swapIn(text);
  const replaced = swap && lineMeant(cart, swap.old);
  const [first, ...others] = wishesIn(text);
  const share = first && shareIn(first);
  const divided = share && (await divide(counter, cart, share));
  if (divided === false) return false;
  const wishes = divided
    ? others.filter((wish) => !tellsTheRest(cart, wish))
    : await separate(counter, wishesIn(swap && replaced ? swap.wanted : text).slice(0, MAX_LINES + 1));
  // A name such as "Salt and pepper" is one product.
  const mayBeOne = wishes.length > 1 && wishes.slice(1).every(({ quantity }) => quantity === undefined);
  const whole = mayBeOne ? await counter.products(text) : undefined;
  if (whole?.named && whole.missed.length === 0 && /\s(y|and)\s|,/i.test(whole.named.name))
    wishes.splice(0, wishes.length, {
      ...wishes[0],
      said: text,
      text: whole.named.name,
      removes: wishes[0]?.removes ?? false,
    });

  const lacking: Wish[] = [];
  let changed = divided ?? false;
  for (const [index, listed] of wishes.slice(0, MAX_LINES + 1).entries()) {
    const wish = await inContext(counter, cart, listed, heard, wishes[index - 1]);
    // Only the first product of a message can take another's place.
    const granted = await grant(
      counter,
      cart,
      wish,
      changed ? { ...heard, has: (cue) => cue !== 'instead' && heard.has(cue) } : heard,
      index === 0 && !divided ? replaced : undefined,
    );
    changed ||= granted;
    // With no count, words are known for a product only by where they stand: "2 coffees and sugar".
    const isListed = (word: string): boolean => plain(text).includes(` ${word} ${wish.said}`);
    const follows =
      wishes[index - 1]?.quantity && ['y', 'and'].some(isListed) && !subjectOf(wish.text).some(isKnown);
    const counted =
      wish.quantity !== undefined ||
      ((follows || /\b(?:un[oa]s|some) /.test(wish.said)) && !lineMeant(cart, wish.text));
    if (!granted && !wish.removes && counted && hasSubject(wish)) lacking.push(wish);
  }
  if (changed) for (const wish of lacking) sayNotFound(counter, wish);
  return changed;
}
