import { z } from 'zod';
import { ChannelError, type DownloadLimits } from '../../src/sdk/channel.js';
import { fileTooLarge, readAtMost } from '../../src/sdk/download.js';
import { channelError } from './failure.js';
import { type GraphApi, networkFailure } from './graph-api.js';

const META_HOST = /(^|\.)(fbsbx\.com|facebook\.com|fbcdn\.net|whatsapp\.net)$/;

const mediaSchema = z.object({ url: z.url(), file_size: z.coerce.number().catch(0) });

/** Whether a URL is Meta's or the API root's. A download carries the access token, so no other is fetched. */
export function mayHoldMedia(address: string, apiRoot: string): boolean {
  const { origin, protocol, hostname, port } = new URL(address);
  const isMetas = protocol === 'https:' && port === '' && META_HOST.test(hostname);
  return isMetas || origin === new URL(apiRoot).origin;
}

/** Fetches a customer's file. Its address lasts five minutes, so it is asked for only now. */
export async function download(
  api: GraphApi,
  mediaId: string,
  { maxBytes, signal }: DownloadLimits,
): Promise<Buffer> {
  const media = await api.call(encodeURIComponent(mediaId), mediaSchema, { signal });
  if (media.failure) throw channelError(media.failure);
  const { url, file_size } = media.value;
  if (file_size > maxBytes) throw fileTooLarge(maxBytes);
  if (!mayHoldMedia(url, api.root)) {
    throw new ChannelError('refused', `The file is at ${new URL(url).host}, which is not a host of Meta's.`);
  }

  try {
    const { ok, status, body } = await api.request(url, signal);
    if (!ok || !body) {
      await body?.cancel();
      throw new ChannelError('unreachable', `WhatsApp answered HTTP ${status} in place of the file.`);
    }
    const file = await readAtMost(body, maxBytes);
    if (!file) throw fileTooLarge(maxBytes);
    return file;
  } catch (error) {
    throw error instanceof ChannelError ? error : channelError(networkFailure(error, signal));
  }
}
