import type { FastifyInstance } from 'fastify';
import { type Demo, installDemo } from '../features/presets/index.js';
import { checkSecretKey } from '../ops/key-check.js';
import { Cipher } from '../platform/cipher.js';
import { inProcessCoordination } from '../platform/coordination.js';
import { Database } from '../platform/database.js';
import { UPKEEP_EVERY_MS, upkeep } from '../platform/embedded/upkeep.js';
import { codeOf, messageOf, StartupError } from '../platform/errors.js';
import { createLog } from '../platform/log.js';
import { guardedFetch, type OutboundOptions } from '../platform/outbound.js';
import { repeat } from '../platform/waiting.js';
import type { Config } from './config.js';
import { openDatabaseServer } from './database-server.js';
import { SECRETS, TABLES } from './tables.js';
import { upgradeDatabase } from './upgrade.js';
import { type WiringOptions, wire } from './wiring.js';

export interface AppOptions extends WiringOptions {
  demo?: boolean;
  /** Start although the stored secrets cannot be read. */
  newSecretKey?: boolean;
  resolve?: OutboundOptions['resolve'];
  /** The process cannot go on safely. */
  onFatal(reason: string): void;
}

export interface App {
  url: string;
  /** Null when it was not asked for. */
  demo: Demo | null;
  /** The path of the link that makes the first account, while there is none. */
  firstLink: string | null;
  /** Finishes the running turns first. */
  close(): Promise<void>;
}

/** Starts a gateway. If any part cannot start, the parts before it are closed again. */
export async function startApp(config: Config, options: AppOptions): Promise<App> {
  const closers: (() => Promise<void>)[] = [];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  const closing = <Part extends { close(): Promise<void> }>(part: Part): Part => {
    closers.push(() => part.close());
    return part;
  };
  try {
    const { DATABASE_URL, REDIS_URL } = config;
    const log = createLog(config.TURNO_LOG_LEVEL);
    const coordination = closing(
      REDIS_URL
        ? await (await import('../platform/redis-coordination.js')).redisCoordination(REDIS_URL, log)
        : inProcessCoordination(),
    );
    const server = closing(await openDatabaseServer(config, REDIS_URL ? 'shared' : 'alone', options.onFatal));
    const database = closing(await Database.open(server.address, TABLES));
    const outbound = closing(
      guardedFetch({ allowPrivate: config.TURNO_ALLOW_PRIVATE_URLS, resolve: options.resolve }),
    );
    const cipher = new Cipher(config.TURNO_SECRET_KEY);

    await upgradeDatabase(config, server, database, (message) => log.info(message));
    if (!options.newSecretKey) await checkSecretKey(database, cipher, SECRETS);
    const gateway = await wire(config, options, { database, coordination, cipher, outbound, log });
    const root = await gateway.use.tenants.ensureDefault();
    const demo = options.demo ? await installDemo(database, gateway.use, root) : null;
    const firstLink = await gateway.use.joining.firstLink();
    await server.started();

    const url = await listen(gateway.http, config);
    if (!DATABASE_URL)
      closers.push(
        repeat(
          UPKEEP_EVERY_MS,
          () => upkeep(database),
          (error) => log.warn({ err: error }, 'The upkeep of the database failed'),
        ),
      );
    closers.push(gateway.start());
    return { url, demo, firstLink, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function listen(http: FastifyInstance, { HOST, PORT }: Config): Promise<string> {
  try {
    await http.listen({ host: HOST, port: PORT });
  } catch (error) {
    throw new StartupError(
      codeOf(error) === 'EADDRINUSE'
        ? `Port ${PORT} is in use. Stop the program that has it, or set PORT to another.`
        : `Cannot listen on ${HOST}:${PORT}: ${messageOf(error)}. Correct HOST or PORT.`,
    );
  }
  const host = ['0.0.0.0', '::'].includes(HOST) ? 'localhost' : HOST;
  return `http://${host.includes(':') ? `[${host}]` : host}:${new URL(http.listeningOrigin).port || PORT}`;
}
