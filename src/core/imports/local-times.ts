import { DateTime } from 'luxon';
import type { Written } from '../workbooks/write.js';

/** Spreadsheets have no dates before this one on which they agree. */
const FIRST_DATE = '1900-03-01';
const ZONE_IN_TITLE = /^(.{1,300}) \((UTC|[A-Za-z]+\/[\w/+-]{1,40})\)$/s;

/** The zone of a tenant's business, for an export that names none. */
export type ZoneFinder = (tenantId: string) => Promise<string>;

/** A workbook's times have no zone, so the title of their column says it. */
export function titleWithZone(title: string, zone: string): string {
  return `${title} (${new Intl.DateTimeFormat('en', { timeZone: zone }).resolvedOptions().timeZone})`;
}

/** Takes apart what `titleWithZone` wrote. Any other title has no zone. */
export function splitZone(written: string): { title: string; zone?: string } {
  const [, title, zone] = ZONE_IN_TITLE.exec(written) ?? [];
  return title && DateTime.now().setZone(zone).isValid ? { title, zone } : { title: written };
}

export function dateCell(date: string): Written {
  return date < FIRST_DATE ? date : { date };
}

/** A moment on the clocks of a zone. In the hour that they repeat, it is text with its offset. */
export function momentCell(moment: string, zone: string): Written {
  const local = DateTime.fromISO(moment, { zone });
  const datetime = local.toISO({ includeOffset: false }) ?? '';
  if (datetime < FIRST_DATE || !Number.isInteger(local.offset)) return moment;
  return local.getPossibleOffsets().length > 1 ? local.toISO({ suppressMilliseconds: true }) : { datetime };
}
