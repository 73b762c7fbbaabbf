import { basicAuth, type CalendarFetch, refusedWith } from './http.js';
import { MAX_TEXT_MIB, readBusy } from './ical/read.js';
import type { CalendarService } from './service.js';

/** A calendar's address, and what opens it. */
export interface WebAccount {
  url: string;
  username?: string;
  password?: string;
}

/** A calendar that is published as one file, which can only be read. */
export function icsService(fetch: CalendarFetch, account: WebAccount): CalendarService {
  return {
    async busy(window) {
      const headers = { 'user-agent': 'Turno', ...basicAuth(account) };
      const response = await fetch(account.url, { headers }, MAX_TEXT_MIB);
      if (!response.ok) throw refusedWith(response);
      return readBusy({ text: await response.text(), format: 'ics', window });
    },
  };
}
