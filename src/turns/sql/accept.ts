import { v7 as uuid } from 'uuid';
import { contactCreatedSql } from '../../core/contacts/store.js';
import { LOCK_ORDER } from '../../core/conversations/conversations.js';
import type { Audience } from '../../core/conversations/entities.js';
import type { Refers } from '../../core/conversations/referred.js';
import { raiseSql } from '../../core/events/event-log.js';
import { attachFilesSql } from '../../core/files/attachments.js';
import type { Database } from '../../platform/database.js';
import { isUniqueViolation } from '../../platform/database-errors.js';
import type { ExternalType, InboundMessage } from '../../sdk/message.js';
import { rowSet } from './row-set.js';

/** How many of a conversation's messages may wait for their turns. */
export const MAX_BACKLOG = 1000;

/** A customer's message, with the tenant, agent and channel that it is for. */
export interface Incoming extends Omit<InboundMessage, 'dedupeKey' | keyof Refers> {
  refers?: Refers;
  tenantId: string;
  agentId: string;
  /** Null for the API, whose caller takes the replies with the response. */
  channelId: string | null;
  externalType: ExternalType;
  audience: Audience;
  dedupeKey: string | null;
  /** The version that must answer, in place of the published one. */
  version: number | null;
  /** How many messages its contact may send in a minute. Null is any number. */
  perMinute: number | null;
}

/** An incoming message that has been cut and cleaned, so that the database cannot refuse it. */
export interface Storable extends Incoming {
  /** Its text was longer than a message may be. */
  truncated: boolean;
}

/** Where a message was stored. */
export interface Accepted {
  messageId: string;
  conversationId: string;
  contactId: string;
  seq: number;
  /** It was stored before, and these are the first copy's. */
  duplicate: boolean;
  /** An API message that met a full backlog. It was not stored, since its caller can be told. */
  refused: boolean;
  /** It was over a limit, and gets no turn. A duplicate has it also if it was the one that got a turn to say so. */
  passedOver: boolean;
}

const incoming = rowSet<Storable>({
  id: ['uuid', () => uuid()],
  tenant_id: ['uuid', (message) => message.tenantId],
  agent_id: ['uuid', (message) => message.agentId],
  channel_id: ['uuid', (message) => message.channelId],
  external_type: ['text', (message) => message.externalType],
  external_ref: ['text', (message) => message.chat],
  audience: ['text', (message) => message.audience],
  sender: ['text', (message) => message.sender.id],
  name: ['text', (message) => message.sender.name],
  language: ['text', (message) => message.sender.language],
  dedupe_key: ['text', (message) => message.dedupeKey],
  text: ['text', (message) => message.text],
  truncated: ['boolean', (message) => message.truncated],
  pressed_button: ['boolean', (message) => message.pressedButton],
  attachments: ['jsonb', (message) => message.attachments],
  service_id: ['text', (message) => message.serviceId],
  refers: ['jsonb', (message) => message.refers],
  version: ['int', (message) => message.version],
  per_minute: ['int', (message) => message.perMinute],
});

const CONTACT_KEY = 'tenant_id, external_type, sender';
const byByte = (key: string): string =>
  key.replace(/\b(external_type|external_ref|audience|sender)\b/g, '$1 collate "C"');

// The sequence number of the first message that the backlog has no room for, or null. It stands until that message
// has had its turn, so the contact is told once, and after everything that goes unanswered. The inbox is read as of
// the statement's start, while `old` is the locked row: what another process has accepted between the two is waiting too.
const FULL_FROM_SEQ = `
  case when old.last_seq + excluded.last_seq > ${MAX_BACKLOG} then (
    select case
      when still_full or old.full_from_seq > seen_seq then old.full_from_seq
      when waiting + old.last_seq - seen_seq + excluded.last_seq > ${MAX_BACKLOG}
        then greatest(old.last_seq, seen_seq + ${MAX_BACKLOG} - waiting) + 1
    end
    from (
      select count(*) as waiting, bool_or(seq = old.full_from_seq) as still_full,
        coalesce((select last_seq from conversations where id = old.id), 0) as seen_seq
      from inbox where conversation_id = old.id) backlog
  ) end`;

