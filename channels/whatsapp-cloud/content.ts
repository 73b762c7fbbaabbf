import { labelled } from '../../src/sdk/in-words.js';
import type { Attachment, InboundMessage } from '../../src/sdk/message.js';
import { labelOf } from './compose.js';
import type { Message } from './payload.js';

export type Content = Pick<InboundMessage, 'text' | 'pressedButton' | 'attachments'>;

/** A message's text and attachments. Null for what is no message to the business, and so starts no turn. */
export function contentOf(message: Message): Content | null {
  if (message.group_id) return null;

  switch (message.type) {
    case 'reaction':
    case 'system':
    case 'request_welcome':
    case 'edit':
    case 'revoke':
      return null;
    case 'text':
      return message.text?.body ? said(message.text.body) : unreadable();
    case 'interactive': {
      const choice = message.interactive?.button_reply ?? message.interactive?.list_reply;
      return pressed(choice && (labelOf(choice.id) ?? choice.title));
    }
    case 'button':
      return pressed(message.button?.text ?? message.button?.payload);
    case 'image':
    case 'audio':
    case 'video':
    case 'document':
    case 'sticker': {
      const { id, mime_type, caption = '', voice } = message[message.type] ?? {};
      return said(caption, { kind: voice ? 'voice' : message.type, ref: id, mimeType: mime_type });
    }
    case 'location':
      return said(placeInWords(message), { kind: 'location' });
    case 'contacts':
      return said(cardsInWords(message), { kind: 'contact' });
    case 'order':
      return said(orderInWords(message), { kind: 'other' });
    default:
      return unreadable();
  }
}

function said(text: string, ...attachments: Attachment[]): Content {
  return { text, pressedButton: false, attachments };
}

function unreadable(): Content {
  return said('', { kind: 'other' });
}

function pressed(label: string | undefined): Content {
  return label ? { text: label, pressedButton: true, attachments: [] } : unreadable();
}

function placeInWords({ location }: Message): string {
  if (!location) return '';
  return labelled('Location', [location.name, location.address, location.latitude, location.longitude]);
}

function cardsInWords({ contacts }: Message): string {
  return contacts
    .map(({ name, phones }) =>
      labelled('Contact', [name?.formatted_name, ...phones.map(({ phone }) => phone)]),
    )
    .join('\n');
}

function orderInWords({ order }: Message): string {
  if (!order) return '';
  const items = order.product_items.map((item) => `${item.quantity} × ${item.product_retailer_id}`);
  return labelled('Order', [...items, order.text]);
}
