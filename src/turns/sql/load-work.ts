import type { AgentStatus } from '../../core/agents/agent-input.js';
import type { Audience } from '../../core/conversations/entities.js';
import type { OutgoingKey, OutgoingKind } from '../../core/conversations/outgoing.js';
import type { ContactFacts } from '../../engine/contact.js';
import type { FlowState } from '../../engine/flow/state.js';
import type { About } from '../../engine/references.js';
import type { Step } from '../../engine/steps.js';
import type { Database } from '../../platform/database.js';
import type { Attachment, ExternalType, Reply } from '../../sdk/message.js';

/** Where a conversation stands: its agent and session, its next message, and its replies that have not left. */
export interface Work {
  conversationId: string;
  tenantId: string;
  tenantRevision: number;
  agentId: string;
  agentName: string;
  agentStatus: AgentStatus;
  publishedVersion: number;
  chat: string;
  externalType: ExternalType;
  audience: Audience;
  /** A person has the conversation. */
  handedOff: boolean;
  /** When a person last took it, as text to compare. */
  handoffAt: string | null;
  /** The fence: every write of a turn needs it unchanged, and raises it. */
  revision: number;
  session: { id: string; lastMessageAt: string } | null;
  message: WaitingMessage | null;
  /** The oldest few, in order. */
  replies: WaitingReply[] | null;
}

export interface WaitingMessage {
  id: string;
  seq: number;
  contactId: string;
  contact: ContactFacts | null;
  channelId: string | null;
  text: string;
  language: string | null;
  attachments: Attachment[];
  pressedButton: boolean;
  /** It quotes, edits or presses something, or came from an ad. */
  refers: boolean;
  throttled: boolean;
  acceptedAt: string;
  /** It was accepted too lately for a process to have died of it. */
  fresh: boolean;
  /** How often its turn has begun without ending or recording a step. It is 1 from the start. */
  tries: number;
  /** Set for a trial, and once a step is recorded. */
  version: number | null;
  /** Set when the message has had its turn, and it is the silence after it that waits. */
  timeoutId: string | null;
  steps: Step[];
  /** Once a step is recorded: the last message of the turn's burst. */
  throughSeq: number | null;
  /** The message after which Turno last wrote unasked, before this one was accepted. */
  noticeSeq: number | null;
  /** What that was about, if it has left and this is the first message since. */
  noticeAbout: About | null;
  /** Where its author stood in the conversation's latest session. */
  flow: FlowState | null;
}

export interface WaitingReply extends OutgoingKey {
  round: number;
  channelId: string;
  /** Absent for a reply that comes straight from its turn. */
  kind?: OutgoingKind;
  reply: Reply;
  about?: About | null;
  partsSent: number;
  attempts: number;
  due: boolean;
}

// The agent and the tenant are read with every message, which is how a publish, a pause or a new provider
// reaches all processes at once. Subqueries, not joins, keep each look-up on its index whatever the statistics.
const LOAD_WORK = `
  select c.id as "conversationId", c.tenant_id as "tenantId", c.agent_id as "agentId", c.external_ref as chat,
    c.external_type as "externalType", coalesce(c.handoff_until > now(), false) as "handedOff",
    date_part('epoch', c.handoff_at)::text as "handoffAt",
    c.audience, c.revision, a.name as "agentName", a.status as "agentStatus", a.published_version as "publishedVersion",
    (select revision from tenant_registry.tenants where id = c.tenant_id) as "tenantRevision",
    (select json_build_object('id', id, 'lastMessageAt', last_message_at) from sessions where id = c.session_id) as session,
    (select (
        select json_build_object('id', id, 'seq', seq, 'contactId', contact_id, 'channelId', channel_id, 'text', text,
          'contact', (select to_json(facts) from (select name, phone, email, tags from contacts where id = contact_id) facts),
          'language', coalesce(language, (select language from contacts where id = contact_id)),
          'throttled', throttled, 'acceptedAt', created_at,
          'attachments', attachments, 'pressedButton', pressed_button, 'throughSeq', inbox.through_seq,
          'version', inbox.version, 'timeoutId', inbox.timeout_id, 'steps', inbox.steps,
          'tries', inbox.tries, 'fresh', created_at > now() - interval '1 second',
          'refers', refers is not null, 'noticeSeq', notice_seq,
          'noticeAbout', case when notice_seq = seq - 1 and status not in ('queued', 'failed') then about end,
          'flow', (select flows -> messages.contact_id::text from sessions where id = c.session_id))
        from messages left join (
          select seq as notice_seq, about, status from outgoing
          where conversation_id = c.id and kind <> 'reply' and kind = 'notice' and seq < inbox.seq
          order by seq desc, created_at desc limit 1) notice on true
        where id = inbox.message_id)
      from inbox where conversation_id = c.id order by seq limit 1) as message,
    (select json_agg(oldest) from (
        select waiting.*, next_attempt_at <= now() as due from outbox, lateral (
          select source_id as "sourceId", position, round, channel_id as "channelId", kind, reply, about,
            parts_sent as "partsSent", attempts
          from outgoing where (source_id, position) = (outbox.source_id, outbox.position) limit 1) waiting
        where conversation_id = c.id order by place limit 20) oldest) as replies
  from conversations c, lateral (select * from agents where id = c.agent_id limit 1) a
  where c.id = any($1)`;

/** Reads each conversation's work. Null for one that was deleted. */
export async function loadWork(database: Database, conversationIds: string[]): Promise<(Work | null)[]> {
  const rows = await database.prepared<Work>(LOAD_WORK, [conversationIds]);
  const byId = new Map(rows.map((work) => [work.conversationId, work]));
  return conversationIds.map((id) => byId.get(id) ?? null);
}
