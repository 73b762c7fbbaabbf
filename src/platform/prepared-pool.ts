import pg from 'pg';
import { isOutage } from './database-errors.js';

const SIZE = 5;

/**
 * Planning the turn path's statements costs about as much as running them, so each is planned once for a
 * connection. Such a plan outlives the table sizes that it was made for, and so must never scan a table.
 * Nor a bitmap, which visits the inbox's and the outbox's deleted rows again and again until they are vacuumed.
 */
export const PLANNING =
  'set plan_cache_mode = force_generic_plan; set enable_seqscan = off; set enable_bitmapscan = off; set jit = off';

/**
 * A pool for the statements that every turn runs, each prepared once. An admin's slow reports cannot take its
 * connections.
 */
export class PreparedPool {
  private readonly pool: pg.Pool;
  private readonly names = new Map<string, string>();
  /** For each connection that is set up, the generation that it was opened in. */
  private readonly opened = new WeakMap<pg.PoolClient, number>();
  private generation = 0;

  constructor(
    connection: pg.ClientConfig,
    private readonly settings: string | undefined,
    stallMs: number | undefined,
  ) {
    this.pool = new pg.Pool({ ...connection, max: SIZE, idleTimeoutMillis: 0, query_timeout: stallMs });
    // A connection that is cut is dropped by the pool, and the statement on it, if any, rejects.
    this.pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  }

  async query<Row extends object>(text: string, values: unknown[]): Promise<Row[]> {
    const name = this.names.get(text) ?? `turn_${this.names.size}`;
    this.names.set(text, name);
    const client = await this.pool.connect();
    if ((this.opened.get(client) ?? this.generation) < this.generation) {
      client.release(true);
      return this.query(text, values);
    }
    try {
      if (!this.opened.has(client)) {
        this.opened.set(client, this.generation);
        await client.query(`${PLANNING}; ${this.settings ?? ''}`);
      }
      const { rows } = await client.query<Row>({ name, text, values });
      client.release();
      return rows;
    } catch (error) {
      client.release(isOutage(error));
      throw error;
    }
  }

  /** Replaces each connection before its next use. */
  reconnect(): void {
    this.generation += 1;
  }

  close(): Promise<void> {
    return this.pool.end();
  }
}
