import { cases } from '../table.js';

const FLOW = '{ entry_node_id: "hi", nodes: [{ id: "hi", type: "say", text: "Hi" }] }';

export default cases({
  fixtures: (admin) =>
    admin.createAgent({ flow: { entry_node_id: 'hi', nodes: [{ id: 'hi', type: 'say', text: 'Hi' }] } }),
  rows: {
    'GET /v1/agents/{id}/versions/{version}/mermaid': {
      role: 'admin',
      call: ({ id }) => ({ params: { id, version: 1 } }),
    },
    'Query.nodeTexts': {
      role: 'admin',
      namesNothing: true,
      call: () => '{ nodeTexts { name } tenant { id } }',
    },
    'Query.checkFlow': {
      role: 'admin',
      call: ({ id }) => `{ checkFlow(agent: "${id}", flow: ${FLOW}) { mermaid } }`,
    },
  },
  open: {
    operator: {
      Run: 'nodes silentMinutes followUpMinutes',
      NodeVisit: 'id reason',
      Step: 'node reason',
      Session: 'node variables',
    },
  },
});
