import { COMMON } from '../language/words.js';
import { subjectOf, tokensOf } from '../lookup/words.js';
import { plain, without } from './phrases.js';

const ADDRESS_LEAD =
  /\b(?:(?:(?:con|para) )?(?:envi|mand|entreg|llev)\w+(?: a domicilio)? (?:a|al|en)|(?:(?:mi|la) )?(?:direccion|domicilio)(?: (?:es|seria|a|por)|:)?|vivo en|(?:send|sent|ship|deliver)\w*(?: it| them)? (?:to|at)|(?:(?:change )?(?:my|the) )?address(?: (?:is|to)|:)?|i live (?:at|on|in))\s+/;
/** The "to" of "send 2 caps to 12 Oak St". */
const SENT_TO = /(?<=\b(?:mand|envi|send|ship|deliver).{1,80} )(?:al?|to) (?=[^,]*\d)(?!.* (?:al?|to) )/;
const BEFORE_ADDRESS =
  /^(?:(?:no|si|ok|dale|espera|perdon|mejor|es|seria|cambia\w*|a|al|en|para|yes|wait|sorry|actually|oops|ups|pero|but|(?:it|she|he|that)['’]?s|i['’]?m|make it|dejal[oa]s?|leave it|to|at)\b[\s,.:]*)*/;
export const STREET =
  /\b(calle|c\/|av|avda|avenida|pasaje|ruta|camino|carrera|plaza|paseo|colonia|col|barrio|esquina|piso|depto|street|st|avenue|ave|road|rd|lane|drive|way|terrace|blvd|apt|flat)\b/;
/** A first clause with no number, which may be talk or the name of a building. */
const FIRST_CLAUSE = /^[^,:\d]+[,:]\s*/;
const SAYING =
  /^[^\d]*?\b(?:told (?:you|u|ya)|i said|i meant?|dije|dicho|repito|quise decir|digo)\b(?: already| antes)?(?: que)?/;

/** Whether a word is too common to name a place. */
const isEveryday = (word: string): boolean =>
  (COMMON.has(word) || /^(?:before|after|until|despues)$/.test(word)) && word !== 'casa';

/** Whether a clause is the customer's own remark. "Rose Cottage" and "La Cuesta" are none. */
function isTalk(clause: string): boolean {
  if (STREET.test(plain(clause)) || /\s\p{Lu}\p{Ll}/u.test(clause)) return false;
  return /\b(?:i \w|(?:me|te|no|you)\b)/.test(plain(clause)) || tokensOf(clause).every(isEveryday);
}

/** A text without the talk around what it gives: "I told you, it's 9 Elm Rd, thanks". */
export function withoutTalk(text: string): string {
  const said = without(text.trim(), SAYING).replace(/^[\s,.:;]+/, '');
  const clause = FIRST_CLAUSE.exec(said)?.[0] ?? '';
  return without(isTalk(clause) ? said.replace(FIRST_CLAUSE, '') : said, BEFORE_ADDRESS)
    .replace(/\s+/g, ' ')
    .replace(/(?:[ ,.;!]|\b(?:por favor|porfa|gracias|please|pls|thanks)\b){1,12}$/i, '');
}

/** A message apart from the address that it announces: "2 caps, send them to 12 Oak St". */
export function splitAddress(text: string): { rest: string; address?: string } {
  const lead = ADDRESS_LEAD.exec(plain(text)) ?? SENT_TO.exec(plain(text));
  const address = lead && asAddress(text.slice(lead.index + lead[0].length).replace(/\?.*/s, ''), false);
  return lead && address ? { rest: text.slice(0, lead.index), address } : { rest: text };
}

/** A text as an address, if it looks like one. One that was `asked` for needs no number. */
export function asAddress(text: string, asked: boolean): string | undefined {
  const address = withoutTalk(text);
  const bare = plain(address);
  const words = subjectOf(bare).filter((word) => /\p{L}{2}/u.test(word));
  const numbered = asked ? /\d/.test(bare) : /\p{L}[\s,.#°]+\d|\d\w? \p{L}+ \p{L}/u.test(bare);
  const fits =
    (numbered && words.some((word) => asked || !isEveryday(word))) || (STREET.test(bare) && words.length > 1);
  return fits && address.length <= 300 && !address.includes('?') ? address : undefined;
}
