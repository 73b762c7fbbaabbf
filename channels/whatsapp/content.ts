import type { proto, WAMessage } from '@whiskeysockets/baileys';
import { labelled } from '../../src/sdk/in-words.js';
import type { Attachment } from '../../src/sdk/message.js';
import type { Baileys } from './library.js';
import { mediaRef } from './media.js';

export interface Content {
  text: string;
  attachments: Attachment[];
}

/** Things that a person sends on purpose, and that Turno cannot read. */
const UNREADABLE = [
  'pollCreationMessage',
  'pollCreationMessageV2',
  'pollCreationMessageV3',
  'eventMessage',
  'groupInviteMessage',
  'productMessage',
  'orderMessage',
  'stickerPackMessage',
] as const satisfies (keyof proto.IMessage)[];

/**
 * What a person said. Null for reactions, edits, stubs and the rest of the protocol, which keeps growing, and
 * so is known by having nothing that is listed here.
 */
export function contentOf({ normalizeMessageContent }: Baileys, { key, message }: WAMessage): Content | null {
  const inner = normalizeMessageContent(message);
  // WhatsApp shows a view-once message on the phone alone.
  if (!inner) return key.isViewOnce ? only({ kind: 'other' }) : null;

  const text = inner.conversation || inner.extendedTextMessage?.text;
  if (text) return { text, attachments: [] };

  const { imageMessage: image, audioMessage: audio, documentMessage: document } = inner;
  const association =
    message?.messageContextInfo?.messageAssociation ?? inner.messageContextInfo?.messageAssociation;
  const album = association?.parentMessageKey?.id ?? undefined;
  if (image) {
    return only(
      { kind: 'image', ref: mediaRef('image', image), mimeType: typeOf(image), album },
      image.caption,
    );
  }
  if (audio) {
    return only({
      kind: audio.ptt ? 'voice' : 'audio',
      ref: mediaRef('audio', audio),
      mimeType: typeOf(audio),
    });
  }
  const video = inner.videoMessage ?? inner.ptvMessage;
  if (video) return only({ kind: 'video', album }, video.caption);
  if (document) return only({ kind: 'document' }, document.caption);
  if (inner.stickerMessage || inner.lottieStickerMessage) return only({ kind: 'sticker' });

  const place = inner.locationMessage ?? inner.liveLocationMessage;
  if (place) return only({ kind: 'location' }, placeInWords(place));
  const cards = inner.contactMessage ? [inner.contactMessage] : inner.contactsArrayMessage?.contacts;
  if (cards) return only({ kind: 'contact' }, cards.map(cardInWords).join('\n'));

  return UNREADABLE.some((field) => inner[field]) ? only({ kind: 'other' }) : null;
}

function only(attachment: Attachment, text?: string | null): Content {
  return { text: text ?? '', attachments: [attachment] };
}

/** Voice notes come as `audio/ogg; codecs=opus`. */
function typeOf({ mimetype }: { mimetype?: string | null }): string | undefined {
  return mimetype?.split(';')[0]?.trim() || undefined;
}

function placeInWords(place: proto.Message.ILocationMessage & proto.Message.ILiveLocationMessage): string {
  const where = labelled('Location', [
    place.name,
    place.address,
    place.degreesLatitude,
    place.degreesLongitude,
  ]);
  return [where, place.comment || place.caption].filter(Boolean).join('\n');
}

function cardInWords({ displayName, vcard }: proto.Message.IContactMessage): string {
  const phones = [...(vcard ?? '').matchAll(/^(?:\w+\.)?TEL[^:\r\n]*:(.+)$/gim)].map(([, phone]) =>
    phone?.trim(),
  );
  return labelled('Contact', [displayName, ...phones]);
}
