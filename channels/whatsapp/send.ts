import type { AnyMessageContent } from '@whiskeysockets/baileys';
import { causeOf } from '../../src/sdk/cause.js';
import { ChannelError, type ChannelHost, type OutgoingFile, type SendResult } from '../../src/sdk/channel.js';
import type { Reply } from '../../src/sdk/message.js';
import { fileOf, MIB } from '../../src/sdk/outgoing-file.js';
import { toWhatsApp } from '../whatsapp-common/format.js';
import { listNote, numberedList } from '../whatsapp-common/numbered-list.js';
import { addressKey, buttonsKey, expirationKey } from './chats.js';
import type { Baileys } from './library.js';
import { firstJid, knownJid } from './people.js';
import type { SentMessages } from './sent.js';
import type { Socket } from './service.js';

// WhatsApp states no limits for its apps. These are the Cloud API's.
const MAX_LENGTH = 4096;
const MAX_CAPTION = 1024;
const MAX_IMAGE_MIB = 5;
const MAX_DOCUMENT_MIB = 100;

const IMAGE_TYPES = ['image/jpeg', 'image/png'];
const UPLOAD_TIMEOUT_MS = 60_000;

/** A socket that is logged in, with the messages that Turno has sent. */
export interface OpenSocket {
  baileys: Baileys;
  socket: Socket;
  sent: SentMessages;
}

/** Whether this Markdown fits one message. */
export function fits(markdown: string): boolean {
  return toWhatsApp(markdown).length <= MAX_LENGTH;
}

export function fitsCaption({ text, buttons }: Reply): boolean {
  return text.length <= MAX_LENGTH && numberedList(toWhatsApp(text), buttons).length <= MAX_CAPTION;
}

export async function send(
  { baileys, socket, sent }: OpenSocket,
  host: ChannelHost,
  chat: string,
  reply: Reply,
  deliveryId: string,
): Promise<SendResult> {
  try {
    const content = contentFor(reply, await fileOf(host, reply, () => MAX_DOCUMENT_MIB));
    const { jid: known, expiration } = await routeTo(host, chat);
    const jid = known ?? (await firstJid(socket, host, chat));
    const record = { deliveryId, expiration, text: 'text' in content ? content.text : undefined };
    const id = await sent.record(chat, record);
    // Stored first, since the answer can come before the send resolves.
    const notes = { [buttonsKey(chat)]: listNote(reply.buttons, deliveryId) };
    await host.store.set(known ? notes : { ...notes, [addressKey(chat)]: jid }, chat);

    const options = {
      messageId: id,
      ephemeralExpiration: expiration,
      mediaUploadTimeoutMs: UPLOAD_TIMEOUT_MS,
    };
    const message = (await socket.sendMessage(jid, content, options))?.message;
    if (message && record.text === undefined) {
      const encoded = Buffer.from(baileys.proto.Message.encode(message).finish()).toString('base64');
      // It has left, so an error here must not have it sent again.
      await sent
        .complete(chat, { id, ...record, encoded })
        .catch((error: unknown) => host.warn('A sent file could not be noted', error));
    }
    return { outcome: 'sent', serviceId: id };
  } catch (error) {
    if (error instanceof ChannelError)
      return { outcome: error.kind === 'refused' ? 'failed' : 'retry', ...causeOf(error.problem) };
    host.warn('A reply could not be sent', error);
    return {
      outcome: 'retry',
      reason: 'The connection to WhatsApp, or to the database, failed during the send.',
    };
  }
}

function contentFor({ text: markdown, buttons, location }: Reply, file?: OutgoingFile): AnyMessageContent {
  if (location) {
    const { latitude: degreesLatitude, longitude: degreesLongitude, name, address } = location;
    return { location: { degreesLatitude, degreesLongitude, name, address } };
  }
  // A preview would make this server fetch whatever address the text holds.
  if (!file) return { text: numberedList(toWhatsApp(markdown), buttons), linkPreview: null };

  const { bytes, mimeType: mimetype, name: fileName } = file;
  const caption = numberedList(markdown.trim() && toWhatsApp(markdown), buttons) || undefined;
  const isImage = IMAGE_TYPES.includes(mimetype) && bytes.length <= MAX_IMAGE_MIB * MIB;
  return isImage ? { image: bytes, mimetype, caption } : { document: bytes, mimetype, fileName, caption };
}

export async function showTyping({ socket }: OpenSocket, host: ChannelHost, chat: string): Promise<void> {
  try {
    const jid = (await routeTo(host, chat)).jid ?? (await knownJid(host, chat));
    if (jid) await socket.sendPresenceUpdate('composing', jid);
  } catch {
    // The reply does not depend on it.
  }
}

async function routeTo(host: ChannelHost, chat: string): Promise<{ jid?: string; expiration?: number }> {
  const known = await host.store.get([addressKey(chat), expirationKey(chat)]);
  return {
    jid: known[addressKey(chat)],
    expiration: Number(known[expirationKey(chat)]) || undefined,
  };
}
