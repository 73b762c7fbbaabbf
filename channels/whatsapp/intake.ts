import type { Contact, WAMessage, WAMessageUpdate } from '@whiskeysockets/baileys';
import type { ChannelHost, Receipt } from '../../src/sdk/channel.js';
import { withChoice } from '../whatsapp-common/numbered-list.js';
import { ownersText, type Said, unreadable } from '../whatsapp-common/said.js';
import { addressKey, buttonsKey, expirationKey } from './chats.js';
import { contentOf } from './content.js';
import { expirationOf, timerSetBy } from './disappearing.js';
import type { Baileys } from './library.js';
import { idsOf, isPhone, jidOf, personId } from './people.js';
import type { SentMessages } from './sent.js';
import type { Socket } from './service.js';
import { retryUntil, within } from './waiting.js';

const MAX_ID_LENGTH = 128;
/** Baileys asks the sender and the phone for a message that it cannot decrypt, which takes seconds if it works. */
const DECRYPTED_WITHIN_MS = 60_000;
const DRAIN_MS = 5000;
const KEPT_AFTER_CLOSING_MS = 60 * 60_000;

/** The socket that a message came by, with what is needed to read it. */
export interface Source {
  baileys: Baileys;
  socket: Socket;
  sent: SentMessages;
  me: Contact | undefined;
}

/** A message that is to be stored, with the id of the person in whose chat it is. */
interface Arrival {
  message: WAMessage;
  person: string;
  id: string;
  content: Said;
  expiration?: number;
}

/**
 * Stores what arrives, in order. Baileys has acknowledged it already, so this queue holds the only copy: it
 * outlives each socket, and waits for a database that is away.
 */
