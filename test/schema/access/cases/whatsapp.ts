import { cases } from '../table.js';

export default cases({
  fixtures: async (admin) => ({ agent: await admin.createAgent() }),
  rows: {
    'Mutation.connectWhatsApp': {
      role: 'admin',
      call: ({ agent }) => `mutation { connectWhatsApp(agent: "${agent.id}") { id pairing { qr code } } }`,
    },
  },
});