// A new identity is a new person. A known one follows the profile of their first identity, and takes from any other
// only what they lack. That waits for no lock, since their next message brings the profile again.
const PEOPLE = `
  new_contact as (
    insert into contacts (id, ${CONTACT_KEY}, name, language)
    select id, ${CONTACT_KEY}, name, language from contact where id in (select id from fresh) returning *
  ),
  profile as (
    select changed.* from contact, lateral (
      select id, newer.* from contacts old, lateral (
        select (old.external_type, old.sender) = (contact.external_type, contact.sender) as is_first) followed, lateral (
        select case when is_first and not name_fixed then coalesce(contact.name, old.name) else coalesce(old.name, contact.name) end as name,
          case when is_first and not language_fixed then coalesce(contact.language, old.language) else coalesce(old.language, contact.language) end as language
        ) newer
      where id = contact.id and (newer.name, newer.language) is distinct from (old.name, old.language)
      for no key update of old skip locked) changed
  ),
  renamed as (
    update contacts set name = profile.name, language = profile.language from profile
    where contacts.id = profile.id and contacts.id = any(array(select id from profile)) and exists (select from profile)
  )`;

// What an attachment is fetched by stays out of the event.
const RECEIVED = raiseSql(
  'received',
  `select tenant_id, 'message.received' as type, contact_id, jsonb_build_object('id', id,
     'conversation_id', conversation_id, 'agent_id', agent_id, 'channel_id', channel_id, 'external_type', external_type,
     'text', text, 'attachments', jsonb_path_query_array(attachments, '$[*].kind'), 'pressed_button', pressed_button,
     'edited', refers -> 'edits' is not null, 'referral', refers -> 'referral',
     'throttled', over_rate > 0 or over_backlog > 0) as data
   from placed where audience = 'customer' and (over_backlog <= 0 or channel_id is not null)`,
);

const EVENTS = `
  ${contactCreatedSql("new_contact where id in (select id from fresh where audience = 'customer')")},
  ${RECEIVED},`;

// PostgreSQL sets up the parts that raise events even when they write nothing. So the usual statement lacks them,
// and stores nothing if it finds that one of its tenants listens. $2 has the tenants.
const NOBODY_LISTENS = `not exists (
  select from listeners where tenant_id = any($2) and type in ('message.received', 'contact.created'))`;
/** How long a process goes straight to the statement with events, once it has needed that. */
const EXPECT_LISTENERS_MS = 60_000;

