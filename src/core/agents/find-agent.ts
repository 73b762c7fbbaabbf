import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { notFound } from '../../platform/errors.js';
import { byIdOrSlug } from '../../platform/slug.js';
import type { Caller } from '../access/caller.js';
import { Agent, AgentVersion } from './entities.js';

const MAX_INTEGER = 2 ** 31 - 1;

/** By id or slug, among the caller's own. */
export async function findAgent(
  em: EntityManager,
  caller: Caller,
  name: string,
  options: { lock: boolean } = { lock: false },
): Promise<Agent> {
  const where = { tenantId: caller.tenantId, ...byIdOrSlug(name) };
  const agent = await em.findOne(Agent, where, options.lock ? { lockMode: LockMode.PESSIMISTIC_WRITE } : {});
  if (!agent) throw notFound('agent', name);
  return agent;
}

export async function findVersion(em: EntityManager, agent: Agent, version: number): Promise<AgentVersion> {
  const possible = Number.isInteger(version) && Math.abs(version) <= MAX_INTEGER;
  const found =
    possible && (await em.findOne(AgentVersion, { tenantId: agent.tenantId, agentId: agent.id, version }));
  if (!found) throw notFound(`version of "${agent.slug}" numbered`, version);
  return found;
}
