import type { EntityManager } from '@mikro-orm/postgresql';
import { TurnoError } from '../platform/errors.js';
import { Agent, AgentVersion } from './entities.js';

/** Refuses to let something go while an agent's draft or published version names it. */
export async function refuseIfInUse(
  em: EntityManager,
  tenantId: string,
  field: 'prompt_template' | 'provider',
  slug: string,
): Promise<void> {
  const naming = await em.find(
    AgentVersion,
    { tenantId, config: { [field]: slug } },
    { fields: ['agentId', 'version'] },
  );
  const keys = new Set(naming.map(({ agentId, version }) => `${agentId}:${version}`));
  const agents = await em.find(Agent, { tenantId, id: { $in: naming.map(({ agentId }) => agentId) } });
  const users = agents.filter(
    ({ id, currentVersion, publishedVersion }) =>
      keys.has(`${id}:${currentVersion}`) || keys.has(`${id}:${publishedVersion}`),
  );
  if (users.length === 0) return;
  throw new TurnoError(
    'conflict',
    `"${slug}" is the ${field} of ${users.map((agent) => agent.slug).join(', ')}. Change and publish those agents first.`,
  );
}
