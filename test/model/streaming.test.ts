import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { fallbackChain } from '../../src/model/fallback-chain.js';
import { ProviderClient } from '../../src/model/provider-client.js';
import { chunksOf, event } from '../fakes/openai-stream.js';
import { connect, failure, request, tool } from './setup.js';

const SSE = { 'content-type': 'text/event-stream' };
const delta = (fields, finish_reason = null) => event({ choices: [{ delta: fields, finish_reason }] });
const never = new Promise(() => {});

function watched(fields = {}) {
  const shown = [];
  return { shown, asked: request({ onText: (text) => shown.push(text), ...fields }) };
}

/** A client whose provider gives exactly these pieces, which a socket would join. */
function clientOf(pieces, headers, model = 'small') {
  const fetch = async () =>
    new Response(ReadableStream.from(pieces.map((piece) => Buffer.from(piece))), { headers });
  const limits = { retries: 0 };
  return new ProviderClient({
    id: 'p',
    baseUrl: 'http://127.0.0.1/v1',
    apiKey: null,
    model,
    extraBody: {},
    fetch,
    limits,
  });
}

function cutBy(sizes, whole) {
  const pieces = [];
  for (let at = 0; at < whole.length; at += pieces.at(-1).length) {
    pieces.push(whole.slice(at, at + sizes[pieces.length % sizes.length]));
  }
  return pieces;
}

test('however a stream is cut, the reply is the same as without one, and no reasoning shows', async () => {
  const words = fc.array(fc.constantFrom('Hola', ' ', '\n', 'ñ', '😀', '<', '<b>', '"', '\0'), {
    maxLength: 12,
  });
  const sizes = (max) => fc.array(fc.integer({ min: 1, max }), { minLength: 1, maxLength: 5 });
  const cases = fc.record({
    lead: fc.constantFrom(
      '',
      '<think>§</think>',
      ' <thinking>§ <b></thinking>\n<think>§</think>',
      '§ §</think>',
      '<think>§',
    ),
    answer: words.map((list) => list.join('')),
    apart: fc.boolean(),
    calls: fc.array(
      words.map((list) => JSON.stringify({ q: list.join('') })),
      { maxLength: 3 },
    ),
    dialect: fc.constantFrom('openai', 'gemini'),
    model: fc.constantFrom('small', 'gpt-4o'),
    finish_reason: fc.constantFrom('stop', 'stop', 'length', 'content_filter'),
    newline: fc.constantFrom('\n', '\r\n'),
    tokens: sizes(6),
    packets: sizes(200),
  });

  await fc.assert(
    fc.asyncProperty(cases, async ({ lead, answer, calls, dialect, finish_reason, ...how }) => {
      const untagged = lead.startsWith('§');
      const message = {
        content: lead + answer,
        reasoning_content: how.apart && !untagged ? '§ 😀' : undefined,
        tool_calls: calls.map((given, index) => ({
          id: `call${index}`,
          function: { name: 'look', arguments: given },
          extra_content: index === 0 ? { google: { thought_signature: 'signed' } } : undefined,
        })),
      };
      const usage = { prompt_tokens: 7, completion_tokens: 3 };
      const completion = { model: 'm', choices: [{ message, finish_reason }], usage };
      const chunks = chunksOf(completion, { dialect, cut: (text) => cutBy(how.tokens, text) });
      const wire = `: ping\n\n${chunks.map(event).join('')}data: [DONE]\n\n`.replaceAll('\n', how.newline);
      const model = untagged ? 'small' : how.model;
      const { shown, asked } = watched();

      const reply = await clientOf(cutBy(how.packets, Buffer.from(wire)), SSE, model).complete(asked);

      expect(reply).toEqual(await clientOf([JSON.stringify(completion)], {}, model).complete(request()));
      expect(shown.at(-1) ?? '').toBe(reply.calls.length > 0 ? '' : reply.text);
      for (const text of shown) expect(answer.replaceAll('\0', '').trim().slice(0, text.length)).toBe(text);
    }),
    { seed: 6, numRuns: 300 },
  );
});

