import { isOutage } from './database-errors.js';
import { pause } from './waiting.js';

const MAX_BATCH = 250;
/** A statement that carries this many shows that the process is under load. */
const CROWD = 4;

interface Waiter<Item, Result> {
  item: Item;
  tenantId: string;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Adds one item to the next statement. Its tenant matters when more wait than one statement takes. */
export type Batched<Item, Result> = (item: Item, tenantId: string) => Promise<Result>;

/**
 * Turns a statement for many conversations into a call for one. While a statement is in flight, what arrives
 * is collected and goes as the next, so a lone message waits for nothing. A statement costs about as much as five of
 * its items, so under load the next waits `restMs` to collect more.
 *
 * `statement` gives a result for each item, in order, and must write nothing when it fails.
 */
export function batched<Item, Result>(
  statement: (items: Item[]) => Promise<Result[]>,
  restMs = 0,
): Batched<Item, Result> {
  let waiting: Waiter<Item, Result>[] = [];
  let busy = false;

  async function run(batch: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await statement(batch.map(({ item }) => item));
      for (const [index, result] of results.entries()) batch[index]?.resolve(result);
    } catch (error) {
      if (batch.length === 1 || isOutage(error)) {
        for (const { reject } of batch) reject(error);
        return;
      }
      // One bad or locked row must fail alone. These do not hold up the next batch.
      for (const waiter of batch) void run([waiter]);
    }
  }

  async function flush(): Promise<void> {
    if (waiting.length > MAX_BATCH) waiting = inTurns(waiting);
    const batch = waiting.splice(0, MAX_BATCH);
    await run(batch);
    if (restMs > 0 && batch.length >= CROWD && waiting.length < MAX_BATCH) await pause(restMs);
    busy = waiting.length > 0;
    if (busy) setImmediate(flush);
  }

  return (item, tenantId) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, tenantId, resolve, reject });
      if (!busy) setImmediate(flush);
      busy = true;
    });
}

/**
 * As `batched`, for a call that is quick and never fails. What is asked for together, as by the results of one
 * statement, goes as one call, and waits for no earlier one.
 */
export function gathered<Item, Result>(
  call: (items: Item[]) => Promise<Result[]>,
): (item: Item) => Promise<Result> {
  let waiting: Pick<Waiter<Item, Result>, 'item' | 'resolve'>[] = [];

  async function flush(): Promise<void> {
    const batch = waiting;
    waiting = [];
    const results = await call(batch.map(({ item }) => item));
    for (const [index, result] of results.entries()) batch[index]?.resolve(result);
  }

  return (item) =>
    new Promise((resolve) => {
      if (waiting.push({ item, resolve }) === 1) process.nextTick(flush);
    });
}

/** Every tenant's first, then every tenant's second, and so on. Each tenant's own order is kept. */
function inTurns<Item extends { tenantId: string }>(items: Item[]): Item[] {
  const seen = new Map<string, number>();
  const rounds: Item[][] = [];
  for (const item of items) {
    const round = seen.get(item.tenantId) ?? 0;
    seen.set(item.tenantId, round + 1);
    rounds[round] ??= [];
    rounds[round].push(item);
  }
  return rounds.flat();
}
