import { type Said, saidSql } from '../../core/conversations/transcript.js';
import { HISTORY_MESSAGES, type PastTurn, SILENCE_NOTE } from '../../engine/history.js';
import { withReferences } from '../../engine/references.js';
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

/** Of each side. A turn can have several replies, and answer several messages. */
const MAX_SAID = 10 * HISTORY_MESSAGES;

interface Row {
  runs: (Omit<PastTurn, 'replies'> & { id: string; seq: number })[] | null;
  said: Pick<Said, 'kind' | 'sourceId' | 'seq' | 'content' | 'attachments' | 'referred'>[] | null;
}

const readers = rowSet<HistoryReader>({
  tenant: ['uuid', (reader) => reader.tenantId],
  conversation: ['uuid', (reader) => reader.conversationId],
  session: ['uuid', (reader) => reader.sessionId],
  contact: ['uuid', (reader) => reader.contactId],
  message_seq: ['int', (reader) => reader.seq],
});

const SAID = saidSql(
  'conversation_id = conversation and seq >= coalesce(first_seq, message_seq) - 1 and seq < message_seq',
  String(MAX_SAID),
  `refers is not null or attachments <> '[]'`,
  `status <> 'failed'`,
);

// A turn is one message, or two or more if it was answered, so no more turns are read than can fit the window, and
// their steps only where a tool was called or a model left a memo. A run has the whole text that it answered, so a
// customer's message is needed only for what it refers to. What failed to arrive was not said. A message with no
// text is left out, unless it has a file that a model can be told of by name.
// `is not distinct from` keeps the planner off the tenant's indexes, which it takes for selective while it has no statistics.
const LOAD_HISTORY = `
  select runs, (
      select json_agg(needed) from (
        select kind, "sourceId", seq, content, attachments, referred from (${SAID}) said) needed) as said
  from (${readers.select}) reader, lateral (
    select json_agg(turn) as runs, min(seq) as first_seq from (
      select id, seq, input_message as input,
        case when contact_id = contact and (steps @> '[{"calls": [{}]}]' or steps @> '[{"ok": true}]' or steps @> '[{"memo": {}}]')
          then steps else '[]' end as steps
      from (
        select id, seq, input_message, contact_id, steps,
          sum(case when replies = '[]' then 1 else 2 end) over (order by seq desc rows unbounded preceding) as messages_so_far
        from runs
        where session_id = session and tenant_id is not distinct from tenant
          and case reason_code when 'throttled' then false
            when 'no_text' then (select attachments @? '$[*] ? (@.name != "")' from messages where id = runs.id) else true end
        order by seq desc limit ${HISTORY_MESSAGES}) recent
      where messages_so_far <= ${HISTORY_MESSAGES}) turn) past
  order by ordinal`;

/** Each session's latest turns, newest first, as many as the model's window holds. */
export async function loadHistory(database: Database, wanted: HistoryReader[]): Promise<PastTurn[][]> {
  return (await database.prepared<Row>(LOAD_HISTORY, readers.values(wanted))).map(turnsOf);
}

/** Providers refuse a message with no text, which is what a lone file or place would be. */
function inWords(reply: Reply): Reply {
  if (reply.text || !(reply.files || reply.location)) return reply;
  return { ...reply, text: reply.files ? '[The business sent a file.]' : '[The business sent a location.]' };
}

/** What an operator said after a turn counts among its replies. A notice is a turn of its own. */
function turnsOf(row: Row): PastTurn[] {
  const turns = (row.runs ?? []).map(({ id, seq, input, steps }) => ({
    id,
    seq,
    input,
    steps,
    replies: [] as Reply[],
  }));
  // A follow-up has the number of the turn before it, and a later id.
  turns.sort((a, b) => b.seq - a.seq || (a.id < b.id ? 1 : -1));
  const followUps = new Set(turns.filter(({ seq }, index) => turns[index + 1]?.seq === seq));
  const notices: (PastTurn & { seq: number })[] = [];
  for (const { kind, sourceId, seq, content, attachments, referred } of (row.said ?? []).reverse()) {
    if (kind === 'notice') {
      notices.unshift({ seq, input: BEFORE_A_NOTICE, replies: [inWords(content)], steps: [] });
      continue;
    }
    const turn = turns.find((run) =>
      kind === 'reply' ? run.id === sourceId : run.seq <= seq && !followUps.has(run),
    );
    if (!turn) continue;
    if (kind !== 'customer') turn.replies.push(inWords(content));
    else {
      const { quoted, index, edited, referral } = referred ?? {};
      turn.input = withReferences(turn.input, {
        attachments,
        quoted: (index === null && quoted) || undefined,
        edits: edited ?? undefined,
        referral: referral ?? undefined,
      });
    }
  }
  for (const turn of followUps) turn.input = SILENCE_NOTE;
  const said = turns.filter((turn) => turn.replies.length > 0 || !followUps.has(turn));
  // The sort is stable, so a notice stays later than the turn whose number it has.
  return [...notices, ...said].sort((a, b) => b.seq - a.seq);
}