// The upserts lock each identity and conversation until the commit, which is what makes the sequence numbers
// the order of acceptance across processes. All identities are locked first, and both in a fixed order.
// A new contact or conversation takes the id of a message that it arrives with. `is not distinct from` keeps the planner
// off the tenant's indexes, which look as good to it as the dedupe key's while the table is empty.
const acceptSql = (raising: boolean, withFiles = false): string => `
  with incoming as (${incoming.select}),
  known as (
    select ordinal, first_copy.*
    from incoming, lateral (
      select id, conversation_id, contact_id, seq, throttled from messages
      where dedupe_key = incoming.dedupe_key and tenant_id is not distinct from incoming.tenant_id limit 1
    ) first_copy
  ),
  fresh as (
    select *,
      row_number() over (partition by ${LOCK_ORDER} order by ordinal desc) - 1 as later_in_conversation,
      row_number() over (partition by ${CONTACT_KEY} order by ordinal desc) - 1 as later_by_contact
    from incoming where ordinal not in (select ordinal from known) ${raising ? '' : `and ${NOBODY_LISTENS}`}
  ),
  contact as (
    insert into identities as old (contact_id, ${CONTACT_KEY}, name, language, minute_started_at, minute_count)
    select distinct on (${byByte(CONTACT_KEY)}) id, ${CONTACT_KEY}, name, language, now(), later_by_contact + 1
    from fresh order by ${byByte(CONTACT_KEY)}, ordinal
    on conflict (${CONTACT_KEY}) do update set
      name = coalesce(excluded.name, old.name),
      language = coalesce(excluded.language, old.language),
      minute_count = excluded.minute_count
        + case when old.minute_started_at > now() - interval '1 minute' then old.minute_count else 0 end,
      minute_started_at =
        case when old.minute_started_at > now() - interval '1 minute' then old.minute_started_at else now() end
    returning contact_id as id, ${CONTACT_KEY}, name, language, minute_count
  ),
  ${PEOPLE},
  conversation as (
    insert into conversations as old (id, tenant_id, ${LOCK_ORDER}, last_seq, full_from_seq)
    select distinct on (${byByte(LOCK_ORDER)}) id, tenant_id, ${LOCK_ORDER}, later_in_conversation + 1,
      case when later_in_conversation >= ${MAX_BACKLOG} then ${MAX_BACKLOG + 1} end
    from fresh where (select count(*) from contact) > 0 order by ${byByte(LOCK_ORDER)}, ordinal
    on conflict (${LOCK_ORDER}) do update set last_seq = old.last_seq + excluded.last_seq, active_at = excluded.active_at,
      full_from_seq = ${FULL_FROM_SEQ}
    returning id, ${LOCK_ORDER}, last_seq, full_from_seq
  ),
  placed as (
    select fresh.id, ordinal, tenant_id, channel_id, dedupe_key, text, truncated, pressed_button, attachments, version,
      service_id, refers, agent_id, external_type, audience,
      contact.id as contact_id, contact.language, conversation.id as conversation_id,
      (last_seq - later_in_conversation)::int as seq,
      coalesce(minute_count - later_by_contact - per_minute, 0) as over_rate,
      coalesce(last_seq - later_in_conversation - full_from_seq + 1, 0) as over_backlog
    from fresh join contact using (${CONTACT_KEY}) join conversation using (${LOCK_ORDER})
  ),
  stored as (
    insert into messages (id, tenant_id, conversation_id, seq, contact_id, channel_id, dedupe_key, text, language,
      truncated, pressed_button, attachments, service_id, refers, throttled)
    select id, tenant_id, conversation_id, seq, contact_id, channel_id, dedupe_key, text, language,
      truncated, pressed_button, attachments, service_id, refers, over_rate > 0 or over_backlog > 0
    from placed where over_backlog <= 0 or channel_id is not null
  ),
  ${raising ? EVENTS : ''}
  ${withFiles ? `${attachFilesSql('select * from placed where over_backlog <= 0 or channel_id is not null')},` : ''}
  -- Of the messages over a limit only the first gets a turn, which tells the contact.
  queued as (
    insert into inbox (conversation_id, seq, message_id, version)
    select conversation_id, seq, id, version from placed
    where (over_backlog <= 0 and over_rate <= 1) or (over_backlog = 1 and channel_id is not null)
  )
  select ordinal, id as "messageId", conversation_id as "conversationId", contact_id as "contactId", seq, false as duplicate,
    over_backlog > 0 and channel_id is null as refused,
    over_backlog > 1 or (over_backlog <= 0 and over_rate > 1) as "passedOver"
  from placed
  union all select ordinal, id, conversation_id, contact_id, seq, true, false, throttled from known
  order by ordinal`;

const [ACCEPT, ACCEPT_AND_RAISE] = [acceptSql(false), acceptSql(true)];
const ACCEPT_WITH_FILES = acceptSql(true, true);
let listenersUntil = 0;

/** Gives a row for each message, in order. */
async function insert(database: Database, messages: Storable[]): Promise<Accepted[]> {
  const values = incoming.values(messages);
  if (messages.some(({ attachments }) => attachments.length > 0))
    return database.prepared(ACCEPT_WITH_FILES, values);
  if (performance.now() >= listenersUntil) {
    const rows = await database.prepared<Accepted>(ACCEPT, values);
    if (rows.length === messages.length) return rows;
    listenersUntil = performance.now() + EXPECT_LISTENERS_MS;
  }
  return database.prepared(ACCEPT_AND_RAISE, values);
}

/** Stores each list of messages in its order, all in one statement. */
export async function accept(database: Database, lists: Storable[][]): Promise<Accepted[][]> {
  const distinct = new Map<string | Storable, Storable>();
  const keyOf = (message: Storable): string | Storable =>
    message.dedupeKey === null ? message : `${message.tenantId} ${message.dedupeKey}`;
  for (const message of lists.flat())
    if (!distinct.has(keyOf(message))) distinct.set(keyOf(message), message);

  const store = (): Promise<Accepted[]> => insert(database, [...distinct.values()]);
  // When another process stores the same message at the same moment, the second try finds its copy.
  const rows = await store().catch((error: unknown) =>
    isUniqueViolation(error) ? store() : Promise.reject(error),
  );

  const results = new Map([...distinct.keys()].map((key, index) => [key, rows[index]]));
  return lists.map((list) =>
    list.map((message) => {
      const row = results.get(keyOf(message));
      if (!row) throw new Error('A message was neither stored nor known');
      return distinct.get(keyOf(message)) === message ? row : { ...row, duplicate: true };
    }),
  );
}
