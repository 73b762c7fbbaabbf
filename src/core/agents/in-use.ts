import type { EntityManager } from '@mikro-orm/postgresql';
import { refusal } from '../../platform/errors.js';
import type { Provider } from '../providers/entities.js';
import type { AgentConfig } from './agent-input.js';
import { Agent, AgentVersion } from './entities.js';

/** The slugs of the agents whose draft or published version uses something. */
export async function agentsUsing(
  em: EntityManager,
  tenantId: string,
  uses: (config: AgentConfig) => boolean,
): Promise<string[]> {
  const agents = await em.find(Agent, { tenantId }, { orderBy: { slug: 'asc' } });
  if (agents.length === 0) return [];
  const live = agents.map(({ id, currentVersion, publishedVersion }) => ({
    agentId: id,
    version: { $in: [currentVersion, publishedVersion] },
  }));
  const versions = await em.find(AgentVersion, { tenantId, $or: live });
  const userIds = new Set(versions.filter(({ config }) => uses(config)).map(({ agentId }) => agentId));
  return agents.filter(({ id }) => userIds.has(id)).map(({ slug }) => slug);
}

/**
 * Refuses to let something go while an agent's draft or published version uses it. The caller holds the
 * lock on the tenant.
 */
export async function refuseIfInUse(
  em: EntityManager,
  tenantId: string,
  what: { noun: 'provider' | 'prompt template' | 'entity' | 'file' | 'name' | 'HTTP tool'; name: string },
  uses: (config: AgentConfig) => boolean,
): Promise<void> {
  const slugs = await agentsUsing(em, tenantId, uses);
  if (slugs.length === 0) return;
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
