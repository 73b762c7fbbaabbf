import { callbackify } from 'node:util';
import { Migrator } from '@mikro-orm/migrations';
import type { EntityManager, EntitySchema, MigrationObject } from '@mikro-orm/postgresql';
import { MikroORM } from '@mikro-orm/postgresql';
import type { Client, ClientConfig, QueryConfig } from 'pg';
import { isOutage } from './database-errors.js';
import { PreparedPool } from './prepared-pool.js';
import { watchForStall } from './stall-watch.js';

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

/** Knex drops a connection that has this mark, and does not hand it out again. */
type PooledClient = Client & { __knex__disposed?: unknown };

/**
 * The embedded database has a single connection. So code inside `transaction` must use the entity manager
 * that it is given, and never `em()` or a `query` without it: either would wait for ever.
 */
export class Database {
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
      if (settings) await client.query(settings);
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
    return new Database(orm, stallMs, preparedPool);
  }

  em(): EntityManager {
    return this.orm.em.fork();
  }

  transaction<Result>(work: (em: EntityManager) => Promise<Result>): Promise<Result> {
    return this.em().transactional(work);
  }

  /**
   * Runs hand-written SQL on a connection of the ORM's pool. The ORM's own `execute` writes the values into
   * the text of the statement, which costs more than the statement does for a batch.
   */
  async query<Row extends object>(text: string, values: unknown[] = [], em?: EntityManager): Promise<Row[]> {
    const transaction = em?.getTransactionContext();
    const { client: pool } = transaction ?? this.orm.em.getKnex();
    const client: PooledClient = await pool.acquireConnection();
    const query: QueryConfig & { query_timeout?: number } = { text, values, query_timeout: this.stallMs };
    try {
      // A tool that was given up on may still be running, while its connection serves someone else.
      if (transaction?.isCompleted()) throw new Error('The transaction has ended');
      return (await client.query<Row>(query)).rows;
    } catch (error) {
      if (isOutage(error)) client.__knex__disposed = error;
      throw error;
    } finally {
      await pool.releaseConnection(client);
    }
  }

  /** For the few fixed statements that every turn runs. */
  prepared<Row extends object>(text: string, values: unknown[]): Promise<Row[]> {
    return (this.preparedPool ?? this).query<Row>(text, values);
  }

  answers(): Promise<boolean> {
    return this.query('select').then(
      () => true,
      () => false,
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.orm.close(true), this.preparedPool?.close()]);
  }
}
