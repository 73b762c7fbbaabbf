import { type Api, InputFile } from 'grammy';
import { causeOf, OVERTAKEN } from '../../src/sdk/cause.js';
import { ChannelError, type ChannelHost, type OutgoingFile, type SendResult } from '../../src/sdk/channel.js';
import type { Location, Reply } from '../../src/sdk/message.js';
import { fileOf, MIB } from '../../src/sdk/outgoing-file.js';
import { type Address, addressOf, chatName } from './address.js';
import { keyboardFor } from './buttons.js';
import { explain, type Failure, isBadToken, isOutage, readFailure } from './failure.js';
import { formatMarkdown } from './format.js';

/** After markup is parsed away. UTF-16 units are the stricter of the two ways that Telegram may count. */
const MAX_TEXT_LENGTH = 4096;
const MAX_CAPTION_LENGTH = 1024;
/** Before markup is parsed away. */
const MAX_RAW_BYTES = 32_768;
const MAX_PHOTO_MIB = 10;
const MAX_DOCUMENT_MIB = 50;
const PHOTO_TYPES = ['image/jpeg', 'image/png', 'image/webp'];

/** Whether this Markdown fits one Telegram message. */
export function fits(markdown: string, maxLength = MAX_TEXT_LENGTH): boolean {
  if (markdown.length > MAX_RAW_BYTES) return false;

  const { html, text } = formatMarkdown(markdown);
  return text.length <= maxLength && Buffer.byteLength(html) <= MAX_RAW_BYTES;
}

export function fitsCaption({ text }: Reply): boolean {
  return fits(text, MAX_CAPTION_LENGTH);
}

/** One message on its way, with its file. */
interface Outgoing {
  api: Api;
  reply: Reply;
  deliveryId: string;
  file?: OutgoingFile;
}

type Answer = { messageId: number; failure?: undefined } | { failure: Failure };

export async function send(
  api: Api,
  host: ChannelHost,
  chat: string,
  reply: Reply,
  deliveryId: string,
  mayLeave = () => true,
): Promise<SendResult> {
  try {
    const outgoing = {
      api,
      reply,
      deliveryId,
      file: reply.files && (await fileOf(host, reply, () => MAX_DOCUMENT_MIB)),
    };
    if (!mayLeave()) return { outcome: 'retry', reason: OVERTAKEN };
    const answer = await post(outgoing, addressOf(chat));
    if (answer.failure?.movedTo === undefined) return conclude(answer, host);

    const newChat = chatName(answer.failure.movedTo);
    await host.moveChat(chat, newChat);
    return conclude(await post(outgoing, addressOf(newChat)), host);
  } catch (error) {
    if (error instanceof ChannelError) return { outcome: 'failed', ...causeOf(error.problem) };
    host.warn("A reply's file could not be read, or a group's new id stored", error);
    return { outcome: 'retry', reason: 'The database could not be reached.' };
  }
}

function conclude(answer: Answer, host: ChannelHost): SendResult {
  if (!answer.failure) {
    host.report({ state: 'connected' });
    return { outcome: 'sent', serviceId: String(answer.messageId) };
  }
  const { failure } = answer;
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

async function post(outgoing: Outgoing, to: Address): Promise<Answer> {
  const { api, reply, file } = outgoing;
  if (reply.location) return postLocation(api, to, reply.location);

  const { html, text } = formatMarkdown(reply.text);
  const answer = await postWords(outgoing, to, html, 'HTML');
  if (!isRefusal(answer, /can't parse entities/)) return answer;

  // The Markdown itself is the better plain text where it fits, since it still holds the links' addresses.
  const room = file ? MAX_CAPTION_LENGTH : MAX_TEXT_LENGTH;
  return postWords(outgoing, to, reply.text.length <= room ? reply.text.toWellFormed() : text);
}

async function postWords(
  { api, reply, deliveryId, file }: Outgoing,
  to: Address,
  text: string,
  mode?: 'HTML',
): Promise<Answer> {
  const { chat_id, message_thread_id } = to;
  const reply_markup = keyboardFor(reply.buttons, deliveryId);
  const common = { chat_id, message_thread_id, reply_markup, parse_mode: mode };
  if (!file) return await answerTo(api, api.raw.sendMessage({ text, ...common }));

  const captioned = { ...common, caption: reply.text.trim() === '' ? undefined : text };
  // grammY writes the name into a header without quoting it.
  const upload = (): InputFile => new InputFile(file.bytes, file.name.replace(/[\p{Cc}";\\]/gu, '_'));
  if (PHOTO_TYPES.includes(file.mimeType) && file.bytes.length <= MAX_PHOTO_MIB * MIB) {
    const answer = await answerTo(api, api.raw.sendPhoto({ ...captioned, photo: upload() }));
    // A picture that is too long, too wide or unreadable for a photo can still go as a document.
    if (!isRefusal(answer, /PHOTO_|IMAGE_/)) return answer;
  }
  return answerTo(api, api.raw.sendDocument({ ...captioned, document: upload() }));
}

/** Telegram shows a name only on a venue, which must have an address too. */
function postLocation(
  api: Api,
  to: Address,
  { latitude, longitude, name, address }: Location,
): Promise<Answer> {
  const point = { ...to, latitude, longitude };
  const title = name || address;
  if (!title) return answerTo(api, api.raw.sendLocation(point));
  const below = (name && address) || `${latitude}, ${longitude}`;
  return answerTo(api, api.raw.sendVenue({ ...point, title, address: below }));
}

async function answerTo(api: Api, call: Promise<{ message_id: number }>): Promise<Answer> {
  try {
    return { messageId: (await call).message_id };
  } catch (error) {
    return { failure: readFailure(error, api.token) };
  }
}

function isRefusal({ failure }: Answer, description: RegExp): boolean {
  return failure?.code === 400 && description.test(failure.description);
}

export async function showTyping(api: Api, chat: string): Promise<void> {
  // A reply follows, and reports whatever is wrong with the chat or the bot.
  await api.raw.sendChatAction({ ...addressOf(chat), action: 'typing' }).catch(() => {});
}
