import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { type Callee, IntegrationLog, isHttpTool } from './entities.js';

const LINES_KEPT = 1000;

export type LogEntry = Pick<IntegrationLog, 'event' | 'level' | 'message'> &
  Partial<Pick<IntegrationLog, 'tool' | 'contactId' | 'durationMs'>>;

export const lifecycleEntry = (message: string): LogEntry => ({ event: 'lifecycle', level: 'info', message });

export async function writeLog(
  database: Database,
  em: EntityManager,
  callee: Callee,
  entries: LogEntry[],
): Promise<void> {
  const { id, tenantId } = callee;
  const [owner, column] = isHttpTool(callee)
    ? [{ httpToolId: id }, 'http_tool_id']
    : [{ installationId: id }, 'installation_id'];
  for (const entry of entries) em.create(IntegrationLog, { ...entry, ...owner, tenantId });
  await em.flush();
  await database.query(
    `delete from integration_logs where id in (
       select id from integration_logs where tenant_id = $1 and ${column} = $2
       order by created_at desc, id desc offset $3)`,
    [tenantId, id, LINES_KEPT],
    em,
  );
}
