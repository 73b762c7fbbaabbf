import type { ApiKeys } from '../core/access/api-keys.js';
import type { Tenants } from '../core/access/tenants.js';
import type { Agents } from '../core/agents/agents.js';
import type { DryRuns } from '../core/agents/dry-run.js';
import type { PromptTemplates } from '../core/agents/prompt-templates.js';
import type { Versions } from '../core/agents/versions.js';
import type { Channels } from '../core/channels/channels.js';
import type { Deliveries } from '../core/conversations/deliveries.js';
import type { Runs } from '../core/conversations/runs.js';
import type { Sessions } from '../core/conversations/sessions.js';
import type { FailedJobs } from '../core/jobs/failed-jobs.js';
import type { Providers } from '../core/providers/providers.js';
import type { Checks } from '../features/checks/checks.js';
import type { Following } from '../features/handoff/following.js';
import type { Handoffs } from '../features/handoff/handoffs.js';
import type { IntegrationUseCases } from '../features/integrations/index.js';
import type { KnowledgeUseCases } from '../features/knowledge/index.js';
import type { MemoryUseCases } from '../features/memory/index.js';
import type { Presets } from '../features/presets/presets.js';
import type { Privacy } from '../features/privacy/privacy.js';
import type { RecordUseCases } from '../features/records/index.js';
import type { Reports } from '../features/reports/reports.js';
import type { SchedulingUseCases } from '../features/scheduling/index.js';
import type { ServerChecks } from '../ops/doctor/server-checks.js';
import type { ApiTurns } from '../turns/api-turns.js';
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
