import { ChannelError } from './channel.js';
import { MIB } from './outgoing-file.js';

/** The whole body, or null as soon as it passes the limit. A size that a server states cannot be relied on. */
export async function readAtMost(
  body: AsyncIterable<Uint8Array> | null,
  maxBytes: number,
): Promise<Buffer<ArrayBuffer> | null> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxBytes) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function fileTooLarge(maxBytes: number): ChannelError {
  const limit = maxBytes < MIB ? `${maxBytes} bytes` : `${Number((maxBytes / MIB).toFixed(1))} MiB`;
  return new ChannelError('refused', `The file is larger than the limit of ${limit}.`);
}
