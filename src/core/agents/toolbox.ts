import type { EntityManager } from '@mikro-orm/postgresql';
import { LRUCache } from 'lru-cache';
import type { Catalogue } from '../../engine/language/reading.js';
import type { Database } from '../../platform/database.js';
import type { Issue } from '../../sdk/problem.js';
import type { AgentConfig } from './agent-input.js';
import type { Tool, ToolSource } from './tool.js';
import type { VersionKey } from './versions.js';

interface Owner extends VersionKey {
  tenantId: string;
  tenantRevision: number;
  config: AgentConfig;
}

/** Collects the tools that all features give to an agent. */
export class Toolbox {
  private readonly cache: LRUCache<string, Tool[], Owner>;

  constructor(
    database: Database,
    private readonly sources: () => ToolSource[],
  ) {
    this.cache = new LRUCache({
      max: 1000,
      ignoreFetchAbort: true,
      fetchMethod: (_key, _stale, { context }) => this.read(database.em(), context.tenantId, context.config),
    });
  }

  /** Kept until the tenant's revision changes. */
  ofVersion(owner: Owner): Promise<Tool[]> {
    return this.cache.forceFetch(`${owner.agentId}:${owner.version}:${owner.tenantRevision}`, {
      context: owner,
    });
  }

  async idle(tenantId: string, config: AgentConfig, staff: boolean): Promise<string[]> {
    const names: string[] = [];
    for (const source of this.sources())
      if (source.idle) names.push(...(await source.idle(tenantId, config, staff)));
    return names;
  }

  async names(em: EntityManager, tenantId: string, config: AgentConfig): Promise<string[]> {
    const names: string[] = [];
    for (const source of this.sources()) {
      const own = await source.names?.(em, tenantId, config);
      names.push(...(own ?? (await source.tools(em, tenantId, config)).map(({ name }) => name)));
    }
    return names;
  }

  async read(em: EntityManager, tenantId: string, config: AgentConfig): Promise<Tool[]> {
    const tools: Tool[] = [];
    for (const source of this.sources()) tools.push(...(await source.tools(em, tenantId, config)));
    return tools;
  }

  async catalogue(em: EntityManager, tenantId: string): Promise<Catalogue> {
    const source = this.sources().find((one) => one.catalogue);
    return (await source?.catalogue?.(em, tenantId)) ?? {};
  }

  async check(em: EntityManager, tenantId: string, config: AgentConfig): Promise<Issue[]> {
    const issues: Issue[] = [];
    for (const source of this.sources()) issues.push(...((await source.check?.(em, tenantId, config)) ?? []));
    return issues;
  }
}
