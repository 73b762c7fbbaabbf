import type { Contact, WAMessage, WAMessageUpdate } from '@whiskeysockets/baileys';
import type { ChannelHost } from '../../src/sdk/channel.js';
import { addressKey, buttonsKey, chosenLabel, expirationKey } from './chats.js';
import { type Content, contentOf } from './content.js';
import { expirationOf, timerSetBy } from './disappearing.js';
import type { Baileys } from './library.js';
import { idsOf, jidOf, personId } from './people.js';
import type { SentMessages } from './sent.js';
import type { Socket } from './service.js';
import { retryUntil, within } from './waiting.js';

const MAX_ID_LENGTH = 128;
const DRAIN_MS = 5000;
const KEPT_AFTER_CLOSING_MS = 60 * 60_000;

/** The socket that a message came by, with what is needed to read it. */
export interface Source {
  baileys: Baileys;
  socket: Socket;
  sent: SentMessages;
  me: Contact | undefined;
}

/**
 * Stores what arrives, in order. Baileys has acknowledged it already, so this queue holds the only copy: it
 * outlives each socket, and waits for a database that is away.
 */
export class Intake {
  private queue = Promise.resolve();
  private giveUpAt = Number.POSITIVE_INFINITY;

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

  message(message: WAMessage, { baileys, socket, sent, me }: Source): void {
    const { key, messageTimestamp } = message;
    const person = personId(key.remoteJid);
    const id = key.id?.slice(0, MAX_ID_LENGTH);
    if (!person || !id || person === personId(me?.id) || person === personId(me?.lid)) return;
    if (key.fromMe && sent.isOurs(id)) return;
    const ageMinutes = messageTimestamp ? (Date.now() / 1000 - baileys.toNumber(messageTimestamp)) / 60 : 0;
    const content = contentOf(baileys, message);
    const expiration = content ? expirationOf(baileys, message) : timerSetBy(baileys, message);
    const startsTurn = content && !key.fromMe && ageMinutes <= this.maxAgeMinutes;
    if (expiration !== undefined && !startsTurn) {
      this.enqueue(async () => this.updateTimer(await idsOf(person, key, socket), expiration));
    }
    if (!content || ageMinutes > this.maxAgeMinutes) return;

    this.enqueue(async () => {
      const chat = await this.host.identify(await idsOf(person, key, socket));
      // The sender's app makes up the id, so it is unique for that sender at best.
      const dedupeKey = `${chat}:${id}`;
      if (key.fromMe) return this.fromOwner(chat, dedupeKey, content);

      const known = await this.host.store.get([addressKey(chat), buttonsKey(chat), expirationKey(chat)]);
      const jid = jidOf(person);
      if (known[addressKey(chat)] !== jid) await this.host.store.set({ [addressKey(chat)]: jid }, chat);
      await this.keepTimer(chat, expiration, known);
      const { text, attachments } = content;
      const label = attachments.length === 0 ? chosenLabel(text, known[buttonsKey(chat)]) : undefined;
      const sender = { id: chat, name: message.pushName || undefined };
      await this.host.accept([
        { dedupeKey, chat, sender, text: label ?? text, pressedButton: label !== undefined, attachments },
      ]);
    });
  }

  /** A send resolves once it is written to the socket. WhatsApp's refusal comes later, as an update. */
  update({ key: { id, fromMe }, update }: WAMessageUpdate, { baileys, sent }: Source): void {
    if (!id || !fromMe || update.status !== baileys.WAMessageStatus.ERROR) return;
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

  /** Only for a person who has written, so that nothing is kept about the owner's other chats. */
  private async updateTimer(ids: string[], seconds: number): Promise<void> {
    const chats = new Set((await Promise.all(ids.map((id) => this.host.aliasesOf(id)))).flat());
    for (const chat of chats) {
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

  private async fromOwner(chat: string, dedupeKey: string, { text, attachments }: Content): Promise<void> {
    // A number now answers the owner, not the agent's last list.
    await this.host.store.set({ [buttonsKey(chat)]: null });
    await this.host.ownerReplied({ chat, dedupeKey, text: text || `[${attachments[0]?.kind}]` });
  }

  private enqueue(work: () => Promise<void>): void {
    this.queue = this.queue
      .then(() => retryUntil(work, () => Date.now() > this.giveUpAt, this.host.warn))
      .catch((error: unknown) =>
        this.host.warn('Something that WhatsApp delivered could not be stored, and is lost', error),
      );
  }
}
