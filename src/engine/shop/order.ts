import { escapeMarkdown } from '../../sdk/markdown.js';
import { callTool } from '../dialogue-means.js';
import { isSoldOut, itemLine, lookUp } from '../lookup/look-up.js';
import { type Item, priceText, rank } from '../lookup/rank.js';
import { topicsOf } from '../lookup/topics.js';
import { subjectOf } from '../lookup/words.js';
import { valueAt } from '../template.js';
import { textKey } from '../text.js';
import { asAddress, STREET, splitAddress } from './address.js';
import { isPackage, quantityOf } from './amounts.js';
import { answerAside, splitAside } from './aside.js';
import { dropLine, isOpen, lineMeant, MAX_LINES } from './cart.js';
import type { Counter } from './counter.js';
import { splitName, takeDetails } from './details.js';
import { type Heard, readAs } from './hear.js';
import { namesProducts } from './list.js';
import { PICKUP, plain } from './phrases.js';
import type { Cart, Line } from './state.js';
import { allIn, hasSubject, wishesIn } from './wishes.js';

const MAX_QUANTITY = 999;

/** Two products may have one name, and a press arrives as its label. */
function labelsOf(items: Item[]): string[] {
  return items.map(({ name, code }, index) =>
    items.some((other, at) => at !== index && other.name === name)
      ? `${name.slice(0, 70)} (${code?.slice(0, 25) ?? index + 1})`
      : name,
  );
}

function written({ options: [item], quantity, note }: Line): string {
  const details = [item?.code, note].filter(Boolean).join(', ');
  return `${quantity} × ${item?.name}${details && ` (${details})`}`;
}

/** The order's lines with their prices, and the total if all have one. */
function listed(counter: Counter, { lines }: Cart): string {
  const { money } = counter.memory;
  const amounts = lines.map(({ options: [item], quantity = 0 }) => (item?.price ?? Number.NaN) * quantity);
  const priced = (amount = Number.NaN): string =>
    money && !Number.isNaN(amount) ? priceText(Math.round(amount * 100) / 100, money) : '';
  const total = priced(amounts.reduce((sum, amount) => sum + amount, 0));
  const rows = lines.map(
    (line, index) =>
      `- ${[escapeMarkdown(written(line)), priced(amounts[index])].filter(Boolean).join(': ')}`,
  );
  return [rows.join('\n'), total && counter.text('total', { total })].filter(Boolean).join('\n\n');
}

/** Asks about the first line that is not settled, and says whether there was one. */
function askAboutLines(counter: Counter, cart: Cart): boolean {
  const limits = { lines: MAX_LINES, quantity: MAX_QUANTITY };
  if (cart.lines.splice(MAX_LINES).length > 0) counter.say('too_many', limits);
  const taken = new Map<string, number>();
  for (const line of cart.lines) {
    const { options, doubted, quantity } = line;
    const [item] = options;
    const { money } = counter.memory;
    if (isOpen(line)) {
      const rows = options.map(
        (one) => `- ${money ? itemLine(one, money, counter.turn) : escapeMarkdown(one.name)}`,
      );
      counter.ask(
        cart,
        'which',
        `${counter.text(doubted ? 'ask_closest' : 'ask_which')}\n\n${rows.join('\n')}`,
        [],
        labelsOf(options),
      );
      return true;
    }
    if (!item) continue;
    const product = escapeMarkdown(item.name);
    const stock = (item.stock ?? Number.POSITIVE_INFINITY) - (taken.get(item.id) ?? 0);
    if (isSoldOut({ ...item, stock })) {
      counter.say('sold_out', { product });
      dropLine(cart, line);
      continue;
    }
    if (quantity && quantity <= Math.min(stock, MAX_QUANTITY)) {
      taken.set(item.id, (taken.get(item.id) ?? 0) + quantity);
      continue;
    }
    if (quantity) counter.say(quantity > stock ? 'few_left' : 'too_many', { product, stock, ...limits });
    line.quantity = undefined;
    counter.ask(
      cart,
      'quantity',
      counter.text('ask_quantity', { product }),
      [],
      ['1', '2', '3'].slice(0, stock),
    );
    return true;
  }
  return false;
}

