export const EXTERNAL_TYPES = ['telegram', 'whatsapp', 'web', 'api'] as const;

/** The family of addresses that a conversation's `external_ref` and a contact's `sender` belong to. */
export type ExternalType = (typeof EXTERNAL_TYPES)[number];

export interface Attachment {
  kind: 'image' | 'voice' | 'audio' | 'video' | 'document' | 'sticker' | 'location' | 'contact' | 'other';
  /** What the channel's `download` needs. It is stored, and never shown. It must not hold the account's token. */
  ref?: string;
  mimeType?: string;
  /** The file's name, as the sender's device gave it. */
  name?: string;
  /** The id under which the core keeps the file. A channel leaves it out. */
  file?: string;
  /** The same for the items of one album, which become one turn. */
  album?: string;
}

export interface Sender {
  /** The person's permanent id on the service. In a group it is the author's, never the group's. */
  id: string;
  name?: string;
  /** A language tag such as `es-MX`, where the service tells it. */
  language?: string;
  /** `+` and digits, only when the service proves that the number is the sender's own. It may be one that nobody dials, such as `+521…`. */
  phone?: string;
}

/** The earlier message that a message answers. */
export interface Quote {
  serviceId?: string;
  /** Where the service repeats it. It is only the part that the customer marked, if they marked one. */
  text?: string;
}

/** Which button of which reply. The customer's app sends this, so the core checks that the reply was theirs. */
export interface ButtonPress {
  /** As it was given to `send`. */
  deliveryId: string;
  /** Its place in the reply's `buttons` and `values`, from 0. */
  index: number;
}

/** The ad, post or product that a customer wrote from. */
export interface Referral {
  /** The service's id of it. */
  id?: string;
  title?: string;
  body?: string;
  url?: string;
}

/** What every channel turns a customer's message into. */
export interface InboundMessage {
  /** The same for a redelivery, and different for any other message that the account receives. */
  dedupeKey: string;
  /** Where the message was written and is answered. It becomes the conversation's `external_ref`. */
  chat: string;
  /** A group's name. */
  chatName?: string;
  sender: Sender;
  /** The text, the caption, or the label of the pressed button. A location or a contact card is put in words. Empty when there is none. */
  text: string;
  pressedButton: boolean;
  attachments: Attachment[];
  /** The service's id of this message, unique in its chat. Quotes and edits name it. */
  serviceId?: string;
  quoted?: Quote;
  /** With `pressedButton`, unless an earlier release or another program sent the button: then only its label is known. */
  button?: ButtonPress;
  /** The `serviceId` of the customer's earlier message, whose new text this is. */
  edits?: string;
  referral?: Referral;
}

/** A place on a map. */
export interface Location {
  latitude: number;
  longitude: number;
  name?: string;
  address?: string;
}

/** One of an account's approved templates, filled in. */
export interface TemplateUse {
  name: string;
  language: string;
  /** In the order of the template's `parameters`. */
  parameters: string[];
  /** It goes even while the service takes any message. The core sets this for a reply that has no text. */
  always?: boolean;
}

/** What every channel sends. */
export interface Reply {
  /** Markdown, as a model writes it. */
  text: string;
  /** Labels. A press comes back as a message with the label as its text. */
  buttons: string[];
  /** What each of `buttons` stands for, by place. A template's quick replies stand for the same, in their order. */
  values?: string[];
  /** Ids, for `ChannelHost.file`. */
  files?: string[];
  location?: Location;
  /** Sent in place of the rest when the service takes nothing else. */
  template?: TemplateUse;
}

/** In UTF-16 units. Four times what Telegram lets a customer send. */
export const MAX_MESSAGE_LENGTH = 16_384;

/** A turn's replies as one text, or null when there is none. */
export function joinReplies(replies: Reply[]): string | null {
  return replies.length > 0 ? replies.map(({ text }) => text).join('\n\n') : null;
}
