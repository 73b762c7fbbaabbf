import type { FastifyInstance } from 'fastify';
import { telegramNetwork } from '../../channels/telegram/network.js';
import { webNetwork } from '../../channels/web/network.js';
import { whatsappNetwork } from '../../channels/whatsapp/network.js';
import { whatsappCloudNetwork } from '../../channels/whatsapp-cloud/network.js';
import { graphqlEndpoint } from '../../schema/server/endpoint.js';
import { ApiKeys } from '../core/access/api-keys.js';
import { Authenticator } from '../core/access/authenticator.js';
import { Tenants } from '../core/access/tenants.js';
import { Agents } from '../core/agents/agents.js';
import { CompiledVersions } from '../core/agents/compiled-versions.js';
import { DryRuns } from '../core/agents/dry-run.js';
import type { AgentHooks } from '../core/agents/hooks.js';
import { refuseIfProviderInUse } from '../core/agents/in-use.js';
import { PromptTemplates } from '../core/agents/prompt-templates.js';
import type { ToolSource } from '../core/agents/tool.js';
import { Toolbox } from '../core/agents/toolbox.js';
import { Versions } from '../core/agents/versions.js';
import { Channels } from '../core/channels/channels.js';
import { ChannelRegistry } from '../core/channels/registry.js';
import { Contacts } from '../core/contacts/contacts.js';
import { ContactDirectory } from '../core/contacts/directory.js';
import { ContactExport } from '../core/contacts/export.js';
import { ContactImport } from '../core/contacts/import.js';
import { ContactMerger } from '../core/contacts/merger.js';
import { Proofs } from '../core/contacts/proofs.js';
import { ContactStore } from '../core/contacts/store.js';
import { ConversationEvents } from '../core/conversations/conversation-events.js';
import { agentConversations } from '../core/conversations/conversations.js';
import { Deliveries } from '../core/conversations/deliveries.js';
import { mergeConversations } from '../core/conversations/merge-conversations.js';
import { Messages } from '../core/conversations/messages.js';
import { Routes } from '../core/conversations/routes.js';
import { Runs } from '../core/conversations/runs.js';
import { Sender } from '../core/conversations/sender.js';
import { Sessions } from '../core/conversations/sessions.js';
import { EventLog } from '../core/events/event-log.js';
import { RunningFeatures } from '../core/feature.js';
import { FileLinks } from '../core/files/links.js';
import { FileStore } from '../core/files/store.js';
import { FailedJobs } from '../core/jobs/failed-jobs.js';
import { ModelSource, type ServerProvider } from '../core/providers/model-source.js';
import { Providers } from '../core/providers/providers.js';
import { ReaderPool } from '../core/reading/reader-pool.js';
import { ModelError } from '../engine/model.js';
import { campaigns } from '../features/campaigns/index.js';
import { FEATURES, type FeatureUseCases } from '../features/index.js';
import { registerProof } from '../ops/doctor/public-url.js';
import { ServerChecks } from '../ops/doctor/server-checks.js';
import { Metrics } from '../ops/metrics.js';
import type { Cipher } from '../platform/cipher.js';
import type { Coordination } from '../platform/coordination.js';
import type { Database } from '../platform/database.js';
import { DatabaseHealth } from '../platform/database-health.js';
import { TurnoError } from '../platform/errors.js';
import { Jobs } from '../platform/jobs.js';
import type { Log } from '../platform/log.js';
import { smtpSender } from '../platform/mail.js';
import type { GuardedFetch } from '../platform/outbound.js';
import { repeat } from '../platform/waiting.js';
import { MIB } from '../sdk/outgoing-file.js';
import { storableText } from '../sdk/storable.js';
import { registerAuth } from '../surfaces/http/auth.js';
import { registerCalendarFeed } from '../surfaces/http/calendar-feed.js';
import { registerConsole } from '../surfaces/http/console.js';
import { closeServer, createServer } from '../surfaces/http/server.js';
import { registerMcp } from '../surfaces/mcp/surface.js';
import type { UseCases } from '../surfaces/use-cases.js';
import { VisitorRoutes } from '../surfaces/web/visitor-routes.js';
import { ApiTurns } from '../turns/api-turns.js';
import { Inbox } from '../turns/inbox.js';
import { Keeper } from '../turns/keeper.js';
import { Media } from '../turns/media.js';
import { Outbox } from '../turns/outbox.js';
import { RunWaiter } from '../turns/run-waiter.js';
import { Runner } from '../turns/runner.js';
import { handleTimeouts } from '../turns/timeouts.js';
import { TURN_LIMIT_MS, TurnTaker } from '../turns/turn-taker.js';
import type { Config } from './config.js';