/** Asks for the first thing that the order lacks, or says it back. */
export async function askNext(counter: Counter, cart: Cart): Promise<void> {
  if (askAboutLines(counter, cart)) return;
  if (cart.lines.length === 0) return counter.ask(cart, 'items', counter.text('ask_items'), []);
  if (!cart.delivery)
    return counter.ask(cart, 'delivery', `${listed(counter, cart)}\n\n${counter.text('ask_delivery')}`, [
      'pickup',
    ]);
  if (cart.customer === undefined) {
    const own = valueAt((await callTool(counter, 'query_customers', { limit: 1 })).result, 'records.0');
    cart.customer = own ? { id: String(valueAt(own, 'id')), name: String(valueAt(own, 'name')) } : null;
    cart.name ??= cart.customer?.name;
  }
  if (!cart.name) return counter.ask(cart, 'name', counter.text('ask_name'), []);
  const details = [
    counter.text('delivery', { delivery: escapeMarkdown(cart.delivery) }),
    counter.text('name', { name: escapeMarkdown(cart.name) }),
  ];
  counter.ask(
    cart,
    'confirm',
    [counter.text('confirm'), listed(counter, cart), details.join('\n')].join('\n\n'),
    ['yes', 'change'],
  );
}

async function save(counter: Counter, { lines, delivery, name, customer }: Cart): Promise<void> {
  const made = customer ? undefined : await callTool(counter, 'create_customers', { name });
  const order = {
    customer: customer?.id ?? valueAt(made?.result, 'id'),
    items: lines.map(written).join('\n'),
    // An order for somebody else leaves the customer's own file as it is.
    delivery: customer && customer.name !== name ? `${delivery} (${name})` : delivery,
  };
  const saved = made?.ok !== false && (await callTool(counter, 'create_orders', order)).ok;
  if (saved) counter.outcome = 'ordered';
  counter.memory.shown = undefined;
  counter.finish(saved ? 'saved' : 'not_saved');
}

/** Takes the answer to "which one?" or "how many?", and says whether the message was one. */
function takeChoice(counter: Counter, cart: Cart, heard: Heard): boolean {
  const [wish, ...more] = wishesIn(heard.text);
  if (cart.question?.about === 'quantity') {
    const line = cart.lines.find(({ quantity }) => !quantity);
    if (!line || !wish?.quantity || more.length > 0 || (hasSubject(wish) && !isPackage(wish.text)))
      return false;
    Object.assign(line, { quantity: quantityOf(wish, line.options), note: wish.note ?? line.note });
    return true;
  }
  const line = cart.question?.about === 'which' ? cart.lines.find(isOpen) : undefined;
  if (!line) return false;
  const { options } = line;
  const pressed = options[labelsOf(options).findIndex((label) => textKey(label) === textKey(heard.text))];
  const all = !pressed && allIn(heard.text, options.length);
  if (all) {
    // Of "3 shirts" in two colours, it takes a question to know how many are of each.
    const quantity = all.each ?? (line.quantity === 1 || line.quantity === options.length ? 1 : undefined);
    const lines = options.map((item) => ({ options: [item], quantity, note: line.note }));
    cart.lines.splice(cart.lines.indexOf(line), 1, ...lines);
    return true;
  }
  // Here "5 kg" is one of the sizes on offer.
  const sized = wish?.amount && !hasSubject(wish);
  const { items, named, missed } = rank(options, (sized ? wish.said : wish?.text) ?? '');
  const { pick } = readAs(counter, heard.text, 'choice', options);
  if (
    !pressed &&
    (pick === 'none' || (heard.answer === 'no' && items.length === 0 && cart.lines.length > 1))
  ) {
    dropLine(cart, line);
    return true;
  }
  const byWords = pressed || wish?.removes || missed.length > 0 ? [] : named ? [named] : items;
  const placed = options.length === 1 && heard.answer === 'yes' ? 0 : missed.length === 0 && pick;
  const chosen =
    byWords.length > 0
      ? byWords
      : [pressed ?? options[typeof placed === 'number' ? placed : -1] ?? []].flat();
  if (chosen.length === 0) return false;
  // "One blue and one black" answers with several products, which take the line's place.
  if (!pressed && more.length > 0 && byWords.length > 0) {
    const split = wishesIn(heard.text).map((one) => {
      const meant = rank(options, one.text).items;
      return { options: meant, quantity: quantityOf(one, meant) };
    });
    if (split.every((one) => one.options.length > 0)) {
      cart.lines.splice(cart.lines.indexOf(line), 1, ...split);
      return true;
    }
  }
  const counted = wish && !sized && byWords.length > 0 ? quantityOf(wish, chosen) : undefined;
  Object.assign(line, { options: chosen, doubted: undefined, quantity: counted ?? line.quantity });
  return true;
}

