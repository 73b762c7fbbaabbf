import { cases } from '../table.js';

export default cases({
  async fixtures(admin) {
    const agent = await admin.createAgent();
    return { ...agent, ...(await admin.run(agent, 'Hello')) };
  },
  rows: {
    'Query.previewDraft': {
      role: 'admin',
      call: ({ id }) => `{ previewDraft(agent: "${id}") { replayed } }`,
    },
    'Mutation.runChecks': {
      role: 'admin',
      call: ({ id }) => `mutation { runChecks(agent: "${id}") { passed } }`,
    },
    'Mutation.saveSessionAsCheck': {
      role: 'admin',
      call: ({ session_id }) =>
        `mutation { saveSessionAsCheck(session: "${session_id}", name: "Real") { currentVersion } }`,
    },
  },
});
