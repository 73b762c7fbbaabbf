import type { FastifyInstance } from 'fastify';
import { telegramNetwork } from '../channels/telegram/network.js';
import { webNetwork } from '../channels/web/network.js';
import { whatsappNetwork } from '../channels/whatsapp/network.js';
import { whatsappCloudNetwork } from '../channels/whatsapp-cloud/network.js';
import { graphqlEndpoint } from '../schema/server/endpoint.js';
import { Agents } from './agents/agents.js';
import { CompiledVersions } from './agents/compiled-versions.js';
import { DryRuns } from './agents/dry-run.js';
import { PromptTemplates } from './agents/prompt-templates.js';
import type { ToolSource } from './agents/tool.js';
import { Toolbox } from './agents/toolbox.js';
import { Versions } from './agents/versions.js';
import { Channels } from './channel-host/channels.js';
import { Switchboard } from './channel-host/switchboard.js';
import { CheckRunner } from './checks/check-runner.js';
import { Checks } from './checks/checks.js';
import type { Config } from './config.js';
import { registerConsole } from './console/surface.js';
import { registerProof } from './doctor/public-url.js';
import { ServerChecks } from './doctor/server-checks.js';
import { ModelError } from './engine/model.js';
import { Following } from './handoff/following.js';
import { Handoffs } from './handoff/handoffs.js';
import { handoffTools } from './handoff/tool.js';
import { integrationsFeature } from './integration-host/feature.js';
import { knowledgeFeature } from './knowledge/feature.js';
import { registerMcp } from './mcp/surface.js';
import { memoryFeature } from './memory/feature.js';
import type { Cipher } from './platform/cipher.js';
import type { Coordination } from './platform/coordination.js';
import type { Database } from './platform/database.js';
import { DatabaseHealth } from './platform/database-health.js';
import { TurnoError } from './platform/errors.js';
import { Jobs } from './platform/jobs.js';
import type { Log } from './platform/log.js';
import type { GuardedFetch } from './platform/outbound.js';
import { Presets } from './presets/presets.js';
import { Privacy } from './privacy/privacy.js';
import { ModelSource, type ServerProvider } from './providers/model-source.js';
import { Providers } from './providers/providers.js';
import { recordsFeature } from './records/feature.js';
import { Metrics } from './rest/metrics.js';
import { closeServer, createServer } from './rest/server.js';
import { schedulingFeature } from './scheduling/feature.js';
import { storableText } from './sdk/storable.js';
import { ConversationEvents } from './sessions/conversation-events.js';
import { agentConversations } from './sessions/conversations.js';
import { Deliveries } from './sessions/deliveries.js';
import { FailedJobs } from './sessions/failed-jobs.js';
import { Reports } from './sessions/reports.js';
import { Runs } from './sessions/runs.js';
import { Sessions } from './sessions/sessions.js';
import { ApiKeys } from './tenants/api-keys.js';
import { Authenticator } from './tenants/authenticator.js';
import { Tenants } from './tenants/tenants.js';
import { ApiTurns } from './turns/api-turns.js';
import { Inbox } from './turns/inbox.js';
import { Media } from './turns/media.js';
import { Outbox } from './turns/outbox.js';
import { RunWaiter } from './turns/run-waiter.js';
import { Runner } from './turns/runner.js';
import { TURN_LIMIT_MS, TurnTaker } from './turns/turn-taker.js';
import type { UseCases } from './use-cases.js';
import { webSurface } from './web/surface.js';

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

