import { z } from 'zod';
import { ChannelError, type ChannelHost, type OutgoingFile } from '../../src/sdk/channel.js';
import type { Reply } from '../../src/sdk/message.js';
import { fileOf } from '../../src/sdk/outgoing-file.js';
import { problem } from '../../src/sdk/problem.js';
import type { Answer, GraphApi } from './graph-api.js';

const UPLOAD_TIMEOUT_MS = 120_000;

const IMAGE = /^image\/(jpeg|png)$/;
/** Every type that Meta takes, with its limit in MiB. */
const LIMITS: [types: RegExp, mib: number][] = [
  [IMAGE, 5],
  [/^(audio\/(aac|amr|mpeg|mp4|ogg)|video\/(mp4|3gpp))$/, 16],
  [
    /^(text\/|application\/(pdf|msword|vnd\.ms-(excel|powerpoint)|vnd\.openxmlformats-officedocument\.))/,
    100,
  ],
];

/** A file that Meta holds. */
export interface Media {
  type: 'image' | 'document';
  id: string;
  name: string;
}

/** Gives a reply's file to Meta, if it has one. Throws a `ChannelError` for a file that Meta would not take. */
export async function upload(
  api: GraphApi,
  phoneNumberId: string,
  host: ChannelHost,
  reply: Reply,
): Promise<Answer<Media | undefined>> {
  const file = await sendableFile(host, reply);
  if (!file) return { value: undefined };

  // Meta knows one type of text, and the name tells the phone what a CSV file is.
  const type = file.mimeType.startsWith('text/') ? 'text/plain' : file.mimeType;
  const body = new FormData();
  body.set('messaging_product', 'whatsapp');
  body.set('type', type);
  body.set('file', new Blob([new Uint8Array(file.bytes)], { type }), file.name);
  const signal = AbortSignal.timeout(UPLOAD_TIMEOUT_MS);
  const answer = await api.call(`${phoneNumberId}/media`, z.object({ id: z.string() }), { body, signal });
  if (answer.failure) return answer;
  return { value: { type: IMAGE.test(type) ? 'image' : 'document', id: answer.value.id, name: file.name } };
}

/** A reply's file. Throws a `ChannelError` if Meta takes none of its type or size. */
export function sendableFile(host: ChannelHost, reply: Reply): Promise<OutgoingFile | undefined> {
  return fileOf(host, reply, limitOf);
}

function limitOf({ name, mimeType }: OutgoingFile): number {
  const limit = LIMITS.find(([types]) => types.test(mimeType))?.[1];
  if (limit) return limit;
  throw new ChannelError(
    'refused',
    problem(
      'file_type_not_sent',
      "WhatsApp's Cloud API does not take {name}, which is {type}. Send a JPEG, PNG, PDF, Office, text, MP3 or MP4 file.",
      { name, type: mimeType },
    ),
  );
}
