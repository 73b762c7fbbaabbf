import { describe, expect, test } from 'vitest';
import { dialogue, lastUserText } from '../../fakes/openai.js';
import { sharedWorld, textsSent } from '../../support/gateway.js';

const world = sharedWorld();
const HOLA = { type: 'exact', pattern: 'hola', response: '¡Hola!' };
const refusal = async (client, agent, body, headers?) => {
  const { status, body: answer } = await client.request('POST', client.runPath(agent), body, headers);
  return `${status} ${answer.error?.code}`;
};

test('an agent is created from a name and a prompt, and run by its slug', async () => {
  const admin = await world.root.newTenant();
  const created = await admin.request('POST', `/api/tenants/${admin.tenant}/agents-config`, {
    name: 'Support Bot',
    system_prompt: 'Help the patients.',
  });
  expect(created).toMatchObject({
    status: 201,
    body: {
      slug: 'support-bot',
      status: 'active',
      current_version: 1,
      published_version: 1,
      config: { fallback_mode: 'llm', max_steps: 10, tools_scope: {}, memory_enabled: false },
    },
  });
  expect(await admin.run(created.body, 'When am I due?')).toEqual({
    response: 'echo: When am I due?',
    replies: [{ text: 'echo: When am I due?', buttons: [] }],
    session_id: expect.any(String),
    run_id: expect.any(String),
    path: 'llm',
    status: 'success',
    steps_used: 0,
    tokens: { input: 10, output: 5 },
    total_tokens: 15,
  });
});

test('the first rule that matches answers, with no model call', async () => {
  const agent = await world.root.createAgent({
    rules: [HOLA, { type: 'starts_with', pattern: 'ho', response: 'Second' }],
  });
  const before = world.provider.requests.length;
  expect(await world.root.run(agent, 'HOLA!')).toMatchObject({
    response: '¡Hola!',
    path: 'rule',
    steps_used: 0,
    total_tokens: 0,
  });
  expect(world.provider.requests).toHaveLength(before);
});

test('a fallback is a text in the language of the customer, or silence', async () => {
  const agent = await world.root.createAgent({
    fallback_mode: 'message',
    fallback_messages: { es: 'No entendí', en: 'Pardon?' },
  });
  expect(await world.root.run(agent, 'xyz', { language: 'es-MX' })).toMatchObject({
    path: 'fallback',
    response: 'No entendí',
  });
  expect((await world.root.run(agent, 'xyz')).response).toBe('Pardon?');
  const silent = await world.root.createAgent({ fallback_mode: 'silent' });
  expect(await world.root.run(silent, 'xyz')).toMatchObject({
    path: 'fallback',
    response: null,
    replies: [],
  });
});

test.for(['paused', 'archived'])(
  'a %s agent does not answer, and the admin sees what it was sent',
  async (status) => {
    const { agent, bot } = await world.botWith({ status, rules: [HOLA] });
    expect(await refusal(world.root, agent, { message: 'hola' })).toBe('409 agent_inactive');
    await bot.post(bot.text(1, 'hola'));
    await expect
      .poll(() => world.root.runs(agent), { timeout: 30_000 })
      .toMatchObject([{ outputMessage: null, reasonCode: 'AGENT_INACTIVE' }]);

    await world.root.rest('PATCH', `/v1/agents/${agent.id}`, { status: 'active' });
    await bot.post(bot.text(1, 'again'));
    expect(await textsSent(bot, 1, 1)).toEqual(['echo: again']);
  },
);

