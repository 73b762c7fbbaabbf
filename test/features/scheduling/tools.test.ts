import { describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { addResource, book, bookingsOf, business, daily, day, order } from './setup.js';

const world = sharedWorld();
const BETO = { external_ref: 'beto' };
const STAFF = { external_ref: 'desk', staff: true };
const timesOf = ({ slots }) => slots.map(({ starts_at }) => starts_at.slice(11, 16));
const distinct = (values) => new Set(values).size;

test('the tools are offered only with schedules_enabled, and ask for no more than they need', async () => {
  const { admin, call } = await business(world);
  await call('query_bookings');
  const offered = world.provider.requests.at(-1).body.tools.map(({ function: tool }) => tool);
  expect(offered.map(({ name, parameters }) => [name, parameters.required ?? []])).toEqual([
    ['query_available_slots', []],
    ['create_booking', ['starts_at']],
    ['cancel_booking', ['booking_id']],
    ['query_bookings', []],
    ['move_booking', ['booking_id', 'starts_at']],
    ['confirm_booking', ['booking_id']],
    ['join_waitlist', []],
  ]);
  expect(JSON.stringify(offered)).not.toContain('service');
  expect(offered[0].parameters.properties).toMatchObject({
    resource: { type: 'string', description: expect.any(String) },
    from: { type: 'string' },
    limit: { type: 'integer' },
  });

  world.provider.answer(() => 'Hello');
  await admin.run(await admin.createAgent(), 'hello');
  expect(world.provider.requests.at(-1).body.tools).toBeUndefined();
});

describe('query_available_slots', () => {
  test('spreads over days, times of day and resources, with labels fit for buttons', async () => {
    const { call } = await business(world, [{}, { name: 'Dr. Martín Ruiz' }], { language: 'es' });
    const { slots, more } = await call('query_available_slots');

    expect([slots.length, more]).toEqual([10, true]);
    expect(distinct(slots.map(({ starts_at }) => starts_at.slice(0, 10)))).toBeGreaterThanOrEqual(5);
    expect(distinct(timesOf({ slots }))).toBeGreaterThanOrEqual(4);
    expect(slots.filter(({ resource }) => resource === 'Dr. Martín Ruiz')).toHaveLength(5);
    expect(distinct(slots.map(({ label }) => label))).toBe(10);
    for (const { label, resource, starts_at } of slots) {
      expect(label).toMatch(/^(lunes|martes|miércoles|jueves|viernes|sábado|domingo) \d+ \p{L}+, \d+:00 · /u);
      expect(Buffer.byteLength(label)).toBeLessThan(60);
      expect(await call('create_booking', { resource, starts_at })).toMatchObject({ label, starts_at });
    }
  });

  test('lists a day whole, without what is booked, and goes on in order from a time', async () => {
    const { admin, call } = await business(world, [{ hours: daily('09:00', '13:30') }]);
    await book(admin, `${day(3)}T10:00`);

    const whole = await call('query_available_slots', { from: day(3), to: day(3) });
    expect([timesOf(whole), whole.more]).toEqual([['09:00', '11:00', '12:00'], undefined]);
    expect(whole.slots[0]).toEqual({
      resource: 'Dra. Ana López',
      starts_at: `${day(3)}T09:00:00-06:00`,
      label: expect.stringMatching(/^\w{3}, \w{3} \d+, 9:00 AM$/),
    });
    const onwards = await call('query_available_slots', { from: `${day(3)} 11:00`, limit: '3' });
    expect(timesOf(onwards)).toEqual(['11:00', '12:00', '09:00']);
    const noon = `${day(3)}T12:00`;
    expect(timesOf(await call('query_available_slots', { from: noon, to: noon }))).toEqual(['12:00']);
  });

  test('takes blanks as left out, caps a limit, and explains what it cannot read', async () => {
    const { call } = await business(world);
    const slots = (input) => call('query_available_slots', input);
    expect((await slots({ resource: ' ', from: '', to: null, limit: '' })).slots).toHaveLength(10);
    expect((await slots({ limit: 5000 })).slots).toHaveLength(100);
    expect((await slots({ from: 'tomorrow' })).error).toMatch(/^from: .*2027-03-20/);
    expect((await slots({ from: '2027-02-30' })).error).toMatch(/^from: must be a real date/);
    expect((await slots({ limit: 'many' })).error).toBe('limit: must be a whole number');
    expect((await slots({ from: day(3), to: day(2) })).error).toBe('to: must not be before from');
  });

  test('finds a resource by id, name or part, and lists the names when in doubt', async () => {
    const names = ['Dra. Ana López', 'Dra. Anabel Ruiz', 'Box 2', 'Box 12'];
    const { call, resource } = await business(
      world,
      names.map((name) => ({ name })),
    );
    const found = async (wanted) => {
      const { slots, error } = await call('query_available_slots', { resource: wanted, limit: 1 });
      return error ?? slots[0].resource;
    };
    for (const wanted of [resource.id, 'DRA. ANA LOPEZ', 'dra lópez', 'ana']) {
      expect(await found(wanted)).toBe('Dra. Ana López');
    }
    expect([await found('anab'), await found(2)]).toEqual(['Dra. Anabel Ruiz', 'Box 2']);
    expect(await found('box')).toBe('resource: more than one fits. Name one of "Box 2", "Box 12".');
    expect(await found('%')).toMatch(/^There is no resource "%". Name one of "Dra. Ana López"/);
    expect((await call('create_booking', { starts_at: `${day(3)}T10:00` })).error).toMatch(/several/);
  });

  test('tells a business that is not set up from one with nothing free, and looks past a long closure', async () => {
    const { admin, call } = await business(world, []);
    expect((await call('query_available_slots')).error).toContain('createResource');
    expect(await call('query_bookings')).toEqual({ bookings: [] });
    await addResource(admin, { hours: [] });
    expect((await call('query_available_slots')).error).toMatch(/No opening hours.*López.*updateResource/);

    await addResource(admin, { name: 'Box', exceptions: [{ from: day(0), to: day(40) }] });
    expect(await call('query_available_slots', { to: day(40) })).toEqual({ slots: [] });
    expect((await call('query_available_slots')).slots[0].starts_at).toBe(`${day(41)}T09:00:00-06:00`);
  });
});

describe('create_booking', () => {
  test('refuses the past, closed hours, times off the grid, and what is too soon or too far', async () => {
    const limits = { noticeMinutes: 3 * 1440, horizonDays: 30, exceptions: [{ from: day(6) }] };
    const { admin, call } = await business(world, [limits]);
    const refusals = [
      [`${day(-1)}T10:00`, 'in the past'],
      [`${day(2)}T10:00`, 'too soon'],
      [`${day(32)}T10:00`, 'too far'],
      [`${day(6)}T10:00`, 'closed'],
      [`${day(5)}T17:00`, '09:00-17:00'],
      [`${day(5)}T10:30`, 'slots of 60 minutes'],
      [`${day(5)}T10:00:01`, 'no slot starts'],
      [`${day(5)}T10:00Z`, 'T04:00:00-06:00'],
      [day(5), 'needs a time of day'],
    ];
    for (const [starts_at, cause] of refusals) {
      expect((await call('create_booking', { starts_at })).error).toContain(cause);
    }
    expect(await call('query_available_slots', { from: day(-3), to: day(2) })).toEqual({ slots: [] });
    expect(await call('query_available_slots', { from: day(32) })).toEqual({ slots: [] });
    expect(await bookingsOf(admin)).toEqual([]);
    expect((await call('create_booking', { starts_at: `${day(2)}T10:00` }, STAFF)).status).toBe('confirmed');
  });

  test("reads a time in the resource's zone, and gives a slot to one customer until they cancel", async () => {
    const { admin, call } = await business(world, [{}], { timezone: 'Asia/Tokyo' });
    const input = { starts_at: `${day(3)}T10:00`, name: "Ana O'Neil", notes: '' };
    const { booking_id } = await call('create_booking', input);
    expect(await bookingsOf(admin, 'startsAt endsAt name notes contact { sender }')).toEqual([
      {
        startsAt: `${day(3)}T16:00:00.000Z`,
        endsAt: `${day(3)}T17:00:00.000Z`,
        name: "Ana O'Neil",
        notes: null,
        contact: { sender: 'ana' },
      },
    ]);
    expect((await call('create_booking', input)).error).toContain('already has a booking');
    expect((await call('create_booking', input, BETO)).error).toContain('already taken');

    expect((await call('cancel_booking', { booking_id })).status).toBe('cancelled');
    expect((await call('create_booking', input, BETO)).status).toBe('confirmed');
    expect((await call('cancel_booking', { booking_id })).status).toBe('cancelled');
    expect((await bookingsOf(admin)).map(({ status }) => status)).toEqual(['CANCELLED', 'CONFIRMED']);
  });

  test('stops a customer at ten upcoming bookings, even across agents at once', async () => {
    const { admin, call } = await business(world, [{}, { name: 'Box' }]);
    for (let ahead = 2; ahead < 11; ahead++) {
      await call('create_booking', { resource: 'box', starts_at: `${day(ahead)}T10:00` });
    }
    const agents = [];
    for (const _ of [1, 2, 3, 4]) agents.push(await admin.createAgent({ schedules_enabled: true }));
    await Promise.all(
      agents.map((agent, index) => {
        const input = { resource: index % 2 ? 'box' : 'ana', starts_at: `${day(20 + index)}T10:00` };
        return admin.run(agent, order('create_booking', input), { external_ref: 'ana' });
      }),
    );
    expect(await bookingsOf(admin)).toHaveLength(10);
    const another = { resource: 'box', starts_at: `${day(30)}T10:00` };
    expect((await call('create_booking', another)).error).toContain('10 upcoming bookings');
  });
});

describe('whose bookings', () => {
  test("a model cannot see or cancel another customer's, nor staff another tenant's", async () => {
    const other = await business(world);
    const { admin, call } = await business(world);
    const { booking_id } = await call('create_booking', { starts_at: `${day(3)}T10:00`, notes: 'private' });
    const [{ contact }] = await bookingsOf(admin, 'contact { id }');

    expect(await call('query_bookings', { from: day(-9), resource: 'ana' }, BETO)).toEqual({ bookings: [] });
    for (const input of [{ contact_id: contact.id }, { staff: true }]) {
      expect((await call('query_bookings', input, BETO)).error).toContain('is not a known field');
    }
    const missing = { error: `There is no booking "${booking_id}".` };
    expect(await call('cancel_booking', { booking_id }, BETO)).toEqual(missing);
    expect(await other.call('cancel_booking', { booking_id }, STAFF)).toEqual(missing);
    expect(await other.call('query_bookings', {}, STAFF)).toEqual({ bookings: [] });

    expect((await call('query_bookings', {}, STAFF)).bookings).toMatchObject([
      { booking_id, notes: 'private' },
    ]);
    expect((await call('cancel_booking', { booking_id }, STAFF)).status).toBe('cancelled');
  });

  test('the list is of upcoming confirmed ones, soonest first, and a started one stays', async () => {
    const { call } = await business(world);
    const make = async (ahead) =>
      (await call('create_booking', { starts_at: `${day(ahead)}T10:00` })).booking_id;
    const listed = async (input) => (await call('query_bookings', input)).bookings;
    for (const _ of [1, 2]) await call('cancel_booking', { booking_id: await make(2) });
    const [late, soon, past] = [await make(5), await make(3), await make(4)];
    await world.gateway.sql(
      `update bookings set starts_at = now() - interval '5 minutes', ends_at = now() + interval '55 minutes' where id = $1`,
      [past],
    );

    expect((await listed({})).map(({ booking_id }) => booking_id)).toEqual([soon, late]);
    expect((await listed({ from: day(-1), to: day(3) })).map(({ booking_id }) => booking_id)).toEqual([
      past,
      soon,
    ]);
    const [first, second] = await listed({ status: 'cancelled' });
    expect(second.label).toBe(`${first.label} (2)`);
    expect((await call('cancel_booking', { booking_id: past })).error).toContain('already started');
  });
});
