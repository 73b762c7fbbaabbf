import type { Api } from 'grammy';
import type { ChannelHost, ChannelSetup } from '../../src/sdk/channel.js';
import { labelled, lines } from '../../src/sdk/in-words.js';
import type { InboundMessage, Quote, Sender } from '../../src/sdk/message.js';
import { chatName } from './address.js';
import { repliedTo, textForBot } from './addressing.js';
import { attachmentOf, attachmentText } from './attachments.js';
import { readPress } from './buttons.js';
import type { Message, Press, Update, User } from './update.js';

/** Hands updates to the core, in order. They may be acknowledged once this resolves. */
export async function acceptUpdates(
  updates: Update[],
  api: Api,
  setup: ChannelSetup,
  host: ChannelHost,
): Promise<void> {
  let batch: InboundMessage[] = [];

  for (const { update_id: updateId, message, edited_message: edited, callback_query: press } of updates) {
    const move = message && migrationIn(message);
    if (move) {
      // What was written before the move must be stored first, or it would reopen the old address.
      if (batch.length > 0) await host.accept(batch);
      batch = [];
      await host.moveChat(chatName(move.from), chatName(move.to));
      continue;
    }

    // This only stops the button's spinner, and Telegram refuses it for an old press.
    if (press) api.answerCallbackQuery(press.id).catch(() => {});

    const inbound =
      (press && fromPress(updateId, press)) ??
      (edited && fromEdit(updateId, edited, setup)) ??
      (message && fromMessage(updateId, message, setup));
    if (inbound) batch.push(inbound);
  }

  if (batch.length > 0) await host.accept(batch);
}

function migrationIn(message: Message): { from: number; to: number } | null {
  const { chat, migrate_to_chat_id: to, migrate_from_chat_id: from } = message;
  if (to !== undefined) return { from: chat.id, to };
  if (from !== undefined) return { from, to: chat.id };
  return null;
}

function fromMessage(updateId: number, message: Message, setup: ChannelSetup): InboundMessage | null {
  const attachment = attachmentOf(message);
  // Telegram keeps adding kinds of service message, so they are known by having no content.
  if (!attachment && !message.text && !message.caption) return null;

  const sender = authorOf(message);
  const text = textForBot(message, setup.account, setup.options.answerAllInGroups === true);
  if (!sender || text === null) return null;

  return {
    // Update ids restart at random after a quiet week, so they are not unique by themselves.
    dedupeKey: `${updateId}:${message.chat.id}:${message.message_id}`,
    chat: chatOf(message),
    ...(message.chat.title ? { chatName: message.chat.title } : {}),
    sender: message.contact ? { ...sender, phone: ownPhone(message) } : sender,
    text: lines(text || attachmentText(message), ...hiddenLinks(message)),
    pressedButton: false,
    attachments: attachment ? [attachment] : [],
    serviceId: String(message.message_id),
    quoted: quoteIn(message),
  };
}

/** Only new words count. A live location is edited every few seconds, and says nothing new. */
function fromEdit(updateId: number, message: Message, setup: ChannelSetup): InboundMessage | null {
  const edit = message.text || message.caption ? fromMessage(updateId, message, setup) : null;
  return edit && { ...edit, attachments: [], serviceId: undefined, edits: edit.serviceId };
}

/** A customer may mark a part of the message, or quote one from another chat. */
function quoteIn(message: Message): Quote | undefined {
  const original = repliedTo(message);
  const text = message.quote?.text ?? original?.text ?? original?.caption;
  return original || text ? { serviceId: original && String(original.message_id), text } : undefined;
}

/** The addresses behind linked words, which the text itself does not hold. */
function hiddenLinks({ text, caption, entities, caption_entities }: Message): string[] {
  const written = text ?? caption ?? '';
  return (entities ?? caption_entities ?? []).flatMap(({ url, offset, length }) =>
    url && !written.includes(url) ? labelled('Link', [written.slice(offset, offset + length), url]) : [],
  );
}

/** Anyone can send anyone's card. Telegram vouches for a number only by putting its owner's id on it. */
function ownPhone({ contact, from, sender_chat, forward_origin }: Message): string | undefined {
  if (!from || contact?.user_id !== from.id || sender_chat || forward_origin) return undefined;
  const digits = contact.phone_number?.replace(/\D/g, '');
  return digits ? `+${digits}` : undefined;
}

function fromPress(updateId: number, { id, from, data, message }: Press): InboundMessage | null {
  if (!message || data === undefined) return null;

  const pressed = readPress(data, message.reply_markup?.inline_keyboard);
  if (!pressed) return null;

  return {
    dedupeKey: `${updateId}:${message.chat.id}:press:${id}`,
    chat: chatOf(message),
    sender: senderOf(from),
    ...pressed,
    pressedButton: true,
    attachments: [],
  };
}

function chatOf(message: Message): string {
  // Plain replies carry a thread id too, but sending it back fails.
  return chatName(message.chat.id, message.is_topic_message ? message.message_thread_id : undefined);
}

function authorOf({ from, sender_chat: senderChat, is_automatic_forward: relayed }: Message): Sender | null {
  // A channel's post, copied into its discussion group, asks nobody anything.
  if (relayed) return null;
  // Anonymous admins all share one stand-in `from`, which is a bot.
  if (senderChat) return { id: String(senderChat.id), name: senderChat.title };
  return from && !from.is_bot ? senderOf(from) : null;
}

function senderOf(user: User): Sender {
  const name = [user.first_name, user.last_name].filter(Boolean).join(' ');
  return { id: String(user.id), name: name || undefined, language: user.language_code };
}
