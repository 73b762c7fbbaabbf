import type { FastifyInstance } from 'fastify';
import type { Authenticator } from '../../core/access/authenticator.js';
import type { Log } from '../../platform/log.js';
import { forRequest } from '../../platform/tenant-work.js';
import type { UseCases } from '../use-cases.js';

/** Streamable HTTP with no session, so any process can answer any call, and a revoked key stops at once. */
export function registerMcp(
  server: FastifyInstance,
  { use, authenticator, log }: { use: UseCases; authenticator: Authenticator; log: Log },
): void {
  server.route<{ Body: Buffer | undefined }>({
    method: ['GET', 'POST', 'DELETE'],
    url: '/mcp',
    async handler({ method, headers, body }, reply) {
      const tenant = headers['x-tenant']?.toString() || undefined;
      const caller = await authenticator.authenticate(headers.authorization, tenant);
      // This is how the protocol says that there is no stream to open and no session to end.
      if (method !== 'POST') return reply.code(405).header('allow', 'POST').send();

      // The SDK and the tools' schemas take a while to load, and many gateways never need them.
      const { answer } = await import('./server.js');
      const protocolVersion = headers['mcp-protocol-version']?.toString();
      const response = await forRequest(caller, () =>
        answer({ body, protocolVersion }, { use, caller }, log),
      );
      return reply
        .code(response.status)
        .type('application/json')
        .send(await response.text());
    },
  });
}
