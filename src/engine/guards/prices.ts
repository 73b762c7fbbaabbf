import { eachPaced } from '../pace.js';
import { fold } from '../text.js';
import { type Figure, figuresIn } from './amounts.js';
import { statementsOf } from './statements.js';

/** How many of the latest prices and quantities a total may be made of. */
const MAX_PRICES = 25;
const MAX_QUANTITIES = 5;
const MAX_SUMS = 20_000;
const PIECE = /.{1,2000}(?:[\s,]|$)|.{1,2000}/gs;

const ADDS =
  /\b(?:total\w*|subtotal|sum\w*|altogether|together|combined|both|plus|including|comes? to|would (?:be|cost)|junt[oa]s|amb[oa]s|l[oa]s \d|serian?|cuestan|salen|saldrian|incluyendo|incluido|mas|con (?:el )?envio|with (?:shipping|delivery))\b|[=+]| (?:and|y) .* (?:cost|are|son)\b/;
const SUBTRACTS =
  /\b(?:more|less|cheaper|difference|sav(?:e|ing)s?|remain\w*|left|balance|mas|menos|diferencia|ahorr\w+|rest\w+|falta\w*|saldo)\b/;
const DIVIDES = /\b(?:each|per|instal+ments?|payments|cada|por|cuotas|pagos|mensualidades|meses)\b/;
const ASKS_BUDGET = /\b(?:budget|spend|presupuesto|gastar)\b.*\?/;
const FREE =
  /\b(?:gratis|gratuit[oa]s?|sin (?:ningun )?(?:cargo|costo|coste)|no tiene (?:costo|coste)|free of charge|for free|at no (?:extra )?(?:cost|charge)|free (?:shipping|delivery|consultation|parking)|(?:shipping|delivery|consultation|visit|cleaning|check-?up|parking) is (?:completely |totally )?free)\b/;
const SAYS_FREE = new RegExp(
  `${FREE.source}|\\bfree\\b(?! (?:times?|slots?))|no (?:charge|cost|se cobra)|bonificad|complimentary|(?:price|precio)": ?0\\b`,
);

const cents = (value: number): number => Math.round(value * 100);

/** Whether a reply names any price. Most do not, and need no check. */
export function namesPrice(reply: string): boolean {
  return figuresIn(reply).some(({ isPrice }) => isPrice) || freeIn(reply) !== undefined;
}

function freeIn(reply: string): string | undefined {
  for (const sentence of statementsOf(reply)) {
    const found = FREE.exec(sentence);
    if (found && !/\b(?:no|not|if|whether|si)\b[^,]*$/.test(sentence.slice(0, found.index))) return found[0];
  }
  return undefined;
}

/**
 * The first price of a reply that none of `sources` holds, and that is no total, difference, share or percentage of
 * what they hold. Sources come newest first. `asked` is what the customer has written, where quantities come from.
 */
export async function inventedPrice(
  reply: string,
  sources: string[],
  asked: string[],
): Promise<string | undefined> {
  const known: Figure[] = [];
  let anyFree = false;
  await eachPaced(
    sources.flatMap((source) => source.match(PIECE) ?? []),
    (piece) => {
      known.push(...figuresIn(piece));
      anyFree ||= SAYS_FREE.test(fold(piece).whole);
    },
  );
  const given = new Set(known.filter(({ unit }) => !unit).map(({ value }) => cents(value)));
  const own = figuresIn(reply);
  const values = (figures: Figure[], most: number): number[] =>
    [...new Set(figures.map(({ value }) => value))].slice(0, most);
  const isCount = ({ isPrice, value, unit }: Figure): boolean =>
    !isPrice &&
    Number.isInteger(value) &&
    value > 1 &&
    value < 1000 &&
    !/^(?:%|min|[ap]\.? ?m)/.test(unit ?? '');
  const prices = values(
    known.filter(({ isPrice }) => isPrice),
    MAX_PRICES,
  ).map(cents);
  const percents = values(
    known.filter(({ unit }) => /%|cent|ciento/.test(unit ?? '')),
    MAX_QUANTITIES,
  );
  const wanted = asked.slice(0, 3).flatMap((text) => figuresIn(text.slice(0, 1000)));

  const stated = own.filter(({ isPrice, sentence }) => isPrice && !ASKS_BUDGET.test(sentence));
  const accepted = stated.map(({ value }) => cents(value)).filter((value) => given.has(value));
  let invented: string | undefined;
  await eachPaced(stated, ({ value, sentence }) => {
    if (invented || given.has(cents(value))) return;
    const adds = ADDS.test(sentence);
    const counts = adds ? [...own, ...wanted] : own.filter((figure) => figure.sentence === sentence);
    const parts = {
      accepted: accepted.slice(-MAX_PRICES),
      prices,
      quantities: values(counts.filter(isCount), MAX_QUANTITIES),
    };
    const discounts = /%|descuento|discount|\boff\b|\biva\b|\btax\b|\bvat\b|sena|deposit/.test(
      fold(reply).whole,
    )
      ? percents
      : [];
    if (isWorkedOut(cents(value), sentence, parts, discounts)) {
      accepted.push(cents(value));
      given.add(cents(value));
    } else invented = String(value);
  });
  return invented ?? (anyFree ? undefined : freeIn(reply));
}

/** In cents. `accepted` are the reply's own other prices. */
interface Parts {
  accepted: number[];
  prices: number[];
  quantities: number[];
}

function isWorkedOut(amount: number, sentence: string, parts: Parts, percents: number[]): boolean {
  const { accepted, prices, quantities } = parts;
  const all = [...accepted, ...prices];
  // A share or a percentage may be rounded to a whole unit.
  const near = (exact: number): boolean =>
    [Math.round(exact), cents(Math.round(exact / 100))].includes(amount);
  const times = (price: number): number[] => [price, ...quantities.map((count) => count * price)];
  return (
    all.some((price) => times(price).includes(amount)) ||
    (DIVIDES.test(sentence) && all.some((price) => quantities.some((count) => near(price / count)))) ||
    (SUBTRACTS.test(sentence) && all.some((price) => all.includes(price + amount))) ||
    all.some((price) =>
      percents.some((percent) =>
        [percent, 100 - percent, 100 + percent].some((share) => near((price * share) / 100)),
      ),
    ) ||
    (ADDS.test(sentence) && isSum(amount, parts, times))
  );
}

/** A total that lists its items must add up from them. One that does not may be of any three known prices. */
function isSum(amount: number, { accepted, prices }: Parts, times: (price: number) => number[]): boolean {
  const sums = new Set([0]);
  const extend = (terms: number[]): void => {
    for (const sum of [...sums])
      for (const term of terms)
        if (sum + term <= amount && (sums.size < MAX_SUMS || sum + term === amount)) sums.add(sum + term);
  };
  for (const price of accepted) extend(times(price));
  const unlisted = accepted.length > 1 ? 0 : 3 - accepted.length;
  for (let count = 0; count < unlisted; count++) extend(prices.flatMap(times));
  return sums.has(amount);
}
