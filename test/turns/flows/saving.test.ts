import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import {
  always,
  anywhere,
  decision,
  flowOf,
  picked,
  say,
  set,
  stage,
  tool,
  when,
} from '../../engine/flow/nodes.js';
import { sharedWorld } from '../../support/gateway.js';
import { BOOKING, MENU } from './examples.js';

const world = sharedWorld();
const UPDATE =
  'mutation ($id: ID!, $input: AgentPatch!) { updateAgent(agent: $id, input: $input) { config { flow flowWarnings { path message } flowMermaid } } }';

const BROKEN = {
  ...flowOf(
    stage('a', [always('b'), { to: 'b', condition: decision('  ') }], { tools: ['fly'] }),
    say('b', [picked('a'), always('nowhere')]),
    say('b'),
    set('c', {}, [always('d')]),
    say('d', [always('c')]),
    anywhere(decision('Any'), tool('e', 'swim')),
  ),
  entry_node_id: 'missing',
};
const FAULTS = [
  'flow.entry_node_id',
  'flow.global_nodes[0].tool',
  'flow.nodes[0].edges[0].condition',
  'flow.nodes[0].edges[1].condition.description',
  'flow.nodes[0].tools[0]',
  'flow.nodes[1].edges[0].condition',
  'flow.nodes[1].edges[1].to',
  'flow.nodes[2].id',
  'flow.nodes[4].edges[0]',
];
const pathsOf = (issues) => issues.map(({ path }) => path).sort();

async function saved(fields = {}) {
  const admin = await world.root.newTenant();
  const agent = await admin.createAgent(fields);
  return { admin, agent, path: `/v1/agents/${agent.id}` };
}

test('every fault is reported at once, and nothing is saved, over REST and GraphQL', async () => {
  const { admin, agent, path } = await saved();
  const before = await admin.rest('GET', path);
  const { status, body } = await admin.request('PATCH', path, {
    name: 'New',
    status: 'paused',
    flow: BROKEN,
  });
  expect([status, body.error.code, pathsOf(body.error.issues)]).toEqual([400, 'invalid_flow', FAULTS]);
  expect(
    await admin.graphqlError(UPDATE, {
      id: agent.id,
      input: { name: 'New', status: 'PAUSED', flow: BROKEN },
    }),
  ).toMatchObject(body.error);
  const check =
    'query ($id: ID!, $flow: JSON!) { checkFlow(agent: $id, flow: $flow) { faults { path code params message } } }';
  expect((await admin.graphql(check, { id: agent.id, flow: BROKEN })).checkFlow.faults).toEqual(
    body.error.issues,
  );
  await expect(admin.createAgent({ flow: BROKEN })).rejects.toThrow('invalid_flow');

  expect(await admin.rest('GET', path)).toEqual(before);
  expect((await admin.graphql('{ agents { totalCount } }')).agents.totalCount).toBe(1);
});

test('a change that takes a tool from the flow is refused, unless the flow goes too', async () => {
  const { admin, path } = await saved({ flow: BOOKING, schedules_enabled: true, handoff_enabled: true });
  const { body } = await admin.request('PATCH', path, { name: 'New', handoff_enabled: false });
  expect(body.error).toMatchObject({ code: 'invalid_flow', issues: [{ path: 'flow.global_nodes[0].tool' }] });
  expect(await admin.rest('PATCH', path, { handoff_enabled: false, flow: null })).toMatchObject({
    name: expect.not.stringMatching('New'),
    current_version: 2,
    config: { flow: null },
  });
  expect((await admin.rest('GET', `${path}/versions/1`)).flow).toEqual(BOOKING);
});

test('a flow reads back as written, with its warnings and its drawing, alike over REST and GraphQL', async () => {
  const { admin, agent, path } = await saved();
  expect(agent.warnings).toEqual([]);
  const flow = flowOf(say('a', [], { position: { x: 1, y: 2 } }), say('lost'));
  const { config } = (await admin.graphql(UPDATE, { id: agent.id, input: { flow } })).updateAgent;
  expect(config).toEqual({
    flow,
    flowWarnings: [{ path: 'flow.nodes[1]', message: expect.stringContaining('unreachable') }],
    flowMermaid: expect.stringMatching(/^flowchart TD.*lost/s),
  });
  expect(await admin.rest('PATCH', path, { flow })).toMatchObject({
    current_version: 2,
    warnings: config.flowWarnings,
  });
  expect(await admin.rest('GET', `${path}/versions/2/mermaid`)).toEqual({ mermaid: config.flowMermaid });
  expect(await admin.rest('GET', `${path}/versions/1/mermaid`)).toEqual({ mermaid: null });
  expect((await admin.request('GET', `${path}/versions/3/mermaid`)).status).toBe(404);
});

test('the JSON Schema accepts valid flows and refuses malformed ones', async () => {
  const schema = await (await fetch(`${world.gateway.url}/flow.schema.json`)).json();
  const accepts = new Ajv2020({ strict: true, allowUnionTypes: true }).compile(schema);
  for (const flow of [BOOKING, MENU, flowOf(say('a', [], { buttons: '{{a.list}}' }))])
    expect(accepts(flow)).toBe(true);
  const malformed = [
    {},
    BROKEN,
    flowOf({ id: 'a', type: 'shout' }),
    flowOf(say('$return')),
    flowOf(say('a', [], { txt: 'x' })),
    flowOf(say('a', [], { buttons: 'Yes' })),
    flowOf(say('a', [when('a', 'x', 'like', 1)])),
    flowOf(set('a', { 'first name': 1 })),
    { ...MENU, global_nodes: [say('g')] },
  ];
  expect(malformed.filter((flow) => accepts(flow))).toEqual([]);
});
