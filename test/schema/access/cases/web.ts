import { cases } from '../table.js';

export default cases({
  async fixtures(admin) {
    const agent = await admin.createAgent();
    await admin.graphql(`mutation { connectWeb(agent: "${agent.id}") { pageUrl } }`);
    await admin.graphql(`mutation { createWebSigningSecret(agent: "${agent.id}") }`);
    return { agent };
  },
  rows: {
    'Mutation.createWebSigningSecret': {
      role: 'admin',
      call: ({ agent }) => `mutation { createWebSigningSecret(agent: "${agent.id}") }`,
    },
    'Mutation.deleteWebSigningSecret': {
      role: 'admin',
      call: ({ agent }) => `mutation { deleteWebSigningSecret(agent: "${agent.id}") }`,
    },
    'Query.webChat': { role: 'admin', call: ({ agent }) => `{ webChat(agent: "${agent.id}") { snippet } }` },
    'Mutation.connectWeb': {
      role: 'admin',
      call: ({ agent }) =>
        `mutation { connectWeb(agent: "${agent.id}", input: { title: "Ours" }) { title } }`,
    },
  },
});
