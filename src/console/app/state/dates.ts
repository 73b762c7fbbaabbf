const DAY_MS = 86_400_000;
export const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** A time as a datetime-local input takes it, such as 2027-03-20T09:30, in the browser's zone. */
export function localTime(time: string | number): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function today(): string {
  return localTime(Date.now()).slice(0, 10);
}

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

/** The instant at which a day such as 2027-03-20 begins in the browser's zone. */
export function startOfDay(day: string): string {
  return new Date(`${day}T00:00`).toISOString();
}
