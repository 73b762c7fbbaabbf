import type { Database } from '../../platform/database.js';
import { RESCHEDULE } from '../../platform/jobs.js';
import type { WaitingMessage, Work } from './load-work.js';

/** The job that looks at a conversation when its customer may have been silent long enough. Its key is the conversation. */
export const TIMEOUT_JOB = 'timeout';

// The row takes the number of the last message, which has had its turn, so whatever comes later waits behind it.
// While a message waits, nothing is queued: its turn sets the job again. `begun` keeps an API caller from withdrawing it.
const QUEUE = `
  insert into inbox (conversation_id, seq, message_id, timeout_id, version, begun, tries)
  select c.id, m.seq, m.id, $3, $4, true, 0
  from conversations c join messages m on (m.conversation_id, m.seq) = (c.id, c.last_seq)
  where c.tenant_id = $1 and c.id = $2 and not exists (select from inbox where conversation_id = c.id)
  on conflict do nothing returning 1`;

/** Puts the silence in the conversation's inbox, where it waits for the lock as a message does. False if a turn is due first. */
export async function queueTimeout(
  database: Database,
  wanted: { tenantId: string; conversationId: string; id: string; version: number | null },
): Promise<boolean> {
  const { tenantId, conversationId, id, version } = wanted;
  return (await database.query(QUEUE, [tenantId, conversationId, id, version])).length > 0;
}

export async function isQueued(database: Database, conversationId: string, id: string): Promise<boolean> {
  const text = 'select from inbox where conversation_id = $1 and timeout_id = $2';
  return (await database.query(text, [conversationId, id])).length > 0;
}

/** What has happened in a conversation since its last message. */
export interface Since {
  /** The database's clock, in milliseconds. */
  now: number;
  /** The customer has written again. */
  broken: boolean;
  /** A person has had it or is awaited, Turno has written of something else, or the question never arrived. */
  interrupted: boolean;
  /** The chat is the contact's own, and no group's. */
  own: boolean;
}

const SINCE = `
  select round(date_part('epoch', now()) * 1000) as now, last_seq > $3 as broken,
    coalesce(handoff_at >= $5, false)
      or exists (select from handoff_requests where conversation_id = c.id and dealt_at is null)
      or coalesce((select path = 'human' from runs where session_id = c.session_id order by seq desc limit 1), false)
      or exists (select from outgoing where conversation_id = c.id and seq >= $3 and (kind <> 'reply' or status = 'failed'))
      as interrupted,
    exists (select from identities
      where (tenant_id, external_type, sender, contact_id) = (c.tenant_id, c.external_type, c.external_ref, $4)) as own
  from conversations c where tenant_id = $1 and id = $2`;

export async function loadSince(
  database: Database,
  work: Work,
  last: WaitingMessage,
): Promise<Since | undefined> {
  const values = [work.tenantId, work.conversationId, last.seq, last.contactId, last.acceptedAt];
  return (await database.query<Since>(SINCE, values))[0];
}

// Under the fence, since another holder may have begun the turn and recorded a step.
const DROP = `
  with fence as (update conversations set revision = revision + 1 where id = $1 and revision = $2 returning id, tenant_id),
    dropped as (delete from inbox where conversation_id = (select id from fence) and timeout_id = $3)
  insert into jobs (kind, key, tenant_id, run_at)
  select '${TIMEOUT_JOB}', id, tenant_id, $4 from fence where $4::timestamptz is not null ${RESCHEDULE}`;

/** Takes the silence out of the inbox with no turn. With `until`, it is looked at again then. */
export async function dropTimeout(
  database: Database,
  work: Work,
  id: string,
  until: Date | null,
): Promise<void> {
  await database.query(DROP, [work.conversationId, work.revision, id, until]);
}
