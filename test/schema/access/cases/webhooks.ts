import { cases } from '../table.js';

const call = (name, fields, more = '') => ({
  role: 'admin',
  call: ({ id }) => `mutation { ${name}(webhook: "${id}" ${more}) ${fields} }`,
});

export default cases({
  async fixtures(admin, world) {
    // The gateway answers it with a 404, which is all that a delivery needs.
    const url = `${world.gateway.url}/no-receiver`;
    const { createWebhook } = await admin.graphql(
      `mutation { createWebhook(input: { url: "${url}" }) { webhook { id } } }`,
    );
    const { id } = createWebhook.webhook;
    const { testWebhook } = await admin.graphql(`mutation { testWebhook(webhook: "${id}") { id } }`);
    return { id, url, delivery: testWebhook.id };
  },
  rows: {
    'Query.webhooks': { role: 'admin', namesNothing: true, call: () => '{ webhooks { id } }' },
    'Query.webhookDeliveries': {
      role: 'admin',
      call: ({ id }) => `{ webhookDeliveries(webhook: "${id}") { nodes { id } } }`,
    },
    'Mutation.createWebhook': {
      role: 'admin',
      namesNothing: true,
      call: ({ url }) => `mutation { createWebhook(input: { url: "${url}" }) { secret } }`,
    },
    'Mutation.updateWebhook': call('updateWebhook', '{ id }', 'input: { enabled: false }'),
    'Mutation.replaceWebhookSecret': call('replaceWebhookSecret', '{ secret }'),
    'Mutation.deleteWebhook': call('deleteWebhook', '{ id }'),
    'Mutation.testWebhook': call('testWebhook', '{ id }'),
    'Mutation.replayFailedWebhookDeliveries': call('replayFailedWebhookDeliveries', ''),
    'Mutation.replayWebhookDelivery': {
      role: 'admin',
      call: ({ delivery }) => `mutation { replayWebhookDelivery(delivery: "${delivery}") { id } }`,
    },
  },
});
