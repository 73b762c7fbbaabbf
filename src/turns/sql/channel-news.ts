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

/** Keeps a group's name with its conversation. */
export async function nameChat(
  database: Database,
  origin: Origin,
  chat: string,
  name: string,
): Promise<void> {
  await database.query(
    `update conversations set title = $5
     where tenant_id = $1 and agent_id = $2 and external_type = $3 and external_ref = $4 and title is distinct from $5`,
    [origin.tenantId, origin.agentId, origin.externalType, chat, name],
  );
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

/** The latest text of the customer's message that has this id on the service, after any edits. */
export async function textOf(
  database: Database,
  origin: Origin,
  chat: string,
  serviceId: string,
): Promise<string | undefined> {
  const [row] = await database.query<{ text: string }>(
    `select text from (
       select text, service_id, refers from conversations join messages on conversation_id = conversations.id
       where conversations.tenant_id = $1 and agent_id = $2 and external_type = $3 and external_ref = $4 and channel_id = $5
       order by seq desc limit 1000) recent
     where $6 in (service_id, refers ->> 'edits') limit 1`,
    [origin.tenantId, origin.agentId, origin.externalType, chat, origin.channelId, serviceId],
  );
  return row?.text;
}
