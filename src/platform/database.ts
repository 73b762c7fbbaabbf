import { AsyncLocalStorage } from 'node:async_hooks';
import { availableParallelism } from 'node:os';
import { performance } from 'node:perf_hooks';
import { callbackify } from 'node:util';
import { Migrator } from '@mikro-orm/migrations';
import type { EntityManager, EntitySchema, MigrationObject } from '@mikro-orm/postgresql';
import { MikroORM } from '@mikro-orm/postgresql';
import type { Client, ClientConfig, QueryConfig } from 'pg';
import { DatabaseBusy, isOutage, isTransient } from './database-errors.js';
import { PreparedPool } from './prepared-pool.js';
import { Shares } from './shares.js';
import { watchForStall } from './stall-watch.js';
import { Stopwatch } from './stopwatch.js';
import { forGateway } from './tenant-work.js';
import { pause } from './waiting.js';

const WAIT_FOR_CONNECTION_MS = 30_000;
/**
 * A share of the connections means little if one statement can take several processors. And PostgreSQL takes about as
 * long to compile a search as to run it.
 */
const PLAIN_PLANS = 'set max_parallel_workers_per_gather = 0; set jit = off';
const SLOW_STATEMENT_MS = 25;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;
/** Long enough to replace a cut connection, so that a stop repeats no reply or paid call for that. */
const RETRY_AFTER_STOP_MS = 3000;

/** How to connect to a database, and with how many connections. */
export interface DatabaseAddress {
  connection: ClientConfig;
  /** SQL that each new connection runs first. A pooler refuses most settings as start-up parameters. */
  settings?: string;
  poolSize: number;
  /** How long a connection may leave a statement unanswered before it is given up as stalled. */
  stallMs?: number;
}

export interface DatabaseSchema {
  entities: EntitySchema[];
  migrations: MigrationObject[];
}

/** The transaction that `together` has opened, or a savepoint of it. */
interface Joined {
  em: EntityManager;
  afterCommit: (() => Promise<void>)[];
}

/** Knex drops a connection that has this mark, and does not hand it out again. */
type PooledClient = Client & { __knex__disposed?: unknown };

/**
 * The pools, the ORM and hand-written SQL. The embedded database has a single connection, so code inside `transaction`
 * must use the entity manager that it is given: `em()`, or a `query` without it, would wait for ever.
 */
export class Database {
  /** Told of every statement that failed, whoever catches its error. */
  onError: (error: unknown) => void = () => {};
  private readonly closed = new AbortController();
  private readonly connections = new Set<PooledClient>();
  private readonly joined = new AsyncLocalStorage<Joined>();
  private joining = 0;

  private constructor(
    readonly orm: MikroORM,
    private readonly stallMs: number | undefined,
    private readonly preparedPool: PreparedPool | null,
  ) {}

  static async open(address: DatabaseAddress, schema: DatabaseSchema): Promise<Database> {
    const { connection, settings, poolSize, stallMs } = address;
    const preparedPool = poolSize > 1 ? new PreparedPool(connection, settings, stallMs) : null;
    const afterCreate = callbackify(async (client: Client): Promise<void> => {
      if (preparedPool && stallMs) await watchForStall(client, stallMs, preparedPool);
      await client.query(`${PLAIN_PLANS}; ${settings ?? ''}`);
    });
    const orm = MikroORM.initSync({
      entities: schema.entities,
      // The ORM insists on a name, but the driver goes by `connection` alone.
      dbName: 'postgres',
      ensureDatabase: false,
      driverOptions: { connection, acquireConnectionTimeout: 15_000, log: { warn() {} } },
      pool: { min: 1, max: poolSize, afterCreate },
      extensions: [Migrator],
      migrations: {
        migrationsList: schema.migrations,
        tableName: 'turno_migrations',
        snapshot: false,
        silent: true,
        disableForeignKeys: false,
      },
    });
    await orm.connect();
    const database = new Database(orm, stallMs, preparedPool);
    database.shareConnections(poolSize);
    orm.em.getKnex().on('query-error', (error: unknown) => database.onError(error));
    return database;
  }

  em(): EntityManager {
    const em = this.orm.em.fork();
    const transaction = this.enclosing?.em.getTransactionContext();
    if (transaction) em.setTransactionContext(transaction);
    return em;
  }

  transaction<Result>(work: (em: EntityManager) => Promise<Result>): Promise<Result> {
    const { enclosing } = this;
    const em = this.em();
    // Not `em.transactional`, whose own `AsyncLocalStorage` would add to the cost of every promise of the process.
    return em.getConnection().transactional(
      async (transaction) => {
        em.setTransactionContext(transaction);
        // Knex goes on after a `begin` that failed, and the work would then fail with no sign of the outage.
        if (transaction.isCompleted()) await em.getTransactionContext()?.executionPromise;
        const result = await (enclosing ? this.joined.run({ ...enclosing, em }, work, em) : work(em));
        await em.flush();
        return result;
      },
      { ctx: em.getTransactionContext() },
    );
  }

  /**
   * A transaction that all code under `work` joins, so that many use cases commit as one. Their own transactions
   * become savepoints, and so must run one at a time.
   */
  async together<Result>(work: (em: EntityManager) => Promise<Result>): Promise<Result> {
    const afterCommit: Joined['afterCommit'] = [];
    this.joining++;
    const result = await this.transaction((em) => this.joined.run({ em, afterCommit }, work, em)).finally(
      () => {
        // While it is enabled it adds to the cost of every promise of the process.
        if (--this.joining === 0) this.joined.disable();
      },
    );
    for (const finish of afterCommit) await finish();
    return result;
  }

