import type { FastifyInstance } from 'fastify';
import { telegramNetwork } from '../channels/telegram/network.js';
import { graphqlEndpoint } from '../schema/server/endpoint.js';
import { Agents } from './agents/agents.js';
import { CompiledVersions } from './agents/compiled-versions.js';
import { installDemo } from './agents/demo.js';
import { DryRuns } from './agents/dry-run.js';
import { PromptTemplates } from './agents/prompt-templates.js';
import type { ToolSource } from './agents/tool.js';
import { Versions } from './agents/versions.js';
import { Channels } from './channel-host/channels.js';
import { Switchboard } from './channel-host/switchboard.js';
import type { Config } from './config.js';
import { checkSecretKey } from './key-check.js';
import { Cipher } from './platform/cipher.js';
import { type Coordination, inProcessCoordination } from './platform/coordination.js';
import { Database } from './platform/database.js';
import { startEmbedded } from './platform/embedded/start.js';
import { UPKEEP_EVERY_MS, upkeep } from './platform/embedded/upkeep.js';
import { codeOf, messageOf, StartupError } from './platform/errors.js';
import { createLog, type Log } from './platform/log.js';
import { migrate } from './platform/migrate.js';
import { type GuardedFetch, guardedFetch, type OutboundOptions } from './platform/outbound.js';
import { reachPostgres } from './platform/postgres-server.js';
import { repeat } from './platform/waiting.js';
import { Privacy } from './privacy/privacy.js';
import { applyRetention, RETENTION_EVERY_MS } from './privacy/retention.js';
import { ModelSource, type ServerProvider } from './providers/model-source.js';
import { Providers } from './providers/providers.js';
import { Metrics } from './rest/metrics.js';
import { closeServer, createServer } from './rest/server.js';
import { agentConversations } from './sessions/conversations.js';
import { Deliveries } from './sessions/deliveries.js';
import { Reports } from './sessions/reports.js';
import { Runs } from './sessions/runs.js';
import { Sessions } from './sessions/sessions.js';
import { TABLES } from './tables.js';
import { ApiKeys } from './tenants/api-keys.js';
import { Authenticator } from './tenants/authenticator.js';
import { Tenants } from './tenants/tenants.js';
import { ApiTurns } from './turns/api-turns.js';
import { Inbox } from './turns/inbox.js';
import { Outbox } from './turns/outbox.js';
import { RunWaiter } from './turns/run-waiter.js';
import { Runner } from './turns/runner.js';
import { TURN_LIMIT_MS, TurnTaker } from './turns/turn-taker.js';
import type { UseCases } from './use-cases.js';

export interface AppOptions {
  demo?: boolean;
  /** Start although the stored secrets cannot be read. */
  newSecretKey?: boolean;
  toolSources?: ToolSource[];
  turnLimitMs?: number;
  resolve?: OutboundOptions['resolve'];
  /** The process cannot go on safely. */
  onFatal(reason: string): void;
}

export interface App {
  url: string;
  /** The slug of the demo agent, when it was asked for and answers. */
  demo: string | null;
  /** Finishes the running turns first. */
  close(): Promise<void>;
}

