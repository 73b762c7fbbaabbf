import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { telegramNetwork } from '../../../channels/telegram/network.js';
import { bot, host, open, telegram } from './setup.js';

const webhook = { url: 'https://turno.test/hook', secret: 'secret' };
const acceptedTexts = () => host.accept.mock.calls.flatMap(([messages]) => messages.map(({ text }) => text));
const until = (check) => vi.waitUntil(check, { timeout: 20_000, interval: 5 });
const pollIsHeld = () => bot.calls.at(-1)?.params.timeout > 0 && bot.calls.at(-1).status === undefined;

describe('identify', () => {
  const identify = (botToken) => telegramNetwork({ apiRoot: `${telegram.url}/` }).identify({ botToken });

  test('names the bot', async () => {
    expect(await identify(bot.token)).toEqual({ id: String(bot.id), name: bot.username });
  });

  test('refuses what is not shaped like a token', async () => {
    for (const token of [undefined, 'abc', `${bot.token}\n`, `${bot.token}/deleteWebhook?`]) {
      await expect(identify(token)).rejects.toThrow('not shaped like a bot token');
    }
    expect(bot.calls).toEqual([]);
  });

  test('tells a wrong token from an outage', async () => {
    await expect(identify(`${bot.token}x`)).rejects.toMatchObject({ kind: 'refused' });
    await telegram.close();
    await expect(identify(bot.token)).rejects.toMatchObject({ kind: 'unreachable' });
  });
});

test('each mode offers only its own way to receive', () => {
  expect(open({ webhook }).listen).toBeUndefined();
  expect(open().receive).toBeUndefined();
});

describe('with a webhook', () => {
  const receive = (secret, body) =>
    open({ webhook }).receive({
      headers: { 'x-telegram-bot-api-secret-token': secret },
      body: Buffer.from(body),
    });

  test('attach registers it and detach removes it', async () => {
    await open({ webhook }).attach();
    expect(bot.webhook).toEqual(webhook);
    expect(bot.calls[0].params).toMatchObject({
      max_connections: 100,
      allowed_updates: ['message', 'edited_message', 'callback_query'],
    });
    await open({ webhook }).detach();
    expect(bot.webhook).toBeNull();
  });

  test('a refused address names the setting to change', async () => {
    const channel = open({ webhook: { ...webhook, url: 'http://turno.test/hook' } });
    await expect(channel.attach()).rejects.toThrow('TURNO_PUBLIC_URL');
  });

  test.each([undefined, '', 'secreT', 'secret2'])('the secret %j is refused', async (secret) => {
    expect(await receive(secret, JSON.stringify(bot.text(5, 'a')))).toEqual({ status: 401 });
    expect(host.accept).not.toHaveBeenCalled();
  });

  test.each(['', '{', 'null', '[]', '{"update_id":"1"}'])('the body %j is no update', async (body) => {
    expect(await receive('secret', body)).toEqual({ status: 400 });
  });

  test('waiting updates arrive in order, and one that could not be stored comes again', async () => {
    let channel;
    const server = createServer(async (request, response) => {
      const received = channel.receive({ headers: request.headers, body: await buffer(request) });
      response.writeHead((await received.catch(() => ({ status: 503 }))).status).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    channel = open({ webhook: { ...webhook, url: `http://127.0.0.1:${server.address().port}/hook` } });

    host.accept.mockRejectedValueOnce(new Error('database away'));
    bot.deliver(bot.text(5, 'a'));
    bot.deliver(bot.text(5, 'b'));
    await channel.attach();
    await until(() => bot.pending === 0);
    expect(acceptedTexts()).toEqual(['a', 'a', 'b']);
  });
});

describe('when polling', () => {
  function listen() {
    const controller = new AbortController();
    const ended = open()
      .listen(controller.signal)
      .then(
        () => 'stopped',
        (error) => error,
      );
    onTestFinished(() => controller.abort());
    return { ended, abort: () => controller.abort() };
  }

  test('attach removes an old webhook, and keeps what was waiting', async () => {
    await open({ webhook }).attach();
    bot.deliver(bot.text(5, 'a'));
    expect((await listen().ended).message).toContain('has set a webhook');

    await open().attach();
    listen();
    await until(() => bot.pending === 0);
    expect(acceptedTexts()).toEqual(['a']);
  });

  test('a quiet bot is connected, and an abort ends the open poll', async () => {
    const { ended, abort } = listen();
    await until(pollIsHeld);
    expect(host.report).toHaveBeenCalledWith({ state: 'connected' });
    abort();
    expect(await ended).toBe('stopped');
    // Telegram's side ends only when the socket closes, or the hold runs out after longer than this waits.
    await until(() => !pollIsHeld());
  });

  test('a backlog of several batches arrives in order, past an odd update', async () => {
    const texts = Array.from({ length: 250 }, (_, index) => `m${index}`);
    bot.deliver({ update_id: bot.nextUpdateId++, message: 7 });
    for (const text of texts) bot.deliver(bot.text(5, text));
    listen();
    await until(() => bot.pending === 0);
    expect(acceptedTexts()).toEqual(texts);
  });

  test('an update that could not be stored is not confirmed', async () => {
    const away = new Error('database away');
    host.accept.mockRejectedValueOnce(away);
    bot.deliver(bot.text(5, 'a'));
    expect(await listen().ended).toBe(away);
    expect(bot.pending).toBe(1);
  });

  test('updates still arrive after their ids restart lower', async () => {
    bot.deliver(bot.text(5, 'before'));
    listen();
    await until(pollIsHeld);
    bot.nextUpdateId = 1;
    bot.deliver(bot.text(5, 'after'));
    await until(() => bot.pending === 0);
    expect(acceptedTexts()).toEqual(['before', 'after']);
  });

  test('messages from before a migration are stored before the chat moves', async () => {
    for (const update of [bot.text(-100, '/a'), ...bot.migrate(-100, -200)]) bot.deliver(update);
    listen();
    await until(() => bot.pending === 0);
    expect(host.accept).toHaveBeenCalledBefore(host.moveChat);
  });

  test('a second poller is named as the cause', async () => {
    const first = listen();
    await until(pollIsHeld);
    listen();
    expect(await first.ended).toMatchObject({
      kind: 'refused',
      message: expect.stringContaining('is polling'),
    });
  });

  test.each([
    [401, { kind: 'refused', message: expect.stringContaining('revoked') }],
    [404, { kind: 'refused', message: expect.stringContaining('no such bot') }],
    [429, { kind: 'refused', retryAfterMs: 3000 }],
    [502, { kind: 'unreachable' }],
  ])('a %i ends it with an error for the admin', async (code, error) => {
    const parameters = code === 429 ? { retry_after: 3 } : undefined;
    bot.failNext('getUpdates', { error_code: code, description: 'No', parameters });
    expect(await listen().ended).toMatchObject(error);
  });
});
