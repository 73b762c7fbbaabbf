import type { Client } from '../../support/client.js';
import type { World } from '../../support/gateway.js';

export const ROLES = ['run', 'operator', 'admin', 'root'] as const;
export type Role = (typeof ROLES)[number];

/** `params` fill the route's path, in which `{slug}` is the tenant. `query` is the query string's values. */
export interface RestCall {
  params?: Record<string, string | number>;
  query?: Record<string, string>;
  body?: unknown;
  headers?: Record<string, string>;
}

export interface Row<Fixtures> {
  /** The weakest role that may make the call. The call must succeed with it. */
  role: Role;
  /** A GraphQL operation, or a REST call. */
  call(fixtures: Fixtures): string | RestCall;
  /**
   * Set for a call that names nothing of the tenant's, such as a list or a creation. With another tenant's key it
   * then succeeds, with a different answer. Any other call must be `not_found` for that key.
   */
  namesNothing?: true;
}

/** The default export of each file in `cases/`. */
export interface Cases<Fixtures> {
  /** Fills a new tenant, for each row anew. */
  fixtures(admin: Client, world: World): Promise<Fixtures>;
  /** By `Query.agent`, `GET /v1/agents/{id}`, or `Agent.config` for a field that needs more than its parent. */
  rows: Record<string, Row<Fixtures>>;
  /**
   * Nested fields that a weak key may read, as `{ operator: { Agent: 'id slug' } }`. Every field that a run or
   * operator key can reach is either here or has a row. Several files may name one type.
   */
  open?: Partial<Record<'run' | 'operator', Record<string, string>>>;
}

export const cases = <Fixtures>(file: Cases<Fixtures>) => file;
