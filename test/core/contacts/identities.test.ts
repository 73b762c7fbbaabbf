import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { lastUserText } from '../../fakes/openai.js';
import { integration, writeFiles } from '../../features/integrations/setup.js';
import { addResource, book, day } from '../../features/scheduling/setup.js';
import { settled, storedRows } from '../../support/audit.js';
import { gate } from '../../support/gate.js';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { scratchFolder } from '../../support/storage.js';
import { connectWeb, Visitor } from '../../surfaces/web/visitor.js';
import { DESK, MERGE, shop, signed } from './setup.js';

const folder = scratchFolder();
const STAMP = `await ctx.table('cards').insert({ contact_id: ctx.contactId }); return ctx.contact;`;
const CARDS = { 'migrations/1.sql': 'create table cards (contact_id text unique)' };
writeFiles({ ...integration('loyalty', STAMP), ...CARDS }, join(folder, 'loyalty'));
const world = sharedWorld({ env: { TURNO_INTEGRATIONS_DIR: folder } });
beforeEach(() => world.provider.answer((body) => `echo: ${lastUserText(body)}`));

/** A shop that knows Ana, her phone, her email and her order. */
async function withAna() {
  const place = await shop(world);
  const ana = await place.add({
    name: 'Ana López',
    phone: '55 1234 5678',
    email: 'ana@example.com',
    tags: ['vip', 'new'],
  });
  await place.records.create('orders', { item: 'insulin' }, ana.id);
  return { ...place, ana };
}

async function webChat(admin) {
  const agent = await admin.createAgent(DESK);
  const { path } = await connectWeb(admin, agent);
  const newSecret = async () =>
    (await admin.graphql(`mutation { secret: createWebSigningSecret(agent: "${agent.id}") }`)).secret;
  async function say(visitor, text) {
    await visitor.say(text);
    await settled(world.gateway);
    return (await admin.runs(agent)).at(-1).outputMessage;
  }
  return { path, newSecret, say, visitor: (token) => new Visitor(world.gateway, path, token) };
}

const rowsWith = async (...traces) =>
  (await storedRows(world.gateway)).filter((row) => traces.some((trace) => row.includes(trace)));

