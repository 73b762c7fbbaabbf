import type { Caller } from '../../core/access/caller.js';
import { raiseSql } from '../../core/events/event-log.js';

// A conversation waits while it has a row in `handoff_requests` with no `dealt_at`. The turn that asks for a person
// writes that row, and only what a person does ends it. The rows stay, for reports.

/** SQL that takes the conversation `$2` of the tenant `$1` out of the queue. */
export function dealtWithSql(by: 'reply' | 'choice'): string {
  return `update handoff_requests set dealt_at = now() ${by === 'reply' ? ', replied_at = now()' : ''}
    where tenant_id = $1 and conversation_id = $2 and dealt_at is null`;
}

/** SQL, from its `from` on, for the replies that people wrote in a conversation and that have not failed. */
export function standingRepliesSql(conversation: string): string {
  return `from outgoing where conversation_id = ${conversation} and kind <> 'reply' and kind = 'operator' and status <> 'failed'`;
}

/** Raises `handoff.requested` for the conversation `$2` of the tenant `$1`, if `when` holds. `reason` is a constant. */
export function raiseRequestedSql(reason: string, when: string): string {
  return raiseSql(
    'requested',
    `select tenant_id, 'handoff.requested' as type, (select contact_id from sessions where id = session_id) as contact_id,
       jsonb_build_object('conversation_id', id, 'agent_id', agent_id, 'reason', '${reason}') as data
     from conversations where tenant_id = $1 and id = $2 and ${when}`,
  );
}

/** What conversations are assigned to: a person's account, or else the key that they use. */
export function assigneeIdOf({ userId, keyId }: Caller): string {
  return userId ?? keyId ?? 'root';
}

/** SQL for the ids of the conversations of the tenant `$1` that wait. */
export const WAITING =
  'select conversation_id from handoff_requests where tenant_id = $1 and dealt_at is null';
