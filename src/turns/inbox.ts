import type { ChannelInbox, Origin } from '../channel-host/origin.js';
import type { Database } from '../platform/database.js';
import { languageTag } from '../platform/input.js';
import { type InboundMessage, MAX_MESSAGE_LENGTH } from '../sdk/message.js';
import { storableText } from '../sdk/storable.js';
import { batched } from './batch.js';
import { type Accepted, accept, type Incoming } from './sql/accept.js';
import { deliveryFailed, lastHeardFrom, moveChat } from './sql/channel-news.js';

const MAX_NAME_LENGTH = 200;

/** Step 1 of the turn path: a message is stored, with its place in its conversation, before it is acknowledged. */
export class Inbox implements ChannelInbox {
  private readonly store: (messages: Incoming[]) => Promise<Accepted[]>;

  constructor(
    private readonly database: Database,
    private readonly messagesPerMinute: number,
    private readonly wake: (conversationId: string) => void,
  ) {
    this.store = batched((lists) => accept(database, lists));
  }

  async accept(messages: Incoming[]): Promise<Accepted[]> {
    const accepted = await this.store(messages.map(storable));
    for (const { conversationId } of accepted) this.wake(conversationId);
    return accepted;
  }

  async fromChannel({ account, ...origin }: Origin, messages: InboundMessage[]): Promise<void> {
    if (messages.length === 0) return;
    await this.accept(
      messages.map((message) => ({
        ...message,
        ...origin,
        dedupeKey: `${account}:${message.dedupeKey}`,
        audience: 'customer',
        version: null,
        perMinute: this.messagesPerMinute,
      })),
    );
  }

  moveChat(origin: Origin, from: string, to: string): Promise<void> {
    return moveChat(this.database, origin, from, to);
  }

  lastHeardFrom(origin: Origin, chat: string): Promise<Date | null> {
    return lastHeardFrom(this.database, origin, chat);
  }

  deliveryFailed(origin: Origin, deliveryId: string, reason: string): Promise<void> {
    return deliveryFailed(this.database, origin, deliveryId, storableText(reason));
  }
}

/** A message that the database refused would be delivered again and again, and block its chat. */
function storable(message: Incoming): Incoming {
  const { id, name, language } = message.sender;
  return {
    ...message,
    dedupeKey: message.dedupeKey && storableText(message.dedupeKey),
    text: storableText(message.text.slice(0, MAX_MESSAGE_LENGTH)),
    attachments: message.attachments.map(({ kind, ref, mimeType, album }) => ({
      kind,
      ref: ref && storableText(ref),
      mimeType: mimeType && storableText(mimeType),
      album: album && storableText(album),
    })),
    sender: {
      id,
      name: name && storableText(name.slice(0, MAX_NAME_LENGTH)),
      // It goes into the model's instructions, so it must be a tag and nothing more.
      language: language && languageTag.safeParse(language).data,
    },
  };
}
