import * as tanstack from '@tanstack/react-query';
import { print } from 'graphql';
import { useState } from 'react';
import { LOGIN } from '../state/login.js';
import { request } from './client.js';
import type { Operation } from './graphql.js';

// A request is sent once, offline too, so that its error shows at once. A result is dropped when it leaves
// the screen (`gcTime`), so that a form never starts from an old one.
const DEFAULTS = { retry: false, networkMode: 'always', gcTime: 0 } as const;
const CLIENT = new tanstack.QueryClient({
  defaultOptions: { queries: { ...DEFAULTS, refetchOnWindowFocus: false }, mutations: DEFAULTS },
});
// With the default timer, a second click could come before the first has disabled its button.
tanstack.notifyManager.setScheduler(queueMicrotask);

export type Query<Data> = { data: Data | undefined; error: Error | null; refetch(): void };

interface QueryOptions {
  pollMs?: number;
  /** Shows the last result until new variables have theirs. */
  keepPrevious?: boolean;
}

/** Runs a query, unless `variables` is null. */
export function useQuery<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables> | null,
  options?: QueryOptions,
): Query<Data> {
  const login = LOGIN.get();
  return useRead(
    [login, print(operation), variables],
    variables ? (signal) => request(operation, variables, { login, signal }) : null,
    options,
  );
}

/** Runs `read` whenever `queryKey` changes, unless it is null. */
export function useRead<Data>(
  queryKey: unknown[],
  read: ((signal: AbortSignal) => Promise<Data>) | null,
  { pollMs, keepPrevious }: QueryOptions = {},
): Query<Data> {
  const { data, error, refetch, errorUpdateCount } = tanstack.useQuery<Data>(
    {
      queryKey,
      queryFn: read ? ({ signal }) => read(signal) : tanstack.skipToken,
      refetchInterval: pollMs,
      placeholderData: keepPrevious && read ? tanstack.keepPreviousData : undefined,
    },
    CLIENT,
  );
  // TanStack Query clears the error while it asks again for a first result, so it would blink at each poll.
  const [lastError, setLastError] = useState(error);
  if (error && error !== lastError) setLastError(error);
  return {
    data,
    error: !data && errorUpdateCount > 0 ? (error ?? lastError) : error,
    refetch: () => refetch(),
  };
}

/** `totalCount` reads every row, so a list that grows with each message does not ask for it. */
interface PageOf<Row> {
  page: { nodes: Row[]; totalCount?: number; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
}
export type Pages<Row> = Query<PageOf<Row>> & { number: number; previous?(): void; next?(): void };

/** One page of a query that takes `$after` and aliases its connection `page`. New variables return to page 1. */
export function usePagedQuery<Row, Variables extends { after?: string | null }>(
  operation: Operation<PageOf<Row>, Variables>,
  variables: NoInfer<Variables>,
  options?: { pollMs: number },
): Pages<Row> {
  const key = JSON.stringify(variables);
  const [visited, setVisited] = useState<{ key: string; cursors: (string | null)[] }>();
  const cursors = visited?.key === key ? visited.cursors : [];
  const query = useQuery(operation, { ...variables, after: cursors.at(-1) }, options);
  const info = query.data?.page.pageInfo;
  return {
    ...query,
    number: cursors.length + 1,
    previous: cursors.length > 0 ? () => setVisited({ key, cursors: cursors.slice(0, -1) }) : undefined,
    next: info?.hasNextPage ? () => setVisited({ key, cursors: [...cursors, info.endCursor] }) : undefined,
  };
}

/**
 * Every row of a query that takes `$after` and aliases its connection `page`, read page by page. It is for the
 * choices of a picker, such as agents; what grows with the customers is searched on the server instead.
 */
export function useAllPages<Row>(
  operation: Operation<PageOf<Row>, { after?: string | null }>,
  options?: QueryOptions,
): Query<Row[]> {
  const login = LOGIN.get();
  const readAll = async (signal: AbortSignal): Promise<Row[]> => {
    const rows: Row[] = [];
    let after: string | null = null;
    do {
      const { page }: PageOf<Row> = await request(operation, { after }, { login, signal });
      rows.push(...page.nodes);
      after = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
    } while (after);
    return rows;
  };
  return useRead([login, print(operation)], readAll, options);
}

/** Reads every query on screen again. It cancels first, since a read under way may predate the change. */
export function refetchAll(): void {
  void CLIENT.cancelQueries().then(() => CLIENT.invalidateQueries());
}

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Waits for `work`, for the reads that follow it (5 s at most), and a moment more. Buttons that are off meanwhile
 * keep a slow double click from hitting what took their place.
 */
export async function thenRest(work: Promise<unknown>): Promise<void> {
  await work;
  let looks = 0;
  do await pause(50);
  while (CLIENT.isFetching() > 0 && ++looks < 100);
  await pause(800);
}

/** Sends a mutation, and then reads every query on screen again. */
export async function mutate<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> {
  const data = await request(operation, variables);
  refetchAll();
  return data;
}

export type Action<Data = unknown> = tanstack.UseMutationResult<Data, Error, () => Data | Promise<Data>>;

/** A mutation that runs the function it is given, so that several buttons can share one spinner and one error. */
export function useAction<Data>(): Action<Data> {
  return tanstack.useMutation({ mutationFn: async (work) => work() }, CLIENT);
}
