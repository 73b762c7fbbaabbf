import type { FastifyInstance } from 'fastify';

export function registerConsole(_server: FastifyInstance): void {}
