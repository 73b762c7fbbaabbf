import { LockMode } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { notFound, refusal } from '../../platform/errors.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { type Caller, requireRole } from '../access/caller.js';
import { Channel } from '../channels/entities.js';
import { Delivery } from './entities.js';
import { renewNotice } from './notices.js';

/** Lists the replies that have not left, and retries those that failed. */
export class Deliveries {
  constructor(private readonly database: Database) {}

  async failed(caller: Caller, page: PageRequest): Promise<Page<Delivery>> {
    requireRole(caller, 'operator');
    return findPage(this.database.em(), Delivery, { tenantId: caller.tenantId, failed: true }, page);
  }

  async ofRuns(caller: Caller, runIds: readonly string[]): Promise<Delivery[]> {
    requireRole(caller, 'operator');
    const where = { tenantId: caller.tenantId, runId: { $in: [...runIds] } };
    return this.database.em().find(Delivery, where, { orderBy: { position: 'asc' } });
  }

  /** Puts a failed reply back in the outbox, where the next sweep finds it. */
  async retry(caller: Caller, id: string): Promise<Delivery> {
    requireRole(caller, 'operator');
    const { tenantId } = caller;
    return this.database.transaction(async (em) => {
      const where = { tenantId, id: idOrNothing(id), failed: true };
      const delivery = await em.findOne(Delivery, where, { lockMode: LockMode.PESSIMISTIC_WRITE });
      if (!delivery) throw notFound('failed delivery', id);
      if (await em.count(Channel, { tenantId, id: delivery.channelId, state: 'disconnected' })) {
        throw refusal(
          'conflict',
          'channel_disconnected',
          "This reply's channel is disconnected. Connect it again first.",
        );
      }
      await renewNotice(this.database, em, tenantId, delivery.runId);
      return em.assign(delivery, {
        failed: false,
        attempts: 0,
        queuedAt: new Date(),
        nextAttemptAt: new Date(),
      });
    });
  }
}
