import { type Batched, batched } from '../platform/batch.js';
import type { Coordination, Lease } from '../platform/coordination.js';
import type { Database } from '../platform/database.js';
import { isTransient } from '../platform/database-errors.js';
import type { Log } from '../platform/log.js';
import { type Release, Shares } from '../platform/shares.js';
import { forTenant, giveWay } from '../platform/tenant-work.js';
import { pause, repeat } from '../platform/waiting.js';
import type { Outbox } from './outbox.js';
import { loadWork, type Work } from './sql/load-work.js';
import { findWork } from './sql/sweep.js';
import type { TurnTaker } from './turn-taker.js';

const SWEEP_EVERY_MS = 1000;
/** When the lock is taken. After the last of these, the sweep is as quick. */
const LOOK_AGAIN_MS = [5, 15, 40, 100, 250, 500];
/** Shared among tenants. Beyond a tenant's share, its messages wait in the database, not in memory. */
const MAX_CONVERSATIONS_AT_ONCE = 10_000;

interface Visit {
  conversationId: string;
  tenantId: string;
  /** A message arrived since the conversation was last read. */
  woken: boolean;
  /** The first message that this process accepted during the visit. No process has died of it, or of a later one. */
  acceptedSeq: number | undefined;
  done: Promise<void>;
}

/**
 * Takes conversations through their waiting messages and replies. The order comes from the database, and the
 * lock only keeps two processes from working on one conversation: a lock alone serves its waiters in any order.
 */
export class Runner {
  private readonly visits = new Map<string, Visit>();
  private readonly load: Batched<string, Work | null>;
  private readonly places = new Shares(MAX_CONVERSATIONS_AT_ONCE);
  private stopSweeping: (() => Promise<void>) | undefined;
  private readonly stopping = new AbortController();

  constructor(
    private readonly database: Database,
    private readonly coordination: Coordination,
    private readonly turns: TurnTaker,
    private readonly outbox: Outbox,
    private readonly log: Log,
  ) {
    this.load = batched((ids) => loadWork(database, ids));
  }

  /** The sweep finds what no wake-up leads to: the work of a process that died, and replies whose time has come. */
  start(): void {
    const sweep = async (): Promise<void> => {
      if (this.coordination.problem()) return;
      for (const { id, tenantId } of await findWork(this.database))
        if (!this.visits.has(id)) this.open(id, tenantId, []);
    };
    this.stopSweeping = repeat(SWEEP_EVERY_MS, sweep, (error) => {
      // An outage is logged by `DatabaseHealth`.
      if (!isTransient(error)) this.log.error({ err: error }, 'Cannot look for waiting messages');
    });
  }

  /** Finishes the turns that are running, and sends their replies. The rest wait in the database. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.stopSweeping?.();
    await Promise.all([...this.visits.values()].map(({ done }) => done));
  }

  /** `acceptedSeq` is the message that this process has just stored, if that is the news. */
  wake(conversationId: string, tenantId: string, acceptedSeq?: number): void {
    const visit = this.visits.get(conversationId);
    if (!visit) {
      this.open(conversationId, tenantId, LOOK_AGAIN_MS, acceptedSeq);
      return;
    }
    visit.woken = true;
    visit.acceptedSeq ??= acceptedSeq;
  }

  private open(conversationId: string, tenantId: string, lookAgainMs: number[], acceptedSeq?: number): void {
    const release = !this.stopping.signal.aborted && this.places.tryTake(tenantId);
    if (!release) return;
    const visit: Visit = { conversationId, tenantId, woken: true, acceptedSeq, done: Promise.resolve() };
    this.visits.set(conversationId, visit);
    visit.done = forTenant(visit, () => this.visit(visit, lookAgainMs, release));
  }

  private async visit(visit: Visit, lookAgainMs: number[], release: Release): Promise<void> {
    const { conversationId } = visit;
    try {
      for (let misses = 0; visit.woken && !this.stopping.signal.aborted; ) {
        const lease = await this.coordination.tryLock(`conversation:${conversationId}`);
        if (lease) {
          try {
            await this.drain(visit, lease);
          } finally {
            await lease.release();
          }
          continue;
        }
        // The holder may be just about to leave, without having seen the new message.
        const waitMs = lookAgainMs[misses++];
        if (waitMs === undefined) return;
        await pause(waitMs);
      }
    } catch (error) {
      // Nothing is lost: the work is still in the database, and the sweep comes back to it.
      if (!isTransient(error))
        this.log.error({ err: error, conversation: conversationId }, 'A conversation failed');
    } finally {
      this.visits.delete(conversationId);
      release();
    }
  }

  private async drain(visit: Visit, lease: Lease): Promise<void> {
    const stop = this.stopping.signal;
    // Once a turn has been committed here, no process can have tried the message after it.
    let untried = false;
    while (visit.woken && lease.held() && !stop.aborted) {
      const spareTime = giveWay();
      if (spareTime) await spareTime;
      visit.woken = false;
      const work = await this.load(visit.conversationId, visit.tenantId);
      if (!work) return;

      if (work.replies && (await this.outbox.deliver(work, work.replies, lease, stop))) {
        visit.woken = true;
      } else if (work.message && lease.held() && !stop.aborted) {
        const acceptedHere = work.message.seq >= (visit.acceptedSeq ?? Number.POSITIVE_INFINITY);
        const again = !untried && !acceptedHere && !work.message.fresh;
        const committed = await this.turns.take(work, work.message, { again, stop });
        untried = committed !== null;
        // While an earlier reply waits for its retry, turns go on, and their replies queue behind it.
        if (committed && !work.replies) await this.outbox.deliver(work, committed.replies, lease, stop);
        visit.woken ||= committed?.more ?? true;
      }
    }
  }
}
