import type { FastifyInstance } from 'fastify';
import type { Channels } from '../../core/channels/channels.js';
import { WebChats } from '../../features/web-chat/web-chats.js';
import { type VisitorNeeds, VisitorRoutes } from './visitor-routes.js';

export interface WebNeeds extends VisitorNeeds {
  channels: Channels;
}

export interface WebUseCases {
  webChats: WebChats;
}

export interface WebSurface {
  use: WebUseCases;
  register(server: FastifyInstance): void;
  /** Ends the open streams, so that the server can close. */
  stop(): void;
}

export function webSurface(needs: WebNeeds): WebSurface {
  const routes = new VisitorRoutes(needs);
  let ownUrl = '';
  return {
    use: { webChats: new WebChats(needs.database, needs.channels, () => needs.publicUrl ?? ownUrl) },
    register(server) {
      server.register(async (scope) => routes.register(scope));
      server.server.once('listening', () => {
        ownUrl = server.listeningOrigin.replace(/\/\/(0\.0\.0\.0|\[::\])/, '//localhost');
      });
    },
    stop: () => routes.stop(),
  };
}