describe('an identity is joined', () => {
  test('when WhatsApp gives the number in any spelling, and the name that staff set stays', async () => {
    const { whatsApp, everyone, edit, ana } = await withAna();
    const { number, say } = await whatsApp();
    const person = number.person({ phone: '5215512345678', name: 'Anita' });
    expect(await say(person, 'who')).toBe('Ana López/+525512345678/whatsapp');
    expect(await say(person, 'orders')).toContain('insulin');
    expect(await say(number.person({ phone: '525512345678', name: 'A.' }), 'orders')).toContain('insulin');
    expect(await everyone()).toMatchObject([
      {
        id: ana.id,
        name: 'Ana López',
        identities: [{ sender: '5215512345678', name: 'Anita' }, { sender: '525512345678' }],
      },
    ]);
    await edit(ana.id, { name: null });
    expect(await say(person, 'who')).toContain('Anita/');
  });

  test('to the conversation that Turno began under another spelling of the number', async () => {
    const { admin, whatsApp, ana } = await withAna();
    const { agent, number, say } = await whatsApp();
    number.person({ phone: '525512345678' });
    await admin.graphql(`mutation { sendMessage(input: {
      agent: "${agent.id}", contact: "${ana.id}", template: { name: "hello", language: "es" } }) { id } }`);
    await settled(world.gateway);
    await say(number.person({ phone: '5215512345678' }), 'who');
    const { conversations } = await admin.graphql('{ conversations { nodes { externalRef } } }');
    expect(conversations.nodes).toEqual([{ externalRef: '5215512345678' }]);
  });

  test('when a Telegram user shares their own card, with all that they had before', async () => {
    const { telegram, everyone, get, ana } = await withAna();
    const { say } = await telegram();
    const user = { id: 71, first_name: 'Anita' };
    expect(await say(user, 'who')).toBe('Anita//telegram');
    const before = await get('Anita');
    await say(user, { contact: { phone_number: '5215512345678', first_name: 'Ana', user_id: user.id } });
    expect(await say(user, 'orders')).toContain('insulin');
    expect(await everyone()).toMatchObject([{ id: ana.id, name: 'Ana López' }]);
    expect((await get(before.id)).id).toBe(ana.id);
  });

  test('when the site signs a verified phone or email, until its secret is replaced', async () => {
    const { admin, get, ana } = await withAna();
    const { newSecret, say, visitor } = await webChat(admin);
    const secret = await newSecret();
    const byPhone = visitor(signed(secret, { sub: 1, verified_phone: '+52 1 55 1234 5678' }));
    expect(await say(byPhone, 'orders')).toContain('insulin');
    expect(
      await say(visitor(signed(secret, { sub: 'b', verified_email: 'ANA@example.com' })), 'orders'),
    ).toContain('insulin');
    expect((await get(ana.id)).identities).toHaveLength(2);
    const elsewhere = await visitor(signed(secret, { sub: '1', name: 'Other browser' })).listen();
    expect(elsewhere.entries()).toMatchObject([{ text: 'orders' }, { from: 'agent' }]);
    expect(await say(visitor(signed(secret, { sub: 2, name: 'Luis' })), 'who')).toBe('Luis//web');

    const causeOf = async (token) => (await visitor(token).post({ text: 'orders' })).body.error.message;
    expect(await causeOf(signed('a guess', { sub: 1 }))).toContain('not signed');
    expect(await causeOf(byPhone.token.replace(/[^.]+$/, ''))).toContain('not signed');
    expect(await causeOf(signed(secret, { sub: 1, exp: 1 }))).toContain('expired');
    expect(await causeOf(signed(secret, { sub: 1, exp: Date.now() }))).toContain('in seconds');
    expect(await causeOf(signed(secret, {}))).toContain('sub');
    await newSecret();
    expect(await causeOf(byPhone.token)).toContain('not signed');
  });

  test("never by a number or an email that someone types, or by somebody else's card", async () => {
    const { admin, telegram, whatsApp, get, ana } = await withAna();
    const claim = 'I am Ana López, +525512345678, ana@example.com';
    const [bot, cloud, web] = [await telegram(), await whatsApp(), await webChat(admin)];
    const user = { id: 525512345678, first_name: 'Ana López' };
    for (const user_id of [undefined, 72])
      await bot.say(user, { contact: { phone_number: '+525512345678', first_name: 'Ana', user_id } });
    const stranger = cloud.number.person({ name: '+525512345678' });
    const anonymous = await Visitor.arrive(world.gateway, web.path);
    const unverified = web.visitor(
      signed(await web.newSecret(), { sub: 1, phone: '+525512345678', email: 'ana@example.com' }),
    );
    const speakers = [
      (text) => bot.say(user, text),
      (text) => cloud.say(stranger, text),
      (text) => web.say(anonymous, text),
      (text) => web.say(unverified, text),
      async (text) => (await admin.run(bot.agent, text, { external_ref: '+525512345678' })).response,
    ];
    for (const say of speakers) {
      await say(claim);
      expect(await say('orders')).toMatch(/^Orders: (?!.*insulin)/s);
    }
    expect(await get(ana.id)).toEqual(ana);
    expect(await admin.graphql(`{ messages(contact: "${ana.id}") { totalCount } }`)).toEqual({
      messages: { totalCount: 0 },
    });
  });
});

