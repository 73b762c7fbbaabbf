const DAY_MS = 86_400_000;
/** A workbook's date is a number of days, and this is 1 January 1970. */
const UNIX_EPOCH = 25_569;

/** A, B, … AA, as a spreadsheet names its columns. */
export function columnLetters(index: number): string {
  const last = String.fromCharCode(65 + (index % 26));
  return index < 26 ? last : columnLetters(Math.floor(index / 26) - 1) + last;
}

/** A workbook's number for a date, a time of day, or both, in ISO 8601. */
export function daysOf(iso: string): number {
  const isTime = /^\d\d:/.test(iso);
  const ms = Date.parse(isTime ? `1970-01-01T${iso}Z` : iso.replace(/(T[\d:.]+)$/, '$1Z'));
  return ms / DAY_MS + (isTime ? 0 : UNIX_EPOCH);
}

/** The inverse of `daysOf`, to the millisecond: `2027-03-20T10:00:00.000`. */
export function isoOf(days: number): string {
  return new Date(Math.round((days - UNIX_EPOCH) * DAY_MS)).toISOString().slice(0, -1);
}
