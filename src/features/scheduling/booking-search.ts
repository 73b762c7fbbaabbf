import type { EntityManager } from '@mikro-orm/postgresql';
import { searchFor } from '../../core/contacts/contacts.js';
import type { Database } from '../../platform/database.js';

const MAX_MATCHES = 500;

const plain = (text: string): string => `translate(lower(${text}), 'áéíóúüñÁÉÍÓÚÜÑ', 'aeiouunaeiouun')`;

// A booking's own name counts too, since it may be for someone else than its contact, or have no contact.
const MATCHES = `
  select id from bookings
  where tenant_id = $1 and starts_at >= coalesce($5::timestamptz, '-infinity')
    and (strpos(${plain('name')}, ${plain('$2::text')}) > 0
      or contact_id = any($4::uuid[])
      or contact_id in (select id from contacts where terms @@ $3::tsquery and tenant_id = $1))
  order by starts_at desc limit ${MAX_MATCHES}`;

/** The ids of the latest bookings whose name holds a text, or whose contact a search for it finds. */
export async function bookingsMatching(
  database: Database,
  em: EntityManager,
  tenantId: string,
  text: string,
  from: Date | null | undefined,
): Promise<string[]> {
  const { query, ids } = await searchFor(em, tenantId, text);
  const rows = await database.query<{ id: string }>(MATCHES, [tenantId, text, query, ids, from], em);
  return rows.map(({ id }) => id);
}
