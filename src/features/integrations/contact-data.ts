import type { EntityManager } from '@mikro-orm/postgresql';
import type { ContactData } from '../../core/contacts/contact-data.js';
import type { Database } from '../../platform/database.js';
import { isUniqueViolation } from '../../platform/database-errors.js';
import { refusal } from '../../platform/errors.js';
import { Installation, IntegrationLog } from './entities.js';
import { ownTables, qualified, tablePrefix } from './storage/tables.js';

/** A call that was under way during a merge may still have written the id that the contact had before. */
const THEIRS = `contact_id::text = any($1::text || array(select id::text from contact_merges where contact_id = $1::text::uuid))`;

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
        const text = `select to_jsonb(stored.*) as data from ${name} stored where ${THEIRS}`;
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

    async mergeInto(em, keep, { id, tenantId }) {
      await em.nativeUpdate(IntegrationLog, { tenantId, contactId: id }, { contactId: keep.id });
      const tables = await tablesOf(em, tenantId);
      if (tables.length === 0) return;
      // Each table has a parameter of its own, since one's column may be a text and another's a uuid.
      const moves = tables.map(
        ({ name }, index) =>
          `moved_${index} as (update ${name} set contact_id = $${index + 2} where ${THEIRS})`,
      );
      try {
        await database.query(`with ${moves.join(', ')} select`, [id, ...tables.map(() => keep.id)], em);
      } catch (error) {
        if (!isUniqueViolation(error)) throw error;
        const text =
          'An integration allows one row for each contact, and both have one. Delete one of them first, in: {tables}.';
        throw refusal('conflict', 'rows_in_the_way', text, { tables: tables.map(({ label }) => label) });
      }
    },

    async eraseFor(em, { id, tenantId }) {
      await em.nativeDelete(IntegrationLog, { tenantId, contactId: id });
      // One statement, so that foreign keys between these tables are checked only once all rows are gone.
      const deletes = (await tablesOf(em, tenantId)).map(
        ({ name }, index) => `gone_${index} as (delete from ${name} where ${THEIRS})`,
      );
      if (deletes.length > 0) await database.query(`with ${deletes.join(', ')} select`, [id], em);
    },
  };
}
