import type { Agents } from './agents/agents.js';
import type { DryRuns } from './agents/dry-run.js';
import type { PromptTemplates } from './agents/prompt-templates.js';
import type { Versions } from './agents/versions.js';
import type { Channels } from './channel-host/channels.js';
import type { Checks } from './checks/checks.js';
import type { ServerChecks } from './doctor/server-checks.js';
import type { Following } from './handoff/following.js';
import type { Handoffs } from './handoff/handoffs.js';
import type { IntegrationUseCases } from './integration-host/feature.js';
import type { KnowledgeUseCases } from './knowledge/feature.js';
import type { MemoryUseCases } from './memory/feature.js';
import type { Presets } from './presets/presets.js';
import type { Privacy } from './privacy/privacy.js';
import type { Providers } from './providers/providers.js';
import type { RecordUseCases } from './records/feature.js';
import type { SchedulingUseCases } from './scheduling/feature.js';
import type { Deliveries } from './sessions/deliveries.js';
import type { FailedJobs } from './sessions/failed-jobs.js';
import type { Reports } from './sessions/reports.js';
import type { Runs } from './sessions/runs.js';
import type { Sessions } from './sessions/sessions.js';
import type { ApiKeys } from './tenants/api-keys.js';
import type { Tenants } from './tenants/tenants.js';
import type { ApiTurns } from './turns/api-turns.js';
import type { WebUseCases } from './web/surface.js';

/** All that a surface can do. Each method takes the caller, and checks its role and its input itself. */
export interface UseCases
  extends KnowledgeUseCases,
    MemoryUseCases,
    RecordUseCases,
    SchedulingUseCases,
    IntegrationUseCases,
    WebUseCases {
  following: Following;
  handoffs: Handoffs;
  agents: Agents;
  apiKeys: ApiKeys;
  apiTurns: ApiTurns;
  channels: Channels;
  checks: Checks;
  deliveries: Deliveries;
  dryRuns: DryRuns;
  failedJobs: FailedJobs;
  presets: Presets;
  privacy: Privacy;
  promptTemplates: PromptTemplates;
  providers: Providers;
  reports: Reports;
  runs: Runs;
  serverChecks: ServerChecks;
  sessions: Sessions;
  tenants: Tenants;
  versions: Versions;
}
