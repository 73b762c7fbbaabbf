import type { Database } from '../../platform/database.js';
import { rowSet } from './row-set.js';

// An API message is either begun or withdrawn, never both: the two statements contend for its inbox row.

export interface InboxKey {
  conversationId: string;
  seq: number;
}

const keys = rowSet<InboxKey>({
  conversation_id: ['uuid', (key) => key.conversationId],
  seq: ['int', (key) => key.seq],
});

const BEGIN = `
  update inbox set begun = true from (${keys.select}) wanted
  where inbox.conversation_id = any($1) and (inbox.conversation_id, inbox.seq) = (wanted.conversation_id, wanted.seq)
  returning ordinal::int`;

/** False for a message that was withdrawn. */
export async function begin(database: Database, wanted: InboxKey[]): Promise<boolean[]> {
  const rows = await database.prepared<{ ordinal: number }>(BEGIN, keys.values(wanted));
  const begun = new Set(rows.map(({ ordinal }) => ordinal - 1));
  return wanted.map((_, index) => begun.has(index));
}

/** Deletes the message, with its idempotency key, unless its turn has begun. */
export async function withdraw(database: Database, { conversationId, seq }: InboxKey): Promise<void> {
  await database.query(
    `with withdrawn as (delete from inbox where conversation_id = $1 and seq = $2 and not begun returning message_id)
     delete from messages where id in (select message_id from withdrawn)`,
    [conversationId, seq],
  );
}
