import type { Origin } from '../../core/channels/origin.js';
import type { Database } from '../../platform/database.js';
import { isUniqueViolation } from '../../platform/database-errors.js';
import { rowSet } from './row-set.js';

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

/** A chat on one channel. */
export interface ChannelChat {
  origin: Origin;
  chat: string;
}

const chats = rowSet<ChannelChat>({
  tenant: ['uuid', ({ origin }) => origin.tenantId],
  agent: ['uuid', ({ origin }) => origin.agentId],
  channel: ['uuid', ({ origin }) => origin.channelId],
  service: ['text', ({ origin }) => origin.externalType],
  chat: ['text', ({ chat }) => chat],
});

// `is not distinct from` keeps the planner off the tenant's indexes.
const LAST_HEARD = `
  select (
    select to_json(max(heard.created_at)) from conversations c, lateral (
      select created_at from messages where conversation_id = c.id and channel_id = channel order by seq desc limit 1) heard
    where (agent_id, external_type, external_ref) = (agent, service, chat) and tenant_id is not distinct from tenant) as at
  from (${chats.select}) asked order by ordinal`;

/** When the customer last wrote in each of these chats. */
export async function lastHeardFrom(database: Database, asked: ChannelChat[]): Promise<(Date | null)[]> {
  const rows = await database.prepared<{ at: string | null }>(LAST_HEARD, chats.values(asked));
  return rows.map(({ at }) => (at ? new Date(at) : null));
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
