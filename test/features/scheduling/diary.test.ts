import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { cliOf } from '../../surfaces/cli/turno.js';
import { diaryDay, freeByTheMinute, MINUTE, minutesAround, spansOf } from './minute-model.js';
import {
  addResource,
  addService,
  book,
  bookingsOf,
  business,
  CANCEL_BOOKING,
  daily,
  day,
  freeTimes,
  MOVE_BOOKING,
  setDiary,
  timeOf,
} from './setup.js';

const world = sharedWorld();
const BETO = { external_ref: 'beto' };
const MORNINGS = { slotMinutes: 30, hours: daily('09:00', '12:00') };
const ADD_CLOSURE = `mutation ($input: ClosureInput!, $keep: Boolean) {
  addClosure(input: $input, keepBookings: $keep) { id } }`;
const at = (ahead, time) => `${day(ahead)}T${time}`;
const standing = async (admin) =>
  (await bookingsOf(admin, 'startsAt', 'status: CONFIRMED')).map(({ startsAt }) => timeOf(startsAt));

/** Leaves busy times as the reading of an outside calendar does. */
const markBusy = (resourceId, spans) =>
  world.gateway.sql(
    `with calendar as (
       insert into calendars (id, tenant_id, resource_id, kind, name, sealed_account, read_at, created_at)
       select gen_random_uuid(), tenant_id, id, 'ics', 'Own', '', now(), now() from resources where id = $1 returning *)
     insert into busy_times select tenant_id, resource_id, id, to_timestamp(start / 1000), to_timestamp("end" / 1000)
     from calendar, jsonb_to_recordset($2) as event(start bigint, "end" bigint)`,
    [resourceId, JSON.stringify(spans)],
  );

describe('services', () => {
  test('a 90-minute treatment is booked beside 30-minute ones and a walk-in at 09:15', async () => {
    const { admin, call } = await business(world, [MORNINGS]);
    await addService(admin);
    await addService(admin, { name: 'Implante', minutes: 90, bufferMinutes: 15, aliases: ['tornillo'] });
    // Its buffer may run past closing time.
    expect(await freeTimes(admin, day(3), 'service: "implante"')).toEqual([
      '09:00',
      '09:30',
      '10:00',
      '10:30',
    ]);

    await book(admin, at(3, '09:15'), { minutes: 20 });
    expect(await freeTimes(admin, day(3), 'service: "tornillo"')).toEqual(['09:35', '10:00', '10:30']);
    expect(
      (await call('create_booking', { service: 'implante', starts_at: at(3, '09:50') })).error,
    ).toContain('no slot starts');
    expect(await call('create_booking', { service: 'implante', starts_at: at(3, '09:35') })).toMatchObject({
      service: 'Implante',
    });
    expect(await freeTimes(admin, day(3), 'service: "limpieza"')).toEqual(['11:20', '11:30']);
    await expect(book(admin, at(3, '11:10'), { force: true })).rejects.toThrow('already taken');

    const { id } = await book(admin, at(3, '11:20'), { service: 'limpieza' });
    const intoTheBuffer = `update bookings set starts_at = starts_at - interval '1 minute' where id = $1`;
    await expect(world.gateway.sql(intoTheBuffer, [id])).rejects.toThrow('bookings_never_overlap');
  });

  test('only those who give one are offered, and a model learns of services once there are some', async () => {
    const { admin, call } = await business(world, [{ aliases: ['la doctora'] }, { name: 'Box' }]);
    expect((await call('query_services')).error).toContain('no such tool');
    await addService(admin, { price: 450.5, resources: ['la doctora'] });
    await setDiary(admin, { currency: 'usd' });

    expect((await call('query_services')).services).toEqual([
      {
        name: 'Limpieza',
        aliases: [],
        minutes: 30,
        price: 450.5,
        price_label: '$450.50',
        resources: ['Dra. Ana López'],
      },
    ]);
    const wanted = { service: 'limpieza', starts_at: at(3, '09:30') };
    expect((await call('create_booking', { ...wanted, resource: 'box' })).error).toContain(
      'given by: "Dra. Ana López"',
    );
    expect((await call('create_booking', wanted)).resource).toBe('Dra. Ana López');
    await expect(addService(admin, { name: ' LIMPIEZA' })).rejects.toThrow('already is a service');

    await admin.graphql('mutation { deleteService(service: "limpieza") }');
    expect(await bookingsOf(admin, 'service { name }')).toEqual([{ service: { name: 'Limpieza' } }]);
    expect((await call('create_booking', wanted, BETO)).error).toContain('There is no service');
  });

  test('one whose resources were all deleted passes to nobody, and the refusal says so', async () => {
    const { admin } = await business(world, [{}, { name: 'Box' }]);
    await addService(admin, { resources: ['Box'] });
    await admin.graphql('mutation { deleteResource(resource: "Box") }');
    await expect(book(admin, at(3, '10:00'), { service: 'Limpieza' })).rejects.toThrow(
      'Nobody gives Limpieza: its resources were deleted',
    );
  });

  test('staff need force to book outside the hours or over a calendar', async () => {
    const { admin, resource } = await business(world, [MORNINGS]);
    await markBusy(resource.id, [
      { start: Date.parse(at(3, '10:00-06:00')), end: Date.parse(at(3, '11:00-06:00')) },
    ]);
    await expect(book(admin, at(3, '10:15'))).rejects.toThrow('outside calendar');
    await expect(book(admin, at(3, '11:45'))).rejects.toThrow('09:00-12:00');
    for (const time of ['10:15', '11:45']) await book(admin, at(3, time), { force: true });
    expect(await standing(admin)).toEqual(['10:15', '11:45']);
  });

  test('the free times that the API gives are those of the minute-by-minute model, as the clocks change', async () => {
    const endOfMarch = new Date(Date.UTC(new Date().getUTCFullYear() + 1, 2, 31));
    const date = `${endOfMarch.getUTCFullYear()}-03-${31 - endOfMarch.getUTCDay()}`;
    const minutes = minutesAround('Europe/Madrid', date);
    const admin = await world.root.newTenant();
    let found = 0;

    for (const [index, given] of fc.sample(diaryDay, { seed: 15, numRuns: 10 }).entries()) {
      const { hours, closure, slotMinutes, service } = given;
      const exceptions = [{ from: date, hours }];
      const fields = {
        name: `Box ${index}`,
        timezone: 'Europe/Madrid',
        horizonDays: 730,
        slotMinutes,
        exceptions,
      };
      const { id } = await addResource(admin, fields);
      if (closure)
        await admin.graphql(ADD_CLOSURE, { input: { from: date, hours: closure, resources: [id] } });
      const asked = service && (await addService(admin, { ...service, name: `Service ${index}` })).id;
      const busy = spansOf(minutes, given.busy);
      // The first is a booking that ends in a buffer, and the others are a calendar's events.
      const [first, ...events] = busy;
      const length = (first.end - first.start) / MINUTE;
      await book(admin, new Date(first.start).toISOString(), {
        resource: id,
        service: asked,
        minutes: length,
        force: true,
      });
      first.end += (service?.bufferMinutes ?? 0) * MINUTE;
      await markBusy(id, events);

      const { availableSlots } = await admin.graphql(
        `query ($id: ID, $asked: ID, $date: String) {
          availableSlots(resource: $id, service: $asked, from: $date, to: $date, limit: 500) { startsAt } }`,
        { id, asked, date },
      );
      expect(availableSlots.map(({ startsAt }) => Date.parse(startsAt))).toEqual(
        freeByTheMinute(minutes, { ...given, busy }),
      );
      found += availableSlots.length;
    }
    expect(found).toBeGreaterThan(30);
  });
});

