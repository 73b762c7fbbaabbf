import { createSign } from 'node:crypto';
import { DateTime } from 'luxon';
import { z } from 'zod';
import type { CalendarFetch } from './http.js';
import {
  CalendarError,
  type CalendarService,
  calendarError,
  isOwnEvent,
  MAX_BUSY_PERIODS,
  type Period,
  TOO_MANY_EVENTS,
} from './service.js';

const SCOPE = 'https://www.googleapis.com/auth/calendar.events';
const PAGE_SIZE = 1000;
const MAX_REPLY_MIB = 2;
const FIELDS =
  'accessRole,nextPageToken,items(id,status,transparency,start,end,attendees(self,responseStatus))';

/** What Turno needs of the key file that Google gives for a service account. */
export const serviceAccountKey = z.object({
  client_email: z.string(),
  private_key: z.string(),
  token_uri: z.string(),
});

export interface GoogleAccount {
  key: z.infer<typeof serviceAccountKey>;
  calendarId: string;
}

const moment = z.union([
  z.object({ dateTime: z.iso.datetime({ offset: true }) }),
  z.object({ date: z.iso.date() }),
]);
const event = z.object({
  id: z.string(),
  transparency: z.string().optional(),
  start: moment,
  end: moment,
  attendees: z
    .array(z.object({ self: z.boolean().optional(), responseStatus: z.string().optional() }))
    .default([]),
});
const eventsPage = z.object({
  accessRole: z.string(),
  nextPageToken: z.string().optional(),
  // Counted first, since the issues of very many wrong ones would fill the memory.
  items: z.array(z.unknown()).max(PAGE_SIZE).pipe(z.array(event)).default([]),
});
const tokenReply = z.object({ access_token: z.string() });
const errorReply = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error_description: z.string() }).transform((reply) => reply.error_description),
]);

/**
 * A calendar that its owner has shared with a service account. It lists events, where `freeBusy` could not tell Turno's
 * own from the rest, and calls a calendar that it cannot read free.
 */
export function googleService(
  fetch: CalendarFetch,
  apiRoot: string,
  { key, calendarId }: GoogleAccount,
): CalendarService {
  const share = 'Share the calendar with {email}, and let it make changes to events.';
  const email = key.client_email;
  let token: Promise<string> | undefined;
  /** Gives a success, or one of the `allowed` statuses. */
  const call = async (
    method: string,
    path: string,
    body?: object,
    allowed: number[] = [],
  ): Promise<Response> => {
    token ??= accessToken(fetch, key);
    const response = await fetch(
      `${apiRoot}/calendar/v3/calendars/${encodeURIComponent(calendarId)}/events${path}`,
      {
        method,
        headers: { authorization: `Bearer ${await token}`, 'content-type': 'application/json' },
        body: body && JSON.stringify(body),
      },
      MAX_REPLY_MIB,
    );
    if (response.ok || allowed.includes(response.status)) return response;
    throw response.status === 404
      ? calendarError('google_calendar_missing', `Google shows no such calendar. ${share}`, { email })
      : await refused(response);
  };

  return {
    async busy({ from, to, zone }) {
      const msOf = (at: z.infer<typeof moment>): number =>
        'date' in at ? DateTime.fromISO(at.date, { zone }).toMillis() : Date.parse(at.dateTime);
      const [timeMin, timeMax] = [new Date(from).toISOString(), new Date(to).toISOString()];
      const query = new URLSearchParams({
        timeMin,
        timeMax,
        singleEvents: 'true',
        maxResults: `${PAGE_SIZE}`,
        // With more guests than this, only the calendar's owner is listed.
        maxAttendees: '1',
        fields: FIELDS,
      });
      const periods: Period[] = [];
      // A page may be short, or even empty, and still not be the last.
      for (let pages = 0; pages < (2 * MAX_BUSY_PERIODS) / PAGE_SIZE; pages++) {
        const { accessRole, items, nextPageToken } = await parsed(eventsPage, await call('GET', `?${query}`));
        if (accessRole !== 'writer' && accessRole !== 'owner')
          throw calendarError('google_calendar_read_only', `It can only be read. ${share}`, { email });
        for (const { id, transparency, start, end, attendees } of items) {
          const declined = attendees.some(
            ({ self, responseStatus }) => self && responseStatus === 'declined',
          );
          if (!isOwnEvent(id) && transparency !== 'transparent' && !declined)
            periods.push([msOf(start), msOf(end)]);
        }
        if (periods.length > MAX_BUSY_PERIODS) break;
        if (!nextPageToken) return periods;
        query.set('pageToken', nextPageToken);
      }
      throw new CalendarError(TOO_MANY_EVENTS);
    },
    writes: {
      async put({ id, title, startsAt, endsAt }) {
        const event = {
          id,
          summary: title,
          status: 'confirmed',
          start: { dateTime: startsAt },
          end: { dateTime: endsAt },
        };
        // An id stays taken after its event is deleted, and an update brings that event back.
        if ((await call('POST', '', event, [409])).status === 409) await call('PUT', `/${id}`, event);
      },
      async remove(id) {
        await call('DELETE', `/${id}`, undefined, [404, 410]);
      },
    },
  };
}

async function accessToken(fetch: CalendarFetch, key: GoogleAccount['key']): Promise<string> {
  const iat = Math.floor(Date.now() / 1000);
  const claims = { iss: key.client_email, scope: SCOPE, aud: key.token_uri, iat, exp: iat + 3600 };
  const signed = [{ alg: 'RS256', typ: 'JWT' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const assertion = `${signed}.${createSign('RSA-SHA256').update(signed).sign(key.private_key, 'base64url')}`;
  const response = await fetch(key.token_uri, {
    method: 'POST',
    body: new URLSearchParams({ grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer', assertion }),
  });
  if (!response.ok) throw await refused(response);
  return (await parsed(tokenReply, response)).access_token;
}

async function parsed<Shape>(schema: z.ZodType<Shape>, response: Response): Promise<Shape> {
  const { data } = schema.safeParse(await response.json().catch(() => null));
  if (data === undefined)
    throw calendarError('not_google', 'It answered {status}, and not as Google does.', {
      status: response.status,
    });
  return data;
}

async function refused(response: Response): Promise<CalendarError> {
  const said = await parsed(errorReply, response);
  return calendarError('google_refused', 'Google answered {status}: {said}', {
    status: response.status,
    said: said.slice(0, 400),
  });
}
