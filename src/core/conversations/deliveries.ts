import type { EntityManager, FilterQuery } from '@mikro-orm/postgresql';
import { whatsappIds } from '../../engine/phone.js';
import type { Database } from '../../platform/database.js';
import { notFound, refusal, TurnoError } from '../../platform/errors.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { type Problem, problem } from '../../sdk/problem.js';
import { type Caller, requireRole } from '../access/caller.js';
import { Channel } from '../channels/entities.js';
import { addressesOf } from '../contacts/addresses.js';
import { Conversation, Delivery } from './entities.js';
import { keyOfEntry, type OutgoingKey, reviewWaitSql } from './outgoing.js';
import { type Routes, required } from './routes.js';

// A notice comes to follow the customer's latest message, so it closes a question that was asked meanwhile.
// `round` keeps the marks of the earlier try from counting for this one.
const QUEUE_AGAIN = `
  with conversation as (select last_seq from conversations where id = $4 for no key update),
  again as (
    update outgoing set status = 'queued', round = round + 1, attempts = 0, unresolved = false, sent_whole = false,
      early_receipts = null, last_error = null, last_problem = null,
      shown = case when reply ->> 'text' = '' then shown end,
      parts_sent = case when (conversation_id, channel_id) = ($4, $5) then parts_sent else 0 end,
      seq = case when kind = 'notice' then last_seq else seq end,
      conversation_id = $4, channel_id = $5
    from conversation where (source_id, position) = ($1, $2) and status = $6 returning tenant_id, conversation_id, kind
  ),
  ${reviewWaitSql('again')},
  left_behind as (
    delete from outbox where (conversation_id, source_id, position) = ($3, $1, $2) and exists (select from again))
  insert into outbox (conversation_id, tenant_id, source_id, position) select $4, tenant_id, $1, $2 from again returning 1`;

// The phone of a message's contact, unless they have written from the chat that it is to go to.
const UNPROVEN = `
  select phone from outgoing join contacts on contacts.id = contact_id
  where (source_id, position) = ($1, $2) and not exists (
    select from identities where contact_id = contacts.id and external_type = 'whatsapp' and sender = $3)`;

type Way = Pick<Delivery, 'conversationId' | 'channelId'>;

/** Lists the messages that have not left, and sends again or dismisses those that failed. */
export class Deliveries {
  constructor(
    private readonly database: Database,
    private readonly routes: Routes,
  ) {}

  async failed(caller: Caller, page: PageRequest): Promise<Page<Delivery>> {
    requireRole(caller, 'operator');
    return findPage(this.database.em(), Delivery, { tenantId: caller.tenantId, unresolved: true }, page);
  }

  async ofRuns(caller: Caller, runIds: readonly string[]): Promise<Delivery[]> {
    requireRole(caller, 'operator');
    return this.database
      .em()
      .find(
        Delivery,
        { tenantId: caller.tenantId, sourceId: { $in: [...runIds] }, status: { $in: ['queued', 'failed'] } },
        { orderBy: { position: 'asc' } },
      );
  }

  /** Puts a failed message at the end of its conversation's queue, where the next sweep finds it. */
  async retry(caller: Caller, id: string): Promise<Delivery> {
    return this.database.transaction(async (em) => {
      const delivery = await findFailed(em, caller, id);
      if (delivery.withdrawn) {
        const text = 'This message is out of date: what it is about has changed since. Write a new one.';
        throw refusal('conflict', 'message_out_of_date', text);
      }
      const { tenantId, channelId } = delivery;
      const connected = await em.count(Channel, { tenantId, id: channelId, state: { $ne: 'disconnected' } });
      const way = connected ? await this.sameChannel(em, delivery) : await this.otherWay(em, delivery);
      if (!way) {
        throw refusal(
          'conflict',
          'channel_disconnected',
          "This reply's channel is disconnected. Connect it again first.",
        );
      }
      if (!(await this.queueAgain(em, delivery, way))) throw notFound('failed delivery', id);
      return em.refreshOrFail(delivery);
    });
  }

  /** Takes a failed message off the list. The transcript still shows that it failed. */
  async dismiss(caller: Caller, id: string): Promise<Delivery> {
    const em = this.database.em();
    const delivery = await findFailed(em, caller, id);
    const { sourceId, position } = delivery;
    await em.nativeUpdate(Delivery, { sourceId, position }, { unresolved: false });
    return em.assign(delivery, { unresolved: false });
  }

