import type { Database } from '../../platform/database.js';
import { rowSet } from './row-set.js';

// An API message is either begun or withdrawn, never both: the two statements contend for its inbox row.

export interface InboxKey {
  conversationId: string;
  seq: number;
}

export interface Beginning extends InboxKey {
  /** An earlier try may have ended with its process. The first try is counted when the message is accepted. */
  again: boolean;
}

const keys = rowSet<Beginning>({
  conversation_id: ['uuid', (key) => key.conversationId],
  seq: ['int', (key) => key.seq],
  again: ['boolean', (key) => key.again],
});

const BEGIN = `
  update inbox set begun = true, tries = tries + again::int from (${keys.select}) wanted
  where inbox.conversation_id = any($1) and (inbox.conversation_id, inbox.seq) = (wanted.conversation_id, wanted.seq)
  returning ordinal::int`;

/** Marks each message's turn as begun, and counts the try. False for a message that was withdrawn. */
export async function begin(database: Database, wanted: Beginning[]): Promise<boolean[]> {
  const rows = await database.prepared<{ ordinal: number }>(BEGIN, keys.values(wanted));
  const begun = new Set(rows.map(({ ordinal }) => ordinal - 1));
  return wanted.map((_, index) => begun.has(index));
}

/** Takes back the count of a try that ended for no fault of its message. */
export async function uncount(database: Database, { conversationId, seq }: InboxKey): Promise<void> {
  await database.query(
    'update inbox set tries = greatest(tries - 1, 1) where conversation_id = $1 and seq = $2',
    [conversationId, seq],
  );
}

/** Deletes the message, with its idempotency key, unless its turn has begun. */
export async function withdraw(database: Database, { conversationId, seq }: InboxKey): Promise<void> {
  await database.query(
    `with withdrawn as (delete from inbox where conversation_id = $1 and seq = $2 and not begun returning message_id)
     delete from messages where id in (select message_id from withdrawn)`,
    [conversationId, seq],
  );
}
