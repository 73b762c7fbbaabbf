import { beforeEach, describe, expect, test } from 'vitest';
import { bot, host, open } from './setup.js';

const GROUP = -100;
const webhook = { url: 'https://turno.test/hook', secret: 'secret' };

/** The message that the update becomes, or undefined when it starts no turn. */
async function received(update, options = {}) {
  host.accept.mockClear();
  const headers = { 'x-telegram-bot-api-secret-token': webhook.secret };
  const response = await open({ webhook, options }).receive({
    headers,
    body: Buffer.from(JSON.stringify(update)),
  });
  expect(response.status).toBe(200);
  return host.accept.mock.calls[0]?.[0][0];
}

test('a text arrives with its chat and its author', async () => {
  const from = { id: 5, is_bot: false, first_name: 'Ana', last_name: 'Ruiz', language_code: 'es-MX' };
  expect(await received(bot.text(5, 'hola', { from }))).toEqual({
    dedupeKey: expect.any(String),
    chat: '5',
    sender: { id: '5', name: 'Ana Ruiz', language: 'es-MX' },
    text: 'hola',
    pressedButton: false,
    attachments: [],
    serviceId: '1',
  });
});

test('a redelivery has the same key, and another message with a reused update id does not', async () => {
  const update = bot.text(5, 'a');
  const { dedupeKey } = await received(update);
  expect((await received(update)).dedupeKey).toBe(dedupeKey);
  for (const other of [bot.text(5, 'a'), bot.text(6, 'a')]) {
    expect((await received({ ...other, update_id: update.update_id })).dedupeKey).not.toBe(dedupeKey);
  }
});

test.each([
  [{ photo: [{}], caption: 'this one' }, 'image', 'this one'],
  [{ voice: {} }, 'voice', ''],
  [{ animation: {}, document: {} }, 'video', ''],
  [{ sticker: {} }, 'sticker', ''],
  [{ venue: {}, location: {} }, 'location', ''],
  [{ contact: {} }, 'contact', ''],
  [{ poll: {} }, 'other', ''],
  [{ poll: { question: 'When?', options: [{ text: 'Monday' }] } }, 'other', 'Poll: When?, Monday'],
  [{ web_app_data: { data: 'size M' } }, 'other', 'Form: size M'],
  [{ invoice: {} }, 'other', ''],
])('%j is one attachment', async (fields, kind, text) => {
  expect(await received(bot.message(5, fields))).toMatchObject({ text, attachments: [{ kind }] });
});

test('a moving location, service messages, bots and membership changes start no turn', async () => {
  for (const update of [
    { update_id: 1, edited_message: bot.message(5, { location: { latitude: 1, longitude: 2 } }).message },
    { update_id: 2, my_chat_member: { chat: { id: 5 } } },
    bot.message(5, { pinned_message: bot.text(5, 'a').message }),
    bot.message(GROUP, { new_chat_members: [bot.user] }),
    bot.text(GROUP, 'a', { from: { id: 9, is_bot: true } }),
    bot.text(GROUP, 'a', { sender_chat: { id: -7 }, is_automatic_forward: true }),
  ]) {
    expect(await received(update, { answerAllInGroups: true })).toBeUndefined();
  }
});

test('an oddly shaped update is acknowledged, and an odd detail does not lose the text', async () => {
  for (const odd of [null, 7, 'a', [], {}, { chat: null }, { message_id: 1, chat: { id: 5 }, text: 7 }]) {
    expect(await received({ update_id: 1, message: odd, callback_query: odd })).toBeUndefined();
  }
  const update = bot.text(5, 'hola', { entities: [null], reply_to_message: 7 });
  expect(await received(update)).toMatchObject({ text: 'hola' });
});

