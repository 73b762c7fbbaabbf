import { ENTRY_ID, type OutgoingKey, reviewWaitSql } from '../../core/conversations/outgoing.js';
import { raiseSql } from '../../core/events/event-log.js';
import type { Database } from '../../platform/database.js';
import type { Cause } from '../../sdk/channel.js';
import type { Reply } from '../../sdk/message.js';
import { storableJson, storableText } from '../../sdk/storable.js';
import { rowSet } from './row-set.js';

/** How long a reply is retried, with later ones waiting behind it, before it fails visibly. */
const GIVE_UP_AFTER = '1 hour';

/** One round of sending a message. A mark counts for no other, so it cannot undo an admin's retry. */
export interface ReplyKey extends OutgoingKey {
  conversationId: string;
  round: number;
}

export interface SentReply {
  key: ReplyKey;
  /** Of its last part. */
  serviceId?: string;
  /** What the customer saw, when a template went in its place. */
  shown?: Pick<Reply, 'text' | 'buttons'>;
}

const sent = rowSet<SentReply>({
  conversation_id: ['uuid', ({ key }) => key.conversationId],
  source_id: ['uuid', ({ key }) => key.sourceId],
  position: ['int', ({ key }) => key.position],
  round: ['int', ({ key }) => key.round],
  service_id: ['text', ({ serviceId }) => serviceId && storableText(serviceId)],
  shown: ['text', ({ shown }) => shown && JSON.stringify(storableJson(shown))],
});

// The service's report can come before this mark: a failure stands, and a receipt has waited in `early_receipts`.
// No index holds a column that changes here, so the update writes to none. The two `any`, and `is true`, make one pass
// over just these rows the only plan: one that is made while the tables are small would otherwise read them whole.
const MARK_SENT = `
  with marked as (
    update outgoing o set sent_whole = true, early_receipts = null, shown = coalesce(sent.shown::jsonb, o.shown),
      service_ids = case when service_id is null then service_ids else service_ids || service_id end,
      status = case when status = 'queued' then coalesce(early_receipts ->> service_id, 'sent') else status end,
      last_error = case when status = 'failed' then last_error end
    from (${sent.select}) sent
    where o.source_id = any($2) and (o.source_id, o.position) = (sent.source_id, sent.position) and o.round = sent.round
    returning o.source_id, o.position
  )
  delete from outbox where conversation_id = any($1) and ((source_id, position) in (select * from marked)) is true`;

const ONE_ROUND = `(source_id, position, round) = ($1, $2, $3)`;

/** What an operator says names no contact, and its event must still go when they are erased. */
const OWNER_OF_CHAT = `(
  select i.contact_id from conversations c
    join identities i on (i.tenant_id, i.external_type, i.sender) = (c.tenant_id, c.external_type, c.external_ref)
  where c.id = failed.conversation_id)`;

/**
 * Ends a statement whose part `changed` returns whole rows of `outgoing`. Those that have failed leave the queue and
 * raise their event, and the statement gives each row's status.
 */
export const AFTER_FAILURE = `
  failed as (select * from changed where status = 'failed'),
  dequeued as (
    delete from outbox where (conversation_id, source_id, position) in (select conversation_id, source_id, position from failed)),
  ${reviewWaitSql('failed')},
  ${raiseSql(
    'event',
    `select tenant_id, 'message.failed' as type, coalesce(contact_id, ${OWNER_OF_CHAT}) as contact_id,
       jsonb_build_object('id', ${ENTRY_ID},
       'conversation_id', conversation_id, 'agent_id', (select agent_id from conversations where id = conversation_id),
       'channel_id', channel_id, 'author', author, 'text', coalesce(shown, reply) -> 'text', 'about', about,
       'reason', last_error) as data
     from failed`,
  )}
  select status from changed`;

const MARK_UNSENT = `
  with changed as (
    update outgoing set attempts = attempts + 1, last_error = $4, last_problem = $6,
      (status, unresolved) = (
        select case when for_good then 'failed' else 'queued' end, for_good and not bulk from (
          select $5::float8 is null or (attempts > 0 and queued_at + interval '${GIVE_UP_AFTER}' < now()) as for_good) verdict)
    from (select queued_at from outbox where (conversation_id, source_id, position) = ($7, $1, $2)) queue
    where ${ONE_ROUND} and status = 'queued' returning outgoing.*
  ),
  postponed as (
    update outbox set next_attempt_at = now() + least($5 * interval '1 ms', interval '${GIVE_UP_AFTER}')
    where (conversation_id, source_id, position) = ($7, $1, $2) and exists (select from changed where status = 'queued')
  ),
  ${AFTER_FAILURE}`;

export async function markSent(database: Database, replies: SentReply[]): Promise<undefined[]> {
  await database.prepared(MARK_SENT, sent.values(replies));
  return replies.map(() => undefined);
}

/**
 * Notes how many parts of a long reply have left, so that it goes on from the next after a failure or a crash. False
 * when the rest must not follow, because the reply has failed or been withdrawn meanwhile.
 */
export async function markPartsSent(
  database: Database,
  { key, serviceId }: SentReply,
  partsSent: number,
): Promise<boolean> {
  const rows = await database.query(
    `update outgoing set parts_sent = greatest(parts_sent, $4), service_ids = array_remove(service_ids || $5::text, null)
     where ${ONE_ROUND} and status = 'queued' returning 1`,
    [key.sourceId, key.position, key.round, partsSent, serviceId && storableText(serviceId)],
  );
  return rows.length > 0;
}

/**
 * Notes a failed send, and returns whether the reply has now failed for good. `retryInMs` is null when trying again
 * cannot help.
 */
export async function markUnsent(
  database: Database,
  key: ReplyKey,
  cause: Cause,
  retryInMs: number | null,
): Promise<boolean> {
  const [row] = await database.query<{ status: string }>(MARK_UNSENT, [
    key.sourceId,
    key.position,
    key.round,
    storableText(cause.reason),
    retryInMs,
    cause.problem && JSON.stringify(storableJson(cause.problem)),
    key.conversationId,
  ]);
  return row?.status !== 'queued';
}
