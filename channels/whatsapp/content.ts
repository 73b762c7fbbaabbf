import type { proto, WAMessage } from '@whiskeysockets/baileys';
import { labelled, lines } from '../../src/sdk/in-words.js';
import type { Attachment, Referral } from '../../src/sdk/message.js';
import { type Said, said, unreadable } from '../whatsapp-common/said.js';
import { cardOf } from './cards.js';
import type { Baileys } from './library.js';
import { mediaRef } from './media.js';

/** What nobody wrote to the business: the protocol's own traffic, reactions, votes, pins and calls. */
const NO_MESSAGE = new Set<string>([
  'albumMessage',
  'bcallMessage',
  'call',
  'callLogMesssage',
  'chat',
  'encEventResponseMessage',
  'encReactionMessage',
  'eventCoverImage',
  'fastRatchetKeySenderKeyDistributionMessage',
  'groupStatusMentionMessage',
  'keepInChatMessage',
  'limitSharingMessage',
  'messageContextInfo',
  'messageHistoryBundle',
  'messageHistoryNotice',
  'pinInChatMessage',
  'pollCreationOptionImageMessage',
  'pollUpdateMessage',
  'protocolMessage',
  'reactionMessage',
  // An edit in the newer form, which the library cannot decrypt.
  'secretEncryptedMessage',
  'senderKeyDistributionMessage',
  'statusMentionMessage',
  'statusNotificationMessage',
  'statusStickerInteractionMessage',
  'stickerSyncRmrMessage',
] satisfies (keyof proto.IMessage)[]);

/** What a person said, and what it refers to. A kind that Turno does not know is unreadable, and never dropped. */
export function contentOf(baileys: Baileys, { key, message }: WAMessage): Said | null {
  const inner = baileys.normalizeMessageContent(message);
  // WhatsApp shows a view-once message on the phone alone.
  if (!inner) return key.isViewOnce ? unreadable() : null;

  const { editedMessage, key: edited } = inner.protocolMessage ?? {};
  if (editedMessage) {
    const text = textOf(baileys, editedMessage);
    return text && edited?.id ? { ...said(text), edits: edited.id } : null;
  }
  if (!Object.entries(inner).some(([field, value]) => value && !NO_MESSAGE.has(field))) return null;

  const association =
    message?.messageContextInfo?.messageAssociation ?? inner.messageContextInfo?.messageAssociation;
  const { stanzaId, quotedMessage, externalAdReply: ad } = contextOf(inner) ?? {};
  const referral = ad ? referralOf(ad) : undefined;
  const body = bodyOf(inner, association?.parentMessageKey?.id ?? undefined);
  const quoted =
    stanzaId || quotedMessage
      ? { serviceId: stanzaId || undefined, text: textOf(baileys, quotedMessage) }
      : undefined;
  return { ...(body ?? (referral ? said('') : unreadable())), quoted, referral };
}

/** Each kind of content has a `contextInfo` of its own. */
export function contextOf(inner: proto.IMessage): proto.IContextInfo | undefined {
  const parts: ({ contextInfo?: proto.IContextInfo | null } | null)[] = Object.values(inner);
  return parts.find((part) => part?.contextInfo)?.contextInfo ?? undefined;
}

function textOf(baileys: Baileys, message: proto.IMessage | null | undefined): string | undefined {
  const body = bodyOf(baileys.normalizeMessageContent(message) ?? {});
  return body?.text || body?.attachments[0]?.name;
}

function referralOf({ sourceId, title, body, sourceUrl }: proto.ContextInfo.IExternalAdReplyInfo): Referral {
  return {
    id: sourceId || undefined,
    title: title || undefined,
    body: body || undefined,
    url: sourceUrl || undefined,
  };
}

function bodyOf(inner: proto.IMessage, album?: string): Said | undefined {
  const text = inner.conversation || inner.extendedTextMessage?.text;
  if (text) return said(text);

  const media = mediaOf(inner, album);
  if (media) return media;
  if (inner.stickerMessage || inner.lottieStickerMessage) return said('', { kind: 'sticker' });
  const contacts = inner.contactMessage ? [inner.contactMessage] : inner.contactsArrayMessage?.contacts;
  if (contacts) return said(lines(...contacts.map(contactInWords)), { kind: 'contact' });

  const card = cardOf(inner);
  if (!card) return undefined;
  const header = card.header && mediaOf(card.header);
  const words = lines(header?.text, card.text);
  if (!words && !header) return undefined;
  return { text: words, pressedButton: card.isPress ?? false, attachments: header?.attachments ?? [] };
}

function mediaOf(inner: proto.IMessage, album?: string): Said | undefined {
  const { imageMessage: image, audioMessage: audio, documentMessage: document } = inner;
  const video = inner.videoMessage ?? inner.ptvMessage;
  if (image) return said(image.caption, { kind: 'image', ...fileOf('image', image), album });
  if (audio) return said('', { kind: audio.ptt ? 'voice' : 'audio', ...fileOf('audio', audio) });
  if (video) return said(video.caption, { kind: 'video', ...fileOf('video', video), album });
  if (document) {
    const kind = document.mimetype?.startsWith('image/') ? 'image' : 'document';
    const name = document.fileName || document.title || undefined;
    return said(document.caption, { kind, ...fileOf('document', document), name });
  }

  const place = inner.locationMessage ?? inner.liveLocationMessage;
  return place ? said(placeInWords(place), { kind: 'location' }) : undefined;
}

function fileOf(
  type: Parameters<typeof mediaRef>[0],
  media: Parameters<typeof mediaRef>[1] & { mimetype?: string | null },
): Pick<Attachment, 'ref' | 'mimeType'> {
  // Voice notes come as `audio/ogg; codecs=opus`.
  return { ref: mediaRef(type, media), mimeType: media.mimetype?.split(';')[0]?.trim() || undefined };
}

function placeInWords(place: proto.Message.ILocationMessage & proto.Message.ILiveLocationMessage): string {
  const where = labelled('Location', [
    place.name,
    place.address,
    place.degreesLatitude,
    place.degreesLongitude,
  ]);
  return lines(where, place.comment || place.caption);
}

function contactInWords({ displayName, vcard }: proto.Message.IContactMessage): string {
  const phones = [...(vcard ?? '').matchAll(/^(?:\w+\.)?TEL[^:\r\n]*:(.+)$/gim)].map(([, phone]) =>
    phone?.trim(),
  );
  return labelled('Contact', [displayName, ...phones]);
}
