import { searchFor } from '../../core/contacts/contacts.js';
import type { DeliveryStatus } from '../../core/conversations/outgoing.js';
import type { Database } from '../../platform/database.js';
import { type Page, type PageRequest, pageOf, readPageRequest } from '../../platform/page.js';
import type { Problem } from '../../sdk/problem.js';
import { cutText, storableText } from '../../sdk/storable.js';
import type { Broadcast } from './entities.js';
import { CANCELLED } from './last-check.js';

// What became of each recipient is read from their message and their conversation, so no turn or receipt pays for it.

/** A customer's next message counts as an answer if it comes within this time. */
const ANSWERED_WITHIN = '3 days';

export type RecipientStatus = Exclude<DeliveryStatus, 'queued'> | 'pending' | 'skipped';

export interface Recipient {
  id: string;
  broadcastId: string;
  contactId: string;
  conversationId: string | null;
  status: RecipientStatus;
  /** Why it waits, was skipped or failed. */
  problem: Problem | null;
  answered: boolean;
  optedOut: boolean;
}

/** Each of `sent`, `delivered` and `read` includes those after it. */
export type Results = Record<'recipients' | RecipientStatus | 'answered' | 'optedOut', number>;

/** The filters of a broadcast's list of recipients, and the figures of its results. */
export const OUTCOME_NAMES = [
  'pending',
  'sent',
  'delivered',
  'read',
  'answered',
  'opted_out',
  'failed',
  'skipped',
] as const;
export type Outcome = (typeof OUTCOME_NAMES)[number];

const OUTCOMES: Record<Outcome, string> = {
  pending: `status = 'pending'`,
  sent: `status in ('sent', 'delivered', 'read')`,
  delivered: `status in ('delivered', 'read')`,
  read: `status = 'read'`,
  answered: 'answered',
  opted_out: '"optedOut"',
  failed: `status = 'failed'`,
  skipped: `status = 'skipped'`,
};

const rowsSql = (where: string): string => `(
  select r.id, broadcast_id as "broadcastId", r.contact_id as "contactId", o.conversation_id as "conversationId",
    case when o.status <> 'queued' then o.status when stage = 'left' and o.status is null then 'sent'
      when stage = 'skipped' or dropped then 'skipped' else 'pending' end as status,
    case when o.status = 'failed' then coalesce(last_problem, jsonb_build_object('code', 'unspecified', 'params', '{}'::jsonb, 'message', last_error))
      when dropped then $3::jsonb when stage in ('pending', 'skipped') then problem end as problem,
    coalesce(o.status not in ('queued', 'failed') and (
      select id is distinct from opted_out_by and created_at < o.created_at + interval '${ANSWERED_WITHIN}'
      from messages where (conversation_id, seq) = (o.conversation_id, o.seq + 1)), false) as answered,
    opted_out_by is not null as "optedOut"
  from broadcast_recipients r join broadcasts b on b.id = broadcast_id
    left join lateral (select * from outgoing where (source_id, position) = (r.id, 0) offset 0) o on true,
    lateral (select stage = 'pending' and b.status = 'cancelled' as dropped) cancelled
  where r.tenant_id = $1 and ${where}) recipient`;

const OF_BROADCAST = rowsSql('broadcast_id = $2');
const valuesOf = (tenantId: string, id: string): unknown[] => [tenantId, id, JSON.stringify(CANCELLED)];

export async function resultsOf(database: Database, { tenantId, id }: Broadcast): Promise<Results> {
  const figures = Object.entries(OUTCOMES).map(
    ([name, condition]) => `count(*) filter (where ${condition})::int as "${name.replace('_out', 'Out')}"`,
  );
  const [results] = await database.query<Results>(
    `select count(*)::int as recipients, ${figures} from (select status, answered, "optedOut" from ${OF_BROADCAST} offset 0) counted`,
    valuesOf(tenantId, id),
  );
  if (!results) throw new Error('An aggregate gave no row');
  return results;
}

export interface RecipientFilter {
  outcome?: Outcome | null;
  /** As in the list of contacts. */
  search?: string | null;
}

export async function recipientsOf(
  database: Database,
  { tenantId, id, createdAt }: Broadcast,
  { outcome, search }: RecipientFilter,
  request: PageRequest,
): Promise<Page<Recipient>> {
  const page = readPageRequest(request);
  const words = cutText(storableText(search ?? ''), 200).trim();
  const found = words ? await searchFor(database.em(), tenantId, words) : undefined;
  const from = `from ${OF_BROADCAST} where ${outcome ? OUTCOMES[outcome] : 'true'} and ($4::uuid[] is null
    or "contactId" = any($4) or "contactId" in (select id from contacts where tenant_id = $1 and terms @@ $5::tsquery))`;
  const values = [...valuesOf(tenantId, id), found?.ids, found?.query];
  const rows = await database.query<Recipient>(
    `select * ${from} and ($6::uuid is null or id > $6) order by id limit ${page.size + 1}`,
    [...values, page.after?.[1]],
  );
  return pageOf(rows, page, {
    timeOf: () => createdAt,
    count: async () =>
      (await database.query<{ total: number }>(`select count(*)::int as total ${from}`, values))[0]?.total ??
      0,
  });
}

/** A contact's rows in all broadcasts, oldest first. */
export function broadcastsTo(
  database: Database,
  tenantId: string,
  contactId: string,
): Promise<(Recipient & { name: string })[]> {
  return database.query(
    `select recipient.*, name from ${rowsSql('r.contact_id = $2')} join broadcasts on broadcasts.id = "broadcastId"
     order by broadcasts.created_at`,
    valuesOf(tenantId, contactId),
  );
}
