import { AsyncLocalStorage } from 'node:async_hooks';
import type { Stopwatch } from './stopwatch.js';

/** The tenant that a request, a turn or a job works for. */
interface Owner {
  tenantId: string;
  /** A turn's time limit, which is stopped while the turn waits for a place. */
  clock?: Stopwatch;
}

/** Work that belongs to no tenant, such as a sweep. It has a share like a tenant's. */
const GATEWAY: Owner = { tenantId: 'gateway' };

const owners = new AsyncLocalStorage<Owner>();

/** Runs `work` so that every place that it takes, however deep in its calls, counts against this tenant's share. */
export function forTenant<Result>(owner: Owner, work: () => Result): Result {
  return owners.run(owner, work);
}

/** Runs work that serves all tenants outside the share of the one that happened to start it. */
export function forGateway<Result>(work: () => Result): Result {
  return owners.run(GATEWAY, work);
}

/** Gives a place back. Calling it again does nothing. */
export type Release = () => void;

interface Wait {
  ms: number;
  signal?: AbortSignal;
}

/**
 * A fixed number of places, such as database connections, that tenants share.
 *
 * A tenant gets another place only while it holds fewer than are free. So one tenant takes at most half, the next
 * at most half of the rest, and there is room for a newcomer until many are busy at once. A freed place goes to the
 * waiting tenant that holds the fewest, and equals take turns.
 */
export class Shares {
  private free: number;
  private readonly held = new Map<string, number>();
  /** In the order of whose turn it is. */
  private readonly queues = new Map<string, Set<(release: Release) => void>>();

  constructor(
    places: number,
    private readonly mostForOne = places,
  ) {
    this.free = places;
  }

  /** Null when the tenant has its share already. */
  tryTake(tenantId: string): Release | null {
    return this.hasRoomFor(tenantId) ? this.give(tenantId) : null;
  }

  /** Waits for a place for the tenant that the running code works for. Null when the wait ends first. */
  async take(wait?: Wait): Promise<Release | null> {
    const { tenantId, clock } = owners.getStore() ?? GATEWAY;
    if (wait?.signal?.aborted) return null;
    if (this.hasRoomFor(tenantId)) return this.give(tenantId);
    const place = this.queue(tenantId, wait);
    return clock ? clock.stoppedDuring(place) : place;
  }

  private queue(tenantId: string, wait?: Wait): Promise<Release | null> {
    const queue = this.queues.get(tenantId) ?? new Set();
    this.queues.set(tenantId, queue);
    return new Promise((resolve) => {
      const end = (release: Release | null): void => {
        clearTimeout(timer);
        wait?.signal?.removeEventListener('abort', giveUp);
        queue.delete(end);
        if (queue.size === 0) this.queues.delete(tenantId);
        resolve(release);
      };
      const giveUp = (): void => end(null);
      const timer = wait && setTimeout(giveUp, wait.ms);
      wait?.signal?.addEventListener('abort', giveUp);
      queue.add(end);
    });
  }

  private heldBy(tenantId: string): number {
    return this.held.get(tenantId) ?? 0;
  }

  private hasRoomFor(tenantId: string): boolean {
    return this.heldBy(tenantId) < Math.min(this.free, this.mostForOne);
  }

  private give(tenantId: string): Release {
    this.count(tenantId, 1);
    let released = false;
    return () => {
      if (released) return;
      released = true;
      this.count(tenantId, -1);
      this.admit();
    };
  }

  private count(tenantId: string, change: number): void {
    const held = this.heldBy(tenantId) + change;
    if (held > 0) this.held.set(tenantId, held);
    else this.held.delete(tenantId);
    this.free -= change;
  }

  private admit(): void {
    for (;;) {
      let next: string | undefined;
      for (const tenantId of this.queues.keys())
        if (next === undefined || this.heldBy(tenantId) < this.heldBy(next)) next = tenantId;
      const queue = this.queues.get(next ?? '');
      const [enter] = queue ?? [];
      if (!next || !queue || !enter || !this.hasRoomFor(next)) return;
      this.queues.delete(next);
      this.queues.set(next, queue);
      enter(this.give(next));
    }
  }
}
