import { DEMO_AGENT } from '../../presets/demo.js';
import type { Database } from '../platform/database.js';
import type { Caller } from '../tenants/caller.js';
import { Tenant } from '../tenants/entities.js';
import type { Agents } from './agents.js';
import { Agent } from './entities.js';

/** Installs the demo agent once in a database's life. Returns its slug while it exists and answers. */
export async function installDemo(
  database: Database,
  agents: Agents,
  caller: Caller,
): Promise<string | null> {
  const em = database.em();
  const tenant = await em.findOneOrFail(Tenant, caller.tenantId);
  let demo: Agent | null = await em.findOne(Agent, { tenantId: tenant.id, slug: DEMO_AGENT.slug });
  if (!tenant.demoInstalled) demo ??= await agents.create(caller, DEMO_AGENT);
  tenant.demoInstalled = true;
  await em.flush();
  return demo?.status === 'active' ? demo.slug : null;
}
