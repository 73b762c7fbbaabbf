import type { ContactData } from '../../core/contacts/contact-data.js';
import type { Database } from '../../platform/database.js';
import type { ConsentLog } from './consent-log.js';
import type { ConsentEntry } from './entities.js';
import { consentJson, recipientJson } from './json.js';
import { broadcastsTo } from './results.js';

const ERASE = 'delete from broadcast_recipients where tenant_id = $1 and contact_id = $2';

// Where both have a row in one broadcast, the one that has come further stays, so the person gets one message.
const DROP_DOUBLES = `
  delete from broadcast_recipients where id in (
    select id from (
      select id, row_number() over (partition by broadcast_id
        order by array_position('{left,queued,pending,skipped}', stage), opted_out_by is null) as place
      from broadcast_recipients where tenant_id = $1 and contact_id in ($2, $3)) ranked where place > 1)`;

const MOVE = `
  with moved_log as (update consent_log set contact_id = $2 where tenant_id = $1 and contact_id = $3),
    moved_rows as (update broadcast_recipients set contact_id = $2 where tenant_id = $1 and contact_id = $3),
    gone as (delete from consents where tenant_id = $1 and contact_id = $3)
  insert into consents (contact_id, tenant_id, granted) select $2, $1, $4 where $4::boolean is not null
  on conflict (contact_id) do update set granted = excluded.granted`;

/** A contact's consent, and their rows in broadcasts. */
export function contactCampaigns(database: Database, log: ConsentLog): ContactData {
  return {
    async exportFor(em, { tenantId, id }) {
      const rows = await broadcastsTo(database, tenantId, id);
      return {
        consent: (await log.entries(em, tenantId, [id])).reverse().map(consentJson),
        broadcasts: rows.map((row) => ({ name: row.name, ...recipientJson(row) })),
      };
    },
    async eraseFor(em, { tenantId, id }) {
      await log.erase(em, tenantId, id);
      await database.query(ERASE, [tenantId, id], em);
    },
    async mergeInto(em, { tenantId, id }, merged) {
      const entries = await log.entries(em, tenantId, [id, merged.id]);
      const [latest] = entries;
      await database.query(DROP_DOUBLES, [tenantId, id, merged.id], em);
      await database.query(MOVE, [tenantId, id, merged.id, latest?.granted], em);

      // Whoever recorded the later consent did not know of the withdrawal. Only the customer's own word undoes it.
      const other = entries.find(({ contactId }) => contactId !== latest?.contactId);
      if (other?.granted === false && latest?.granted && !isCustomers(latest)) {
        const source = `Merged with a contact who had withdrawn: ${other.source}`;
        await log.record(em, tenantId, [{ contactId: id, granted: false, via: 'merge', source }]);
      }
    },
  };
}

function isCustomers({ via }: ConsentEntry): boolean {
  return via === 'flow' || via === 'message' || via === 'service';
}
