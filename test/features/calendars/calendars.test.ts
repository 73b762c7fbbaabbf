import ICAL from 'ical.js';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startGoogleCalendar } from '../../fakes/google-calendar.js';
import { startReceiver } from '../../fakes/receiver.js';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';
import { addResource, book, CANCEL_BOOKING, day, ZONE } from '../scheduling/setup.js';
import { calendar, event } from './ical.js';
import { skipsCaldav, startRadicale } from './radicale.js';

const google = await startGoogleCalendar();
afterAll(() => google.close());
const world = sharedWorld({ env: { TURNO_ALLOW_PRIVATE_URLS: 'true', TURNO_GOOGLE_API_ROOT: google.url } });

const CONNECT =
  'mutation ($resource: ID!, $input: CalendarInput!) { connectCalendar(resource: $resource, input: $input) { id name } }';
const DAY = day(3);
const ALL_DAY = [9, 10, 11, 12, 13, 14, 15, 16];
const without = (...hours) => ALL_DAY.filter((hour) => !hours.includes(hour));
const timeAt = (hour) => `${DAY}T${hour}:00:00-06:00`;
const meeting = (uid, hour, ...lines) =>
  event(uid, `DTSTART;TZID=${ZONE}:${DAY.replaceAll('-', '')}T${hour}0000`, 'DURATION:PT1H', ...lines);
const eventsIn = (text) =>
  new ICAL.Component(ICAL.parse(text)).getAllSubcomponents('vevent').map((one) => {
    const { summary, startDate } = new ICAL.Event(one);
    return [summary, startDate.toJSDate()];
  });

async function clinic() {
  const admin = await world.root.newTenant();
  const { id: resource } = await addResource(admin);
  return {
    admin,
    resource,
    connect: async (input) => (await admin.graphql(CONNECT, { resource, input })).connectCalendar,
    refusal: async (input) => (await admin.graphqlError(CONNECT, { resource, input })).message,
    sync: async ({ id }) =>
      (await admin.graphql(`mutation { syncCalendar(calendar: "${id}") { error } }`)).syncCalendar.error,
    move: ({ id }, hour) =>
      admin.graphql(`mutation { moveBooking(booking: "${id}", startsAt: "${timeAt(hour)}") { id } }`),
    async free() {
      const { availableSlots } = await admin.graphql(
        `{ availableSlots(from: "${DAY}", to: "${DAY}") { startsAt } }`,
      );
      return availableSlots.map(({ startsAt }) => new Date(startsAt).getUTCHours() - 6);
    },
  };
}

async function serving(answer) {
  const server = await startReceiver(answer);
  onTestFinished(() => server.close());
  return server;
}

test('a feed has the bookings as text, opens only with its token, and can be revoked', async () => {
  const { admin, resource } = await clinic();
  const name = `Núñez, Ana; \\ ${'ñ'.repeat(60)}`;
  await book(admin, timeAt(10), { name });
  await admin.graphql(CANCEL_BOOKING, { id: (await book(admin, timeAt(11))).id });
  const { feedUrl } = (await admin.graphql(`{ resource(resource: "${resource}") { feedUrl } }`)).resource;
  const response = await fetch(feedUrl);
  expect(response.headers.get('content-type')).toBe('text/calendar; charset=utf-8');
  expect(eventsIn(await response.text())).toEqual([[name, new Date(timeAt(10))]]);
  expect((await fetch(feedUrl.replace('.ics', 'x.ics'))).status).toBe(404);

  const { revokeFeed } = await admin.graphql(`mutation { revokeFeed(resource: "${resource}") { feedUrl } }`);
  expect([(await fetch(feedUrl)).status, (await fetch(revokeFeed.feedUrl)).status]).toEqual([404, 200]);
});

test('an ICS address blocks times, keeps them while it fails, and raises one event for that', async () => {
  const { admin, connect, refusal, sync, free } = await clinic();
  const hook = await serving();
  await admin.graphql(
    `mutation { createWebhook(input: { url: "${hook.url}", events: ["calendar.failed"] }) { secret } }`,
  );
  const outlook = await serving(() => [200, '<html>Sign in</html>']);
  const input = { kind: 'ICS', url: `${outlook.url}/private-part/calendar.ics` };
  expect(await refusal(input)).toContain('no iCalendar file');
  expect((await admin.graphql('{ calendars { id } }')).calendars).toEqual([]);

  outlook.answer = () => [200, `\ufeff${calendar(meeting('a', 10), meeting('b', 12, 'TRANSP:TRANSPARENT'))}`];
  const connected = await connect(input);
  expect(connected.name).not.toContain('private-part');
  expect(await free()).toEqual(without(10));

  for (const [answer, error] of [
    [[503], 'It answered 503.'],
    [[200, calendar(meeting('a', 14)).slice(0, -20)], expect.stringContaining('damaged')],
  ]) {
    outlook.answer = () => answer;
    expect(await sync(connected)).toEqual(error);
    expect(await free()).toEqual(without(10));
  }
  await eventually(() => expect(hook.requests).toHaveLength(1));
  expect(JSON.parse(hook.requests[0].body).data).toMatchObject({
    calendar_id: connected.id,
    error: 'It answered 503.',
  });

  outlook.answer = () => [200, calendar(meeting('a', 14))];
  await sync(connected);
  await eventually(async () =>
    expect((await admin.graphql('{ calendars { error } }')).calendars).toEqual([{ error: null }]),
  );
  expect(await free()).toEqual(without(14));
  expect((await connect(input)).id).toBe(connected.id);
  await admin.graphql(`mutation { disconnectCalendar(calendar: "${connected.id}") { id } }`);
  expect(await free()).toEqual(ALL_DAY);
  expect(hook.requests).toHaveLength(1);
});

