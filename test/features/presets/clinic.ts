import { expect } from 'vitest';
import { eventually } from '../../support/gateway.js';
import { addResource, book, bookingsOf, WEEK } from '../scheduling/setup.js';
import { INSTALL } from './setup.js';

export const DENTISTS = ['Dra. Ana López', 'Dr. Martín Ruiz'];
const SERVICES = [
  { name: 'Consulta', minutes: 30, price: 40, aliases: ['check-up'] },
  { name: 'Limpieza', minutes: 30, price: 55, aliases: ['cleaning'] },
  { name: 'Blanqueamiento', minutes: 60, price: 200, aliases: ['whitening'] },
];
const HOURS = WEEK.slice(0, 5).flatMap((weekday) => [
  { weekday, from: '09:00', to: '13:00' },
  { weekday, from: '15:00', to: '19:00' },
]);
const DAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];

/** The clinic preset with two dentists and three services, behind a Telegram bot. */
export async function dentalClinic(world, { language = 'es', timezone = 'America/Mexico_City' } = {}) {
  const admin = await world.root.newTenant();
  const { agent } = (await admin.graphql(INSTALL, { preset: 'clinica', language, timezone })).installPreset;
  // Each message here waits for its answer, so there is no burst to wait for.
  await admin.rest('PATCH', `/v1/agents/${agent.id}`, { burst_window_ms: 0, publish: true });
  for (const name of DENTISTS)
    await addResource(admin, {
      name,
      timezone,
      hours: HOURS,
      slotMinutes: 30,
      noticeMinutes: 0,
      reminderMinutes: 1,
    });
  for (const input of SERVICES)
    await admin.graphql('mutation ($input: ServiceInput!) { createService(input: $input) { id } }', {
      input,
    });
  const bot = world.telegram.addBot();
  const channel = await admin.connect(agent, bot);
  const sql = (text, ...values) => world.gateway.sql(text, values);
  const local = (instant) => new Date(instant).toLocaleString('sv-SE', { timeZone: timezone });
  const today = Date.parse(local(Date.now()).slice(0, 10));
  /** The date of the next such weekday after today. */
  const dateOf = (day) =>
    new Date(today + (((DAYS.indexOf(day) - new Date(today).getUTCDay() + 6) % 7) + 1) * 86_400_000)
      .toISOString()
      .slice(0, 10);
  const settled = () =>
    eventually(async () =>
      expect(
        await sql(
          `select from inbox join conversations on id = conversation_id where agent_id = $1
           union all select from outgoing where channel_id = $2 and status = 'queued'`,
          agent.id,
          channel.id,
        ),
      ).toEqual([]),
    );
  const reserve = ({ day, time, resource = DENTISTS[0], service = 'Consulta', name = 'Walk-in' }, contact?) =>
    book(admin, `${dateOf(day)}T${time}`, { resource, service, name, contact });

  let chats = 0;
  /** A new customer, whose Telegram name is no use to a receptionist unless one is given. */
  function patient(first_name = '🙂') {
    const chat = ++chats;
    const from = { id: chat, is_bot: false, first_name };
    const heard = async (act) => {
      const before = bot.sent(chat).length;
      await act();
      await settled();
      const replies = bot.sent(chat).slice(before);
      return { text: replies.map(({ text }) => text).join('\n\n'), buttons: replies.at(-1)?.buttons ?? [] };
    };
    const contact = async () =>
      (
        await sql(
          'select contact_id as id from identities join agents using (tenant_id) where agents.id = $1 and sender = $2',
          agent.id,
          String(chat),
        )
      )[0].id;
    const say = async (...texts) => {
      let last;
      for (const text of texts) last = await heard(() => bot.post(bot.text(chat, text, { from })));
      return last;
    };
    return {
      say,
      contact,
      /** Takes a button as it is now, to be pressed then or later. */
      button(label) {
        const on = bot.messages(chat).at(-1);
        return () => heard(() => bot.post(bot.press(chat, label, { from, on })));
      },
      /** A booking that staff made for them. */
      async has(booking) {
        if (bot.sent(chat).length === 0) await say('/start');
        return (await reserve({ name: 'Eva Gil', ...booking }, await contact())).id;
      },
      remind: (id) =>
        heard(async () => {
          await sql('update jobs set run_at = now() where key = $1', id);
          await eventually(async () => expect(await sql('select from jobs where key = $1', id)).toEqual([]));
        }),
      /** Their bookings that stand, soonest first. */
      async diary() {
        const fields = 'startsAt status name notes attendance resource { name } service { name }';
        const all = await bookingsOf(admin, fields, `contact: "${await contact()}"`);
        return all
          .filter(({ status }) => status === 'CONFIRMED')
          .map(({ startsAt, resource, service, ...rest }) => {
            const [date, time] = local(startsAt).split(' ');
            return { ...rest, date, time: time.slice(0, 5), resource: resource.name, service: service?.name };
          })
          .sort((a, b) => `${a.date}${a.time}`.localeCompare(`${b.date}${b.time}`));
      },
      async withPerson() {
        const waiting =
          'select from conversations where agent_id = $1 and external_ref = $2 and handoff_until > now()';
        return (await sql(waiting, agent.id, String(chat))).length > 0;
      },
    };
  }
  return { admin, agent, bot, dateOf, reserve, patient, settled };
}
