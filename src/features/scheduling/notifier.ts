import type { EntityManager } from '@mikro-orm/postgresql';
import type { ToolContext } from '../../core/agents/tool.js';
import type { Contact } from '../../core/contacts/entities.js';
import type { Messages } from '../../core/conversations/messages.js';
import type { Recipient, Route } from '../../core/conversations/routes.js';
import { spokenLanguage } from '../../engine/texts.js';
import type { Database } from '../../platform/database.js';
import type { Diary } from './diary.js';
import type { Booking, NoticeKind } from './entities.js';
import { noticeOf, type Subject } from './wording.js';

/** The chat that a booking or a wait came from, and the language to write in. */
export type Origin = Pick<Booking, 'conversationId' | 'channelId' | 'channelAccount' | 'language'>;

/** A booking, or a time that is offered to someone who waits. */
export type Topic = Origin &
  Pick<Booking, 'id' | 'tenantId' | 'contactId' | 'resourceId' | 'serviceId' | 'name' | 'startsAt'>;

// The private chat in which the contact last wrote, if any. The agent is that chat's, or else the likeliest to write.
const LATEST_CHAT = `
  with chat as (
    select conversation_id, channel_id, c.agent_id, kind || ':' || account_id as account
    from messages m join conversations c on c.id = conversation_id left join channels on channels.id = channel_id
    where m.contact_id = $2 and channel_id is not null
      and (c.external_type, external_ref) in (select external_type, sender from identities where contact_id = $2)
    order by m.created_at desc limit 1
  )
  select conversation_id as "conversationId", channel_id as "channelId", account as "channelAccount",
    config ->> 'language' as language
  from agents join agent_versions v on (v.agent_id, version) = (agents.id, published_version) left join chat on true
  where agents.tenant_id = $1
  order by agents.id = chat.agent_id desc,
    (select bool_or(kind like 'whatsapp%') from channels where agent_id = agents.id and state <> 'disconnected') desc nulls last,
    agents.id desc
  limit 1`;
const NO_CHAT = { conversationId: null, channelId: null, channelAccount: null };

// The agent of the chat that it came from. For a number that staff gave, the one agent on WhatsApp that takes bookings.
const SENDER = `
  select coalesce((select agent_id from conversations where tenant_id = $1 and id = $2), (
    select (array_agg(agents.id))[1]
    from agents join agent_versions v on (v.agent_id, version) = (agents.id, published_version)
    where agents.tenant_id = $1 and config ->> 'schedules_enabled' = 'true' and exists (
      select from channels where agent_id = agents.id and kind like 'whatsapp%' and state <> 'disconnected')
    having count(*) = 1)) as "agentId"`;

// A contact who has never written may have been given the name of the child that they phoned for.
const ONLY_THEIR_OWN = `
  select from contacts where id = $1 and name = $2 and external_type is not null and not exists (
    select from bookings where contact_id = $1 and name <> $2 and status = 'confirmed' and ends_at > now())`;

/** Words messages about bookings and offers, and sends them to the customer in private. */
export class BookingNotifier {
  constructor(
    private readonly database: Database,
    private readonly messages: Messages,
  ) {}

  /** The origin of what a customer asks for in a turn. The account is kept, since the channel may be deleted. */
  async originOfTurn(
    em: EntityManager,
    { conversationId, channelId, language }: ToolContext,
  ): Promise<Origin> {
    const text = `select kind || ':' || account_id as account from channels where id = $1`;
    const [channel] = channelId ? await this.database.query<{ account: string }>(text, [channelId], em) : [];
    return { conversationId, channelId, channelAccount: channel?.account ?? null, language };
  }

  /** The origin of what staff enter for a contact: the private chat in which they last wrote. */
  async originOfContact(em: EntityManager, contact: Contact | null): Promise<Origin> {
    const [chat] = contact
      ? await this.database.query<Origin>(LATEST_CHAT, [contact.tenantId, contact.id], em)
      : [];
    const language = spokenLanguage({ customer: contact?.language ?? null, agent: chat?.language ?? 'en' });
    return { ...NO_CHAT, ...chat, language };
  }

  /** What a message about it says. Unless `named` decides, it names who it is for when that may not be the reader. */
  async subjectOf(em: EntityManager, diary: Diary, topic: Topic, named?: boolean): Promise<Subject> {
    const { contactId, name, startsAt, language } = topic;
    const needsName =
      named ??
      (Boolean(name) && (await this.database.query(ONLY_THEIR_OWN, [contactId, name], em)).length === 0);
    return {
      resource: diary.resourceOf(topic),
      service: diary.serviceOf(topic),
      startsAt,
      name,
      needsName,
      language,
    };
  }

  /** Whether some channel reaches the customer now. */
  async canReach(em: EntityManager, owner: Origin & Pick<Topic, 'tenantId' | 'contactId'>): Promise<boolean> {
    const recipient = await this.recipientOf(em, owner);
    return recipient !== null && this.messages.canReach(em, recipient);
  }

  /** Queues a message for the customer, and gives its route. Null when no channel reaches them. */
  async notify(em: EntityManager, diary: Diary, kind: NoticeKind, topic: Topic): Promise<Route | null> {
    const recipient = await this.recipientOf(em, topic);
    if (!recipient) return null;
    // A "yes" to the news of a cancellation is about nothing that stands.
    const about =
      kind === 'cancelled'
        ? undefined
        : { kind: kind === 'offer' ? 'waitlist_offer' : 'booking', id: topic.id };
    const words = noticeOf(kind, await this.subjectOf(em, diary, topic), diary.settings.wordings);
    const notice = { ...recipient, ...words, about };
    const route = await this.messages.routeFor(em, notice);
    if (route) await this.messages.send(em, notice);
    return route;
  }

  private async recipientOf(
    em: EntityManager,
    {
      tenantId,
      contactId,
      conversationId,
      channelAccount: account,
    }: Origin & Pick<Topic, 'tenantId' | 'contactId'>,
  ): Promise<Recipient | null> {
    if (!contactId) return null;
    const [chat] = await this.database.query<{ agentId: string | null }>(
      SENDER,
      [tenantId, conversationId],
      em,
    );
    return { tenantId, contactId, account, agentId: chat?.agentId };
  }
}
