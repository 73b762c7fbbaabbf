import { useState } from 'react';
import type { Operation, Variables } from './client.js';
import { type Query, useQuery } from './use-query.js';

export interface Connection<Row> {
  nodes: Row[];
  /** Counting reads every row, so a list that grows with each message does not ask for it. */
  totalCount?: number;
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface Pages<Row> extends Query<{ page: Connection<Row> }> {
  number: number;
  previous?: () => void;
  next?: () => void;
}

/** The operation takes `$after`, and calls its connection `page`. Other variables go back to the first page. */
export function usePages<Row>(
  operation: Operation<{ page: Connection<Row> }>,
  variables: Variables = {},
  every?: number,
): Pages<Row> {
  const key = JSON.stringify(variables);
  const [trail, setTrail] = useState<{ key: string; cursors: (string | null)[] }>();
  const cursors = trail?.key === key ? trail.cursors : [];
  const query = useQuery(operation, { ...variables, after: cursors.at(-1) }, { every });
  const info = query.data?.page.pageInfo;
  return {
    ...query,
    number: cursors.length + 1,
    previous: cursors.length > 0 ? () => setTrail({ key, cursors: cursors.slice(0, -1) }) : undefined,
    next: info?.hasNextPage ? () => setTrail({ key, cursors: [...cursors, info.endCursor] }) : undefined,
  };
}
