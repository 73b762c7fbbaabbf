import type { Clock, Day } from './reading.js';

/** The grammar counts days from 1 January 1970, and times in minutes from midnight. */
const DAY_MS = 86_400_000;
export const END_OF_DAY = 24 * 60;

export const dayText = (day: number): Day => new Date(day * DAY_MS).toISOString().slice(0, 10);
export const dayNumber = (day: Day): number => Date.parse(day) / DAY_MS;

export function clockText(minutes: number): Clock {
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

/** 1 is Monday and 7 is Sunday. */
export const weekdayOf = (day: number): number => ((day + 3) % 7) + 1;
export const mondayOf = (day: number): number => day - weekdayOf(day) + 1;

/** The first day from `day` on that is the given weekday. */
export const onOrAfter = (day: number, weekday: number): number => day + ((weekday - weekdayOf(day) + 7) % 7);

/** Months are counted from January of year 0, so that adding one needs no care for the year. */
export function monthOf(day: number): number {
  const date = new Date(day * DAY_MS);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

export const firstOf = (month: number): number => Date.UTC(Math.floor(month / 12), month % 12, 1) / DAY_MS;

/** That day of a month, or null if the month has none. */
export function dayIn(month: number, date: number): number | null {
  const day = firstOf(month) + date - 1;
  return date >= 1 && day < firstOf(month + 1) ? day : null;
}

/** The next day from `today` on with this date, and with this month (1 to 12) and year if they are given. */
export function nextDate(today: number, date: number, month?: number, year?: number): number | null {
  if (month !== undefined && !(month >= 1 && month <= 12)) return null;
  if (month && year) return dayIn((year < 100 ? 2000 + year : year) * 12 + month - 1, date);
  const current = monthOf(today);
  for (let candidate = current; candidate <= current + 12; candidate++) {
    const day = month && candidate % 12 !== month - 1 ? null : dayIn(candidate, date);
    if (day !== null && day >= today) return day;
  }
  return null;
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** The day and the time that it is in a zone. */
export function localNow(now: Date, timeZone: string): { today: number; minutes: number } {
  let format = formats.get(timeZone);
  if (!format) {
    format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
    formats.set(timeZone, format);
  }
  const local = Date.parse(`${format.format(now).replace(' ', 'T')}Z`);
  return { today: Math.floor(local / DAY_MS), minutes: (local % DAY_MS) / 60_000 };
}
