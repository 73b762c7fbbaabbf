import { validate as isUuid } from 'uuid';
import type { Origin } from '../../channel-host/origin.js';
import type { Database } from '../../platform/database.js';
import { isUniqueViolation } from '../../platform/database-errors.js';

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

/** Puts a reply that had left back in the outbox, as failed. */
export async function deliveryFailed(
  database: Database,
  origin: Origin,
  deliveryId: string,
  reason: string,
): Promise<void> {
  const [, runId = '', position] = /^(.{36}):(\d{1,9})$/.exec(deliveryId) ?? [];
  if (!isUuid(runId)) return;
  // The negative revision is the same for each report of one reply, and is no turn's.
  await database.query(
    `insert into outbox (conversation_id, revision, position, tenant_id, channel_id, run_id, reply, attempts, last_error, failed)
     select conversation_id, -1 - (hashtext($3::uuid::text) & 1073741823), $4, $1, $2, $3, reply, 1, $5, true
     from (
       select conversation_id, replies -> $4::int as reply from runs join messages using (id, tenant_id) where tenant_id = $1 and id = $3
       union all select conversation_id, reply from notices where tenant_id = $1 and id = $3
     ) sent
     where reply is not null and exists (
       select from conversations where id = conversation_id and agent_id = $6 for key share)
     on conflict do nothing`,
    [origin.tenantId, origin.channelId, runId, Number(position), reason, origin.agentId],
  );
}
