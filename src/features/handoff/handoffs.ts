import type { EntityManager } from '@mikro-orm/postgresql';
import { v5 as nameUuid, v7 as uuid } from 'uuid';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { MAX_REPLY_LENGTH } from '../../core/agents/agent-input.js';
import { Agent } from '../../core/agents/entities.js';
import { findVersion, ofAgent } from '../../core/agents/find-agent.js';
import type { Origin, OwnerReplies } from '../../core/channels/origin.js';
import type { ConversationEvents } from '../../core/conversations/conversation-events.js';
import { HANDOFF_JOB } from '../../core/conversations/conversations.js';
import { Conversation } from '../../core/conversations/entities.js';
import { buttonsInput } from '../../core/conversations/message-input.js';
import { addOutgoing } from '../../core/conversations/outgoing.js';
import {
  readLastEntries,
  readTranscript,
  type TranscriptEntry,
} from '../../core/conversations/transcript.js';
import { sendableFiles } from '../../core/files/find-files.js';
import { attachedShape, attachedTo } from '../../engine/attached.js';
import type { Database } from '../../platform/database.js';
import { notFound, refusal } from '../../platform/errors.js';
import { type Input, NOT_BLANK, parseInput } from '../../platform/input.js';
import { RESCHEDULE } from '../../platform/jobs.js';
import { MAX_PAGE_SIZE } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import type { OwnerMessage } from '../../sdk/channel.js';
import { storableText } from '../../sdk/storable.js';
import { OWNER, raiseClosedSql } from './closing.js';
import { assigneeIdOf, dealtWithSql } from './queue.js';

const CANNOT_REPLY = 'A reply cannot reach this conversation.';

const replyInput = z
  .strictObject({
    text: z.string().trim().max(MAX_REPLY_LENGTH).nullish().describe('Markdown.'),
    buttons: buttonsInput.nullish(),
    ...attachedShape,
  })
  .refine(({ text, buttons, files, location }) => text || (!buttons?.length && (files?.length || location)), {
    path: ['text'],
    error: NOT_BLANK,
  });

const HAS_PART = `select from conversations c where id = $1 and (
  exists (select from identities where (tenant_id, external_type, sender, contact_id) = (c.tenant_id, c.external_type, external_ref, $2))
  or exists (select from messages where conversation_id = $1 and contact_id = $2)
  or exists (select from outgoing where conversation_id = $1 and contact_id = $2))`;
const windowInput = z.object({
  last: z.int().min(1).max(MAX_PAGE_SIZE).nullish(),
  until: z.date().nullish(),
});

/** People taking conversations over from the agent, and handing them back. */
export class Handoffs implements OwnerReplies {
  constructor(
    private readonly database: Database,
    private readonly events: ConversationEvents,
    private readonly wake: (conversationId: string, tenantId: string) => void,
  ) {}

  async get(caller: Caller, id: string): Promise<Conversation> {
    requireRole(caller, 'operator');
    const conversation = await this.database
      .em()
      .findOne(Conversation, { tenantId: caller.tenantId, id: idOrNothing(id) });
    if (!conversation) throw notFound('conversation', id);
    return conversation;
  }

  /** The oldest first, since they have waited longest. */
  async allHandedOff(caller: Caller, agent: string | null | undefined): Promise<Conversation[]> {
    requireRole(caller, 'operator');
    const em = this.database.em();
    return em.find(
      Conversation,
      {
        tenantId: caller.tenantId,
        audience: 'customer',
        handoffUntil: { $gt: new Date() },
        ...(await ofAgent(em, caller, agent)),
      },
      { orderBy: { handoffAt: 'asc' } },
    );
  }

  lastEntries(caller: Caller, ids: readonly string[]): Promise<Map<string, TranscriptEntry>> {
    requireRole(caller, 'operator');
    return readLastEntries(this.database, caller.tenantId, ids);
  }

  async transcript(
    caller: Caller,
    id: string,
    window: Input<typeof windowInput>,
  ): Promise<TranscriptEntry[]> {
    requireRole(caller, 'operator');
    const { last, until } = parseInput(windowInput, window);
    return readTranscript(this.database, await this.get(caller, id), { last: last ?? 50, until });
  }

  async takeOver(caller: Caller, id: string): Promise<Conversation> {
    const conversation = await this.get(caller, id);
    await this.database.transaction((em) => this.take(em, conversation, caller));
    return this.announced(caller, conversation, 'taken');
  }

