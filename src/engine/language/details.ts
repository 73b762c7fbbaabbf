import type { Reading } from './reading.js';

const EMAIL =
  /(?<![\w.+%-])[\w.+%-]{1,64} ?@ ?[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,5}\.[a-z]{2,24}(?![a-z\d])/gi;
const LINK = /\b(?:https?:\/\/|www\.)\S+/gi;
const PHONE = /(?<![\w:/.,$])(?:\+ ?)?\(?\d(?:[ ().-]{0,2}\d){6,14}(?![\w:/]|[.,]\d)/g;
/** Digits in groups that are a date, a range of times or an amount. */
const NO_PHONE =
  /^(?:\d{4}-\d\d-\d\d|\d\d?[.-]\d\d?[.-]\d{2,4}|\d\d?\.\d\d ?- ?\d\d?\.\d\d|\d{1,3}(?:\.\d{3})+$|(?:\d\d? ){1,3}\d\d?$|\d\d? \d\d? 20\d\d$)/;
const ID_BEFORE =
  /(?:dni|cuil|cuit|nie|documento|afiliad[oa]|socio|pedido|order|policy|member|id|\$)\W{0,3}(?:es |is |number |n\w{0,5} )?$/i;

/** Takes emails, phones and links out of a message, since their digits and words mean nothing else. */
export function readDetails(message: string): Pick<Reading, 'email' | 'phone'> & { rest: string } {
  const emails = new Set<string>();
  const phones = new Set<string>();
  const rest = message
    .replace(EMAIL, (email) => {
      // "See you @ 10.am" has spaces and no name in it.
      if (/ @ ?\d|@ \d/.test(email)) return email;
      emails.add(email.replaceAll(' ', '').toLowerCase());
      return ' email ';
    })
    .replace(LINK, ' link ')
    .replace(PHONE, (phone, at: number, text: string) => {
      if (NO_PHONE.test(phone) || ID_BEFORE.test(text.slice(Math.max(at - 30, 0), at))) return phone;
      phones.add(phone.replace(/[^\d+]/g, ''));
      return ' phone ';
    });
  const only = (found: Set<string>): string | null => (found.size === 1 ? [...found].join('') : null);
  return { email: only(emails), phone: only(phones), rest };
}
