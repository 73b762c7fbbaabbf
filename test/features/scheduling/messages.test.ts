import { describe, expect, test } from 'vitest';
import { cloudWorld, connect } from '../../channels/whatsapp-cloud/setup.js';
import { settled } from '../../support/audit.js';
import { eventually, textsSent } from '../../support/gateway.js';
import { holdLock } from '../../support/locks.js';
import { hasServers } from '../../support/storage.js';
import { connectWeb, Visitor } from '../../surfaces/web/visitor.js';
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
  order,
  resultIn,
  setDiary,
  timeOf,
  UPDATE_RESOURCE,
} from './setup.js';

const { world, setUp } = cloudWorld();
const sql = (text, ...values) => world.gateway.sql(text, values);
const at = (ahead, time) => `${day(ahead)}T${time}`;
const dueAt = async (id) =>
  (await sql('select run_at from jobs where key = $1', id)).map(({ run_at }) =>
    new Date(run_at).toISOString(),
  );
const makeDue = (id) => sql('update jobs set run_at = now() where key = $1', id);
const TRY_LATER = {
  error_code: 429,
  description: 'Too Many Requests: retry after 600',
  parameters: { retry_after: 600 },
};

const stuck = (admin) =>
  sql(
    `select conversation_id as id from outbox join outgoing using (conversation_id, source_id, position)
     where outbox.tenant_id = (select id from tenant_registry.tenants where slug = $1) and attempts > 0`,
    admin.tenant,
  );

/** Has the message that `act` causes wait for its channel, and gives what makes the channel return. */
async function behindFailingChannel({ admin, bot }, act) {
  bot.failNext('sendMessage', TRY_LATER);
  await act();
  await eventually(async () => expect(await stuck(admin)).toHaveLength(1));
  const [{ id }] = await stuck(admin);
  return () => sql('update outbox set next_attempt_at = now() where conversation_id = $1', id);
}

/** Quiet hours that began an hour ago in the resources' zone, and end in two. */
const quietNow = () => {
  const clock = (hours) => timeOf(new Date(Date.now() + hours * 3_600_000).toISOString());
  return { from: clock(-1), to: clock(2) };
};

/** A business on Telegram, and customers with the ids 1, 2 and so on, who have each said hello. */
async function onTelegram(count, resourceFields = {}, agentFields = {}) {
  const rules = [{ type: 'exact', pattern: 'hello', response: 'Hi' }];
  const { admin, agent } = await business(world, [resourceFields], { rules, ...agentFields });
  const bot = world.telegram.addBot();
  await admin.connect(agent, bot);
  const customers = [];
  for (let chat = 1; chat <= count; chat++) {
    const gets = async (act) => {
      const before = bot.sent(chat).length;
      await act();
      await textsSent(bot, chat, before + 1);
      return bot.sent(chat)[before];
    };
    const send = (update) => gets(() => bot.post(update));
    await send(bot.text(chat, 'hello'));
    const { nodes } = (await admin.graphql('{ contacts { nodes { id } } }')).contacts;
    customers.push({
      contact: nodes[0].id,
      gets,
      count: () => bot.sent(chat).length,
      press: (label, on?) => send(bot.press(chat, label, { on })),
      call: async (name, input) => resultIn((await send(bot.text(chat, order(name, input)))).text),
    });
  }
  return { admin, bot, customers };
}

