import { HANDOFF_JOB, LOCK_ORDER } from '../../core/conversations/conversations.js';
import type { FollowUp } from '../../core/conversations/turn-hooks.js';
import { raiseSql } from '../../core/events/event-log.js';
import { callsIn, logCallsSql } from '../../core/providers/token-usage.js';
import type { FlowState } from '../../engine/flow/state.js';
import { countTokens, countToolRounds, type Step } from '../../engine/steps.js';
import type { Outcome } from '../../engine/turn-types.js';
import type { Database } from '../../platform/database.js';
import { RESCHEDULE } from '../../platform/jobs.js';
import type { WaitingMessage } from './load-work.js';
import { rowSet } from './row-set.js';

/** All that is stored of a turn when it ends. */
export interface FinishedTurn {
  conversationId: string;
  revision: number;
  message: WaitingMessage;
  /** The last message of its burst, and the text of them all. */
  throughSeq: number;
  input: string;
  /** How long a person has the conversation, if the outcome hands it off. With 0 it only joins the queue. */
  handoffMinutes: number;
  sessionId: string;
  version: number;
  outcome: Outcome;
  steps: Step[];
  /** Null leaves it as it is. */
  flow: FlowState | null;
  /** Jobs to schedule with the commit. */
  followUps: FollowUp[];
  /** A follow-up that has done nothing yet gives way to a message that came meanwhile. */
  onlyIfSilent: boolean;
  startedAt: Date;
  durationMs: number;
}

const turns = rowSet<FinishedTurn>({
  conversation_id: ['uuid', (turn) => turn.conversationId],
  revision: ['int', (turn) => turn.revision],
  message_id: ['uuid', (turn) => turn.message.id],
  seq: ['int', (turn) => turn.message.seq],
  contact_id: ['uuid', (turn) => turn.message.contactId],
  channel_id: ['uuid', (turn) => turn.message.channelId],
  accepted_at: ['timestamptz', (turn) => turn.message.acceptedAt],
  input_message: ['text', (turn) => turn.input],
  through_seq: ['int', (turn) => turn.throughSeq],
  handoff_minutes: ['int', (turn) => turn.outcome.handoff && turn.handoffMinutes],
  handoff_reason: ['text', (turn) => turn.outcome.handoff?.reason],
  session_id: ['uuid', (turn) => turn.sessionId],
  flows: ['jsonb', (turn) => (turn.flow ? { [turn.message.contactId]: turn.flow } : {})],
  follow_ups: ['jsonb', (turn) => turn.followUps],
  version: ['int', (turn) => turn.version],
  path: ['text', (turn) => turn.outcome.path],
  status: ['text', (turn) => turn.outcome.status],
  reason_code: ['text', (turn) => turn.outcome.reason?.code],
  reason: ['text', (turn) => turn.outcome.reason?.message],
  replies: ['jsonb', (turn) => turn.outcome.replies],
  steps: ['jsonb', (turn) => turn.steps],
  steps_used: ['int', (turn) => countToolRounds(turn.steps)],
  input_tokens: ['bigint', (turn) => countTokens(turn.steps).input],
  output_tokens: ['bigint', (turn) => countTokens(turn.steps).output],
  duration_ms: ['int', (turn) => turn.durationMs],
  started_at: ['timestamptz', (turn) => turn.startedAt.toISOString()],
});

// Everything hangs on `fenced`: a turn whose conversation has moved on writes nothing at all.
const everyTurn = (condition = ''): string => `
  with turn as (${turns.select}),
  locked as (select id from conversations where id = any($1) order by ${LOCK_ORDER} for no key update),
  fenced as (
    update conversations c set revision = c.revision + 1, session_id = turn.session_id,
      handoff_until = coalesce(now() + make_interval(mins => nullif(handoff_minutes, 0)), c.handoff_until),
      handoff_at = case when handoff_minutes is null then c.handoff_at else now() end,
      handoff_reason = case when handoff_minutes is null then c.handoff_reason else turn.handoff_reason end,
      handoff_operator = case when handoff_minutes is null then c.handoff_operator end
    from turn
    where c.id = turn.conversation_id and c.id = any($1) and c.revision = turn.revision
      and (select count(*) from locked) > 0 ${condition}
    returning turn.*, c.tenant_id, c.agent_id, c.audience, c.last_seq
  ),
  handled as (
    delete from inbox using fenced
    where inbox.conversation_id = any($1) and inbox.conversation_id = fenced.conversation_id
      and inbox.seq between fenced.seq and fenced.through_seq
    returning inbox.message_id as id, fenced.message_id as first_id
  ),
  session as (
    insert into sessions as old (id, tenant_id, agent_id, conversation_id, contact_id, turn_count, flows,
      last_message_at, created_at)
    select session_id, tenant_id, agent_id, conversation_id, contact_id, 1,
      jsonb_set(flows, array[contact_id::text, 'acceptedSeq'], to_jsonb(last_seq)), accepted_at, accepted_at from fenced
    on conflict (id) do update
      set turn_count = old.turn_count + 1, flows = old.flows || excluded.flows, last_message_at = greatest(old.last_message_at, excluded.last_message_at)
  ),
  run as (
    insert into runs (id, tenant_id, agent_id, version, session_id, seq, contact_id, audience, path, status, reason_code,
      reason, input_message, replies, steps, steps_used, input_tokens, output_tokens, duration_ms, created_at)
    select message_id, tenant_id, agent_id, version, session_id, seq, contact_id, audience, path, status, reason_code,
      reason, input_message, replies, steps, steps_used, input_tokens, output_tokens, duration_ms, started_at
    from fenced
  ),
  written as (
    insert into outgoing (source_id, position, tenant_id, conversation_id, seq, created_at, contact_id, channel_id, kind,
      reply, status)
    -- An API caller takes the replies with the response.
    select message_id, position - 1, tenant_id, conversation_id, through_seq, now(), contact_id, channel_id, 'reply',
      reply, case when channel_id is null then 'sent' else 'queued' end
    from fenced, jsonb_array_elements(replies) with ordinality as each_reply(reply, position)
    returning conversation_id, tenant_id, source_id, position, status
  ),
  queued as (
    insert into outbox (conversation_id, tenant_id, source_id, position)
    select conversation_id, tenant_id, source_id, position from written where status = 'queued'
  )`;