describe('a move', () => {
  test('keeps the booking, may overlap its own time, changes nothing if it fails, and is in the history', async () => {
    const { admin, call } = await business(world, [MORNINGS, { name: 'Box' }]);
    await addService(admin, { minutes: 60 });
    const made = { service: 'limpieza', resource: 'ana', starts_at: at(3, '09:00') };
    const { booking_id } = await call('create_booking', made);
    await book(admin, at(3, '11:00'), { resource: 'ana' });
    await call('confirm_booking', { booking_id });
    const fields =
      'id startsAt endsAt attendance resource { name } contact { sender } history { action party author }';
    const [before] = await bookingsOf(admin, fields);

    expect((await call('move_booking', { booking_id, starts_at: at(3, '10:30') })).error).toContain(
      'already taken',
    );
    expect((await call('move_booking', { booking_id, starts_at: at(3, '09:30') }, BETO)).error).toContain(
      'no booking',
    );
    expect((await bookingsOf(admin, fields))[0]).toEqual({ ...before, attendance: 'CONFIRMED' });

    const { slots } = await call('query_available_slots', {
      booking_id,
      resource: 'ana',
      from: day(3),
      to: day(3),
    });
    expect(slots.map(({ starts_at }) => timeOf(starts_at))).toEqual(['09:00', '09:30', '10:00']);
    await call('move_booking', { booking_id, starts_at: at(3, '09:30') });
    const desk = await admin.newKey('OPERATOR');
    await desk.graphql(MOVE_BOOKING, { id: booking_id, startsAt: at(4, '15:10'), resource: 'box' });
    expect((await bookingsOf(admin, fields))[0]).toEqual({
      id: booking_id,
      startsAt: `${day(4)}T21:10:00.000Z`,
      endsAt: `${day(4)}T22:10:00.000Z`,
      attendance: 'UNKNOWN',
      resource: { name: 'Box' },
      contact: { sender: 'ana' },
      history: [
        ...['CREATED', 'ATTENDANCE', 'MOVED'].map((action) => ({ action, party: 'CUSTOMER', author: null })),
        { action: 'MOVED', party: 'STAFF', author: expect.any(String) },
      ],
    });

    const silent = { id: booking_id, startsAt: at(5, '10:00'), notify: true };
    expect((await admin.graphqlError(MOVE_BOOKING, silent)).message).toContain('nothing was moved');
    await admin.graphql(CANCEL_BOOKING, { id: booking_id });
    expect((await admin.graphqlError(MOVE_BOOKING, silent)).message).toContain('was cancelled');
  });

  test('and every other change raises its event, once', async () => {
    const { admin, call } = await business(world);
    const { id } = (await admin.graphql('{ tenant { id } }')).tenant;
    await world.gateway.sql(
      `insert into listeners (tenant_id, job_kind, id, type) select $1, 'unhandled', $1, 'booking.' || unnest($2::text[])`,
      [id, ['created', 'confirmed', 'moved', 'cancelled']],
    );
    const { booking_id } = await call('create_booking', { starts_at: at(3, '10:00'), name: 'Ana' });
    for (const _ of [1, 2]) await call('confirm_booking', { booking_id });
    for (const _ of [1, 2]) await call('move_booking', { booking_id, starts_at: at(3, '11:00') });
    for (const _ of [1, 2]) await call('cancel_booking', { booking_id });

    const events = `select type, data from events where tenant_id = $1 order by created_at`;
    expect(await world.gateway.sql(events, [id])).toMatchObject([
      { type: 'booking.created', data: { id: booking_id, name: 'Ana', resource: 'Dra. Ana López' } },
      { type: 'booking.confirmed', data: { attendance: 'confirmed' } },
      {
        type: 'booking.moved',
        data: { starts_at: `${day(3)}T17:00:00.000Z`, previous: { starts_at: `${day(3)}T16:00:00.000Z` } },
      },
      { type: 'booking.cancelled', data: { status: 'cancelled' } },
    ]);
  });

  test('or a cancellation past the cut-off is left to staff', async () => {
    const { admin, call } = await business(world);
    const { booking_id } = await call('create_booking', { starts_at: at(2, '10:00') });
    await setDiary(admin, { cutoffMinutes: 4 * 1440 });

    expect((await call('query_bookings')).bookings).toMatchObject([{ locked: true }]);
    expect((await call('move_booking', { booking_id, starts_at: at(9, '10:00') })).error).toContain(
      'to a person',
    );
    expect((await call('cancel_booking', { booking_id })).error).toContain('to a person');
    expect((await call('confirm_booking', { booking_id })).attendance).toBe('confirmed');
    await admin.graphql(MOVE_BOOKING, { id: booking_id, startsAt: at(9, '10:00') });
    expect((await call('cancel_booking', { booking_id })).status).toBe('cancelled');
  });

  test.each([
    ['books a taken time and cancels the old one', '11:00', false, ['10:00', '11:00']],
    ['cancels the old one and books a taken time', '11:00', true, ['10:00', '11:00']],
    ['cancels the old one and books a free time', '12:00', true, ['11:00', '12:00']],
  ])('by one model reply that %s leaves the customer one booking', async (_, time, cancelFirst, expected) => {
    const { admin, agent, call } = await business(world);
    const { booking_id } = await call('create_booking', { starts_at: at(3, '10:00') });
    await book(admin, at(3, '11:00'));
    const calls = [
      { name: 'create_booking', arguments: { starts_at: at(3, time) } },
      { name: 'cancel_booking', arguments: { booking_id } },
    ];
    world.provider.answer(({ messages }) =>
      messages.at(-1).role === 'tool' ? 'Done' : { calls: cancelFirst ? calls.toReversed() : calls },
    );
    await admin.run(agent, 'move it', { external_ref: 'ana' });
    expect(await standing(admin)).toEqual(expected);
  });
});

