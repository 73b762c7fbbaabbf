import { AsyncLocalStorage } from 'node:async_hooks';
import { SpareTime } from './spare-time.js';
import type { Stopwatch } from './stopwatch.js';

/** The tenant that a request, a turn or a job works for. */
interface Owner {
  tenantId: string;
  /** A turn's time limit, which is stopped while the turn waits for a place. */
  clock?: Stopwatch;
  /** The tenant's staff, or a program of theirs, waits for the answer. */
  isRequest?: boolean;
}

/** Work that belongs to no tenant, such as a sweep. It has a share like a tenant's. */
const GATEWAY: Owner = { tenantId: 'gateway' };

/** How long after another tenant's last work one still holds back for it. */
const NEIGHBOUR_MS = 3_600_000;
/** A tenant crowds a process when it has this many pieces of work under way, and four fifths of all. */
const CROWD = 32;
const MOST_OF_ALL = 0.8;

const owners = new AsyncLocalStorage<Owner>();
const spareTime = new SpareTime();
const underWay = new Map<string, number>();
let allUnderWay = 0;
let latestTenantId: string | undefined;
let sharedUntil = 0;

/** Runs `work` so that every place that it takes, however deep in its calls, counts against this tenant's share. */
export async function forTenant<Result>(owner: Owner, work: () => Promise<Result>): Promise<Result> {
  const { tenantId } = owner;
  if (latestTenantId && latestTenantId !== tenantId) sharedUntil = performance.now() + NEIGHBOUR_MS;
  latestTenantId = tenantId;
  count(tenantId, 1);
  try {
    return await owners.run(owner, work);
  } finally {
    count(tenantId, -1);
  }
}

/** As `forTenant`, for a caller of the API. */
export function forRequest<Result>({ tenantId }: Owner, work: () => Promise<Result>): Promise<Result> {
  return forTenant({ tenantId, isRequest: true }, work);
}

/** Runs work that serves all tenants outside the share of the one that happened to start it. */
export function forGateway<Result>(work: () => Result): Result {
  return owners.run(GATEWAY, work);
}

/** Who the running code works for. */
export function currentOwner(): Owner {
  return owners.getStore() ?? GATEWAY;
}

/** Whether this is a tenant that shares the process with others. One that is alone need not hold back for anyone. */
export function hasNeighbours(tenantId: string): boolean {
  return tenantId !== GATEWAY.tenantId && performance.now() < sharedUntil;
}

/** What the running code must wait for before it goes on, if its tenant crowds the process. */
export function giveWay(): Promise<void> | undefined {
  const { tenantId, clock } = currentOwner();
  const own = underWay.get(tenantId) ?? 0;
  if (own < CROWD || own < MOST_OF_ALL * allUnderWay || !hasNeighbours(tenantId)) return undefined;
  return clock ? clock.stoppedDuring(spareTime.next()) : spareTime.next();
}

function count(tenantId: string, change: number): void {
  const own = (underWay.get(tenantId) ?? 0) + change;
  if (own > 0) underWay.set(tenantId, own);
  else underWay.delete(tenantId);
  allUnderWay += change;
}
