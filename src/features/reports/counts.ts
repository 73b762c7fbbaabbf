import type { Database } from '../../platform/database.js';
import type { Calls } from './cost.js';

// Each statement takes the tenants as $1, an agent or null as $2, and the period as $3 and $4. Those with `rollup`
// give a row for each tenant, and one with no tenant for all of them together.
const within = (row: string, time = 'created_at'): string =>
  `${row}.tenant_id = any($1) and ${row}.${time} >= $3 and ${row}.${time} < $4`;
const OF_AGENT = '($2::uuid is null or c.agent_id = $2)';

const CONVERSATIONS = `
  with written as (select conversation_id as id, count(*) as messages from messages m where ${within('m')} group by 1),
    helped as (
      select conversation_id as id from handoff_requests
      where tenant_id = any($1) and created_at < $4 and (dealt_at is null or dealt_at >= $3)
      union select conversation_id from outgoing o where ${within('o')} and kind <> 'reply' and kind = 'operator'
      union select conversation_id from runs r join sessions s on s.id = r.session_id where ${within('r')} and path = 'human')
  select c.tenant_id as "tenantId", count(*)::int as conversations, coalesce(sum(messages), 0)::int as messages,
    count(*) filter (where helped.id is null)::int as "withoutPerson"
  from written join conversations c on c.id = written.id left join helped on helped.id = written.id
  where audience = 'customer' and ${OF_AGENT} group by rollup (c.tenant_id)`;

const waited = (share: number): string =>
  `round(percentile_cont(${share}) within group (order by date_part('epoch', replied_at - created_at)))::int`;
const HANDOFFS = `
  select tenant_id as "tenantId", count(*)::int as handoffs, count(replied_at)::int as "handoffsAnswered",
    ${waited(0.5)} as "firstReplySeconds", ${waited(0.9)} as "slowFirstReplySeconds"
  from handoff_requests c where ${within('c')} and asked and ${OF_AGENT} group by rollup (tenant_id)`;

const bookings = (condition: string): string => `count(distinct b.id) filter (where ${condition})::int`;
const BOOKINGS = `
  select b.tenant_id as "tenantId", ${bookings("action = 'created'")} as "bookingsMade",
    ${bookings("action = 'created' and coalesce(party = 'customer', c.id is not null)")} as "bookingsMadeInChat",
    ${bookings("action = 'moved'")} as "bookingsMoved", ${bookings("action = 'cancelled'")} as "bookingsCancelled",
    ${bookings("action = 'no_show'")} as "bookingsMissed", ${bookings("action = 'attended'")} as "bookingsAttended"
  from (
    select booking_id, action, party from booking_changes h where ${within('h')}
    union all select id, attendance, null from bookings
    where ${within('bookings', 'starts_at')} and status = 'confirmed' and attendance in ('no_show', 'attended')) happened
    join bookings b on b.id = booking_id left join conversations c on c.id = b.conversation_id
  where audience is distinct from 'trial' and ${OF_AGENT} group by rollup (b.tenant_id)`;

const CALLS = `
  select tenant_id as "tenantId", purpose, provider, model, sum(input_tokens)::float8 as "inputTokens",
    sum(output_tokens)::float8 as "outputTokens", count(*) filter (where input_tokens + output_tokens = 0)::int as uncounted
  from model_calls c where ${within('c')} and ${OF_AGENT} group by 1, 2, 3, 4 order by 2, 3, 4`;

const NOTHING = {
  conversations: 0,
  messages: 0,
  withoutPerson: 0,
  handoffs: 0,
  handoffsAnswered: 0,
  bookingsMade: 0,
  bookingsMadeInChat: 0,
  bookingsMoved: 0,
  bookingsCancelled: 0,
  bookingsMissed: 0,
  bookingsAttended: 0,
};
export type Counts = typeof NOTHING & Record<'firstReplySeconds' | 'slowFirstReplySeconds', number | null>;

export interface Scope {
  tenantIds: string[];
  agentId: string | null;
  from: Date;
  to: Date;
}

/** Counts what happened. `of` gives one tenant's counts, or with null those of all together. */
export async function count(
  database: Database,
  { tenantIds, agentId, from, to }: Scope,
): Promise<{ of(tenantId: string | null): Counts; calls: (Calls & { tenantId: string })[] }> {
  const values = [tenantIds, agentId, from, to];
  const found = new Map<string | null, Partial<Counts>>();
  for (const sql of [CONVERSATIONS, HANDOFFS, BOOKINGS]) {
    const rows = await database.query<Partial<Counts> & { tenantId: string | null }>(sql, values);
    for (const { tenantId, ...counts } of rows) found.set(tenantId, { ...found.get(tenantId), ...counts });
  }
  return {
    of: (tenantId) => ({
      ...NOTHING,
      firstReplySeconds: null,
      slowFirstReplySeconds: null,
      ...found.get(tenantId),
    }),
    calls: await database.query(CALLS, values),
  };
}
