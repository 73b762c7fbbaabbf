import { COMMON } from '../language/words.js';
import { subjectOf, tokensOf } from '../lookup/words.js';
import { amountIn, isPackage } from './amounts.js';
import { plain, without } from './phrases.js';

const ADDRESS_LEAD =
  /\b(?:(?:(?:con|para) )?(?:envi|mand|entreg|llev)\w+(?: a domicilio)? (?:a|al|en)|(?:(?:mi|la) )?(?:direccion|domicilio)(?: (?:es|seria|a|por)|:)?|vivo en|(?:send|sent|ship|deliver)\w*(?: it| them)? (?:to|at)|(?:(?:change )?(?:my|the) )?address(?: (?:is|to)|:)?|i live (?:at|on|in))\s+/;
/** The "to" of "send 2 caps to 12 Oak St". */
const SENT_TO = /(?<=\b(?:mand|envi|send|ship|deliver).{1,80} )(?:al?|to) (?=[^,]*\d)(?!.* (?:al?|to) )/;
const BEFORE_ADDRESS =
  /^(?:(?:no|si|ok|dale|espera|perdon|mejor|es|seria|cambia\w*|a|al|en|para|yes|wait|sorry|actually|oops|ups|pero|but|(?:it|she|he|that)['’]?s|i(?:['’]?m| am)|make it|dejal[oa]s?|leave it|to|at)\b[\s,.:]*)*/;
export const STREET =
  /\b(calle|c\/|av|avda|avenida|pasaje|ruta|camino|carrera|plaza|paseo|colonia|col|barrio|esquina|piso|depto|street|st|avenue|ave|road|rd|lane|drive|(?<=\d \w.{0,30})(?:way|mews|gardens|cottages|meadows)|terrace|blvd|apt|flat|po box)\b/;
/** A first clause with no number, which may be talk or the name of a building. Before "14," it is the street. */
const FIRST_CLAUSE = /^[^,:.!\d]{2,}[,:.!]+(?!\s*\d+,)\s*/;
/** Words of a customer who speaks of themselves or of the order. */
const SPEAKING =
  /\b(?:i \w|(?:me|te|you|no(?!\.? ?$)|want|need|make|change|remove|quiero|necesito|(?:pon|cambi|quit|sac|dej)[ae]?(?:me|le|l[oa]s?)*)\b)/;
/** An address of names alone: "Rose Cottage, Upper Slaughter". */
const PLACE_NAMES = /^\p{Lu}[^,\d]+(?:, \p{Lu}[^,\d]+)+$/u;
/** A word, unless it only joins a name to its number. */
const PLACE_WORD = /(?<!\p{L})(?!(?:del?|la|el|al|the|no|nro)\b)\p{L}{2,}/giu;
const SAYING =
  /^[^\d]*?\b(?:told (?:you|u|ya)|i said|i meant?|dije|dicho|repito|quise decir|digo)\b(?: already| antes)?(?: que)?/;

/** Whether a word is too common to name a place. */
const isEveryday = (word: string): boolean =>
  (COMMON.has(word) ||
    subjectOf(word).length === 0 ||
    /^(?:before|after|until|despues|cool|nice|awesome|joya|chevere|buenisimo|orale)$/.test(word)) &&
  word !== 'casa';

/** Whether a clause is the customer's own remark. "Rose Cottage" and "La Cuesta" are none. */
function isTalk(clause: string): boolean {
  if (STREET.test(plain(clause)) || /\s\p{Lu}\p{Ll}/u.test(clause)) return false;
  return SPEAKING.test(plain(clause)) || tokensOf(clause).every(isEveryday);
}

/** A text without the talk around what it gives: "I told you, it's 9 Elm Rd, thanks". */
export function withoutTalk(text: string): string {
  let said = without(text.trim(), SAYING).replace(/^[\s,.:;]+/, '');
  for (let left = 3; left > 0 && isTalk(FIRST_CLAUSE.exec(said)?.[0] ?? ''); left--)
    said = said.replace(FIRST_CLAUSE, '');
  return without(said, BEFORE_ADDRESS)
    .replace(/\s+/g, ' ')
    .replace(/(?:[ ,.;!]|\b(?:por favor|porfa|gracias|please|pls|thanks)\b){1,12}$/i, '');
}

/** A message apart from the address that it announces: "2 caps, send them to 12 Oak St". */
export function splitAddress(text: string): { rest: string; address?: string } {
  const lead = ADDRESS_LEAD.exec(plain(text)) ?? SENT_TO.exec(plain(text));
  const address = lead && asAddress(text.slice(lead.index + lead[0].length).replace(/\?.*/s, ''), false);
  return lead && address ? { rest: text.slice(0, lead.index), address } : { rest: text };
}

/** Whether a text's first number stands beside the name of a place, as a house's does and a quantity does not. */
function hasHouseNumber(text: string): boolean {
  const [, before = '', digits = '', after = ''] = /^(\D*)(\d+)\S*(.*)/.exec(text) ?? [];
  const isCapitalized = (word: string): boolean => /^\p{Lu}\p{Ll}/u.test(word) && !text.startsWith(word);
  const [left, right] = [before.match(PLACE_WORD) ?? [], after.match(PLACE_WORD) ?? []];
  const mayBeQuantity = digits.length < 3 && SPEAKING.test(plain(before));
  if (mayBeQuantity && ![...left, ...right].some(isCapitalized)) return false;
  // After a number that opens the text, the name may begin with an everyday word: "7 new row".
  const reach = before === '' && !SPEAKING.test(plain(after)) ? 2 : 1;
  return [...left.slice(-1), ...right.slice(0, reach)].some(
    (word) =>
      (isCapitalized(word) || !isEveryday(plain(word))) && !isPackage(word) && !amountIn(`1 ${plain(word)}`),
  );
}

/** A text as an address, if it looks like one. One that was `asked` for needs no number. */
export function asAddress(text: string, asked: boolean): string | undefined {
  const address = withoutTalk(text);
  const bare = plain(address);
  const words = subjectOf(bare).filter((word) => /\p{L}{2}/u.test(word));
  const numbered = (asked || /\p{L}[\s,.#°]+\d|\d\w? \p{L}+ \p{L}/u.test(bare)) && hasHouseNumber(address);
  const named = asked && PLACE_NAMES.test(address) && !address.split(',').some(isTalk);
  const fits = numbered || named || (STREET.test(bare) && (words.length > 1 || (asked && /\d/.test(bare))));
  return fits && address.length <= 300 && !address.includes('?') ? address : undefined;
}
