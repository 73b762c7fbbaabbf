import { DAY, inZone } from './clock.js';
import type { Booking, Language, Resource } from './entities.js';

/** Nearer than this, a date without its year cannot be mistaken. */
const YEAR_SHOWN_BEYOND = 180 * DAY;

const FORMATS = {
  en: { short: 'ccc, LLL d', long: 'cccc, LLLL d', shortYear: ', y', longYear: ', y', time: 'h:mm a' },
  es: { short: 'cccc d LLL', long: "cccc d 'de' LLLL", shortYear: ' y', longYear: " 'de' y", time: 'H:mm' },
};

const SENTENCES = {
  en: {
    confirmed: (when: string) => `Your booking for ${when} is confirmed.`,
    cancelled: (when: string) => `Your booking for ${when} has been cancelled.`,
    reminder: (when: string) => `Reminder: you have a booking on ${when}.`,
  },
  es: {
    confirmed: (when: string) => `Tu reserva para el ${when} está confirmada.`,
    cancelled: (when: string) => `Tu reserva para el ${when} quedó cancelada.`,
    reminder: (when: string) => `Recordatorio: tienes una reserva el ${when}.`,
  },
};

function dateAndTime(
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

/** A whole message for the customer, in Markdown. */
export function bookingMessage(
  kind: keyof (typeof SENTENCES)[Language],
  { startsAt }: Booking,
  resource: Resource,
  language: Language,
): string {
  const [date, time] = dateAndTime(resource.timezone, startsAt.getTime(), language, 'long');
  const at = { en: 'at', es: time.startsWith('1:') ? 'a la' : 'a las' }[language];
  const name = resource.name.replace(/[\\`*_~[\]<>]/g, '\\$&');
  return SENTENCES[language][kind](`${date} ${at} ${time} (${name})`);
}
