import { z } from 'zod';

const upTo = (length) =>
  z
    .string()
    .max(length)
    .refine((text) => text.trim() !== '' && text.isWellFormed());
const areDistinct = (items) =>
  ['id', 'title'].every((key) => new Set(items.map((item) => item[key])).size === items.length);

const body = z.strictObject({ text: upTo(1024) });
const button = z.strictObject({
  type: z.literal('reply'),
  reply: z.strictObject({ id: upTo(256), title: upTo(20) }),
});
const row = z.strictObject({ id: upTo(200), title: upTo(24), description: upTo(72).optional() });
const interactive = z.union([
  z.strictObject({
    type: z.literal('button'),
    body,
    action: z.strictObject({ buttons: z.array(button).min(1).max(3) }),
  }),
  z.strictObject({
    type: z.literal('list'),
    body,
    action: z.strictObject({
      button: upTo(20),
      sections: z.tuple([z.strictObject({ rows: z.array(row).min(1).max(10) })]),
    }),
  }),
]);
const variable = z.strictObject({
  type: z.literal('text'),
  text: upTo(1024).refine((text) => !/[\n\t]| {5}/.test(text)),
});
const template = z.strictObject({
  name: z.string(),
  language: z.strictObject({ code: z.string() }),
  components: z.tuple([z.strictObject({ type: z.literal('body'), parameters: z.tuple([variable]) })]),
});

export const choicesOf = ({ action }) => action.buttons?.map(({ reply }) => reply) ?? action.sections[0].rows;

/** The content of a message, within Meta's limits. */
export const contentSchema = z.union([
  z.object({ type: z.literal('text'), text: z.strictObject({ body: upTo(4096) }) }),
  z.object({
    type: z.literal('interactive'),
    interactive: interactive.refine((given) => areDistinct(choicesOf(given))),
  }),
  z.object({ type: z.literal('template'), template }),
]);
export const envelopeSchema = z.object({
  messaging_product: z.literal('whatsapp'),
  recipient_type: z.literal('individual'),
  biz_opaque_callback_data: upTo(512).optional(),
});
export const typingSchema = z.strictObject({
  messaging_product: z.literal('whatsapp'),
  status: z.literal('read'),
  message_id: z.string(),
  typing_indicator: z.strictObject({ type: z.literal('text') }),
});

export const refusal = (code, details, status = 400) => ({
  status,
  json: { error: { code, message: `(#${code})`, error_data: { details } } },
});
