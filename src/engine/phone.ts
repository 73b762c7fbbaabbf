import { type CountryCode, isSupportedCountry, parsePhoneNumberFromString } from 'libphonenumber-js/max';

export type Country = CountryCode;
export const isCountry: (code: string) => code is Country = isSupportedCountry;

/** Without a plus, fewer digits are too likely a local number that happens to start like some country's code. */
const MIN_DIGITS_WITH_COUNTRY = 11;

/**
 * A number without what address books and spreadsheets add: direction marks, typographic dashes and spaces,
 * full-width digits, and the ".0" of a cell that was taken for a number.
 */
export function tidyPhone(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\p{Pd}−]/gu, '-')
    .trim()
    .replace(/^(\+?\d{7,})[.,]0{1,2}$/, '$1');
}

/** The digits of a text that is written like a phone number, or like a part of one. Null for any other text. */
export function phoneDigits(text: string): string | null {
  const tidy = tidyPhone(text);
  return (/^\(?\+?[\d\s()./-]+$/.test(tidy) && tidy.replace(/\D/g, '')) || null;
}

/**
 * What every spelling of one international number has in common: its digits, without Mexico's 1, Argentina's 9 and
 * Brazil's ninth digit, which WhatsApp's ids have or lack as they please. Brazil's stays before 2 to 5, since
 * without it that is somebody's landline.
 */
export function phoneKey(phone: string): string {
  return tidyPhone(phone)
    .replace(/\D/g, '')
    .replace(/^(?:(52)1|(54)9)(\d{10})$/, '$1$2$3')
    .replace(/^(55\d\d)9([016-9]\d{7})$/, '$1$2');
}

/** Every WhatsApp id that a number can have. The first is the one to write to. */
export function whatsappIds(phone: string): [string, ...string[]] {
  const key = phoneKey(phone);
  if (/^52\d{10}$/.test(key)) return [key, `521${key.slice(2)}`];
  if (/^54\d{10}$/.test(key)) return [`549${key.slice(2)}`, key];
  if (/^55\d\d[016-9]\d{7}$/.test(key)) return [`${key.slice(0, 4)}9${key.slice(4)}`, key];
  return [key];
}

/** A number that a service vouches for, in E.164. It is not validated, since services know numbers that no table does. */
export function servicePhone(digits: string): string {
  return `+${digits.replace(/\D/g, '').replace(/^521(\d{10})$/, '52$1')}`;
}

/** A number that somebody wrote, in E.164. One without its country code is read as of `country`. Null if it is none. */
export function readPhone(text: string, country?: Country | null): string | null {
  const digits = phoneDigits(text);
  if (!digits) return null;
  const hasPlus = tidyPhone(text).includes('+');
  const international = hasPlus ? digits : digits.replace(/^00/, '');
  // The library no longer knows the prefixes with which Mexico's mobiles used to be dialled.
  const local = country === 'MX' ? digits.replace(/^(04[45]|0?1)(?=\d{10}$)/, '') : digits;
  const readings = [
    !hasPlus && country ? parsePhoneNumberFromString(local, country) : undefined,
    hasPlus || international !== digits || digits.length >= MIN_DIGITS_WITH_COUNTRY
      ? parsePhoneNumberFromString(servicePhone(international))
      : undefined,
  ];
  const best = readings.find((read) => read?.isValid()) ?? readings.find((read) => read?.isPossible());
  return best?.number ?? null;
}