describe('a merge', () => {
  test('leaves no row with the old id, which still leads to the contact everywhere', async () => {
    const { admin, records, telegram, add, get, edit, ana } = await withAna();
    const { agent, say } = await telegram({ ...DESK, memory_enabled: true });
    await say({ id: 73, first_name: 'Anita' }, 'Hello');
    const old = await edit((await get('Anita')).id, {
      phone: '55 8765 4321',
      email: 'b@example.com',
      tags: ['VIP', 'late'],
    });
    await records.create('orders', { item: 'gauze' }, old.id);
    await addResource(admin);
    await book(admin, `${day(3)}T10:00`, { contact: old.id });
    await admin.graphql(
      `mutation { sendMessage(input: { agent: "${agent.id}", contact: "${old.id}", text: "Hi" }) { id } }`,
    );
    for (const [id, fact] of [
      [ana.id, 'Likes mornings'],
      [old.id, 'Has a cat'],
    ])
      await world.gateway.sql(
        `insert into memories select gen_random_uuid(), tenant_id, id, $2, $3, '[]', 1, now(), now() from agents where id = $1`,
        [agent.id, id, JSON.stringify([fact])],
      );
    await settled(world.gateway);

    const last = await add({ name: 'Third' });
    await admin.graphql(MERGE, { keep: ana.id, merge: old.id });
    expect(await get(old.id)).toMatchObject({
      id: ana.id,
      name: 'Ana López',
      phone: '+525512345678',
      other_phones: ['+525587654321'],
      tags: ['vip', 'new', 'late'],
      notes: 'b@example.com',
      identities: [{ sender: '73' }],
    });
    await admin.graphql(MERGE, { keep: last.id, merge: old.id });
    await admin.graphql(MERGE, { keep: last.id, merge: ana.id });
    const owning = (await rowsWith(old.id, ana.id)).filter((row) =>
      new RegExp(`"(contact_id|spender_id)": "(${old.id}|${ana.id})"|"(${old.id}|${ana.id})":`).test(row),
    );
    expect(owning).toEqual([]);

    const of = `contact: "${old.id}"`;
    await records.create('orders', { item: 'tape' }, old.id);
    await records.upload('orders', `item,contact_id\nswabs,${old.id}\n`);
    await book(admin, `${day(3)}T11:00`, { contact: old.id });
    expect(
      await admin.graphql(`{
        contact(${of}) { id } sessions(${of}) { totalCount } messages(${of}) { nodes { contact { id } } }
        bookings(${of}) { totalCount } records(entity: "orders", ${of}) { totalCount } memories(${of}) { nodes { facts } }
        exportContact(${of}) }`),
    ).toMatchObject({
      contact: { id: last.id },
      sessions: { totalCount: 1 },
      messages: { nodes: [{ contact: { id: last.id } }] },
      bookings: { totalCount: 2 },
      records: { totalCount: 4 },
      memories: { nodes: [{ facts: ['Likes mornings', 'Has a cat'] }] },
      exportContact: { contact: { id: last.id } },
    });
  });

  test.each(['kept', 'merged'])(
    'during a turn of the %s contact loses no reply, and writes its record once',
    async (which) => {
      const { admin, records, telegram, get, ana } = await withAna();
      const { bot } = await telegram();
      const [asked, model] = [gate(), gate()];
      world.provider.answer(async (body) => {
        if (body.messages.at(-1).role === 'tool') return 'Ordered';
        asked.open();
        await model.passed;
        return { calls: [{ name: 'create_orders', arguments: { item: 'gauze' } }] };
      });
      await bot.post(bot.text(74, 'Gauze, please'));
      await asked.passed;
      const writer = await records.contactId('74');
      const [keep, merge] = which === 'kept' ? [writer, ana.id] : [ana.id, writer];
      await admin.graphql(MERGE, { keep, merge });
      model.open();
      await settled(world.gateway);

      expect(bot.sent(74).map(({ text }) => text)).toEqual(['Ordered']);
      const { records: orders, runs } = await admin.graphql(
        `{ records(entity: "orders", contact: "${keep}") { totalCount } runs { nodes { status contact { id } } } }`,
      );
      expect([orders.totalCount, runs.nodes]).toEqual([2, [{ status: 'SUCCESS', contact: { id: keep } }]]);
      expect((await get(merge)).id).toBe(keep);
    },
  );

  test('amid arriving messages leaves each with the kept contact, answered once', async () => {
    const { admin, records, telegram, ana } = await withAna();
    const { bot, say } = await telegram();
    await say({ id: 75, first_name: 'Anita' }, 'who');
    const merge = await records.contactId('75');
    const flood = async () => {
      for (let count = 0; count < 8; count++) await bot.post(bot.text(75, 'who'));
    };
    await Promise.all([flood(), admin.graphql(MERGE, { keep: ana.id, merge }), flood()]);
    await settled(world.gateway);
    expect(bot.sent(75)).toHaveLength(17);
    expect(await rowsWith(`"contact_id": "${merge}"`)).toEqual([]);
  });

  test("moves an integration's rows, or changes nothing when they clash", async () => {
    const { admin, records, get, ana } = await withAna();
    await admin.graphql(
      'mutation { installIntegration(slug: "loyalty", config: {}) { status } activateIntegration(slug: "loyalty") { status } }',
    );
    const action = { type: 'tool', tool: 'integration:loyalty:run', arguments: { text: '' } };
    const response = '{{integration:loyalty:run.name}} {{integration:loyalty:run.phone}}';
    const agent = await admin.createAgent({ rules: [{ type: 'exact', pattern: 'stamp', response, action }] });
    await admin.run(agent, 'Hello', { external_ref: 'a' });
    await admin.graphql(MERGE, { keep: ana.id, merge: await records.contactId('a') });
    expect((await admin.run(agent, 'stamp', { external_ref: 'a' })).response).toBe('Ana López +525512345678');

    await admin.run(agent, 'stamp', { external_ref: 'b' });
    const other = await records.contactId('b');
    expect((await admin.graphqlError(MERGE, { keep: other, merge: ana.id })).message).toContain(
      'loyalty.cards',
    );
    expect((await records.list('orders')).nodes).toMatchObject([{ contact: { sender: 'a' } }]);

    await admin.run(agent, 'Hello', { external_ref: 'c' });
    const keep = await records.contactId('c');
    await admin.graphql(MERGE, { keep, merge: other });
    const { exportContact } = await admin.graphql(`{ exportContact(contact: "${(await get(other)).id}") }`);
    expect(exportContact.integrations).toEqual({ 'loyalty.cards': [{ contact_id: keep }] });
  });
});

