import type { EntityManager } from '@mikro-orm/postgresql';
import { DEMO_CHAT, demo, SAMPLE_DOCTORS, SAMPLE_DOCUMENT, SAMPLE_SERVICES } from '../../../presets/demo.js';
import type { Caller } from '../../core/access/caller.js';
import { lockTenant } from '../../core/access/tenants.js';
import { defaultConfig } from '../../core/agents/agent-input.js';
import { Agent, AgentVersion } from '../../core/agents/entities.js';
import type { Database } from '../../platform/database.js';
import type { Documents } from '../knowledge/index.js';
import type { Records } from '../records/index.js';
import { findEntity } from '../records/index.js';
import { createResource, createService, resourcesOf } from '../scheduling/index.js';
import type { WebChats } from '../web-chat/index.js';
import { inLanguage } from './in-language.js';
import type { Presets } from './presets.js';

const SLUG = 'demo';

/** `absent`: it was deleted or paused. `skipped`: it would have mixed with the tenant's own data. */
export type Demo =
  | { state: 'ready'; slug: string; chatPath?: string }
  | { state: 'skipped'; reason: string }
  | { state: 'absent' };

/** Installs the sample clinic once in a database's life. */
export async function installDemo(
  database: Database,
  use: { presets: Presets; records: Records; documents: Documents; webChats: WebChats },
  caller: Caller,
): Promise<Demo> {
  const { tenantId } = caller;
  const { installed, obstacle } = await database.transaction(async (em) => {
    const tenant = await lockTenant(em, tenantId);
    if (tenant.demoInstalled) return { installed: false };
    const obstacle = await obstacleIn(database, em, tenantId);
    if (obstacle) return { installed: false, obstacle };

    const { timezone } = defaultConfig();
    await use.presets.installIn(em, caller, demo, SLUG, { language: 'es', timezone });
    for (const { name, hours } of SAMPLE_DOCTORS)
      await createResource(em, tenantId, { name, hours, timezone });
    for (const service of SAMPLE_SERVICES) await createService(em, tenantId, service);
    tenant.demoInstalled = true;
    return { installed: true };
  });
  if (obstacle) return { state: 'skipped', reason: obstacle };
  if (installed) {
    for (const { name, specialty } of SAMPLE_DOCTORS)
      await use.records.create(caller, 'doctors', { data: { name, specialty } });
    await use.documents.add(caller, SAMPLE_DOCUMENT);
    await use.webChats.enable(caller, SLUG, inLanguage(DEMO_CHAT, 'es'));
  }
  if (!(await database.em().count(Agent, { tenantId, slug: SLUG, status: 'active' })))
    return { state: 'absent' };
  return { state: 'ready', slug: SLUG, chatPath: (await use.webChats.get(caller, SLUG))?.path };
}

/** Resources and services are the whole tenant's: the demo would book real ones, and real agents would offer the samples. */
async function obstacleIn(
  database: Database,
  em: EntityManager,
  tenantId: string,
): Promise<string | undefined> {
  if (await em.count(Agent, { tenantId, slug: SLUG })) return `an agent "${SLUG}"`;
  if ((await resourcesOf(em, tenantId)).length > 0) return 'resources to book';
  const services = 'select from services where tenant_id = $1 and deleted_at is null limit 1';
  if ((await database.query(services, [tenantId], em)).length > 0) return 'services to book';
  if (await em.count(AgentVersion, { tenantId, config: { schedules_enabled: true } }))
    return 'an agent that takes bookings';
  for (const { name } of demo.entities)
    if (await findEntity(em, tenantId, name)) return `an entity "${name}"`;
  return undefined;
}
