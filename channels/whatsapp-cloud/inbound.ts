import { causeOf } from '../../src/sdk/cause.js';
import type { ChannelHost, Receipt } from '../../src/sdk/channel.js';
import type { InboundMessage } from '../../src/sdk/message.js';
import { isBareNumber, withChoice } from '../whatsapp-common/numbered-list.js';
import { ownersText } from '../whatsapp-common/said.js';
import { chatOf, knownChat } from './address.js';
import { contentOf } from './content.js';
import { explain, kindOf, MARKETING_CAPPED, OPTED_OUT, WINDOW_CLOSED } from './failure.js';
import { noteChoice, noteRefusal } from './marketing.js';
import { NOTE } from './notes.js';
import type { Change, Message, Status } from './payload.js';
import { reportRestriction } from './send.js';
import type { Typing } from './typing.js';

interface Authored {
  message: Message;
  phone?: string;
  userId?: string;
  name?: string;
  /** The owner sent it from the Business app, and the ids are those of the customer whom it went to. */
  isOwners?: boolean;
}

/** Hands what a webhook brought to the core: customers' messages, the owner's, and news of deliveries. */
export async function acceptChanges(changes: Change[], host: ChannelHost, typing: Typing): Promise<void> {
  // Meta promises no order. Within one request, the times restore it to the second.
  const authored = [...changes.flatMap(withAuthors), ...changes.flatMap(echoesIn)].sort(
    (a, b) => a.message.timestamp - b.message.timestamp,
  );
  const chats = new Map<string, string | null>();
  const messages: InboundMessage[] = [];

  for (const { message, phone, userId, name, isOwners } of authored) {
    const content = contentOf(message);
    if (!content) continue;
    const ids = `${phone} ${userId}`;
    const chat = chats.get(ids) ?? (await chatOf(host, phone, userId));
    chats.set(ids, chat);
    if (!chat) continue;

    const { id } = message;
    const listKey = NOTE.numbered(chat);
    if (isOwners) {
      await host.accept(messages.splice(0));
      // A number now answers the owner, not the agent's last list.
      await host.store.set({ [listKey]: null });
      await host.ownerReplied({ chat, dedupeKey: id, serviceId: id, text: ownersText(content) });
      continue;
    }

    typing.heard(chat, id);
    const list = isBareNumber(content) ? (await host.store.get([listKey]))[listKey] : undefined;
    const sender = { id: chat, name, phone: phone && `+${phone}` };
    messages.push({ dedupeKey: id, serviceId: id, chat, sender, ...withChoice(content, list) });
  }
  await host.accept(messages);

  for (const { wa_id, user_id, value, timestamp } of changes.flatMap((change) => change.user_preferences)) {
    const chat = await knownChat(host, wa_id, user_id);
    const choice = { stopped: value === 'stop', at: timestamp * 1000 };
    if (chat) await noteChoice(host, chat, choice);
    // Someone who has never written may still be a contact who gets broadcasts.
    else if (wa_id) await host.marketingChosen?.(wa_id, choice);
  }
  const statuses = changes.flatMap((change) => change.statuses);
  const receipts = statuses.flatMap(receiptOf);
  if (receipts.length > 0) await host.receipts(receipts);
  for (const status of statuses) if (status.status === 'failed') await reportFailure(status, host);
}

/** Nothing for a message that another program sent from the same number, which has no delivery id. */
function receiptOf({
  id,
  status,
  recipient_id,
  recipient_user_id,
  biz_opaque_callback_data: deliveryId,
}: Status): Receipt[] {
  const reached = status === 'played' ? 'read' : status;
  if (!deliveryId || (reached !== 'delivered' && reached !== 'read')) return [];
  return [{ chat: recipient_id ?? recipient_user_id ?? '', serviceId: id, deliveryId, status: reached }];
}

function echoesIn({ message_echoes: echoes }: Change): Authored[] {
  return echoes.map((message) => ({
    message,
    phone: message.to,
    userId: message.to_user_id,
    isOwners: true,
  }));
}

/** A message may carry only one of its author's two ids, and the list of contacts the other. */
function withAuthors({ contacts, messages }: Change): Authored[] {
  const byId = new Map<string | undefined, Change['contacts'][number]>();
  for (const contact of contacts) byId.set(contact.wa_id, contact).set(contact.user_id, contact);
  byId.delete(undefined);

  return messages.map((message) => {
    const { from, from_user_id } = message;
    const isOnlyPair = !from && !from_user_id && contacts.length === 1 && messages.length === 1;
    const contact = isOnlyPair ? contacts[0] : (byId.get(from_user_id) ?? byId.get(from));
    return {
      message,
      phone: from ?? contact?.wa_id,
      userId: from_user_id ?? contact?.user_id,
      name: contact?.profile?.name,
    };
  });
}

async function reportFailure(status: Status, host: ChannelHost): Promise<void> {
  const { id, timestamp, errors, biz_opaque_callback_data: deliveryId } = status;
  // A repeat of this status must not list the reply again once the admin has retried it.
  const reported = NOTE.reported(id);
  if (!deliveryId || reported in (await host.store.get([reported]))) return;

  const [failure] = errors;
  const cause = causeOf(
    failure ? explain(failure) : 'WhatsApp could not deliver the message, and gave no cause.',
  );
  if (failure && kindOf(failure) === 'restricted') await reportRestriction(host, cause);
  if (failure?.code === WINDOW_CLOSED) {
    // The customer's message reached Turno late, so the window looked open. The retry must use the template.
    const chat = await chatOf(host, status.recipient_id, status.recipient_user_id);
    const closedAt = Math.min((timestamp + 1) * 1000, Date.now());
    if (chat) await host.store.set({ [NOTE.closedAt(chat)]: String(closedAt) }, chat);
  }
  if (failure?.code === OPTED_OUT || failure?.code === MARKETING_CAPPED) {
    const chat = await chatOf(host, status.recipient_id, status.recipient_user_id);
    if (chat) await noteRefusal(host, chat, failure, timestamp * 1000);
  }

  await host.deliveryFailed(deliveryId, cause.reason);
  await host.store.set({ [reported]: 'yes' });
}