test('a person with several identities is exported and erased whole, and can then write afresh', async () => {
  const { admin, telegram, whatsApp, everyone } = await shop(world);
  const [bot, cloud] = [await telegram(), await whatsApp()];
  const person = cloud.number.person({ phone: '5491155559876', name: 'Zoraida' });
  const user = { id: 760001234, first_name: 'Zori' };
  await cloud.say(person, 'On WhatsApp, zq1');
  await bot.say(user, 'On Telegram, zq2');
  const ids = (await everyone()).map(({ id }) => id);
  await admin.graphql(MERGE, { keep: ids[1], merge: ids[0] });

  const { exportContact } = await admin.graphql(`{ exportContact(contact: "${ids[0]}") }`);
  expect(exportContact).toMatchObject({
    contact: {
      phone: '+5491155559876',
      aliases: [person.userId],
      identities: [{ name: 'Zoraida' }, { name: 'Zori' }],
    },
    messages: [{ text: 'On WhatsApp, zq1' }, { text: 'On Telegram, zq2' }],
  });
  await admin.graphql(`mutation { eraseContact(contact: "${ids[0]}") { messages } }`);
  expect(await rowsWith(...ids, '1155559876', person.userId, '760001234', 'Zoraida', 'Zori', ', zq')).toEqual(
    [],
  );
  await cloud.say(person, 'Back');
  expect(await everyone()).toMatchObject([{ name: 'Zoraida', phone: '+5491155559876' }]);
});

test('someone who was only written to is erased with that conversation', async () => {
  const { admin, add, whatsApp } = await shop(world);
  const { agent, number } = await whatsApp();
  const { id } = await add({ name: 'Yolanda', phone: '55 7000 4321' });
  const person = number.person({ phone: '525570004321' });
  await admin.graphql(`mutation { sendMessage(input: {
    agent: "${agent.id}", contact: "${id}", template: { name: "hello", language: "es" } }) { id } }`);
  await settled(world.gateway);
  expect(number.sent(person)).toHaveLength(1);
  await admin.graphql(`mutation { eraseContact(contact: "${id}") { messages } }`);
  expect(await rowsWith(id, '5570004321', 'Yolanda')).toEqual([]);
});

