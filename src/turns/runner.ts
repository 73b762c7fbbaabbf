import type { Coordination, Lease } from '../platform/coordination.js';
import type { Database } from '../platform/database.js';
import { isTransient } from '../platform/database-errors.js';
import type { Log } from '../platform/log.js';
import { pause, repeat } from '../platform/waiting.js';
import { batched } from './batch.js';
import { FencedOut } from './journal.js';
import type { Outbox } from './outbox.js';
import { loadWork, type Work } from './sql/load-work.js';
import { findWork } from './sql/sweep.js';
import type { TurnTaker } from './turn-taker.js';

const SWEEP_EVERY_MS = 1000;
/** When the lock is taken. After the last of these, the sweep is as quick. */
const LOOK_AGAIN_MS = [5, 15, 40, 100, 250, 500];
/** Beyond this, messages wait in the database, not in memory. */
const MAX_CONVERSATIONS_AT_ONCE = 10_000;

interface Visit {
  /** A message arrived since the conversation was last read. */
  woken: boolean;
  done: Promise<void>;
}

/**
 * Takes conversations through their waiting messages and replies. The order comes from the database, and the
 * lock only keeps two processes from working on one conversation: a lock alone serves its waiters in any order.
 */
export class Runner {
  private readonly visits = new Map<string, Visit>();
  private readonly load: (conversationId: string) => Promise<Work | null>;
  private stopSweeping: (() => Promise<void>) | undefined;
  private stopping = false;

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
      if (!this.coordination.ready()) return;
      for (const id of await findWork(this.database)) if (!this.visits.has(id)) this.open(id, []);
    };
    this.stopSweeping = repeat(SWEEP_EVERY_MS, sweep, (error) => {
      this.log.warn(
        { err: error },
        'The database is unreachable. No message is acknowledged until it returns',
      );
    });
  }

  /** Finishes the turns that are running, and sends their replies. The rest wait in the database. */
  async stop(): Promise<void> {
    this.stopping = true;
    await this.stopSweeping?.();
    await Promise.all([...this.visits.values()].map(({ done }) => done));
  }

  wake(conversationId: string): void {
    const visit = this.visits.get(conversationId);
    if (visit) visit.woken = true;
    else this.open(conversationId, LOOK_AGAIN_MS);
  }

  private open(conversationId: string, lookAgainMs: number[]): void {
    if (this.stopping || this.visits.size >= MAX_CONVERSATIONS_AT_ONCE) return;
    const visit: Visit = { woken: true, done: Promise.resolve() };
    this.visits.set(conversationId, visit);
    visit.done = this.visit(conversationId, visit, lookAgainMs);
  }

  private async visit(conversationId: string, visit: Visit, lookAgainMs: number[]): Promise<void> {
    try {
      for (let misses = 0; visit.woken && !this.stopping; ) {
        const lease = await this.coordination.tryLock(`conversation:${conversationId}`);
        if (lease) {
          await this.drain(conversationId, visit, lease).finally(() => lease.release());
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
    }
  }

  private async drain(conversationId: string, visit: Visit, lease: Lease): Promise<void> {
    while (visit.woken && lease.held() && !this.stopping) {
      visit.woken = false;
      const work = await this.load(conversationId);
      if (!work) return;

      if (work.replies && (await this.outbox.deliver(work, work.replies, lease))) {
        visit.woken = true;
      } else if (work.message && lease.held() && !this.stopping) {
        const { replies, more } = await this.turns.take(work, work.message, lease).catch((error: unknown) => {
          if (error instanceof FencedOut) return { replies: [], more: true };
          throw error;
        });
        // While an earlier reply waits for its retry, turns go on, and their replies queue behind it.
        if (!work.replies) await this.outbox.deliver(work, replies, lease);
        visit.woken ||= more;
      }
    }
  }
}
