import { Tenant } from '../../core/access/entities.js';
import type { RunningFeature } from '../../core/feature.js';
import type { Database } from '../../platform/database.js';

export const RETENTION_EVERY_MS = 3_600_000;
/** A service can deliver a message again for days, so its dedupe key outlives a shorter retention. */
const DEDUPE_DAYS = 8;
/** Small statements, so that turns get the embedded database's one connection in between. */
const AT_A_TIME = 500;

const older = (column: string): string => `${column} < now() - make_interval(days => $2)`;
const OLDER = older('created_at');
/** A message that still waits for its turn, or for its reply to leave, is kept whatever its age. */
const REPLIED = `not exists (select from outgoing where source_id = old.id and status = 'queued')`;
const SETTLED = `not exists (select from inbox where (conversation_id, seq) = (old.conversation_id, old.seq)) and ${REPLIED}`;

const OLD_HANDOFF = `handoff_reason is not null and handoff_at < now() - make_interval(days => $2)
  and (handoff_until > now()) is not true`;

const some = (table: string, condition: string, lock = ''): string =>
  `tenant_id = $1 and id in (select id from ${table} old where tenant_id = $1 and ${OLDER} and ${condition} limit ${AT_A_TIME} ${lock}) returning 1`;

/** Each is repeated until it finds nothing. A run goes before its message, by which an erasure finds it. */
const SWEEPS = [
  `delete from outgoing where (source_id, position) in (
     select source_id, position from outgoing
     where tenant_id = $1 and kind <> 'reply' and ${OLDER} and status <> 'queued' limit ${AT_A_TIME}) returning 1`,
  `with gone as (delete from runs where ${some('runs', REPLIED)}, id),
     replies as (delete from outgoing where source_id in (select id from gone))
   select from gone`,
  `delete from messages where ${some('messages', `created_at < now() - interval '${DEDUPE_DAYS} days' and ${SETTLED} and not exists (select from runs where id = old.id)`)}`,
  `update messages set text = '', attachments = '[]', refers = null where ${some('messages', `(text <> '' or attachments <> '[]' or refers is not null) and ${SETTLED}`)}`,
  // It waits for no conversation, since turns lock theirs in another order.
  `update conversations set handoff_reason = null where ${some('conversations', OLD_HANDOFF, 'for no key update skip locked')}`,
  `delete from sessions where ${some('sessions', 'last_message_at < now() - make_interval(days => $2) and not exists (select from runs where session_id = old.id)')}`,
];

/** Deletes what is older than each tenant's `retention_days`. */
export async function applyRetention(
  database: Database,
  expiring: NonNullable<RunningFeature['expiring']>,
  signal: AbortSignal,
): Promise<void> {
  const ofFeatures = expiring.map(({ table, where = 'true', since = 'created_at' }) => {
    const expired = `${where} and ${older(since)}`;
    return `delete from ${table} old where ${expired} and ${some(table, expired)}`;
  });
  const tenants = await database.em().find(Tenant, { retentionDays: { $ne: null } });
  for (const { id, retentionDays } of tenants) {
    for (const sweep of [...SWEEPS, ...ofFeatures]) {
      let found = AT_A_TIME;
      while (found === AT_A_TIME && !signal.aborted)
        found = (await database.query(sweep, [id, retentionDays])).length;
    }
  }
  // A contact's count matters for its day only.
  await database.query('delete from token_usage where spender_id <> tenant_id and period < current_date - 2');
  await database.query("delete from jobs where failed_at < now() - interval '30 days'");
}
