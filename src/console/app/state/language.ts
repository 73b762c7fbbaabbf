import { unambiguousNumber } from '../../../sdk/typed-number.js';
import { createStore } from './store.js';

export type Language = 'en' | 'es';

const KEY = 'turno.console.language';

export const LANGUAGE = createStore<Language>(
  (localStorage.getItem(KEY) ?? navigator.language).startsWith('es') ? 'es' : 'en',
);

export function chooseLanguage(language: Language): void {
  localStorage.setItem(KEY, language);
  LANGUAGE.set(language);
}

/** The text in the chosen language. Both are arguments, so a missing translation does not compile. */
export function t(en: string, es: string): string {
  return LANGUAGE.get() === 'es' ? es : en;
}

/** The browser's locale if it is in the chosen language, so that its regional formats are kept. */
function locale(): string {
  return navigator.language.startsWith(LANGUAGE.get()) ? navigator.language : LANGUAGE.get();
}

export function formatTime(
  time: string | number,
  options: Intl.DateTimeFormatOptions = { dateStyle: 'medium', timeStyle: 'short' },
): string {
  return new Date(time).toLocaleString(locale(), options);
}

/** Formats a day such as 2027-03-20. It uses UTC, so that no time zone shifts it. */
export function formatDay(
  day: string,
  options: Intl.DateTimeFormatOptions = { dateStyle: 'medium' },
): string {
  return formatTime(day, { ...options, timeZone: 'UTC' });
}

export function formatNumber(value: number, options?: Intl.NumberFormatOptions): string {
  return value.toLocaleString(locale(), options);
}

/** A number for an input: with the console's decimal mark, and written so that it has one reading. */
export function editableNumber(value: number): string {
  const minimumFractionDigits = unambiguousNumber(value) === String(value) ? 0 : 4;
  return formatNumber(value, { useGrouping: false, minimumFractionDigits, maximumFractionDigits: 20 });
}

/** Formats a time briefly: no date if it is today, and no year if it is this year. */
export function formatRecent(time: string): string {
  const [then, now] = [new Date(time), new Date()];
  if (then.getFullYear() !== now.getFullYear()) return formatTime(time);
  const day = then.toDateString() === now.toDateString() ? {} : ({ day: 'numeric', month: 'short' } as const);
  return formatTime(time, { ...day, hour: 'numeric', minute: '2-digit' });
}
