import { LRUCache } from 'lru-cache';
import { type CompiledAgent, compileAgent } from '../../engine/agent.js';
import type { Database } from '../../platform/database.js';
import type { AgentConfig } from './agent-input.js';
import { AgentVersion } from './entities.js';
import type { VersionKey } from './versions.js';

/** A version of an agent that is compiled to answer, with its whole config. */
export type RunnableAgent = CompiledAgent<AgentConfig>;

type TenantVersionKey = VersionKey & { tenantId: string };

/** A cache of compiled agent versions. A version never changes, so an entry is never stale. */
export class CompiledVersions {
  private readonly cache: LRUCache<string, RunnableAgent, TenantVersionKey>;

  constructor(database: Database) {
    this.cache = new LRUCache({
      max: 1000,
      // A load must not fail because a thousand others pushed it out meanwhile.
      ignoreFetchAbort: true,
      async fetchMethod(_name, _stale, { context }) {
        const version = await database.em().findOne(AgentVersion, context);
        return version ? compileAgent(version.config, version.sharedPrompt ?? null) : undefined;
      },
    });
  }

  /** Undefined when the version was rotated out, or its agent deleted. */
  get(key: TenantVersionKey): Promise<RunnableAgent | undefined> {
    return this.cache.fetch(`${key.agentId}:${key.version}`, { context: key });
  }
}