  /** Replying takes the conversation over too, and keeps it for longer. */
  async reply(caller: Caller, id: string, input: Input<typeof replyInput>): Promise<Conversation> {
    const conversation = await this.get(caller, id);
    const { text, buttons, ...attached } = parseInput(replyInput, input);
    const { tenantId, id: conversationId } = conversation;
    await this.database.transaction(async (em) => {
      const [latest] = await this.database.query<{ channelId: string | null; state: string | null }>(
        // The customer may not have written yet, in a chat that the business began.
        `select id as "channelId", state from channels where tenant_id = $1 and id = coalesce(
           (select channel_id from messages where conversation_id = $2 order by seq desc limit 1),
           (select channel_id from outgoing where conversation_id = $2 order by seq desc, created_at desc limit 1))`,
        [tenantId, conversationId],
        em,
      );
      if (!latest?.channelId)
        throw refusal(
          'conflict',
          'no_reply_channel',
          `${CANNOT_REPLY} It has no channel that can be written to unasked.`,
        );
      if (latest.state === 'disconnected')
        throw refusal('conflict', 'channel_disconnected', `${CANNOT_REPLY} Its channel is disconnected.`);
      const reply = { text: text ?? '', buttons: buttons ?? [], ...attachedTo(attached) };
      await this.take(em, conversation, caller);
      await this.database.query(dealtWithSql('reply'), [tenantId, conversationId], em);
      const hasPart = async (contactId: string): Promise<boolean> =>
        (await this.database.query(HAS_PART, [conversationId, contactId], em)).length > 0;
      if (reply.files) reply.files = await sendableFiles(em, tenantId, reply.files, hasPart);
      await addOutgoing(this.database, em, {
        kind: 'operator',
        tenantId,
        conversationId,
        channelId: latest.channelId,
        author: caller.name,
        reply,
      });
    });
    this.wake(conversationId, tenantId);
    return this.announced(caller, conversation, 'taken');
  }

  async handBack(caller: Caller, id: string): Promise<Conversation> {
    const conversation = await this.get(caller, id);
    const key = [conversation.tenantId, conversation.id];
    await this.database.transaction(async (em) => {
      await this.database.query(
        `with back as (
           update conversations set handoff_until = null where tenant_id = $1 and id = $2 and handoff_until > now() returning 1),
         ${raiseClosedSql('handed_back', 'exists (select from back)')} select`,
        key,
        em,
      );
      await this.database.query(dealtWithSql('choice'), key, em);
    });
    return this.announced(caller, conversation, 'changed');
  }

  async ownerReplied(origin: Origin, message: OwnerMessage): Promise<void> {
    const { tenantId, agentId, externalType, channelId } = origin;
    const taken = await this.database.transaction(async (em) => {
      // The owner may be the one who starts the chat, and the agent must not answer the reply to that.
      const key = {
        tenantId,
        agentId,
        externalType,
        externalRef: message.chat,
        audience: 'customer' as const,
      };
      await this.database.query(
        `insert into conversations (id, tenant_id, agent_id, external_type, external_ref, audience, last_seq)
         values ($1, $2, $3, $4, $5, 'customer', 0) on conflict do nothing`,
        [uuid(), tenantId, agentId, externalType, message.chat],
        em,
      );
      const conversation = await em.findOneOrFail(Conversation, key);
      const isNew = await addOutgoing(this.database, em, {
        kind: 'operator',
        id: nameUuid(storableText(message.dedupeKey), channelId),
        tenantId,
        conversationId: conversation.id,
        channelId,
        sentAs: message.serviceId ? [storableText(message.serviceId)] : [],
        author: OWNER,
        reply: { text: storableText(message.text.slice(0, MAX_REPLY_LENGTH)), buttons: [] },
      });
      if (!isNew) return null;
      await this.take(em, conversation, null);
      await this.database.query(dealtWithSql('reply'), [tenantId, conversation.id], em);
      return conversation.id;
    });
    if (taken) this.events.announce(taken, { type: 'taken' });
  }

  /**
   * The new revision fences out a turn in flight, in whichever process it runs. One that nobody looks after becomes
   * the caller's. With no caller it is the owner, on their own phone.
   */
  private async take(
    em: EntityManager,
    { tenantId, id, agentId }: Conversation,
    caller: Caller | null,
  ): Promise<void> {
    const agent = await em.findOneOrFail(Agent, { tenantId, id: agentId });
    const { config } = await findVersion(em, agent, agent.publishedVersion);
    await this.database.query(
      `with taken as (
         update conversations set revision = revision + 1, handoff_operator = $3, handoff_until = now() + make_interval(mins => $4),
           handoff_at = case when handoff_until > now() then handoff_at else now() end,
           handoff_reason = case when handoff_until > now()
             or exists (select from handoff_requests where conversation_id = $2 and dealt_at is null) then handoff_reason end
         where tenant_id = $1 and id = $2 returning session_id, handoff_until, last_seq
       ),
       assigned as (
         insert into conversation_states as old (conversation_id, tenant_id, read_seq, assignee_id, assignee_name)
         select $2, $1, last_seq, $5::text, case when $5::text is not null then $3::text end from taken
         on conflict (conversation_id) do update set closed_seq = null, read_seq = excluded.read_seq,
           assignee_id = coalesce(old.assignee_id, excluded.assignee_id),
           assignee_name = coalesce(old.assignee_name, excluded.assignee_name)
       ),
       watched as (insert into jobs (kind, key, tenant_id, run_at) select '${HANDOFF_JOB}', $2, $1, handoff_until from taken ${RESCHEDULE})
       update sessions set last_message_at = greatest(last_message_at, now()) where id = (select session_id from taken)`,
      [tenantId, id, caller?.name ?? OWNER, config.handoff_timeout_minutes, caller && assigneeIdOf(caller)],
      em,
    );
  }

  private announced(caller: Caller, { id }: Conversation, type: 'taken' | 'changed'): Promise<Conversation> {
    this.events.announce(id, { type });
    return this.get(caller, id);
  }
}
