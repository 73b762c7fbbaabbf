import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import {
  always,
  anywhere,
  call,
  calls,
  decision,
  exit,
  flowOf,
  onResult,
  say,
  tool,
} from '../../engine/flow/nodes.js';
import { addResource, bookingsOf, day } from '../../features/scheduling/setup.js';
import { eventually, sharedWorld, textsSent } from '../../support/gateway.js';
import { BOOKING, MENU } from './examples.js';

const world = sharedWorld({ testTools: true });

/** An agent of a new tenant. `send` takes a message and the model's answers, which must be exactly used up. */
async function desk(fields) {
  const admin = await world.root.newTenant();
  await addResource(admin);
  const agent = await admin.createAgent(fields);
  async function send(message, ...answers) {
    const before = world.provider.requests.length;
    world.provider.answer(() => answers[world.provider.requests.length - before - 1]);
    const run = await admin.run(agent, message, { external_ref: 'ana' });
    const requests = world.provider.requests.slice(before).map(({ body }) => body);
    expect(requests).toHaveLength(answers.length);
    return { ...run, offered: requests.map(({ tools = [] }) => tools.map((offer) => offer.function.name)) };
  }
  const standing = async () =>
    (await admin.graphql('{ sessions { nodes { node variables } } }')).sessions.nodes[0];
  return { admin, agent, send, standing };
}
const clinic = (flow) => desk({ flow, schedules_enabled: true, handoff_enabled: true });
const booking = () => calls(call('create_booking', { starts_at: `${day(3)}T10:00` }));

test('qualify, book and goodbye, with a detour to a person and back', async () => {
  const { admin, agent, send, standing } = await clinic(BOOKING);
  expect(await send('Hello', 'What brings you?')).toMatchObject({
    response: 'What brings you?',
    path: 'llm',
    steps_used: 0,
    offered: [['set_variables', 'choose_exit']],
  });

  const qualified = await send(
    'A toothache. Can I come?',
    calls(call('set_variables', { reason: 'toothache' }), exit('wants_booking')),
    calls(call('query_available_slots')),
    'Is ten fine?',
  );
  expect(qualified.response).toBe('Is ten fine?');
  expect(qualified.offered[1]).toEqual(['query_available_slots', 'create_booking', 'choose_exit']);

  expect((await send('Is anyone there?', calls(exit('person')))).response).toContain('a person');
  expect(await send('Hello?')).toMatchObject({ path: 'human', response: null });
  const { conversations } = await admin.graphql('{ conversations { nodes { id } } }');
  await admin.graphql('mutation ($id: ID!) { handBack(conversation: $id) { id } }', conversations.nodes[0]);
  expect(await standing()).toMatchObject({ node: 'book', variables: { reason: 'toothache' } });

  expect((await send('Ten it is', booking())).response).toMatch(/^See you on .*10:00.*\.$/);
  expect(await bookingsOf(admin, 'status')).toEqual([{ status: 'CONFIRMED' }]);
  expect(await standing()).toMatchObject({ node: null, variables: { reason: 'toothache' } });
  const runs = await admin.runs(agent, 'nodes { id reason }');
  expect(runs.map(({ nodes }) => nodes.map(({ id }) => id).join())).toEqual([
    'qualify',
    'qualify,book',
    'book,person',
    '',
    'book,bye',
  ]);
  expect(runs[1].nodes[1].reason).toBe('the model chose "wants_booking": They want an appointment');
  expect(runs[4].nodes[1].reason).toBe('create_booking succeeded');
});

test('a stage is refused the tools of another, and stays through a detour and a failed booking', async () => {
  const hours = anywhere(decision('They ask for the hours'), say('hours', [], { text: 'Nine to five.' }));
  const { admin, send, standing } = await clinic({ ...BOOKING, global_nodes: [hours] });
  await send('Book me now', booking(), calls(exit('wants_booking')), 'When?');
  expect((await send('When are you open?', calls(exit('hours')))).response).toBe('Nine to five.');
  await send(
    'At night',
    calls(call('create_booking', { starts_at: `${day(3)}T03:00` })),
    'We are closed then.',
  );
  expect(await bookingsOf(admin)).toEqual([]);
  expect((await standing()).node).toBe('book');
  expect((await send('At ten', booking())).response).toContain('See you on');
});

test('a greeting rule in mid-flow does not restart it', async () => {
  const { send } = await desk({
    flow: MENU,
    rules: [{ type: 'exact', pattern: 'hola', response: '¡Hola!' }],
  });
  await send('Order');
  await send('Ana');
  expect(await send('hola')).toMatchObject({ path: 'rule', response: '¡Hola!' });
  expect(await send('Large')).toMatchObject({ path: 'flow', response: 'Large for Ana.' });
});

test("a publish that removes a session's node sends it to the entry node, with its variables", async () => {
  const { admin, agent, send } = await desk({ flow: MENU });
  await send('Order');
  await admin.rest('PATCH', `/v1/agents/${agent.id}`, {
    flow: flowOf(say('new', [], { text: 'Welcome, {{name}}.' })),
  });
  expect((await send('Ana')).response).toBe('Which size, Ana?');
  await admin.rest('POST', `/v1/agents/${agent.id}/publish`);
  expect((await send('Large')).response).toBe('Welcome, Ana.');

  await admin.rest('PATCH', `/v1/agents/${agent.id}`, { flow: null, publish: true });
  expect(await send('Hi', 'From the prompt')).toMatchObject({ response: 'From the prompt', path: 'llm' });
});