describe('days off and zones', () => {
  test('an operator closes the whole business once, also for a resource that comes later', async () => {
    const { admin, call } = await business(world, [
      { ...MORNINGS, exceptions: [{ from: day(3), hours: [{ from: '15:00', to: '16:00' }] }] },
    ]);
    const desk = await admin.newKey('OPERATOR');
    await book(desk, at(4, '10:00'));
    const input = { from: day(3), to: day(4), note: 'Fiesta' };
    await expect(desk.graphql(ADD_CLOSURE, { input })).rejects.toThrow('outside the hours (1)');
    const { addClosure } = await desk.graphql(ADD_CLOSURE, { input, keep: true });
    await addResource(admin, { name: 'Box', ...MORNINGS });

    expect([await freeTimes(desk, day(3)), await freeTimes(desk, day(4))]).toEqual([[], []]);
    expect((await call('create_booking', { resource: 'box', starts_at: at(3, '10:00') })).error).toContain(
      'is closed',
    );
    expect(await bookingsOf(desk, 'outsideHours')).toEqual([{ outsideHours: true }]);

    await desk.graphql('mutation ($id: ID!) { removeClosure(closure: $id) }', addClosure);
    await desk.graphql(ADD_CLOSURE, { input: { from: day(5), resources: ['lopez'], note: 'Congreso' } });
    await desk.graphql(ADD_CLOSURE, { input: { from: day(5), hours: [{ from: '00:00', to: '10:00' }] } });
    expect(await freeTimes(desk, day(3), 'resource: "lopez"')).toEqual(['15:00', '15:30']);
    expect((await desk.graphql(`{ hoursOn(day: "${day(5)}") { usual hours { from to } } }`)).hoursOn).toEqual(
      [
        { usual: false, hours: [] },
        { usual: false, hours: [{ from: '09:00', to: '10:00' }] },
      ],
    );
  });

  test('"lopez" names the same resource in every operation', async () => {
    const { admin, resource } = await business(world, [{}, { name: 'Box' }]);
    const found = await admin.graphql(`mutation {
      a: addScheduleException(resource: "lopez", input: { from: "${day(9)}" }) { id }
      b: updateResource(resource: "dra-ana-lopez", input: { noticeMinutes: 5 }) { id }
      c: createBooking(input: { resource: "lopez", startsAt: "${at(3, '10:00')}", name: "Eva" }) { resource { id } }
    }`);
    expect([found.a.id, found.b.id, found.c.resource.id]).toEqual(Array(3).fill(resource.id));
    expect(await bookingsOf(admin, 'name', 'resource: "lopez"')).toEqual([{ name: 'Eva' }]);
  });

  test('a new zone is refused until the admin chooses what bookings keep', async () => {
    const { admin, resource } = await business(world);
    for (const time of ['10:00', '11:00', '12:00']) await book(admin, at(3, time));
    const rezone = (timezone, choice = null) =>
      admin.graphql(
        `mutation ($id: ID!, $timezone: String, $choice: ZoneChange) {
          updateResource(resource: $id, input: { timezone: $timezone }, zoneChange: $choice) { id } }`,
        { id: resource.id, timezone, choice },
      );

    await rezone('America/Guatemala');
    await expect(rezone('America/Lima')).rejects.toThrow('upcoming bookings (3) would read as other times');
    await rezone('America/Phoenix', 'KEEP_LOCAL_TIME');
    expect(await standing(admin)).toEqual(['11:00', '12:00', '13:00']);
    await rezone('America/Lima', 'KEEP_INSTANT');
    expect(await standing(admin)).toEqual(['11:00', '12:00', '13:00']);
    expect((await bookingsOf(admin, 'history { action }'))[0].history).toEqual([
      { action: 'CREATED' },
      { action: 'MOVED' },
    ]);
  });

  test("a day's bookings are those of each resource's own day", async () => {
    const { admin } = await business(world, [{ hours: daily('18:00', '24:00') }]);
    await book(admin, at(3, '22:00'));
    const count = async (ahead) => (await bookingsOf(admin, 'id', `day: "${day(ahead)}"`)).length;
    expect([await count(3), await count(4)]).toEqual([1, 0]);
  });
});

test('a receptionist works from the command line and over REST', async () => {
  const { admin } = await business(world);
  const { run, json } = cliOf(admin);
  const path = `/api/tenants/${admin.tenant}`;
  await run(['services', 'add', 'Implante', '--minutes', '90', '--price', '45.50']);
  await run(['closures', 'add', day(4), '--note', 'Fiesta']);
  const { slots } = await admin.rest('GET', `${path}/slots?service=implante&from=${day(4)}&limit=1`);
  expect(slots).toMatchObject([{ starts_at: `${day(5)}T15:00:00.000Z` }]);

  const { id } = await json([
    'bookings',
    'add',
    slots[0].starts_at,
    '--service',
    'implante',
    '--name',
    'Eva',
  ]);
  const moved = await admin.rest('POST', `${path}/bookings/${id}/move`, { starts_at: at(3, '09:15') });
  expect(moved).toMatchObject({ id, ends_at: `${day(3)}T16:45:00.000Z` });
  expect(await run(['bookings', 'list', '--unconfirmed'])).toMatch(`${day(3)} 09:15`);
  expect((await json(['bookings', 'mark', id, '--as', 'no-show'])).attendance).toBe('NO_SHOW');
});