describe('sessions', () => {
  const heard = () =>
    dialogue(world.provider.requests.at(-1).body)
      .filter(({ role }) => role === 'user')
      .map(({ content }) => content);

  test('go on by external_ref or session_id, and are new for an anonymous call', async () => {
    const agent = await world.root.createAgent();
    const { session_id } = await world.root.run(agent, 'one', { external_ref: 'ana' });
    expect((await world.root.run(agent, 'two', { external_ref: 'ana' })).session_id).toBe(session_id);
    await world.root.run(agent, 'three', { session_id });
    expect(heard()).toEqual(['one', 'two', 'three']);
    expect((await world.root.run(agent, 'four')).session_id).not.toBe(session_id);
    expect(heard()).toEqual(['four']);
  });

  test('expire after their silence', async () => {
    const agent = await world.root.createAgent({ session_ttl_minutes: 30 });
    const { session_id } = await world.root.run(agent, 'one');
    const sessionAfter = async (minutes) => {
      await world.gateway.sql(
        'update sessions set last_message_at = now() - make_interval(mins => $2) where id = $1',
        [session_id, minutes],
      );
      return (await world.root.run(agent, `${minutes} later`, { session_id })).session_id;
    };
    expect(await sessionAfter(29)).toBe(session_id);
    expect(await sessionAfter(31)).not.toBe(session_id);
    expect(heard()).toEqual(['31 later']);
  });

  test('of another channel, agent, customer or audience cannot be named', async () => {
    const admin = await world.root.newTenant();
    const { agent, bot } = await world.botWith({}, admin);
    await bot.post(bot.text(1, 'private'));
    await textsSent(bot, 1, 1);
    const [{ sessionId: telegram }] = await admin.runs(agent, 'sessionId');
    const other = (await admin.run(await admin.createAgent(), 'hi')).session_id;
    const staff = (await admin.run(agent, 'hi', { external_ref: 'ana', staff: true })).session_id;
    const ana = (await admin.run(agent, 'hi', { external_ref: 'ana' })).session_id;

    for (const session_id of [telegram, other, staff, 'nonsense']) {
      expect(await refusal(admin, agent, { message: 'hi', session_id })).toBe('404 not_found');
    }
    expect(await refusal(admin, agent, { message: 'hi', session_id: ana, external_ref: 'bo' })).toBe(
      '400 invalid_input',
    );
    expect(await refusal(await admin.newKey('RUN'), agent, { message: 'hi', staff: true })).toBe(
      '403 forbidden',
    );
  });

  test('take concurrent calls one at a time, and give each its own answer', async () => {
    const agent = await world.root.createAgent();
    const messages = Array.from({ length: 8 }, (_, index) => `m${index}`);
    world.provider.answer((body) => `${lastUserText(body)} after ${(dialogue(body).length - 1) / 2}`);
    const answers = await Promise.all(
      messages.map((message) => world.root.run(agent, message, { external_ref: 'ana' })),
    );
    world.provider.answer((body) => `echo: ${lastUserText(body)}`);
    expect(answers.map(({ response }) => response.split(' ')[0])).toEqual(messages);
    expect(answers.map(({ response }) => Number(response.split(' ')[2])).sort()).toEqual([
      0, 1, 2, 3, 4, 5, 6, 7,
    ]);
  });
});

test("an Idempotency-Key gives the same answer again, but never another request's", async () => {
  const agent = await world.root.createAgent();
  const key = { 'idempotency-key': 'order-1' };
  const call = () => world.root.rest('POST', world.root.runPath(agent), { message: 'hi' }, key);
  const [first, second] = await Promise.all([call(), call()]);
  expect(second).toEqual(first);
  expect(await refusal(world.root, agent, { message: 'other' }, key)).toBe('409 conflict');
  expect(await refusal(world.root, agent, { message: 'hi', external_ref: 'bo' }, key)).toBe('409 conflict');
  expect(await world.root.runs(agent)).toHaveLength(1);
});

test('a blank or an overlong message is refused', async () => {
  const agent = await world.root.createAgent();
  expect(await refusal(world.root, agent, { message: ' ' })).toBe('400 invalid_input');
  expect(await refusal(world.root, agent, {})).toBe('400 invalid_input');
  expect(await refusal(world.root, agent, { message: 'x'.repeat(16_385) })).toBe('413 too_large');
});

test('testAgent says of each rule whether it matches and why, and writes nothing', async () => {
  const rules = [
    HOLA,
    { type: 'contains', pattern: ['precio', 'envío'], response: 'A' },
    { type: 'regex', pattern: '^cu[aá]l', response: 'B' },
    { type: 'contains', pattern: 'precio', response: 'C' },
  ];
  const agent = await world.root.createAgent({ rules });
  const dryRun = async (message) =>
    (
      await world.root.graphql(
        'query ($id: ID!, $message: String!) { testAgent(agent: $id, message: $message) { path response rules { matched reason } } }',
        { id: agent.id, message },
      )
    ).testAgent;
  expect(await dryRun('Cuál es el precio?')).toEqual({
    path: 'RULE',
    response: 'B',
    rules: [
      { matched: false, reason: 'The message is not "hola".' },
      { matched: false, reason: 'No word of the message starts with "envío".' },
      { matched: true, reason: 'The message matches "^cu[aá]l".' },
      { matched: true, reason: 'The message contains "precio", but rules[2] comes first and answers.' },
    ],
  });
  const before = world.provider.requests.length;
  expect(await dryRun('nothing')).toMatchObject({ path: 'LLM', response: null });
  expect(world.provider.requests).toHaveLength(before);
  expect(await world.root.runs(agent)).toEqual([]);
});

test('a rule that cannot work is refused with its path and what to do', async () => {
  const rules = [HOLA, HOLA, { type: 'regex', pattern: 'a(?=b)', response: 'x' }];
  const { status, body } = await world.root.request('POST', '/api/tenants/default/agents-config', {
    name: 'Bad',
    rules,
  });
  expect([status, body.error.message]).toEqual([
    400,
    'rules[2].pattern: lookahead is not supported; use a contains rule',
  ]);
});
