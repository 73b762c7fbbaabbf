import { eventually } from '../../../support/gateway.js';
import { cases } from '../table.js';

const FAILED = '{ failedDeliveries { nodes { id } } }';

export default cases({
  async fixtures(admin, world) {
    const { agent, bot, channel } = await world.botWith({ fallback_mode: 'message' }, admin);
    bot.block(1);
    bot.deliver(bot.text(1, 'Hello'));
    const delivery = await eventually(async () => (await admin.graphql(FAILED)).failedDeliveries.nodes[0].id);
    return { agent, channel, delivery, spareBot: world.telegram.addBot() };
  },
  rows: {
    'Query.channel': {
      role: 'admin',
      call: ({ channel }) => `{ channel(channel: "${channel.id}") { name } }`,
    },
    'Query.channels': { role: 'admin', namesNothing: true, call: () => '{ channels { nodes { id } } }' },
    'Mutation.connectTelegram': {
      role: 'admin',
      call: ({ agent, spareBot }) =>
        `mutation { connectTelegram(agent: "${agent.id}", botToken: "${spareBot.token}") { id } }`,
    },
    'Mutation.disconnectChannel': {
      role: 'admin',
      call: ({ channel }) => `mutation { disconnectChannel(channel: "${channel.id}") { state } }`,
    },
    'Query.failedDeliveries': { role: 'operator', namesNothing: true, call: () => FAILED },
    'Mutation.retryDelivery': {
      role: 'operator',
      call: ({ delivery }) => `mutation { retryDelivery(delivery: "${delivery}") { failed } }`,
    },
  },
  open: { operator: { Delivery: 'id reply run channelId failed attempts reason problem createdAt' } },
});