  /** Whether this code runs under `together`. What it reads may then be rolled back, and must reach no cache. */
  get isTogether(): boolean {
    return this.enclosing !== undefined;
  }

  /** For what must follow a use case's commit. Under `together` it waits for the real one. */
  async afterCommit(finish: () => Promise<void>): Promise<void> {
    if (this.enclosing) this.enclosing.afterCommit.push(finish);
    else await finish();
  }

  /**
   * Runs hand-written SQL on a connection of the ORM's pool. The ORM's own `execute` writes the values into
   * the text of the statement, which costs more than the statement does for a batch.
   */
  async query<Row extends object>(text: string, values: unknown[] = [], em?: EntityManager): Promise<Row[]> {
    const transaction = (em ?? this.enclosing?.em)?.getTransactionContext();
    const { client: pool } = transaction ?? this.orm.em.getKnex();
    const client: PooledClient = await pool.acquireConnection();
    const query: QueryConfig & { query_timeout?: number } = { text, values, query_timeout: this.stallMs };
    try {
      // A tool that was given up on may still be running, while its connection serves someone else.
      if (transaction?.isCompleted()) throw new Error('The transaction has ended');
      return (await client.query<Row>(query)).rows;
    } catch (error) {
      if (isOutage(error)) client.__knex__disposed = error;
      this.onError(error);
      throw error;
    } finally {
      await pool.releaseConnection(client);
    }
  }

  /** For the few fixed statements that every turn runs. Each serves many tenants, so it is in no tenant's share. */
  prepared<Row extends object>(text: string, values: unknown[]): Promise<Row[]> {
    if (!this.preparedPool) return forGateway(() => this.query<Row>(text, values));
    return this.preparedPool.query<Row>(text, values).catch((error: unknown) => {
      this.onError(error);
      throw error;
    });
  }

  /**
   * Repeats `work` with a growing pause until the database takes it, so that what was paid for or sent before it
   * need not be done again. It gives up only a few seconds after `stop` has fired. An outage stops `clock`, and a locked row does not.
   */
  async retry<Result>(
    work: () => Promise<Result>,
    { stop = this.closed.signal, clock }: { stop?: AbortSignal; clock?: Stopwatch } = {},
  ): Promise<Result> {
    let stopping: Stopwatch | undefined;
    for (let waitMs = FIRST_RETRY_MS; ; waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS)) {
      try {
        return await work();
      } catch (error) {
        if (stop.aborted) stopping ??= new Stopwatch();
        if (!isTransient(error) || (stopping?.elapsedMs ?? 0) > RETRY_AFTER_STOP_MS) throw error;
        const wait = pause(waitMs);
        await (clock && isOutage(error) ? clock.stoppedDuring(wait) : wait);
      }
    }
  }

  /** Replaces each connection before its next use. One that was opened while the server was read-only stays so. */
  reconnect(): void {
    if (!this.preparedPool) return;
    this.preparedPool.reconnect();
    for (const client of this.connections) client.__knex__disposed = 'Replaced after an outage';
  }

  async close(): Promise<void> {
    this.closed.abort();
    await Promise.all([this.orm.close(true), this.preparedPool?.close()]);
  }

  /** A timer that was set under `together` may outlive its transaction. */
  private get enclosing(): Joined | undefined {
    const joined = this.joined.getStore();
    return joined?.em.getTransactionContext()?.isCompleted() === false ? joined : undefined;
  }

  /** Knex hands connections out in the order asked, so tenants queue here first. Every use of the pool passes this way. */
  private shareConnections(poolSize: number): void {
    const { client: pool } = this.orm.em.getKnex();
    const [acquire, release] = [pool.acquireConnection.bind(pool), pool.releaseConnection.bind(pool)];
    // The database's processors are not known, so this machine's stand in for them.
    const shares = new Shares(poolSize, { mostForSlow: Math.ceil(availableParallelism() / 2) });
    const places = new Map<PooledClient, () => void>();

    pool.acquireConnection = async (): Promise<PooledClient> => {
      const place = await shares.take({ ms: WAIT_FOR_CONNECTION_MS });
      if (!place) throw new DatabaseBusy('No database connection became free');
      try {
        const client: PooledClient = await acquire();
        if (!this.connections.has(client))
          this.connections.add(client.once('end', () => this.connections.delete(client)));
        const slowest = timeStatements(client);
        places.set(client, () => place({ slow: slowest() > SLOW_STATEMENT_MS }));
        return client;
      } catch (error) {
        place();
        this.onError(error);
        throw error;
      }
    };
    pool.releaseConnection = (client: PooledClient): Promise<void> => {
      const released = release(client);
      places.get(client)?.();
      places.delete(client);
      return released;
    };
  }
}

/**
 * Returns what ends the timing, and gives the longest wait for one statement. Only time in which this process had
 * nothing to do counts, or on a busy gateway every statement would seem slow.
 */
function timeStatements({ connection }: Client): () => number {
  let [since, longest] = [performance.nodeTiming.idleTime, 0];
  const answered = (): void => {
    const now = performance.nodeTiming.idleTime;
    [since, longest] = [now, Math.max(longest, now - since)];
  };
  connection.on('readyForQuery', answered);
  return () => {
    connection.off('readyForQuery', answered);
    return longest;
  };
}