describe('reminders', () => {
  test('what reception books by phone is reminded with a template that names each child, and is confirmed by its button', async () => {
    const buttons = ['Confirmar', 'Cambiar', 'Cancelar'].map((text) => ({ type: 'QUICK_REPLY', text }));
    const body = 'Recordatorio para {{1}}: {{2}} el {{3}} a las {{4}}, con {{5}}. ¿Vienes?';
    const components = [
      { type: 'BODY', text: body },
      { type: 'BUTTONS', buttons },
    ];
    const templates = [{ name: 'recordatorio', language: 'es_MX', components }];
    // Its agent has no booking tools.
    const { admin, number, ana, sent } = await setUp({ language: 'es' }, {}, { templates });
    await addResource(admin);
    await addService(admin);
    const template = { name: 'recordatorio', language: 'es_MX' };
    const text = '{{service}} el {{date}} a las {{time}}.';
    await setDiary(admin, { wordings: [{ kind: 'REMINDER', language: 'ES', text, template }] });
    ana.phone = '34612345678';
    const [lucia, mateo] = [
      await book(admin, at(3, '10:00'), { phone: '+34 612 34 56 78', name: 'Lucía', service: 'limpieza' }),
      await book(admin, at(3, '11:00'), { phone: '+34612345678', name: 'Mateo', service: 'limpieza' }),
    ];

    await makeDue(lucia.id);
    const [first] = await sent(1);
    expect(first).toMatchObject({
      kind: 'template',
      text: expect.stringMatching(/^Lucía \| Limpieza \| .* \| 10:00 \| Dra. Ana López$/),
    });
    await number.post(number.press(ana, 0, first));
    expect((await sent(2))[1].text).toMatch(/^Gracias por confirmar.*Es para Lucía\.$/);

    // The press has opened the window, so the tenant's own words go.
    await makeDue(mateo.id);
    expect((await sent(3))[2].text).toMatch(/^Limpieza el .* a las 11:00\. Es para Mateo\.$/);
    expect(await bookingsOf(admin, 'name', 'attendance: UNKNOWN')).toEqual([{ name: 'Mateo' }]);
    expect((await admin.graphql('{ contacts { totalCount } }')).contacts.totalCount).toBe(1);
  });

  test('staff see who could not be reached: by a number that is not on WhatsApp, or by no channel', async () => {
    const { admin, ana, say, sent } = await setUp({ fallback_mode: 'message' });
    const alone = await world.root.newTenant();
    ana.phone = '34612345678';
    await say('hello');
    await sent(1);
    const made = [];
    for (const client of [admin, alone]) {
      await addResource(client);
      made.push(await book(client, at(3, '10:00'), { phone: '+34699000111', name: 'Lost' }));
    }
    made.push(await book(admin, at(3, '11:00'), { phone: `+${ana.phone}`, name: 'Ana' }));
    for (const { id } of made) await makeDue(id);

    await sent(2);
    for (const client of [admin, alone]) {
      await eventually(async () =>
        expect(await bookingsOf(client, 'name reminder { status reason }', 'unreached: true')).toEqual([
          { name: 'Lost', reminder: { status: 'FAILED', reason: expect.any(String) } },
        ]),
      );
    }
  });

  test('a web visitor is reminded on WhatsApp once they have a phone, and is unreached until then', async () => {
    const components = [{ type: 'BODY', text: 'A booking for {{1}} is near.' }];
    const templates = [{ name: 'near', language: 'en', components }];
    const rules = [{ type: 'exact', pattern: 'hello', response: 'Hi' }];
    const { admin, agent, ana, sent } = await setUp({ rules }, {}, { templates });
    const template = { name: 'near', language: 'en', parameters: ['{{name}}'] };
    await setDiary(admin, { wordings: [{ kind: 'REMINDER', language: 'EN', template }] });
    await addResource(admin, { extraReminderMinutes: [120] });
    const visitor = await Visitor.arrive(world.gateway, (await connectWeb(admin, agent)).path);
    const page = await visitor.listen();
    await visitor.say('hello');
    await page.shows(['hello', 'Hi']);
    const [contact] = (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes;
    const { id } = await book(admin, at(3, '10:00'), { contact: contact.id, name: 'Ana' });
    const unreached = () => bookingsOf(admin, 'reminder { reason }', 'unreached: true');

    await makeDue(id);
    await page.shows(['hello', 'Hi', expect.stringContaining('Reminder')]);
    expect(await unreached()).toEqual([{ reminder: { reason: expect.stringContaining('web chat') } }]);

    ana.phone = '34612345678';
    await admin.graphql(
      `mutation { updateContact(contact: "${contact.id}", input: { phone: "+${ana.phone}" }) { id } }`,
    );
    await eventually(async () => expect(await dueAt(id)).toEqual([`${day(3)}T14:00:00.000Z`]));
    await makeDue(id);
    expect(await sent(1)).toMatchObject([{ kind: 'template', text: 'Ana' }]);
    expect(await unreached()).toEqual([]);
  });

  test('a contact with no phone or chat is unreached, whether staff or the run call booked', async () => {
    const { admin, call } = await business(world);
    const card = (await admin.graphql('mutation { createContact(input: { name: "Eva" }) { id } }'))
      .createContact;
    await makeDue((await book(admin, at(3, '10:00'), { contact: card.id })).id);
    await makeDue((await call('create_booking', { starts_at: at(3, '11:00') })).booking_id);
    const failed = { reminder: { status: 'FAILED', reason: expect.stringContaining('no phone or chat') } };
    await eventually(async () =>
      expect(await bookingsOf(admin, 'reminder { status reason }', 'unreached: true')).toEqual([
        failed,
        failed,
      ]),
    );
  });

  test('one that failed cannot be sent again once its booking has moved', async () => {
    const { admin, bot, customers } = await onTelegram(1);
    const { id } = await book(admin, at(3, '10:00'), { contact: customers[0].contact });
    bot.failNext('sendMessage', { error_code: 400, description: 'Bad Request: chat not found' });
    await makeDue(id);
    const failed = () =>
      sql(`select source_id from outgoing where about ->> 'id' = $1 and status = 'failed'`, id);
    await eventually(async () => expect(await failed()).toHaveLength(1));
    const [{ source_id }] = await failed();
    await admin.graphql(MOVE_BOOKING, { id, startsAt: at(4, '10:00'), notify: false });
    const refusal = await admin.graphqlError(`mutation { retryDelivery(delivery: "${source_id}") { id } }`);
    expect(refusal.message).toContain('out of date');
  });

  test('of two numbers, that of the agent that takes bookings writes first', async () => {
    const { admin } = await setUp();
    const components = [{ type: 'BODY', text: 'A booking for {{1}} is near.' }];
    const number = world.meta.addNumber({ templates: [{ name: 'near', language: 'en', components }] });
    const template = { name: 'near', language: 'en', parameters: ['{{name}}'] };
    await setDiary(admin, { wordings: [{ kind: 'REMINDER', language: 'EN', template }] });
    await connect(admin, await admin.createAgent({ schedules_enabled: true }), number);
    const eva = number.person({ phone: '34612345678' });
    await addResource(admin);
    await makeDue((await book(admin, at(3, '10:00'), { phone: `+${eva.phone}`, name: 'Eva' })).id);
    await eventually(() => expect(number.sent(eva)).toMatchObject([{ kind: 'template', text: 'Eva' }]));
  });

  test('three come one after another, follow a move, and a queued one is withdrawn', async () => {
    const { admin, bot, customers } = await onTelegram(1, { extraReminderMinutes: [120, 2880] });
    const [{ contact, gets, count }] = customers;
    const { id } = await book(admin, at(5, '10:00'), { contact, name: null });
    for (const due of [`${day(3)}T16:00`, `${day(4)}T16:00`, `${day(5)}T14:00`]) {
      expect(await dueAt(id)).toEqual([`${due}:00.000Z`]);
      expect((await gets(() => makeDue(id))).buttons).toEqual(['Confirm', 'Move', 'Cancel']);
    }
    await eventually(async () => expect(await dueAt(id)).toEqual([]));

    const told = await gets(() =>
      admin.graphql(MOVE_BOOKING, { id, startsAt: at(8, '10:00'), notify: true }),
    );
    expect(told.text).toContain('has been moved');
    const changes = [
      () => admin.graphql(MOVE_BOOKING, { id, startsAt: at(8, '12:00') }),
      () => admin.graphql(CANCEL_BOOKING, { id }),
    ];
    expect(await dueAt(id)).toEqual([`${day(6)}T16:00:00.000Z`]);
    for (const change of changes) {
      await behindFailingChannel({ admin, bot }, () => makeDue(id));
      await change();
      expect(await stuck(admin)).toEqual([]);
    }
    expect([count(), await dueAt(id)]).toEqual([5, []]);
  });

  test('one that comes due in the quiet hours waits for their end', async () => {
    const { admin, customers } = await onTelegram(1);
    const { id } = await book(admin, at(5, '10:00'), { contact: customers[0].contact });
    const quietHours = quietNow();
    await setDiary(admin, { quietHours });
    await makeDue(id);
    await eventually(async () => expect((await dueAt(id)).map(timeOf)).toEqual([quietHours.to]));
    expect(await bookingsOf(admin, 'remindedAt')).toEqual([{ remindedAt: null }]);
    const wordings = [{ kind: 'REMINDER', language: 'ES', text: 'Hola {{nombre}}' }];
    await expect(setDiary(admin, { wordings })).rejects.toThrow('can hold only {{name}}');
  });

  test('one behind a failing channel leaves neither in the quiet hours nor once the booking has started', async () => {
    const clinic = await onTelegram(1);
    const { admin, bot } = clinic;
    const [{ contact, gets, count }] = clinic.customers;
    const { id } = await book(admin, at(5, '10:00'), { contact });
    const quietHours = quietNow();
    let channelReturns = await behindFailingChannel(clinic, () => makeDue(id));
    await setDiary(admin, { quietHours });
    await channelReturns();
    await eventually(async () => expect((await dueAt(id)).map(timeOf)).toEqual([quietHours.to]));
    expect((await gets(() => bot.post(bot.text(1, 'hello')))).text).toBe('Hi');

    await setDiary(admin, { quietHours: null });
    channelReturns = await behindFailingChannel(clinic, () => makeDue(id));
    await sql(`update bookings set starts_at = now(), ends_at = now() + interval '1 hour' where id = $1`, id);
    await channelReturns();
    await eventually(async () =>
      expect(await bookingsOf(admin, 'reminder { status reason }')).toEqual([
        { reminder: { status: 'FAILED', reason: expect.stringContaining('has started') } },
      ]),
    );
    expect(count()).toBe(2);
  });

  test('a contact who had no chat when reception booked is reminded after a merge', async () => {
    const { admin, customers } = await onTelegram(1, { extraReminderMinutes: [120] });
    const [{ contact, gets }] = customers;
    const card = (await admin.graphql('mutation { createContact(input: { name: "Eva" }) { id } }'))
      .createContact;
    const { id } = await book(admin, at(5, '10:00'), { contact: card.id });
    await makeDue(id);
    await eventually(async () => expect(await dueAt(id)).toEqual([`${day(5)}T14:00:00.000Z`]));
    expect(await bookingsOf(admin, 'reminder { status }')).toEqual([{ reminder: null }]);
    await admin.graphql(`mutation { mergeContacts(keep: "${card.id}", merge: "${contact}") { id } }`);
    expect((await gets(() => makeDue(id))).buttons).toContain('Confirm');
  });

  test('with no booking node, Move offers times, Cancel asks first, and past the cut-off a person is fetched', async () => {
    const { admin, customers } = await onTelegram(1, {}, { handoff_enabled: true });
    const [{ contact, gets, press }] = customers;
    const { id } = await book(admin, at(3, '10:00'), { contact, name: null });
    const remind = () => gets(() => makeDue(id));

    await remind();
    let { buttons } = await press('Move');
    for (const _ of [1, 2, 3]) ({ buttons } = await press('Later times'));
    expect((await press(buttons[0])).text).toContain('has been moved');
    expect(await bookingsOf(admin, 'id history { action }')).toMatchObject([
      { id, history: [{}, { action: 'REMINDED' }, { action: 'MOVED' }] },
    ]);

    await remind();
    expect((await press('Cancel')).buttons).toEqual(['Yes, cancel it', 'Keep it']);
    expect(await bookingsOf(admin, 'status')).toEqual([{ status: 'CONFIRMED' }]);
    expect((await press('Yes, cancel it')).text).toContain('has been cancelled');

    const late = await book(admin, at(3, '11:00'), { contact });
    await setDiary(admin, { cutoffMinutes: 10 * 1440 });
    await gets(() => makeDue(late.id));
    expect((await press('Cancel')).text).toContain('too late');
    expect(
      (await admin.graphql('{ conversations(handedOff: true) { totalCount } }')).conversations.totalCount,
    ).toBe(1);
  });
});

describe('the waiting list', () => {
  const waitlist = async (admin) =>
    (await admin.graphql('{ waitlist { nodes { id offer { startsAt } } } }')).waitlist.nodes.reverse();
  const offerJobs = ({ tenant }) =>
    sql(
      `select from jobs join tenant_registry.tenants t on t.id = tenant_id where kind = 'waitlist_offer' and slug = $1`,
      tenant,
    );

  test('a freed time goes to those who wait for it in order, is held for each, and only one gets it', async () => {
    const { admin, bot, customers } = await onTelegram(5, {
      exceptions: [{ from: day(3), hours: [{ from: '10:00', to: '11:00' }] }],
    });
    const [afternoons, declines, silent, takes, last] = customers;
    const taken = await book(admin, at(3, '10:00'));
    await afternoons.call('join_waitlist', { from: day(3), to: day(3), after: '15:00' });
    const wish = { from: day(3), to: day(3) };
    const place = await declines.call('join_waitlist', wish);
    for (const customer of [silent, takes, last]) await customer.call('join_waitlist', wish);
    expect(await declines.call('join_waitlist', wish)).toEqual(place);

    const offer = await declines.gets(() => admin.graphql(CANCEL_BOOKING, taken));
    expect(offer).toMatchObject({
      text: expect.stringContaining('10:00 AM'),
      buttons: ['Book it', 'No, thanks'],
    });
    expect(await freeTimes(admin, day(3))).toEqual([]);
    expect((await last.call('create_booking', { starts_at: at(3, '10:00') })).error).toContain(
      'already taken',
    );

    await silent.gets(() => declines.press('No, thanks'));
    await takes.gets(() =>
      sql(`with lapsed as (update waitlist_offers set expires_at = now() where expires_at > now() returning job_key)
           update jobs set run_at = now() where key in (select job_key from lapsed)`),
    );
    expect((await silent.press('Book it')).text).toContain('no longer free');
    const held = bot.messages(4).at(-1);
    for (const _ of [1, 2]) expect((await takes.press('Book it', held)).text).toContain('is confirmed');

    expect(await bookingsOf(admin, 'contact { id }', 'status: CONFIRMED')).toEqual([
      { contact: { id: takes.contact } },
    ]);
    await eventually(async () =>
      expect(await sql(`select from jobs where kind = 'waitlist_offer'`)).toEqual([]),
    );
    await settled(world.gateway);
    expect((await waitlist(admin)).map(({ offer }) => offer)).toEqual([null, null, null, null]);
    expect([afternoons.count(), last.count()]).toEqual([2, 3]);
  });

  test('a long time that a move frees serves two short ones, after the quiet hours, and an erasure passes a hold on', async () => {
    const { admin, customers } = await onTelegram(3, {
      exceptions: [{ from: day(3), hours: [{ from: '10:00', to: '11:00' }] }],
    });
    await addService(admin);
    const { id } = await book(admin, at(3, '10:00'));
    for (const { contact } of customers) {
      const input = { contact, service: 'limpieza', from: day(3), to: day(3) };
      await admin.graphql('mutation ($input: WaitlistInput!) { addToWaitlist(input: $input) { id } }', {
        input,
      });
    }
    const offered = async () => (await waitlist(admin)).map(({ offer }) => offer && timeOf(offer.startsAt));
    const quietHours = quietNow();
    await setDiary(admin, { quietHours });
    await admin.graphql(MOVE_BOOKING, { id, startsAt: at(4, '10:00') });
    const [{ key }] = await sql(`select key from jobs where kind = 'waitlist_offer'`);
    await eventually(async () => expect((await dueAt(key)).map(timeOf)).toEqual([quietHours.to]));
    expect(await offered()).toEqual([null, null, null]);

    await setDiary(admin, { quietHours: null });
    await eventually(async () => expect(await offered()).toEqual(['10:00', '10:30', null]));
    const { contact } = customers[0];
    const { exportContact } = await admin.graphql(
      'query ($contact: ID!) { exportContact(contact: $contact) }',
      { contact },
    );
    expect(exportContact.waitlist).toHaveLength(1);
    await admin.graphql('mutation ($contact: ID!) { eraseContact(contact: $contact) { runs } }', { contact });
    await eventually(async () => expect(await offered()).toEqual(['10:30', '10:00']));
  });

  test('a place follows a merge, and its offer behind a failing channel is made anew after the quiet hours', async () => {
    const clinic = await onTelegram(2, {
      exceptions: [{ from: day(3), hours: [{ from: '10:00', to: '11:00' }] }],
    });
    const { admin } = clinic;
    const [first, second] = clinic.customers;
    const taken = await book(admin, at(3, '10:00'));
    for (const customer of [first, second])
      await customer.call('join_waitlist', { from: day(3), to: day(3) });
    const card = (await admin.graphql('mutation { createContact(input: { name: "Eva" }) { id } }'))
      .createContact;
    await admin.graphql(`mutation { mergeContacts(keep: "${card.id}", merge: "${first.contact}") { id } }`);

    const channelReturns = await behindFailingChannel(clinic, () => admin.graphql(CANCEL_BOOKING, taken));
    await setDiary(admin, { quietHours: quietNow() });
    await channelReturns();
    await eventually(async () => expect(await freeTimes(admin, day(3))).toEqual(['10:00']));
    expect([first.count(), await stuck(admin)]).toEqual([2, []]);

    await first.gets(() => setDiary(admin, { quietHours: null }));
    await first.press('Book it');
    expect(await bookingsOf(admin, 'contact { id }', 'status: CONFIRMED')).toEqual([{ contact: card }]);
    expect(second.count()).toBe(2);
  });

  test('a booking of any service ends a wait that names none, and leaves a wait for another service', async () => {
    const { admin, customers } = await onTelegram(1);
    const [{ call }] = customers;
    await addService(admin);
    await addService(admin, { name: 'Implante' });
    const wish = { from: day(3), to: day(3) };
    await call('join_waitlist', wish);
    const { waitlist_id: id } = await call('join_waitlist', { ...wish, service: 'implante' });

    await call('create_booking', { service: 'limpieza', starts_at: at(4, '10:00') });
    expect(await waitlist(admin)).toHaveLength(2);
    await call('create_booking', { service: 'limpieza', starts_at: at(3, '10:00') });
    expect(await waitlist(admin)).toEqual([{ id, offer: null }]);
  });

  test('wider hours bring one offer, for the first day that they open', async () => {
    const {
      admin,
      customers: [evenings],
    } = await onTelegram(1);
    await evenings.call('join_waitlist', { from: day(3), after: '17:00' });
    const widen = (hours) => admin.graphql(UPDATE_RESOURCE, { id: 'Dra. Ana López', input: { hours } });
    expect((await evenings.gets(() => widen(daily('09:00', '18:00')))).text).toContain('5:00 PM');
    const [{ offer }] = await waitlist(admin);
    expect(new Date(offer.startsAt)).toEqual(new Date(`${at(3, '17:00')}-06:00`));

    await evenings.press('No, thanks');
    await widen(daily('10:00', '18:00'));
    await eventually(async () => expect(await offerJobs(admin)).toEqual([]));
    expect(evenings.count()).toBe(4);
  });

  test.skipIf(!hasServers)(
    'its job holds nothing while it waits for a contact who is being merged',
    async () => {
      const { admin, customers } = await onTelegram(2, {
        exceptions: [{ from: day(3), hours: [{ from: '10:00', to: '11:00' }] }],
      });
      await addService(admin);
      const taken = await book(admin, at(3, '10:00'));
      for (const customer of customers)
        await customer.call('join_waitlist', { service: 'limpieza', from: day(3), to: day(3) });
      const [first, second] = customers.map(({ contact }) => contact);
      const release = await holdLock(world, `select from contacts where id = '${second}' for update`);
      await admin.graphql(CANCEL_BOOKING, taken);
      const blocked = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
      await eventually(async () => expect(await sql(blocked)).toHaveLength(1));
      // A merge goes on to its contacts' conversations, which it would deadlock on if the job had one.
      const chats = `select from conversations where id in (select conversation_id from messages where contact_id = $1)`;
      expect(await sql(`${chats} for update nowait`, first)).toHaveLength(1);
      await customers[1].gets(release);
    },
  );

  test('takes nobody who cannot be told, and can be switched off', async () => {
    const { admin, call } = await business(world);
    expect((await call('join_waitlist')).error).toContain('could not be told');
    expect((await call('join_waitlist', { to: day(-2) })).error).toContain('these days are over');
    await setDiary(admin, { offerMinutes: null });
    expect((await call('join_waitlist')).error).toContain('no such tool');
  });
});
