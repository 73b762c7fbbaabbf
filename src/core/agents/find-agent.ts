import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { notFound, refusal } from '../../platform/errors.js';
import { byIdOrSlug } from '../../platform/slug.js';
import type { Caller } from '../access/caller.js';
import { Agent, AgentVersion } from './entities.js';

const MAX_INTEGER = 2 ** 31 - 1;

/** Finds one of the caller's agents by id or slug, or throws `not_found`. */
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

/** The part of a `where` that keeps a list to one agent. It is empty when none is named. */
export async function ofAgent(
  em: EntityManager,
  caller: Caller,
  name?: string | null,
): Promise<{ agentId?: string }> {
  return typeof name === 'string' ? { agentId: (await findAgent(em, caller, name)).id } : {};
}

export async function findVersion(em: EntityManager, agent: Agent, version: number): Promise<AgentVersion> {
  const possible = Number.isInteger(version) && Math.abs(version) <= MAX_INTEGER;
  const found =
    possible && (await em.findOne(AgentVersion, { tenantId: agent.tenantId, agentId: agent.id, version }));
  if (!found)
    throw refusal('not_found', 'unknown_version', 'There is no version of "{agent}" numbered "{version}".', {
      agent: agent.slug,
      version,
    });
  return found;
}
