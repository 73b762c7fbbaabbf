import { type Command, InvalidArgumentError } from 'commander';
import { handle, subcommand, wholeNumber } from '../command.js';
import { PAGE_INFO } from '../graphql.js';

const BOOKING =
  'id name startsAt status attendance resource { name timezone } service { name } reminder { status reason }';
const ATTENDANCES = ['UNKNOWN', 'CONFIRMED', 'ATTENDED', 'NO_SHOW'] as const;

interface Placed {
  starts_at: string;
  resource: { name: string; timezone: string };
}

interface PlaceFlags {
  resource?: string;
  minutes?: number;
  force?: boolean;
}

/** By the resource's own clock, as `2027-03-20 10:00`. */
function when({ starts_at, resource }: Placed): string {
  const options = { timeZone: resource.timezone, dateStyle: 'short', timeStyle: 'short' } as const;
  return new Date(starts_at).toLocaleString('sv', options);
}

function attendanceOf(text: string): (typeof ATTENDANCES)[number] {
  const found = ATTENDANCES.find((one) => one === text.toUpperCase().replace('-', '_'));
  if (found) return found;
  throw new InvalidArgumentError('It must be unknown, confirmed, attended or no-show.');
}

function withPlace(command: Command): Command {
  return command
    .option('--resource <name>', 'who or what is booked')
    .option('--minutes <number>', 'its length, if not the usual one', wholeNumber)
    .option('--force', "also outside the hours, in the past, or over a calendar's event");
}

export function addBookingCommands(program: Command): void {
  const bookings = subcommand(program, 'bookings', 'See free times, and make, move and cancel bookings.', [
    'turno bookings list --day 2027-03-20',
  ]);

  handle<{ day?: string; resource?: string; unconfirmed?: boolean; unreached?: boolean }>(
    subcommand(bookings, 'list', 'List the bookings that are to come, or those of one day.', [
      'turno bookings list --day 2027-03-20 --unconfirmed',
    ])
      .option('--day <date>', 'only this date')
      .option('--resource <name>', "only this resource's")
      .option('--unconfirmed', 'only those whose customer has not confirmed')
      .option('--unreached', 'only those whose reminder failed'),
    async ({ api, flags: { day, resource, unconfirmed, unreached }, showTable }) => {
      const rows = await api.list(
        `query ($first: Int, $after: String, $day: String, $from: DateTime, $resource: ID, $attendance: Attendance, $unreached: Boolean) {
          result: bookings(first: $first, after: $after, status: CONFIRMED, day: $day, from: $from, resource: $resource, attendance: $attendance, unreached: $unreached) {
            nodes { ${BOOKING} } ${PAGE_INFO} } }`,
        {
          day,
          from: day ? null : new Date().toISOString(),
          resource,
          attendance: unconfirmed ? 'UNKNOWN' : null,
          unreached,
        },
      );
      showTable(
        rows.sort((one, other) => one.starts_at.localeCompare(other.starts_at)),
        (row) => ({
          id: row.id,
          starts: when(row),
          name: row.name,
          service: row.service?.name,
          resource: row.resource.name,
          attendance: row.attendance.toLowerCase(),
          reminder: row.reminder?.status.toLowerCase(),
        }),
        'There are no such bookings.',
      );
    },
  );

  handle<{ service?: string; resource?: string; from?: string; to?: string; limit: number }>(
    subcommand(bookings, 'slots', 'List the earliest free times.', [
      'turno bookings slots --service limpieza',
    ])
      .option('--service <name>', 'where this service fits')
      .option('--resource <name>', "only this resource's")
      .option('--from <date>', 'the first day or time')
      .option('--to <date>', 'the last day')
      .option('--limit <number>', 'how many', wholeNumber, 20),
    async ({ api, flags: { service, resource, from, to, limit }, showTable }) => {
      const rows = await api.graphql(
        `query ($service: ID, $resource: ID, $from: String, $to: String, $limit: Int) {
          result: availableSlots(service: $service, resource: $resource, from: $from, to: $to, limit: $limit) {
            startsAt endsAt resource { name timezone } } }`,
        { service, resource, from, to, limit },
      );
      showTable(rows, (row) => ({ starts: when(row), resource: row.resource.name }), 'Nothing is free then.');
    },
  );

  handle<PlaceFlags & { name?: string; phone?: string; contact?: string; service?: string; notes?: string }>(
    withPlace(
      subcommand(bookings, 'add <start>', 'Book a time.', [
        'turno bookings add 2027-03-20T10:00 --name Lucía --phone "+52 55 1234 5678" --service limpieza',
      ]),
    )
      .option('--name <name>', 'who it is for')
      .option('--phone <number>', 'the number that is reminded')
      .option('--contact <contact>', 'in place of a phone')
      .option('--service <name>', 'what it is for')
      .option('--notes <text>', 'anything else to know'),
    async ({ api, flags, show }, startsAt) => {
      const { name, phone, contact, service, notes, resource, minutes, force } = flags;
      const booking = await api.graphql(
        `mutation ($input: BookingInput!) { result: createBooking(input: $input) { ${BOOKING} } }`,
        { input: { startsAt, name, phone, contact, service, notes, resource, minutes, force } },
      );
      show(booking, `Booked ${when(booking)} with ${booking.resource.name}, as ${booking.id}.`);
    },
  );

  handle<PlaceFlags & { notify?: boolean }>(
    withPlace(
      subcommand(bookings, 'move <booking> <start>', 'Move a booking.', [
        'turno bookings move $BOOKING_ID 2027-03-21T10:00 --notify',
      ]),
    ).option('--notify', 'tell the customer'),
    async ({ api, flags: { resource, minutes, force, notify }, show }, id, start) => {
      const booking = await api.graphql(
        `mutation ($id: ID!, $start: String!, $resource: ID, $minutes: Int, $force: Boolean, $notify: Boolean) {
          result: moveBooking(booking: $id, startsAt: $start, resource: $resource, minutes: $minutes, force: $force, notify: $notify) { ${BOOKING} } }`,
        { id, start, resource, minutes, force, notify },
      );
      show(booking, `Moved to ${when(booking)} with ${booking.resource.name}.`);
    },
  );

  handle<{ notify?: boolean }>(
    subcommand(bookings, 'cancel <booking>', 'Cancel a booking.', [
      'turno bookings cancel $BOOKING_ID --notify',
    ]).option('--notify', 'tell the customer'),
    async ({ api, flags: { notify }, show }, id) => {
      const booking = await api.graphql(
        `mutation ($id: ID!, $notify: Boolean) { result: cancelBooking(booking: $id, notify: $notify) { ${BOOKING} } }`,
        { id, notify },
      );
      show(booking, `Cancelled the booking of ${when(booking)}.`);
    },
  );

  handle<{ as: (typeof ATTENDANCES)[number] }>(
    subcommand(bookings, 'mark <booking>', 'Set whether the customer will come, or came.', [
      'turno bookings mark $BOOKING_ID --as no-show',
    ]).requiredOption('--as <attendance>', 'unknown, confirmed, attended or no-show', attendanceOf),
    async ({ api, flags, show }, id) => {
      const booking = await api.graphql(
        `mutation ($id: ID!, $attendance: Attendance) { result: updateBooking(booking: $id, input: { attendance: $attendance }) { ${BOOKING} } }`,
        { id, attendance: flags.as },
      );
      show(booking, `The booking of ${when(booking)} is marked ${booking.attendance.toLowerCase()}.`);
    },
  );
}
