import { randomUUID } from 'node:crypto';
import type { PGlite } from '@electric-sql/pglite';
import { type Attempt, type HandlerAccess, invoke } from '../handlers/invoke.js';
import { HandlerPool } from '../handlers/pool.js';
import type { Task } from '../handlers/protocol.js';
import type { Definition, Handler } from '../manifest.js';
import { Scrubber } from '../scrubber.js';
import { type Settings, secretsIn } from '../settings.js';
import { runTableRequest } from '../storage/table-access.js';
import { applyMigrations, DATA_SCHEMA, type Sql, tablePrefix } from '../storage/tables.js';

/** How long a tool may take in an integration's tests. */
export const GUARD_MS = 5000;

/** How one run of a handler went in a test. */
export interface Trial extends Attempt {
  /** The handler gave or logged a secret, which was taken out. */
  leaked: boolean;
}

/** Runs handlers as the gateway does, with tables in memory and no network but the `fetch` that it is given. */
export class TestRunner {
  private readonly pool = new HandlerPool();
  private readonly tenantId = randomUUID();
  private readonly contactId = randomUUID();
  private readonly prefix: string;
  private database: PGlite | undefined;
  private readonly sql: Sql = {
    query: async <Row>(text: string, values?: unknown[]): Promise<Row[]> => {
      if (!this.database) throw new Error('This integration has no tables');
      return (await this.database.query<Row>(text, values)).rows;
    },
  };

  constructor(
    private readonly definition: Definition,
    private readonly config: Settings,
  ) {
    this.prefix = tablePrefix({ tenantId: this.tenantId, slug: definition.slug });
  }

  async migrate(): Promise<void> {
    if (this.definition.migrations.length === 0) return;
    const { PGlite } = await import('@electric-sql/pglite');
    this.database = await PGlite.create();
    await this.database.exec(`create schema ${DATA_SCHEMA}; begin`);
    await applyMigrations(this.sql, this.prefix, this.definition.migrations, {});
    await this.database.exec('commit');
  }

  load(handler: Handler): Promise<Trial> {
    return this.attempt(handler, undefined, () => Promise.reject(new Error('There is no network')));
  }

  call(handler: Handler, input: unknown, fetch: HandlerAccess['fetch']): Promise<Trial> {
    const { config, tenantId, contactId } = this;
    return this.attempt(
      handler,
      { config, input, tenantId, contactId, staff: false, idempotencyKey: randomUUID() },
      fetch,
    );
  }

  async close(): Promise<void> {
    this.pool.close();
    await this.database?.close();
  }

  private async attempt(
    { file, timeoutMs }: Handler,
    call: Task['call'],
    fetch: HandlerAccess['fetch'],
  ): Promise<Trial> {
    const scrubber = new Scrubber(secretsIn(this.config, this.definition.secretFields));
    const attempt = await invoke(
      this.pool,
      { file, call, timeoutMs: Math.min(timeoutMs, GUARD_MS) },
      {
        key: this.prefix,
        fetch,
        table: (request) => runTableRequest(this.sql, this.prefix, request),
        scrubber,
        signal: new AbortController().signal,
      },
    );
    return { ...attempt, leaked: scrubber.found };
  }
}
