import type { Database } from '../../platform/database.js';
import type { Attachment } from '../../sdk/message.js';

export interface BurstPart {
  seq: number;
  contactId: string;
  channelId: string | null;
  text: string;
  attachments: Attachment[];
  pressedButton: boolean;
  refers: boolean;
  throttled: boolean;
  /** By the database's clock, which stamped it. */
  ageMs: number;
}

/** The waiting messages from `seq` on, in order. */
export function loadBurst(
  database: Database,
  conversationId: string,
  seq: number,
  limit: number,
): Promise<BurstPart[]> {
  return database.prepared(
    `select part.* from inbox, lateral (
       select seq, contact_id as "contactId", channel_id as "channelId", text, attachments, pressed_button as "pressedButton",
         refers is not null as refers, throttled, date_part('epoch', now() - created_at) * 1000 as "ageMs"
       from messages where id = inbox.message_id limit 1) part
     where inbox.conversation_id = $1 and inbox.seq >= $2 order by inbox.seq limit $3`,
    [conversationId, seq, limit],
  );
}
