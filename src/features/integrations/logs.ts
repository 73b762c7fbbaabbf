import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { type Installation, IntegrationLog } from './entities.js';

const LINES_KEPT = 1000;

export type LogEntry = Pick<IntegrationLog, 'event' | 'level' | 'message'> &
  Partial<Pick<IntegrationLog, 'tool' | 'contactId' | 'durationMs'>>;

export async function writeLog(
  database: Database,
  em: EntityManager,
  { id: installationId, tenantId }: Installation,
  entries: LogEntry[],
): Promise<void> {
  for (const entry of entries) em.create(IntegrationLog, { ...entry, tenantId, installationId });
  await em.flush();
  await database.query(
    `delete from integration_logs where id in (
       select id from integration_logs where tenant_id = $1 and installation_id = $2
       order by created_at desc, id desc offset $3)`,
    [tenantId, installationId, LINES_KEPT],
    em,
  );
}
