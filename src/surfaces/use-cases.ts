import type { ApiKeys } from '../core/access/api-keys.js';
import type { Tenants } from '../core/access/tenants.js';
import type { Agents } from '../core/agents/agents.js';
import type { DryRuns } from '../core/agents/dry-run.js';
import type { PromptTemplates } from '../core/agents/prompt-templates.js';
import type { Versions } from '../core/agents/versions.js';
import type { Channels } from '../core/channels/channels.js';
import type { Contacts } from '../core/contacts/contacts.js';
import type { ContactExport } from '../core/contacts/export.js';
import type { ContactImport } from '../core/contacts/import.js';
import type { Deliveries } from '../core/conversations/deliveries.js';
import type { Runs } from '../core/conversations/runs.js';
import type { Sender } from '../core/conversations/sender.js';
import type { Sessions } from '../core/conversations/sessions.js';
import type { FailedJobs } from '../core/jobs/failed-jobs.js';
import type { Providers } from '../core/providers/providers.js';
import type { FeatureUseCases } from '../features/index.js';
import type { ServerChecks } from '../ops/doctor/server-checks.js';
import type { ApiTurns } from '../turns/api-turns.js';

/** All that a surface can do. Each method takes the caller, and checks its role and its input itself. */
export interface UseCases extends FeatureUseCases {
  agents: Agents;
  apiKeys: ApiKeys;
  apiTurns: ApiTurns;
  channels: Channels;
  contacts: Contacts;
  contactExport: ContactExport;
  contactImport: ContactImport;
  deliveries: Deliveries;
  dryRuns: DryRuns;
  failedJobs: FailedJobs;
  promptTemplates: PromptTemplates;
  providers: Providers;
  runs: Runs;
  sender: Sender;
  serverChecks: ServerChecks;
  sessions: Sessions;
  tenants: Tenants;
  versions: Versions;
}
