import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { RouteHandlerMethod } from 'fastify';

/** Serves a text file of the build, which is read and compressed when it is first asked for. */
export function serveAsset(
  file: URL,
  type: string,
  extraHeaders: Record<string, string>,
): RouteHandlerMethod {
  let asset: { plain: Buffer; gzipped: Buffer; etag: string } | undefined;
  return async ({ headers }, reply) => {
    if (!asset) {
      const plain = await readFile(file);
      const etag = `W/"${createHash('sha256').update(plain).digest('base64url')}"`;
      asset = { plain, gzipped: await promisify(gzip)(plain), etag };
    }
    reply
      .type(`${type}; charset=utf-8`)
      .headers({ etag: asset.etag, vary: 'accept-encoding', ...extraHeaders });
    if (headers['if-none-match'] === asset.etag) return reply.code(304).send();
    return headers['accept-encoding']?.includes('gzip')
      ? reply.header('content-encoding', 'gzip').send(asset.gzipped)
      : reply.send(asset.plain);
  };
}
