import { describe, expect, test } from 'vitest';
import { splitReply } from '../../../src/turns/split-reply.js';
import { bot, host, open, telegram } from './setup.js';

const coded = (code) => expect.objectContaining({ code });
const hello = { text: '**Hello**', buttons: [] };

test('a reply arrives formatted, with its buttons, and shows the channel as connected', async () => {
  expect(await open().send('5', { ...hello, buttons: ['Yes', ' ', 'No'] }, 'd:0')).toEqual({
    outcome: 'sent',
    serviceId: '1',
  });
  expect(bot.sent(5)).toEqual([{ text: 'Hello', html: '<b>Hello</b>', buttons: ['Yes', 'No'] }]);
  expect(host.report).toHaveBeenCalledWith({ state: 'connected' });
});

test('replies and typing go to their topic', async () => {
  bot.text(-100, 'a', { is_topic_message: true, message_thread_id: 3 });
  await open().typing('-100:3');
  await open().send('-100:3', hello);
  expect(bot.calls[0]).toMatchObject({
    params: { chat_id: -100, message_thread_id: 3, action: 'typing' },
    status: 200,
  });
  expect(bot.sent(-100)).toMatchObject([{ threadId: 3 }]);
});

test('refused markup is sent again as plain text', async () => {
  bot.failNext('sendMessage', { error_code: 400, description: "Bad Request: can't parse entities: x" });
  const text = '[a < b](https://a.test)';
  expect(await open().send('5', { text, buttons: ['Yes'] }, 'd:0')).toEqual({
    outcome: 'sent',
    serviceId: '1',
  });
  expect(bot.sent(5)).toMatchObject([{ text, buttons: ['Yes'] }]);
});

test.each([
  [
    { error_code: 429, description: 'Too Many', parameters: { retry_after: 7 } },
    { outcome: 'retry', afterMs: 7000, problem: coded('telegram_busy') },
  ],
  [
    { error_code: 502, description: 'Bad Gateway' },
    { outcome: 'retry', problem: coded('telegram_busy') },
  ],
  [{ error_code: 400, description: 'chat not found' }, { outcome: 'failed' }],
])('%j gives its outcome after one call', async (error, result) => {
  bot.failNext('sendMessage', error);
  expect(await open().send('5', hello)).toEqual({
    ...result,
    reason: expect.stringContaining(error.description),
  });
  expect(bot.calls).toHaveLength(1);
});

test('a customer who blocked the bot fails the reply, not the channel', async () => {
  bot.block(5);
  await open().typing('5');
  expect(await open().send('5', hello)).toEqual({
    outcome: 'failed',
    reason: expect.stringContaining('blocked'),
  });
  expect(host.report).not.toHaveBeenCalled();
});

test('a revoked token keeps the reply and tells the admin', async () => {
  bot.revoke();
  expect(await open().send('5', hello)).toMatchObject({ outcome: 'retry' });
  expect(host.report).toHaveBeenCalledWith({
    state: 'error',
    reason: expect.stringContaining('@BotFather'),
    problem: coded('telegram_bad_token'),
  });
});

test('no reason holds the token, whether the server echoes it or is away', async () => {
  const secret = bot.token.split(':')[1];
  bot.failNext('sendMessage', { error_code: 500, description: `No /bot${encodeURIComponent(bot.token)}` });
  const echoed = await open().send('5', hello);
  await telegram.close();
  const away = await open().send('5', hello);

  expect(away).toMatchObject({ outcome: 'retry', reason: expect.stringContaining('could not be reached') });
  expect(JSON.stringify([echoed, away])).not.toContain(secret);
});

test('a reply follows a group that became a supergroup', async () => {
  bot.migrate(-100, -200);
  expect(await open().send('-100', hello)).toEqual({ outcome: 'sent', serviceId: '2' });
  expect(host.moveChat).toHaveBeenCalledWith('-100', '-200');
  expect(bot.sent(-200)).toHaveLength(1);
});

test('a reply waits when the move cannot be stored', async () => {
  bot.migrate(-100, -200);
  host.moveChat.mockRejectedValue(new Error('database away'));
  expect(await open().send('-100', hello)).toMatchObject({ outcome: 'retry' });
  expect(bot.sent(-200)).toEqual([]);
});

