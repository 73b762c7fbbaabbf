import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../platform/database.js';
import type { Reply } from '../sdk/message.js';

/** Above the position of any turn's reply. */
const FIRST_POSITION = 1_000_000;

export interface Notice {
  tenantId: string;
  conversationId: string;
  channelId: string;
  reply: Reply;
}

/**
 * Queues a message that answers nothing, such as a reminder, in the caller's transaction. It goes behind the
 * replies that wait, and does not disturb a running turn. False when the conversation is gone.
 */
export async function queueNotice(database: Database, em: EntityManager, notice: Notice): Promise<boolean> {
  const { tenantId, conversationId, channelId, reply } = notice;
  const [conversation] = await database.query<{ revision: number }>(
    'select revision from conversations where tenant_id = $1 and id = $2 for no key update',
    [tenantId, conversationId],
    em,
  );
  if (!conversation) return false;
  await database.query(
    `insert into outbox (conversation_id, revision, position, tenant_id, channel_id, reply)
     select $2, $3, greatest(max(position) + 1, ${FIRST_POSITION}), $1, $4, $5 from outbox where conversation_id = $2 and revision = $3`,
    [tenantId, conversationId, conversation.revision - 1, channelId, JSON.stringify(reply)],
    em,
  );
  return true;
}