describe('the text so far', () => {
  test('shows before the stream ends, once the model is known to begin with its answer', async () => {
    const { provider, client, sent } = await connect();
    await client.complete(request());
    let release;
    const until = new Promise((resolve) => (release = resolve));
    provider.answer(() => ({ text: 'Hola, Ana', hold: { after: 'Hola,', until } }));
    const { shown, asked } = watched();

    const reply = client.complete(asked);
    await vi.waitFor(() => expect(shown).toEqual(['Hola,']), 10_000);
    release();

    expect(await reply).toMatchObject({ text: 'Hola, Ana', tokens: { input: 10, output: 5 } });
    expect(shown).toEqual(['Hola,', 'Hola, Ana']);
    expect(sent()).toMatchObject({ stream: true, stream_options: { include_usage: true } });
  });

  test('waits for the closing tag for good, with a model that once left out the opening one', async () => {
    const pieces = [];
    const client = clientOf(pieces, SSE);
    const shownOf = async (...texts) => {
      pieces.splice(0, pieces.length, ...texts.map((content) => delta({ content })), delta({}, 'stop'));
      const { shown, asked } = watched();
      await client.complete(asked);
      return shown;
    };
    expect(await shownOf('plan', '</th', 'ink>', 'A', 'B')).toEqual(['A', 'AB']);
    expect(await shownOf('A', 'B')).toEqual(['AB']);
    expect(await shownOf('plan', '</think>A')).toEqual(['A']);
  });

  test('is taken back when the reply turns out to be tool calls', async () => {
    const call = { tool_calls: [{ id: 'a', function: { name: 'look', arguments: '{}' } }] };
    const pieces = [delta({ content: 'One moment' }), delta(call), delta({ content: '.' }, 'stop')];
    const { shown, asked } = watched({ tools: [tool('look')] });
    expect((await clientOf(pieces, SSE, 'gpt-4o').complete(asked)).calls).toHaveLength(1);
    expect(shown).toEqual(['One moment', '']);
  });

  test('is taken back for a retry, and for the next provider', async () => {
    const first = await connect({ model: 'gpt-4o', limits: { retries: 1 } });
    const second = await connect();
    first.provider.answer(() => ({ raw: delta({ content: 'Half' }), headers: SSE }));
    const { shown, asked } = watched();

    const chain = fallbackChain(
      [first, second].map(({ client }, index) => ({ name: `p${index}`, model: client })),
    );
    expect((await chain.complete(asked)).warning).toContain('broke off its reply; tried 2 times');
    expect(shown).toEqual(['Half', '', 'Half', '', 'echo: hi']);
  });
});

describe('a stream', () => {
  test('that is aborted rejects with the reason, and one that stalls times out', async () => {
    const { provider, client } = await connect({ model: 'gpt-4o', limits: { tryMs: 1500, retries: 0 } });
    provider.answer(() => ({ text: 'Hola, Ana', hold: { after: 'Hola,', until: never } }));
    const turn = new AbortController();
    const onText = () => turn.abort('taken over');
    await expect(client.complete(request({ signal: turn.signal, onText }))).rejects.toBe('taken over');
    expect(await failure(client.complete(watched().asked))).toContain('no answer in 1.5 s');
  });

  test.each([
    [[delta({ content: 'a' }), event({ error: { message: 'No upstream' } })], 'No upstream'],
    [[delta({ content: 'a' }), 'data: {"choi\n\n', delta({}, 'stop')], 'broke off'],
    [Array(3).fill(delta({ reasoning_content: 'a'.repeat(2 ** 20) })), 'more than 2 MiB'],
    [Array(3).fill('a'.repeat(2 ** 20)), 'more than 2 MiB'],
  ])('that goes wrong is a failure (%#)', async (pieces, said) => {
    expect(await failure(clientOf(pieces, SSE).complete(watched().asked))).toContain(said);
  });

  test('is measured by its reply, not by the wrapping of its chunks, and counted without usage', async () => {
    const piece = event({ id: 'x'.repeat(1000), choices: [{ delta: { content: 'word' } }] });
    const reply = await clientOf([...Array(3000).fill(piece), 'data: [DONE]'], SSE).complete(watched().asked);
    expect(reply.text).toHaveLength(12_000);
    expect(reply.tokens.output).toBeGreaterThanOrEqual(3000);
  });

  test.each([
    [
      'one index',
      [
        { index: 0, id: 'a' },
        { index: 0, id: 'b' },
      ],
    ],
    ['no index and no id', [{}, { id: '' }]],
  ])('keeps apart whole calls that have %s', async (_, heads) => {
    const pieces = heads.map((head, n) =>
      delta({ tool_calls: [{ ...head, function: { name: 'look', arguments: { n } } }] }),
    );
    const { calls } = await clientOf([...pieces, delta({}, 'stop')], SSE).complete(watched().asked);
    expect(calls.map((call) => call.arguments)).toEqual(['{"n":0}', '{"n":1}']);
  });

  test.each([
    ['stream_options', 'stream_options: Extra inputs are not permitted'],
    ['stream', 'Your organization must be verified to stream this model.'],
  ])('is asked for without %s once that was refused', async (field, error) => {
    const { provider, client } = await connect();
    provider.answer((body) => (field in body ? { status: 400, error } : 'Hola'));
    const { shown, asked } = watched();
    await client.complete(asked);
    await client.complete(watched().asked);
    expect(provider.requests.map(({ body }) => field in body)).toEqual([true, false, false]);
    expect(shown).toEqual(['Hola']);
  });

  test('may be answered with plain JSON', async () => {
    const { shown, asked } = watched();
    await clientOf([JSON.stringify({ choices: [{ message: { content: 'Hola' } }] })], {}).complete(asked);
    expect(shown).toEqual(['Hola']);
  });
});