test('a long reply arrives whole, with its formatting, once it is split', async () => {
  const channel = open();
  const text = `**${'bold word '.repeat(900)}end**\n\n\`\`\`py\n${'  a < b\n'.repeat(1200)}\`\`\``;
  for (const part of await splitReply({ text, buttons: [] }, channel.fits)) await channel.send('5', part);

  const seen = bot
    .sent(5)
    .map((message) => message.text)
    .join('');
  expect(seen.replace(/\s/g, '')).toBe(`${'boldword'.repeat(900)}end${'a<b'.repeat(1200)}`);
  for (const { html } of bot.sent(5)) expect(html).toMatch(/^<(b|pre)>/);
});

test('a bot cannot write to someone who has not started it', async () => {
  expect(await open().send('6', hello)).toEqual({
    outcome: 'failed',
    reason: expect.stringContaining("can't initiate"),
  });
});

describe('a file', () => {
  const MIB = 2 ** 20;
  const jpeg = (size) => Buffer.alloc(size, 'ffd8ffe0', 'hex');
  const send = (file, reply = {}) => {
    host.file.mockResolvedValue(file);
    return open().send('5', { text: '', buttons: [], files: ['id'], ...reply }, 'd:0');
  };

  test('arrives with its caption and buttons, under a name that cannot break the request', async () => {
    const bytes = Buffer.from('%PDF\r\n--\r\n');
    await send(
      { name: 'año; "2"\r\n.pdf', mimeType: 'application/pdf', bytes },
      { ...hello, buttons: ['Yes'] },
    );
    expect(bot.sent(5)).toMatchObject([
      { html: '<b>Hello</b>', buttons: ['Yes'], file: { kind: 'document', name: 'año_ _2___.pdf', bytes } },
    ]);
  });

  test.each([
    ['a picture', 'image/jpeg', jpeg(10 * MIB), 'photo'],
    ['a picture past 10 MiB', 'image/jpeg', jpeg(10 * MIB + 1), 'document'],
    ['a picture that Telegram cannot read', 'image/png', Buffer.from('broken'), 'document'],
    ['a drawing', 'image/svg+xml', Buffer.from('<svg/>'), 'document'],
  ])('that is %s', async (_, mimeType, bytes, kind) => {
    expect(await send({ name: 'a', mimeType, bytes })).toMatchObject({ outcome: 'sent' });
    expect(bot.sent(5).map(({ text, file }) => [text, file.kind, file.bytes.equals(bytes)])).toEqual([
      ['', kind, true],
    ]);
  });

  test('fails with its cause when it is too large or gone, and waits for the database', async () => {
    const large = { name: 'a.zip', mimeType: 'application/zip', bytes: Buffer.alloc(50 * MIB + 1) };
    expect(await send(large)).toMatchObject({
      outcome: 'failed',
      reason: expect.stringMatching(/a\.zip.*50 MiB/),
    });
    expect(await send(null)).toMatchObject({ outcome: 'failed', problem: coded('file_gone') });
    host.file.mockRejectedValueOnce(new Error('database away'));
    expect(await send(large)).toMatchObject({ outcome: 'retry' });
    expect(bot.calls).toEqual([]);
  });

  test('takes a caption of up to 1,024 characters', () => {
    const fits = (length) => open().fitsCaption({ text: `**${'a'.repeat(length)}**`, buttons: [] });
    expect([fits(1024), fits(1025)]).toEqual([true, false]);
  });
});

test.each([
  [{}, {}],
  [{ name: 'Sol' }, { name: 'Sol', address: '40.4, -3.7' }],
  [{ address: 'Mayor 1' }, { name: 'Mayor 1', address: '40.4, -3.7' }],
  [
    { name: 'Sol', address: 'Mayor 1' },
    { name: 'Sol', address: 'Mayor 1' },
  ],
])('a location with %j shows what it has', async (given, shown) => {
  const point = { latitude: 40.4, longitude: -3.7 };
  await open().send('5', { text: '', buttons: [], location: { ...point, ...given } });
  expect(bot.sent(5)[0].location).toEqual({ ...point, ...shown });
});
