import { z } from 'zod';
import { each, maybe } from '../../src/sdk/lenient.js';
import { PHONE, USER_ID } from './address.js';
import { metaErrorSchema } from './failure.js';

// Meta repeats a request for days until it is acknowledged, so a part that makes no sense is left out, and
// the rest is used.

const text = maybe(z.string());
const phone = maybe(z.string().regex(PHONE));
const userId = maybe(z.string().regex(USER_ID));
const id = z.string().regex(/^[!-~]{1,512}$/);
const seconds = z.coerce.number().catch(0);
const media = maybe(
  z.object({
    id: maybe(id),
    mime_type: maybe(z.string().max(200)),
    caption: text,
    filename: text,
    voice: maybe(z.boolean()),
  }),
);
const choice = maybe(z.object({ id: z.string().catch(''), title: text }));

/** Meta writes these as numbers in some webhooks and as strings in others. */
const amount = maybe(z.union([z.number(), z.string().min(1)]));

const bodySchema = z.object({
  type: z.string(),
  text: maybe(z.object({ body: text })),
  interactive: maybe(
    z.object({
      button_reply: choice,
      list_reply: choice,
      nfm_reply: maybe(z.object({ body: text, response_json: text })),
    }),
  ),
  button: maybe(z.object({ text, payload: text })),
  image: media,
  audio: media,
  video: media,
  document: media,
  sticker: media,
  location: maybe(z.object({ latitude: amount, longitude: amount, name: text, address: text })),
  contacts: each(
    z.object({
      name: maybe(z.object({ formatted_name: text })),
      phones: each(z.object({ phone: z.string() })),
    }),
  ),
  order: maybe(
    z.object({
      text,
      product_items: each(
        z.object({ product_retailer_id: z.string(), quantity: amount, item_price: amount, currency: text }),
      ),
    }),
  ),
});

const messageSchema = bodySchema.extend({
  id,
  timestamp: seconds,
  from: phone,
  from_user_id: userId,
  to: phone,
  to_user_id: userId,
  group_id: text,
  context: maybe(
    z.object({ id: maybe(id), referred_product: maybe(z.object({ product_retailer_id: text })) }),
  ),
  referral: maybe(z.object({ source_id: text, source_url: text, headline: text, body: text })),
  edit: maybe(z.object({ original_message_id: id, message: bodySchema })),
});

const statusSchema = z.object({
  id,
  status: z.string(),
  timestamp: seconds,
  recipient_id: phone,
  recipient_user_id: userId,
  biz_opaque_callback_data: text,
  errors: each(metaErrorSchema),
});

const preferenceSchema = z.object({
  wa_id: phone,
  user_id: userId,
  category: z.literal('marketing_messages'),
  value: z.enum(['stop', 'resume']),
  timestamp: seconds,
});

const changeSchema = z.object({
  field: z.enum(['messages', 'user_preferences', 'smb_message_echoes']),
  value: z.object({
    metadata: z.object({ phone_number_id: z.string() }),
    contacts: each(z.object({ wa_id: phone, user_id: userId, profile: maybe(z.object({ name: text })) })),
    messages: each(messageSchema),
    message_echoes: each(messageSchema),
    statuses: each(statusSchema),
    user_preferences: each(preferenceSchema),
  }),
});

const envelopeSchema = z.object({
  object: z.literal('whatsapp_business_account'),
  entry: each(z.object({ changes: each(changeSchema) })),
});

/** What a message holds, by its type. */
export type Body = z.infer<typeof bodySchema>;
export type Message = z.infer<typeof messageSchema>;
/** Meta's report on a message that was sent. */
export type Status = z.infer<typeof statusSchema>;
/** One item of a webhook request, with its messages and statuses. */
export type Change = z.infer<typeof changeSchema>['value'];

/** What a request holds for one number. An app's webhook also gets the news of its other numbers. Null if it is unreadable. */
export function changesFor(phoneNumberId: string, body: Buffer): Change[] | null {
  try {
    return envelopeSchema
      .parse(JSON.parse(body.toString()))
      .entry.flatMap(({ changes }) => changes.map(({ value }) => value))
      .filter(({ metadata }) => metadata.phone_number_id === phoneNumberId);
  } catch {
    return null;
  }
}
