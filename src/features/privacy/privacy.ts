import { type Caller, requireRole } from '../../core/access/caller.js';
import type { ContactData } from '../../core/contacts/contact-data.js';
import { Contact, ContactPhone } from '../../core/contacts/entities.js';
import { requireContact, seizeContacts } from '../../core/contacts/find-contact.js';
import { contactJson } from '../../core/contacts/json.js';
import { cardsOf } from '../../core/contacts/store.js';
import { deleteConversations, fenceConversations } from '../../core/conversations/conversations.js';
import { Delivery, Message, Run, Session } from '../../core/conversations/entities.js';
import { runJson } from '../../core/conversations/json.js';
import { deleteOutgoingSql } from '../../core/conversations/outgoing.js';
import { TokenUsage } from '../../core/providers/token-usage.js';
import { whatsappIds } from '../../engine/phone.js';
import type { Database } from '../../platform/database.js';

/** How many rows went when a contact was erased. */
export interface Erasure {
  messages: number;
  runs: number;
}

// Each takes the tenant as $1 and the contact as $2.
/** Those that they began, and those of groups in which they have a place in a flow. */
const THEIR_SESSIONS = 'sessions where tenant_id = $1 and (contact_id = $2 or flows -> $2::text is not null)';
const PRIVATE_CONVERSATIONS = `select conversations.id from identities
  join agents on agents.tenant_id = identities.tenant_id
  join conversations on agent_id = agents.id
    and conversations.external_type = identities.external_type and external_ref = sender
  where identities.tenant_id = $1 and identities.contact_id = $2`;

const THEIR_ALIASES = `contact_aliases where (tenant_id, external_type, sender) in (
  select tenant_id, external_type, sender from identities where tenant_id = $1 and contact_id = $2)`;

/** What the channels keep on them, and all that they are known by. $3 has the WhatsApp ids of their numbers. */
const FORGET = `
  with gone_aliases as (delete from ${THEIR_ALIASES}),
    gone_assumed as (delete from contact_aliases where tenant_id = $1 and external_type = 'whatsapp' and sender = any($3)),
    gone_identities as (delete from identities where tenant_id = $1 and contact_id = $2 returning sender),
    gone_phones as (delete from contact_phones where tenant_id = $1 and contact_id = $2),
    gone_merges as (delete from contact_merges where tenant_id = $1 and contact_id = $2)
  delete from channel_store where tenant_id = $1 and about = any(array(select sender from gone_identities) || $3::text[])`;

/** Exports or erases all that is held on one contact. */
export class Privacy {
  constructor(
    private readonly database: Database,
    private readonly features: () => ContactData[],
  ) {}

  async export(caller: Caller, contactId: string): Promise<Record<string, unknown>> {
    requireRole(caller, 'admin');
    const em = this.database.em();
    const contact = await requireContact(em, caller.tenantId, contactId);
    const { id, tenantId, externalType = null, sender = null } = contact;
    const [card] = (await cardsOf(em, [contact])).map(contactJson);
    const ofFeatures: Record<string, unknown> = {};
    for (const feature of this.features()) Object.assign(ofFeatures, await feature.exportFor(em, contact));
    const oldestFirst = { orderBy: { createdAt: 'asc', id: 'asc' }, disableIdentityMap: true } as const;
    const theirs = await this.database.query<{ id: string }>(`select id from ${THEIR_SESSIONS}`, [
      tenantId,
      id,
    ]);
    const sessionIds = { $in: theirs.map((session) => session.id) };
    const sessions = await em.find(Session, { tenantId, id: sessionIds }, oldestFirst);
    const messages = await em.find(Message, { tenantId, contactId: id }, oldestFirst);
    const messageIds = { $in: messages.map((message) => message.id) };
    const runs = await em.find(Run, { tenantId, id: messageIds }, oldestFirst);
    const notices = await this.database.query<{ id: string }>(
      `select source_id as id, author, coalesce(shown, reply) ->> 'text' as text, status, to_json(created_at) as created_at
       from outgoing where tenant_id = $1 and kind <> 'reply'
         and (contact_id = $2 or conversation_id in (${PRIVATE_CONVERSATIONS})) order by outgoing.created_at`,
      [tenantId, id],
    );
    const written = [...messages, ...notices].map((row) => row.id);
    const unsent = await em.find(
      Delivery,
      { tenantId, sourceId: { $in: written }, status: { $in: ['queued', 'failed'] } },
      oldestFirst,
    );
    const aliases = await this.database.query<{ alias: string }>(
      `select alias from ${THEIR_ALIASES} and alias <> sender`,
      [tenantId, id],
    );
    const usage = await em.find(TokenUsage, { tenantId, spenderId: id }, { orderBy: { period: 'asc' } });
    return {
      contact: { ...card, external_type: externalType, sender, aliases: aliases.map(({ alias }) => alias) },
      sessions: sessions.map((session) => ({
        id: session.id,
        agent_id: session.agentId,
        variables: session.flows[id]?.variables ?? {},
        created_at: session.createdAt,
        last_message_at: session.lastMessageAt,
      })),
      messages: messages.map((message) => ({
        id: message.id,
        text: message.text,
        attachments: message.attachments,
        refers: message.refers ?? undefined,
        throttled: message.throttled,
        created_at: message.createdAt,
      })),
      runs: runs.map(runJson),
      notices,
      unsent_replies: unsent.map(({ sourceId, reply, lastError }) => ({
        run_id: sourceId,
        ...reply,
        error: lastError ?? null,
      })),
      token_usage: usage.map(({ period, tokens }) => ({ day: period, tokens })),
      ...ofFeatures,
    };
  }

