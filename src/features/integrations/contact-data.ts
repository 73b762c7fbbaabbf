import type { EntityManager } from '@mikro-orm/postgresql';
import type { ContactData } from '../../core/conversations/contact-data.js';
import type { Database } from '../../platform/database.js';
import { Installation, IntegrationLog } from './entities.js';
import { ownTables, qualified, tablePrefix } from './storage/tables.js';

/** A row of an integration's table is a contact's when its `contact_id` column holds their id. */
export function integrationContactData(database: Database): ContactData {
  async function tablesOf(em: EntityManager, tenantId: string): Promise<{ label: string; name: string }[]> {
    const tables = [];
    for (const installation of await em.find(Installation, { tenantId, status: { $ne: 'uninstalled' } })) {
      const prefix = tablePrefix(installation);
      for (const table of await ownTables(database, prefix, em, 'contact_id')) {
        tables.push({ label: `${installation.slug}.${table.slice(prefix.length)}`, name: qualified(table) });
      }
    }
    return tables;
  }

  return {
    async exportFor(em, { id, tenantId }) {
      const found: Record<string, unknown[]> = {};
      for (const { label, name } of await tablesOf(em, tenantId)) {
        const text = `select to_jsonb(stored.*) as data from ${name} stored where contact_id::text = $1`;
        found[label] = (await database.query<{ data: unknown }>(text, [id], em)).map(({ data }) => data);
      }
      const lines = await em.find(
        IntegrationLog,
        { tenantId, contactId: id },
        { orderBy: { createdAt: 'asc', id: 'asc' } },
      );
      const log = lines.map(({ tool, message, createdAt }) => ({ tool, message, created_at: createdAt }));
      return {
        ...(Object.keys(found).length > 0 && { integrations: found }),
        ...(log.length > 0 && { integration_log: log }),
      };
    },

    async eraseFor(em, { id, tenantId }) {
      await em.nativeDelete(IntegrationLog, { tenantId, contactId: id });
      // One statement, so that foreign keys between these tables are checked only once all rows are gone.
      const deletes = (await tablesOf(em, tenantId)).map(
        ({ name }, index) => `gone_${index} as (delete from ${name} where contact_id::text = $1)`,
      );
      if (deletes.length > 0) await database.query(`with ${deletes.join(', ')} select`, [id], em);
    },
  };
}
