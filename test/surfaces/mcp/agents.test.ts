import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { Client } from '../../support/client.js';
import { sharedWorld } from '../../support/gateway.js';
import { freePort } from '../../support/storage.js';
import { BOOKING, MENU } from '../../turns/flows/examples.js';
import { connect, TRANSPORTS } from './connect.js';

const world = sharedWorld();
const GREETING = { type: 'exact', pattern: 'hola', response: '¡Hola!' };

describe.for(TRANSPORTS)('over %s', (transport) => {
  test('the calls of a Fyso client work as they are written', async () => {
    const { call } = await connect(await world.root.newTenant(), transport);
    const system_prompt = 'You are a helpful support agent for a dental clinic.';

    const created = await call('fyso_agents', { action: 'create', name: 'Support Bot', system_prompt });
    expect(created).toMatchObject({ slug: 'support-bot', published_version: 1, config: { system_prompt } });

    const input = 'When is my next appointment?';
    const answer = await call('fyso_agents', { action: 'run', agentId: 'support-bot', input });
    expect(answer).toMatchObject({ path: 'llm', status: 'success', response: expect.any(String) });
    expect(answer.total_tokens).toBeGreaterThan(0);

    const { runs } = await call('fyso_agents', { action: 'list_runs', agentId: 'support-bot' });
    expect(runs).toMatchObject([
      {
        id: answer.run_id,
        agent_id: created.id,
        session_id: answer.session_id,
        path: 'llm',
        steps_used: 0,
        tokens: answer.tokens,
        status: 'success',
        input_message: input,
        output_message: answer.response,
        created_at: expect.stringMatching(/^\d{4}-.*Z$/),
      },
    ]);

    for (const response of ['two', 'three', 'four']) {
      await call('update_agent', { agentId: 'support-bot', rules: [{ ...GREETING, response }] });
    }
    const { versions } = await call('fyso_agents', { action: 'list_versions', agentId: 'support-bot' });
    expect(versions.map(({ version }) => version)).toEqual([4, 3, 2, 1]);
    expect(
      await call('fyso_agents', { action: 'rollback', agentId: 'support-bot', versionId: '3' }),
    ).toMatchObject({
      published_version: 5,
    });
    expect(
      await call('fyso_agents', { action: 'test', agentId: 'support-bot', input: 'hola' }),
    ).toMatchObject({
      path: 'rule',
      response: 'three',
      rules: [{ index: 0, matched: true, reason: expect.any(String) }],
    });

    const support = await call('fyso_agents', {
      action: 'from_template',
      templateId: 'soporte',
      name: 'Mi Soporte',
    });
    expect([support.slug, support.config.rules.length]).toEqual(['mi-soporte', 9]);

    const { entities } = await call('fyso_ai', { action: 'install_preset', preset: 'clinica' });
    expect(entities.map(({ slug }) => slug).sort()).toEqual([
      'appointments',
      'doctors',
      'patients',
      'treatments',
    ]);

    const prompt = 'Classify the following message: {{descripcion}}';
    expect(await call('fyso_ai', { action: 'create_template', name: 'classifier', prompt })).toMatchObject({
      slug: 'classifier',
      prompt,
    });
  });

  test('a flow is read, changed and sent back whole, and reaches customers once it is published', async () => {
    const admin = await world.root.newTenant();
    const { call, refusal } = await connect(world.root.actingOn(admin), transport);
    const agentId = (await admin.createAgent({ flow: MENU })).slug;
    const ask = async () => (await call('agents', { action: 'run', agentId, input: 'hi' })).response;

    const { config, current_version } = await call('get_agent', { agentId });
    expect(config.flow).toEqual(MENU);
    config.flow.nodes[0].text = 'What now?';
    const change = { agentId, flow: config.flow, expected_version: current_version };
    await call('update_agent', change);
    expect(await refusal('update_agent', change)).toMatchObject({ code: 'version_conflict' });
    expect(await ask()).toContain('What will it be?');

    await call('agents', { action: 'publish', agentId });
    expect(await ask()).toContain('What now?');
    expect((await call('update_agent', { id: agentId, flow: null })).config.flow).toBeNull();
  });

  test('an unknown tool is an error of the protocol', async () => {
    const { sdk } = await connect(world.root, transport);
    await expect(sdk.callTool({ name: 'constructor' })).rejects.toMatchObject({
      code: -32602,
      data: { code: 'not_found' },
    });
  });
});

describe('the listing', () => {
  const listed = async () => (await (await connect(world.root)).sdk.listTools()).tools;

  test('has valid schemas with no union at the top, which tell a right flow from a wrong one', async () => {
    const tools = await listed();
    const ajv = new Ajv2020({ validateFormats: false, strictTypes: false });
    const accepts = Object.fromEntries(
      tools.map(({ name, inputSchema }) => [name, ajv.compile(inputSchema)]),
    );
    for (const { inputSchema } of tools) expect(Object.keys(inputSchema)).not.toContain('anyOf');

    expect(accepts.agents({ action: 'create', name: 'Desk', flow: BOOKING, rules: [GREETING] })).toBe(true);
    expect(accepts.agents({ action: 'rollback', agentId: 'desk', versionId: '3' })).toBe(true);
    expect(accepts.update_agent({ agentId: 'desk', flow: MENU })).toBe(true);
    const nodes = [
      { id: 'a', type: 'say', text: 'Hi', edges: [{ to: 'a', condition: { type: 'sometimes' } }] },
    ];
    expect(accepts.update_agent({ agentId: 'desk', flow: { entry_node_id: 'a', nodes } })).toBe(false);
  });

  test('teaches flows with an example that is saved with no warning, and answers', async () => {
    const { call } = await connect(await world.root.newTenant());
    const { description } = (await listed()).find(({ name }) => name === 'agents').inputSchema.properties
      .flow;
    const flow = JSON.parse(description.slice(description.indexOf('{"entry_node_id"')));

    const fields = { name: 'Desk', flow, schedules_enabled: true, handoff_enabled: true };
    expect((await call('agents', { action: 'create', ...fields })).warnings).toEqual([]);
    const { session_id } = await call('agents', { action: 'run', agentId: 'desk', input: 'hi' });
    const answer = await call('agents', { action: 'run', agentId: 'desk', input: 'Hours', session_id });
    expect(answer).toMatchObject({ path: 'flow', response: 'Nine to five.' });
  });
});

