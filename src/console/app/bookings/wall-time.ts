import { formatTime } from '../state/language.js';

export const DAY_MINUTES = 1440;

/** Making a formatter is slow, and a calendar asks for hundreds of times. */
const FORMATS = new Map<string, Intl.DateTimeFormat>();

/** What a zone's clocks show at an instant, such as `{ day: '2027-03-20', time: '09:30' }`. */
export function wallTime(instant: string | number, timeZone: string): { day: string; time: string } {
  const format =
    FORMATS.get(timeZone) ??
    new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  FORMATS.set(timeZone, format);
  const [day = '', time = ''] = format.format(new Date(instant)).split(' ');
  return { day, time };
}

/** The minutes since midnight of a time such as 09:30. */
export function minutesOf(time: string): number {
  return Number(time.slice(0, 2)) * 60 + Number(time.slice(3, 5));
}

export function timeOf(minutes: number): string {
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

/** A time of day as the reader writes it, such as 9:30 AM. */
export function formatMinutes(minutes: number): string {
  return formatTime(minutes * 60_000, { timeStyle: 'short', timeZone: 'UTC' });
}

/** A day and a time in a zone, such as "Thu, Mar 18, 9:30 AM". */
export function formatMoment(instant: string, timeZone: string): string {
  return formatTime(instant, {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    hour: 'numeric',
    minute: '2-digit',
    timeZone,
  });
}

/** Whether a date input holds a whole date. While its year is typed, it holds years such as 0020. */
export function isDay(text: string): boolean {
  return /^2\d{3}-\d\d-\d\d$/.test(text);
}
