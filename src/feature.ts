import type { ToolSource } from './agents/tool.js';
import type { Database } from './platform/database.js';
import type { Jobs } from './platform/jobs.js';
import type { Log } from './platform/log.js';
import type { GuardedFetch } from './platform/outbound.js';
import type { ContactData } from './privacy/contact-data.js';
import type { ModelSource } from './providers/model-source.js';

/** What a feature that does the business's work is given. */
export interface FeatureNeeds {
  database: Database;
  jobs: Jobs;
  models: ModelSource;
  outbound: GuardedFetch;
  log: Log;
}

/** What it gives back. */
export interface Feature<UseCases> {
  use: UseCases;
  tools?: ToolSource;
  contactData?: ContactData;
}
