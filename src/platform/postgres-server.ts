import pg from 'pg';
import type { DatabaseAddress } from './database.js';
import { codeOf, messageOf, StartupError } from './errors.js';
import { briefCause, NO_TLS, postgresProblem } from './postgres-problems.js';
import { SESSION_SETTINGS } from './postgres-settings.js';
import { type Tls, tlsPlan } from './postgres-tls.js';

/** Advisory locks are keyed by two numbers. The first is Turno's own. */
const LOCK_SPACE = 0x7475726e;
const STARTING = 1;
const RUNNING = 2;
const ANSWER_MS = 10_000;

/** A database that is ready to be connected to, and that no other process is migrating. */
export interface DatabaseServer {
  address: DatabaseAddress;
  /** Throws if another process runs on the database. Absent where none can. */
  requireAlone?(): Promise<void>;
  /** Lets the next process migrate. */
  started(): Promise<void>;
  close(): Promise<void>;
}

/** The way of connecting that the server took. */
interface Route {
  connectionString: string;
  tls: Tls;
}

/** Checks the server, and returns once no other process is migrating its database. */
export async function reachPostgres(url: string, options: { alone: boolean }): Promise<DatabaseServer> {
  const { client: guard, route } = await openChecked(url, true);
  try {
    // It waits as long as another process migrates, and then idles for as long as this one runs.
    await guard.query('set statement_timeout = 0; set lock_timeout = 0; set idle_session_timeout = 0');
    await guard.query('select pg_advisory_lock($1, $2)', [LOCK_SPACE, STARTING]);
    await claimPlace(guard, options.alone);
  } catch (error) {
    await guard.end();
    throw refusal(error);
  }
  return {
    address: addressOf(route),
    requireAlone: () => requireAlone(guard),
    async started() {
      await guard.query('select pg_advisory_unlock($1, $2)', [LOCK_SPACE, STARTING]);
    },
    close: () => guard.end(),
  };
}

/**
 * Throws the `StartupError` that a start would, or gives the address. It takes none of the locks by which gateways
 * keep each other out. With `writes: false` a read-only database will do, but no standby: it cannot read unlogged tables.
 */
export async function checkPostgres(url: string, { writes = true } = {}): Promise<DatabaseAddress> {
  const { client, route } = await openChecked(url, writes);
  await client.end();
  return addressOf(route);
}

function addressOf(route: Route): DatabaseAddress {
  return {
    connection: configOf(route, 'turno'),
    // A row that a paused process holds must not stall the batch that it shares with other conversations.
    settings: `${SESSION_SETTINGS}; set lock_timeout = '2s'; set idle_in_transaction_session_timeout = '15s'`,
    poolSize: 10,
    stallMs: 15_000,
  };
}

function configOf({ connectionString, tls }: Route, name: string): pg.ClientConfig {
  return {
    connectionString,
    connectionTimeoutMillis: ANSWER_MS,
    keepAlive: true,
    application_name: name,
    // The driver hides the key in the object that it is given, and the next pool to copy that would lose it.
    get ssl() {
      return tls && { ...tls };
    },
  };
}

function refusal(error: unknown): StartupError {
  if (error instanceof StartupError) return error;
  return new StartupError(
    postgresProblem(error) ??
      `Cannot use PostgreSQL: ${briefCause(error)}; check the server and DATABASE_URL.`,
  );
}

async function openChecked(url: string, writes: boolean): Promise<{ client: pg.Client; route: Route }> {
  let client: pg.Client | undefined;
  try {
    const opened = await negotiate(url);
    client = opened.client;
    await checkServer(client, writes);
    await checkPooler(client, opened.route);
    return opened;
  } catch (error) {
    await client?.end();
    throw refusal(error);
  }
}

/** Finds out whether to use TLS. Every later connection goes the same way. */
async function negotiate(url: string): Promise<{ client: pg.Client; route: Route }> {
  const { connectionString, first, second } = tlsPlan(url);
  const open = async (tls: Tls): Promise<{ client: pg.Client; route: Route }> => {
    const route = { connectionString, tls };
    return { client: await connect(route), route };
  };
  try {
    return await open(first);
  } catch (error) {
    const mayBeTls =
      NO_TLS.test(messageOf(error)) ||
      /^(28000|08P01|XX000|ERR_SSL|EPROTO|ECONNRESET)/.test(codeOf(error) ?? '');
    if (second === undefined || !mayBeTls) throw error;
    return open(second).catch((later: unknown) => {
      throw NO_TLS.test(messageOf(later)) ? error : later;
    });
  }
}

async function connect(route: Route): Promise<pg.Client> {
  const client = new pg.Client(configOf(route, 'turno-guard'));
  // A cut connection only ends the guard against a second start. The fence still protects the data.
  client.on('error', () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    await client.end();
    throw error;
  }
}

/** A pooler with no free connection lets a client in, and then leaves its first statement waiting. */
async function ask<Row extends object>(client: pg.Client, text: string): Promise<Row[]> {
  const query: pg.QueryConfig & { query_timeout: number } = { text, query_timeout: ANSWER_MS };
  return (await client.query<Row>(query)).rows;
}

async function checkServer(client: pg.Client, writes: boolean): Promise<void> {
  const rows = await ask<{ version: number; encoding: string; readOnly: boolean; standby: boolean }>(
    client,
    `select current_setting('server_version_num')::int as version, current_setting('server_encoding') as encoding,
      current_setting('transaction_read_only')::boolean as "readOnly", pg_is_in_recovery() as standby`,
  );
  if (rows.some(({ version }) => version < 150_000)) {
    throw new StartupError('Turno needs PostgreSQL 15 or later. Point DATABASE_URL at a newer server.');
  }
  if (rows.some(({ encoding }) => encoding !== 'UTF8')) {
    throw new StartupError(
      'The database in DATABASE_URL is not in UTF-8. Create one with: createdb --encoding=UTF8 --template=template0 turno',
    );
  }
  if (rows.some(({ readOnly, standby }) => (writes ? readOnly : standby)))
    throw Object.assign(new Error('read-only'), { code: '25006' });
}

/**
 * Locks, settings and prepared statements need a connection to keep its server process. Behind a pooler in
 * transaction mode, two clients that take turns either share a process or change theirs.
 */
async function checkPooler(client: pg.Client, route: Route): Promise<void> {
  const processOf = async (one: pg.Client): Promise<number | undefined> =>
    (await ask<{ pid: number }>(one, 'select pg_backend_pid() as pid'))[0]?.pid;
  const own = await processOf(client);
  // The server tells each client its process, and a pooler makes that number up.
  if ('processID' in client && client.processID === own) return;

  const other = await connect(route);
  try {
    for (let round = 0; round < 5; round++) {
      if ((await processOf(other)) === own || (await processOf(client)) !== own) {
        throw new StartupError(
          "Cannot use PostgreSQL: its pooler is in transaction or statement mode; set pool_mode = session, or put the server's own port in DATABASE_URL.",
        );
      }
    }
  } finally {
    await other.end();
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

/** Processes of this release wait for `STARTING` before they take `RUNNING`, so another that holds it is older. */
async function requireAlone(client: pg.Client): Promise<void> {
  try {
    await client.query('select pg_advisory_xact_lock($1, $2)', [LOCK_SPACE, RUNNING]);
  } catch (error) {
    if (codeOf(error) !== '55P03') throw error;
    throw new StartupError(
      'An older release of Turno still runs on this database, and would fail on the new tables, so nothing was upgraded. Stop every older process, and start this one again.',
    );
  }
}
