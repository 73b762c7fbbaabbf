import { connectCall } from '../../channels/whatsapp-cloud/setup.js';
import { cases } from '../table.js';

export default cases({
  async fixtures(admin, { meta }) {
    return { agent: await admin.createAgent(), number: meta.addNumber() };
  },
  rows: {
    'Mutation.connectWhatsAppCloud': {
      role: 'admin',
      call: ({ agent, number }) => connectCall(agent, number),
    },
  },
});
