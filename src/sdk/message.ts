export const EXTERNAL_TYPES = ['telegram', 'whatsapp', 'web', 'api'] as const;

/** The family of addresses that a conversation's `external_ref` and a contact's `sender` belong to. */
export type ExternalType = (typeof EXTERNAL_TYPES)[number];

export interface Attachment {
  kind: 'image' | 'voice' | 'audio' | 'video' | 'document' | 'sticker' | 'location' | 'contact' | 'other';
  /** What the channel's `download` needs. It is stored, and never shown. It must not hold the account's token. */
  ref?: string;
  mimeType?: string;
  /** The same for the items of one album, which become one turn. */
  album?: string;
}

export interface Sender {
  /** The person's permanent id on the service. In a group it is the author's, never the group's. */
  id: string;
  name?: string;
  /** A language tag such as `es-MX`, where the service tells it. */
  language?: string;
}

/** What every channel turns a customer's message into. */
export interface InboundMessage {
  /** The same for a redelivery, and different for any other message that the account receives. */
  dedupeKey: string;
  /** Where the message was written and is answered. It becomes the conversation's `external_ref`. */
  chat: string;
  sender: Sender;
  /** The text, the caption, or the label of the pressed button. A location or a contact card is put in words. Empty when there is none. */
  text: string;
  pressedButton: boolean;
  attachments: Attachment[];
}

/** What every channel sends. */
export interface Reply {
  /** Markdown, as a model writes it. */
  text: string;
  /** Labels. A press comes back as a message with the label as its text. */
  buttons: string[];
}

/** In UTF-16 units. Four times what Telegram lets a customer send. */
export const MAX_MESSAGE_LENGTH = 16_384;

/** A turn's replies as one text, or null when there is none. */
export function joinReplies(replies: Reply[]): string | null {
  return replies.length > 0 ? replies.map(({ text }) => text).join('\n\n') : null;
}