  /**
   * A group's conversation stays, without the contact's messages, the answers to them, and their variables.
   * The reason of its handoff goes too, since it can quote any member.
   */
  async erase(caller: Caller, contactId: string): Promise<Erasure> {
    requireRole(caller, 'admin');
    const { database } = this;
    return database.transaction(async (em) => {
      const [contact] = await seizeContacts(em, caller.tenantId, [contactId]);
      const { id, tenantId } = contact;
      const numbers = (await em.find(ContactPhone, { tenantId, contactId: id })).flatMap(({ key }) =>
        whatsappIds(key),
      );
      const involved = await database.query<{ id: string }>(
        `select conversation_id as id from messages where tenant_id = $1 and contact_id = $2
         union select conversation_id from ${THEIR_SESSIONS}
         union select conversation_id from outgoing where tenant_id = $1 and contact_id = $2 and kind <> 'reply'
         union select c.id from agents join conversations c on agent_id = agents.id
           where agents.tenant_id = $1 and external_type = 'whatsapp' and external_ref = any($3)
         union ${PRIVATE_CONVERSATIONS}`,
        [tenantId, id, numbers],
        em,
      );
      const ids = involved.map((conversation) => conversation.id);
      await fenceConversations(database, em, tenantId, ids);

      const [erased = { messages: 0, runs: 0 }] = await database.query<Erasure>(
        `with gone as (delete from messages where tenant_id = $1 and contact_id = $2 returning id, conversation_id),
           gone_runs as (delete from runs where id in (select id from gone) returning id),
           gone_flows as (update sessions set flows = flows - $2::text where conversation_id = any($3) and flows -> $2::text is not null),
           gone_reasons as (update conversations set handoff_reason = null where tenant_id = $1 and id = any($3)),
         gone_inbox as (delete from inbox where (conversation_id, message_id) in (select conversation_id, id from gone)),
           ${deleteOutgoingSql(`source_id in (
             select id from gone union all select source_id from outgoing where tenant_id = $1 and contact_id = $2 and kind <> 'reply')`)}
         select (select count(*) from gone)::int as messages, (select count(*) from gone_runs)::int as runs`,
        [tenantId, id, ids],
        em,
      );
      const emptied = await database.query<{ id: string }>(
        'select id from unnest($1::uuid[]) as involved(id) where not exists (select from messages where conversation_id = involved.id)',
        [ids],
        em,
      );
      await deleteConversations(
        database,
        em,
        tenantId,
        emptied.map((conversation) => conversation.id),
      );
      for (const feature of this.features()) await feature.eraseFor(em, contact, ids);
      await database.query(FORGET, [tenantId, id, numbers], em);
      await em.nativeDelete(TokenUsage, { tenantId, spenderId: id });
      await em.nativeDelete(Contact, { tenantId, id });
      return erased;
    });
  }
}
