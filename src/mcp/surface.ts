import type { FastifyInstance } from 'fastify';
import type { Log } from '../platform/log.js';
import type { Authenticator } from '../tenants/authenticator.js';
import type { UseCases } from '../use-cases.js';

export function registerMcp(
  _server: FastifyInstance,
  _needs: { use: UseCases; authenticator: Authenticator; log: Log },
): void {}
