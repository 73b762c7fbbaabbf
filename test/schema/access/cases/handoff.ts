import { textsSent } from '../../../support/gateway.js';
import { cases } from '../table.js';

const operator = (call, more = {}) => ({ role: 'operator', call, ...more });

export default cases({
  async fixtures(admin, world) {
    const rules = [{ type: 'exact', pattern: 'person', response: 'Calling', action: { type: 'handoff' } }];
    const { agent, bot } = await world.botWith({ rules }, admin);
    await bot.post(bot.text(1, 'person'));
    await textsSent(bot, 1, 1);
    const { conversations } = await admin.graphql('{ conversations { nodes { id } } }');
    return { agent, id: conversations.nodes[0].id };
  },
  rows: {
    'Query.conversation': operator(({ id }) => `{ conversation(conversation: "${id}") { externalRef } }`),
    'Query.conversations': operator(() => '{ conversations { nodes { id } } }', { namesNothing: true }),
    'Query.transcript': operator(({ id }) => `{ transcript(conversation: "${id}") { text } }`),
    'Mutation.takeOver': operator(({ id }) => `mutation { takeOver(conversation: "${id}") { externalRef } }`),
    'Mutation.sendReply': operator(
      ({ id }) => `mutation { sendReply(conversation: "${id}", text: "Hi") { externalRef } }`,
    ),
    'Mutation.handBack': operator(({ id }) => `mutation { handBack(conversation: "${id}") { externalRef } }`),
    'Subscription.conversation': operator(
      ({ id }) => `subscription { conversation(conversation: "${id}") { entries { text } } }`,
    ),
    'Subscription.handoffs': operator(
      ({ agent }) => `subscription { handoffs(agent: "${agent.id}") { externalRef } }`,
    ),
  },
  open: {
    operator: {
      Conversation: 'id agent externalType externalRef session handoff createdAt',
      ConversationUpdate: 'conversation entries',
      Handoff: 'since until reason problem operator',
      TranscriptEntry: 'id from author text buttons attachments createdAt',
      Session: 'conversationId',
    },
  },
});
