import type { Database } from '../../platform/database.js';

const UNANSWERED =
  'select id from messages where id = any($1) and not exists (select from runs where id = messages.id)';

/** For each message, whether it is stored and has no run yet. */
export async function areUnanswered(database: Database, messageIds: string[]): Promise<boolean[]> {
  const rows = await database.prepared<{ id: string }>(UNANSWERED, [messageIds]);
  const unanswered = new Set(rows.map(({ id }) => id));
  return messageIds.map((id) => unanswered.has(id));
}
