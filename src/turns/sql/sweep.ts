import type { Database } from '../../platform/database.js';

// These two look across tenants, as the process's own work does. The inbox and the outbox hold only what is
// unfinished, so reading them whole costs the same however much history there is.

const FIND_WORK = `
  select conversation_id from inbox
  union
  select conversation_id from (
    select distinct on (conversation_id) conversation_id, next_attempt_at
    from outbox where not failed order by conversation_id, revision, position
  ) next_reply where next_attempt_at <= now()`;

/** Conversations with a message that waits, or a reply that is due. */
export async function findWork(database: Database): Promise<string[]> {
  const rows = await database.query<{ conversation_id: string }>(FIND_WORK);
  return rows.map((row) => row.conversation_id);
}

export interface Backlog {
  waitingMessages: number;
  oldestWaitSeconds: number;
  waitingReplies: number;
  failedReplies: number;
}

export async function measureBacklog(database: Database): Promise<Backlog> {
  const [backlog] = await database.query<Backlog>(`
    select * from
      (select count(*)::int as "waitingMessages",
         coalesce(date_part('epoch', now() - min((select created_at from messages where id = message_id))), 0) as "oldestWaitSeconds"
       from inbox) waiting,
      (select (count(*) filter (where not failed))::int as "waitingReplies", (count(*) filter (where failed))::int as "failedReplies"
       from outbox) unsent`);
  if (!backlog) throw new Error('An aggregate gave no row');
  return backlog;
}
