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
  ['rich_message', 'other'],
  ['invoice', 'other'],
  ['giveaway', 'other'],
  ['giveaway_winners', 'other'],
  ['web_app_data', 'other'],
  ['users_shared', 'other'],
  ['chat_shared', 'other'],
];

/** Enough to read a receipt. Providers scale a larger photo down anyway. */
const MAX_PHOTO_SIDE = 1600;

export function attachmentOf(message: Message): Attachment | null {
  const kind = ATTACHMENT_FIELDS.find(([field]) => message[field])?.[1];
  if (!kind) return null;

  const { photo, voice, audio, video = message.video_note, document, media_group_id: album } = message;
  if (photo) return { kind, ref: bestSize(photo), mimeType: 'image/jpeg', album };
  if (voice) return { kind, ref: voice.file_id, mimeType: voice.mime_type ?? 'audio/ogg', album };
  if (audio)
    return {
      kind,
      ref: audio.file_id,
      mimeType: audio.mime_type ?? 'audio/mpeg',
      name: audio.file_name,
      album,
    };
  if (video)
    return {
      kind,
      ref: video.file_id,
      mimeType: video.mime_type ?? 'video/mp4',
      name: video.file_name,
      album,
    };
  if (!document) return { kind, album };
  const { file_id: ref, mime_type: mimeType, file_name: name } = document;
  return {
    kind: kind === 'document' && mimeType?.startsWith('image/') ? 'image' : kind,
    ref,
    mimeType,
    name,
    album,
  };
}

function bestSize(sizes: NonNullable<Message['photo']>): string | undefined {
  const ascending = sizes.toSorted((a, b) => a.width - b.width);
  const fitting = ascending.findLast(({ width, height }) => Math.max(width, height) <= MAX_PHOTO_SIDE);
  return (fitting ?? ascending[0])?.file_id;
}

/** A location, a venue, a contact card, a poll or a form as text. Empty for any other message. */
export function attachmentText({
  venue,
  location = venue?.location,
  contact,
  poll,
  web_app_data: form,
}: Message): string {
  if (poll) return labelled('Poll', [poll.question, ...(poll.options ?? []).map(({ text }) => text)]);
  if (form) return labelled('Form', [form.data]);
  if (contact) {
    const name = [contact.first_name, contact.last_name].filter(Boolean).join(' ');
    return labelled('Contact', [name, contact.phone_number]);
  }
  return labelled('Location', [venue?.title, venue?.address, location?.latitude, location?.longitude]);
}
