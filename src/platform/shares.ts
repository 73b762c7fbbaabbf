import { LRUCache } from 'lru-cache';
import { currentOwner, giveWay, hasNeighbours } from './tenant-work.js';

/** Gives a place back, and says whether the work in it was slow. Calling it again does nothing. */
export type Release = (work?: { slow: boolean }) => void;

/** How long a tenant counts as slow after slow work. */
const SLOW_FOR_MS = 10_000;
/** A place that is held this long is taken to be waiting, as for a lock, and does not keep its tenant's other work out. */
const STUCK_MS = 1000;
/** When this many slow tenants wait at once, it is the database that is slow, and holding them back helps nobody. */
const MANY_SLOW = 3;

interface Caps {
  mostForOne?: number;
  /** For a slow tenant. Its work uses a processor all the while, and a few such leave none for the others. */
  mostForSlow?: number;
}

interface Queue {
  tenantId: string;
  waiters: Set<(release: Release) => void>;
}

interface Wait {
  ms: number;
  signal?: AbortSignal;
}

/**
 * A fixed number of places, such as database connections, that tenants share.
 *
 * A tenant gets another place only while it holds fewer than are free. So one tenant takes at most half, the next
 * at most half of the rest, and there is room for a newcomer until many are busy at once. A freed place goes to the
 * waiting tenant that holds the fewest, and equals take turns. A tenant's requests queue apart from its turns and jobs,
 * and take turns with them. A request needs many places in a row, and would wait behind a backlog for each.
 */
export class Shares {
  private free: number;
  private readonly held = new Map<string, Set<{ since: number }>>();
  private readonly slow = new LRUCache<string, true>({ max: 1000, ttl: SLOW_FOR_MS });
  private lookAgain: NodeJS.Timeout | undefined;
  /** In the order of whose turn it is. */
  private readonly queues = new Map<string, Queue>();

  constructor(
    places: number,
    private readonly caps: Caps = {},
  ) {
    this.free = places;
  }

  /** Null when the tenant has its share already. */
  tryTake(tenantId: string): Release | null {
    return this.hasRoomFor(tenantId) ? this.give(tenantId) : null;
  }

  /** Waits for a place for the tenant that the running code works for. Null when the wait ends first. */
  async take(wait?: Wait): Promise<Release | null> {
    const { tenantId, clock, isRequest } = currentOwner();
    const spareTime = giveWay();
    if (spareTime) await spareTime;
    if (wait?.signal?.aborted) return null;
    const line = isRequest ? `${tenantId} requests` : tenantId;
    if (!this.queues.has(line) && this.hasRoomFor(tenantId)) return this.give(tenantId);
    const place = this.queue(line, tenantId, wait);
    this.admit();
    return clock ? clock.stoppedDuring(place) : place;
  }

  private queue(line: string, tenantId: string, wait?: Wait): Promise<Release | null> {
    const queue: Queue = this.queues.get(line) ?? { tenantId, waiters: new Set() };
    this.queues.set(line, queue);
    return new Promise((resolve) => {
      const end = (release: Release | null): void => {
        clearTimeout(timer);
        wait?.signal?.removeEventListener('abort', giveUp);
        queue.waiters.delete(end);
        if (queue.waiters.size === 0) this.queues.delete(line);
        resolve(release);
      };
      const giveUp = (): void => end(null);
      const timer = wait && setTimeout(giveUp, wait.ms);
      wait?.signal?.addEventListener('abort', giveUp);
      queue.waiters.add(end);
    });
  }

  private heldBy(tenantId: string): number {
    return this.held.get(tenantId)?.size ?? 0;
  }

  private hasRoomFor(tenantId: string, holdSlowBack = true): boolean {
    const { mostForOne = this.free, mostForSlow } = this.caps;
    if (this.heldBy(tenantId) >= Math.min(this.free, mostForOne)) return false;
    if (!mostForSlow || !holdSlowBack || !this.slow.has(tenantId)) return true;
    const working = [...(this.held.get(tenantId) ?? [])].filter(
      ({ since }) => performance.now() - since < STUCK_MS,
    );
    return working.length < mostForSlow;
  }

  private give(tenantId: string): Release {
    const place = { since: performance.now() };
    const places = this.held.get(tenantId) ?? new Set();
    this.held.set(tenantId, places.add(place));
    this.free -= 1;
    return (work) => {
      if (!places.delete(place)) return;
      if (places.size === 0) this.held.delete(tenantId);
      this.free += 1;
      if (work?.slow && hasNeighbours(tenantId)) this.slow.set(tenantId, true);
      this.admit();
    };
  }

  private admit(): void {
    for (let next = this.nextInLine(); next; next = this.nextInLine()) {
      const [line, queue] = next;
      const [enter] = queue.waiters;
      this.queues.delete(line);
      this.queues.set(line, queue);
      enter?.(this.give(queue.tenantId));
    }
    // A slow tenant also gains room by time alone.
    if (this.caps.mostForSlow && this.queues.size > 0)
      this.lookAgain ??= setTimeout(() => {
        this.lookAgain = undefined;
        this.admit();
      }, STUCK_MS / 4);
  }

  private nextInLine(): [line: string, queue: Queue] | undefined {
    const slow = new Set<string>();
    for (const { tenantId } of this.queues.values()) if (this.slow.has(tenantId)) slow.add(tenantId);
    let next: [string, Queue] | undefined;
    for (const entry of this.queues) {
      const { tenantId } = entry[1];
      const holdsFewer = !next || this.heldBy(tenantId) < this.heldBy(next[1].tenantId);
      if (holdsFewer && this.hasRoomFor(tenantId, slow.size < MANY_SLOW)) next = entry;
    }
    return next;
  }
}