/** The only place where the parts meet. */
export async function wire(config: Config, options: WiringOptions, platform: Platform): Promise<Gateway> {
  const { database, coordination, cipher, outbound, log } = platform;
  const { toolSources = [], turnLimitMs = TURN_LIMIT_MS } = options;
  const health = new DatabaseHealth(database, log);
  const metrics = new Metrics(database);
  const models = new ModelSource(database, cipher, outbound, serverProvider(config));

  const jobs = new Jobs(database, log, (error) =>
    error instanceof TurnoError || error instanceof ModelError ? storableText(error.message) : null,
  );
  const needs = { ...platform, jobs, models };
  const integrations = await integrationsFeature({
    ...needs,
    folder: config.TURNO_INTEGRATIONS_DIR ?? null,
  });
  const records = recordsFeature(needs, integrations.toolbox);
  const scheduling = schedulingFeature(needs);
  const knowledge = knowledgeFeature(needs);
  const memory = memoryFeature(needs);
  const features = [records, scheduling, knowledge, memory, integrations];
  const toolbox = new Toolbox(database, [
    ...features.flatMap(({ tools }) => tools ?? []),
    handoffTools,
    ...toolSources,
  ]);

  const publicUrl = config.TURNO_PUBLIC_URL ?? null;
  const events = new ConversationEvents(coordination);
  const wake = (conversationId: string, tenantId: string): void => runner.wake(conversationId, tenantId);
  const inbox = new Inbox(database, config.TURNO_MESSAGES_PER_MINUTE, wake);
  const handoffs = new Handoffs(database, events, wake);
  const switchboard = new Switchboard({
    ...platform,
    inbox,
    networks: [
      telegramNetwork({ apiRoot: config.TURNO_TELEGRAM_API_ROOT }),
      whatsappNetwork(),
      whatsappCloudNetwork({ apiRoot: config.TURNO_WHATSAPP_API_ROOT }),
      webNetwork(),
    ],
    owners: handoffs,
    publicUrl,
  });
  const turns = new TurnTaker({
    ...platform,
    versions: new CompiledVersions(database),
    models,
    toolbox,
    recollection: memory.recollection,
    media: new Media(switchboard, models),
    events,
    switchboard,
    turnLimitMs,
    onCommitted: (turn) => metrics.count(turn),
  });
  const runner = new Runner(
    database,
    coordination,
    turns,
    new Outbox(database, switchboard, events, log),
    log,
  );
  const waiter = new RunWaiter(database, coordination, turnLimitMs);

  const channels = new Channels(database, coordination, cipher, switchboard, log);
  const web = webSurface({ ...platform, channels, inbox, events, publicUrl });
  const checkRunner = new CheckRunner(database, models, toolbox);
  const agents = new Agents(database, toolbox, checkRunner, [
    channels,
    scheduling.reminders,
    agentConversations(database),
  ]);
  const authenticator = new Authenticator(database, config.TURNO_ADMIN_TOKEN);
  const use: UseCases = {
    ...web.use,
    ...integrations.use,
    handoffs,
    following: new Following(handoffs, events),
    ...records.use,
    ...scheduling.use,
    ...knowledge.use,
    ...memory.use,
    agents,
    checks: new Checks(database, checkRunner, agents),
    apiKeys: new ApiKeys(database),
    apiTurns: new ApiTurns(database, inbox, waiter),
    channels,
    deliveries: new Deliveries(database),
    failedJobs: new FailedJobs(database),
    dryRuns: new DryRuns(database, models, toolbox),
    presets: new Presets(database, agents),
    privacy: new Privacy(
      database,
      features.flatMap(({ contactData }) => contactData ?? []),
    ),
    promptTemplates: new PromptTemplates(database),
    providers: new Providers(database, cipher, outbound, models),
    reports: new Reports(database),
    runs: new Runs(database),
    serverChecks: new ServerChecks(config, database, cipher, serverProvider(config)),
    sessions: new Sessions(database),
    tenants: new Tenants(database),
    versions: new Versions(database),
  };
  const http = createServer({
    use,
    authenticator,
    switchboard,
    metrics,
    graphql: graphqlEndpoint(use, log),
    problems: async () => ({
      database: await health.problem(),
      locks: coordination.problem(),
    }),
    trustedProxies: config.TURNO_TRUSTED_PROXIES,
    log,
  });
  web.register(http);
  registerMcp(http, { use, authenticator, log });
  registerConsole(http);
  registerProof(http, cipher);

  return {
    use,
    http,
    start() {
      const stopChecking = health.start();
      runner.start();
      switchboard.start();
      const stopJobs = jobs.start();
      return async () => {
        waiter.stop();
        web.stop();
        // Channels close after the turns, whose replies may need their connections.
        await Promise.all([runner.stop().then(() => switchboard.stop()), stopJobs(), closeServer(http)]);
        await Promise.all([integrations.close(), stopChecking()]);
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
