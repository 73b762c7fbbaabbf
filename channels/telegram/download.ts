import type { Api } from 'grammy';
import { request } from 'undici';
import { ChannelError, type DownloadLimits } from '../../src/sdk/channel.js';
import { fileTooLarge, readAtMost } from '../../src/sdk/download.js';
import { dispatcher, grammySignal } from './bot-api.js';
import { orChannelError } from './failure.js';

/** Fetches a customer's file. Its link holds the token, so no error that may quote the link leaves this module. */
export async function download(
  api: Api,
  apiRoot: string,
  fileId: string,
  limits: DownloadLimits,
): Promise<Buffer> {
  const file = await orChannelError(api.getFile(fileId, grammySignal(limits.signal)), api.token);
  if ((file.file_size ?? 0) > limits.maxBytes) throw fileTooLarge(limits.maxBytes);
  if (!file.file_path) throw new ChannelError('refused', 'Telegram no longer has the file.');

  const path = file.file_path.split('/').map(encodeURIComponent).join('/');
  try {
    return await fetchFile(`${apiRoot}/file/bot${api.token}/${path}`, limits);
  } catch (error) {
    if (error instanceof ChannelError) throw error;
    throw new ChannelError(
      'unreachable',
      "The download from Telegram broke off. Check this server's network.",
    );
  }
}

async function fetchFile(url: string, limits: DownloadLimits): Promise<Buffer> {
  const { statusCode, body } = await request(url, { signal: limits.signal, dispatcher });
  if (statusCode !== 200) {
    await body.dump();
    const kind = statusCode >= 500 ? 'unreachable' : 'refused';
    throw new ChannelError(kind, `Telegram answered ${statusCode} when asked for the file.`);
  }

  const file = await readAtMost(body, limits.maxBytes);
  if (!file) throw fileTooLarge(limits.maxBytes);
  return file;
}
