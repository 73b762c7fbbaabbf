import { HISTORY_MESSAGES, type PastTurn } from '../../engine/history.js';
import type { Database } from '../../platform/database.js';
import type { Reply } from '../../sdk/message.js';
import { rowSet } from './row-set.js';

/** Whose history to read. */
export interface HistoryReader {
  tenantId: string;
  conversationId: string;
  sessionId: string;
  contactId: string;
  /** The message that is being answered. */
  seq: number;
}

/** Stands where a customer's message would, since some providers want the two sides to take turns. */
const BEFORE_A_NOTICE =
  '[The customer wrote nothing here. The business sent the next message by itself. Any question asked before it is closed: a later yes or no does not answer that question, so ask it again before acting on it.]';

interface Row {
  turns: (PastTurn & { seq: number })[];
  notices: { seq: number; reply: Reply }[];
}

const readers = rowSet<HistoryReader>({
  tenant_id: ['uuid', (reader) => reader.tenantId],
  conversation_id: ['uuid', (reader) => reader.conversationId],
  session_id: ['uuid', (reader) => reader.sessionId],
  contact_id: ['uuid', (reader) => reader.contactId],
  message_seq: ['int', (reader) => reader.seq],
});

// A turn is one message, or two or more if it was answered, so no more turns are sent than can fit the window, and
// their steps only where a model called a tool or left a memo. What an operator said after a turn counts among
// its replies. Turno's own notices are those since the message before the session's first. `is not distinct from` keeps the planner off the tenant's
// indexes, which it takes for selective while it has no statistics.
const LOAD_HISTORY = `
  select (select coalesce(json_agg(turn), '[]') from (
      select seq, input_message as input,
        case when contact_id = reader.contact_id and (steps @> '[{"calls": [{}]}]' or steps @> '[{"memo": {}}]')
          then steps else '[]' end as steps,
        case when exists (select from notices where conversation_id = reader.conversation_id)
          then replies || coalesce((
            select jsonb_agg(reply order by created_at) from notices
            where conversation_id = reader.conversation_id and after_seq is null
              and created_at >= recent.created_at and created_at < next_at), '[]')
          else replies end as replies
      from (
        select seq, input_message, contact_id, steps, replies, created_at,
          lag(created_at, 1, 'infinity') over newest_first as next_at,
          sum(case when replies = '[]' then 1 else 2 end) over newest_first as messages_so_far
        from runs
        where session_id = reader.session_id and tenant_id is not distinct from reader.tenant_id
          and coalesce(reason_code, '') not in ('no_text', 'throttled')
        window newest_first as (order by seq desc rows unbounded preceding)
        order by seq desc limit ${HISTORY_MESSAGES}) recent
      where messages_so_far <= ${HISTORY_MESSAGES}) turn) as turns,
    (select coalesce(json_agg(notice), '[]') from (
      select after_seq as seq, reply from notices
      where conversation_id = reader.conversation_id and after_seq < message_seq
        and after_seq >= coalesce((select min(seq) from runs where session_id = reader.session_id), message_seq) - 1
      order by after_seq desc, created_at desc limit ${HISTORY_MESSAGES / 2}) notice) as notices
  from (${readers.select}) reader order by ordinal`;

/** Each session's latest turns, newest first, as many as the model's window holds. */
export async function loadHistory(database: Database, wanted: HistoryReader[]): Promise<PastTurn[][]> {
  const rows = await database.prepared<Row>(LOAD_HISTORY, readers.values(wanted));
  return rows.map(({ turns, notices }) => {
    const unasked = notices.map(({ seq, reply }) => ({
      seq,
      input: BEFORE_A_NOTICE,
      replies: [reply],
      steps: [],
    }));
    // Newest first. The sort is stable, so a notice stays later than the turn whose number it has.
    return [...unasked, ...turns].sort((a, b) => b.seq - a.seq);
  });
}
