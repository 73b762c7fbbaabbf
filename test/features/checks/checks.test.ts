import { expect, test } from 'vitest';
import { lastUserText, offeredName } from '../../fakes/openai.js';
import { gate } from '../../support/gate.js';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { shop } from '../campaigns/setup.js';

const world = sharedWorld({ testTools: true });
const rule = (pattern, response) => ({ type: 'contains', pattern, response });
const HOURS = {
  name: 'Hours',
  turns: [{ message: '¿Horario?', expect: { path: 'rule', contains: 'de 9 a 18' } }],
};
const patch = (agent, body) => world.root.request('PATCH', `/v1/agents/${agent.id}`, body);
const publish = (agent, body?) => world.root.request('POST', `/v1/agents/${agent.id}/publish`, body);
const runChecks = async (agent) =>
  (
    await world.root.graphql(
      'mutation ($id: ID!) { runChecks(agent: $id) { name passed turns { shortfalls } } }',
      agent,
    )
  ).runChecks;

test('a failing check refuses a publish unless it is forced, and never holds up a rollback', async () => {
  const agent = await world.root.createAgent({ rules: [rule('horario', 'De 9 a 18')], checks: [HOURS] });
  await patch(agent, { rules: [rule('horario', 'Cerrado')] });

  expect(await publish(agent)).toMatchObject({
    status: 409,
    body: {
      error: {
        code: 'checks_failed',
        issues: [
          {
            path: 'checks[0].turns[0]',
            message: 'Hours: expected "de 9 a 18" in the reply, but it was "Cerrado"',
          },
        ],
      },
    },
  });
  expect((await world.root.run(agent, 'horario')).response).toBe('De 9 a 18');
  expect((await publish(agent, { force: true })).body.published_version).toBe(2);
  expect(
    (await patch(agent, { rules: [rule('horario', 'Abrimos DE 9 A 18')], publish: true })).body
      .published_version,
  ).toBe(3);
  expect((await world.root.rest('POST', `/api/agents-config/${agent.id}/rollback/2`)).published_version).toBe(
    4,
  );
});

test('a change that would publish at once saves nothing when a check fails', async () => {
  const agent = await world.root.createAgent({ rules: [rule('horario', 'De 9 a 18')], checks: [HOURS] });
  expect((await patch(agent, { name: 'Renamed', rules: [], publish: true })).body.error.code).toBe(
    'checks_failed',
  );
  expect(await world.root.rest('GET', `/v1/agents/${agent.id}`)).toMatchObject({
    name: agent.name,
    current_version: 1,
  });
});

test('a draft that changes while its checks run is not published', async () => {
  const agent = await world.root.createAgent({ checks: [{ name: 'Chat', turns: [{ message: 'hold on' }] }] });
  await patch(agent, { system_prompt: 'Checked' });
  const model = gate();
  world.provider.answer(() => model.passed.then(() => 'Fine'));
  const publishing = publish(agent);
  await eventually(() => expect(lastUserText(world.provider.requests.at(-1).body)).toBe('hold on'));
  await patch(agent, { system_prompt: 'Never checked' });
  model.open();
  expect((await publishing).body.error.code).toBe('version_conflict');
});

test('checks see tools being called, but write nothing and call nothing outside', async () => {
  const turn = (tool) => ({ message: tool, expect: { tool } });
  const checks = [
    { name: 'Tools', turns: [turn('save_note'), turn('integration:test:call')] },
    { name: 'Wrong', turns: [{ message: 'save_note', expect: { tool: 'echo' } }] },
  ];
  const agent = await world.root.createAgent({ checks });
  const results = [];
  world.provider.answer((body) => {
    if (body.messages.at(-1).role === 'tool') return `${results.push(body.messages.at(-1).content)}`;
    const port = Number(new URL(world.telegram.url).port);
    return {
      calls: [
        lastUserText(body) === 'save_note'
          ? { name: 'save_note', arguments: { text: 'a' } }
          : { name: offeredName(body, 'call'), arguments: { port } },
      ],
    };
  });

  expect(await runChecks(agent)).toMatchObject([
    { passed: true },
    { passed: false, turns: [{ shortfalls: ['expected a call of echo, but it called save_note'] }] },
  ]);
  expect(new Set(results)).toEqual(new Set(['{"saved":"a"}', '{"success":true}']));
  expect(
    await world.gateway.sql(`select from test_notes union all select from contacts where sender is null`),
  ).toEqual([]);
  expect(await world.root.runs(agent)).toEqual([]);
});