export interface WiringOptions {
  /** Tools beside those of Turno's own features. */
  toolSources?: ToolSource[];
  turnLimitMs?: number;
}

interface Platform {
  database: Database;
  coordination: Coordination;
  cipher: Cipher;
  outbound: GuardedFetch;
  log: Log;
}

interface Gateway {
  use: UseCases;
  http: FastifyInstance;
  /** Starts taking turns and fetching messages, and returns what stops it all. */
  start(): () => Promise<void>;
}

/** Builds the core, starts the features, and puts the turn path and the surfaces on top. Only here do they all meet. */
export async function wire(config: Config, options: WiringOptions, platform: Platform): Promise<Gateway> {
  const { database, coordination, cipher, outbound, log } = platform;
  const { toolSources = [], turnLimitMs = TURN_LIMIT_MS } = options;
  const health = new DatabaseHealth(database, log);
  const metrics = new Metrics(database);
  const eventLog = new EventLog(database);
  const models = new ModelSource(database, cipher, outbound, eventLog, serverProvider(config));

  const jobs = new Jobs(database, log, (error) =>
    error instanceof TurnoError || error instanceof ModelError ? storableText(error.message) : null,
  );
  const files = new FileStore(database, config.TURNO_FILE_STORAGE_MIB * MIB);
  const features = new RunningFeatures();
  const toolbox = new Toolbox(database, () => [...features.all('tools'), ...toolSources]);

  const contactStore = new ContactStore(database);
  const contacts = new ContactDirectory(contactStore);
  const merger = new ContactMerger(database, contactStore, () => [
    mergeConversations(database),
    ...features.all('contactData'),
  ]);
  const proofs = new Proofs(database, contactStore, merger, log);

  const publicUrl = config.TURNO_PUBLIC_URL ?? null;
  const events = new ConversationEvents(coordination);
  const wake: Runner['wake'] = (...news) => runner.wake(...news);
  const marketingChoices = () => features.all('marketingChoices');
  const inbox = new Inbox(database, proofs, config.TURNO_MESSAGES_PER_MINUTE, wake, marketingChoices);
  const registry = new ChannelRegistry({
    ...platform,
    inbox,
    eventLog,
    networks: [
      telegramNetwork({ apiRoot: config.TURNO_TELEGRAM_API_ROOT }),
      whatsappNetwork(),
      whatsappCloudNetwork({ apiRoot: config.TURNO_WHATSAPP_API_ROOT }),
      webNetwork(),
    ],
    ownerReplies: () => features.all('ownerReplies'),
    marketingChoices,
    file: (tenantId, id) => files.read(tenantId, id),
    publicUrl,
  });
  const routes = new Routes(database, registry);
  const messages = new Messages(database, routes);
  const deliveries = new Deliveries(database, routes);
  const channels = new Channels(database, coordination, cipher, registry, log);
  // Conversations go last, since features may need to look at them first.
  const agentHooks = (): AgentHooks[] => [
    channels,
    ...features.all('agentHooks'),
    agentConversations(database),
  ];
  const agents = new Agents(database, toolbox, agentHooks);

  let ownUrl = '';
  const baseUrl = (): string => publicUrl ?? ownUrl;
  const settings = {
    integrationsFolder: config.TURNO_INTEGRATIONS_DIR ?? null,
    googleApiRoot: config.TURNO_GOOGLE_API_ROOT,
    sendMail: config.SMTP_URL ? smtpSender(config.SMTP_URL, config.SMTP_FROM) : null,
  };
  const authenticator = new Authenticator(database, cipher, config.TURNO_ADMIN_TOKEN);
  const core = {
    authenticator,
    files,
    fileLinks: new FileLinks(cipher, baseUrl),
    readers: new ReaderPool(),
    contacts,
    proofs,
    jobs,
    models,
    tenants: new Tenants(database),
    providers: new Providers(database, cipher, outbound, models, refuseIfProviderInUse),
    promptTemplates: new PromptTemplates(database, agentHooks),
    agents,
    toolbox,
    channels,
    registry,
    inbox,
    messages,
    events,
    eventLog,
    features,
  };
  for (const feature of FEATURES)
    await features.start(feature, { ...platform, ...core, ...settings, wake, baseUrl });

  const media = new Media(database, files, registry, models);
  new Keeper(database, files, media, events).register(jobs);
  handleTimeouts(jobs, database, wake);
  const turns = new TurnTaker({
    ...platform,
    versions: new CompiledVersions(database),
    models,
    toolbox,
    hooks: features.all('turnHooks'),
    media,
    events,
    registry,
    turnLimitMs,
    onCommitted: (turn) => metrics.count(turn),
  });
  const runner = new Runner(
    database,
    coordination,
    turns,
    new Outbox(
      database,
      registry,
      events,
      deliveries,
      Object.assign({}, ...features.all('noticeChecks')),
      features.all('turnHooks'),
      log,
    ),
    log,
  );
  const waiter = new RunWaiter(database, coordination, turnLimitMs);

  const { consentLog } = features.of(campaigns);
  const ofFeatures: FeatureUseCases = Object.assign({}, ...features.all('use'));
  const use: UseCases = {
    ...ofFeatures,
    agents,
    apiKeys: new ApiKeys(database),
    apiTurns: new ApiTurns(database, inbox, waiter, files, wake),
    channels,
    deliveries,
    contactExport: new ContactExport(database, features.zoneOf, consentLog),
    contactImport: new ContactImport(database, core.readers, contactStore, consentLog),
    contacts: new Contacts(database, contactStore, merger),
    failedJobs: new FailedJobs(database),
    dryRuns: new DryRuns(database, models, toolbox),
    promptTemplates: core.promptTemplates,
    providers: core.providers,
    runs: new Runs(database),
    sender: new Sender({ database, registry, routes, messages, events, wake }),
    serverChecks: new ServerChecks(config, database, cipher, serverProvider(config)),
    sessions: new Sessions(database),
    tenants: core.tenants,
    versions: new Versions(database),
  };
  const http = createServer({
    use,
    authenticator,
    registry,
    metrics,
    graphql: graphqlEndpoint(use, log),
    problems: async () => ({
      database: await health.problem(),
      locks: coordination.problem(),
    }),
    trustedProxies: config.TURNO_TRUSTED_PROXIES,
    log,
  });
  http.server.once('listening', () => {
    ownUrl = http.listeningOrigin.replace(/\/\/(0\.0\.0\.0|\[::\])/, '//localhost');
  });
  const web = new VisitorRoutes({ visitors: use.visitors, events, log, publicUrl });
  http.register(async (scope) => web.register(scope));
  registerMcp(http, { use, authenticator, log });
  registerConsole(http);
  registerAuth(http, use);
  registerCalendarFeed(http, use);
  registerProof(http, cipher);

  return {
    use,
    http,
    start() {
      const stopChecking = health.start();
      runner.start();
      registry.start();
      const stopJobs = jobs.start();
      const onFailure = (error: unknown): void => log.warn({ err: error }, 'A periodic chore failed');
      const stopChores = features.all('chore').map(({ everyMs, run }) => repeat(everyMs, run, onFailure));
      return async () => {
        waiter.stop();
        web.stop();
        // Channels close after the turns, whose replies may need their connections.
        await Promise.all([runner.stop().then(() => registry.stop()), stopJobs(), closeServer(http)]);
        for (const close of features.all('close')) close();
        await Promise.all([stopChecking, ...stopChores].map((stop) => stop()));
      };
    },
  };
}

/** The provider that the environment names, or null. */
export function serverProvider(config: Config): ServerProvider | null {
  const { OPENAI_API_KEY: apiKey = null, OPENAI_BASE_URL: baseUrl, TURNO_MODEL: model = null } = config;
  if (!apiKey && !baseUrl) return null;
  return {
    apiKey,
    model,
    embeddingModel: config.TURNO_EMBEDDING_MODEL ?? null,
    transcriptionModel: config.TURNO_TRANSCRIPTION_MODEL ?? null,
    baseUrl: baseUrl ?? 'https://api.openai.com/v1',
    extraBody: config.TURNO_MODEL_EXTRA_BODY,
  };
}
