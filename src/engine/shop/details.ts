import { topicsOf } from '../lookup/topics.js';
import { asAddress, STREET, splitAddress } from './address.js';
import { takeProducts } from './cart.js';
import { takeCorrection } from './correction.js';
import type { Counter } from './counter.js';
import { type Heard, readAs } from './hear.js';
import { isProduct, namesProducts, separate } from './list.js';
import { DELIVERED, PICKUP, plain, without } from './phrases.js';
import type { Cart } from './state.js';
import { isColour, shareIn, swapIn, wishesIn } from './wishes.js';

const NAME_LEAD =
  /(?:\b(?:y|and) )?\b(?:a nombre de|me llamo|mi nombre es|el nombre es|soy|(?:my |the )?name(?: is|['’]?s)|under the name(?: of)?|i['’]?m|i am|this is) /;
/** A label that opens a clause: "name Dan Wu", "nombre: Ana Gil". */
const NAME_LABEL = /(?<=^|[,.;\n] ?)(?:name|nombre):? (?!de |is |es )([^,.;\n]+)/d;
/** What may come between products and an address that has no words of sending: "1 cap to 42 Oak St". */
const AFTER_PRODUCTS = /(?<!,|\b(?:y|and)) (?:to (?=\d)|(?:al?|para) (?=\p{L}))|[,\n] ?/gu;
/** "Salta 90", and not "mi hijo de 8". */
const STREET_AND_NUMBER = /^(?!mis? |sus? ).*(?<! de| el| las?) \d+\W*$/;
/** "2 hamster wheels", which has the shape of an address too. */
const FEW_THINGS = /^\d (?!the )(?:\p{Ll}+ )?\p{Ll}+s$/u;
const NO_PICKUP = /\bno (\w+ ){0,2}(retir|recog|pasar)|\b(can'?t|not?) (pick|com|swing|stop|drop)/;
const NOT_THEIR_ADDRESS = /\b(?:not|isn['’]?t|no es) (?:my|the|mi|la) (?:address|direccion)\b/;

/** A message apart from the name that it announces. */
export function splitName(counter: Counter, { text, name }: Heard): { rest: string; name?: string } {
  const words = plain(name ?? '')
    .match(/\p{L}+/gu)
    ?.join('[^\\p{L}]+');
  const rest = name
    ? without(
        text,
        new RegExp(`${NAME_LEAD.source}(?:(?:mi|my) \\p{L}+,? )?${words}(?: (?:y|and)(?= ))?`, 'u'),
      )
    : text;
  if (name && rest !== text) return { rest, name };
  const place = NAME_LABEL.exec(plain(text))?.indices?.[1];
  // With no colon, and no order or address before it, it is a remark: "name looks good".
  const labelled =
    place && /[:\d]/.test(text.slice(0, place[0])) && readAs(counter, text.slice(...place), 'name').name;
  return labelled ? { rest: without(text, NAME_LABEL), name: labelled } : { rest: text };
}

/** A message apart from its address, whether it is announced or only follows the products. */
async function splitDelivery(counter: Counter, text: string): Promise<{ rest: string; address?: string }> {
  const announced = splitAddress(text);
  // "Para un domicilio: 2 arroz" announces products.
  const [first] = await separate(counter, wishesIn(announced.address ?? '').slice(0, 1));
  if (first && !isColour(first.text) && (await namesProducts(counter, first.said))) return { rest: text };
  if (announced.address || swapIn(text)) return announced;
  for (const { 0: lead, index } of [...plain(text).matchAll(AFTER_PRODUCTS)].slice(0, 25)) {
    const [rest, tail] = [text.slice(0, index), text.slice(index + lead.length)];
    const [clause = ''] = plain(tail).split(/[,\n]/);
    const hasNumber = lead.includes('to') || (/^ al? $/.test(lead) && STREET_AND_NUMBER.test(clause));
    const [wish] = wishesIn(clause);
    const address =
      (hasNumber || (STREET.test(clause) && /\d/.test(clause))) && !wish?.note && asAddress(tail, false);
    if (!address || (await namesProducts(counter, clause)) || (await isProduct(counter, wish?.text ?? '')))
      continue;
    if (await namesProducts(counter, wishesIn(rest).at(-1)?.said ?? '')) return { rest, address };
  }
  return announced;
}

/** What a message says of products, without its name or way of delivery, and its address. */
export async function productsPart(
  counter: Counter,
  heard: Heard,
): Promise<{ text: string; address?: string }> {
  const { rest, address } = await splitDelivery(counter, splitName(counter, heard).rest);
  return { text: without(without(rest, PICKUP), DELIVERED), address };
}

/** A message with nothing but an address in it, as that address. */
async function bareAddress(
  counter: Counter,
  cart: Cart,
  text: string,
  heard: Heard,
): Promise<string | undefined> {
  const about = cart.question?.about;
  const address = cart.lines.length > 0 && about !== 'items' && asAddress(text, about === 'delivery');
  if (!address || /\b(tall[ea]|size)\b/i.test(text) || swapIn(text)) return undefined;
  // "3 bicycles" at the end is a product that the shop lacks, and no new address.
  const fits =
    about === 'delivery'
      ? !/\b(agreg|anad|add|tambien|also)/.test(plain(text)) &&
        (STREET.test(plain(text)) || !FEW_THINGS.test(text))
      : !/^\W*(y|and)?\s*\d+ \p{L}+\W*$/u.test(text) && !heard.has('adds');
  if (!fits) return undefined;
  const wishes = await separate(counter, wishesIn(text).slice(0, 3));
  const changes =
    wishes.some((wish) => shareIn(wish)) ||
    (await namesProducts(counter, wishes.map(({ said }) => said).join('\n')));
  return changes ? undefined : address;
}

/**
 * Takes all that a message says of an order: products, delivery and name. It says whether there was anything, or
 * `unclear` if it corrects something and does not tell what.
 */
export async function takeDetails(counter: Counter, cart: Cart, heard: Heard): Promise<boolean | 'unclear'> {
  const named = splitName(counter, heard);
  cart.name = named.name ?? cart.name;
  const corrected = cart.question && (await takeCorrection(counter, cart, named.rest, heard));
  if (corrected === 'unclear') return corrected;

  const { rest, address } = await splitDelivery(counter, corrected?.rest ?? named.rest);
  const pickup = counter.text('pickup');
  if (NOT_THEIR_ADDRESS.test(plain(rest))) cart.delivery = undefined;
  if (address) cart.delivery = address;
  else if (PICKUP.test(plain(rest)) && !NO_PICKUP.test(plain(rest))) cart.delivery = pickup;
  const text = without(rest, PICKUP);
  const settled = Boolean(corrected) || address !== undefined || text !== rest;
  const given = settled || named.name !== undefined;

  const changes =
    heard.has('adds') || wishesIn(text).some(({ removes, quantity }) => removes || quantity !== undefined);
  const name = cart.question?.about === 'name' && !given && !changes && readAs(counter, text, 'name').name;
  if (name) {
    cart.name = name;
    return true;
  }
  const bare = !settled && (await bareAddress(counter, cart, text, heard));
  if (bare) {
    cart.delivery = bare;
    return true;
  }
  const products = without(text, DELIVERED);
  const sent = products !== text && !/\b(?:no|not|don['’]?t) /.test(plain(text));
  if (sent && !settled && heard.has('instead') && cart.delivery === pickup) cart.delivery = undefined;
  const asksOnly = topicsOf(products).length > 0 && !changes;
  const changed = !asksOnly && (await takeProducts(counter, cart, products, heard));
  return changed || given || (sent && cart.lines.length > 0 && cart.delivery !== pickup);
}