  /** For a waiting message whose channel has gone. False when it is no notice, or nothing else reaches its contact. */
  reroute({ sourceId, position }: OutgoingKey): Promise<boolean> {
    return this.database.transaction(async (em) => {
      const delivery = await em.findOne(Delivery, { sourceId, position, status: 'queued' });
      const way = delivery && (await this.otherWay(em, delivery));
      return Boolean(way && (await this.queueAgain(em, delivery, way)));
    });
  }

  /**
   * For a notice that waits to go to a phone number. If its contact has been given another since, it moves to that one's
   * chat, and if they have none it must fail: the old number may be a stranger's.
   */
  async readdress({ sourceId, position }: OutgoingKey, chat: string): Promise<'send' | 'moved' | Problem> {
    const [unproven] = await this.database.query<{ phone: string | null }>(UNPROVEN, [
      sourceId,
      position,
      chat,
    ]);
    if (!unproven || (unproven.phone && whatsappIds(unproven.phone).includes(chat))) return 'send';
    return this.database.transaction(async (em) => {
      const delivery = await em.findOne(Delivery, { sourceId, position, status: 'queued' });
      if (!delivery?.contactId) return 'moved';
      const { tenantId, contactId, channelId } = delivery;
      const route = await this.routes.find(em, { tenantId, contactId, channelId });
      if (route instanceof TurnoError)
        return problem('phone_removed', 'It was not sent: the contact no longer has that phone number.');
      if (route.chat === chat) return 'send';
      await this.queueAgain(em, delivery, {
        channelId,
        conversationId: await this.routes.open(em, tenantId, route),
      });
      return 'moved';
    });
  }

  /** A notice that failed for a mistyped number goes to the one that its contact has by now. */
  private async sameChannel(em: EntityManager, delivery: Delivery): Promise<Way> {
    const { tenantId, contactId, conversationId, channelId, kind } = delivery;
    if (kind !== 'notice' || !contactId) return delivery;
    const { externalRef } = await em.findOneOrFail(Conversation, { tenantId, id: conversationId });
    if ((await addressesOf(em, tenantId, contactId)).some(({ sender }) => sender === externalRef))
      return delivery;
    const route = required(await this.routes.find(em, { tenantId, contactId, channelId }));
    return { channelId, conversationId: await this.routes.open(em, tenantId, route) };
  }

  /** A reply belongs to its chat. A notice is for a person, wherever they can be reached by now. */
  private async otherWay(em: EntityManager, delivery: Delivery): Promise<Way | null> {
    const { tenantId, contactId, channelId, kind, reply } = delivery;
    if (kind !== 'notice' || !contactId) return null;
    const old = await em.findOne(Channel, { tenantId, id: channelId });
    const route = await this.routes.find(em, {
      tenantId,
      contactId,
      agentId: old?.agentId,
      account: old && `${old.kind}:${old.accountId}`,
      reply,
    });
    if (route instanceof TurnoError) return null;
    // Another agent speaks for the old one only through the account that it has inherited.
    if (route.agentId !== old?.agentId && route.account !== `${old?.kind}:${old?.accountId}`) return null;
    return { channelId: route.channelId, conversationId: await this.routes.open(em, tenantId, route) };
  }

  private async queueAgain(em: EntityManager, delivery: Delivery, way: Way): Promise<boolean> {
    const { sourceId, position, conversationId, status } = delivery;
    const values = [sourceId, position, conversationId, way.conversationId, way.channelId, status];
    return (await this.database.query(QUEUE_AGAIN, values, em)).length > 0;
  }
}

/** By its id in the list of failures, or by that of its entry in a transcript. */
async function findFailed(em: EntityManager, caller: Caller, id: string): Promise<Delivery> {
  requireRole(caller, 'operator');
  const entry = keyOfEntry(id);
  const names: FilterQuery<Delivery>[] = [
    { id: idOrNothing(id), unresolved: true },
    ...(entry ? [entry] : []),
  ];
  const delivery = await em.findOne(Delivery, { tenantId: caller.tenantId, status: 'failed', $or: names });
  if (!delivery) throw notFound('failed delivery', id);
  return delivery;
}
