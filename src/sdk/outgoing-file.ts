import { ChannelError, type ChannelHost, type OutgoingFile } from './channel.js';
import type { Reply } from './message.js';
import { problem } from './problem.js';

export const MIB = 2 ** 20;

/** The file of a reply that has one. Throws a `ChannelError` if it has been deleted, or is past the service's limit. */
export async function fileOf(
  host: ChannelHost,
  { files: [id] = [] }: Reply,
  maxMibOf: (file: OutgoingFile) => number,
): Promise<OutgoingFile | undefined> {
  if (id === undefined) return undefined;
  const file = await host.file(id);
  if (!file) {
    throw new ChannelError('refused', problem('file_gone', 'Its file was deleted before it could be sent.'));
  }

  const limit = maxMibOf(file);
  if (file.bytes.length <= limit * MIB) return file;
  throw new ChannelError(
    'refused',
    problem(
      'file_past_channel_limit',
      '{name} is larger than the {limit} MiB that this channel takes for its type. Send a smaller file.',
      { name: file.name, limit },
    ),
  );
}