const EVERY_TURN = everyTurn();

/** PostgreSQL sets up each part of a statement whether or not a row reaches it, so these are there only when needed. */
const SOME_TURNS: { needed(turn: FinishedTurn): boolean; part: string }[] = [
  {
    needed: ({ throughSeq, message }) => throughSeq > message.seq,
    part: `merged as (
        update messages set merged_into = first_id from handled where messages.id = handled.id and handled.id <> first_id
      )`,
  },
  {
    needed: ({ outcome }) => outcome.handoff !== undefined,
    part: raiseSql(
      'event',
      `select tenant_id, 'handoff.requested' as type, contact_id,
         jsonb_build_object('conversation_id', conversation_id, 'agent_id', agent_id, 'reason', handoff_reason) as data
       from fenced where handoff_minutes is not null and audience = 'customer'`,
    ),
  },
  {
    needed: ({ outcome }) => outcome.handoff !== undefined,
    part: `watched as (
        insert into jobs (kind, key, tenant_id, run_at)
        select '${HANDOFF_JOB}', conversation_id, tenant_id, now() + make_interval(mins => handoff_minutes)
        from fenced where handoff_minutes > 0 ${RESCHEDULE}
      ),
      requested as (
        insert into handoff_requests as old (tenant_id, agent_id, conversation_id)
        select tenant_id, agent_id, conversation_id from fenced where handoff_minutes is not null and audience = 'customer'
        on conflict (conversation_id) where dealt_at is null do update set asked = true
      )`,
  },
  {
    needed: ({ followUps }) => followUps.length > 0,
    part: `job as (
        insert into jobs (kind, key, tenant_id, run_at)
        select kind, key, tenant_id, now() + "delayMs" * interval '1 ms'
        from fenced, jsonb_to_recordset(follow_ups) as follow_up(kind text, key text, "delayMs" int)
        ${RESCHEDULE}
      )`,
  },
  {
    needed: ({ steps }) => callsIn(steps).length > 0,
    part: `logged as (${logCallsSql(
      `select tenant_id, agent_id, case when audience = 'trial' then 'test' else 'chat' end as purpose, call
       from fenced, jsonb_array_elements(steps) call where call ->> 'type' = 'model'`,
    )})`,
  },
  {
    needed: ({ steps }) => Object.values(countTokens(steps)).some((tokens) => tokens > 0),
    part: `spent as (
        insert into token_usage as old (spender_id, period, tenant_id, tokens)
        select spender_id, period, tenant_id, sum(input_tokens + output_tokens)
        from fenced, lateral (values
          (tenant_id, date_trunc('month', now() at time zone 'UTC')::date),
          (contact_id, (now() at time zone 'UTC')::date)) as spender(spender_id, period)
        where input_tokens + output_tokens > 0
        group by 1, 2, 3 order by 1, 2
        on conflict (spender_id, period) do update set tokens = old.tokens + excluded.tokens
      )`,
  },
];

/**
 * Stores the turns' sessions, runs and replies. Gives each conversation's latest sequence number, or null if its turn
 * was fenced out.
 */
export async function commit(database: Database, finished: FinishedTurn[]): Promise<(number | null)[]> {
  const parts = SOME_TURNS.filter(({ needed }) => finished.some(needed)).map(({ part }) => part);
  const values: unknown[] = turns.values(finished);
  let first = EVERY_TURN;
  if (finished.some(({ onlyIfSilent }) => onlyIfSilent)) {
    values.push(finished.map(({ onlyIfSilent }) => onlyIfSilent));
    first = everyTurn(`and (c.last_seq = turn.seq or not ($${values.length}::boolean[])[ordinal])`);
  }
  const text = `${[first, ...parts].join(',\n')} select ordinal::int, last_seq from fenced`;
  const rows = await database.prepared<{ ordinal: number; last_seq: number }>(text, values);
  const lastSeqs = new Map(rows.map(({ ordinal, last_seq }) => [ordinal - 1, last_seq]));
  return finished.map((_, index) => lastSeqs.get(index) ?? null);
}
