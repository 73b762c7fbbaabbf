import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import type { AgentHooks } from '../agents/hooks.js';
import { Conversation } from './entities.js';
import { deleteOutgoingSql } from './outgoing.js';

/** The `order by` of every statement that locks several conversations, so that no two deadlock. */
export const LOCK_ORDER = 'agent_id, external_type, external_ref, audience';

/**
 * Locks the conversations and raises their revision, so a turn in flight can write nothing more to them.
 * Later statements of the transaction see all that was committed before.
 */
export async function fenceConversations(
  database: Database,
  em: EntityManager,
  tenantId: string,
  ids: string[],
): Promise<void> {
  await database.query(
    `update conversations set revision = revision + 1 where id in (
       select id from conversations where tenant_id = $1 and id = any($2) order by ${LOCK_ORDER} for update)`,
    [tenantId, ids],
    em,
  );
}

/** Deletes fenced conversations with all that belongs to them. */
export async function deleteConversations(
  database: Database,
  em: EntityManager,
  tenantId: string,
  ids: string[],
): Promise<void> {
  await database.query(
    `with gone as (delete from conversations where tenant_id = $1 and id = any($2) returning id),
       gone_sessions as (delete from sessions where conversation_id in (select id from gone) returning id),
       gone_runs as (delete from runs where session_id in (select id from gone_sessions)),
       gone_messages as (delete from messages where conversation_id in (select id from gone)),
       gone_inbox as (delete from inbox where conversation_id in (select id from gone)),
       ${deleteOutgoingSql('conversation_id in (select id from gone)')}
     select`,
    [tenantId, ids],
    em,
  );
}

/** The hook that deletes an agent's conversations with it. */
export function agentConversations(database: Database): AgentHooks {
  return {
    async beforeAgentDelete(em, { tenantId, id: agentId }) {
      const conversations = await em.find(
        Conversation,
        { tenantId, agentId },
        { fields: ['id'], disableIdentityMap: true },
      );
      const ids = conversations.map(({ id }) => id);
      await fenceConversations(database, em, tenantId, ids);
      await deleteConversations(database, em, tenantId, ids);
      return undefined;
    },
  };
}

/** The job that waits for a conversation's handoff to run out. */
export const HANDOFF_JOB = 'handoff';
