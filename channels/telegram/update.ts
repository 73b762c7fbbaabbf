import { z } from 'zod';

/** A detail of an unexpected shape is dropped, so that it does not cost the customer their message. */
function detail<T extends z.ZodType>(schema: T) {
  return schema.optional().catch(undefined);
}

const user = z.object({
  id: z.int(),
  is_bot: detail(z.boolean()),
  first_name: detail(z.string()),
  last_name: detail(z.string()),
  language_code: detail(z.string()),
});

const chat = z.object({ id: z.int(), type: detail(z.string()), title: detail(z.string()) });

const entity = z.object({
  type: z.string(),
  offset: z.int().nonnegative(),
  length: z.int().positive(),
  user: detail(user),
  url: detail(z.string()),
});

const button = z.object({ text: z.string(), callback_data: detail(z.string()) });

const file = z.object({
  file_id: detail(z.string()),
  mime_type: detail(z.string()),
  file_name: detail(z.string()),
});

const photoSize = file.extend({ width: z.number().catch(0), height: z.number().catch(0) });

const location = z.object({ latitude: detail(z.number()), longitude: detail(z.number()) });

const venue = z.object({
  location: detail(location),
  title: detail(z.string()),
  address: detail(z.string()),
});

const contact = z.object({
  phone_number: detail(z.string()),
  user_id: detail(z.int()),
  first_name: detail(z.string()),
  last_name: detail(z.string()),
});

const worded = z.object({ text: detail(z.string()) });

// Loose, because an attachment is recognised by the mere presence of its field.
const message = z.looseObject({
  message_id: z.int(),
  chat,
  from: detail(user),
  sender_chat: detail(chat),
  is_automatic_forward: detail(z.boolean()),
  is_topic_message: detail(z.boolean()),
  message_thread_id: detail(z.int()),
  text: detail(z.string()),
  entities: detail(z.array(entity)),
  caption: detail(z.string()),
  caption_entities: detail(z.array(entity)),
  media_group_id: detail(z.string()),
  photo: detail(z.array(photoSize)),
  voice: detail(file),
  audio: detail(file),
  video: detail(file),
  video_note: detail(file),
  document: detail(file),
  location: detail(location),
  venue: detail(venue),
  contact: detail(contact),
  poll: detail(z.object({ question: detail(z.string()), options: detail(z.array(worded)) })),
  web_app_data: detail(z.object({ data: detail(z.string()) })),
  quote: detail(worded),
  reply_to_message: detail(
    z.object({
      message_id: z.int(),
      from: detail(user),
      text: detail(z.string()),
      caption: detail(z.string()),
      forum_topic_created: z.unknown().optional(),
    }),
  ),
  reply_markup: detail(z.object({ inline_keyboard: z.array(z.array(button)) })),
  migrate_to_chat_id: detail(z.int()),
  migrate_from_chat_id: detail(z.int()),
});

const press = z.object({ id: z.string(), from: user, data: detail(z.string()), message: detail(message) });

/** An update from Telegram. Only the id is required: one that failed to parse would be redelivered, and block its chat. */
export const updateSchema = z.object({
  update_id: z.int(),
  message: detail(message),
  edited_message: detail(message),
  callback_query: detail(press),
});

export type Update = z.infer<typeof updateSchema>;
export type Message = z.infer<typeof message>;
/** A press of an inline button, which Telegram calls a callback query. */
export type Press = z.infer<typeof press>;
export type User = z.infer<typeof user>;
/** A marked span of a message's text, such as a mention or a command. */
export type Entity = z.infer<typeof entity>;
