import type { FastifyInstance } from 'fastify';
import type { Channels } from '../channel-host/channels.js';
import type { Switchboard } from '../channel-host/switchboard.js';
import type { Cipher } from '../platform/cipher.js';
import type { Coordination } from '../platform/coordination.js';
import type { Database } from '../platform/database.js';
import type { Log } from '../platform/log.js';
import type { ConversationEvents } from '../sessions/conversation-events.js';
import type { Inbox } from '../turns/inbox.js';

export interface WebNeeds {
  database: Database;
  coordination: Coordination;
  cipher: Cipher;
  log: Log;
  channels: Channels;
  switchboard: Switchboard;
  inbox: Inbox;
  events: ConversationEvents;
  publicUrl: string | null;
}

export type WebUseCases = object;

export interface WebSurface {
  use: WebUseCases;
  register(server: FastifyInstance): void;
  /** Ends the open streams, so that the server can close. */
  stop(): void;
}

export function webSurface(_needs: WebNeeds): WebSurface {
  return { use: {}, register() {}, stop() {} };
}