describe('what a message refers to', () => {
  test('a quote has the id and the words, or only the part that was marked', async () => {
    const reply_to_message = { message_id: 7, caption: 'Blue, 20. Red, 25.' };
    const quoted = async (fields) => (await received(bot.text(5, 'this one', fields))).quoted;
    expect(await quoted({ reply_to_message })).toEqual({ serviceId: '7', text: 'Blue, 20. Red, 25.' });
    expect(await quoted({ reply_to_message, quote: { text: 'Red' } })).toEqual({
      serviceId: '7',
      text: 'Red',
    });
    expect(await quoted({ external_reply: {}, quote: { text: 'Sale' } })).toEqual({ text: 'Sale' });
    expect(await quoted({ reply_to_message, is_topic_message: true, message_thread_id: 7 })).toBeUndefined();
  });

  test('a link behind words is written out', async () => {
    const entities = [{ type: 'text_link', offset: 8, length: 4, url: 'https://shop.test/7' }];
    const text = '😀 want this\nLink: this, https://shop.test/7';
    expect(await received(bot.text(5, '😀 want this', { entities }))).toMatchObject({ text });
    const captioned = { photo: [{}], caption: '😀 want this', caption_entities: entities };
    expect(await received(bot.message(5, captioned))).toMatchObject({ text });
  });

  test('each edit is a message of its own, and names the one that it corrects', async () => {
    const first = bot.text(5, 'number 12');
    const all = [];
    for (const update of [first, bot.edit(first, 'number 21'), bot.edit(first, 'number 22')])
      all.push(await received(update));
    expect(all[1]).toMatchObject({ text: 'number 21', edits: all[0].serviceId });
    expect(new Set(all.map(({ dedupeKey }) => dedupeKey)).size).toBe(3);
  });

  test('a document has its caption, its name and a way to fetch it', async () => {
    const document = { file_id: 'f', file_name: 'recibo.pdf', mime_type: 'application/pdf' };
    expect(await received(bot.message(5, { document, caption: 'paid' }))).toMatchObject({
      text: 'paid',
      attachments: [{ kind: 'document', ref: 'f', name: 'recibo.pdf', mimeType: 'application/pdf' }],
    });
  });
});

test.each([
  ['their own card', { user_id: 5 }, {}, '+5215512345678'],
  ["another's card", { user_id: 6 }, {}, undefined],
  ['a card with no account', {}, {}, undefined],
  ['their own card from before, forwarded', { user_id: 5 }, { forward_origin: { type: 'user' } }, undefined],
])("the sender's phone, from %s", async (_, card, fields, phone) => {
  const contact = { phone_number: '5215512345678', first_name: 'Ana', ...card };
  expect((await received(bot.message(5, { contact, ...fields }))).sender.phone).toBe(phone);
});

