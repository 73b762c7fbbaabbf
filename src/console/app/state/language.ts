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

/** A text is written in both languages where it is used, so one that lacks either does not compile. */
export function t(en: string, es: string): string {
  return LANGUAGE.get() === 'es' ? es : en;
}

/** The browser's own region, when it speaks the chosen language. */
function locale(): string {
  return navigator.language.startsWith(LANGUAGE.get()) ? navigator.language : LANGUAGE.get();
}

export function formatTime(
  time: string | number,
  options: Intl.DateTimeFormatOptions = { dateStyle: 'medium', timeStyle: 'short' },
): string {
  return new Date(time).toLocaleString(locale(), options);
}

/** A day such as 2027-03-20, which is the same in every zone. */
export function formatDay(
  day: string,
  options: Intl.DateTimeFormatOptions = { dateStyle: 'medium' },
): string {
  return formatTime(day, { ...options, timeZone: 'UTC' });
}

export function formatNumber(value: number, options?: Intl.NumberFormatOptions): string {
  return value.toLocaleString(locale(), options);
}

/** Today's times need no date, and this year's no year. */
export function formatRecent(time: string): string {
  const [then, now] = [new Date(time), new Date()];
  if (then.getFullYear() !== now.getFullYear()) return formatTime(time);
  const day = then.toDateString() === now.toDateString() ? {} : ({ day: 'numeric', month: 'short' } as const);
  return formatTime(time, { ...day, hour: 'numeric', minute: '2-digit' });
}
