import { labelled } from '../../src/sdk/in-words.js';
import type { Referral } from '../../src/sdk/message.js';
import { formInWords, inWords, pressed, type Said, said, unreadable } from '../whatsapp-common/said.js';
import { readChoiceId } from './compose.js';
import type { Body, Message } from './payload.js';

/** What a message holds and refers to. Null for what is no message to the business, and so starts no turn. */
export function contentOf(message: Message): Said | null {
  if (message.group_id) return null;

  if (message.type === 'edit') {
    const { original_message_id: edits, message: body } = message.edit ?? {};
    const text = body && bodyOf(body)?.text;
    return edits && text ? { ...said(text), edits } : null;
  }

  const referral = referralOf(message);
  const content = bodyOf(message) ?? (referral && said(''));
  if (!content) return null;
  // A press has its message as its context too, and a question about a product has the product's.
  const quotedId = content.pressedButton || referral ? undefined : message.context?.id;
  return { ...content, referral, quoted: quotedId ? { serviceId: quotedId } : undefined };
}

function bodyOf(body: Body): Said | null {
  switch (body.type) {
    case 'reaction':
    case 'system':
    case 'request_welcome':
    case 'revoke':
      return null;
    case 'text':
      return inWords(body.text?.body);
    case 'interactive': {
      const { button_reply, list_reply, nfm_reply: form } = body.interactive ?? {};
      const choice = button_reply ?? list_reply;
      return choice
        ? chosen(choice.id, choice.title)
        : inWords(formInWords(form?.response_json) || form?.body);
    }
    case 'button':
      return chosen(body.button?.payload, body.button?.text ?? body.button?.payload);
    case 'image':
    case 'audio':
    case 'video':
    case 'document':
    case 'sticker': {
      const { id: ref, mime_type: mimeType, filename: name, caption, voice } = body[body.type] ?? {};
      const isImage = body.type === 'document' && mimeType?.startsWith('image/');
      return said(caption, { kind: voice ? 'voice' : isImage ? 'image' : body.type, ref, mimeType, name });
    }
    case 'location':
      return said(placeInWords(body), { kind: 'location' });
    case 'contacts':
      return said(cardsInWords(body), { kind: 'contact' });
    case 'order':
      return said(orderInWords(body), { kind: 'other' });
    default:
      return unreadable();
  }
}

function chosen(id = '', title?: string): Said {
  const { label, button } = readChoiceId(id);
  const text = label || title;
  return button ? { text: text ?? '', pressedButton: true, attachments: [], button } : pressed(text);
}

function referralOf({ referral: ad, context }: Message): Referral | undefined {
  if (ad) return { id: ad.source_id, title: ad.headline, body: ad.body, url: ad.source_url };
  const id = context?.referred_product?.product_retailer_id;
  return id ? { id, title: labelled('Product', [id]) } : undefined;
}

function placeInWords({ location }: Body): string {
  if (!location) return '';
  return labelled('Location', [location.name, location.address, location.latitude, location.longitude]);
}

function cardsInWords({ contacts }: Body): string {
  return contacts
    .map(({ name, phones }) =>
      labelled('Contact', [name?.formatted_name, ...phones.map(({ phone }) => phone)]),
    )
    .join('\n');
}

function orderInWords({ order }: Body): string {
  if (!order) return '';
  const items = order.product_items.map(
    ({ quantity = 1, product_retailer_id, item_price, currency = '' }) => {
      const price = item_price === undefined ? '' : ` (${`${item_price} ${currency}`.trim()})`;
      return `${quantity} × ${product_retailer_id}${price}`;
    },
  );
  return labelled('Order', [...items, order.text]);
}
