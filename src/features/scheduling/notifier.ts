import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { ChannelRegistry } from '../../core/channels/registry.js';
import { queueNotice } from '../../core/conversations/notices.js';
import type { Database } from '../../platform/database.js';
import type { Booking } from './entities.js';

/** The conversation and channel by which a booking's customer can be written to now. */
export interface PrivateChat {
  conversationId: string;
  channelId: string;
}

// The chat is always the contact's own address, so it is never a group or someone else's.
// A channel's kind begins with the name of its service. $6 lists the kinds that can write first.
const BEST_CHANNEL = `
  with candidate as (
    select ch.id, ch.kind, ch.agent_id, ch.state, external_type, sender,
      coalesce(ch.kind || ':' || ch.account_id = $3, false) as same_account,
      exists (select from conversations where id = $4 and agent_id = ch.agent_id) as same_agent,
      count(*) over () = 1 as only_one,
      (select max(m.created_at) from conversations c join messages m on m.conversation_id = c.id
       where (c.agent_id, c.external_type, c.external_ref, c.audience) = (ch.agent_id, contacts.external_type, sender, 'customer')
         and m.channel_id = ch.id) as heard_at
    from contacts join channels ch using (tenant_id)
    where tenant_id = $1 and contacts.id = $2 and ch.state <> 'disconnected' and starts_with(ch.kind, external_type)
  )
  select candidate.id as "channelId", kind, agent_id as "agentId", external_type as "externalType", sender
  from candidate join agents on agents.id = agent_id
  where heard_at is not null or same_account or ($5 and kind = any($6) and (same_agent or only_one))
  order by (heard_at is not null or same_account) desc, state = 'connected' desc, heard_at is not null desc,
    same_account desc, heard_at desc, same_agent desc, candidate.id
  limit 1 for key share of agents`;

/** Finds where a booking's customer can be written to, and writes to them. */
export class BookingNotifier {
  constructor(
    private readonly database: Database,
    private readonly registry: ChannelRegistry,
  ) {}

  /**
   * Finds today's private chat with a booking's customer, and opens its conversation if the agent has none yet.
   * It prefers a channel on which they have written or booked, even under another agent, and then one that has
   * taken that channel's place. The agent cannot be deleted until the transaction ends.
   */
  async findChat(
    em: EntityManager,
    { tenantId, contactId, conversationId, channelId, channelAccount }: Booking,
  ): Promise<PrivateChat | null> {
    const { database, registry } = this;
    const [best] = await database.query<{
      channelId: string;
      kind: string;
      agentId: string;
      externalType: string;
      sender: string;
    }>(
      BEST_CHANNEL,
      [
        tenantId,
        contactId ?? null,
        channelAccount ?? null,
        conversationId ?? null,
        Boolean(channelId),
        registry.kindsThatCan('writeFirst'),
      ],
      em,
    );
    if (!best || registry.network(best.kind)?.isGroup?.(best.sender)) return null;
    const [conversation] = await database.query<{ id: string }>(
      `insert into conversations as old (id, tenant_id, agent_id, external_type, external_ref, audience, last_seq)
     values ($1, $2, $3, $4, $5, 'customer', 0)
     on conflict (agent_id, external_type, external_ref, audience) do update set last_seq = old.last_seq returning id`,
      [uuid(), tenantId, best.agentId, best.externalType, best.sender],
      em,
    );
    return conversation ? { conversationId: conversation.id, channelId: best.channelId } : null;
  }

  /** Queues a message for the customer, in private. False when no channel reaches them. */
  async notify(em: EntityManager, booking: Booking, text: string): Promise<boolean> {
    const { tenantId, contactId } = booking;
    const chat = await this.findChat(em, booking);
    return (
      chat !== null &&
      queueNotice(this.database, em, { ...chat, tenantId, contactId, reply: { text, buttons: [] } })
    );
  }
}

/** A channel's kind and account id as one text. A booking keeps it, since the account outlasts the channel. */
export async function channelAccountOf(
  database: Database,
  em: EntityManager,
  tenantId: string,
  channelId: string | null,
): Promise<string | null> {
  if (!channelId) return null;
  const [channel] = await database.query<{ account: string }>(
    `select kind || ':' || account_id as account from channels where tenant_id = $1 and id = $2`,
    [tenantId, channelId],
    em,
  );
  return channel?.account ?? null;
}
