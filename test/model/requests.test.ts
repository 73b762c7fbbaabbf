import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { namesByWireName, wireName } from '../../src/model/tool-names.js';
import { offeredName } from '../fakes/openai.js';
import { assistant, call, connect, failure, request, result, tool, user } from './setup.js';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe('a request', () => {
  it('holds only the model and the messages by default', async () => {
    const { client, sent } = await connect();

    expect(await client.complete(request())).toEqual({
      text: 'echo: hi',
      calls: [],
      tokens: { input: 10, output: 5 },
      model: 'small',
    });
    expect(sent()).toEqual({
      model: 'small',
      messages: [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: 'hi' },
      ],
    });
  });

  it('takes extra fields, but not those that would change what is asked', async () => {
    const extraBody = { top_p: 0.5, model: 'x', messages: [], tools: [], stream: true, tool_choice: 'auto' };
    const { client, sent } = await connect({ extraBody });

    await client.complete(request());
    expect(sent()).toEqual({ top_p: 0.5, model: 'small', messages: expect.any(Array) });

    await client.complete(request({ tools: [tool('look')] }));
    expect(sent()).toMatchObject({ tool_choice: 'auto', tools: [{ function: { name: 'look' } }] });
  });

  it.each(['X-Proxy-Token: leak\nAuthorization: Bearer leak', 'not a header name: leak'])(
    'takes nothing from the environment, with custom headers %j',
    async (headers) => {
      const decoy = await connect();
      for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID'])
        vi.stubEnv(`OPENAI_${name}`, 'leak');
      vi.stubEnv('OPENAI_BASE_URL', decoy.provider.url);
      vi.stubEnv('OPENAI_CUSTOM_HEADERS', headers);
      vi.stubEnv('OPENAI_LOG', 'debug');
      const logs = ['debug', 'info', 'warn', 'error'].map((level) => vi.spyOn(console, level));

      const { client, provider } = await connect({ serverKey: null });
      await client.complete(request());

      expect(provider.requests).toHaveLength(1);
      expect(JSON.stringify(provider.requests)).not.toContain('leak');
      expect(logs.flatMap((log) => log.mock.calls)).toEqual([]);
      expect(process.env.OPENAI_API_KEY).toBe('leak');
    },
  );

  it('may offer 128 tools and no more', async () => {
    const { client, provider } = await connect();
    const tools = Array.from({ length: 129 }, (_, index) => tool(`tool${index}`));

    await client.complete(request({ tools: tools.slice(1) }));
    expect(await failure(client.complete(request({ tools })))).toMatch(/129 tools.*at most 128/);
    expect(provider.requests).toHaveLength(1);
  });
});

describe('tool names', () => {
  it('come back as they were offered', async () => {
    const { client, provider, sent } = await connect();
    const long = 'x'.repeat(70);
    const names = [
      'a:b',
      'a__b',
      wireName('a:b'),
      'query_Órdenes de trabajo',
      '2fa',
      '予約',
      long,
      `${long}y`,
    ];
    provider.answer((body) => ({ calls: body.tools.map((offered) => ({ name: offered.function.name })) }));

    const reply = await client.complete(request({ tools: names.map(tool) }));

    expect(reply.calls.map(({ name }) => name)).toEqual(names);
    expect(offeredName(sent(), 'query')).toMatch(/^query_Ordenes_de_trabajo_/);
  });

  it('come back for a withdrawn tool, and unchanged when invented', async () => {
    const { client, provider } = await connect();
    provider.answer((body) => ({
      calls: [{ name: body.messages[2].tool_calls[0].function.name }, { name: 'made up' }],
    }));

    const messages = [user('hi'), assistant('', [call('1', 'old:tool')]), result('1')];
    const reply = await client.complete(request({ messages }));

    expect(reply.calls.map(({ name }) => name)).toEqual(['old:tool', 'made up']);
  });

  it('must differ', async () => {
    const { client } = await connect();
    const tools = [tool('a:b'), tool('a:b')];
    expect(await failure(client.complete(request({ tools })))).toContain('two tools go by the name "a:b"');
  });

  it('are valid on the wire and reversible, whatever they are', () => {
    const name = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 80, size: 'max' }),
      fc.string({
        unit: fc.constantFrom('a', '_', ':', ' ', '1', '-', 'á', '\ud800', '\ud801'),
        maxLength: 3,
      }),
    );
    const property = fc.property(fc.array(name), (given) => {
      const names = [...new Set([...given, ...given.map(wireName)])];
      const back = namesByWireName({ tools: names.map(tool), messages: [] });

      for (const original of names) {
        expect(wireName(original)).toMatch(/^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$/);
        expect(back.get(wireName(original))).toBe(original);
      }
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});

describe('history', () => {
  const foreign = { provider: 'other/model', reasoning: 'private', callExtras: { call_0: { a: 'private' } } };
  const longId = `fc_${'9'.repeat(60)}`;
  const messy = [
    user('cut emoji \ud83d'),
    assistant('', [call('call_0', 'a:b', ''), call(longId, '', '{"half":')], foreign),
    result('call_0', 'first'),
    result(longId, ''),
    assistant(' '),
    user(''),
    user('anyone?'),
    assistant('Yes.'),
    assistant('Looking.', [call('call_0', 'look', '[1]'), call('abcDEF123', 'look', '{"q": 1}')]),
    result('call_0', 'second'),
    result('abcDEF123'),
  ];

  it.each(['openai', 'reasoning', 'mistral', 'deepseek', 'gemini', 'alternating'])(
    "is accepted by a strict %s provider, which sees no other's memo",
    async (dialect) => {
      const { client, provider } = await connect({ dialect });

      const reply = await client.complete(request({ system: '', messages: messy, tools: [tool('look')] }));

      expect(reply.text).toContain('anyone?');
      expect(JSON.stringify(provider.requests)).not.toContain('private');
    },
  );

  it('keeps valid arguments, and each result with its own call when ids repeat', async () => {
    const { client, sent } = await connect();
    await client.complete(request({ messages: messy }));

    const calls = sent().messages.flatMap((message) => message.tool_calls ?? []);
    const resultOf = ({ id }) => sent().messages.find((message) => message.tool_call_id === id).content;
    expect(calls.map(resultOf)).toEqual(['first', '…', 'second', 'done']);
    expect(calls.map((made) => made.function.arguments)).toEqual(['{}', '{}', '{}', '{"q": 1}']);
  });

  it('starts the same as it grows, so that prompts stay cached', async () => {
    const { client, sent } = await connect();
    await client.complete(request({ messages: messy.slice(0, 4) }));
    const before = sent().messages;

    await client.complete(request({ messages: messy }));
    expect(sent().messages.slice(0, before.length)).toEqual(before);
  });
});