describe('in a group', () => {
  test.each([
    ['hello all', undefined],
    ['@BOT, prices?', 'prices?'],
    ['😀 tell me @BOT the prices', '😀 tell me the prices'],
    ['@BOT_two prices?', undefined],
    ['/start', '/start'],
    ['/book@BOT monday', '/book monday'],
    ['/book@other_bot @BOT', undefined],
  ])('%j is heard as %j', async (written, heard) => {
    const update = bot.text(GROUP, written.replace('BOT', bot.username.toUpperCase()));
    expect((await received(update))?.text).toBe(heard);
  });

  test('a bare mention keeps its text', async () => {
    expect((await received(bot.text(GROUP, `@${bot.username}`))).text).toBe(`@${bot.username}`);
  });

  test('a mention in a caption counts', async () => {
    const update = bot.message(GROUP, { photo: [{}], caption: `@${bot.username} look` });
    expect(await received(update)).toMatchObject({ text: 'look', sender: { id: '1000' } });
  });

  test("answerAllInGroups hears everything but another bot's commands", async () => {
    const options = { answerAllInGroups: true };
    expect((await received(bot.text(GROUP, 'hello all'), options)).text).toBe('hello all');
    expect(await received(bot.text(GROUP, '/book@other_bot'), options)).toBeUndefined();
  });

  test('a reply counts only when it is to the bot, and its thread is not a topic', async () => {
    const replyTo = (from) =>
      bot.text(GROUP, 'yes', { message_thread_id: 3, reply_to_message: { message_id: 3, from } });
    expect(await received(replyTo(bot.user))).toMatchObject({ chat: '-100', text: 'yes' });
    expect(await received(replyTo({ id: 9 }))).toBeUndefined();
  });

  test('a topic is a chat of its own, and its creation message is not a message to reply to', async () => {
    const inTopic = (original) =>
      bot.text(GROUP, 'yes', {
        is_topic_message: true,
        message_thread_id: 3,
        reply_to_message: { from: bot.user, ...original },
      });
    expect(await received(inTopic({ message_id: 3, forum_topic_created: {} }))).toBeUndefined();
    expect(await received(inTopic({ message_id: 8 }))).toMatchObject({ chat: '-100:3' });
  });

  test('an anonymous admin is known by the chat that they write as', async () => {
    const fields = { from: { id: 1087968824, is_bot: true }, sender_chat: { id: GROUP, title: 'Shop' } };
    expect((await received(bot.text(GROUP, '/start', fields))).sender).toEqual({ id: '-100', name: 'Shop' });
  });

  test('both service messages of a migration move the chat', async () => {
    for (const update of bot.migrate(GROUP, -200)) expect(await received(update)).toBeUndefined();
    expect(host.moveChat.mock.calls).toEqual([
      ['-100', '-200'],
      ['-100', '-200'],
    ]);
  });
});

describe('a press', () => {
  const labels = ['Yes', 'x'.repeat(63), 'x'.repeat(64), `${'ñ'.repeat(40)} 1`, `${'ñ'.repeat(40)} 2`];
  beforeEach(() => open().send('5', { text: 'Pick', buttons: labels }, 'd:0'));

  test.each(labels)('arrives as its label, and names its reply: %s', async (label) => {
    expect(await received(bot.press(5, label))).toMatchObject({
      chat: '5',
      text: label,
      pressedButton: true,
      button: { deliveryId: 'd:0', index: labels.indexOf(label) },
    });
  });

  test('is answered, and accepted even when Telegram refuses the answer', async () => {
    bot.failNext('answerCallbackQuery', { error_code: 400, description: 'Bad Request: query is too old' });
    const update = bot.press(5, 'Yes');
    expect(await received(update)).toMatchObject({ text: 'Yes' });
    await expect
      .poll(() => bot.calls.at(-1), { timeout: 10_000 })
      .toEqual({
        method: 'answerCallbackQuery',
        params: { callback_query_id: update.callback_query.id },
        status: 400,
      });
  });

  test('with data that matches no button starts no turn', async () => {
    expect(await received(bot.press(5, 'Yes', { data: '=Refund' }))).toBeUndefined();
  });

  test('on an inaccessible message arrives if its data names the reply or holds the label', async () => {
    const message = { message_id: 1, date: 0, chat: { id: 5, type: 'private' } };
    expect(await received(bot.press(5, 'Yes', { message }))).toMatchObject({
      button: { deliveryId: 'd:0', index: 0 },
    });
    expect(await received(bot.press(5, 'Yes', { message, data: '=Yes' }))).toMatchObject({ text: 'Yes' });
    expect(await received(bot.press(5, 'Yes', { message, data: '#digest' }))).toBeUndefined();
  });

  test.each(['=Yes', '#digest'])(
    'of a button that an earlier release sent, with %s, arrives as its label',
    async (data) => {
      const on = {
        ...bot.messages(5)[0],
        reply_markup: { inline_keyboard: [[{ text: 'Yes', callback_data: data }]] },
      };
      expect(await received(bot.press(5, 'Yes', { on }))).toMatchObject({
        text: 'Yes',
        pressedButton: true,
        button: undefined,
      });
    },
  );
});
