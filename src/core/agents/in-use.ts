import type { EntityManager } from '@mikro-orm/postgresql';
import { refusal } from '../../platform/errors.js';
import type { Provider } from '../providers/entities.js';
import type { AgentConfig } from './agent-input.js';
import { Agent, AgentVersion } from './entities.js';

/**
 * Refuses to let something go while an agent's draft or published version uses it. The caller holds the
 * lock on the tenant.
 */
export async function refuseIfInUse(
  em: EntityManager,
  tenantId: string,
  what: { noun: 'provider' | 'prompt template' | 'entity' | 'file' | 'name'; name: string },
  uses: (config: AgentConfig) => boolean,
): Promise<void> {
  const agents = await em.find(Agent, { tenantId }, { orderBy: { slug: 'asc' } });
  if (agents.length === 0) return;
  const live = agents.map(({ id, currentVersion, publishedVersion }) => ({
    agentId: id,
    version: { $in: [currentVersion, publishedVersion] },
  }));
  const versions = await em.find(AgentVersion, { tenantId, $or: live });
  const userIds = new Set(versions.filter(({ config }) => uses(config)).map(({ agentId }) => agentId));
  if (userIds.size === 0) return;
  const slugs = agents.filter(({ id }) => userIds.has(id)).map(({ slug }) => slug);
  throw refusal(
    'conflict',
    'used_by_agents',
    'The {noun} "{name}" is used by {agents}. Change and publish those agents first.',
    { ...what, agents: slugs },
  );
}

export function refuseIfProviderInUse(em: EntityManager, { tenantId, slug }: Provider): Promise<void> {
  return refuseIfInUse(em, tenantId, { noun: 'provider', name: slug }, (config) => config.provider === slug);
}
