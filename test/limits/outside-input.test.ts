// Files, and what calendars and webhooks' receivers answer, in a gateway with little memory.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { startGoogleCalendar } from '../fakes/google-calendar.js';
import { calendar, event } from '../features/calendars/ical.js';
import { jpeg, MIB, post } from '../features/files/setup.js';
import { addResource, day } from '../features/scheduling/setup.js';
import { eventually, sharedWorld } from '../support/gateway.js';

/** A server whose replies a test writes as a stream. */
async function startServer(respond) {
  const server = createServer((request, response) => served.respond(request.resume(), response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const served = {
    respond,
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
  return served;
}

const [google, googleApi] = [await startGoogleCalendar(), await startServer()];
afterAll(() => Promise.all([google.close(), googleApi.close()]));
const world = sharedWorld({
  model: false,
  env: {
    NODE_OPTIONS: '--max-old-space-size=256',
    TURNO_ALLOW_PRIVATE_URLS: 'true',
    TURNO_GOOGLE_API_ROOT: googleApi.url,
  },
});

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const answers = (status, body, type) => (_request, response) =>
  response.writeHead(status, { 'content-type': type ?? 'text/xml' }).end(body);

function* withoutEnd() {
  for (const chunk = Buffer.alloc(2 ** 16, 'a'); ; ) yield chunk;
}
const endless = (status) => (_request, response) =>
  Readable.from(withoutEnd()).pipe(response.writeHead(status));
const endlessAndZipped = (_request, response) =>
  Readable.from(withoutEnd())
    .pipe(createGzip())
    .pipe(response.writeHead(200, { 'content-encoding': 'gzip' }));

async function serving(respond) {
  const server = await startServer(respond);
  onTestFinished(server.close);
  return server.url;
}

/** Why a calendar is refused, or null if it is connected. */
async function refusalOf(input) {
  const admin = await world.root.newTenant();
  const { id: resource } = await addResource(admin);
  const connect =
    'mutation ($resource: ID!, $input: CalendarInput!) { connectCalendar(resource: $resource, input: $input) { id } }';
  return admin.graphql(connect, { resource, input }).then(
    () => null,
    ({ message }) => message,
  );
}

describe('an iCalendar file', () => {
  const tomorrow = `DTSTART:${day(1).replaceAll('-', '')}T000000Z`;
  const file = (...events) => answers(200, calendar(...events), 'text/calendar');
  const repeating = (start, rule) => file(event('a', start, 'DURATION:PT1S', `RRULE:${rule}`));

  test.for([
    ['with no end', endless(200), 'larger than 20 MiB'],
    ['that stops halfway', (_request, response) => response.write('BEGIN:VCALENDAR\r\n'), '30 s'],
    ['that unpacks without end', endlessAndZipped, 'larger than 20 MiB'],
    ['with 50,001 busy times', repeating(tomorrow, 'FREQ=SECONDLY;COUNT=50001'), 'over 50000 events'],
    [
      'with an event for each second since 1990',
      repeating('DTSTART:19900101T000000Z', 'FREQ=SECONDLY'),
      'repeats over',
    ],
  ])('%s is refused', async ([, respond, cause]) => {
    expect(await refusalOf({ kind: 'ICS', url: await serving(respond) })).toContain(cause);
  });

  test.for([
    ['with an event for each 30 February', repeating(tomorrow, 'FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30')],
    ['with 50,000 busy times', repeating(tomorrow, 'FREQ=SECONDLY;COUNT=50000')],
    ['with an event for each day since 1900', repeating('DTSTART:19000101T000000Z', 'FREQ=DAILY')],
    [
      'with 40,000 events of one id',
      file(times(40_000, () => event('same', tomorrow, 'DURATION:PT1H')).flat()),
    ],
  ])('%s is read', async ([, respond]) => {
    expect(await refusalOf({ kind: 'ICS', url: await serving(respond) })).toBeNull();
  });
});

describe('a CalDAV server', () => {
  const multistatus = (inside) =>
    `<multistatus xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">${inside}</multistatus>`;
  const entry = (href, props) =>
    `<response><href>${href}</href><propstat><prop>${props}</prop><status>HTTP/1.1 200 OK</status></propstat></response>`;
  const CALENDAR = '<resourcetype><collection/><c:calendar/></resourcetype>';
  const refusalBy = async (respond) =>
    refusalOf({ kind: 'CALDAV', url: await serving(respond), username: 'ana', password: 'secret' });

  test('that describes itself in millions of elements is refused', async () => {
    expect(await refusalBy(answers(207, multistatus('<a/>'.repeat(4 * MIB))))).toContain('larger than 1 MiB');
  });

  test('whose events have no end is refused', async () => {
    const described = answers(207, multistatus(entry('/', CALENDAR)));
    const refusal = await refusalBy((request, response) =>
      (request.method === 'REPORT' ? endless(207) : described)(request, response),
    );
    expect(refusal).toContain('larger than 20 MiB');
  });

  test('with thousands of calendars is not asked about each', async () => {
    const links =
      '<current-user-principal><href>/</href></current-user-principal><c:calendar-home-set><href>/</href></c:calendar-home-set>';
    const list = times(4000, (n) => entry(`/${n}/`, CALENDAR)).join('');
    let requests = 0;
    const refusal = await refusalBy((request, response) => {
      requests++;
      answers(207, multistatus(request.headers.depth === '1' ? list : entry('/', links)))(request, response);
    });
    expect(refusal).toContain('Name one of its calendars');
    expect(requests).toBeLessThan(10);
  });
});

describe('Google Calendar', () => {
  const at = (hour) => ({ dateTime: `${day(1)}T${hour}:00:00Z` });
  const page = (items, more) => JSON.stringify({ accessRole: 'writer', items, ...more });
  const full = times(1000, (id) => ({ id: `e${id}`, start: at(10), end: at(11) }));
  const fiftyOnePages = (request, response) => {
    const number = Number(new URL(request.url, googleApi.url).searchParams.get('pageToken'));
    response.end(number < 50 ? page(full, { nextPageToken: `${number + 1}` }) : page(full.slice(-1)));
  };

  test.for([
    ['a page with no end', endless(200), 'larger than 2 MiB'],
    ['a page of 600,000 empty events', answers(200, page(times(600_000, () => ({})))), 'not as Google does'],
    ['pages with no end', answers(200, page([], { nextPageToken: 'more' })), 'over 50000 events'],
    ['50,001 events', fiftyOnePages, 'over 50000 events'],
  ])('is refused for %s', async ([, respond, cause]) => {
    googleApi.respond = respond;
    const account = { serviceAccount: JSON.stringify(google.key), calendarId: 'ana@example.com' };
    expect(await refusalOf({ kind: 'GOOGLE', ...account })).toContain(cause);
  });
});

describe("a webhook's receiver", () => {
  async function tried(respond) {
    const admin = await world.root.newTenant();
    const { createWebhook } = await admin.graphql(
      `mutation { createWebhook(input: { url: "${await serving(respond)}" }) { webhook { id } } }`,
    );
    const call = `mutation { testWebhook(webhook: "${createWebhook.webhook.id}") { responseStatus error } }`;
    return (await admin.graphql(call)).testWebhook;
  }

  test('whose reply has no end has taken the event, and is hung up on', async () => {
    let closed = false;
    const result = await tried((request, response) => {
      response.on('close', () => {
        closed = true;
      });
      endless(200)(request, response);
    });
    expect(result).toEqual({ responseStatus: 200, error: null });
    await eventually(() => expect(closed).toBe(true));
  });

  test('that never answers has failed', async () => {
    expect(await tried(() => {})).toEqual({ responseStatus: null, error: expect.stringContaining('15 s') });
  });

  test('whose headers are over 16 KiB has failed', async () => {
    const result = await tried((_request, response) =>
      response.writeHead(200, { long: 'a'.repeat(2 ** 15) }).end(),
    );
    expect(result).toEqual({ responseStatus: null, error: expect.any(String) });
  });
});

test('files of 20 MiB are taken side by side, and one byte more is refused', async () => {
  const admin = await world.root.newTenant();
  const largest = jpeg(20 * MIB - 3);
  const taken = await Promise.all(times(3, (n) => post(admin, `${n}.jpg`, largest)));
  expect(taken.map(({ status }) => status)).toEqual([201, 201, 201]);
  const { status, body } = await post(admin, 'over.jpg', Buffer.concat([largest, Buffer.alloc(1)]));
  expect([status, body.error.message]).toEqual([413, expect.stringContaining('20 MiB')]);
});
