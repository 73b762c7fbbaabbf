import { type Referred, referredSql } from '../../core/conversations/referred.js';
import type { Database } from '../../platform/database.js';
import type { Reply } from '../../sdk/message.js';

/** What a message refers to and, to tell whether a button is stale, what has been offered since. */
export interface LoadedReferences {
  referred: Referred | null;
  /** The flow's latest replies to this contact that had buttons, newest first, back to the quoted message. */
  offers: Reply[];
  /** Nothing with buttons has been said since the quoted message. */
  lastOffer: boolean;
}

const LOAD_REFERENCES = `
  select referred,
    (select coalesce(json_agg(reply), '[]') from (
      select reply from outgoing
      where conversation_id = m.conversation_id and seq >= greatest(since, m.seq - 200) and kind = 'reply' and contact_id = m.contact_id
        and reply -> 'buttons' <> '[]' and status <> 'failed' and (select path from runs where id = source_id) <> 'rule'
      order by seq desc, created_at desc, position desc limit 20) offer) as offers,
    since >= m.seq - 5 and not exists (
      select from outgoing where conversation_id = m.conversation_id and seq > since and reply -> 'buttons' <> '[]') as "lastOffer"
  from messages m, lateral (select ${referredSql('m')} as referred offset 0) looked_up,
    lateral (select (referred #>> '{quoted,seq}')::int as since) quoted
  where m.id = $1`;

export async function loadReferences(
  database: Database,
  messageId: string,
): Promise<LoadedReferences | undefined> {
  return (await database.prepared<LoadedReferences>(LOAD_REFERENCES, [messageId]))[0];
}
