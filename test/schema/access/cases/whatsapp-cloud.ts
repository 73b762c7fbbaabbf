import { connect, connectCall } from '../../../channels/whatsapp-cloud/setup.js';
import { cases } from '../table.js';

export default cases({
  async fixtures(admin, { meta }) {
    const agent = await admin.createAgent();
    return { agent, number: meta.addNumber(), cloud: await connect(admin, agent, meta.addNumber()) };
  },
  rows: {
    'Mutation.testChannel': {
      role: 'admin',
      call: ({ cloud }) => `mutation { testChannel(channel: "${cloud.id}") { ok problem } }`,
    },
    'Query.messageTemplates': {
      role: 'operator',
      call: ({ agent }) => `{ messageTemplates(agent: "${agent.id}") { name } }`,
    },
    'GET /api/tenants/{slug}/agents/{agent}/templates': {
      role: 'operator',
      call: ({ agent }) => ({ params: { agent: agent.id } }),
    },
    'Mutation.connectWhatsAppCloud': {
      role: 'admin',
      call: ({ agent, number }) => connectCall(agent, number),
    },
  },
  open: { operator: { MessageTemplate: 'name language category text parameters buttons needs channelId' } },
});
