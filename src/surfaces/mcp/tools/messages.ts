import { z } from 'zod';
import { templateJson } from '../../../core/channels/json.js';
import { deliveryJson, transcriptEntryJson } from '../../../core/conversations/json.js';
import { messageInput } from '../../../core/conversations/sender.js';
import { action, pageJson, paging, type Tool } from '../tool.js';

const id = z.string().describe("A message's id.");

export const messagesTool: Tool = {
  name: 'messages',
  title: 'Write to contacts, and see what has arrived',
  aliases: { agent_id: 'agent', agentId: 'agent', contact_id: 'contact' },
  actions: {
    send: action({
      summary: 'Sends a message to a real contact, who need not have written. The agent gets their answer.',
      passes: messageInput.shape,
      run: async ({ use, caller }, _, message) => transcriptEntryJson(await use.sender.send(caller, message)),
    }),
    get: action({
      summary: 'With its delivery: queued, sent, delivered, read or failed.',
      takes: { id },
      run: async ({ use, caller }, { id }) => transcriptEntryJson(await use.sender.get(caller, id)),
    }),
    list_templates: action({
      summary: "The approved WhatsApp templates that an agent's numbers can send.",
      takes: { agent: z.string().describe("The agent's id or slug.") },
      run: async ({ use, caller }, { agent }) => ({
        templates: (await use.channels.templates(caller, agent)).map(templateJson),
      }),
    }),
    list_failed: action({
      summary: 'Those that did not arrive, with the reason, newest first.',
      takes: paging,
      run: async ({ use, caller }, page) =>
        pageJson('messages', await use.deliveries.failed(caller, page), deliveryJson),
    }),
    retry: action({
      summary: 'Sends a failed one again.',
      takes: { id },
      run: async ({ use, caller }, { id }) => deliveryJson(await use.deliveries.retry(caller, id)),
    }),
    dismiss: action({
      summary: 'Takes a failed one off the list.',
      takes: { id },
      run: async ({ use, caller }, { id }) => deliveryJson(await use.deliveries.dismiss(caller, id)),
    }),
  },
};
