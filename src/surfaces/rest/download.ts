import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import type { StoredFile } from '../../core/files/entities.js';
import { isShownInline } from '../../core/files/file-type.js';
import type { UseCases } from '../use-cases.js';

/** Whatever a browser makes of a file, it has no origin, runs nothing and loads nothing else. */
const POLICY = "sandbox; default-src 'none'; img-src 'self'; media-src 'self'; style-src 'unsafe-inline'";

/** The response that serves a file, or the part of it that a `Range` header asks for, as audio players do. */
export class Download {
  private readonly status: 200 | 206 | 416;
  private readonly headers: Record<string, string | number>;
  readonly body: Readable;

  constructor(files: UseCases['files'], file: StoredFile, range: string | undefined) {
    const part = partOf(range, file.size);
    const [start, end] = part ?? [0, file.size];
    this.status = !part ? 200 : start < end ? 206 : 416;
    this.headers = {
      'content-type': file.mimeType,
      'content-length': Math.max(0, end - start),
      'content-disposition': dispositionOf(file),
      'content-security-policy': POLICY,
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
      'cache-control': 'private, max-age=600',
      'accept-ranges': 'bytes',
    };
    if (part)
      this.headers['content-range'] = `bytes ${start < end ? `${start}-${end - 1}` : '*'}/${file.size}`;
    this.body = Readable.from(start < end ? files.slices(file, start, end) : [], { objectMode: false });
  }

  send(reply: FastifyReply): FastifyReply {
    return reply.code(this.status).headers(this.headers).send(this.body);
  }
}

/** From the first byte up to the one after the last. Null for no range, or for several, which get the whole file. */
function partOf(range: string | undefined, size: number): [number, number] | null {
  const [, first, last] = /^bytes=(\d{0,15})-(\d{0,15})$/.exec(range ?? '') ?? [];
  if (first) return [Number(first), last ? Math.min(size, Number(last) + 1) : size];
  return last ? [Math.max(0, size - Number(last)), size] : null;
}

function dispositionOf({ name, mimeType }: StoredFile): string {
  const plain = name.replace(/[^\w .()+-]/g, '_');
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return `${isShownInline(mimeType) ? 'inline' : 'attachment'}; filename="${plain}"; filename*=UTF-8''${encoded}`;
}
