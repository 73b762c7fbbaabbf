import type { Origin } from '../../core/channels/origin.js';
import { keyOfDelivery } from '../../core/conversations/outgoing.js';
import type { Database } from '../../platform/database.js';
import type { Receipt } from '../../sdk/channel.js';
import { AFTER_FAILURE } from './mark-replies.js';

// What a service says of a message after it has taken it. Reports repeat, and come in any order.

/** A receipt that does not name its message is looked for among this many of its chat's latest. */
const REACH = 1000;

// Any message but a turn's reply is alone under its id, so its position is not compared: an earlier release numbered
// it otherwise, and did not note its channel.
const NAMED = `tenant_id = $1 and source_id = $5 and (position = $6 or kind <> 'reply')
  and (channel_id = $2 or channel_id is null and kind <> 'reply')`;
const OF_THIS_AGENT = 'conversations c where c.agent_id = $3 and c.external_type = $4';

// It starts again from its first part, since the report does not say which part was lost. A message of one part
// that has arrived has not failed, whatever is said of another of the customer's devices.
const FAILED = `
  with changed as (
    update outgoing set status = 'failed', unresolved = not bulk, channel_id = $2, parts_sent = 0, attempts = attempts + 1,
      last_error = $7, last_problem = null, listed_at = now()
    where ${NAMED} and exists (select from ${OF_THIS_AGENT} and c.id = conversation_id)
      and (status in ('queued', 'sent') or status <> 'failed' and cardinality(service_ids) > 1)
    returning *
  ),
  restarted as (update outgoing set parts_sent = 0 where ${NAMED} and status = 'failed'),
  ${AFTER_FAILURE}`;

// A message has arrived when its last part has. Until it is marked as sent, that part's id is not known.
const RECEIVED = `
  with unnamed as (
    select source_id, position from (
      select source_id, position, service_ids from outgoing
      where $5::uuid is null and channel_id = $2
        and conversation_id = (select id from ${OF_THIS_AGENT} and external_ref = $7 and audience = 'customer')
      order by seq desc, created_at desc limit ${REACH}) recent
    where $8 = any(service_ids) limit 1
  ),
  target as (select source_id, position from outgoing where ${NAMED} union all select * from unnamed)
  update outgoing o set
    early_receipts = case when status = 'queued' then coalesce(early_receipts, '{}')
      || jsonb_build_object($8::text, case when early_receipts ->> $8 = 'read' then 'read' else $9::text end) end,
    status = case when status = 'queued' then status else $9 end,
    last_error = case when status = 'queued' then last_error end,
    unresolved = false
  from target
  where (o.source_id, o.position) = (target.source_id, target.position) and status not in ('read', $9) and case status
    when 'queued' then true
    when 'failed' then sent_whole and service_ids = array[$8]
    else coalesce(service_ids[cardinality(service_ids)], $8) = $8 end`;

function valuesOf({ tenantId, channelId, agentId, externalType }: Origin, deliveryId = ''): unknown[] {
  const key = keyOfDelivery(deliveryId);
  return [tenantId, channelId, agentId, externalType, key?.sourceId, key?.position];
}

/** Marks a message that had left as failed. */
export async function markFailed(
  database: Database,
  origin: Origin,
  deliveryId: string,
  reason: string,
): Promise<void> {
  await database.query(FAILED, [...valuesOf(origin, deliveryId), reason]);
}

/** Moves a message on to delivered or read. */
export async function markReceived(database: Database, origin: Origin, receipt: Receipt): Promise<void> {
  const { deliveryId, chat, serviceId, status } = receipt;
  await database.query(RECEIVED, [...valuesOf(origin, deliveryId), chat, serviceId, status]);
}