test('a real session becomes a check, which notices when the flow changes', async () => {
  const flowTo = (to, text = 'Bye, {{reply}}. Come at nine.') => ({
    entry_node_id: 'ask',
    nodes: [
      {
        id: 'ask',
        type: 'say',
        text: 'Name?',
        edges: [{ to, condition: { type: 'variable', name: 'reply', operator: 'exists' } }],
      },
      { id: to, type: 'say', text },
    ],
  });
  const agent = await world.root.createAgent({ flow: flowTo('bye') });
  const { session_id } = await world.root.run(agent, 'hi');
  await world.root.run(agent, 'Ana', { session_id });
  await world.root.graphql('mutation ($id: ID!) { saveSessionAsCheck(session: $id, name: "Real") { id } }', {
    id: session_id,
  });
  expect(await runChecks(agent)).toMatchObject([{ name: 'Real', passed: true }]);

  await patch(agent, { flow: flowTo('bye', 'Bye, {{reply}}. Come at ten.') });
  expect((await runChecks(agent))[0].turns[1].shortfalls).toEqual([
    'expected ". Come at nine." in the reply, but it was "Bye, Ana. Come at ten."',
  ]);

  await patch(agent, { flow: flowTo('elsewhere') });
  expect((await runChecks(agent))[0].turns[1].shortfalls).toEqual([
    'expected to end at "bye", but it ended at "elsewhere"',
  ]);
});

test("a check from a session expects neither the customer's name nor the answer to an opt-out", async () => {
  const greeting = (text) => ({ rules: [rule('hola', text), rule('horario', 'De 9 a 18')] });
  const { admin, agent, customer } = await shop(world, greeting('Hola {{$contact.name}}, ¿qué tal?'));
  const ana = await customer();
  for (const text of ['STOP', 'START', 'horario', 'otra cosa']) await ana.say(text);
  const [{ id }] = (await admin.graphql('{ sessions { nodes { id } } }')).sessions.nodes;
  await admin.graphql(`mutation { saveSessionAsCheck(session: "${id}", name: "Real") { id } }`);

  const path = `/v1/agents/${agent.id}`;
  expect((await admin.rest('POST', `${path}/publish`)).config.checks[0].turns).toEqual([
    { message: 'hola', expect: { path: 'rule', contains: ['Hola', ', ¿qué tal?'] } },
    { message: 'horario', expect: { path: 'rule', contains: 'De 9 a 18' } },
    { message: 'otra cosa', expect: { path: 'fallback' } },
  ]);
  const changed = await admin.request('PATCH', path, { ...greeting('Adiós'), publish: true });
  expect(changed.body.error.code).toBe('checks_failed');
});

test('a preview lists the real messages whose answer would change, with no model call', async () => {
  const agent = await world.root.createAgent({
    fallback_mode: 'message',
    rules: [rule('hola', 'Hola'), rule('precio', 'Viejo')],
  });
  for (const message of ['hola', 'precio', 'envío?', 'Envio', 'otra cosa'])
    await world.root.run(agent, message);
  await patch(agent, { fallback_mode: 'llm', rules: [rule('envío', 'Gratis'), rule('hola', 'Hola')] });
  const asked = world.provider.requests.length;

  const { previewDraft } = await world.root.graphql(
    'query ($id: ID!) { previewDraft(agent: $id) { replayed changes { message count before { response } after { response } } } }',
    agent,
  );
  expect(previewDraft).toEqual({
    replayed: 5,
    changes: [
      { message: 'Envio', count: 2, before: null, after: { response: 'Gratis' } },
      { message: 'precio', count: 1, before: { response: 'Viejo' }, after: null },
    ],
  });
  expect(world.provider.requests).toHaveLength(asked);
});