export class Intake {
  private queue = Promise.resolve();
  private giveUpAt = Number.POSITIVE_INFINITY;
  /** By message id: those that came undecrypted, and may yet come again with their content. */
  private readonly awaited = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly host: ChannelHost,
    private readonly maxAgeMinutes: number,
  ) {}

  open(): void {
    this.giveUpAt = Number.POSITIVE_INFINITY;
  }

  /** Waits a little for the queue, which then goes on by itself, but not for ever: the agent may be gone. */
  async close(): Promise<void> {
    this.giveUpAt = Date.now() + KEPT_AFTER_CLOSING_MS;
    await within(DRAIN_MS, this.queue);
  }

  message(message: WAMessage, source: Source): void {
    const { baileys, socket, sent, me } = source;
    const { key, messageTimestamp } = message;
    const person = personId(key.remoteJid);
    const id = key.id?.slice(0, MAX_ID_LENGTH);
    if (!person || !id || person === personId(me?.id) || person === personId(me?.lid)) return;
    if (key.fromMe && sent.isOurs(id)) {
      // While Baileys buffers events, it writes a message's updates into the message.
      this.update({ key, update: message }, source);
      return;
    }
    const ageMinutes = messageTimestamp ? (Date.now() / 1000 - baileys.toNumber(messageTimestamp)) / 60 : 0;
    const content = contentOf(baileys, message);
    const expiration =
      content && !content.edits ? expirationOf(baileys, message) : timerSetBy(baileys, message);
    const startsTurn = content && !key.fromMe && ageMinutes <= this.maxAgeMinutes;
    if (expiration !== undefined && !startsTurn) {
      this.enqueue(async () => this.updateTimer(await idsOf(person, key, socket), expiration));
    }
    if (ageMinutes > this.maxAgeMinutes) return;

    clearTimeout(this.awaited.get(id));
    this.awaited.delete(id);
    if (content) this.enqueue(() => this.store({ message, person, id, content, expiration }, socket));
    else if (!key.fromMe && message.messageStubType === baileys.WAMessageStubType.CIPHERTEXT) {
      // The first message after an ad's click often comes so. Its own id stays free, for when the content comes late.
      const stub = { message, person, id: `${id}:unread`, content: unreadable() };
      const giveUp = (): void => {
        this.awaited.delete(id);
        this.enqueue(() => this.store(stub, socket));
      };
      this.awaited.set(id, setTimeout(giveUp, DECRYPTED_WITHIN_MS).unref());
    }
  }

  /** A send resolves once it is written to the socket. Receipts, and WhatsApp's refusal, come later as updates. */
  update({ key, update }: WAMessageUpdate, { baileys, socket, sent }: Source): void {
    const { id, fromMe } = key;
    if (!id || !fromMe || !sent.isOurs(id)) return;
    const { ERROR, DELIVERY_ACK, READ } = baileys.WAMessageStatus;
    const person = personId(key.remoteJid);

    if (person && update.status && update.status >= DELIVERY_ACK) {
      const status: Receipt['status'] = update.status >= READ ? 'read' : 'delivered';
      this.enqueue(async () => {
        const deliveryId = (await sent.find(id))?.deliveryId;
        // Only the latest messages are kept here. The core finds an older one by its chat, which is one of these.
        const chats = deliveryId ? [person] : await this.chatsOf(await idsOf(person, key, socket));
        await this.host.receipts(chats.map((chat) => ({ chat, serviceId: id, deliveryId, status })));
      });
    }
    if (update.status !== ERROR) return;
    const code = update.messageStubParameters?.[0] ?? 'no code';
    const reason =
      code === '463'
        ? 'WhatsApp restricts this number from writing to this person (463). Wait until they write: retrying makes the restriction worse.'
        : `WhatsApp refused the message (${code}).`;
    this.enqueue(async () => {
      const message = await sent.find(id);
      if (message) await this.host.deliveryFailed(message.deliveryId, reason);
    });
  }

  private async store({ message, person, id, content, expiration }: Arrival, socket: Socket): Promise<void> {
    const { host } = this;
    const ids = await idsOf(person, message.key, socket);
    const chat = await host.identify(ids);
    // The sender's app makes up the id, so it is unique for that sender at best.
    const names = { chat, dedupeKey: `${chat}:${id}`, serviceId: id };
    if (message.key.fromMe) {
      // A number now answers the owner, not the agent's last list.
      await host.store.set({ [buttonsKey(chat)]: null });
      return host.ownerReplied({ ...names, text: ownersText(content) });
    }

    const known = await host.store.get([addressKey(chat), buttonsKey(chat), expirationKey(chat)]);
    const jid = jidOf(person);
    if (known[addressKey(chat)] !== jid) await host.store.set({ [addressKey(chat)]: jid }, chat);
    await this.keepTimer(chat, expiration, known);
    const phone = ids.find(isPhone);
    const sender = { id: chat, name: message.pushName || undefined, phone: phone && `+${phone}` };
    await host.accept([{ ...names, sender, ...withChoice(content, known[buttonsKey(chat)]) }]);
  }

  /** Every id of a person. Unlike `identify`, it stores nothing. */
  private async chatsOf(ids: string[]): Promise<string[]> {
    return [...new Set((await Promise.all(ids.map((id) => this.host.aliasesOf(id)))).flat())];
  }

  /** Only for a person who has written, so that nothing is kept about the owner's other chats. */
  private async updateTimer(ids: string[], seconds: number): Promise<void> {
    for (const chat of await this.chatsOf(ids)) {
      const known = await this.host.store.get([addressKey(chat), expirationKey(chat)]);
      if (addressKey(chat) in known) await this.keepTimer(chat, seconds, known);
    }
  }

  private async keepTimer(
    chat: string,
    seconds: number | undefined,
    known: Record<string, string>,
  ): Promise<void> {
    const key = expirationKey(chat);
    if (seconds === undefined || seconds === Number(known[key] ?? 0)) return;
    await this.host.store.set({ [key]: seconds ? String(seconds) : null }, chat);
  }

  private enqueue(work: () => Promise<void>): void {
    this.queue = this.queue
      .then(() => retryUntil(work, () => Date.now() > this.giveUpAt, this.host.warn))
      .catch((error: unknown) =>
        this.host.warn('Something that WhatsApp delivered could not be stored, and is lost', error),
      );
  }
}
