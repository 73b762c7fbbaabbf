import { LRUCache } from 'lru-cache';
import type { Database } from '../../platform/database.js';
import { quietSpanAt, settingsOf } from '../scheduling/index.js';
import { publishedConfig } from './audience.js';

type Quiet = { hours: Parameters<typeof quietSpanAt>[0]; zone: string };

/** The tenant's quiet hours, by an agent's clock. Each message asks, so the settings are kept for a second. */
export class QuietHours {
  private readonly known: LRUCache<string, Quiet, string>;

  constructor(database: Database) {
    this.known = new LRUCache({
      max: 1000,
      ttl: 1000,
      ignoreFetchAbort: true,
      async fetchMethod(agentId, _stale, { context: tenantId }) {
        const em = database.em();
        const { quietHours: hours } = await settingsOf(em, tenantId);
        return { hours, zone: hours ? (await publishedConfig(em, tenantId, agentId)).timezone : 'UTC' };
      },
    });
  }

  /** When they end, in milliseconds, if it is quiet now. */
  async end(tenantId: string, agentId: string): Promise<number | undefined> {
    const { hours, zone } = await this.known.forceFetch(agentId, { context: tenantId });
    return quietSpanAt(hours, zone, Date.now())?.end;
  }
}
