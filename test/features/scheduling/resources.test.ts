import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import {
  addResource,
  book,
  bookingsOf,
  business,
  CANCEL_BOOKING,
  CREATE_BOOKING,
  CREATE_RESOURCE,
  daily,
  day,
  resourceInput,
  UPDATE_RESOURCE,
} from './setup.js';

const world = sharedWorld();
const ADD_EXCEPTION = `mutation ($id: ID!, $input: ScheduleExceptionInput!, $keep: Boolean) {
  addScheduleException(resource: $id, input: $input, keepBookings: $keep) { exceptions { id } } }`;
const REMOVE_EXCEPTION =
  'mutation ($id: ID!, $exception: ID!) { removeScheduleException(resource: $id, exception: $exception) { id } }';
const DELETE = 'mutation ($id: ID!, $all: Boolean) { deleteResource(resource: $id, withHistory: $all) }';

async function slotsOn(client, date) {
  const query = 'query ($date: String) { availableSlots(from: $date, to: $date) { startsAt label } }';
  return (await client.graphql(query, { date })).availableSlots;
}
const timesOn = async (client, date) =>
  (await slotsOn(client, date)).map(({ label }) => label.split(', ').at(-1));

test("the manual's example works", async () => {
  const admin = await world.root.newTenant();
  const manual = readFileSync(new URL('../../../docs/bookings.md', import.meta.url), 'utf8');
  const results = [];
  for (const [, operation] of manual.matchAll(/```graphql\n(.*?)```/gs))
    results.push(await admin.graphql(operation));
  expect(results.find(({ availableSlots }) => availableSlots).availableSlots).toHaveLength(5);
});

describe('a resource', () => {
  test('with faulty hours, zone or name is refused with the place of the fault', async () => {
    const { admin } = await business(world);
    const monday = (...pairs) => ({ hours: pairs.map(([from, to]) => ({ weekday: 'MONDAY', from, to })) });
    const faults = [
      [{ timezone: 'Mexico' }, /^timezone: must be a time zone/],
      [{ slotMinutes: 0 }, /^slot_minutes: /],
      [monday(['9am', '17:00']), /^hours\[0\].from: must be a time of day/],
      [monday(['22:00', '02:00']), /^hours\[0\]: .*split a night/],
      [monday(['9:00', '9:30']), /^hours\[0\]: .*shorter than one slot/],
      [monday(['09:00', '13:00'], ['12:00', '15:00']), /^hours\[1\]: 12:00-15:00 overlaps 09:00-13:00/],
      [{ exceptions: [{ from: day(3), to: day(2) }] }, /^exceptions\[0\].to: must not be before/],
      [{ name: ' dra.  ana LOPEZ' }, /already is a resource "Dra. Ana López"/],
    ];
    for (const [fields, message] of faults) {
      const input = resourceInput({ name: 'Box', ...fields });
      expect((await admin.graphqlError(CREATE_RESOURCE, { input })).message).toMatch(message);
    }
    expect(await admin.graphql('{ resources { totalCount } }')).toEqual({ resources: { totalCount: 1 } });
  });

  test('follows the exception added last, and its weekly hours once that is removed', async () => {
    const { admin, resource } = await business(world, [{ hours: daily('09:00', '11:00') }]);
    const add = (input) => admin.graphql(ADD_EXCEPTION, { ...resource, input });
    await add({ from: day(2), to: day(4), note: 'Holidays' });
    const { addScheduleException } = await add({ from: day(3), hours: [{ from: '22:00', to: '24:00' }] });
    const days = () => Promise.all([3, 4, 5].map((ahead) => timesOn(admin, day(ahead))));
    const [late, usual] = [
      ['10:00 PM', '11:00 PM'],
      ['9:00 AM', '10:00 AM'],
    ];
    expect(await days()).toEqual([late, [], usual]);

    await admin.graphql(REMOVE_EXCEPTION, { ...resource, exception: addScheduleException.exceptions[0].id });
    expect(await days()).toEqual([late, usual, usual]);
    await expect(add({ from: day(-2) })).rejects.toThrow('these days are over');
  });

  test('keeps a booking that new hours leave out, and only when told to', async () => {
    const { admin, resource } = await business(world);
    await book(admin, `${day(3)}T09:00`);
    await book(admin, `${day(200)}T16:00`);
    const shorter = { ...resource, input: { name: 'Ana', hours: daily('09:00', '12:00') } };

    expect(await admin.graphqlError(UPDATE_RESOURCE, shorter)).toMatchObject({
      code: 'conflict',
      message: expect.stringContaining(`(1), starting with ${day(200)}T16:00:00-06:00`),
    });
    expect((await admin.graphqlError(ADD_EXCEPTION, { ...resource, input: { from: day(3) } })).code).toBe(
      'conflict',
    );
    expect(await timesOn(admin, day(3))).toHaveLength(7);

    await admin.graphql(UPDATE_RESOURCE, { ...shorter, keep: true });
    await admin.graphql(UPDATE_RESOURCE, { id: 'ana', input: { noticeMinutes: 60 } });
    expect(await bookingsOf(admin, 'status outsideHours')).toEqual([
      { status: 'CONFIRMED', outsideHours: false },
      { status: 'CONFIRMED', outsideHours: true },
    ]);
  });

  test('offers no slot of a new length that overlaps an older booking', async () => {
    const { admin, resource } = await business(world, [{ hours: daily('09:00', '12:00') }]);
    await book(admin, `${day(3)}T10:00`);
    await admin.graphql(UPDATE_RESOURCE, { ...resource, input: { slotMinutes: 45 } });
    expect(await timesOn(admin, day(3))).toEqual(['9:00 AM', '11:15 AM']);
    await expect(book(admin, `${day(3)}T10:30`)).rejects.toThrow('already taken');
  });

  test('is not deleted with an upcoming booking, nor with its history unasked', async () => {
    const { admin, resource } = await business(world);
    const booking = await book(admin, `${day(3)}T10:00`);
    expect((await admin.graphqlError(DELETE, { ...resource, all: true })).message).toContain(
      'Cancel them first',
    );
    await admin.graphql(CANCEL_BOOKING, booking);
    expect((await admin.graphqlError(DELETE, resource)).message).toContain('withHistory');
    expect((await admin.graphqlError(DELETE, { id: 'López', all: true })).code).toBe('not_found');
    await admin.graphql(DELETE, { ...resource, all: true });
    expect(await bookingsOf(admin)).toEqual([]);
  });

  test('cannot be booked at a time that the clocks skip', async () => {
    const admin = await world.root.newTenant();
    await addResource(admin, { timezone: 'Europe/Madrid', hours: daily('01:00', '04:00'), horizonDays: 730 });
    const endOfMarch = new Date(Date.UTC(new Date().getUTCFullYear() + 1, 2, 31));
    const sunday = `${endOfMarch.getUTCFullYear()}-03-${31 - endOfMarch.getUTCDay()}`;

    expect(await timesOn(admin, sunday)).toEqual(['1:00 AM', '3:00 AM']);
    await expect(book(admin, `${sunday}T02:00`)).rejects.toThrow('the clocks go forward');
    expect((await book(admin, `${sunday}T03:00`)).startsAt).toBe(`${sunday}T01:00:00.000Z`);
  });
});

