import { getEventListeners } from 'node:events';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { guardedFetch } from '../../src/platform/outbound.js';
import { hang } from '../fakes/openai.js';
import { connect, failure, request } from './setup.js';

const HOUR = 3_600_000;

describe('an error', () => {
  it('names the likely cause of a 401, without the key that the provider echoed', async () => {
    const { client } = await connect({ apiKey: 'sk-wrong-key\n' });
    expect(await failure(client.complete(request()))).toBe(
      'the provider answered 401: Incorrect API key provided: [key] (the API key is probably wrong or revoked)',
    );
  });

  it.each(['openai', 'mistral', 'gemini'])("quotes the message from %s's error shape", async (dialect) => {
    const { client, provider } = await connect({ dialect });
    provider.answer(() => ({ status: 404, error: 'No such model' }));
    expect(await failure(client.complete(request()))).toMatch(/404: No such model \(check the model name/);
  });

  it('is one short line, with no part of a key that lay across the cut', async () => {
    const { client, provider } = await connect();
    const raw = `a\0\n${'b'.repeat(390)}${provider.apiKey}${'c'.repeat(9000)}`;
    provider.answer(() => ({ status: 400, raw }));
    expect(await failure(client.complete(request()))).toMatch(/400: a b{390}\[key\]c{3}…$/);
  });

  it('hides the key where it is URL-encoded or escaped', async () => {
    const key = 'se/cr"et';
    const { client, provider } = await connect({ serverKey: key });
    provider.answer(() => ({ status: 400, error: { got: key, url: encodeURIComponent(key) } }));
    expect(await failure(client.complete(request()))).toContain('{"got":"[key]","url":"[key]"}');
  });

  it('hides a key that cannot be put in a header', async () => {
    const { client } = await connect({ apiKey: 'secret\nsecret' });
    const message = await failure(client.complete(request()));
    expect(message).toContain('could not be made');
    expect(message).not.toContain('secret');
  });

  it('names the cause of a failed connection', async () => {
    const { client, provider } = await connect();
    provider.answer(() => ({ fault: 'reset' }));
    expect(await failure(client.complete(request()))).toMatch(/failed: (other side closed|.*ECONNRESET)/);
  });

  it.each(['', 'nonsense', 'http://me:secret@127.0.0.1/v1'])(
    'comes first for the URL %j',
    async (baseUrl) => {
      const fetch = vi.fn();
      const { client } = await connect({ baseUrl, fetch });

      const message = await failure(client.complete(request()));
      expect(message).toContain('the URL must');
      expect(message).not.toContain('secret');
      expect(fetch).not.toHaveBeenCalled();
    },
  );

  it('explains a blocked URL, which is not tried again', async () => {
    const guard = guardedFetch({ allowPrivate: false });
    onTestFinished(() => guard.close());
    const fetch = vi.fn(guard.leanFetch);
    const { client, provider } = await connect({ fetch });

    expect(await failure(client.complete(request()))).toMatch(/loopback.*TURNO_ALLOW_PRIVATE_URLS/);
    expect(fetch).toHaveBeenCalledTimes(1);
    expect(provider.requests).toEqual([]);
  });
});

describe('retries', () => {
  it('get past a cut connection and a 503, and leave no listener on the signal', async () => {
    const guard = guardedFetch({ allowPrivate: true });
    onTestFinished(() => guard.close());
    const { client, provider } = await connect({ fetch: guard.leanFetch });
    const answers = [{ fault: 'reset' }, { status: 503, error: 'Busy' }, 'Hello'];
    provider.answer(() => answers.shift());
    const asked = request();

    expect((await client.complete(asked)).text).toBe('Hello');
    expect(getEventListeners(asked.signal, 'abort')).toEqual([]);
  });

  it.each([
    [3, { status: 429, error: 'Slow down' }, /429: Slow down.*rate limit.*tried 3 times/],
    [3, { status: 504, error: 'Upstream timed out' }, /504: Upstream timed out/],
    [1, { status: 400, error: 'Too long' }, /400: Too long$/],
    [1, { status: 429, error: { message: 'Pay', code: 'insufficient_quota' } }, /out of credit/],
    [1, { status: 429, error: 'Later', headers: { 'retry-after': '30' } }, /Later/],
    [
      1,
      { status: 503, error: 'Later', headers: { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' } },
      /Later/,
    ],
  ])('stop after %i tries on %j', async (tries, answer, expected) => {
    const { client, provider } = await connect();
    provider.answer(() => answer);

    expect(await failure(client.complete(request()))).toMatch(expected);
    expect(provider.requests).toHaveLength(tries);
  });

  it("follow the provider's pause in place of their own", async () => {
    const { client, provider } = await connect({ limits: { backoffMs: HOUR } });
    const answers = [{ status: 429, error: 'Wait', headers: { 'retry-after-ms': '1' } }, 'Hello'];
    provider.answer(() => answers.shift());
    expect((await client.complete(request())).text).toBe('Hello');
  });

  it.each([
    ['never answers', hang],
    ['stops in the middle of the body', () => ({ fault: 'stall' })],
  ])('give up on a provider that %s', async (_name, responder) => {
    const { client, provider } = await connect({ limits: { tryMs: 100, retries: 1 } });
    provider.answer(responder);
    expect(await failure(client.complete(request()))).toMatch(/no answer in 0.1 s; tried 2 times/);
  });

  it('end when the time for all of them is up', async () => {
    const { client, provider } = await connect({ limits: { tryMs: HOUR, totalMs: 100, backoffMs: 200 } });
    provider.answer(hang);
    expect(await failure(client.complete(request()))).toMatch(/no answer in [\d.]+ s$/);
  });
});

describe('the signal', () => {
  const reason = new Error('the turn is over');
  const limits = { tryMs: HOUR, totalMs: 9 * HOUR, maxPauseMs: HOUR };

  it('prevents a request once it has fired', async () => {
    const { client, provider } = await connect();
    await expect(client.complete(request({ signal: AbortSignal.abort(reason) }))).rejects.toBe(reason);
    expect(provider.requests).toEqual([]);
  });

  it('ends a request in flight', async () => {
    const turn = new AbortController();
    const { client, provider } = await connect({ limits });
    provider.answer(() => {
      turn.abort(reason);
      return hang();
    });
    await expect(client.complete(request({ signal: turn.signal }))).rejects.toBe(reason);
  });

  it('ends a long Retry-After', async () => {
    const turn = new AbortController();
    const abortOnceAnswered = async (url, init) => {
      const response = await fetch(url, init);
      const buffered = new Response(await response.text(), response);
      setImmediate(() => turn.abort(reason));
      return buffered;
    };
    const { client, provider } = await connect({ limits, fetch: abortOnceAnswered });
    provider.answer(() => ({ status: 429, error: 'Wait', headers: { 'retry-after': '3000' } }));

    await expect(client.complete(request({ signal: turn.signal }))).rejects.toBe(reason);
    expect(provider.requests).toHaveLength(1);
  });
});
