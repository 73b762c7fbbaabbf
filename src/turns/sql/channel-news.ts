import { validate as isUuid } from 'uuid';
import type { Origin } from '../../core/channels/origin.js';
import type { Database } from '../../platform/database.js';
import { isUniqueViolation } from '../../platform/database-errors.js';

/** Gives a conversation its chat's new address. */
export async function moveChat(database: Database, origin: Origin, from: string, to: string): Promise<void> {
  try {
    await database.query(
      `update conversations set external_ref = $5
       where tenant_id = $1 and agent_id = $2 and external_type = $3 and external_ref = $4`,
      [origin.tenantId, origin.agentId, origin.externalType, from, to],
    );
  } catch (error) {
    // A message from the new address came first, and has started a conversation there. Both are kept.
    if (!isUniqueViolation(error)) throw error;
  }
}

/** When the customer last wrote in this chat. */
export async function lastHeardFrom(database: Database, origin: Origin, chat: string): Promise<Date | null> {
  const [row] = await database.query<{ at: string }>(
    `select to_json(messages.created_at) as at from conversations join messages on conversation_id = conversations.id
     where conversations.tenant_id = $1 and agent_id = $2 and external_type = $3 and external_ref = $4 and channel_id = $5
     order by seq desc limit 1`,
    [origin.tenantId, origin.agentId, origin.externalType, chat, origin.channelId],
  );
  return row ? new Date(row.at) : null;
}

/** Names a reply by the run or notice that it belongs to, which outlasts its row in the outbox. */
export function deliveryIdOf({ runId, position }: { runId: string; position: number }): string {
  return `${runId}:${position}`;
}

// A reply has two negative revisions, which are no turn's. The second is for a retry that fails before it is
// marked as sent: that mark deletes the row under the first. A reply already listed as failed is listed once,
// and starts again from its first part, since the report does not say which part was lost.
const DELIVERY_FAILED = `
  with sent as (
    select conversation_id, reply, -1 - 2 * (hashtext($3::uuid::text) & 536870911) as revision
    from (
      select conversation_id, replies -> $4::int as reply from runs join messages using (id, tenant_id)
      where tenant_id = $1 and id = $3 and channel_id = $2
      union all select conversation_id, reply from notices where tenant_id = $1 and id = $3
    ) written
    where reply is not null and exists (
      select from conversations where id = conversation_id and agent_id = $6 and external_type = $7 for key share)
  ),
  listed as (
    update outbox set parts_sent = 0 from sent
    where outbox.conversation_id = sent.conversation_id and run_id = $3 and position = $4 and failed
    returning 1
  )
  insert into outbox (conversation_id, revision, position, tenant_id, channel_id, run_id, reply, attempts, last_error, failed)
  select conversation_id,
    revision - (exists (
      select from outbox where (conversation_id, revision, position) = (sent.conversation_id, sent.revision, $4)))::int,
    $4, $1, $2, $3, reply, 1, $5, true
  from sent where not exists (select from listed)
  on conflict do nothing`;

/** Puts a reply that had left back in the outbox, as failed. */
export async function deliveryFailed(
  database: Database,
  origin: Origin,
  deliveryId: string,
  reason: string,
): Promise<void> {
  const [, runId = '', position] = /^(.{36}):(\d{1,9})$/.exec(deliveryId) ?? [];
  if (!isUuid(runId)) return;
  await database.query(DELIVERY_FAILED, [
    origin.tenantId,
    origin.channelId,
    runId,
    Number(position),
    reason,
    origin.agentId,
    origin.externalType,
  ]);
}
