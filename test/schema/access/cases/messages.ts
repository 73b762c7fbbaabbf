import { eventually, textsSent } from '../../../support/gateway.js';
import { cases } from '../table.js';

const send = ({ agent, contact }) =>
  `mutation { sendMessage(input: { agent: "${agent.id}", contact: "${contact.id}", text: "Hi" }) { id } }`;

export default cases({
  async fixtures(admin, world) {
    const { agent, bot } = await world.botWith({ fallback_mode: 'message' }, admin);
    await bot.post(bot.text(1, 'Hello'));
    await textsSent(bot, 1, 1);
    const [contact] = (await admin.graphql('{ contacts { nodes { id } } }')).contacts.nodes;
    bot.block(1);
    const { id } = (await admin.graphql(send({ agent, contact }))).sendMessage;
    await eventually(
      async () => (await admin.graphql('{ failedDeliveries { nodes { id } } }')).failedDeliveries.nodes[0].id,
    );
    return { agent, contact, id };
  },
  rows: {
    'Mutation.sendMessage': { role: 'operator', call: send },
    'Query.sentMessage': { role: 'operator', call: ({ id }) => `{ sentMessage(message: "${id}") { text } }` },
    'POST /api/tenants/{slug}/messages': {
      role: 'operator',
      call: ({ agent, contact }) => ({ body: { agent: agent.id, contact: contact.id, text: 'Hi' } }),
    },
    'GET /api/tenants/{slug}/messages/{message}': {
      role: 'operator',
      call: ({ id }) => ({ params: { message: id } }),
    },
    'Mutation.dismissDelivery': {
      role: 'operator',
      call: ({ id }) => `mutation { dismissDelivery(delivery: "${id}") { failed } }`,
    },
  },
  open: {
    operator: {
      TranscriptEntry: 'fileNames delivery serviceId about quoted edits referral',
      EntryDelivery: 'status reason problem dismissed',
      EarlierEntry: 'id text',
      Referral: 'id title body url',
      About: 'kind id',
      ConversationUpdate: 'changed',
      Delivery: 'conversationId contact',
    },
  },
});
