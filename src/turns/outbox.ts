import type { ChannelRegistry } from '../core/channels/registry.js';
import type { ConversationEvents } from '../core/conversations/conversation-events.js';
import type { Deliveries } from '../core/conversations/deliveries.js';
import type { NoticeCheck } from '../core/conversations/messages.js';
import { deliveryIdOf } from '../core/conversations/outgoing.js';
import type { TurnHooks } from '../core/conversations/turn-hooks.js';
import { type Batched, batched } from '../platform/batch.js';
import type { Lease } from '../platform/coordination.js';
import type { Database } from '../platform/database.js';
import { isTransient } from '../platform/database-errors.js';
import type { Log } from '../platform/log.js';
import { backoffMs } from '../platform/waiting.js';
import type { SendResult } from '../sdk/channel.js';
import { replyParts } from './reply-parts.js';
import type { WaitingReply, Work } from './sql/load-work.js';
import { markPartsSent, markSent, markUnsent, type ReplyKey, type SentReply } from './sql/mark-replies.js';
import { withdrawStaleFollowUp } from './timeouts.js';

/**
 * How long marks gather under load. It is short, since the conversation's next reply and a web chat's news wait for a
 * mark, and what is sent but unmarked when a process dies is sent again.
 */
const MARKS_REST_MS = 20;

type Mark = <Result>(statement: () => Promise<Result>) => Promise<Result>;

/** The last step of the turn path: replies leave in order, and are marked once they have. */
export class Outbox {
  private readonly markSent: Batched<SentReply, void>;

  constructor(
    private readonly database: Database,
    private readonly registry: ChannelRegistry,
    private readonly events: ConversationEvents,
    private readonly deliveries: Deliveries,
    private readonly checks: Record<string, NoticeCheck>,
    private readonly hooks: TurnHooks[],
    private readonly log: Log,
  ) {
    this.markSent = batched((replies) => markSent(database, replies), MARKS_REST_MS);
  }

  /**
   * Returns false if a reply still waits, and later ones must wait behind it. True means that `work` is out of date:
   * all are sent or have failed, or a follow-up was withdrawn.
   */
  async deliver(work: Work, replies: WaitingReply[], lease: Lease, stop: AbortSignal): Promise<boolean> {
    if (await withdrawStaleFollowUp({ database: this.database, hooks: this.hooks }, work, replies)) {
      this.events.announce(work.conversationId, { type: 'changed' });
      return true;
    }
    // What has left is sent again unless it gets marked, so a mark outwaits a database outage.
    const mark: Mark = (statement) => this.database.retry(statement, { stop });
    for (const waiting of replies) {
      if (!waiting.due) return false;
      const { sourceId, position, round } = waiting;
      const key = { conversationId: work.conversationId, sourceId, position, round };
      const result = await this.send(work, key, waiting, lease, mark);
      if (!result) return false;
      if (result === 'withdrawn') continue;
      if (result.outcome === 'sent') {
        const sent = { key, serviceId: result.serviceId, shown: result.asTemplate };
        await mark(() => this.markSent(sent, work.tenantId));
        // A page reads its replies from the transcript, so this is their way out.
        if (!(await this.registry.can(waiting.channelId, 'push')))
          this.events.announce(work.conversationId, { type: 'changed' });
        continue;
      }
      const { about } = waiting;
      const putOff = about && this.checks[about.kind]?.putOff;
      if (putOff && result.outcome === 'retry' && (await mark(() => putOff(work.tenantId, about.id, result))))
        continue;
      const retryInMs =
        result.outcome === 'retry' ? (result.afterMs ?? backoffMs(waiting.attempts + 1)) : null;
      if (!(await mark(() => markUnsent(this.database, key, result, retryInMs)))) return false;
      this.log.warn(
        { conversation: work.conversationId, reason: result.reason },
        'A reply could not be delivered',
      );
    }
    return true;
  }

  /** Null when the reply is not this holder's to mark any more: the lease ran out, or it was moved. */
  private async send(
    { tenantId, chat, externalType }: Work,
    key: ReplyKey,
    waiting: WaitingReply,
    lease: Lease,
    mark: Mark,
  ): Promise<SendResult | 'withdrawn' | null> {
    const channel = await this.registry.find(waiting.channelId);
    if (!channel) {
      const moved = await mark(() => this.deliveries.reroute(key));
      return moved ? null : { outcome: 'failed', reason: 'The channel was disconnected.' };
    }
    const { adapter } = channel;
    if (!adapter)
      return { outcome: 'retry', reason: "The channel's token cannot be read. Connect it again." };
    try {
      if (waiting.kind === 'notice' && externalType === 'whatsapp') {
        const way = await mark(() => this.deliveries.readdress(key, chat));
        if (way !== 'send')
          return way === 'moved' ? null : { outcome: 'failed', reason: way.message, problem: way };
      }
      const { about } = waiting;
      const verdict = (about && (await this.checks[about.kind]?.(tenantId, about.id))) ?? 'send';
      if (verdict !== 'send') return verdict === 'withdrawn' ? verdict : { outcome: 'failed', ...verdict };
      const parts = await replyParts(waiting.reply, adapter);
      for (const [index, part] of parts.entries()) {
        if (index < waiting.partsSent) continue;
        if (!lease.held()) return null;
        const result = await adapter.send(chat, part, deliveryIdOf(waiting), () => lease.held());
        if (result.outcome === 'retry' && !lease.held()) return null;
        if (result.outcome !== 'sent' || result.asTemplate || index === parts.length - 1) return result;
        const sent = { key, serviceId: result.serviceId };
        if (!(await mark(() => markPartsSent(this.database, sent, index + 1)))) return null;
      }
      return { outcome: 'sent' };
    } catch (error) {
      if (isTransient(error)) throw error;
      this.log.error({ err: error, conversation: key.conversationId }, 'Sending a reply failed');
      return { outcome: 'failed', reason: "Sending failed unexpectedly. The cause is in Turno's log." };
    }
  }
}