describe('bookings', () => {
  test('cannot overlap even when written past the application', async () => {
    const { admin } = await business(world);
    await book(admin, `${day(3)}T10:00`);
    const { id } = await book(admin, `${day(3)}T11:00`);
    await expect(
      world.gateway.sql(`update bookings set starts_at = starts_at - interval '1 minute' where id = $1`, [
        id,
      ]),
    ).rejects.toThrow('bookings_never_overlap');
  });

  test('are filtered, and their notes changed', async () => {
    const { admin } = await business(world, [{}, { name: 'Box' }]);
    const first = await book(admin, `${day(3)}T10:00`, { resource: 'Box', name: 'A', notes: 'Late' });
    await book(admin, `${day(3)}T10:00`, { resource: 'ana', name: 'B' });
    await admin.graphql(CANCEL_BOOKING, await book(admin, `${day(5)}T10:00`, { resource: 'Box', name: 'C' }));
    const names = async (filter) =>
      (await bookingsOf(admin, 'name', filter)).map(({ name }) => name).join('');

    expect(await names('resource: "box"')).toBe('AC');
    expect(await names('status: CONFIRMED')).toBe('AB');
    expect([await names(`from: "${day(4)}"`), await names(`to: "${day(4)}"`)]).toEqual(['C', 'AB']);
    const clear = `mutation { updateBooking(booking: "${first.id}", input: { notes: null }) { name notes } }`;
    expect((await admin.graphql(clear)).updateBooking).toEqual({ name: 'A', notes: null });
  });

  test("are in their contact's export, and go with the contact", async () => {
    const [{ admin, call }, other] = [await business(world), await business(world)];
    await call('create_booking', { starts_at: `${day(3)}T10:00`, notes: 'Toothache' });
    await book(admin, `${day(3)}T11:00`);
    const [{ contact }] = await bookingsOf(admin, 'contact { id }');
    const input = { startsAt: `${day(3)}T12:00`, contact: contact.id };
    expect((await other.admin.graphqlError(CREATE_BOOKING, { input })).code).toBe('not_found');
    expect(await bookingsOf(admin, 'id', `contact: "${contact.id}"`)).toHaveLength(1);

    const { exportContact } = await admin.graphql(
      'query ($id: ID!) { exportContact(contact: $id) }',
      contact,
    );
    expect(exportContact.bookings).toMatchObject([{ resource: 'Dra. Ana López', notes: 'Toothache' }]);
    await admin.graphql('mutation ($id: ID!) { eraseContact(contact: $id) { runs } }', contact);
    expect(await bookingsOf(admin, 'name')).toEqual([{ name: 'Walk-in' }]);
  });
});
