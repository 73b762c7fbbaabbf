import type { Account } from '../../src/sdk/channel.js';
import type { Entity, Message } from './update.js';

/** The text without the bot's name, or null when the message is not for this bot. */
export function textForBot(message: Message, bot: Account, answerAllInGroups: boolean): string | null {
  const text = message.text ?? message.caption ?? '';
  const entities = message.entities ?? message.caption_entities ?? [];
  const inGroup = message.chat.type !== 'private';

  const command = entities.find((entity) => entity.type === 'bot_command' && entity.offset === 0);
  if (command) {
    const [name, target] = text.slice(0, command.length).split('@');
    if (target === undefined) return inGroup ? without(mentionsOf(bot, text, entities), text) : text;
    if (isNamed(bot, target)) return name + text.slice(command.length);
    return inGroup ? null : text;
  }
  if (!inGroup) return text;

  const mentions = mentionsOf(bot, text, entities);
  if (mentions.length > 0) return without(mentions, text);
  return answerAllInGroups || repliesTo(bot, message) ? text : null;
}

function isNamed(bot: Account, username: string): boolean {
  return username.toLowerCase() === bot.name.toLowerCase();
}

function mentionsOf(bot: Account, text: string, entities: Entity[]): Entity[] {
  return entities.filter(({ type, offset, length, user }) =>
    type === 'mention'
      ? isNamed(bot, text.slice(offset + 1, offset + length))
      : type === 'text_mention' && String(user?.id) === bot.id,
  );
}

function without(mentions: Entity[], text: string): string {
  let kept = '';
  let position = 0;
  for (const { offset, length } of mentions) {
    kept += text.slice(position, offset);
    position = offset + length;
    // The comma of "@bot, hello" goes with the name, so that a rule sees just "hello".
    if (offset === 0 && /[,:]/.test(text.charAt(position))) position++;
    if (text[position] === ' ') position++;
  }
  // A bare mention is a greeting. Emptied, it would be answered as a message that has no text.
  return (kept + text.slice(position)).trim() || text;
}

function repliesTo(bot: Account, message: Message): boolean {
  return String(repliedTo(message)?.from?.id) === bot.id;
}

/** The message that this one answers. */
export function repliedTo(message: Message): Message['reply_to_message'] {
  const original = message.reply_to_message;
  // In a topic, every plain message "replies" to the message that created it, which may be the bot's.
  const createdTopic = message.is_topic_message && original?.message_id === message.message_thread_id;
  return createdTopic || original?.forum_topic_created !== undefined ? undefined : original;
}
