import type { Database } from '../../platform/database.js';
import type { Problem } from '../../sdk/problem.js';
import type { Work } from './load-work.js';

/** A follow-up that has replies in the outbox. */
export interface UnsentFollowUp {
  runId: string;
  contactId: string;
  /** The customer has written since the silence that it follows. */
  overtaken: boolean;
}

const UNSENT = `
  select r.id as "runId", r.contact_id as "contactId", c.last_seq > r.seq as overtaken
  from runs r join conversations c on (c.tenant_id, c.id) = (r.tenant_id, $2)
  where r.tenant_id = $1 and r.id = any($3) and r.steps #>> '{0,problem,code}' = 'timed_out'`;

/** Those of these runs that are follow-ups. */
export function findFollowUps(database: Database, work: Work, runIds: string[]): Promise<UnsentFollowUp[]> {
  return database.query(UNSENT, [work.tenantId, work.conversationId, runIds]);
}

// The replies fail and are not deleted, since a run's reply with no row would look sent. Staff are shown them only if a
// tool was called, as the customer may have to be told what it did. The follow-up may or may not have been read. So a
// new question of its own is dropped, and `acceptedSeq` makes the next message an early one, whose yes confirms no write.
const WITHDRAW = `
  with run as (select session_id, contact_id::text as contact, seq, steps from runs where tenant_id = $1 and id = $3),
  failed as (
    update outgoing set status = 'failed', withdrawn = true, last_error = $4, last_problem = $5,
      unresolved = steps @> '[{"type": "tool"}]'
    from run where source_id = $3 and status = 'queued' returning position
  ),
  dequeued as (delete from outbox where conversation_id = $2 and source_id = $3 and position in (select * from failed))
  update sessions set flows = jsonb_set(flows, array[contact], flows -> contact
    || jsonb_build_object('acceptedSeq', (select greatest(last_seq, run.seq + 1) from conversations where id = $2))
    || case when flows #> array[contact, 'at', 'node'] <> flows #> array[contact, 'silence', 'from']
         then '{"at": null, "detour": null, "dropped": true}' else '{}'::jsonb end)
  from run
  where id = session_id and exists (select from failed) and (flows #>> array[contact, 'seq'])::int = run.seq`;

/** Fails what has not left of a follow-up, for good. */
export async function withdrawFollowUp(
  database: Database,
  work: Work,
  runId: string,
  why: Problem,
): Promise<void> {
  const values = [work.tenantId, work.conversationId, runId, why.message, JSON.stringify(why)];
  await database.query(WITHDRAW, values);
}
