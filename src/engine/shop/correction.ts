import { respell } from '../language/respell.js';
import { isKnown } from '../language/spelling.js';
import { isNumber, subjectOf, tokensOf } from '../lookup/words.js';
import { asAddress, STREET, withoutTalk } from './address.js';
import { lineMeant, takeProducts } from './cart.js';
import type { Counter } from './counter.js';
import type { Heard } from './hear.js';
import { namesProducts } from './list.js';
import { plain, without } from './phrases.js';
import type { Cart } from './state.js';

const REST = '(?<rest>(?:,|(?<=\\d)\\. | y | and ).*)?$';
const CORRECTIONS = [
  `^(?<wanted>.+?),? (?<by>(?:and )?not|(?:y )?no(?: es| era)?|instead of|en (?:vez|lugar) del?) (?<old>[^,]+?)${REST}`,
  `\\b(?:no (?:es|era|son)|not|isn['’]?t) (?<old>[^,]+?)(?:,? (?:sino|es|era|son|but|it['’]?s|it is)|,) (?<wanted>[^,]+?)${REST}`,
  `\\b(?:change|cambia\\w*) (?<old>[^,]+?) (?:to|por|a) (?<wanted>[^,]+?)${REST}`,
  `^(?<old>(?:el |la )?\\S+) no, (?<wanted>[^,]+?)${REST}`,
].map((source) => new RegExp(source, 'd'));
const BEFORE_VALUE = /^(?:.*\b(?:es|era|son|is|it['’]?s|should be) )?(?:(?:el|la|the) (?=\d))?/;
/** Before "no 42", it makes that the house's number: "calle 5 no 42", "carrera 15 no 93-60". */
const NUMBERED_STREET = /\b(?:calle|carrera|avenida|avda|av|cra|cl|diagonal|transversal)\.? \d+\w?$/;
const UNIT =
  /\b(apt|apartment|flat|unit|suite|floor|piso|depto|dpto|departamento|puerta)\.? #?\d\S*(?: [a-z]\b)?/;

/** What is left of a message after its correction, or `unclear` if the order has no one place for that. */
type Corrected = { rest: string } | 'unclear' | undefined;

/** Where some whole words stand in a text. */
function placesOf(words: string, text = ''): RegExpExecArray[] {
  const pattern = tokensOf(words).join('[^\\p{L}\\d]*');
  return [...plain(text).matchAll(new RegExp(`(?<![\\p{L}\\d])${pattern}(?![\\p{L}\\d])`, 'gu'))];
}

const replaced = (text: string, place: RegExpExecArray, by: string): string =>
  text.slice(0, place.index) + by + text.slice(place.index + place[0].length);

/** What takes the place of `old` in a text, if it is of the same kind. In "24 Oak St, not 42" it is only the 24. */
function replacement(text: string, old: string, wanted: string): string | undefined {
  const fresh = wanted.split(/,? /).filter((word) => placesOf(word, text).length === 0);
  const value = old.includes(' ') || fresh.length === 0 ? wanted : fresh.join(' ');
  const alike = isNumber(old) ? /^\d\S*$/.test(value) : /\d/.test(old) === /\d/.test(value);
  return alike ? value : undefined;
}

async function correct(
  counter: Counter,
  cart: Cart,
  heard: Heard,
  { old, wanted, by }: Record<'old' | 'wanted' | 'by', string>,
): Promise<boolean | 'unclear'> {
  const mayBeNumber = by === 'no' && /^\d/.test(old) && !isNumber(wanted);
  if (mayBeNumber && NUMBERED_STREET.test(plain(wanted))) return false;
  if (isNumber(old) && (await namesProducts(counter, wanted)))
    return takeProducts(counter, cart, wanted, heard);
  const places = (['delivery', 'name'] as const)
    .filter((field) => cart[field] !== counter.text('pickup'))
    .flatMap((field) => placesOf(old, cart[field]).map((place) => ({ field, place })));
  if (isNumber(old) && isNumber(wanted)) {
    const lines = cart.lines.filter(({ quantity }) => quantity === Number(old));
    if (places.length + lines.length !== 1 || Number(wanted) === 0) return 'unclear';
    for (const line of lines) line.quantity = Number(wanted);
    if (lines.length > 0) return true;
  }
  const [first, ...others] = places;
  if (first) {
    const text = cart[first.field] ?? '';
    const value = replacement(text, old, wanted);
    if (value && others.length > 0) return 'unclear';
    // "Para Eva, no Ana" tells whom it is for, and "para" is no part of a name.
    if (value && (first.field === 'delivery' || subjectOf(value).length === tokensOf(value).length)) {
      cart[first.field] = replaced(text, first.place, value);
      return true;
    }
  } else if (by && lineMeant(cart, old) && (await namesProducts(counter, wanted)))
    return takeProducts(counter, cart, `${wanted} instead of ${old}`, heard);
  if (mayBeNumber || !by) return false;
  const address = cart.delivery && (first || /^\d/.test(old)) && asAddress(wanted, false);
  if (address) cart.delivery = address;
  return address ? true : first ? 'unclear' : false;
}

/** Takes a piece of an address, which must not replace the whole: "apt 3", "the number is 24". */
function takePiece(cart: Cart, delivery: string, text: string): Corrected {
  const piece = without(withoutTalk(text), BEFORE_VALUE);
  const unit = UNIT.exec(plain(piece));
  if (unit?.[0].length === piece.length) {
    const old = UNIT.exec(plain(delivery));
    cart.delivery = old && old[1] === unit[1] ? replaced(delivery, old, piece) : `${delivery}, ${piece}`;
    return { rest: '' };
  }
  const isBare = subjectOf(text).every(
    (word) => isNumber(word) || isKnown(word) || /^(?:numero|number|house|oops)$/.test(word),
  );
  return isBare && /\b(?:numero|number|nro|es(?: el)?|era(?: el)?|is|it['’]?s),? \d+\W*$/.test(plain(text))
    ? 'unclear'
    : undefined;
}

/** Takes a correction to a part of the address, the name, a quantity or a product: "it's 24, not 42". */
export async function takeCorrection(
  counter: Counter,
  cart: Cart,
  text: string,
  heard: Heard,
): Promise<Corrected> {
  const line = text.replace(/\s+/g, ' ').trim();
  for (const pattern of CORRECTIONS) {
    const groups = pattern.exec(plain(line))?.indices?.groups ?? {};
    const part = (name: string): string => line.slice(...(groups[name] ?? [0, 0]));
    const value = (name: string): string => without(withoutTalk(part(name)), BEFORE_VALUE);
    const [old, wanted] = [value('old'), value('wanted')];
    if (subjectOf(old).length === 0 || subjectOf(wanted).length === 0) continue;
    const made = await correct(counter, cart, heard, { old, wanted, by: plain(part('by')) });
    if (made) return made === 'unclear' ? made : { rest: part('rest') };
  }
  const { delivery, name } = cart;
  const respelled = name && !/\d/.test(line) && !STREET.test(plain(line)) && respell(name, line);
  if (respelled && !(await namesProducts(counter, line))) {
    cart.name = respelled;
    return { rest: '' };
  }
  return delivery && delivery !== counter.text('pickup') ? takePiece(cart, delivery, line) : undefined;
}
