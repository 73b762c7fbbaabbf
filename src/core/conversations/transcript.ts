import type { Database } from '../../platform/database.js';
import type { Attachment } from '../../sdk/message.js';

export const SPEAKERS = ['customer', 'agent', 'operator'] as const;

export interface TranscriptEntry {
  /** The same however often it is read. */
  id: string;
  from: (typeof SPEAKERS)[number];
  text: string;
  buttons: string[];
  attachments: Attachment['kind'][];
  /** An operator's name. */
  author: string | null;
  /** The customer's message's key, as its channel gave it. */
  dedupeKey: string | null;
  createdAt: Date;
}

// Each source gives its own newest, so the newest of all are among them.
const TRANSCRIPT = `
  with recent as (
    select * from messages where tenant_id = $1 and conversation_id = $2 and created_at <= $4 order by seq desc limit $3
  )
  select id, "from", text, buttons, attachments, author, "dedupeKey", to_json(created_at) as "createdAt" from (
    select recent.id::text, 'customer' as "from", '[]'::jsonb as buttons, null as author, dedupe_key as "dedupeKey",
      -- A voice note's words are known only to its run.
      coalesce(nullif(text, ''), (select input_message from runs where id = recent.id), '') as text,
      jsonb_path_query_array(attachments, '$[*].kind') as attachments, created_at, seq, 0 as position
    from recent
    union all
    select runs.id || ':' || position, 'agent', reply -> 'buttons', null, null, reply ->> 'text', '[]',
      greatest(runs.created_at + duration_ms * interval '1 ms', recent.created_at), recent.seq, position
    from recent join runs using (id), jsonb_array_elements(replies) with ordinality as each_reply(reply, position)
    union all
    (select id::text, case when author is null then 'agent' else 'operator' end, reply -> 'buttons', author, null, reply ->> 'text', '[]',
       created_at, null, 0
     from notices where tenant_id = $1 and conversation_id = $2 and created_at <= $4 order by created_at desc limit $3)
  ) entry
  where created_at <= $4 and (text <> '' or attachments <> '[]')
  order by created_at desc, seq desc, position desc limit $3`;

/** The last things said in a conversation, across its sessions, oldest first. */
export async function readTranscript(
  database: Database,
  conversation: { tenantId: string; id: string },
  window: { last: number; until?: Date | null },
): Promise<TranscriptEntry[]> {
  const values = [conversation.tenantId, conversation.id, window.last, window.until ?? 'infinity'];
  const rows = await database.query<Omit<TranscriptEntry, 'createdAt'> & { createdAt: string }>(
    TRANSCRIPT,
    values,
  );
  return rows.map((row) => ({ ...row, createdAt: new Date(row.createdAt) })).reverse();
}
