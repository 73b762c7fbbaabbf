import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, test } from 'vitest';
import { lastUserText } from '../../fakes/openai.js';
import { settled } from '../../support/audit.js';
import { sharedWorld, textsSent } from '../../support/gateway.js';

const world = sharedWorld({ testTools: true });
const GREETING = { rules: [{ type: 'exact', pattern: 'hola', response: 'Hola' }] };

beforeEach(() => {
  world.provider.answer((body) =>
    lastUserText(body) === 'fail' ? { status: 400, error: 'Bad luck' } : 'Yes',
  );
});

const dateRun = ({ run_id }, time) =>
  world.gateway.sql('update runs set created_at = $2 where id = $1', [run_id, time]);

describe('runs', () => {
  test('are filtered by agent, session, path, status and time', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent(GREETING);
    const first = await admin.run(agent, 'hola');
    const second = await admin.run(agent, 'question', { session_id: first.session_id });
    await admin.run(agent, 'fail');
    await admin.run(await admin.createAgent({ fallback_mode: 'message' }), 'other');
    await dateRun(first, '2024-03-01T00:00:00Z');
    await dateRun(second, '2024-03-02T00:00:00Z');

    for (const [filter, expected] of [
      [`agent: "${agent.slug}"`, ['fail', 'question', 'hola']],
      [`session: "${first.session_id}"`, ['question', 'hola']],
      ['session: "no-such-session"', []],
      ['session: ""', []],
      ['path: FALLBACK', ['other']],
      ['status: ERROR', ['fail']],
      ['from: "2024-03-02"', ['other', 'fail', 'question']],
      ['to: "2024-03-02"', ['hola']],
      ['from: "2024-03-01T18:00:00-06:00", to: "2024-03-03"', ['question']],
      [`agent: "${agent.id}", path: LLM, status: SUCCESS`, ['question']],
    ]) {
      const { runs } = await admin.graphql(`{ runs(${filter}) { totalCount nodes { inputMessage } } }`);
      expect(runs, filter).toEqual({
        totalCount: expected.length,
        nodes: expected.map((inputMessage) => ({ inputMessage })),
      });
    }
    for (const agentName of ['nobody', '']) {
      expect((await admin.graphqlError(`{ runs(agent: "${agentName}") { totalCount } }`)).code).toBe(
        'not_found',
      );
    }
  });

  test("show model calls, tools' arguments and results, durations and the provider's error", async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent(GREETING);
    await admin.run(agent, 'hola');
    world.provider.answer(async ({ messages }) => {
      if (messages.at(-1).role === 'tool') return { status: 400, error: 'Bad luck' };
      await sleep(30);
      return { calls: [{ name: 'save_note', arguments: { text: 'milk' } }], reasoning: 'Private thoughts' };
    });
    const { response } = await admin.run(agent, 'Note milk');

    const [byRule, byModel] = await admin.runs(
      agent,
      'status durationMs steps { type ruleIndex model text tokens { input output } tool arguments result ok error durationMs }',
    );
    expect(byRule.steps).toMatchObject([{ type: 'RULE', ruleIndex: 0 }]);
    expect(byModel.steps).toMatchObject([
      { type: 'MODEL', ok: true, model: 'test-model', tokens: { input: 10, output: 5 } },
      {
        type: 'TOOL',
        ok: true,
        tool: 'save_note',
        arguments: { text: 'milk' },
        result: { saved: 'milk' },
        durationMs: expect.any(Number),
      },
      { type: 'MODEL', ok: false, error: expect.stringContaining('400: Bad luck') },
    ]);
    expect(byModel.steps[0].durationMs).toBeGreaterThanOrEqual(25);
    expect(byModel.durationMs).toBeGreaterThanOrEqual(byModel.steps[0].durationMs);
    expect(JSON.stringify(byModel)).not.toContain('Private thoughts');
    expect(response).not.toContain('Bad luck');
  });
});

