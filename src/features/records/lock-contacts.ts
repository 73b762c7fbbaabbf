import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';

/**
 * Keeps these contacts from being erased until the transaction ends, and returns the ids of those that the tenant has.
 * An erasure locks a contact before its records, so a writer calls this before it locks any record.
 */
export async function lockContacts(
  database: Database,
  em: EntityManager,
  tenantId: string,
  ids: string[],
): Promise<Set<string>> {
  const rows = await database.query<{ id: string }>(
    'select id from contacts where tenant_id = $1 and id = any($2) for key share',
    [tenantId, ids],
    em,
  );
  return new Set(rows.map(({ id }) => id));
}
