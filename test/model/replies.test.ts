import { describe, expect, it } from 'vitest';
import { connect, failure, request } from './setup.js';

async function replyTo(raw) {
  const { client, provider } = await connect();
  provider.answer(() => ({ raw }));
  return client.complete(request());
}

const body = (message, finish_reason = 'stop') => ({ choices: [{ message, finish_reason }] });
const look = { id: 'a', function: { name: 'look', arguments: '{}' } };

describe('the text', () => {
  it.each([
    [null, ''],
    [' Hello\n', 'Hello'],
    ['<think>plan</think>\nHello', 'Hello'],
    ['\n<think>a</think> <thinking>b</thinking>Hello', 'Hello'],
    ['plan</think>Hello', 'Hello'],
    ['<think>plan that never ends', ''],
    ['Write <think> and </think> around it.', 'Write <think> and </think> around it.'],
    ['<think>plan</think>End with </think>.', 'End with </think>.'],
    [
      [
        { type: 'thinking', thinking: [{ type: 'text', text: 'plan' }] },
        { type: 'reasoning', text: 'plan' },
        { text: 'plan', thought: true },
        null,
        { type: 'text', text: 'Hel' },
        { type: 'text', text: 'lo' },
      ],
      'Hello',
    ],
  ])('of %j is %j', async (content, text) => {
    const reply = await replyTo(body({ content }));
    expect(reply.text).toBe(text);
    expect(reply.warning).toBe(text ? undefined : 'the model gave no text and no tool call');
  });
});

describe('tool calls', () => {
  it('are read in every shape that providers use', async () => {
    const tool_calls = [
      look,
      { id: 'a', type: 'function', function: { name: 'twin', arguments: { city: 'Lima' } } },
      { id: '', function: { name: 'blank', arguments: '' } },
      { function: { name: 'bare' } },
      { id: 'c', type: 'custom', custom: { name: 'free', input: 'not json' } },
      null,
      { id: 'nothing to call' },
    ];
    const { calls } = await replyTo(body({ tool_calls }));

    expect(calls.map((call) => [call.name, call.arguments])).toEqual([
      ['look', '{}'],
      ['twin', '{"city":"Lima"}'],
      ['blank', ''],
      ['bare', ''],
      ['free', 'not json'],
    ]);
    expect(calls[0].id).toBe('a');
    expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(5);
  });

  it('are an error when there are too many to be meant', async () => {
    const raw = body({ tool_calls: Array(129).fill(look) });
    expect(await failure(replyTo(raw))).toContain('more than 128 tool calls');
  });

  it('include the legacy single call', async () => {
    const reply = await replyTo(body({ function_call: look.function }, 'function_call'));
    expect(reply.calls).toMatchObject([look.function]);
  });
});

describe('how a reply ended', () => {
  const message = { content: 'Half', tool_calls: [look] };

  it('keeps the text but no call of one that was cut off', async () => {
    const reply = await replyTo(body(message, 'length'));
    expect(reply).toMatchObject({ text: 'Half', calls: [], warning: expect.stringContaining('cut off') });
  });

  it.each([
    [body(message, 'content_filter'), 'content filter'],
    [body(undefined, 'content_filter'), 'content filter'],
    [body({ ...message, refusal: 'Against policy.' }), 'refused: Against policy.'],
    [body({ content: [{ type: 'refusal', refusal: 'Against policy.' }] }), 'refused: Against policy.'],
  ])('shows a customer nothing of %j', async (raw, warning) => {
    expect(await replyTo(raw)).toMatchObject({
      text: '',
      calls: [],
      warning: expect.stringContaining(warning),
    });
  });

  it.each(['eos', null, 7])('does not matter when it is %j', async (finish) => {
    expect(await replyTo(body(message, finish))).toEqual({
      text: 'Half',
      calls: [{ id: 'a', ...look.function }],
      tokens: { input: 0, output: 0 },
      model: 'small',
    });
  });
});

describe('what is returned can be stored', () => {
  it.each([
    [-3, 0],
    [2.6, 3],
    ['12', 12],
    ['many', 0],
    [null, 0],
    [{}, 0],
    [1e300, 100_000_000],
  ])('a token count of %j becomes %j', async (given, input) => {
    const reply = await replyTo({ ...body({ content: 'ok' }), usage: { prompt_tokens: given } });
    expect(reply.tokens).toEqual({ input, output: 0 });
  });

  it('has no NUL or lone surrogate, even inside the arguments', async () => {
    const [bad, good] = ['a\0b\ud800😀', 'ab\ufffd😀'];
    const invocation = { name: bad, arguments: JSON.stringify({ [bad]: bad }) };
    const tool_calls = [{ id: bad, function: invocation, extra_content: { [bad]: [bad] } }];

    expect(
      await replyTo({ model: bad, ...body({ content: bad, reasoning_content: bad, tool_calls }) }),
    ).toEqual({
      text: good,
      calls: [{ id: good, name: good, arguments: JSON.stringify({ [good]: good }) }],
      memo: { provider: 'main/small', reasoning: good, callExtras: { [good]: { [good]: [good] } } },
      tokens: { input: 0, output: 0 },
      model: good,
    });
  });
});

describe('a 200 without a reply', () => {
  it.each([
    ['<html>Sign in</html>', /not a JSON object: <html>Sign in.*base URL/],
    ['', /not a JSON object/],
    ['null', /not a JSON object/],
    [{ choices: [] }, /holds no reply/],
    [{ choices: [{ message: null }] }, /holds no reply/],
    [{ error: { message: 'No upstream' } }, /an error: No upstream/],
    [{ error: 'Not loaded' }, /an error: Not loaded/],
    [{ choices: [{ message: { content: 'Ha' }, error: { message: 'Gone', code: 502 } }] }, /Gone; tried 3/],
    [body({ content: 'Ha' }, 'error'), /broke off/],
  ])('is an error: %j', async (raw, expected) => {
    expect(await failure(replyTo(raw))).toMatch(expected);
  });

  it('is an error when it is too large', async () => {
    const raw = body({ content: 'x'.repeat(2 * 2 ** 20) });
    expect(await failure(replyTo(raw))).toContain('more than 2 MiB');
  });
});
