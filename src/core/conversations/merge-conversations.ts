import type { Database } from '../../platform/database.js';
import type { ContactData } from '../contacts/contact-data.js';
import { fenceConversations } from './conversations.js';

const INVOLVED = `
  select conversation_id as id from messages where tenant_id = $1 and contact_id = $2
  union select conversation_id from sessions where tenant_id = $1 and contact_id = $2
  union select conversation_id from outgoing where tenant_id = $1 and contact_id = $2 and kind <> 'reply'`;

// Where both have a place in one group's flow, the kept contact's stands.
const MOVE = `
  with their_sessions as (select id from sessions where conversation_id = any($4)),
    moved_messages as (update messages set contact_id = $3 where tenant_id = $1 and contact_id = $2),
    moved_runs as (update runs set contact_id = $3 where session_id in (select id from their_sessions) and contact_id = $2),
    moved_outgoing as (update outgoing set contact_id = $3 where conversation_id = any($4) and contact_id = $2)
  update sessions set contact_id = case contact_id when $2 then $3 else contact_id end,
    flows = case when flows -> $2::text is null then flows
      else jsonb_build_object($3::text, flows -> $2::text) || (flows - $2::text) end
  where conversation_id = any($4) and (contact_id = $2 or flows -> $2::text is not null)`;

/** Moves a merged contact's history. A turn that is running for them is fenced out, and runs again for the kept one. */
export function mergeConversations(database: Database): Pick<ContactData, 'mergeInto'> {
  return {
    async mergeInto(em, { tenantId, id: keepId }, merged) {
      const ids = (await database.query<{ id: string }>(INVOLVED, [tenantId, merged.id], em)).map(
        ({ id }) => id,
      );
      await fenceConversations(database, em, tenantId, ids);
      await database.query(MOVE, [tenantId, merged.id, keepId, ids], em);
    },
  };
}
