import type { Database } from '../platform/database.js';
import type { Jobs } from '../platform/jobs.js';
import type { Log } from '../platform/log.js';
import type { GuardedFetch } from '../platform/outbound.js';
import type { AgentConfig } from './agents/agent-input.js';
import type { ToolSource } from './agents/tool.js';
import type { ContactData } from './conversations/contact-data.js';
import type { Audience } from './conversations/entities.js';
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

/** Whose turn it is. */
export interface TurnParties {
  tenantId: string;
  agentId: string;
  contactId: string;
  conversationId: string;
  sessionId: string;
  audience: Audience;
  config: AgentConfig;
}

export interface FollowUp {
  kind: string;
  key: string;
  delayMs: number;
}

/** How what is known of a contact goes into a turn, and comes out of it. */
export interface Recollection {
  /** A section of the prompt, or null. */
  recall(turn: TurnParties): Promise<string | null>;
  /** A job that is scheduled, or moved, by the statement that commits the turn. */
  followUp(turn: TurnParties): FollowUp | null;
}
