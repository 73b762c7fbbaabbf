import { expect } from 'vitest';
import { eventually, sharedWorld } from '../../support/gateway.js';

export const TEMPLATE = { templateName: 'notice', templateLanguage: 'es_MX' };

export function connectCall(agent, number, overrides = {}) {
  const { id, accessToken, appSecret, verifyToken, accountId: businessAccountId } = number;
  const args = {
    agent: agent.id,
    phoneNumberId: id,
    accessToken,
    appSecret,
    verifyToken,
    businessAccountId,
    ...overrides,
  };
  const written = Object.entries(args).map(([name, value]) => `${name}: ${JSON.stringify(value ?? null)}`);
  return `mutation { connectWhatsAppCloud(${written.join(', ')}) { id kind name state reason webhookUrl } }`;
}

export async function connect(admin, agent, number, overrides = {}) {
  const channel = (await admin.graphql(connectCall(agent, number, overrides))).connectWhatsAppCloud;
  number.webhookUrl = channel.webhookUrl;
  return channel;
}

export async function testChannel(admin, { id }) {
  return (await admin.graphql(`mutation { testChannel(channel: "${id}") { ok problem } }`)).testChannel;
}

/** One gateway and one fake Meta for a file. `setUp` gives a new tenant with a connected number and a customer. */
export function cloudWorld(options = {}) {
  const world = sharedWorld(options);

  async function setUp(fields = {}, settings = {}, atMeta = {}) {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent(fields);
    const number = world.meta.addNumber(atMeta);
    const channel = await connect(admin, agent, number, settings);
    const ana = number.person();
    return {
      admin,
      agent,
      number,
      channel,
      ana,
      say: async (text, person = ana) => expect(await number.post(number.text(person, text))).toBe(200),
      sent: (count, person = ana) => untilThereAre(count, () => number.sent(person)),
      inputs: (count) =>
        untilThereAre(count, async () => (await admin.runs(agent)).map((run) => run.inputMessage)),
      failed: (count) =>
        untilThereAre(count, async () => {
          const query = '{ failedDeliveries { nodes { id reason reply { text } } } }';
          return (await admin.graphql(query)).failedDeliveries.nodes;
        }),
      retry: ({ id }) => admin.graphql(`mutation { retryDelivery(delivery: "${id}") { id } }`),
      check: () => testChannel(admin, channel),
      health: async () =>
        (await admin.graphql(`{ channel(channel: "${channel.id}") { state reason } }`)).channel,
    };
  }
  return { world, setUp };
}

function untilThereAre(count, list) {
  return eventually(async () => {
    const items = await list();
    expect(items).toHaveLength(count);
    return items;
  }, 15_000);
}