interface Platform {
  database: Database;
  coordination: Coordination;
  cipher: Cipher;
  outbound: GuardedFetch;
  log: Log;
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
        ? await (await import('./platform/redis-coordination.js')).redisCoordination(REDIS_URL, log)
        : inProcessCoordination(),
    );
    const server = closing(
      DATABASE_URL
        ? await reachPostgres(DATABASE_URL, { alone: !REDIS_URL })
        : await startEmbedded(config.TURNO_DATA_DIR, options.onFatal),
    );
    const database = closing(await Database.open(server.address, TABLES));
    const outbound = closing(
      guardedFetch({ allowPrivate: config.TURNO_ALLOW_PRIVATE_URLS, resolve: options.resolve }),
    );
    const cipher = new Cipher(config.TURNO_SECRET_KEY);

    await migrate(database, TABLES.migrations);
    if (!options.newSecretKey) await checkSecretKey(database, cipher);
    const gateway = wire(config, options, { database, coordination, cipher, outbound, log });
    const root = await gateway.use.tenants.ensureDefault();
    const demo = options.demo ? await installDemo(database, gateway.use.agents, root) : null;
    await server.started();

    const url = await listen(gateway.http, config);
    const onFailure = (error: unknown): void => log.warn({ err: error }, 'A periodic chore failed');
    closers.push(repeat(RETENTION_EVERY_MS, (signal) => applyRetention(database, signal), onFailure));
    if (!DATABASE_URL) closers.push(repeat(UPKEEP_EVERY_MS, () => upkeep(database), onFailure));
    closers.push(gateway.start());
    return { url, demo, close };
  } catch (error) {
    await close();
    throw error;
  }
}

interface Gateway {
  use: UseCases;
  http: FastifyInstance;
  /** Starts taking turns and fetching messages, and returns what stops it all. */
  start(): () => Promise<void>;
}

function wire(config: Config, options: AppOptions, platform: Platform): Gateway {
  const { database, coordination, cipher, outbound, log } = platform;
  const { toolSources = [], turnLimitMs = TURN_LIMIT_MS } = options;
  const metrics = new Metrics(database);
  const models = new ModelSource(database, cipher, outbound, serverProvider(config));

  const inbox: Inbox = new Inbox(database, config.TURNO_MESSAGES_PER_MINUTE, (id) => runner.wake(id));
  const switchboard = new Switchboard({
    ...platform,
    inbox,
    networks: [telegramNetwork({ apiRoot: config.TURNO_TELEGRAM_API_ROOT })],
    publicUrl: config.TURNO_PUBLIC_URL ?? null,
  });
  const turns = new TurnTaker({
    ...platform,
    versions: new CompiledVersions(database),
    models,
    toolSources,
    switchboard,
    turnLimitMs,
    onCommitted: (turn) => metrics.count(turn),
  });
  const runner = new Runner(database, coordination, turns, new Outbox(database, switchboard, log), log);
  const waiter = new RunWaiter(database, coordination, turnLimitMs);

  const channels = new Channels(database, coordination, cipher, switchboard, log);
  const use: UseCases = {
    agents: new Agents(database, [channels, agentConversations(database)]),
    apiKeys: new ApiKeys(database),
    apiTurns: new ApiTurns(database, inbox, waiter),
    channels,
    deliveries: new Deliveries(database),
    dryRuns: new DryRuns(database, models),
    privacy: new Privacy(database),
    promptTemplates: new PromptTemplates(database),
    providers: new Providers(database, cipher, outbound, models),
    reports: new Reports(database),
    runs: new Runs(database),
    sessions: new Sessions(database),
    tenants: new Tenants(database),
    versions: new Versions(database),
  };
  const http = createServer({
    use,
    authenticator: new Authenticator(database, config.TURNO_ADMIN_TOKEN),
    switchboard,
    metrics,
    graphql: graphqlEndpoint(use, log),
    readiness: async () => ({ database: await database.answers(), locks: coordination.ready() }),
    log,
  });

  return {
    use,
    http,
    start() {
      runner.start();
      switchboard.start();
      return async () => {
        waiter.stop();
        await Promise.all([runner.stop(), switchboard.stop(), closeServer(http)]);
      };
    },
  };
}

function serverProvider(config: Config): ServerProvider | null {
  const { OPENAI_API_KEY: apiKey = null, OPENAI_BASE_URL: baseUrl, TURNO_MODEL: model = null } = config;
  if (!apiKey && !baseUrl) return null;
  return {
    apiKey,
    model,
    baseUrl: baseUrl ?? 'https://api.openai.com/v1',
    extraBody: config.TURNO_MODEL_EXTRA_BODY,
  };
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
