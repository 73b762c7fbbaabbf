import type { Api } from 'grammy';
import { request } from 'undici';
import { ChannelError } from '../../src/sdk/channel.js';
import { dispatcher, grammySignal } from './bot-api.js';
import { orChannelError } from './failure.js';

interface Limits {
  maxBytes: number;
  signal: AbortSignal;
}

/** The file's link holds the token, so neither it nor an error that may quote it leaves this module. */
export async function download(api: Api, apiRoot: string, fileId: string, limits: Limits): Promise<Buffer> {
  const file = await orChannelError(api.getFile(fileId, grammySignal(limits.signal)), api.token);
  if ((file.file_size ?? 0) > limits.maxBytes) throw tooLarge(limits);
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

async function fetchFile(url: string, limits: Limits): Promise<Buffer> {
  const { statusCode, body } = await request(url, { signal: limits.signal, dispatcher });
  if (statusCode !== 200) {
    await body.dump();
    const kind = statusCode >= 500 ? 'unreachable' : 'refused';
    throw new ChannelError(kind, `Telegram answered ${statusCode} when asked for the file.`);
  }

  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    // Telegram does not always state a size.
    if (size > limits.maxBytes) throw tooLarge(limits);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function tooLarge({ maxBytes }: Limits): ChannelError {
  const mib = Number((maxBytes / 2 ** 20).toFixed(1));
  return new ChannelError('refused', `The file is larger than the limit of ${mib} MiB.`);
}
