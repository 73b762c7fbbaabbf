import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { connect } from '../mcp/connect.js';
import { cliOf } from './turno.js';

const world = sharedWorld();

const FLOW = {
  entry_node_id: 'talk',
  nodes: [
    {
      id: 'talk',
      type: 'prompt',
      instructions: 'Talk.',
      tools: ['create_booking'],
      edges: [
        { to: 'bye', condition: { type: 'always' } },
        { to: 'nowhere', condition: { type: 'llm_decision', description: ' ' } },
      ],
    },
    {
      id: 'bye',
      type: 'say',
      text: 'Bye.',
      edges: [{ to: 'talk', condition: { type: 'llm_decision', description: 'They go on' } }],
    },
  ],
};

test('an invalid flow is refused alike by GraphQL, REST, MCP and the CLI, and nothing is saved', async () => {
  const admin = await world.root.newTenant();
  const agent = await admin.createAgent();
  const change = { name: 'Renamed', status: 'paused', flow: FLOW };
  const cli = cliOf(admin);
  const command = ['agents', 'update', agent.slug, '--data', JSON.stringify(change)];

  const rest = await admin.request('PATCH', `/v1/agents/${agent.id}`, change);
  const graphql = await admin.graphqlError(
    'mutation ($agent: ID!, $input: AgentPatch!) { updateAgent(agent: $agent, input: $input) { id } }',
    { agent: agent.id, input: { ...change, status: 'PAUSED' } },
  );
  const overMcp = async (transport) =>
    (await connect(admin, transport)).refusal('update_agent', { agentId: agent.id, ...change });
  const forScripts = await cli.attempt([...command, '--json']);
  const forPeople = await cli.attempt(command);

  const { error } = rest.body;
  expect([rest.status, error.code]).toEqual([400, 'invalid_flow']);
  expect(error.issues.map(({ path }) => path).sort()).toEqual([
    'flow.nodes[0].edges[0].condition',
    'flow.nodes[0].edges[1].condition.description',
    'flow.nodes[0].edges[1].to',
    'flow.nodes[0].tools[0]',
    'flow.nodes[1].edges[0].condition',
  ]);
  expect(graphql).toEqual(error);
  expect(await overMcp('http')).toEqual(error);
  expect(await overMcp('stdio')).toEqual(error);
  expect([forScripts.code, forScripts.stdout, JSON.parse(forScripts.stderr)]).toEqual([1, '', { error }]);
  expect(forPeople.stderr).toContain('invalid_flow');
  for (const { path, message } of error.issues) expect(forPeople.stderr).toContain(`${path}: ${message}`);
  expect(await admin.rest('GET', `/v1/agents/${agent.id}`)).toEqual(agent);
});
