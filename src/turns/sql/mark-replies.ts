import type { Database } from '../../platform/database.js';
import type { Cause } from '../../sdk/channel.js';
import { storableJson, storableText } from '../../sdk/storable.js';
import { rowSet } from './row-set.js';

/** How long a reply is retried, with later ones waiting behind it, before it fails visibly. */
const GIVE_UP_AFTER = '1 hour';

export interface ReplyKey {
  conversationId: string;
  revision: number;
  position: number;
}

const sent = rowSet<ReplyKey>({
  conversation_id: ['uuid', (key) => key.conversationId],
  revision: ['int', (key) => key.revision],
  position: ['int', (key) => key.position],
});

const MARK_SENT = `
  delete from outbox where conversation_id = any($1)
    and (conversation_id, revision, position) in (select conversation_id, revision, position from (${sent.select}) sent)`;

const ONE_REPLY = '(conversation_id, revision, position) = ($1, $2, $3)';

export async function markSent(database: Database, keys: ReplyKey[]): Promise<undefined[]> {
  await database.prepared(MARK_SENT, sent.values(keys));
  return keys.map(() => undefined);
}

/** Notes how many parts of a long reply have left, so that it goes on from the next after a failure or a crash. */
export async function markPartsSent(database: Database, key: ReplyKey, partsSent: number): Promise<void> {
  await database.query(`update outbox set parts_sent = greatest(parts_sent, $4) where ${ONE_REPLY}`, [
    key.conversationId,
    key.revision,
    key.position,
    partsSent,
  ]);
}

/**
 * Notes a failed send, and returns whether the reply has now failed for good. `retryInMs` is null when trying again
 * cannot help.
 */
export async function markUnsent(
  database: Database,
  key: ReplyKey,
  cause: Cause,
  retryInMs: number | null,
): Promise<boolean> {
  const [row] = await database.query<{ failed: boolean }>(
    `update outbox set attempts = attempts + 1, last_error = $4, last_problem = $6,
       next_attempt_at = now() + least(coalesce($5::float8, 0) * interval '1 ms', interval '${GIVE_UP_AFTER}'),
       failed = $5 is null or (attempts > 0 and queued_at + interval '${GIVE_UP_AFTER}' < now())
     where ${ONE_REPLY} returning failed`,
    [
      key.conversationId,
      key.revision,
      key.position,
      storableText(cause.reason),
      retryInMs,
      cause.problem && JSON.stringify(storableJson(cause.problem)),
    ],
  );
  return row?.failed ?? true;
}
