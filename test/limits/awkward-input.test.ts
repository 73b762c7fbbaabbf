import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { paired, texts, whatsappWorld } from '../channels/whatsapp/setup.js';
import { connect } from '../channels/whatsapp-cloud/setup.js';
import { eventually, ownWorld, textsSent } from '../support/gateway.js';
import { newChat, Visitor } from '../surfaces/web/visitor.js';

// What a message holds besides its text, which is different on each channel. The text is in the channels' contract.

const ODD = 'a\0b\ud83d😀';
const TIDIED = 'ab\ufffd😀';
/** Its last emoji lies across the limit of a name. */
const LONG_NAME = `${'n'.repeat(199)}😀😀`;
/** Random, since the database compresses an index entry before it refuses one. */
const LONG_ID = randomBytes(4000).toString('hex');
const DEEP = `${'['.repeat(200_000)}${']'.repeat(200_000)}`;
const ANSWER_ALL = { fallback_mode: 'message', fallback_messages: { en: 'Noted' } };

const world = whatsappWorld();

/** The tenant's messages, oldest first, once there are `count` and each has had its turn. */
function answered(admin, count) {
  return eventually(async () => {
    const { messages } = await admin.graphql('{ messages { nodes { text run { reasonCode } } } }');
    expect(messages.nodes.filter(({ run }) => run && run.reasonCode !== 'INTERNAL')).toHaveLength(count);
    return messages.nodes.map(({ text }) => text).reverse();
  });
}

async function names(admin) {
  const { contacts } = await admin.graphql('{ contacts { nodes { name } } }');
  return contacts.nodes.map(({ name }) => name).sort();
}

describe('Telegram', () => {
  test.for(['a webhook', 'polling'])('by %s, answers whatever a field holds', async (way) => {
    const own = way === 'polling' ? await ownWorld({ polling: true }) : world;
    const admin = await own.root.newTenant();
    const { bot } = await own.botWith(ANSWER_ALL, admin);
    const from = { id: 1, first_name: ODD, last_name: ODD, language_code: ODD };
    const file = { file_id: ODD, file_name: ODD, mime_type: `image/${ODD}` };
    const press = (id) => ({
      update_id: bot.nextUpdateId++,
      callback_query: { id, from, data: `=${ODD}`, message: bot.text(1, 'Pick one').message },
    });
    const updates = [
      bot.message(1, { from, caption: ODD, document: file, media_group_id: ODD }),
      bot.message(1, { from, caption: ODD, voice: file }),
      bot.message(1, { from, contact: { first_name: ODD, phone_number: ODD } }),
      bot.message(1, { from, venue: { title: ODD, address: ODD } }),
      press(ODD),
      press(LONG_ID),
      bot.text(1, '\0', { from }),
      bot.text(1, 'deep', { from, poll: JSON.parse(`${'['.repeat(1000)}${']'.repeat(1000)}`) }),
      bot.text(2, 'last', { from: { id: 2, first_name: LONG_NAME } }),
    ];
    for (const update of [...updates, ...updates]) {
      if (way === 'polling') bot.deliver(update);
      else expect(await bot.post(update)).toBe(200);
    }

    await eventually(() => expect(bot.pending).toBe(0));
    const both = `${TIDIED}, ${TIDIED}`;
    expect(await answered(admin, updates.length)).toEqual([
      ...[TIDIED, TIDIED, `Contact: ${both}`, `Location: ${both}`],
      ...[TIDIED, TIDIED, '', 'deep', 'last'],
    ]);
    expect(await names(admin)).toEqual([`${TIDIED} ${TIDIED}`, 'n'.repeat(199)]);
    expect(await textsSent(bot, 2, 1)).toEqual(['Noted']);
  });

  test('answers an update that is nested without end', async () => {
    const { bot } = await world.botWith();
    const update = bot.text(1, 'hola', { entities: 'DEEP', reply_to_message: 'DEEP', unknown: 'DEEP' });
    const { status } = await fetch(bot.webhook.url, {
      method: 'POST',
      headers: { 'x-telegram-bot-api-secret-token': bot.webhook.secret },
      body: JSON.stringify(update).replaceAll('"DEEP"', DEEP),
    });
    expect(status).toBe(200);
    expect(await textsSent(bot, 1, 1)).toEqual(['echo: hola']);
  });
});

