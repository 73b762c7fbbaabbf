import type { ChannelHost, SendResult } from '../../src/sdk/channel.js';
import type { Reply } from '../../src/sdk/message.js';
import { toWhatsApp } from '../whatsapp-common/format.js';
import { numberedList } from '../whatsapp-common/numbered-list.js';
import { addressKey, buttonsKey, expirationKey } from './chats.js';
import { knownJid } from './people.js';
import type { SentMessages } from './sent.js';
import type { Socket } from './service.js';

/** WhatsApp states no limit for its apps. This is the Cloud API's. */
const MAX_LENGTH = 4096;

/** A socket that is logged in, with the messages that Turno has sent. */
export interface OpenSocket {
  socket: Socket;
  sent: SentMessages;
}

/** Whether this Markdown fits one message. */
export function fits(markdown: string): boolean {
  return toWhatsApp(markdown).length <= MAX_LENGTH;
}

export async function send(
  { socket, sent }: OpenSocket,
  host: ChannelHost,
  chat: string,
  { text: markdown, buttons }: Reply,
  deliveryId: string,
): Promise<SendResult> {
  const text = numberedList(toWhatsApp(markdown), buttons);
  try {
    const { jid, expiration } = await routeTo(host, chat);
    if (!jid) {
      return {
        outcome: 'failed',
        reason: 'Only the Cloud API has an address for this person. They must write first.',
      };
    }
    const messageId = await sent.record(chat, { deliveryId, text, expiration });
    // Stored first, since the answer can come before the send resolves.
    await host.store.set({ [buttonsKey(chat)]: buttons.length > 0 ? JSON.stringify(buttons) : null }, chat);
    // A preview would make this server fetch whatever address the text holds.
    await socket.sendMessage(
      jid,
      { text, linkPreview: null },
      { messageId, ephemeralExpiration: expiration },
    );
    return { outcome: 'sent' };
  } catch (error) {
    host.warn('A reply could not be sent', error);
    return {
      outcome: 'retry',
      reason: 'The connection to WhatsApp, or to the database, failed during the send.',
    };
  }
}

export async function showTyping({ socket }: OpenSocket, host: ChannelHost, chat: string): Promise<void> {
  try {
    const { jid } = await routeTo(host, chat);
    if (jid) await socket.sendPresenceUpdate('composing', jid);
  } catch {
    // The reply does not depend on it.
  }
}

async function routeTo(
  host: ChannelHost,
  chat: string,
): Promise<{ jid: string | null; expiration?: number }> {
  const known = await host.store.get([addressKey(chat), expirationKey(chat)]);
  return {
    jid: known[addressKey(chat)] ?? (await knownJid(host, chat)),
    expiration: Number(known[expirationKey(chat)]) || undefined,
  };
}
