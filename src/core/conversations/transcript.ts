import type { About } from '../../engine/references.js';
import type { Database } from '../../platform/database.js';
import { storedProblem } from '../../platform/stored-problem.js';
import type { Attachment, Location, Referral, Reply } from '../../sdk/message.js';
import type { Problem } from '../../sdk/problem.js';
import { type DeliveryStatus, ENTRY_ID, keyOfEntry, type OutgoingKind } from './outgoing.js';
import { type Referred, referredSql } from './referred.js';

/** One message of a conversation as `saidSql` gives it, from either side. */
export interface Said {
  id: string;
  kind: 'customer' | OutgoingKind;
  /** A customer's message's own id, which its run and that run's replies have too. */
  sourceId: string;
  /** The number of the customer's message that it is, answers, or follows. */
  seq: number;
  /** A customer's has only a text. */
  content: Reply;
  attachments: Attachment[];
  author: string | null;
  /** Who wrote a customer's. */
  contactId: string | null;
  about: About | null;
  referred: Referred | null;
  dedupeKey: string | null;
  serviceId: string | null;
  delivery: {
    status: DeliveryStatus;
    reason: string | null;
    problem: Problem | null;
    unresolved: boolean;
  } | null;
  createdAt: string;
}

/**
 * The one query that reads messages: the newest `limit` for which `where` holds, newest first. `where` is SQL about
 * `conversation_id`, `seq` and `created_at`. Each side gives its own newest, so the newest of all are among them.
 * `customersWhere` and `ownWhere` are further conditions on each side.
 */
export function saidSql(where: string, limit: string, customersWhere = 'true', ownWhere = 'true'): string {
  return `
    select id, kind, "sourceId", seq, content, attachments, author, about, referred, "dedupeKey", "serviceId", delivery,
      "contactId", to_json(created_at) as "createdAt"
    from (
      (select id::text, 'customer' as kind, id as "sourceId", seq, -1 as position, created_at,
         -- A voice note's words are known only to its run.
         jsonb_build_object('buttons', '[]'::jsonb, 'text',
           coalesce(nullif(text, ''), (select input_message from runs where id = m.id), '')) as content,
         attachments, null as author, null::jsonb as about, ${referredSql('m')} as referred,
         dedupe_key as "dedupeKey", service_id as "serviceId", null::json as delivery, contact_id as "contactId"
       from messages m where ${where} and (${customersWhere}) order by seq desc limit ${limit})
      union all
      (select ${ENTRY_ID}, kind, source_id, seq, position, created_at, coalesce(shown, reply), '[]', author, about, null,
         null, service_ids[cardinality(service_ids)],
         json_build_object('status', status, 'reason', last_error, 'problem', last_problem, 'unresolved', unresolved), null
       from outgoing where ${where} and (${ownWhere}) order by seq desc, created_at desc limit ${limit})
    ) said
    order by created_at desc, seq desc, kind in ('customer', 'reply'), position desc`;
}

export interface TranscriptEntry {
  /** The same however often it is read. */
  id: string;
  from: 'customer' | 'agent' | 'operator';
  text: string;
  buttons: string[];
  attachments: Attachment['kind'][];
  /** The names of the customer's attachments that have one. */
  fileNames: string[];
  /** The ids of its files, from either side. */
  files: string[];
  location: Location | null;
  /** An operator's name. */
  author: string | null;
  /** Who wrote a customer's. */
  contactId: string | null;
  /** The customer's message's key, as its channel gave it. */
  dedupeKey: string | null;
  /** The service's id. Of a message that went in parts, the last part's. */
  serviceId: string | null;
  /** Null for a customer's. `dismissed` is a failed one that somebody took off the list. */
  delivery: {
    status: DeliveryStatus;
    reason: string | null;
    problem: Problem | null;
    dismissed: boolean;
  } | null;
  about: About | null;
  /** The message that it quotes, or whose button it pressed. */
  quoted: EarlierEntry | null;
  /** The message whose new text it is. */
  edits: EarlierEntry | null;
  referral: Referral | null;
  createdAt: Date;
}

/** An earlier message that an entry refers to. It has no id if Turno does not have it. */
export interface EarlierEntry {
  id: string | null;
  text: string;
}

function entryOf(said: Said): TranscriptEntry {
  const { id, kind, content, attachments, author, about, referred, dedupeKey, serviceId, delivery } = said;
  const { quoted, edited, referral, label } = referred ?? {};
  const problem = storedProblem(delivery?.reason, delivery?.problem);
  return {
    id,
    from: kind === 'customer' ? 'customer' : author === null ? 'agent' : 'operator',
    // A press is taken as its button's label, whatever text came with it.
    text: label ?? content.text,
    buttons: content.buttons,
    attachments: attachments.map((attachment) => attachment.kind),
    fileNames: attachments.flatMap(({ name }) => name ?? []),
    files: content.files ?? attachments.flatMap(({ file }) => file ?? []),
    location: content.location ?? null,
    author,
    contactId: said.contactId,
    dedupeKey,
    serviceId,
    delivery: delivery && {
      status: delivery.status,
      reason: delivery.reason,
      problem,
      dismissed: delivery.status === 'failed' && !delivery.unresolved,
    },
    about,
    quoted: quoted ? { id: quoted.id, text: quoted.text } : null,
    edits: edited ? { id: edited.id, text: edited.text } : null,
    referral: referral ?? null,
    createdAt: new Date(said.createdAt),
  };
}

/** Retention empties a customer's message some days before it deletes it. */
function saysSomething({ kind, content, attachments, referred }: Said): boolean {
  return kind !== 'customer' || content.text !== '' || attachments.length > 0 || referred !== null;
}

const TRANSCRIPT = `${saidSql('tenant_id = $1 and conversation_id = $2 and created_at <= $4', '$3')} limit $3`;

/** The last things said in a conversation, across its sessions, oldest first. */
export async function readTranscript(
  database: Database,
  conversation: { tenantId: string; id: string },
  window: { last: number; until?: Date | null },
): Promise<TranscriptEntry[]> {
  const values = [conversation.tenantId, conversation.id, window.last, window.until ?? 'infinity'];
  return (await database.query<Said>(TRANSCRIPT, values)).filter(saysSomething).map(entryOf).reverse();
}

const LAST_ENTRIES = `select wanted.conversation, last.* from unnest($2::uuid[]) wanted(conversation),
  lateral (
    select * from (${saidSql('conversation_id = conversation and tenant_id is not distinct from $1', '1')}) latest
    where kind <> 'reply' limit 1) last`;

/** The last thing said in each of these conversations, apart from a turn's replies, by the conversation's id. */
export async function readLastEntries(
  database: Database,
  tenantId: string,
  ids: readonly string[],
): Promise<Map<string, TranscriptEntry>> {
  const rows = await database.query<Said & { conversation: string }>(LAST_ENTRIES, [tenantId, ids]);
  return new Map(rows.filter(saysSomething).map((said) => [said.conversation, entryOf(said)]));
}

const ONE_OUTGOING = saidSql(
  `(conversation_id, seq, created_at) = (
    select conversation_id, seq, created_at from outgoing where tenant_id = $1 and (source_id, position) = ($2, $3))`,
  'all',
);

/** One outgoing message, by its entry's id. */
export async function readEntry(
  database: Database,
  tenantId: string,
  id: string,
): Promise<TranscriptEntry | undefined> {
  const key = keyOfEntry(id);
  const rows = key ? await database.query<Said>(ONE_OUTGOING, [tenantId, key.sourceId, key.position]) : [];
  return rows.filter((said) => said.id === id && said.kind !== 'customer').map(entryOf)[0];
}
