import { expect, test } from 'vitest';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';
import {
  book,
  bookingsOf,
  business,
  CANCEL_BOOKING,
  day,
  order,
  resultIn,
  UPDATE_RESOURCE,
} from './setup.js';

const world = sharedWorld();
const ANA = { from: { id: 1, is_bot: false, first_name: 'Ana', language_code: 'es-MX' } };
const sql = (text, ...values) => world.gateway.sql(text, values);
const jobsOf = (id) => sql('select run_at from jobs where key = $1', id);
const dueAt = async (id) => (await jobsOf(id)).map(({ run_at }) => new Date(run_at).toISOString());

/** Also when its job is gone, as it is for a job that was already claimed. */
async function runReminder(id) {
  await sql(
    `insert into jobs (kind, key, tenant_id, run_at) select 'booking_reminder', id, tenant_id, now() from bookings where id = $1
     on conflict (kind, key) do update set run_at = now()`,
    id,
  );
  await eventually(async () => expect(await jobsOf(id)).toEqual([]));
}

/** A Spanish speaker who has booked on Telegram with an English-speaking agent. */
async function booked(resourceFields = {}) {
  const { admin, agent, resource } = await business(world, [resourceFields]);
  const bot = world.telegram.addBot();
  await admin.connect(agent, bot);
  const say = async (name, input) => {
    const before = bot.sent(1).length;
    await bot.post(bot.text(1, order(name, input), ANA));
    return resultIn((await textsSent(bot, 1, before + 1)).at(-1));
  };
  const { booking_id: id } = await say('create_booking', { starts_at: `${day(3)}T10:00` });
  /** A reply leaves after all that was queued before it. */
  const notices = async () => {
    await bot.post(bot.text(1, order('query_bookings', { to: '2000-01-01', limit: 'last' }), ANA));
    await eventually(() => expect(resultIn(bot.sent(1).at(-1).text).error).toContain('limit'));
    return bot.sent(1).flatMap(({ text }) => (text.includes(' ') ? [text] : []));
  };
  const remindBefore = (reminderMinutes) =>
    admin.graphql(UPDATE_RESOURCE, { ...resource, input: { reminderMinutes } });
  return { admin, bot, id, say, notices, remindBefore };
}

test("a reminder is due a day before, and arrives once, in the customer's language", async () => {
  const { admin, bot, id, notices, remindBefore } = await booked({ name: 'Box *2*' });
  expect(await dueAt(id)).toEqual([`${day(2)}T16:00:00.000Z`]);

  await runReminder(id);
  await textsSent(bot, 1, 2);
  await runReminder(id);
  await remindBefore(60);
  expect(await jobsOf(id)).toEqual([]);
  expect(await notices()).toEqual([
    expect.stringMatching(
      /^Recordatorio: tienes una reserva el \p{L}+ \d+ de \p{L}+ a las 10:00 \(Box \*2\*\)\.$/u,
    ),
  ]);
  expect(await bookingsOf(admin, 'name remindedAt')).toEqual([
    { name: 'Ana', remindedAt: expect.any(String) },
  ]);
});

test('there is none after a cancel, even from a job that was under way', async () => {
  const { id, say, notices } = await booked();
  await say('cancel_booking', { booking_id: id });
  expect(await jobsOf(id)).toEqual([]);
  await runReminder(id);
  expect(await notices()).toEqual([]);
});

test('there is none for a booking that has started meanwhile', async () => {
  const { id, notices } = await booked();
  await sql(`update bookings set starts_at = now(), ends_at = now() + interval '1 hour' where id = $1`, id);
  await runReminder(id);
  expect(await notices()).toEqual([]);
});

test('there is none for a booking that is made after its time', async () => {
  const { id, notices } = await booked({ reminderMinutes: 10 * 1440 });
  expect(await jobsOf(id)).toEqual([]);
  expect(await notices()).toEqual([]);
});

test("it follows the resource's setting", async () => {
  const { bot, id, remindBefore } = await booked({ reminderMinutes: null });
  expect(await dueAt(id)).toEqual([]);
  await remindBefore(120);
  await remindBefore(90);
  expect(await dueAt(id)).toEqual([`${day(3)}T14:30:00.000Z`]);
  await remindBefore(null);
  expect(await dueAt(id)).toEqual([]);
  await remindBefore(10 * 1440);
  expect((await textsSent(bot, 1, 2))[1]).toContain('Recordatorio');
});

test('staff book for a contact, who is told of a cancellation once, and whose erasure leaves no job', async () => {
  const { admin, id, say, notices } = await booked();
  const [{ contact }] = await bookingsOf(admin, 'contact { id }');
  const booking = await book(admin, `${day(4)}T10:00`, { contact: contact.id, name: null });
  expect(booking.name).toBe('Ana');
  expect(await dueAt(booking.id)).toEqual([`${day(3)}T16:00:00.000Z`]);
  expect((await say('query_bookings')).bookings).toHaveLength(2);

  for (const _ of [1, 2]) await admin.graphql(CANCEL_BOOKING, { ...booking, notify: true });
  expect(await notices()).toEqual([expect.stringMatching(/^Tu reserva para el .* quedó cancelada\.$/)]);
  const walkIn = await book(admin, `${day(4)}T10:00`);
  expect((await admin.graphqlError(CANCEL_BOOKING, { ...walkIn, notify: true })).message).toContain(
    'no chat',
  );
  expect(await bookingsOf(admin, 'id', 'status: CONFIRMED')).toEqual([{ id }, { id: walkIn.id }]);

  await admin.graphql('mutation ($id: ID!) { eraseContact(contact: $id) { runs } }', contact);
  expect(await jobsOf(id)).toEqual([]);
});