describe('reports', () => {
  test('count runs and tokens by day and path, in any time zone', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent(GREETING);
    await dateRun(await admin.run(agent, 'hola'), '2024-03-01T10:00:00Z');
    await dateRun(await admin.run(agent, 'one'), '2024-03-01T18:14:59Z');
    await dateRun(await admin.run(agent, 'two'), '2024-03-01T18:15:00Z');
    await dateRun(await admin.run(await admin.createAgent(), 'other'), '2024-03-01T10:00:00Z');
    await admin.run(agent, 'today');
    const usage = async (filter) =>
      (await admin.graphql(`{ usage(${filter}) { day path runs tokens { input output } } }`)).usage.map(
        ({ day, path, runs, tokens }) => `${day} ${path} ${runs} ${tokens.input}+${tokens.output}`,
      );

    expect(await usage('to: "2024-03-10"')).toEqual(['2024-03-01 LLM 3 30+15', '2024-03-01 RULE 1 0+0']);
    expect(await usage(`to: "2024-03-10", agent: "${agent.slug}", timezone: "Asia/Kathmandu"`)).toEqual([
      '2024-03-01 LLM 1 10+5',
      '2024-03-01 RULE 1 0+0',
      '2024-03-02 LLM 1 10+5',
    ]);
    expect(await usage('timezone: "UTC"')).toEqual([expect.stringMatching(/ LLM 1 10\+5$/)]);
  });

  test.for([
    ['from: "2024-03-02", to: "2024-03-01"', 'from'],
    ['from: "2020-01-01", to: "2024-01-01"', 'from'],
    ['timezone: "Mars/Olympus"', 'timezone'],
  ])('refuse %s', async ([filter, path]) => {
    expect(await world.root.graphqlError(`{ usage(${filter}) { runs } }`)).toMatchObject({
      code: 'invalid_input',
      issues: [{ path }],
    });
  });

  test('list what customers wrote that no rule answered, merged as a rule would match it', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent(GREETING);
    for (const text of [
      'hola',
      'hola',
      'Precio',
      'Precio',
      '¿Dirección?',
      '¿Dirección?',
      'direccion',
      'DIRECCIÓN 📍',
      'rare',
    ]) {
      await admin.run(agent, text);
    }
    await admin.run(agent, 'By staff', { staff: true });
    await admin.graphql(`mutation { tryAgent(agent: "${agent.id}", message: "A trial") { id } }`);

    expect(
      await admin.graphql(
        '{ all: unansweredMessages { text count } top: unansweredMessages(first: 1) { text } }',
      ),
    ).toEqual({
      all: [
        { text: '¿Dirección?', count: 4 },
        { text: 'Precio', count: 2 },
        { text: 'rare', count: 1 },
      ],
      top: [{ text: '¿Dirección?' }],
    });
  });
});

describe('a failed delivery', () => {
  const FAILED =
    '{ failedDeliveries { nodes { id reason reply { text } run { inputMessage undelivered { failed } } } } }';
  const RETRY = 'mutation ($id: ID!) { retryDelivery(delivery: $id) { failed } }';

  async function failedDelivery() {
    const admin = await world.root.newTenant();
    const { bot, channel } = await world.botWith(GREETING, admin);
    bot.failNext('sendMessage', { error_code: 403, description: 'Forbidden: bot was blocked by the user' });
    await bot.post(bot.text(1, 'hola'));
    await settled(world.gateway);
    return { admin, bot, channel, delivery: (await admin.graphql(FAILED)).failedDeliveries.nodes[0] };
  }

  test('is listed with its reason, holds up no later reply, and is sent once when retried', async () => {
    const { admin, bot, delivery } = await failedDelivery();
    expect(delivery).toMatchObject({
      reason: expect.stringContaining('blocked'),
      reply: { text: 'Hola' },
      run: { inputMessage: 'hola', undelivered: [{ failed: true }] },
    });
    await bot.post(bot.text(1, 'later'));
    await textsSent(bot, 1, 1);

    await admin.graphql(RETRY, { id: delivery.id });
    expect((await admin.graphqlError(RETRY, { id: delivery.id })).code).toBe('not_found');
    await settled(world.gateway);
    expect(bot.sent(1).map(({ text }) => text)).toEqual(['Yes', 'Hola']);
    expect((await admin.graphql(FAILED)).failedDeliveries.nodes).toEqual([]);
  });

  test('is retried only once its channel is connected again', async () => {
    const { admin, bot, channel, delivery } = await failedDelivery();
    const { disconnectChannel } = await admin.graphql(
      `mutation { disconnectChannel(channel: "${channel.id}") { agent { id } } }`,
    );
    expect((await admin.graphqlError(RETRY, { id: delivery.id })).code).toBe('conflict');

    await admin.connect(disconnectChannel.agent, bot);
    await admin.graphql(RETRY, { id: delivery.id });
    expect(await textsSent(bot, 1, 1)).toEqual(['Hola']);
  });
});
