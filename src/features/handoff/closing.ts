import { v5 as nameUuid } from 'uuid';
import { raiseSql } from '../../core/events/event-log.js';
import type { Database } from '../../platform/database.js';
import { type JobRun, RESCHEDULE } from '../../platform/jobs.js';
import { raiseRequestedSql, standingRepliesSql } from './queue.js';
import { TEAM_LEFT_JOB } from './team-left.js';

/** Signs what was written on the business's own phone. */
export const OWNER = 'owner';

// The agent was silent for what the customer wrote since a person's last reply, so that would get no answer at all.
const LEFT_UNANSWERED = `
  insert into handoff_requests (tenant_id, agent_id, conversation_id, asked, created_at)
  select tenant_id, agent_id, id, false, since from conversations c, lateral (
    select min(created_at) as since from messages
    where conversation_id = c.id and created_at between handoff_at and handoff_until and seq > (
      select coalesce(max(seq), 0) ${standingRepliesSql('c.id')})) unanswered
  where tenant_id = $1 and id = $2 and audience = 'customer' and handoff_until <= now() and since is not null
    and handoff_operator <> '${OWNER}'
    and not exists (select from conversation_states where conversation_id = c.id and closed_seq = last_seq)
  on conflict do nothing returning conversation_id`;

const RAISE_WAITING = raiseRequestedSql(
  'The takeover ran out with a message unanswered.',
  'exists (select from unanswered)',
);

const WATCH_HOURS = `
  insert into jobs (kind, key, tenant_id, run_at)
  select '${TEAM_LEFT_JOB}', $2::uuid, tenant_id, now() from team_hours where tenant_id = $1 ${RESCHEDULE}`;

/** Raises `handoff.closed` for the conversation `$2` of the tenant `$1`, if `when` holds of it. */
export function raiseClosedSql(cause: 'handed_back' | 'timeout', when: string, id?: string): string {
  const closed = `select tenant_id, 'handoff.closed' as type,
      (select contact_id from sessions where id = session_id) as contact_id,
      jsonb_build_object('conversation_id', id, 'agent_id', agent_id, 'cause', '${cause}') as data
    from conversations where tenant_id = $1 and id = $2 and audience = 'customer' and ${when}`;
  return raiseSql('closed', closed, id);
}

/** A handoff that runs out changes no row, so a job waits for that moment to tell of it. */
export async function watchHandoff(
  database: Database,
  { tenantId, key: id }: JobRun,
): Promise<Date | undefined> {
  const [handoff] = await database.query<{ until: string; over: boolean }>(
    `select to_json(handoff_until) as until, handoff_until <= now() as over from conversations
     where tenant_id = $1 and id = $2 and handoff_until is not null`,
    [tenantId, id],
  );
  if (!handoff?.over) return handoff && new Date(handoff.until);
  const raise = raiseClosedSql('timeout', 'handoff_until <= now()', '$3::uuid');
  await database.query(
    `with unanswered as (${LEFT_UNANSWERED}), ${RAISE_WAITING}, watched as (${WATCH_HOURS}), ${raise} select`,
    [tenantId, id, nameUuid(handoff.until, id)],
  );
  return undefined;
}
