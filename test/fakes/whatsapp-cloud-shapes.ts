import { z } from 'zod';

const upTo = (length) =>
  z
    .string()
    .max(length)
    .refine((text) => text.trim() !== '' && text.isWellFormed());
const areDistinct = (items) =>
  ['id', 'title'].every((key) => new Set(items.map((item) => item[key])).size === items.length);

const file = (type, fields = {}) =>
  z.object({ type: z.literal(type), [type]: z.strictObject({ id: z.string(), ...fields }) });
const filename = upTo(240).optional();
const caption = upTo(1024).optional();
const header = z.union([file('image'), file('video'), file('document', { filename })]);
const location = z.object({
  type: z.literal('location'),
  location: z.strictObject({
    latitude: z.number().min(-90).max(90),
    longitude: z.number().min(-180).max(180),
    name: upTo(1000).optional(),
    address: upTo(1000).optional(),
  }),
});
const body = z.strictObject({ text: upTo(1024) });
const button = z.strictObject({
  type: z.literal('reply'),
  reply: z.strictObject({ id: upTo(256), title: upTo(20) }),
});
const row = z.strictObject({ id: upTo(200), title: upTo(24), description: upTo(72).optional() });
const interactive = z.union([
  z.strictObject({
    type: z.literal('button'),
    header: header.optional(),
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
  parameter_name: z.string().optional(),
});
const component = (type, parameter, fields = {}) =>
  z.strictObject({ type: z.literal(type), parameters: z.array(parameter).min(1), ...fields });
const templateButton = (kind, parameter) =>
  component('button', parameter, { sub_type: z.literal(kind), index: z.string().regex(/^\d$/) });
const template = z.strictObject({
  name: z.string(),
  language: z.strictObject({ code: z.string() }),
  components: z.array(
    z.union([
      component('header', z.union([variable, header, location])),
      component('body', variable),
      templateButton('url', variable),
      templateButton('quick_reply', z.strictObject({ type: z.literal('payload'), payload: upTo(128) })),
    ]),
  ),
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
  file('image', { caption }),
  file('document', { caption, filename }),
  location,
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

/** The most bytes that Meta takes of a type. Undefined for a type that it refuses. */
export function uploadLimit(type: string) {
  const office = /^application\/(msword|vnd\.ms-(excel|powerpoint)|vnd\.openxmlformats-officedocument\..+)$/;
  if (['image/jpeg', 'image/png'].includes(type)) return 5 * 2 ** 20;
  if (/^(audio\/(aac|amr|mpeg|mp4|ogg)|video\/(mp4|3gpp))$/.test(type)) return 16 * 2 ** 20;
  return ['text/plain', 'application/pdf'].includes(type) || office.test(type) ? 100 * 2 ** 20 : undefined;
}

export const refusal = (code, details, status = 400) => ({
  status,
  json: { error: { code, message: `(#${code})`, error_data: { details } } },
});
