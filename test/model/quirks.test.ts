import { describe, expect, it } from 'vitest';
import { assistant, call, connect, failure, request, result, tool, user } from './setup.js';

const tools = [tool('look')];

/** A request that carries on from `reply`, after the trip through JSON that storage gives it. */
function followUp(reply) {
  const { text, calls, memo } = JSON.parse(JSON.stringify(reply));
  const messages = [user('hi'), assistant(text, calls, memo), ...calls.map(({ id }) => result(id))];
  return request({ messages, tools });
}

describe('a memo', () => {
  it('takes reasoning back to the model that wrote it, and to no other', async () => {
    const { client, provider, sent } = await connect({ dialect: 'deepseek' });
    provider.answer(() => ({ reasoning: 'I should look.', calls: [{ name: 'look', id: 'call_own' }] }));
    const reply = await client.complete(request({ tools }));
    expect(reply.text).toBe('');

    await client.complete(followUp(reply));
    expect(sent().messages[2]).toMatchObject({
      reasoning_content: 'I should look.',
      tool_calls: [{ id: 'call_own' }],
    });

    await client.withModel('large').complete(followUp(reply));
    expect(sent().model).toBe('large');
    expect(sent().messages[2].reasoning_content).toBe('');
  });

  it('takes a signature back with its call, even one that had no id', async () => {
    const { client, provider, sent } = await connect({ dialect: 'gemini' });
    const unnamed = { name: 'look', id: '' };
    provider.answer(() => ({ calls: [unnamed, unnamed] }));

    await client.complete(followUp(await client.complete(request({ tools }))));

    expect(sent().messages[2].tool_calls.map((made) => made.extra_content)).toEqual([
      { google: { thought_signature: 'signed:look' } },
      undefined,
    ]);
  });
});

describe('a refusal that has a known remedy', () => {
  const ownMemo = { provider: 'openai/small', reasoning: 'Hmm.' };

  it.each([
    ['max_tokens', 'reasoning', { max_tokens: 9 }, {}, { max_completion_tokens: 9 }],
    ['max_completion_tokens', 'mistral', { max_completion_tokens: 9 }, {}, { max_tokens: 9 }],
    ['tools with reasoning', 'reasoning', {}, { tools }, { reasoning_effort: 'none' }],
    [
      'tools with an effort',
      'reasoning',
      { reasoning_effort: 'low' },
      { tools },
      { reasoning_effort: 'none' },
    ],
    ['missing reasoning', 'deepseek', {}, { tools, messages: [user('a'), assistant('b'), user('c')] }, {}],
    [
      'returned reasoning',
      'openai',
      {},
      { messages: [user('a'), assistant('b', [], ownMemo), user('c')] },
      {},
    ],
    [
      'an unsigned call',
      'gemini',
      {},
      { messages: [user('a'), assistant('', [call('1')]), result('1')] },
      {},
    ],
    ['a repeated role', 'alternating', {}, { messages: [user('a'), user('b')] }, {}],
  ])('costs one request, once: %s', async (_name, dialect, extraBody, fields, expected) => {
    const { client, provider, sent } = await connect({ dialect, extraBody });

    await client.complete(request(fields));
    expect(provider.requests).toHaveLength(2);

    await client.complete(request(fields));
    expect(provider.requests).toHaveLength(3);
    expect(sent()).toMatchObject(expected);
  });

  it('is learned for each model apart', async () => {
    const { client, provider } = await connect({ dialect: 'reasoning' });

    await client.withModel('large').complete(request({ tools }));
    await client.withModel('large').complete(request({ tools }));
    await client.complete(request({ tools }));

    expect(provider.requests.map(({ body }) => `${body.model} ${body.reasoning_effort}`)).toEqual([
      'large undefined',
      'large none',
      'large none',
      'small undefined',
      'small none',
    ]);
  });

  it('is overcome by turns that meet two of them at the same time', async () => {
    const { client } = await connect({ dialect: 'reasoning', extraBody: { max_tokens: 9 } });
    const replies = await Promise.all([1, 2, 3, 4].map(() => client.complete(request({ tools }))));
    expect(replies.map(({ text }) => text)).toEqual(Array(4).fill('echo: hi'));
  });

  it('is forgotten when the remedy is refused too', async () => {
    const { client, provider } = await connect({ extraBody: { max_tokens: 9 } });
    const refusing = (name) => (body) => (name in body ? { status: 400, error: `Unknown ${name}` } : 'ok');
    provider.answer(refusing('max_tokens'));
    await client.complete(request());

    provider.answer(refusing('max_completion_tokens'));
    await failure(client.complete(request()));
    expect((await client.complete(request())).text).toBe('ok');
  });

  it.each([
    [{ max_tokens: 1e9 }, { message: 'max_tokens is too large', param: 'max_tokens' }],
    [{ reasoning_effort: 'huge' }, { message: 'Invalid value', param: 'reasoning_effort' }],
  ])("is not confused with the admin's mistake %j", async (extraBody, error) => {
    const { client, provider } = await connect({ extraBody });
    provider.answer(() => ({ status: 400, error }));

    expect(await failure(client.complete(request({ tools })))).toContain(error.message);
    expect(provider.requests).toHaveLength(1);
  });
});
