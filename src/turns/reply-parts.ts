import type { Channel } from '../sdk/channel.js';
import type { Reply } from '../sdk/message.js';
import { splitReply } from './split-reply.js';

/**
 * A reply as the messages that carry it: its files, its location, and last its text, so that the buttons are
 * the last thing in the chat. The text is the last file's caption where it can be. The first part has the template.
 */
export async function replyParts(
  reply: Reply,
  channel: Pick<Channel, 'fits' | 'fitsCaption'>,
): Promise<Reply[]> {
  const fits = (text: string): boolean => channel.fits(text);
  if (!reply.files?.length && !reply.location && !reply.template) return splitReply(reply, fits);

  const { files = [], location, template, ...words } = reply;
  const parts: Reply[] = files.map((id) => ({ text: '', buttons: [], files: [id] }));
  const lastFile = parts.at(-1);
  if (location) parts.push({ text: '', buttons: [], location });

  if (lastFile && !location && channel.fitsCaption?.(words)) Object.assign(lastFile, words);
  else if (parts.length === 0 || words.text.trim() !== '') parts.push(...(await splitReply(words, fits)));

  return parts.map((part, index) => (index === 0 && template ? { ...part, template } : part));
}
