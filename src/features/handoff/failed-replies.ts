import type { Database } from '../../platform/database.js';
import type { JobRun } from '../../platform/jobs.js';
import { dealtWithSql, raiseRequestedSql, standingRepliesSql } from './queue.js';

// If they have asked again meanwhile, the two requests become one, which has waited since the first.
const WAIT_AGAIN = `
  with unanswered as (
    delete from handoff_requests request
    where tenant_id = $1 and conversation_id = $2 and replied_at is not null
      and not exists (select ${standingRepliesSql('$2')} and created_at >= request.created_at)
    returning agent_id, asked, created_at
  ),
  waiting as (
    insert into handoff_requests as old (tenant_id, agent_id, conversation_id, asked, created_at)
    select $1, agent_id, $2, bool_or(asked), min(created_at) from unanswered group by agent_id
    on conflict (conversation_id) where dealt_at is null
      do update set asked = old.asked or excluded.asked, created_at = least(old.created_at, excluded.created_at)
  ),
  ${raiseRequestedSql('The reply was not delivered.', 'exists (select from unanswered)')}
  select`;

const SENT_AGAIN = `${dealtWithSql('reply')}
  and exists (select ${standingRepliesSql('$2')} and created_at > handoff_requests.created_at)`;

/**
 * Runs after a person's reply has failed or been sent again. A customer whose every reply has failed is back in the
 * queue, with the time that they had waited, and one whose reply is on its way again leaves it.
 */
export function reviewWait(database: Database, { tenantId, key: id }: JobRun): Promise<void> {
  return database.transaction(async (em) => {
    // Replying takes this lock too, so a new reply is either seen here or ends the wait afterwards.
    const lock = 'select from conversations where tenant_id = $1 and id = $2 for no key update';
    for (const statement of [lock, SENT_AGAIN, WAIT_AGAIN])
      await database.query(statement, [tenantId, id], em);
  });
}
