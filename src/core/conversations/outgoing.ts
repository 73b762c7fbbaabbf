import type { EntityManager } from '@mikro-orm/postgresql';
import { validate as isUuid, v7 as uuid } from 'uuid';
import type { About } from '../../engine/references.js';
import type { Database } from '../../platform/database.js';
import { RESCHEDULE } from '../../platform/jobs.js';
import type { Reply } from '../../sdk/message.js';

// Every message to a customer is a row of `outgoing`, from the moment that it is written. While its status is
// `queued` it also has a row in `outbox`. A statement that changes both locks the one in `outgoing` first.

export const DELIVERY_STATUSES = ['queued', 'sent', 'delivered', 'read', 'failed'] as const;
/** How far a message has come. It only moves on, until a failed one is queued again. */
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/**
 * A turn's `reply`; what an `operator` said, having taken the conversation over; or a `notice`, which starts
 * something by itself, and so closes any question that was open.
 */
export type OutgoingKind = 'reply' | 'operator' | 'notice';

/** Names an outgoing message: a reply by its run and its place among that run's, any other by its own id and 0. */
export interface OutgoingKey {
  sourceId: string;
  position: number;
}

/** The id by which a channel knows a message. Buttons carry it, so its form never changes. */
export function deliveryIdOf({ sourceId, position }: OutgoingKey): string {
  return `${sourceId}:${position}`;
}

/** Null for a text that `deliveryIdOf` did not make. */
export function keyOfDelivery(deliveryId: string): OutgoingKey | null {
  const [, sourceId = '', position] = /^(.{36}):(\d{1,9})$/.exec(deliveryId) ?? [];
  return isUuid(sourceId) ? { sourceId, position: Number(position) } : null;
}

/** SQL for the id by which the API knows a row of `outgoing`. It counts a run's replies from 1. */
export const ENTRY_ID = `source_id || case when kind = 'reply' then ':' || position + 1 else '' end`;

/** The way back from `ENTRY_ID`. */
export function keyOfEntry(id: string): OutgoingKey | null {
  const key = keyOfDelivery(isUuid(id) ? `${id}:1` : id);
  return key && { sourceId: key.sourceId, position: key.position - 1 };
}

/** A message that is no turn's reply. */
export interface NewOutgoing {
  id?: string;
  tenantId: string;
  conversationId: string;
  channelId: string;
  kind: Exclude<OutgoingKind, 'reply'>;
  /** Who it is for, so that it goes when they are erased. */
  contactId?: string | null;
  /** The person who wrote it, if one did. */
  author?: string;
  reply: Reply;
  /** What the customer will see, where that is not the reply's own text. */
  shown?: Pick<Reply, 'text' | 'buttons'>;
  about?: About;
  /** For one that has left already, from the business's own phone. */
  sentAs?: string[];
}

// The conversation's row is locked as it is when a message is numbered. So `seq`, the number of the customer's latest
// message, tells every turn on which side of this one it stands.
const ADD = `
  with conversation as (update conversations set active_at = now() where tenant_id = $2 and id = $3 returning last_seq),
  added as (
    insert into outgoing (source_id, position, tenant_id, conversation_id, seq, channel_id, kind, contact_id, author,
      reply, shown, about, service_ids, status)
    select $1, 0, $2, $3, last_seq, $4, $5, $6, $7, $8, $9, $10, coalesce($11::text[], '{}'),
      case when $11 is null then 'queued' else 'sent' end
    from conversation on conflict do nothing returning status
  ),
  queued as (
    insert into outbox (conversation_id, tenant_id, source_id, position)
    select $3, $2, $1, 0 from added where status = 'queued'
  )
  select from added`;

/**
 * Stores a message behind those that wait, in the caller's transaction. It does not disturb a running turn. False
 * when the conversation is gone, or the id is taken.
 */
export async function addOutgoing(
  database: Database,
  em: EntityManager,
  message: NewOutgoing,
): Promise<boolean> {
  const { id = uuid(), tenantId, conversationId, channelId, kind, contactId, author, sentAs } = message;
  const json = [message.reply, message.shown, message.about].map((value) => JSON.stringify(value));
  const values = [id, tenantId, conversationId, channelId, kind, contactId, author, ...json, sentAs];
  return (await database.query(ADD, values, em)).length > 0;
}

/** The job that settles whether a customer waits, after a person's reply has failed or been queued again. */
export const STAFF_REPLY_JOB = 'staff_reply';

/** A part of a `with` statement that schedules that job for `rows`, a part that returns rows of `outgoing`. */
export function reviewWaitSql(rows: string): string {
  return `reviewed as (
    insert into jobs (kind, key, tenant_id, run_at)
    select distinct '${STAFF_REPLY_JOB}', conversation_id, tenant_id, now() from ${rows} where kind = 'operator' ${RESCHEDULE})`;
}

/** Parts of a `with` statement that delete the rows of `outgoing` for which `where` holds, as `gone_outgoing`. */
export function deleteOutgoingSql(where: string): string {
  return `gone_outgoing as (delete from outgoing where ${where} returning conversation_id, source_id, position),
    gone_outbox as (delete from outbox where (conversation_id, source_id, position) in (select * from gone_outgoing))`;
}
