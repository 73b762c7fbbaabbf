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
import { PromptTemplates } from '../core/agents/prompt-templates.js';
import type { ToolSource } from '../core/agents/tool.js';
import { Toolbox } from '../core/agents/toolbox.js';
import { Versions } from '../core/agents/versions.js';
import { Channels } from '../core/channels/channels.js';
import { Switchboard } from '../core/channels/registry.js';
import { ConversationEvents } from '../core/conversations/conversation-events.js';
import { agentConversations } from '../core/conversations/conversations.js';
import { Deliveries } from '../core/conversations/deliveries.js';
import { Runs } from '../core/conversations/runs.js';
import { Sessions } from '../core/conversations/sessions.js';
import { FailedJobs } from '../core/jobs/failed-jobs.js';
import { ModelSource, type ServerProvider } from '../core/providers/model-source.js';
import { Providers } from '../core/providers/providers.js';
import { ModelError } from '../engine/model.js';
import { CheckRunner } from '../features/checks/check-runner.js';
import { Checks } from '../features/checks/checks.js';
import { Following } from '../features/handoff/following.js';
import { Handoffs } from '../features/handoff/handoffs.js';
import { handoffTools } from '../features/handoff/tool.js';
import { integrationsFeature } from '../features/integrations/index.js';
import { knowledgeFeature } from '../features/knowledge/index.js';
import { memoryFeature } from '../features/memory/index.js';
import { Presets } from '../features/presets/presets.js';
import { Privacy } from '../features/privacy/privacy.js';
import { recordsFeature } from '../features/records/index.js';
import { Reports } from '../features/reports/reports.js';
import { schedulingFeature } from '../features/scheduling/index.js';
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
import type { GuardedFetch } from '../platform/outbound.js';
import { storableText } from '../sdk/storable.js';
import { registerConsole } from '../surfaces/http/console.js';
import { closeServer, createServer } from '../surfaces/http/server.js';
import { registerMcp } from '../surfaces/mcp/surface.js';
import type { UseCases } from '../surfaces/use-cases.js';
import { webSurface } from '../surfaces/web/surface.js';
import { ApiTurns } from '../turns/api-turns.js';
import { Inbox } from '../turns/inbox.js';
import { Media } from '../turns/media.js';
import { Outbox } from '../turns/outbox.js';
import { RunWaiter } from '../turns/run-waiter.js';
import { Runner } from '../turns/runner.js';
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
