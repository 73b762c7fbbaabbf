import { z } from 'zod';
import type { GraphApi } from './graph-api.js';

/** The sign lasts 25 s, or until a reply. */
const RENEW_AFTER_MS = 20_000;
const MAX_CHATS = 1000;

/**
 * Meta shows typing only in answer to a message, named by its id. The ids stay in memory, since the process
 * that receives a message nearly always answers it, and a missing sign does no harm.
 */
export class Typing {
  private readonly latest = new Map<string, { messageId: string; shownAt: number }>();

  constructor(
    private readonly api: GraphApi,
    private readonly phoneNumberId: string,
  ) {}

  heard(chat: string, messageId: string): void {
    this.latest.delete(chat);
    this.latest.set(chat, { messageId, shownAt: 0 });

    const [oldest] = this.latest.keys();
    if (oldest && this.latest.size > MAX_CHATS) this.latest.delete(oldest);
  }

  replied(chat: string): void {
    const latest = this.latest.get(chat);
    if (latest) latest.shownAt = 0;
  }

  async show(chat: string): Promise<void> {
    const latest = this.latest.get(chat);
    if (!latest || Date.now() - latest.shownAt < RENEW_AFTER_MS) return;
    latest.shownAt = Date.now();

    const body = {
      messaging_product: 'whatsapp',
      status: 'read',
      message_id: latest.messageId,
      typing_indicator: { type: 'text' },
    };
    // A reply follows, and reports whatever is wrong with the number.
    await this.api.call(`${this.phoneNumberId}/messages`, z.unknown(), { body });
  }
}