describe('the WhatsApp Cloud API', () => {
  async function setUp() {
    const admin = await world.root.newTenant();
    const number = world.meta.addNumber();
    await connect(admin, await admin.createAgent(ANSWER_ALL), number);
    return { admin, number };
  }

  test('answers whatever a field holds', async () => {
    const { admin, number } = await setUp();
    const ana = number.person({ name: ODD });
    const file = { id: ODD, caption: ODD, filename: ODD, mime_type: ODD };
    const changes = [
      ...['image', 'document', 'audio'].map((type) => number.message(ana, { type, [type]: file })),
      number.message(ana, { type: 'interactive', interactive: { button_reply: { id: ODD, title: ODD } } }),
      number.message(ana, { type: 'button', button: { payload: ODD } }),
      number.message(ana, { type: 'contacts', contacts: [{ name: { formatted_name: ODD } }] }),
      number.text(number.person({ name: LONG_NAME }), 'last'),
    ];
    for (const change of [...changes, ...changes]) expect(await number.post(change)).toBe(200);

    expect(await answered(admin, changes.length)).toEqual([
      ...Array(5).fill(TIDIED),
      `Contact: ${TIDIED}`,
      'last',
    ]);
    expect(await names(admin)).toEqual([TIDIED, 'n'.repeat(199)]);
  });

  test("lists a reply as failed whatever Meta's cause holds", async () => {
    const { admin, number } = await setUp();
    const ana = number.person();
    await number.post(number.text(ana, 'hola'));
    await eventually(() => expect(number.sent(ana)).toHaveLength(1));
    const change = number.status(number.sent(ana)[0], 'failed', 999);
    change.value.statuses[0].errors[0].error_data.details = ODD;

    expect(await number.post(change)).toBe(200);
    const { failedDeliveries } = await admin.graphql('{ failedDeliveries { nodes { reason } } }');
    expect(failedDeliveries.nodes).toEqual([{ reason: expect.stringContaining(TIDIED) }]);
  });

  test('answers a message that is nested without end', async () => {
    const { admin, number } = await setUp();
    const deep = { timestamp: 'DEEP', contacts: 'DEEP', unknown: 'DEEP' };
    const change = number.message(number.person(), { type: 'text', text: { body: 'hola' }, ...deep });
    const body = JSON.stringify({ object: 'whatsapp_business_account', entry: [{ changes: [change] }] });
    expect(await number.postRaw(body.replaceAll('"DEEP"', DEEP))).toBe(200);
    expect(await answered(admin, 1)).toEqual(['hola']);
  });
});

describe('WhatsApp on Baileys', () => {
  test('answers whatever a field holds, and tells ids apart that differ only in what cannot be stored', async () => {
    const { admin, phone, customer } = await paired(world, ANSWER_ALL);
    const pushName = ODD;
    const album = { messageAssociation: { parentMessageKey: { id: ODD } } };
    const ids = ['id', 'id\0', 'id\ud83d', 'id\ud83e', LONG_ID];
    const messages = [
      ...[
        { imageMessage: { caption: ODD, mimetype: ODD, directPath: ODD }, messageContextInfo: album },
        { documentMessage: { caption: ODD, fileName: ODD } },
        { contactMessage: { displayName: ODD } },
      ].map((content) => customer.message(content, { pushName })),
      ...ids.map((id) => customer.message('by id', { key: { id }, pushName })),
      phone.customer().message('last', { pushName: LONG_NAME }),
    ];
    await phone.deliver(...messages.slice(0, -1), ...messages);

    expect(await answered(admin, messages.length)).toEqual([
      ...[TIDIED, TIDIED, `Contact: ${TIDIED}`],
      ...ids.map(() => 'by id'),
      'last',
    ]);
    expect(await names(admin)).toEqual([TIDIED, 'n'.repeat(199)]);
  });

  test("keeps the owner's own message, and goes on to the next chat", async () => {
    const { admin, phone, customer } = await paired(world);
    await customer.say(ODD, { key: { fromMe: true, id: ODD } });
    const next = phone.customer();
    await next.say('hola');
    expect(await texts(next, 1)).toEqual(['echo: hola']);

    const { conversations } = await admin.graphql('{ conversations(handedOff: true) { nodes { id } } }');
    const read = 'query ($id: ID!) { transcript(conversation: $id) { from text } }';
    expect((await admin.graphql(read, conversations.nodes[0])).transcript).toEqual([
      { from: 'OPERATOR', text: TIDIED },
    ]);
  });
});

test("the web chat answers whatever a visitor's language and button hold", async () => {
  const { admin, path } = await newChat(world, ANSWER_ALL);
  const visitor = await Visitor.arrive(world.gateway, path);
  await visitor.say(ODD, { language: ODD, pressed_button: true });
  expect(await answered(admin, 1)).toEqual([TIDIED]);
});

test('the API knows a customer again whatever their external_ref holds', async () => {
  const agent = await world.root.createAgent();
  const first = await world.root.run(agent, 'one', { external_ref: ODD });
  const second = await world.root.run(agent, 'two', { external_ref: ODD, session_id: first.session_id });
  expect(second).toMatchObject({ response: 'echo: two', session_id: first.session_id });
});
