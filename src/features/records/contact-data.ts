import type { ContactData } from '../../core/contacts/contact-data.js';
import type { Database } from '../../platform/database.js';
import { isoTimeSql } from './sql.js';

/** Exports, merges and erases a contact's records, with the rule executions on those and on their bookings. */
export function recordsOfContact(database: Database): ContactData {
  return {
    async exportFor(em, { id, tenantId }) {
      const records = await database.query(
        `select slug as entity, records.id, data,
           ${isoTimeSql('records.created_at')} as created_at, ${isoTimeSql('records.updated_at')} as updated_at
         from records join entities on entities.id = entity_id
         where records.tenant_id = $1 and contact_id = $2 order by records.created_at, records.id`,
        [tenantId, id],
        em,
      );
      const executions = await database.query(
        `select execution.id, record_id, status, results, error, ${isoTimeSql('execution.created_at')} as created_at
         from (
           select rule_executions.* from rule_executions
             join records on (records.entity_id, records.id) = (rule_executions.entity_id, record_id)
           where records.tenant_id = $1 and contact_id = $2
           union all
           select rule_executions.* from rule_executions join bookings on bookings.id = booking_id
           where bookings.tenant_id = $1 and contact_id = $2) execution
         order by execution.created_at, execution.id`,
        [tenantId, id],
        em,
      );
      return { records, rule_executions: executions };
    },

    async mergeInto(em, keep, { id, tenantId }) {
      const text = 'update records set contact_id = $3 where tenant_id = $1 and contact_id = $2';
      await database.query(text, [tenantId, id, keep.id], em);
    },

    /** Other records stay, without the contact's files and their relations to the erased ones. Keys and logs go with their records. */
    async eraseFor(em, { id, tenantId }) {
      const owned = 'records where tenant_id = $1 and contact_id = $2';
      await database.query(`select from ${owned} for update`, [tenantId, id], em);
      await database.query(
        `with unfiled as (
           delete from record_files where file_id in (select id from files where tenant_id = $1 and contact_id = $2)
           returning entity_id, record_id, field),
         cut as (
           select entity_id, record_id, array_agg(field) as fields from (
             select entity_id, record_id, field from record_links
             where (target_entity_id, target_id) in (select entity_id, id from ${owned})
             union all select * from unfiled) lost
           group by entity_id, record_id),
         freed as (
           delete from record_keys using cut
           where (record_keys.entity_id, record_keys.record_id) = (cut.entity_id, cut.record_id) and field = any(fields))
         update records set data = data - fields, updated_at = now() from cut
         where (records.entity_id, id) = (cut.entity_id, record_id)`,
        [tenantId, id],
        em,
      );
      await database.query(`delete from ${owned}`, [tenantId, id], em);
    },
  };
}
