import { isIP } from 'node:net';
import type { FastifyInstance } from 'fastify';

/** Some proxies write each hop with its port. It would then be no trusted proxy, and each port a new visitor. */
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