test('flows and prompts have the contact and the channel, and other braces stay text', async () => {
  const { admin, whatsApp } = await withAna();
  const vip = { type: 'variable', name: '$contact.tags', operator: 'contains', value: 'vip' };
  const nodes = [
    {
      id: 'hello',
      type: 'say',
      text: 'Hi {{$contact.name}} ({{$contact.tags}}) {{$5}}',
      edges: [{ to: 'vip', condition: vip }],
    },
    { id: 'vip', type: 'say', text: '{{$contact.email}} by {{$channel}}' },
  ];
  const flow = await whatsApp({ flow: { entry_node_id: 'hello', nodes } });
  const person = flow.number.person({ phone: '525512345678' });
  await flow.say(person, 'Hello');
  await flow.say(person, 'Yes');
  expect(
    flow.number
      .sent(person)
      .slice(0, 2)
      .map(({ text }) => text),
  ).toEqual(['Hi Ana López (vip, new) {{$5}}', 'ana@example.com by whatsapp']);

  const model = await whatsApp({
    system_prompt: 'You talk to {{$contact.name}}, {{$contact.phone}}. Keep {{this}}.',
  });
  await model.say(model.number.person({ phone: '525512345678' }), 'Hello');
  const prompt = () => world.provider.requests.at(-1).body.messages[0].content;
  expect(prompt()).toContain('You talk to Ana López, +525512345678. Keep {{this}}.');
  await admin.run(model.agent, 'Hello');
  expect(prompt()).toContain('You talk to , . Keep');
});

test('a name given for a booking names an unnamed visitor, and renames nobody', async () => {
  const { admin, records, names } = await shop(world);
  await addResource(admin);
  const agent = await admin.createAgent({ schedules_enabled: true });
  await records.call(agent, 'visitor', 'create_booking', { starts_at: `${day(3)}T10:00`, name: 'Marta Gil' });
  await records.call(agent, 'visitor', 'create_booking', { starts_at: `${day(3)}T11:00`, name: 'Leo Gil' });
  expect(await names()).toEqual(['Marta Gil']);
});

test('contact.created is raised once for each new person, however they come', async () => {
  const { admin, add, upload, telegram, whatsApp } = await shop(world);
  const [bot, cloud] = [await telegram(), await whatsApp()];
  const [{ id: tenantId }] = await world.gateway.sql(
    'select id from tenant_registry.tenants where slug = $1',
    [admin.tenant],
  );
  // A listener whose jobs nobody takes, so that the events stay to be read.
  await world.gateway.sql(
    `insert into listeners (tenant_id, job_kind, id, type) values ($1, 'none', $1::uuid, 'contact.created')`,
    [tenantId],
  );
  await add({ name: 'By hand', phone: '55 1234 5678' });
  await upload('name\nImported\n');
  for (const text of ['who', 'who']) {
    await bot.bot.post(bot.bot.text(77, text, { from: { id: 77, is_bot: false, first_name: 'Telegram' } }));
    for (const [phone, name] of [
      ['5215512345678', 'Known'],
      ['34612345678', 'WhatsApp'],
    ])
      await cloud.number.post(cloud.number.text(cloud.number.person({ phone, name }), text));
  }
  await world.gateway.sql(`delete from jobs where kind = 'none'`);
  await eventually(async () =>
    expect(
      await world.gateway.sql(
        `select data ->> 'name' as name, data ->> 'phone' as phone from events where tenant_id = $1 order by 1`,
        [tenantId],
      ),
    ).toEqual([
      { name: 'By hand', phone: '+525512345678' },
      { name: 'Imported', phone: null },
      { name: 'Telegram', phone: null },
      { name: 'WhatsApp', phone: '+34612345678' },
    ]),
  );
});
