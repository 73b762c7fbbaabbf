import { labelled } from '../../src/sdk/in-words.js';
import type { Attachment } from '../../src/sdk/message.js';
import type { Message } from './update.js';

/** The first match counts, since an animation also has a `document`, and a venue a `location`. */
const ATTACHMENT_FIELDS: [field: string, kind: Attachment['kind']][] = [
  ['photo', 'image'],
  ['voice', 'voice'],
  ['audio', 'audio'],
  ['video', 'video'],
  ['video_note', 'video'],
  ['animation', 'video'],
  ['document', 'document'],
  ['sticker', 'sticker'],
  ['location', 'location'],
  ['venue', 'location'],
  ['contact', 'contact'],
  ['poll', 'other'],
  ['dice', 'other'],
  ['game', 'other'],
  ['story', 'other'],
  ['checklist', 'other'],
  ['paid_media', 'other'],
];

/** Enough to read a receipt. Providers scale a larger photo down anyway. */
const MAX_PHOTO_SIDE = 1600;

export function attachmentOf(message: Message): Attachment | null {
  const kind = ATTACHMENT_FIELDS.find(([field]) => message[field])?.[1];
  if (!kind) return null;

  const { photo, voice, audio, document, media_group_id: album } = message;
  if (photo) return { kind, ref: bestSize(photo), mimeType: 'image/jpeg', album };
  if (voice) return { kind, ref: voice.file_id, mimeType: voice.mime_type ?? 'audio/ogg', album };
  if (audio) return { kind, ref: audio.file_id, mimeType: audio.mime_type ?? 'audio/mpeg', album };
  if (kind === 'document' && document?.mime_type?.startsWith('image/')) {
    return { kind: 'image', ref: document.file_id, mimeType: document.mime_type, album };
  }
  return { kind, album };
}

function bestSize(sizes: NonNullable<Message['photo']>): string | undefined {
  const ascending = sizes.toSorted((a, b) => a.width - b.width);
  const fitting = ascending.findLast(({ width, height }) => Math.max(width, height) <= MAX_PHOTO_SIDE);
  return (fitting ?? ascending[0])?.file_id;
}

/** A location, a venue or a contact card as text. Empty for any other message. */
export function attachmentText({ venue, location = venue?.location, contact }: Message): string {
  if (contact) {
    const name = [contact.first_name, contact.last_name].filter(Boolean).join(' ');
    return labelled('Contact', [name, contact.phone_number]);
  }
  return labelled('Location', [venue?.title, venue?.address, location?.latitude, location?.longitude]);
}
