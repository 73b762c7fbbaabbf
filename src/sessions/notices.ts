import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { Database } from '../platform/database.js';
import type { Reply } from '../sdk/message.js';

/** Above the position of any turn's reply. */
const FIRST_POSITION = 1_000_000;

export interface NewNotice {
  id?: string;
  tenantId: string;
  conversationId: string;
  /** Null for one that has already reached the customer another way. */
  channelId: string | null;
  /** Who it is about, so that it goes when they are erased from a group. */
  contactId?: string | null;
  /** The person who wrote it, if one did. */
  author?: string;
  reply: Reply;
}

/**
 * Adds a message that is no turn's reply, such as a reminder or an operator's, in the caller's transaction.
 * It goes behind the replies that wait, and does not disturb a running turn. False when the conversation is
 * gone, or already has a notice with this id.
 */
export async function queueNotice(
  database: Database,
  em: EntityManager,
  notice: NewNotice,
): Promise<boolean> {
  const { id = uuid(), tenantId, conversationId, channelId, contactId, author, reply } = notice;
  const [conversation] = await database.query<{ revision: number }>(
    'select revision from conversations where tenant_id = $1 and id = $2 for no key update',
    [tenantId, conversationId],
    em,
  );
  if (!conversation) return false;
  const added = await database.query(
    `with notice as (
       insert into notices (id, tenant_id, conversation_id, contact_id, author, reply) values ($6, $1, $2, $8, $7, $5)
       on conflict do nothing returning id, reply
     ),
     queued as (
       insert into outbox (conversation_id, revision, position, tenant_id, channel_id, run_id, reply)
       select $2, $3, (select greatest(max(position) + 1, ${FIRST_POSITION}) from outbox where conversation_id = $2 and revision = $3),
         $1, $4, id, reply
       from notice where $4::uuid is not null
     )
     select from notice`,
    [
      tenantId,
      conversationId,
      conversation.revision - 1,
      channelId,
      JSON.stringify(reply),
      id,
      author,
      contactId,
    ],
    em,
  );
  return added.length > 0;
}
