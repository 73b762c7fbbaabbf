import { z } from 'zod';
import { maybe } from '../../src/sdk/lenient.js';

const user = z.object({
  id: z.int(),
  is_bot: maybe(z.boolean()),
  first_name: maybe(z.string()),
  last_name: maybe(z.string()),
  language_code: maybe(z.string()),
});

const chat = z.object({ id: z.int(), type: maybe(z.string()), title: maybe(z.string()) });

const entity = z.object({
  type: z.string(),
  offset: z.int().nonnegative(),
  length: z.int().positive(),
  user: maybe(user),
  url: maybe(z.string()),
});

const button = z.object({ text: z.string(), callback_data: maybe(z.string()) });

const file = z.object({
  file_id: maybe(z.string()),
  mime_type: maybe(z.string()),
  file_name: maybe(z.string()),
});

const photoSize = file.extend({ width: z.number().catch(0), height: z.number().catch(0) });

const location = z.object({ latitude: maybe(z.number()), longitude: maybe(z.number()) });

const venue = z.object({
  location: maybe(location),
  title: maybe(z.string()),
  address: maybe(z.string()),
});

const contact = z.object({
  phone_number: maybe(z.string()),
  user_id: maybe(z.int()),
  first_name: maybe(z.string()),
  last_name: maybe(z.string()),
});

const worded = z.object({ text: maybe(z.string()) });

// Loose, because an attachment is recognised by the mere presence of its field.
const message = z.looseObject({
  message_id: z.int(),
  chat,
  from: maybe(user),
  sender_chat: maybe(chat),
  is_automatic_forward: maybe(z.boolean()),
  is_topic_message: maybe(z.boolean()),
  message_thread_id: maybe(z.int()),
  text: maybe(z.string()),
  entities: maybe(z.array(entity)),
  caption: maybe(z.string()),
  caption_entities: maybe(z.array(entity)),
  media_group_id: maybe(z.string()),
  photo: maybe(z.array(photoSize)),
  voice: maybe(file),
  audio: maybe(file),
  video: maybe(file),
  video_note: maybe(file),
  document: maybe(file),
  location: maybe(location),
  venue: maybe(venue),
  contact: maybe(contact),
  poll: maybe(z.object({ question: maybe(z.string()), options: maybe(z.array(worded)) })),
  web_app_data: maybe(z.object({ data: maybe(z.string()) })),
  quote: maybe(worded),
  reply_to_message: maybe(
    z.object({
      message_id: z.int(),
      from: maybe(user),
      text: maybe(z.string()),
      caption: maybe(z.string()),
      forum_topic_created: z.unknown().optional(),
    }),
  ),
  reply_markup: maybe(z.object({ inline_keyboard: z.array(z.array(button)) })),
  migrate_to_chat_id: maybe(z.int()),
  migrate_from_chat_id: maybe(z.int()),
});

const press = z.object({ id: z.string(), from: user, data: maybe(z.string()), message: maybe(message) });

/** An update from Telegram. Only the id is required: one that failed to parse would be redelivered, and block its chat. */
export const updateSchema = z.compile(
  z.object({
    update_id: z.int(),
    message: maybe(message),
    edited_message: maybe(message),
    callback_query: maybe(press),
  }),
  { strict: true },
);

export type Update = z.infer<typeof updateSchema>;
export type Message = z.infer<typeof message>;
/** A press of an inline button, which Telegram calls a callback query. */
export type Press = z.infer<typeof press>;
export type User = z.infer<typeof user>;
/** A marked span of a message's text, such as a mention or a command. */
export type Entity = z.infer<typeof entity>;
