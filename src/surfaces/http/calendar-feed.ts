import type { FastifyInstance } from 'fastify';
import type { UseCases } from '../use-cases.js';

/** Adds the route from which calendar programs fetch a resource's bookings. They can send no key. */
export function registerCalendarFeed(server: FastifyInstance, use: UseCases): void {
  server.get<{ Params: { resource: string; token: string } }>(
    '/calendars/:resource/:token.ics',
    async ({ params }, reply) => {
      const file = await use.calendarFeeds.read(params.resource, params.token);
      return reply
        .type('text/calendar; charset=utf-8')
        .header('cache-control', 'private, no-cache')
        .send(file);
    },
  );
}
