import type { Database } from '../../platform/database.js';

// These two look across tenants, as the process's own work does. The inbox and the outbox hold only what is
// unfinished, so reading them whole costs the same however much history there is.

const FIND_WORK = `
  select conversation_id as id, (select tenant_id from conversations where id = conversation_id) as "tenantId" from (
    select conversation_id from inbox
    union
    select conversation_id from (
      select distinct on (conversation_id) conversation_id, next_attempt_at
      from outbox order by conversation_id, place
    ) next_reply where next_attempt_at <= now()) waiting`;

/** Conversations with a message that waits, or a reply that is due. */
export function findWork(database: Database): Promise<{ id: string; tenantId: string }[]> {
  return database.query(FIND_WORK);
}

export interface Backlog {
  waitingMessages: number;
  oldestWaitSeconds: number;
  waitingReplies: number;
  failedReplies: number;
  failedJobs: number;
}

export async function measureBacklog(database: Database): Promise<Backlog> {
  const [backlog] = await database.query<Backlog>(`
    select * from
      (select count(*)::int as "waitingMessages",
         coalesce(date_part('epoch', now() - min((select created_at from messages where id = message_id))), 0) as "oldestWaitSeconds"
       from inbox where timeout_id is null) waiting,
      (select count(*)::int as "waitingReplies" from outbox) unsent,
      (select count(*)::int as "failedReplies" from outgoing where unresolved) failed,
      (select count(*)::int as "failedJobs" from jobs where failed_at is not null) given_up`);
  if (!backlog) throw new Error('An aggregate gave no row');
  return backlog;
}
