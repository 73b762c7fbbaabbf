import { z } from 'zod';
import { deliveryJson, newWebhookJson, webhookJson } from '../../../features/webhooks/json.js';
import { deliveryFilter, webhookInput, webhookPatch } from '../../../features/webhooks/webhooks.js';
import { action, pageJson, paging, type Tool } from '../tool.js';

const id = z.string().describe("A webhook's id.");

export const webhooksTool: Tool = {
  name: 'webhooks',
  title: 'Post events, such as a new booking, to other systems',
  actions: {
    list: action({
      summary: 'All of them.',
      readOnly: true,
      run: async ({ use, caller }) => ({ webhooks: (await use.webhooks.list(caller)).map(webhookJson) }),
    }),
    create: action({
      summary: 'Its signing secret is shown this once.',
      passes: webhookInput.shape,
      run: async ({ use, caller }, _own, input) => newWebhookJson(await use.webhooks.create(caller, input)),
    }),
    update: action({
      summary: 'What is left out stays.',
      takes: { id },
      passes: webhookPatch.shape,
      run: async ({ use, caller }, { id }, input) =>
        webhookJson(await use.webhooks.update(caller, id, input)),
    }),
    test: action({
      summary: 'Posts a webhook.test event once.',
      takes: { id },
      run: async ({ use, caller }, { id }) => deliveryJson(await use.webhooks.test(caller, id)),
    }),
    list_deliveries: action({
      summary: 'Its log, newest first.',
      readOnly: true,
      takes: { id, ...paging },
      passes: deliveryFilter.shape,
      run: async ({ use, caller }, { id, ...page }, filter) =>
        pageJson('deliveries', await use.webhooks.deliveries(caller, id, filter, page), deliveryJson),
    }),
    replay: action({
      summary: 'Sends one delivery again.',
      takes: { delivery_id: z.string() },
      run: async ({ use, caller }, { delivery_id }) =>
        deliveryJson(await use.webhooks.replay(caller, delivery_id)),
    }),
    delete: action({
      summary: 'With its log.',
      takes: { id },
      run: async ({ use, caller }, { id }) => webhookJson(await use.webhooks.delete(caller, id)),
    }),
  },
};
