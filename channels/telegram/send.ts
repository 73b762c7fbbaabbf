import type { Api } from 'grammy';
import { causeOf } from '../../src/sdk/cause.js';
import type { ChannelHost, SendResult } from '../../src/sdk/channel.js';
import type { Reply } from '../../src/sdk/message.js';
import { addressOf, chatName } from './address.js';
import { keyboardFor } from './buttons.js';
import { explain, type Failure, isBadToken, isOutage, readFailure } from './failure.js';
import { formatMarkdown } from './format.js';

/** After markup is parsed away. UTF-16 units are the stricter of the two ways that Telegram may count. */
const MAX_TEXT_LENGTH = 4096;
/** Before markup is parsed away. */
const MAX_RAW_BYTES = 32_768;

/** Whether this Markdown fits one Telegram message. */
export function fits(markdown: string): boolean {
  if (markdown.length > MAX_RAW_BYTES) return false;

  const { html, text } = formatMarkdown(markdown);
  return text.length <= MAX_TEXT_LENGTH && Buffer.byteLength(html) <= MAX_RAW_BYTES;
}

export async function send(api: Api, host: ChannelHost, chat: string, reply: Reply): Promise<SendResult> {
  let failure = await sendFormatted(api, chat, reply);

  if (failure?.movedTo !== undefined) {
    const newChat = chatName(failure.movedTo);
    try {
      await host.moveChat(chat, newChat);
    } catch (error) {
      host.warn("A group's new id could not be stored", error);
      return { outcome: 'retry', reason: 'The group became a supergroup, and its new id is not stored yet.' };
    }
    failure = await sendFormatted(api, newChat, reply);
  }

  if (!failure) {
    host.report({ state: 'connected' });
    return { outcome: 'sent' };
  }
  if (isBadToken(failure)) {
    // The reply is kept, because the admin can mend this by connecting the bot with a new token.
    const cause = causeOf(explain(failure));
    host.report({ state: 'error', ...cause });
    return { outcome: 'retry', ...cause };
  }
  if (isOutage(failure) || failure.code === 429) {
    return { outcome: 'retry', ...causeOf(explain(failure)), afterMs: failure.retryAfterMs };
  }
  return {
    outcome: 'failed',
    reason: `Telegram refused the message (${failure.code}: ${failure.description}).`,
  };
}

async function sendFormatted(api: Api, chat: string, reply: Reply): Promise<Failure | null> {
  const { html, text } = formatMarkdown(reply.text);
  const common = { ...addressOf(chat), reply_markup: keyboardFor(reply.buttons) };

  const failure = await sendMessage(api, { ...common, text: html, parse_mode: 'HTML' });
  if (failure?.code !== 400 || !failure.description.includes("can't parse entities")) return failure;

  // The Markdown itself is the better plain text where it fits, since it still holds the links' addresses.
  const plain = reply.text.length <= MAX_TEXT_LENGTH ? reply.text.toWellFormed() : text;
  return sendMessage(api, { ...common, text: plain });
}

async function sendMessage(
  api: Api,
  params: Parameters<Api['raw']['sendMessage']>[0],
): Promise<Failure | null> {
  try {
    await api.raw.sendMessage(params);
    return null;
  } catch (error) {
    return readFailure(error, api.token);
  }
}

export async function showTyping(api: Api, chat: string): Promise<void> {
  // A reply follows, and reports whatever is wrong with the chat or the bot.
  await api.raw.sendChatAction({ ...addressOf(chat), action: 'typing' }).catch(() => {});
}
