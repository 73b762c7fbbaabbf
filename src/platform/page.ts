import type { EntityManager, EntityName, FilterQuery, QueryOrderMap } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { parseInput, says } from './input.js';

export const DEFAULT_PAGE_SIZE = 20;
export const MAX_PAGE_SIZE = 100;

export interface PageRequest {
  first?: number | null;
  after?: string | null;
}

export interface Page<Row> {
  edges: { cursor: string; node: Row }[];
  hasNextPage: boolean;
  hasPreviousPage: boolean;
  /** Counting costs more than a page does, so it is done only when asked for. */
  count(): Promise<number>;
}

const position = z.tuple([z.iso.datetime().refine((time) => time >= '1970'), z.uuid()]);

const pageRequest = z.object({
  first: z.int().min(0).max(MAX_PAGE_SIZE).nullish(),
  after: z
    .string()
    .transform((cursor) => position.safeParse(Buffer.from(cursor, 'base64url').toString().split(' ')).data)
    .refine((found) => found !== undefined, says('bad_cursor', 'is not a cursor that this list gave out'))
    .nullish(),
});

/** One page, newest first. A cursor is a position, so rows that come or go meanwhile shift nothing. */
export async function findPage<Row extends { id: string; createdAt: Date }>(
  em: EntityManager,
  entity: EntityName<Row>,
  where: FilterQuery<NoInfer<Row>>,
  request: PageRequest,
): Promise<Page<Row>> {
  const { size, after } = readPageRequest(request);
  const older = after && {
    createdAt: { $lte: new Date(after[0]) },
    $or: [{ createdAt: { $lt: new Date(after[0]) } }, { id: { $lt: after[1] } }],
  };
  // The ORM cannot see that every `Row` has the two columns that these casts name.
  const filter = (older ? { $and: [where, older] } : where) as FilterQuery<Row>;
  const orderBy = { createdAt: 'desc', id: 'desc' } as QueryOrderMap<Row>;
  const rows: Row[] = await em.find(entity, filter, { orderBy, limit: size + 1 });
  return pageOf(
    rows,
    { size, after },
    { timeOf: (row) => row.createdAt, count: () => em.count(entity, where) },
  );
}

/** A page's size, and the time and id that it goes on from. */
interface PagePlace {
  size: number;
  after: [string, string] | null | undefined;
}

export function readPageRequest(request: PageRequest): PagePlace {
  const { first, after } = parseInput(pageRequest, { first: request.first, after: request.after });
  return { size: first ?? DEFAULT_PAGE_SIZE, after };
}

/** The page of rows that were read in the order of `timeOf`, with one more than fits if more follow. */
export function pageOf<Row extends { id: string }>(
  rows: Row[],
  { size, after }: PagePlace,
  { timeOf, count }: { timeOf(row: Row): Date; count(): Promise<number> },
): Page<Row> {
  return {
    edges: rows.slice(0, size).map((node) => ({
      node,
      cursor: Buffer.from(`${timeOf(node).toISOString()} ${node.id}`).toString('base64url'),
    })),
    hasNextPage: rows.length > size,
    hasPreviousPage: Boolean(after),
    count,
  };
}

/** What to pass as `after` for the next page, or null on the last. */
export function nextCursor({ hasNextPage, edges }: Page<unknown>): string | null {
  return (hasNextPage && edges.at(-1)?.cursor) || null;
}
