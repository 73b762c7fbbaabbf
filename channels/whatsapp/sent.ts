import { createHmac, randomBytes } from 'node:crypto';
import type { ChannelStore } from '../../src/sdk/channel.js';

const PREFIX = '3EB0';
const SLOTS = 256;
const NEXT_SLOT = 'sent:next';

export interface SentMessage {
  id: string;
  deliveryId: string;
  /** Of a message that has only text. */
  text?: string;
  /** Of a file or a location, once it has left: the protocol's message, in base64. */
  encoded?: string;
  /** In seconds, in a disappearing chat. */
  expiration?: number;
}

/**
 * Turno's own messages. An id has the shape of WhatsApp Web's, and is made of a slot, a random part and a
 * checksum. The checksum tells it from the owner's for ever, in any process. The slot finds the latest ones again.
 */
export class SentMessages {
  private nextSlot: number | undefined;

  constructor(
    private readonly store: ChannelStore,
    private readonly accountId: string,
  ) {}

  isOurs(id: string): boolean {
    return id === this.signed(id.slice(0, 14));
  }

  /** Gives the id to send it under. */
  async record(chat: string, message: Omit<SentMessage, 'id'>): Promise<string> {
    const stored = this.nextSlot ?? Number((await this.store.get([NEXT_SLOT]))[NEXT_SLOT] ?? 0);
    // Another send may have taken a slot during that read.
    const slot = this.nextSlot ?? stored;
    this.nextSlot = (slot + 1) % SLOTS;
    const id = this.signed(PREFIX + hex(Buffer.concat([Buffer.of(slot), randomBytes(4)])));
    await this.store.set(
      {
        [slotKey(id)]: JSON.stringify({ id, ...message } satisfies SentMessage),
        [NEXT_SLOT]: String(this.nextSlot),
      },
      chat,
    );
    return id;
  }

  /** Adds what is known only after the send. */
  async complete(chat: string, message: SentMessage): Promise<void> {
    await this.store.set({ [slotKey(message.id)]: JSON.stringify(message) }, chat);
  }

  async find(id: string): Promise<SentMessage | undefined> {
    if (!this.isOurs(id)) return undefined;
    const stored = (await this.store.get([slotKey(id)]))[slotKey(id)];
    const sent: SentMessage | undefined = stored && JSON.parse(stored);
    return sent?.id === id ? sent : undefined;
  }

  private signed(start: string): string {
    return start + hex(createHmac('sha256', this.accountId).update(start).digest().subarray(0, 4));
  }
}

function slotKey(id: string): string {
  return `sent:${id.slice(PREFIX.length, PREFIX.length + 2)}`;
}

function hex(bytes: Buffer): string {
  return bytes.toString('hex').toUpperCase();
}
