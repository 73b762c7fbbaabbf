import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { Database } from '../../platform/database.js';
import type { ExternalType } from '../../sdk/message.js';
import type { NewOutgoing } from './outgoing.js';

/** A notice that goes to many. It does not move its conversation up the inbox, and its failure is on nobody's list. */
export interface BulkMessage extends Pick<NewOutgoing, 'channelId' | 'reply' | 'shown' | 'about'> {
  id: string;
  contactId: string;
  externalType: ExternalType;
  chat: string;
}

const ROWS = `jsonb_to_recordset($3) as given(id uuid, "newId" uuid, "contactId" uuid, "channelId" uuid,
  "externalType" text, chat text, reply jsonb, shown jsonb, about jsonb)`;
const ITS_CONVERSATION = `(agent_id, external_type, external_ref, audience) = ($2, "externalType", chat, 'customer')`;

// The inbox leaves out a conversation that has never been active.
const OPEN = `
  insert into conversations (id, tenant_id, agent_id, external_type, external_ref, audience, last_seq, active_at)
  select "newId", $1, $2, "externalType", chat, 'customer', 0, 'epoch' from ${ROWS}
  where not exists (select from conversations where ${ITS_CONVERSATION} offset 0) on conflict do nothing`;

// The conversation's row is locked as in `addOutgoing`, but one that is in use is passed over.
const ADD = `
  with added as (
    insert into outgoing (source_id, position, tenant_id, conversation_id, seq, channel_id, kind, contact_id, reply, shown,
      about, status, bulk)
    select given.id, 0, $1, c.id, last_seq, "channelId", 'notice', "contactId", reply, shown, about, 'queued', true
    from ${ROWS}, lateral (select id, last_seq from conversations where ${ITS_CONVERSATION} for no key update skip locked) c
    returning conversation_id, source_id)
  insert into outbox (conversation_id, tenant_id, source_id, position) select conversation_id, $1, source_id, 0 from added
  returning source_id as id, conversation_id as "conversationId"`;

/**
 * Queues many notices of one agent in the caller's transaction, which holds their contacts and the agent. It gives
 * those that it queued. The rest have a conversation that is being written to just now.
 */
export async function addBulk(
  database: Database,
  em: EntityManager,
  { tenantId, agentId }: { tenantId: string; agentId: string },
  messages: BulkMessage[],
): Promise<(BulkMessage & { conversationId: string })[]> {
  if (messages.length === 0) return [];
  const values = [
    tenantId,
    agentId,
    JSON.stringify(messages.map((message) => ({ ...message, newId: uuid() }))),
  ];
  await database.query(OPEN, values, em);
  const added = await database.query<{ id: string; conversationId: string }>(ADD, values, em);
  const conversations = new Map(added.map(({ id, conversationId }) => [id, conversationId]));
  return messages.flatMap((message) => {
    const conversationId = conversations.get(message.id);
    return conversationId ? { ...message, conversationId } : [];
  });
}
