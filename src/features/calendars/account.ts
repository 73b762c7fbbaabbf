import { createPrivateKey } from 'node:crypto';
import { z } from 'zod';
import { invalidField } from '../../platform/errors.js';
import { filledText } from '../../platform/input.js';
import { caldavService, findCollection } from './caldav.js';
import { CALENDAR_KINDS } from './entities.js';
import { type GoogleAccount, googleService, serviceAccountKey } from './google.js';
import type { CalendarFetch } from './http.js';
import { icsService, type WebAccount } from './ics.js';
import type { CalendarService } from './service.js';

/** All that is needed to reach a calendar. It is stored encrypted. */
export type Account = ({ kind: 'ics' | 'caldav' } & WebAccount) | ({ kind: 'google' } & GoogleAccount);

export const calendarInput = z.strictObject({
  kind: z.enum(CALENDAR_KINDS),
  url: filledText(2000)
    .nullish()
    .describe("For ics, the file's address. For caldav, the calendar's or its server's."),
  username: filledText(500).nullish(),
  password: z.string().max(500).nullish(),
  service_account: filledText(10_000)
    .nullish()
    .describe("For google, the text of a service account's JSON key."),
  calendar_id: filledText(500)
    .nullish()
    .describe("For google, the calendar's id. For a caldav server, its name."),
});
type Given = z.output<typeof calendarInput>;

/** The account that an admin's input stands for, and the name under which it is shown. */
export async function accountOf(
  fetch: CalendarFetch,
  given: Given,
): Promise<{ account: Account; name: string }> {
  const needed = (path: 'url' | 'service_account' | 'calendar_id'): string => {
    const value = given[path];
    if (!value) throw invalidField(path, 'required', 'is required');
    return value;
  };
  const { kind } = given;
  if (kind === 'google') {
    const calendarId = needed('calendar_id');
    return { account: { kind, key: keyOf(needed('service_account')), calendarId }, name: calendarId };
  }
  const url = needed('url').replace(/^webcals?:/i, 'https:');
  if (!/^https?:/i.test(url) || !URL.canParse(url))
    throw invalidField('url', 'bad_url', 'must be a URL that starts with https:// or http://');
  const account = { kind, url, username: given.username ?? undefined, password: given.password ?? undefined };
  if (kind === 'ics') return { account, name: new URL(url).host };
  const found = await findCollection(fetch, account, given.calendar_id ?? undefined);
  return { account: { ...account, url: found.url }, name: found.name };
}

export function serviceOf(fetch: CalendarFetch, googleApiRoot: string, account: Account): CalendarService {
  if (account.kind === 'google') return googleService(fetch, googleApiRoot, account);
  return account.kind === 'ics' ? icsService(fetch, account) : caldavService(fetch, account);
}

function keyOf(text: string): GoogleAccount['key'] {
  try {
    const key = serviceAccountKey.parse(JSON.parse(text));
    if (createPrivateKey(key.private_key).asymmetricKeyType === 'rsa') return key;
  } catch {
    // The parser's own message would quote the key.
  }
  throw invalidField(
    'service_account',
    'bad_service_account',
    "must be the whole text of a service account's JSON key",
  );
}
