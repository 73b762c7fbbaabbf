import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { roundTrip } from '../../src/core/providers/round-trip.js';
import { FailedTries } from '../../src/engine/model.js';
import { embed } from '../../src/model/embeddings.js';
import { fallbackChain } from '../../src/model/fallback-chain.js';
import { transcribe } from '../../src/model/transcription.js';
import { hang, passTest } from '../fakes/openai.js';
import { event } from '../fakes/openai-stream.js';
import { assistant, connect, failure, request, result, user } from './setup.js';

const SSE = { 'content-type': 'text/event-stream' };
const USAGE = { prompt_tokens: 70, completion_tokens: 7 };
const LOOK = {
  name: 'look',
  description: 'Looks.',
  parameters: {
    type: 'object',
    properties: { day: { type: 'string' }, note: { type: ['string', 'null'] } },
  },
};

describe.for([false, true])('with streaming %s', (streams) => {
  const asking = (fields = {}) =>
    request({ tools: [LOOK], onText: streams ? () => {} : undefined, ...fields });

  test('empty values in unused fields change nothing', async () => {
    const { client, provider } = await connect({ dialect: 'filler', model: 'gpt-4o' });
    provider.answer(() => 'We open at nine');
    expect(await client.complete(asking())).toEqual({
      text: 'We open at nine',
      calls: [],
      tokens: { input: 10, output: 5 },
      model: 'gpt-4o',
    });
    provider.answer(() => ({ calls: [{ name: 'look', arguments: { day: 'next Monday' } }] }));
    expect((await client.complete(asking())).calls).toMatchObject([
      { name: 'look', arguments: '{"day":"next Monday"}' },
    ]);
  });

  test('nor does any other mix of empty values', async () => {
    const { client, provider } = await connect();
    const empty = fc.constantFrom(null, '', {}, [], false, 0);
    const invocation = fc.oneof(
      empty,
      fc.record({ name: empty, arguments: fc.oneof(empty, fc.constant('{}')) }),
    );
    const error = fc.oneof(empty, fc.record({ message: empty, code: empty }));
    const fields = fc.record({
      function_call: invocation,
      tool_calls: fc.oneof(
        empty,
        fc.array(fc.record({ id: empty, function: invocation, custom: invocation }), { maxLength: 1 }),
      ),
      refusal: empty,
      reasoning_content: empty,
      reasoning_details: fc.oneof(empty, fc.array(empty, { maxLength: 2 })),
    });
    const property = fc.asyncProperty(fields, error, empty, async (fields, error, usage) => {
      const message = { ...fields, content: 'Hi' };
      const whole = {
        error,
        usage: USAGE,
        choices: [{ message, delta: message, error, finish_reason: 'stop' }],
      };
      provider.answer(() =>
        streams ? { raw: event(whole) + event({ usage }), headers: SSE } : { raw: whole },
      );
      expect(await client.complete(asking())).toEqual({
        text: 'Hi',
        calls: [],
        tokens: { input: 70, output: 7 },
        model: 'small',
      });
    });
    await fc.assert(property, { seed: 26, numRuns: 80 });
  });

  test("a router's signatures go back whole to it, and to nobody else", async () => {
    const router = await connect({ dialect: 'openrouter' });
    router.provider.answer(() => ({ calls: [{ name: 'look' }] }));
    const { calls, memo } = await router.client.complete(asking());
    const messages = [user('hi'), assistant('', calls, memo), result(calls[0].id)];

    for (const { client, provider } of [router, await connect()]) {
      provider.answer(() => 'Done');
      provider.requests.length = 0;
      expect((await client.complete(asking({ messages }))).text).toBe('Done');
      expect(provider.requests).toHaveLength(1);
    }
  });

  test('a call that Groq refuses is made all the same, without the nulls that it minded', async () => {
    const { client, provider } = await connect({ dialect: 'groq' });
    provider.answer(() => ({ calls: [{ name: 'look', arguments: { day: null, note: null } }] }));
    const { calls, tokens } = await client.complete(asking());
    expect(calls).toMatchObject([{ name: 'look', arguments: '{"note":null}' }]);
    expect(tokens.input).toBeGreaterThan(0);
    expect(provider.requests).toHaveLength(1);
  });

  test('one that cannot be read is asked for again, and is never quoted', async () => {
    const { client, provider } = await connect({ dialect: 'groq' });
    const broken = { calls: [{ name: 'look', arguments: '{"day": "private' }] };
    provider.answer(() => (provider.requests.length === 1 ? broken : 'Done'));
    expect((await client.complete(asking())).text).toBe('Done');
    provider.answer(() => broken);
    const message = await failure(client.complete(asking()));
    expect(message).toMatch(/validation failed.*tried 3 times/);
    expect(message).not.toContain('private');
  });

  test.for(['openai', 'gemini', 'groq'])('reasoning counts as output, once, with %s', async (dialect) => {
    const { client, provider } = await connect({ dialect });
    provider.answer(() => ({ text: 'Hi', usage: { input: 100, output: 5, reasoning: 900 } }));
    expect((await client.complete(asking())).tokens).toEqual({ input: 100, output: 905 });
  });

  test('a request that a small context cut short gets a warning', async () => {
    const { client } = await connect({ dialect: 'ollama', extraBody: { num_ctx: 32_000 } });
    const warningAt = async (words) =>
      (await client.complete(asking({ system: 'word '.repeat(words) }))).warning;
    expect(await warningAt(3000)).toBeUndefined();
    expect(await warningAt(6000)).toContain('OLLAMA_CONTEXT_LENGTH');
  });
});

