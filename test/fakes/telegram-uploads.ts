import { checkText } from './telegram-html.js';
import { badRequest, Refusal } from './telegram-refusal.js';

const MIB = 2 ** 20;

/** A call's parameters, from JSON or from a form. A file becomes `{ name, bytes }`. */
export function readParams(contentType: string, body: Buffer) {
  const boundary = /^multipart\/form-data; boundary=(.+)$/.exec(contentType ?? '')?.[1];
  if (!boundary) return JSON.parse(body.toString() || '{}');

  // Telegram takes names without quotes, which the platform's own parser refuses.
  const parts = {};
  for (const part of `\r\n${body.toString('latin1')}`.split(`\r\n--${boundary}`).slice(1, -1)) {
    const end = part.indexOf('\r\n\r\n');
    const head = Buffer.from(part.slice(0, end), 'latin1').toString();
    const bytes = Buffer.from(part.slice(end + 4), 'latin1');
    const name = /;\s*filename=([^;\r]*)/.exec(head)?.[1];
    parts[/;\s*name="([^"]+)"/.exec(head)[1]] = name === undefined ? bytes.toString() : { name, bytes };
  }
  const read = (key, value) => {
    if (value.startsWith?.('attach://') && key !== 'caption') return parts[value.slice('attach://'.length)];
    return /^(chat_id|message_thread_id|reply_markup)$/.test(key) ? JSON.parse(value) : value;
  };
  return Object.fromEntries(Object.entries(parts).map(([key, value]) => [key, read(key, value)]));
}

/** What the user would see of a send, or throws as Telegram refuses it. */
export function checkContent(method: string, params) {
  const { parse_mode: mode, text = '', caption } = params;
  if (mode !== undefined && mode !== 'HTML') throw badRequest('unsupported parse_mode');
  if (method === 'sendMessage') return { text: checkText(text, mode === 'HTML'), html: text };
  if (method === 'sendLocation' || method === 'sendVenue')
    return { text: '', location: checkPlace(method, params) };

  const kind = method === 'sendPhoto' ? 'photo' : 'document';
  const { name, bytes } = params[kind] ?? {};
  if (!bytes) throw badRequest(`there is no ${kind} in the request`);
  if (bytes.length === 0) throw badRequest('file must be non-empty');
  if (bytes.length > 50 * MIB) throw new Refusal(413, 'Request Entity Too Large');
  if (kind === 'photo' && bytes.length > 10 * MIB) throw badRequest('file is too big for a photo');
  if (kind === 'photo' && !/^(ffd8ff|89504e47|52494646)/.test(bytes.toString('hex', 0, 4)))
    throw badRequest('IMAGE_PROCESS_FAILED');

  const shown = caption === undefined ? '' : checkText(caption, mode === 'HTML');
  if (shown.length > 1024) throw badRequest('message caption is too long');
  return { text: shown, html: caption, file: { kind, name, bytes } };
}

function checkPlace(method: string, { latitude, longitude, title, address }) {
  if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180))
    throw badRequest('invalid location specified');
  if (method === 'sendVenue' && !(title && address))
    throw badRequest('venue title and address must be non-empty');
  return { latitude, longitude, name: title, address };
}
