import { isDeepStrictEqual } from 'node:util';
import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import type { Database } from '../../platform/database.js';
import { notFound, refusal, TurnoError } from '../../platform/errors.js';
import { filledText, type Input, parseInput } from '../../platform/input.js';
import { idOrNothing } from '../../platform/slug.js';
import { ChannelError } from '../../sdk/channel.js';
import type { Reply } from '../../sdk/message.js';
import { type Caller, requireRole } from '../access/caller.js';
import type { Agent } from '../agents/entities.js';
import { findAgent } from '../agents/find-agent.js';
import { Channel } from '../channels/entities.js';
import type { ChannelRegistry } from '../channels/registry.js';
import { requireContact } from '../contacts/find-contact.js';
import { sendableFiles } from '../files/find-files.js';
import type { ConversationEvents } from './conversation-events.js';
import { Delivery } from './entities.js';
import { contentFields, keyReused, onlyTemplate, replyOf, requireContent } from './message-input.js';
import { idOfKey, type Messages, type Notice } from './messages.js';
import { type Route, type Routes, required } from './routes.js';
import { readEntry, type TranscriptEntry } from './transcript.js';

export const messageInput = z.strictObject({
  agent: z
    .string()
    .describe("The id or slug of the agent that it comes from, and that gets the customer's answer."),
  contact: z.string().describe("The contact's id, phone, email or name."),
  ...contentFields,
  channel: z
    .string()
    .nullish()
    .describe("The id of one of the agent's channels. Without it, Turno picks one."),
  idempotency_key: filledText(200)
    .nullish()
    .describe('A call that repeats a key sends nothing, and gives the first message.'),
});

export interface SenderSetup {
  database: Database;
  registry: ChannelRegistry;
  routes: Routes;
  messages: Messages;
  events: ConversationEvents;
  wake(conversationId: string, tenantId: string): void;
}

/** Staff and their programs writing to a contact first. */
export class Sender {
  constructor(private readonly setup: SenderSetup) {}

  /** Queues the message, and gives it as it then stands. It takes nothing over, so the agent gets the answer. */
  async send(
    caller: Caller,
    input: Input<typeof messageInput>,
    idempotencyKey?: string,
  ): Promise<TranscriptEntry> {
    requireRole(caller, 'operator');
    const { database, routes, messages, events, wake } = this.setup;
    const { tenantId } = caller;
    const given = parseInput(
      messageInput,
      idempotencyKey === undefined ? input : { ...input, idempotency_key: idempotencyKey },
    );
    const reply = replyOf(given);
    requireContent(reply);

    const em = database.em();
    const agent = await findAgent(em, caller, given.agent);
    const { id: contactId } = await requireContact(em, tenantId, given.contact);
    if (reply.files)
      reply.files = await sendableFiles(em, tenantId, reply.files, (owner) => owner === contactId);
    const key = given.idempotency_key ? `api:${agent.id}:${given.idempotency_key}` : undefined;
    let id = key && idOfKey(tenantId, key);

    if (!id || (await em.count(Delivery, { tenantId, sourceId: id })) === 0) {
      const notice: Notice = {
        tenantId,
        contactId,
        agentId: agent.id,
        onlyAgent: true,
        reply,
        key,
        author: caller.name,
      };
      const channelId = typeof given.channel === 'string' ? await ownChannel(em, agent, given.channel) : null;
      const route = required(await routes.find(em, { ...notice, channelId }));
      const shown = await this.vet(route, reply);
      id = await database.transaction((em) =>
        messages.send(em, { ...notice, channelId: route.channelId, shown }),
      );
    }

    const stored = await em.findOne(Delivery, { tenantId, sourceId: id });
    const entry = await readEntry(database, tenantId, id);
    if (!stored || !entry) throw notFound('contact', given.contact);
    if (
      stored.contactId !== contactId ||
      !isDeepStrictEqual(stored.reply, JSON.parse(JSON.stringify(reply)))
    ) {
      throw keyReused();
    }
    wake(stored.conversationId, tenantId);
    events.announce(stored.conversationId, { type: 'changed' });
    return entry;
  }

  /** One outgoing message, by the id that `send` or a transcript gave. */
  async get(caller: Caller, id: string): Promise<TranscriptEntry> {
    requireRole(caller, 'operator');
    const entry = await readEntry(this.setup.database, caller.tenantId, id);
    if (!entry) throw notFound('sent message', id);
    return entry;
  }

  /** Refuses now what the channel knows that its service would refuse. Gives the words of a lone template. */
  private async vet({ channelId, chat }: Route, reply: Reply): Promise<Notice['shown']> {
    const { registry } = this.setup;
    if ((reply.files || reply.location) && !(await registry.can(channelId, 'files')))
      throw refusal(
        'conflict',
        'channel_takes_no_files',
        "This contact's channel sends no files and no locations.",
      );
    try {
      const shown = await (await registry.find(channelId))?.adapter?.vet?.(chat, reply);
      return onlyTemplate(reply) ? shown : undefined;
    } catch (error) {
      if (!(error instanceof ChannelError)) throw error;
      if (error.kind === 'refused') throw new TurnoError('conflict', error.problem);
      // The outbox waits for a service that is away.
      return undefined;
    }
  }
}

async function ownChannel(em: EntityManager, { tenantId, id: agentId }: Agent, id: string): Promise<string> {
  const channel = await em.findOne(Channel, { tenantId, agentId, id: idOrNothing(id) });
  if (!channel) throw notFound('channel', id);
  return channel.id;
}