test("Llama's own way to write a refused call is read too", async () => {
  const { client, provider } = await connect();
  const error = {
    message: 'Failed',
    code: 'tool_use_failed',
    failed_generation: '<function=look{"day": "Monday"}</function>',
  };
  provider.answer(() => ({ status: 400, error }));
  expect((await client.complete(request({ tools: [LOOK] }))).calls).toMatchObject([
    { name: 'look', arguments: '{"day":"Monday"}' },
  ]);
});

test("a router's error gives its upstream's cause, without the key", async () => {
  const { client, provider } = await connect({ dialect: 'openrouter' });
  provider.answer(() => ({ status: 400, error: `Region closed to ${provider.apiKey}` }));
  expect(await failure(client.complete(request()))).toContain(
    'Provider returned error: Region closed to [key]',
  );
});

test('a chat template that raises a 500 for two user messages gets them as one', async () => {
  const { client, provider } = await connect();
  provider.answer(({ messages }) =>
    messages.length > 2 ? { status: 500, error: 'Conversation roles must alternate' } : 'Done',
  );
  expect((await client.complete(request({ messages: [user('a'), user('b')] }))).text).toBe('Done');
});

test("a base URL's query stays a query, for chat, vectors and speech", async () => {
  const { client, provider } = await connect({ dialect: 'azure' });
  const settings = { baseUrl: provider.url, apiKey: provider.apiKey, model: 'm' };
  const { signal } = request();
  const audio = { type: 'audio/ogg', fileName: 'voice.ogg', bytes: Buffer.from('hola') };
  expect((await client.complete(request())).text).toBe('echo: hi');
  expect((await embed(settings, ['a'], signal, 30_000)).vectors).toHaveLength(1);
  expect((await transcribe(settings, audio, signal)).text).toBe('hola');
});

describe('a try that fails', () => {
  test.for([
    [{ raw: { choices: [], usage: USAGE } }, 1],
    [{ raw: { error: { message: 'Busy' }, usage: USAGE }, status: 503 }, 3],
    [{ text: 'Ha', finish: 'error', usage: { input: 70, output: 7 } }, 3],
    [{ raw: event({ usage: USAGE }), headers: SSE }, 3],
    [{ raw: event({ usage: USAGE, error: { message: 'Gone' } }), headers: SSE }, 1],
    [{ status: 503, error: 'Busy' }, 0],
  ])('has its tokens counted, through a fallback: %j', async ([answer, paidTries]) => {
    const [main, spare] = [await connect(), await connect()];
    main.provider.answer(() => answer);
    const failed = new FailedTries();
    const chain = fallbackChain([main, spare].map(({ client }) => ({ name: 'p', model: client })));
    expect((await chain.complete(request({ onFailedTry: failed.add }))).tokens).toEqual({
      input: 10,
      output: 5,
    });
    expect(failed.tokens).toEqual({ input: 70 * paidTries, output: 7 * paidTries });
  });

  test('is estimated when the turn stops it in the middle of its text', async () => {
    const { client, provider } = await connect({ model: 'gpt-4o' });
    provider.answer(() => ({ text: 'Hello there, Ana', hold: { after: 'there,', until: hang() } }));
    const [turn, failed] = [new AbortController(), new FailedTries()];
    const asked = request({ signal: turn.signal, onText: () => turn.abort(), onFailedTry: failed.add });
    await expect(client.complete(asked)).rejects.toThrow();
    expect(failed.tokens.input).toBeGreaterThan(0);
    expect(failed.tokens.output).toBe(3);
  });
});

describe('the round trip of a test', () => {
  test.for(['openai', 'reasoning', 'mistral', 'deepseek', 'gemini', 'openrouter', 'groq', 'filler', 'azure'])(
    'passes with %s',
    async (dialect) => {
      const { client } = await connect({ dialect });
      expect(await roundTrip(client, {})).toMatchObject({
        ok: true,
        message: expect.stringMatching(/^The code is \d+\.$/),
        tokens: { input: 20, output: 10 },
      });
    },
  );

  const afterResult = (answer) => (body) => (body.messages.at(-1).role === 'tool' ? answer : passTest(body));
  test.for([
    [() => 'Hello', 'did not call the tool'],
    [() => ({ calls: [{ name: 'other' }] }), 'does not exist'],
    [afterResult('No idea'), "ignores the tool's result"],
    [afterResult({ status: 400, error: 'No such role' }), "after the tool's result.*No such role"],
    [afterResult({ calls: [{ name: 'get_test_code' }] }), 'kept calling'],
  ])('says that tools fail, and how: %$', async ([responder, cause]) => {
    const { client, provider } = await connect();
    provider.answer(responder);
    expect(await roundTrip(client, {})).toMatchObject({
      ok: false,
      message: expect.stringMatching(`tools fail: .*${cause}`),
    });
  });

  test.for([() => ({ status: 400, error: 'Later' }), hang])('keeps the first error: %$', async (later) => {
    const { client, provider } = await connect();
    provider.answer(() => (provider.requests.length === 1 ? { status: 429, error: 'Quota is 0' } : later()));
    const { ok, message } = await roundTrip(client, {}, 2000);
    expect([ok, message]).toEqual([
      false,
      expect.stringMatching(/^the provider answered 429: Quota is 0.*; then /),
    ]);
  });

  test('says that num_ctx does nothing', async () => {
    const { client } = await connect({ dialect: 'ollama' });
    expect((await roundTrip(client, { options: { num_ctx: 16_000 } })).message).toContain(
      'OLLAMA_CONTEXT_LENGTH',
    );
  });
});
