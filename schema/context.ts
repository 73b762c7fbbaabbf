import DataLoader from 'dataloader';
import type { Caller } from '../src/core/access/caller.js';
import type { UseCases } from '../src/surfaces/use-cases.js';

export interface Context {
  use: UseCases;
  caller: Caller;
  /** Fires when a subscription's stream is over. */
  readonly ended: AbortSignal;
}

/** Reads what the rows of a list refer to for all of them in one query. */
export type Loader<Key, Value> = (context: Context, key: Key) => Promise<Value>;
type Read<Key, Result> = (context: Context, keys: readonly Key[]) => Promise<Result>;

/** Batches one request's reads. It caches nothing, so each mutation sees what the one before it changed. */
export function loader<Key, Value>(read: Read<Key, (key: Key) => Value>): Loader<Key, Value> {
  const byRequest = new WeakMap<Context, DataLoader<Key, Value>>();
  return (context, key) => {
    const batch =
      byRequest.get(context) ??
      new DataLoader<Key, Value>(async (keys) => keys.map(await read(context, [...new Set(keys)])), {
        cache: false,
      });
    byRequest.set(context, batch);
    return batch.load(key);
  };
}

export function byId<Row extends { id: string }>(read: Read<string, Row[]>): Loader<string, Row | null> {
  return loader(async (context, ids) => {
    const rows = new Map((await read(context, ids)).map((row) => [row.id, row]));
    return (id) => rows.get(id) ?? null;
  });
}

export function byParent<Row>(
  read: Read<string, Row[]>,
  parentOf: (row: Row) => string,
): Loader<string, Row[]> {
  return loader(async (context, ids) => {
    const groups = new Map(ids.map((id): [string, Row[]] => [id, []]));
    for (const row of await read(context, ids)) groups.get(parentOf(row))?.push(row);
    return (id) => groups.get(id) ?? [];
  });
}