test('a cycle of steps ends with max_steps', async () => {
  const { admin, agent, send } = await desk({ flow: flowOf(tool('again', 'echo', {}, [onResult('again')])) });
  expect(await send('Hi')).toMatchObject({ status: 'max_steps', path: 'flow' });
  expect((await admin.runs(agent, 'nodes { id }'))[0].nodes).toHaveLength(50);
});

test('a tool that is gone at run time gives an error result', async () => {
  const flow = flowOf(
    tool('look', 'query_pets', {}, [onResult('sorry', { status: 'error' })]),
    say('sorry', [], { text: '{{query_pets.error}}' }),
  );
  const { admin, agent, send } = await desk({});
  await admin.graphql(
    'mutation { defineEntity(input: { name: "pets", access: SHARED, fields: [{ key: "name", type: TEXT }] }) { id } }',
  );
  await admin.rest('PATCH', `/v1/agents/${agent.id}`, { flow, tools_scope: { pets: ['query'] } });
  await admin.rest('PATCH', `/v1/agents/${agent.id}`, { flow: null, tools_scope: {}, publish: true });
  await admin.graphql('mutation { deleteEntity(entity: "pets") }');
  await admin.rest('POST', `/api/agents-config/${agent.id}/rollback/2`);
  expect(await send('Hi')).toMatchObject({ status: 'success', response: 'This tool is not available.' });
});

test('a tool node runs once for each entry, across a kill too', async () => {
  const keys = [];
  const outside = createServer(async (request, response) => {
    if (keys.push(await readText(request)) > 1) response.end('sent');
  });
  await once(outside.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => outside.close().closeAllConnections());
  const flow = flowOf(
    say('start', [always('save')]),
    tool('save', 'save_note', { text: '{{reply}}' }, [always('post')]),
    tool('post', 'integration:test:call', { port: outside.address().port }, [always('done')]),
    say('done', [], { text: '{{save_note.saved}} {{integration:test:call.answer}}' }),
  );
  const { bot } = await world.botWith({ flow }, await world.root.newTenant());
  await bot.post(bot.text(1, 'milk'));
  await eventually(() => expect(keys).toHaveLength(1));
  await world.gateway.kill();
  await world.gateway.start();
  await bot.post(bot.text(1, 'eggs'));

  expect(await textsSent(bot, 1, 4)).toEqual(['start', 'milk sent', 'start', 'eggs sent']);
  expect(await world.gateway.sql('select text from test_notes order by text')).toEqual([
    { text: 'eggs' },
    { text: 'milk' },
  ]);
  expect(keys.map((key) => key === keys[0])).toEqual([true, true, false]);
});

test("testAgent reads a message in the agent's locale, with the tenant's resources and services", async () => {
  const { admin, agent } = await desk({ language: 'en', timezone: 'America/Chicago' });
  await admin.graphql(
    'mutation { createService(input: { name: "Limpieza", aliases: ["cleaning"], minutes: 30 }) { id } }',
  );
  const query = `{ testAgent(agent: "${agent.id}", message: "need a cleaning with lopes on 3/4/2040") { reading } }`;
  const reading = async () => (await admin.graphql(query)).testAgent.reading;

  expect(await reading()).toMatchObject({
    wants: ['book'],
    when: [{ days: { from: '2040-03-04' } }],
    resources: ['Dra. Ana López'],
    services: ['Limpieza'],
  });
  await admin.rest('PATCH', `/v1/agents/${agent.id}`, { locale: 'en-GB' });
  expect((await reading()).when[0].days.from).toBe('2040-04-03');
  expect((await admin.request('PATCH', `/v1/agents/${agent.id}`, { locale: 'day first' })).status).toBe(400);
});

test('testAgent shows where a message would go, with no model call and no write', async () => {
  const { admin, agent } = await desk({ flow: MENU });
  const query = `query ($agent: ID!, $message: String!, $node: String, $variables: JSON) {
    testAgent(agent: $agent, message: $message, node: $node, variables: $variables) { path response node nodes { id } warnings } }`;
  const dry = async (message, more = {}) =>
    (await admin.graphql(query, { agent: agent.id, message, ...more })).testAgent;
  const draft = (fields) => admin.rest('PATCH', `/v1/agents/${agent.id}`, fields);
  const before = world.provider.requests.length;

  expect(await dry('Hours')).toEqual({
    path: 'FLOW',
    response: 'Nine to five.',
    node: null,
    nodes: [{ id: 'menu' }, { id: 'hours' }],
    warnings: [],
  });
  expect((await dry('Small', { node: 'size', variables: { name: 'Bo' } })).response).toBe('Small for Bo.');
  expect((await dry('Small', { node: 'size' })).warnings).toEqual(['done: {{name}} has no value.']);
  expect((await admin.graphqlError(query, { agent: agent.id, message: 'x', node: 'nope' })).code).toBe(
    'invalid_input',
  );
  await draft({ flow: flowOf(tool('save', 'save_note', { text: 'dry' })) });
  expect(await dry('Hi')).toMatchObject({ path: 'FLOW', node: 'save' });
  await draft({ flow: BOOKING, schedules_enabled: true, handoff_enabled: true });
  expect(await dry('Hi')).toMatchObject({ path: 'LLM', response: null, node: 'qualify' });

  expect(world.provider.requests).toHaveLength(before);
  expect(await world.gateway.sql(`select from test_notes where text = 'dry'`)).toEqual([]);
  expect(await admin.runs(agent)).toEqual([]);
});
