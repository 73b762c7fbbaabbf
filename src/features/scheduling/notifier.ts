import type { EntityManager } from '@mikro-orm/postgresql';
import type { Messages, Notice } from '../../core/conversations/messages.js';
import type { Database } from '../../platform/database.js';
import type { Booking } from './entities.js';

/** Writes to a booking's customer. */
export class BookingNotifier {
  constructor(private readonly messages: Messages) {}

  /** Queues a message for the customer, in private. False when no channel reaches them. */
  async notify(em: EntityManager, booking: Booking, text: string, more?: Partial<Notice>): Promise<boolean> {
    const { tenantId, contactId, channelAccount: account } = booking;
    if (!contactId || !(await this.messages.canReach(em, { tenantId, contactId, account }))) return false;
    await this.messages.send(em, { tenantId, contactId, account, reply: { text, buttons: [] }, ...more });
    return true;
  }
}

/** A channel's kind and account id as one text. A booking keeps it, since the account outlasts the channel. */
export async function channelAccountOf(
  database: Database,
  em: EntityManager,
  tenantId: string,
  channelId: string | null,
): Promise<string | null> {
  if (!channelId) return null;
  const [channel] = await database.query<{ account: string }>(
    `select kind || ':' || account_id as account from channels where tenant_id = $1 and id = $2`,
    [tenantId, channelId],
    em,
  );
  return channel?.account ?? null;
}
