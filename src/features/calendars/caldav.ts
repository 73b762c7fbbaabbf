import { fold } from '../../engine/text.js';
import { problem } from '../../sdk/problem.js';
import { basicAuth, type CalendarFetch, refusedWith } from './http.js';
import { MAX_TEXT_MIB, readBusy } from './ical/read.js';
import { icalendarOf } from './ical/write.js';
import type { WebAccount } from './ics.js';
import { CalendarError, type CalendarService, calendarError, DAY_MS } from './service.js';

const NO_CALDAV = problem('no_caldav', 'No CalDAV calendar was found at that address.');

const stamp = (ms: number): string => new Date(ms).toISOString().replace(/[-:]|\.\d+/g, '');

/** One collection on a CalDAV server, as `findCollection` gave it. */
export function caldavService(fetch: CalendarFetch, account: WebAccount): CalendarService {
  const auth = basicAuth(account);
  const urlOf = (id: string): URL => new URL(`${id}.ics`, account.url);
  return {
    async busy(window) {
      // Servers may ignore `expand`, so recurrence is worked out here. They may also read a date in another zone.
      const range = `start="${stamp(window.from - DAY_MS)}" end="${stamp(window.to + DAY_MS)}"`;
      const query = {
        method: 'REPORT',
        headers: { ...auth, depth: '1', 'content-type': 'application/xml; charset=utf-8' },
        body: `<c:calendar-query xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">
          <d:prop><c:calendar-data/></d:prop>
          <c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT"><c:time-range ${range}/></c:comp-filter></c:comp-filter></c:filter>
        </c:calendar-query>`,
      };
      const response = await fetch(account.url, query, MAX_TEXT_MIB);
      if (response.status !== 207) throw response.ok ? new CalendarError(NO_CALDAV) : refusedWith(response);
      return readBusy({ text: await response.text(), format: 'report', window });
    },
    writes: {
      // With no ETag: the booking is what holds, whatever was done to its event.
      async put(entry) {
        const headers = { ...auth, 'content-type': 'text/calendar; charset=utf-8' };
        const response = await fetch(urlOf(entry.id), {
          method: 'PUT',
          headers,
          body: await icalendarOf([entry]),
        });
        if (!response.ok) throw refusedWith(response);
      },
      async remove(id) {
        const response = await fetch(urlOf(id), { method: 'DELETE', headers: auth });
        if (!response.ok && response.status !== 404) throw refusedWith(response);
      },
    },
  };
}

/** The calendar at an address, or else the account's calendar of this name on that server, or its only one. */
export async function findCollection(
  fetch: CalendarFetch,
  account: WebAccount,
  wanted: string | undefined,
): Promise<{ url: string; name: string }> {
  const found = await collectionsAt(fetch, account);
  const fitting = found.filter(({ name }) => !wanted || fold(name).whole === fold(wanted).whole);
  const [one] = fitting;
  if (one && fitting.length === 1) return { ...one, url: one.url.replace(/\/?$/, '/') };
  if (found.length === 0) throw new CalendarError(NO_CALDAV);
  const names = found.slice(0, 20).map(({ name }) => JSON.stringify(name));
  throw calendarError('calendar_not_named', 'Name one of its calendars as the calendar id: {names}.', {
    names,
  });
}

async function collectionsAt(
  fetch: CalendarFetch,
  account: WebAccount,
): Promise<{ url: string; name: string }[]> {
  const { createAccount, propfind } = await import('tsdav');
  const via = { fetch, headers: basicAuth(account) };
  const named = (url: string, name: unknown): { url: string; name: string } => ({
    url,
    name: (typeof name === 'string' && name.slice(0, 200)) || new URL(url).host,
  });
  const props = { 'd:resourcetype': {}, 'd:displayname': {}, 'c:supported-calendar-component-set': {} };
  const [here] = await propfind({ ...via, url: account.url, depth: '0', props });
  if (here?.props?.resourcetype?.calendar) return [named(account.url, here.props.displayname)];
  if (here?.status === 401) throw refusedWith(new Response(null, here));
  try {
    const own = await createAccount({ ...via, account: { serverUrl: account.url, accountType: 'caldav' } });
    if (!own.homeUrl) return [];
    // The library's own listing would then send a request for each calendar, all at once.
    return (await propfind({ ...via, url: own.homeUrl, depth: '1', props }))
      .filter(
        ({ props }) =>
          props?.resourcetype?.calendar && takesEvents(props.supportedCalendarComponentSet?.comp),
      )
      .map(({ href = '', props }) =>
        named(new URL(href, own.homeUrl).href, props?.displayname?._cdata ?? props?.displayname),
      );
  } catch (error) {
    throw error instanceof CalendarError ? error : new CalendarError(NO_CALDAV);
  }
}

type Component = { _attributes?: { name?: string } };

/** A calendar that lists no components takes all. One may be for tasks alone. */
function takesEvents(listed: Component | Component[] = []): boolean {
  const names = [listed].flat().map((component) => component._attributes?.name);
  return names.length === 0 || names.includes('VEVENT');
}