describe('arguments', () => {
  test('each fault is named by its path', async () => {
    const { refusal } = await connect(await world.root.newTenant());
    const pathsOf = async (args) => (await refusal('agents', args)).issues.map(({ path }) => path);

    expect((await refusal('agents', { action: 'toString' })).message).toContain(
      'must be one of: list, get, create',
    );
    expect(await pathsOf({})).toEqual(['action']);
    expect(await pathsOf({ action: 'rollback', versionId: 'last', extra: 1 })).toEqual([
      'agentId',
      'versionId',
      'extra',
    ]);
    expect(await pathsOf({ action: 'create', name: 'A', max_steps: 0, colour: 'red' })).toEqual([
      'max_steps',
      'colour',
    ]);
    expect(await pathsOf({ action: 'list', after: 'nonsense' })).toEqual(['after']);
  });

  test('a list goes on from its cursor, and null counts as left out', async () => {
    const admin = await world.root.newTenant();
    const { call } = await connect(admin);
    for (const name of ['a', 'b', 'c']) await admin.createAgent({ name });

    const first = await call('agents', { action: 'list', first: 2, after: null });
    const second = await call('agents', { action: 'list', after: first.next_cursor });
    expect([...first.agents, ...second.agents].map(({ slug }) => slug)).toEqual(['c', 'b', 'a']);
    expect([first.total, second.next_cursor]).toEqual([3, null]);
  });
});

test('a dry run and a preview give a rule as it was written', async () => {
  const admin = await world.root.newTenant();
  const { call } = await connect(admin);
  const rule = { type: 'exact', pattern: 'hola', response: 'Hello' };
  const agent = await admin.createAgent({ rules: [rule] });
  await admin.run(agent, 'hola');
  const [verdict] = (await call('agents', { action: 'test', agentId: agent.id, input: 'hola' })).rules;
  expect(verdict.rule).toEqual(rule);
  await call('update_agent', { agentId: agent.id, rules: [] });
  expect((await call('agents', { action: 'preview', agentId: agent.id })).changes).toEqual([
    { message: 'hola', count: 1, before: rule, after: null },
  ]);
});

test('a failing check refuses a publish, unless it is forced', async () => {
  const admin = await world.root.newTenant();
  const { call, refusal } = await connect(admin);
  const checks = [{ name: 'Greets', turns: [{ message: 'hola', expect: { contains: 'hola' } }] }];
  const agentId = (await admin.createAgent({ rules: [GREETING], checks })).id;
  await call('agents', { action: 'update', agentId, rules: [{ ...GREETING, response: 'Adiós' }] });

  expect((await call('agents', { action: 'run_checks', agentId })).checks).toMatchObject([{ passed: false }]);
  expect(await refusal('agents', { action: 'publish', agentId })).toMatchObject({
    code: 'checks_failed',
    issues: [{ path: 'checks[0].turns[0]' }],
  });
  expect((await call('agents', { action: 'publish', agentId, force: true })).published_version).toBe(2);
});

describe('the endpoint', () => {
  test('keeps no session, and refuses what is not JSON-RPC', async () => {
    const ping = await world.root.request('POST', '/mcp', { jsonrpc: '2.0', id: 1, method: 'ping' });
    expect([ping.body, ping.headers.get('mcp-session-id')]).toEqual([
      { jsonrpc: '2.0', id: 1, result: {} },
      null,
    ]);
    expect((await world.root.request('GET', '/mcp')).status).toBe(405);
    for (const body of ['', '{', '{"method": 1}']) {
      expect(await world.root.request('POST', '/mcp', body)).toMatchObject({
        status: 400,
        body: { error: { code: -32700 } },
      });
    }
  });

  test('answers a request that its own batch cancels', async () => {
    const { body } = await world.root.request('POST', '/mcp', [
      {
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name: 'agents', arguments: { action: 'list' } },
      },
      { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } },
    ]);
    expect(body).toMatchObject({ id: 1, result: { structuredContent: { agents: [] } } });
  });

  test('stops serving a connected client when its key is revoked', async () => {
    const admin = await world.root.newTenant();
    const { createApiKey } = await admin.graphql(
      'mutation { createApiKey(name: "K", role: ADMIN) { apiKey key { id } } }',
    );
    const { call } = await connect(new Client(world.gateway, createApiKey.apiKey), 'stdio');
    await call('agents', { action: 'list' });

    await admin.graphql(`mutation { revokeApiKey(key: "${createApiKey.key.id}") { id } }`);
    await expect(call('agents', { action: 'list' })).rejects.toMatchObject({
      data: { code: 'unauthorized' },
    });
  });

  test('over stdio, says so when nothing is running', async () => {
    const nothing = new Client({ url: `http://127.0.0.1:${await freePort()}` }, 'token');
    await expect(connect(nothing, 'stdio')).rejects.toThrow('Nothing is running at');
  });
});
