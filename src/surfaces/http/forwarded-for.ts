import { isIP } from 'node:net';
import type { FastifyInstance } from 'fastify';

/**
 * Strips the ports that some proxies write in X-Forwarded-For. Otherwise no hop would be trusted, and each port would
 * be a new visitor.
 */
export function ignoreForwardedPorts(server: FastifyInstance): void {
  server.addHook('onRequest', ({ raw: { headers } }, _reply, done) => {
    const hops = headers['x-forwarded-for'];
    if (typeof hops === 'string') headers['x-forwarded-for'] = hops.split(',').map(withoutPort).join(',');
    done();
  });
}

function withoutPort(written: string): string {
  const hop = written.trim();
  return isIP(hop) ? hop : hop.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
}
