import pg from 'pg';
import type { DatabaseAddress } from './database.js';
import { codeOf, messageOf, StartupError } from './errors.js';

/** Advisory locks are keyed by two numbers. The first is Turno's own. */
const LOCK_SPACE = 0x7475726e;
const STARTING = 1;
const RUNNING = 2;

export interface DatabaseServer {
  address: DatabaseAddress;
  /** Lets the next process migrate. */
  started(): Promise<void>;
  close(): Promise<void>;
}

/** Checks the server, and returns once no other process is migrating its database. */
export async function reachPostgres(url: string, options: { alone: boolean }): Promise<DatabaseServer> {
  const connection = { connectionString: url, connectionTimeoutMillis: 10_000, keepAlive: true };
  const guard = new pg.Client({ ...connection, application_name: 'turno-guard' });
  // A cut connection only ends the guard against a second start. The fence still protects the data.
  guard.on('error', () => {});
  try {
    await guard.connect();
    await checkServer(guard);
    await guard.query('select pg_advisory_lock($1, $2)', [LOCK_SPACE, STARTING]);
    await claimPlace(guard, options.alone);
  } catch (error) {
    await guard.end();
    if (error instanceof StartupError) throw error;
    const remedy = codeOf(error) === '3D000' ? 'Create that database' : 'Start PostgreSQL';
    throw new StartupError(`Cannot use PostgreSQL: ${messageOf(error)}. ${remedy}, or correct DATABASE_URL.`);
  }
  return {
    address: {
      connection: { ...connection, application_name: 'turno' },
      // A row that a paused process holds must not stall the batch that it shares with other conversations.
      settings: "set lock_timeout = '2s'; set idle_in_transaction_session_timeout = '15s'",
      poolSize: 10,
      stallMs: 15_000,
    },
    async started() {
      await guard.query('select pg_advisory_unlock($1, $2)', [LOCK_SPACE, STARTING]);
    },
    close: () => guard.end(),
  };
}

async function checkServer(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ version: number; encoding: string }>(
    `select current_setting('server_version_num')::int as version, current_setting('server_encoding') as encoding`,
  );
  if (rows.some(({ version }) => version < 150_000)) {
    throw new StartupError('Turno needs PostgreSQL 15 or later. Point DATABASE_URL at a newer server.');
  }
  if (rows.some(({ encoding }) => encoding !== 'UTF8')) {
    throw new StartupError(
      'The database in DATABASE_URL is not in UTF-8. Create one with: createdb --encoding=UTF8 --template=template0 turno',
    );
  }
}

/** Without Redis a process keeps its locks to itself, so it must not share the database. */
async function claimPlace(client: pg.Client, alone: boolean): Promise<void> {
  // The short wait lets the server notice that the process before this one was killed.
  await client.query(`set lock_timeout = '2s'`);
  try {
    const lock = alone ? 'select pg_advisory_lock($1, $2)' : 'select pg_advisory_lock_shared($1, $2)';
    await client.query(lock, [LOCK_SPACE, RUNNING]);
  } catch (error) {
    if (codeOf(error) !== '55P03') throw error;
    throw new StartupError(
      'Another Turno process uses this database. Give every process the same REDIS_URL, or stop the other one.',
    );
  }
}
