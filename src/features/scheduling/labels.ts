import { DAY, inZone } from './clock.js';
import type { Language, Resource } from './entities.js';

/** Nearer than this, a date without its year cannot be mistaken. */
const YEAR_SHOWN_BEYOND = 180 * DAY;

const FORMATS = {
  en: { short: 'ccc, LLL d', long: 'cccc, LLLL d', shortYear: ', y', longYear: ', y', time: 'h:mm a' },
  es: { short: 'cccc d LLL', long: "cccc d 'de' LLLL", shortYear: ' y', longYear: " 'de' y", time: 'H:mm' },
};

/** An instant's date and its time, as a customer in that zone reads them. */
export function dateAndTime(
  zone: string,
  instant: number,
  language: Language,
  size: 'short' | 'long',
): [string, string] {
  const moment = inZone(zone, instant).setLocale(language);
  const formats = FORMATS[language];
  const year = Math.abs(instant - Date.now()) > YEAR_SHOWN_BEYOND ? formats[`${size}Year`] : '';
  // When the clocks go back, two slots show the same time.
  const offset = moment.getPossibleOffsets().length > 1 ? " 'UTC'Z" : '';
  return [moment.toFormat(formats[size] + year), moment.toFormat(formats.time + offset)];
}

/** A slot's date and time, short enough for a button. `named` adds the resource, for a business that has several. */
export function slotLabel(resource: Resource, instant: number, language: Language, named: boolean): string {
  const when = dateAndTime(resource.timezone, instant, language, 'short').join(', ');
  return named ? `${when} · ${resource.name}` : when;
}

/** Numbers the labels that repeat, since a pressed button comes back as its label. */
export function withDistinctLabels<Item extends { label: string }>(items: Item[]): Item[] {
  const seen = new Map<string, number>();
  return items.map((item) => {
    const count = (seen.get(item.label) ?? 0) + 1;
    seen.set(item.label, count);
    return count === 1 ? item : { ...item, label: `${item.label} (${count})` };
  });
}

/** A price with its currency, if the tenant has set one. */
export function priceLabel(price: number, currency: string | null | undefined, language: Language): string {
  const decimals = { minimumFractionDigits: Number.isInteger(price) ? 0 : 2, maximumFractionDigits: 2 };
  return price.toLocaleString(language, currency ? { ...decimals, style: 'currency', currency } : decimals);
}
