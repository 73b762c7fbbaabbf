import { z } from 'zod';
import { templateJson } from '../../core/channels/json.js';
import { transcriptEntryJson } from '../../core/conversations/json.js';
import { DELIVERY_STATUSES } from '../../core/conversations/outgoing.js';
import { messageInput } from '../../core/conversations/sender.js';
import { type Route, route } from './route.js';

const sentShape = z.looseObject({
  id: z.string(),
  from: z.enum(['agent', 'operator']),
  author: z.string().nullable(),
  text: z.string(),
  buttons: z.array(z.string()),
  attachments: z.array(z.string()),
  delivery: z.object({ status: z.enum(DELIVERY_STATUSES), reason: z.string().nullable() }),
  service_id: z.string().optional(),
  created_at: z.iso.datetime(),
});

const templateShape = z.object({
  name: z.string(),
  language: z.string(),
  category: z.string(),
  text: z.string(),
  parameters: z.array(z.string()),
  buttons: z.array(z.string()),
  needs: z.string().nullable(),
  channel_id: z.string(),
});

export const MESSAGE_ROUTES: Route[] = [
  route({
    name: 'sendMessage',
    summary: 'Write to a contact, also one who has never written',
    method: 'POST',
    path: '/api/tenants/:slug/messages',
    status: 201,
    body: messageInput,
    headers: { 'Idempotency-Key': 'A call that repeats a key sends nothing, and gets the first message.' },
    response: sentShape,
    handle: async ({ use, caller, body, headers }) =>
      transcriptEntryJson(await use.sender.send(caller, body, headers['idempotency-key']?.toString())),
  }),
  {
    name: 'getMessage',
    summary: 'Read a message to a customer, with how far it has come',
    method: 'GET',
    path: '/api/tenants/:slug/messages/:message',
    status: 200,
    params: { message: 'The id that sending it gave.' },
    response: sentShape,
    handle: async ({ use, caller, param }) =>
      transcriptEntryJson(await use.sender.get(caller, param('message'))),
  },
  {
    name: 'listMessageTemplates',
    summary: "List the approved templates of an agent's WhatsApp Cloud API numbers",
    method: 'GET',
    path: '/api/tenants/:slug/agents/:agent/templates',
    status: 200,
    params: { agent: "The agent's id or slug." },
    response: z.object({ templates: z.array(templateShape) }),
    handle: async ({ use, caller, param }) => ({
      templates: (await use.channels.templates(caller, param('agent'))).map(templateJson),
    }),
  },
];
