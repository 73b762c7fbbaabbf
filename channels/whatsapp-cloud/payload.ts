import { z } from 'zod';
import { PHONE, USER_ID } from './address.js';
import { metaErrorSchema } from './failure.js';

// Meta repeats a request for days until it is acknowledged, so a part that makes no sense is left out, and
// the rest is used.

function maybe<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined);
}

function each<Value>(schema: z.ZodType<Value>): z.ZodType<Value[]> {
  return z
    .array(maybe(schema))
    .catch([])
    .transform((items) => items.filter((item) => item !== undefined));
}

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
    voice: maybe(z.boolean()),
  }),
);
const choice = maybe(z.object({ id: z.string().catch(''), title: text }));

const messageSchema = z.object({
  id,
  type: z.string(),
  timestamp: seconds,
  from: phone,
  from_user_id: userId,
  group_id: text,
  text: maybe(z.object({ body: text })),
  interactive: maybe(z.object({ button_reply: choice, list_reply: choice })),
  button: maybe(z.object({ text, payload: text })),
  image: media,
  audio: media,
  video: media,
  document: media,
  sticker: media,
  location: maybe(z.object({ latitude: z.number(), longitude: z.number(), name: text, address: text })),
  contacts: each(
    z.object({
      name: maybe(z.object({ formatted_name: text })),
      phones: each(z.object({ phone: z.string() })),
    }),
  ),
  order: maybe(
    z.object({
      text,
      product_items: each(z.object({ product_retailer_id: z.string(), quantity: z.number() })),
    }),
  ),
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
  field: z.enum(['messages', 'user_preferences']),
  value: z.object({
    metadata: z.object({ phone_number_id: z.string() }),
    contacts: each(z.object({ wa_id: phone, user_id: userId, profile: maybe(z.object({ name: text })) })),
    messages: each(messageSchema),
    statuses: each(statusSchema),
    user_preferences: each(preferenceSchema),
  }),
});

const envelopeSchema = z.object({
  object: z.literal('whatsapp_business_account'),
  entry: each(z.object({ changes: each(changeSchema) })),
});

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
