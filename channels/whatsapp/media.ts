import { createDecipheriv, createHmac } from 'node:crypto';
import type { DownloadableMessage } from '@whiskeysockets/baileys';
import { ChannelError, type DownloadLimits } from '../../src/sdk/channel.js';
import { fileTooLarge, readAtMost } from '../../src/sdk/download.js';
import type { Attachment } from '../../src/sdk/message.js';
import { loadBaileys } from './library.js';
import type { Service } from './service.js';

const MEDIA_ROOT = 'https://mmg.whatsapp.net';
const MEDIA_HOST = /^(?:mmg|media[\w.-]*\.(?:cdn|fna))\.whatsapp\.net$/;
const MAX_URL_LENGTH = 2048;
const KEY_BYTES = 32;
const MAC_BYTES = 10;
const MAX_PADDING_BYTES = 16;

interface Ref {
  type: 'image' | 'audio' | 'video' | 'document';
  url: string;
  /** It opens this one file. */
  key: string;
}

/** What `download` needs for a file. Undefined unless it is on WhatsApp's media hosts: the sender's app chooses the address. */
export function mediaRef(
  type: Ref['type'],
  { directPath, url, mediaKey }: DownloadableMessage,
): string | undefined {
  const address = directPath ? MEDIA_ROOT + directPath : (url ?? '');
  if (mediaKey?.length !== KEY_BYTES || address.length > MAX_URL_LENGTH || !URL.canParse(address))
    return undefined;
  const { protocol, host, username, password, href } = new URL(address);
  if (protocol !== 'https:' || !MEDIA_HOST.test(host) || username || password) return undefined;
  return JSON.stringify({ type, url: href, key: Buffer.from(mediaKey).toString('base64') } satisfies Ref);
}

/** Fetches and decrypts a file. Baileys' own download follows redirects, cannot be stopped and checks no signature. */
export async function download(
  service: Service,
  { ref }: Attachment,
  { maxBytes, signal }: DownloadLimits,
): Promise<Buffer> {
  if (!ref) throw new ChannelError('refused', 'This attachment has no file that Turno can fetch.');
  const { type, url, key }: Ref = JSON.parse(ref);

  let sealed: Buffer | null;
  try {
    const { ok, status, body } = await service.fetchMedia(new URL(url), signal);
    if (!ok) {
      await body?.cancel();
      throw new ChannelError(
        status >= 500 ? 'unreachable' : 'refused',
        `WhatsApp did not give the file (${status}).`,
      );
    }
    sealed = await readAtMost(body, maxBytes + MAX_PADDING_BYTES + MAC_BYTES);
  } catch (error) {
    if (error instanceof ChannelError) throw error;
    throw new ChannelError('unreachable', "WhatsApp's media host did not answer in time, or broke off.");
  }

  const file = sealed && (await decrypt(sealed, type, key));
  if (!file || file.length > maxBytes) throw fileTooLarge(maxBytes);
  return file;
}

async function decrypt(sealed: Buffer, type: Ref['type'], key: string): Promise<Buffer> {
  const { iv, cipherKey, macKey = '' } = await (await loadBaileys()).getMediaKeys(key, type);
  const body = sealed.subarray(0, -MAC_BYTES);
  const mac = createHmac('sha256', macKey).update(iv).update(body).digest().subarray(0, MAC_BYTES);
  const damaged = new ChannelError('refused', 'The file is damaged: it does not match its key.');
  if (!mac.equals(sealed.subarray(-MAC_BYTES))) throw damaged;
  try {
    const cipher = createDecipheriv('aes-256-cbc', cipherKey, iv);
    return Buffer.concat([cipher.update(body), cipher.final()]);
  } catch {
    throw damaged;
  }
}