test('a time is offered to whoever waits for it when its event leaves, or its calendar does', async () => {
  const { admin, connect, sync } = await clinic();
  const outlook = await serving(() => [200, calendar(meeting('a', 10), meeting('b', 14))]);
  const connected = await connect({ kind: 'ICS', url: outlook.url });
  const { bot } = await world.botWith(
    { rules: [{ type: 'exact', pattern: 'hi', response: 'Hello' }] },
    admin,
  );
  for (const [chat, hour] of [
    [1, 10],
    [2, 14],
  ]) {
    await bot.post(bot.text(chat, 'hi'));
    await textsSent(bot, chat, 1);
    const [{ id: contact }] = (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes;
    const input = { contact, from: DAY, to: DAY, after: `${hour}:00`, before: `${hour + 1}:00` };
    await admin.graphql('mutation ($input: WaitlistInput!) { addToWaitlist(input: $input) { id } }', {
      input,
    });
  }
  outlook.answer = () => [200, calendar(meeting('b', 14))];
  await sync(connected);
  expect((await textsSent(bot, 1, 2))[1]).toContain('10:00 AM');
  expect(bot.sent(2)).toHaveLength(1);
  await admin.graphql(`mutation { disconnectCalendar(calendar: "${connected.id}") { id } }`);
  expect((await textsSent(bot, 2, 2))[1]).toContain('2:00 PM');
});

test('Google gives busy times and gets the bookings, which do not come back as busy', async () => {
  const { admin, connect, refusal, sync, free, move } = await clinic();
  const hourLong = (id, hour, more) => ({
    id,
    start: { dateTime: timeAt(hour) },
    end: { dateTime: timeAt(hour + 1) },
    ...more,
  });
  const events = [
    hourLong('free1', 11, { transparency: 'transparent' }),
    hourLong('declined', 12, { attendees: [{ self: true, responseStatus: 'declined' }] }),
    { id: 'holiday', start: { date: day(2) }, end: { date: DAY } },
    hourLong('onpage2', 10),
  ];
  const input = {
    kind: 'GOOGLE',
    serviceAccount: JSON.stringify(google.key),
    calendarId: 'ana#1@example.com',
  };
  expect(await refusal({ ...input, serviceAccount: google.key.private_key })).toMatch(
    /^service_account: must be the whole text/,
  );
  expect(await refusal(input)).toContain(`Share the calendar with ${google.key.client_email}`);
  google.calendars.set(input.calendarId, { role: 'reader', events });
  expect(await refusal(input)).toContain('It can only be read');

  google.calendars.set(input.calendarId, { role: 'writer', events });
  const booking = await book(admin, timeAt(13), { name: 'Eva' });
  const connected = await connect(input);
  const written = (expected) => eventually(() => expect(events.slice(4)).toMatchObject([expected]));
  await written({ summary: 'Eva', start: { dateTime: new Date(timeAt(13)).toISOString() } });
  await sync(connected);
  await move(booking, 15);
  expect(await free()).toEqual(without(10, 15));
  await written({ status: 'confirmed', start: { dateTime: new Date(timeAt(15)).toISOString() } });

  google.calendars.delete(input.calendarId);
  expect(await sync(connected)).toContain('no such calendar');
  await admin.graphql(CANCEL_BOOKING, { id: booking.id });
  expect(await free()).toEqual(without(10));
  google.calendars.set(input.calendarId, { role: 'writer', events });
  await sync(connected);
  await written({ status: 'cancelled' });
});

test.skipIf(skipsCaldav)('a CalDAV server is found from its root, and works both ways', async () => {
  const { url, dav } = await startRadicale();
  const sinceYesterday = event(
    'daily',
    `DTSTART:${day(-1).replaceAll('-', '')}T160000Z`,
    'DURATION:PT1H',
    'RRULE:FREQ=DAILY',
    'SUMMARY:A & <b>',
  );
  expect((await dav('PUT', 'work/no-suffix', calendar(sinceYesterday))).status).toBe(201);

  const { admin, connect, refusal, sync, free, move } = await clinic();
  const input = { kind: 'CALDAV', url, username: 'ana', password: 'contraseña' };
  expect(await refusal({ ...input, password: 'wrong' })).toContain('Check the user name and password');
  expect(await refusal(input)).toMatch(/Name one of its calendars.*"Casa"/);
  const empty = await connect({ ...input, url: `${url}/ana/home` });
  expect([empty.name, await free()]).toEqual(['Casa', ALL_DAY]);
  const connected = await connect({ ...input, calendarId: 'clinica' });
  expect(await free()).toEqual(without(10));

  const written = (...expected) =>
    eventually(async () =>
      expect(eventsIn(await (await dav('GET', 'work/')).text()).filter(([title]) => title === 'Eva')).toEqual(
        expected,
      ),
    );
  const booking = await book(admin, timeAt(13), { name: 'Eva' });
  await written(['Eva', new Date(timeAt(13))]);
  await sync(connected);
  await move(booking, 15);
  expect(await free()).toEqual(without(10, 15));
  await written(['Eva', new Date(timeAt(15))]);
  await admin.graphql(CANCEL_BOOKING, { id: booking.id });
  await written();

  await dav('DELETE', 'work/');
  expect(await sync(connected)).toContain('404');
  expect(await free()).toEqual(without(10));
});
