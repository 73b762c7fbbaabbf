import type { EntityManager } from '@mikro-orm/postgresql';
import type { Draft } from './drafts.js';
import type { Agent, PromptTemplate } from './entities.js';

/** How other parts of Turno take part in changes to agents. A hook that throws refuses the change. */
export interface AgentHooks {
  /** Runs with no transaction open, unless the publish is forced. */
  beforePublish?(agent: Agent, draft: Draft): Promise<void>;
  /** Runs in the deleting transaction. What it returns runs after the commit. */
  beforeAgentDelete?(em: EntityManager, agent: Agent): Promise<(() => Promise<void>) | undefined>;
  /** Runs in the deleting transaction. */
  beforeTemplateDelete?(em: EntityManager, template: PromptTemplate): Promise<void>;
  /** The names of the feature's own rules that call this tool, which must not go while there are any. */
  rulesCalling?(em: EntityManager, tenantId: string, tool: string): Promise<string[]>;
}
