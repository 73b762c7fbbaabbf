import { expect, test } from 'vitest';
import { dialogue, hang, lastUserText } from '../../fakes/openai.js';
import { eventually, ownWorld, sharedWorld, textsSent } from '../../support/gateway.js';
import { hasServers } from '../../support/storage.js';

const world = sharedWorld();
const PERSON = { type: 'exact', pattern: 'persona', response: 'Ya te atienden', action: { type: 'handoff' } };
const WILL_ANSWER = expect.stringContaining('asked a person');
const echo = (body) => `echo: ${lastUserText(body)}`;

async function setUp(fields, on = world) {
  const admin = await on.root.newTenant();
  const operator = await admin.newKey('OPERATOR');
  const { agent, bot } = await on.botWith({ rules: [PERSON], ...fields }, admin);
  const conversation = async () =>
    (await operator.graphql('{ conversations { nodes { id handoff { reason operator } } } }')).conversations
      .nodes[0];
  const act = async (mutation, more = '') =>
    operator.graphql(`mutation { ${mutation}(conversation: "${(await conversation()).id}" ${more}) { id } }`);
  const paths = (expected) =>
    eventually(async () => expect((await admin.runs(agent)).map(({ path }) => path)).toEqual(expected));
  on.provider.answer(echo);
  return {
    admin,
    operator,
    agent,
    bot,
    conversation,
    act,
    paths,
    say: (text) => bot.post(bot.text(1, text)),
  };
}

test('the model hands off, the agent stays silent, and after the hand-back it knows what the operator said', async () => {
  const { bot, say, conversation, act, paths } = await setUp({ handoff_enabled: true });
  world.provider.answer(() => ({
    calls: [{ name: 'handoff_to_human', arguments: { reason: 'Wants a refund' } }],
  }));
  await say('refund!');
  expect(await textsSent(bot, 1, 1)).toEqual([WILL_ANSWER]);
  expect((await conversation()).handoff).toEqual({ reason: 'Wants a refund', operator: null });

  await say('persona');
  await paths(['LLM', 'HUMAN']);
  await act('sendReply', 'text: "Refund **approved**"');
  expect((await conversation()).handoff).toEqual({ reason: 'Wants a refund', operator: 'A key' });
  await act('handBack');
  world.provider.answer(echo);
  await say('thanks');

  expect(await textsSent(bot, 1, 3)).toEqual([WILL_ANSWER, 'Refund approved', 'echo: thanks']);
  expect(dialogue(world.provider.requests.at(-1).body).at(-2).content).toBe('Refund **approved**');
});

test("a rule's handoff has a code, so that the console can word it", async () => {
  const { operator, say, paths } = await setUp();
  await say('persona');
  await paths(['RULE']);
  const query = '{ conversations { nodes { handoff { reason problem { code params } } } } }';
  expect((await operator.graphql(query)).conversations.nodes[0].handoff).toEqual({
    reason: 'rules[0] matched.',
    problem: { code: 'handoff_rule', params: { index: 0 } },
  });
});

test('without handoff_enabled the model has no such tool', async () => {
  const { bot, say } = await setUp();
  await say('hi');
  await textsSent(bot, 1, 1);
  expect(world.provider.requests.at(-1).body.tools).toBeUndefined();
});

test('a takeover silences a turn in flight', async () => {
  const { bot, say, act, paths } = await setUp();
  const asked = world.provider.requests.length;
  world.provider.answer(hang);
  await say('hello');
  await eventually(() => expect(world.provider.requests.length).toBeGreaterThan(asked));
  await act('takeOver');
  await paths(['HUMAN']);
  expect(bot.sent(1)).toEqual([]);
});

test('a session does not expire while a person has it, and the agent comes back after the set silence', async () => {
  const { admin, agent, bot, say, conversation, paths } = await setUp({
    session_ttl_minutes: 5,
    handoff_timeout_minutes: 30,
  });
  await say('persona');
  await textsSent(bot, 1, 1);
  const { id } = await conversation();
  const wait = async (minutes) => {
    await world.gateway.sql(
      'update sessions set last_message_at = last_message_at - make_interval(mins => $2) where conversation_id = $1',
      [id, minutes],
    );
    await world.gateway.sql(
      'update conversations set handoff_until = handoff_until - make_interval(mins => $2) where id = $1',
      [id, minutes],
    );
  };
  await wait(28);
  await say('still there?');
  await paths(['RULE', 'HUMAN']);
  await wait(3);
  await say('hello?');
  await paths(['RULE', 'HUMAN', 'LLM']);
  expect((await conversation()).handoff).toBeNull();
  expect(new Set((await admin.runs(agent, 'sessionId')).map(({ sessionId }) => sessionId)).size).toBe(1);
});

test("a flow's global node hands off, and the flow goes on where it was", async () => {
  const flow = {
    entry_node_id: 'ask',
    nodes: [
      {
        id: 'ask',
        type: 'say',
        text: 'Name?',
        edges: [{ to: 'bye', condition: { type: 'variable', name: 'reply', operator: 'exists' } }],
      },
      { id: 'bye', type: 'say', text: 'Bye {{reply}}' },
    ],
    global_nodes: [
      {
        id: 'help',
        type: 'tool',
        tool: 'handoff_to_human',
        global_condition: { type: 'variable', name: 'reply', operator: 'eq', value: 'help' },
      },
    ],
  };
  const { bot, say, act } = await setUp({ handoff_enabled: true, flow });
  await say('hi');
  await say('help');
  await textsSent(bot, 1, 2);
  await act('handBack');
  await say('Ana');
  expect(await textsSent(bot, 1, 3)).toEqual(['Name?', WILL_ANSWER, 'Bye Ana']);
});

test('on the API a handoff shows as the human path, and a reply is refused, since it could not arrive', async () => {
  const { admin, agent, conversation } = await setUp();
  const { session_id } = await admin.run(agent, 'persona');
  expect(await admin.run(agent, 'hello?', { session_id })).toMatchObject({ path: 'human', response: null });
  const error = await admin.graphqlError(
    'mutation ($id: ID!) { sendReply(conversation: $id, text: "Hi") { id } }',
    await conversation(),
  );
  expect(error.code).toBe('conflict');
});

test.skipIf(!hasServers)(
  'an operator follows handoffs and a conversation through another process',
  async () => {
    const own = await ownWorld({ storage: 'servers' });
    const other = await own.process().start();
    const { operator, say, act } = await setUp({}, own);
    const waiting = await operator.on(other).subscribe('subscription { handoffs { id } }');
    await say('persona');
    const { id } = await eventually(() => waiting.results[0].data.handoffs);

    const live = await operator
      .on(other)
      .subscribe(
        'subscription ($id: ID!) { conversation(conversation: $id) { conversation { handoff { operator } } entries { from text } } }',
        { id },
      );
    await say('hola?');
    await act('sendReply', 'text: "Dime"');
    await act('handBack');
    const updates = () => live.results.map(({ data }) => data.conversation);
    await eventually(() => expect(updates().at(-1).conversation.handoff).toBeNull());
    await eventually(() =>
      expect(updates().flatMap(({ entries }) => entries.map(({ from, text }) => `${from}: ${text}`))).toEqual(
        ['CUSTOMER: persona', 'AGENT: Ya te atienden', 'CUSTOMER: hola?', 'OPERATOR: Dime'],
      ),
    );
    expect(waiting.results).toHaveLength(1);

    expect(await other.stop()).toBe(0);
    await Promise.all([waiting.ended, live.ended]);
  },
);
