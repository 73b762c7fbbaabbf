import { cases } from '../table.js';

const throughRun =
  (selection) =>
  ({ run }) =>
    `{ run(run: "${run.run_id}") { agent { ${selection} } } }`;

export default cases({
  async fixtures(admin) {
    const { id, slug } = await admin.createAgent({ system_prompt: 'Published' });
    await admin.rest('PATCH', `/v1/agents/${id}`, { system_prompt: 'Draft' });
    return { id, run: await admin.run({ slug }, 'Hello') };
  },
  rows: {
    'Query.agent': { role: 'operator', call: ({ id }) => `{ agent(agent: "${id}") { name } }` },
    'Query.agents': {
      role: 'operator',
      namesNothing: true,
      call: () => '{ agents { totalCount nodes { id } } }',
    },
    'Agent.config': { role: 'admin', call: throughRun('config { systemPrompt }') },
    'Agent.sharedPromptChanged': { role: 'admin', call: throughRun('sharedPromptChanged') },
    'Agent.versions': { role: 'admin', call: throughRun('versions { version }') },
    'Agent.channels': { role: 'admin', call: throughRun('channels { id }') },
    'Query.agentVersion': {
      role: 'admin',
      call: ({ id }) => `{ agentVersion(agent: "${id}", version: 1) { author } }`,
    },
    'Query.versionDiff': {
      role: 'admin',
      call: ({ id }) => `{ versionDiff(agent: "${id}", from: 1, to: 2) { patch } }`,
    },
    'Query.testAgent': {
      role: 'admin',
      call: ({ id }) => `{ testAgent(agent: "${id}", message: "Hi") { path } }`,
    },
    'Mutation.createAgent': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { createAgent(input: { name: "New" }) { id } }',
    },
    'Mutation.updateAgent': {
      role: 'admin',
      call: ({ id }) => `mutation { updateAgent(agent: "${id}", input: { name: "Renamed" }) { name } }`,
    },
    'Mutation.publishAgent': {
      role: 'admin',
      call: ({ id }) => `mutation { publishAgent(agent: "${id}") { name } }`,
    },
    'Mutation.rollbackAgent': {
      role: 'admin',
      call: ({ id }) => `mutation { rollbackAgent(agent: "${id}", version: 1) { name } }`,
    },
    'Mutation.deleteAgent': { role: 'admin', call: ({ id }) => `mutation { deleteAgent(agent: "${id}") }` },
    'Mutation.runAgent': {
      role: 'run',
      call: ({ id }) => `mutation { runAgent(agent: "${id}", message: "Hi") { response } }`,
    },
    'Mutation.tryAgent': {
      role: 'admin',
      call: ({ id }) => `mutation { tryAgent(agent: "${id}", message: "Hi") { outputMessage } }`,
    },
    'POST /api/tenants/{slug}/agents-config': {
      role: 'admin',
      namesNothing: true,
      call: () => ({ body: { name: 'New' } }),
    },
    'POST /api/tenants/{slug}/agents/{agent}/run': {
      role: 'run',
      call: ({ id }) => ({ params: { agent: id }, body: { message: 'Hi' } }),
    },
    'GET /api/agents-config/{id}/versions': { role: 'admin', call: ({ id }) => ({ params: { id } }) },
    'POST /api/agents-config/{id}/rollback/{version}': {
      role: 'admin',
      call: ({ id }) => ({ params: { id, version: 1 } }),
    },
    'GET /v1/agents/{id}': { role: 'admin', call: ({ id }) => ({ params: { id } }) },
    'PATCH /v1/agents/{id}': {
      role: 'admin',
      call: ({ id }) => ({ params: { id }, body: { name: 'Renamed' } }),
    },
    'GET /v1/agents/{id}/versions/{version}': {
      role: 'admin',
      call: ({ id }) => ({ params: { id, version: 1 } }),
    },
    'POST /v1/agents/{id}/publish': { role: 'admin', call: ({ id }) => ({ params: { id } }) },
  },
  open: {
    run: {
      Answer: 'runId sessionId response replies path status stepsUsed tokens',
      Reply: 'text buttons',
      Tokens: 'input output',
    },
    operator: { Agent: 'id slug name status currentVersion publishedVersion createdAt updatedAt' },
  },
});