/** A yes that was typed before the order was said back, or that quotes something else, is no yes to it. */
function answersThis({ turn: { message } }: Counter, { question }: Cart): boolean {
  const letters = (text = ''): string => textKey(text).replace(/\W/g, '');
  return (
    !message.early &&
    (!message.quoted || letters(message.quoted.text).includes(letters(question?.reply.text)))
  );
}

/** Whether the words beside a question are about the order, unlike those of "do you deliver? it's for the 15". */
async function isOfOrder(counter: Counter, { question }: Cart, { text, has }: Heard): Promise<boolean> {
  const mayBeAddress = (STREET.test(plain(text)) || /\d\W{0,3}$/.test(text)) && asAddress(text, true);
  if (splitAddress(text).address || (question?.about === 'delivery' && mayBeAddress)) return true;
  return has('instead') || PICKUP.test(plain(text)) || namesProducts(counter, text);
}

/** Takes a message while an order is open. */
export async function takeOrderMessage(counter: Counter, cart: Cart, heard: Heard): Promise<void> {
  const { button, answer, wants, text } = heard;
  const about = cart.question?.about;
  const { failures = 0 } = cart;
  cart.failures = undefined;
  if (about === 'confirm' && (button === 'yes' || answer === 'yes')) {
    if (answersThis(counter, cart)) return save(counter, cart);
    counter.say('unsure');
    return counter.repeat(cart);
  }
  if (button === 'change') return counter.ask(cart, 'change', counter.text('ask_change'), []);
  if (button === 'pickup') cart.delivery = counter.text('pickup');
  const closes = (heard.has('enough') || heard.has('total')) && subjectOf(text).length < 3;
  // "Dos, nada más" closes the list too, but first gives a quantity.
  const gives = heard.has('enough') && wishesIn(text).length > 0;
  if (button || (closes && !gives)) return askNext(counter, cart);

  // "Las gorras mejor las dejo" gives up only one line of several.
  if (heard.has('leaves') && !(cart.lines.length > 1 && lineMeant(cart, text)))
    return counter.finish('backed_out');

  const { main, aside } = await splitAside(counter, heard);
  const isQuestion = ({ question, text: said, has }: Heard): boolean =>
    question && (topicsOf(said).length > 0 || (has('asks') && !has('adds')));
  const asks = isQuestion(heard);
  const chose = !isQuestion(main) && takeChoice(counter, cart, main);
  if (chose) cart.name = splitName(counter, main).name ?? cart.name;
  const tells = !chose && !isQuestion(main) && (!aside || (await isOfOrder(counter, cart, main)));
  const taken = chose || (tells && (await takeDetails(counter, cart, main)));
  if (taken) await answerAside(counter, aside);
  if (taken === 'unclear') return counter.ask(cart, 'change', counter.text('ask_change'), []);
  if (taken || closes) return askNext(counter, cart);

  if (!asks && cart.lines.length > 0 && (about === 'change' || about === 'confirm' || heard.has('wrong'))) {
    if (heard.has('address')) cart.delivery = undefined;
    else if (heard.has('name')) cart.name = undefined;
    if (heard.has('address') || heard.has('name') || (about === 'change' && answer))
      return askNext(counter, cart);
    if (heard.has('wrong')) return counter.ask(cart, 'change', counter.text('ask_change'), []);
  }
  const givesUp =
    wants.includes('back_out') ||
    ((answer === 'no' || wants.includes('cancel')) && subjectOf(text).length < 3 && !/\d/.test(text));
  if (givesUp && !asks) return counter.finish('backed_out');

  const found = answer === 'yes' ? undefined : await lookUp(counter, text);
  const wish = wishesIn(text).find((one) => subjectOf(one.text).length > 0);
  if (found) counter.quote(found);
  else if (asks || (heard.question && !wish?.quantity)) {
    counter.turn.unanswered = true;
    counter.say('no_answer');
  } else if (heard.leans === 'yes') counter.say('unsure');
  else {
    cart.failures = failures + 1;
    const product =
      wish && (about === 'items' || wish.quantity) && escapeMarkdown(subjectOf(wish.text).join(' '));
    counter.say(product ? 'not_found' : 'not_understood', { product });
  }
  counter.repeat(cart);
}
