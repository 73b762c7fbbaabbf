import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { Database } from '../../platform/database.js';
import type { Reply } from '../../sdk/message.js';

/** Above the position of any turn's reply. */
const FIRST_POSITION = 1_000_000;

/** A message to a customer that is no turn's reply, such as a reminder or an operator's. */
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
 *
 * One with no author is Turno's own. It keeps the number of the conversation's latest message in `after_seq`, under
 * the lock that numbers them, so every turn knows on which side of it its message stands.
 */
export async function queueNotice(
  database: Database,
  em: EntityManager,
  notice: NewNotice,
): Promise<boolean> {
  const { id = uuid(), tenantId, conversationId, channelId, contactId, author, reply } = notice;
  const [conversation] = await database.query<{ revision: number; last_seq: number }>(
    'select revision, last_seq from conversations where tenant_id = $1 and id = $2 for no key update',
    [tenantId, conversationId],
    em,
  );
  if (!conversation) return false;
  const added = await database.query(
    `with notice as (
       insert into notices (id, tenant_id, conversation_id, contact_id, author, reply, after_seq)
       values ($6, $1, $2, $8, $7, $5, $9)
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
      author === undefined ? conversation.last_seq : null,
    ],
    em,
  );
  return added.length > 0;
}

/** Makes one of Turno's own notices follow the conversation's latest message, for when it is sent again. */
export async function renewNotice(
  database: Database,
  em: EntityManager,
  tenantId: string,
  id: string,
): Promise<void> {
  await database.query(
    `update notices set after_seq = (select last_seq from conversations where id = conversation_id)
     where tenant_id = $1 and id = $2 and after_seq is not null`,
    [tenantId, id],
    em,
  );
}
