import { HISTORY_MESSAGES, type PastTurn } from '../../engine/history.js';
import type { Database } from '../../platform/database.js';
import { rowSet } from './row-set.js';

export interface HistoryReader {
  tenantId: string;
  sessionId: string;
  contactId: string;
}

const readers = rowSet<HistoryReader>({
  tenant_id: ['uuid', (reader) => reader.tenantId],
  session_id: ['uuid', (reader) => reader.sessionId],
  contact_id: ['uuid', (reader) => reader.contactId],
});

// A turn is at least one message, so this many turns always fill the window.
const LOAD_HISTORY = `
  select (select coalesce(json_agg(turn), '[]') from (
      select input_message as input, replies, case when contact_id = reader.contact_id then steps else '[]' end as steps
      from runs
      where session_id = reader.session_id and tenant_id = reader.tenant_id
        and coalesce(reason_code, '') not in ('no_text', 'throttled')
      order by seq desc limit ${HISTORY_MESSAGES}) turn) as turns
  from (${readers.select}) reader order by ordinal`;

export async function loadHistory(database: Database, wanted: HistoryReader[]): Promise<PastTurn[][]> {
  const rows = await database.prepared<{ turns: PastTurn[] }>(LOAD_HISTORY, readers.values(wanted));
  return rows.map(({ turns }) => turns);
}
