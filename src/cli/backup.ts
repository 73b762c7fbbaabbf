import { existsSync } from 'node:fs';
import { backUp } from '../backup/backup.js';
import { checkBackup, restore } from '../backup/restore.js';
import { type Config, loadConfig } from '../config.js';
import { Cipher } from '../platform/cipher.js';
import { Database } from '../platform/database.js';
import { startEmbedded } from '../platform/embedded/start.js';
import { messageOf, StartupError } from '../platform/errors.js';
import { type DatabaseServer, reachPostgres } from '../platform/postgres-server.js';
import { TABLES } from '../tables.js';

function fail(reason: string): never {
  console.error(`turno: ${reason}`);
  process.exit(1);
}

export function backupCommand(file: string): Promise<void> {
  return withSettings('The backup', async (config) => {
    if (existsSync(file))
      throw new StartupError(`${file} exists already. Choose another name, or delete it.`);
    const { DATABASE_URL, TURNO_DATA_DIR, TURNO_SECRET_KEY } = config;
    const server = DATABASE_URL ? unguarded(DATABASE_URL) : await startEmbedded(TURNO_DATA_DIR, fail);
    const { rows, tables, keyKnown } = await withDatabase(server, (database) =>
      backUp(database, new Cipher(TURNO_SECRET_KEY), file),
    );
    console.log(`Wrote ${rows} rows of ${tables} tables to ${file}.`);
    if (keyKnown) console.log(`Its secrets are sealed. To restore it you need the same ${keyName(config)}.`);
    else
      console.warn('TURNO_SECRET_KEY does not open the stored secrets. Find the key that does, and keep it.');
  });
}

export function restoreCommand(file: string, flags: { newSecretKey?: boolean }): Promise<void> {
  return withSettings('The restore', async (config) => {
    const { DATABASE_URL, TURNO_DATA_DIR, TURNO_SECRET_KEY } = config;
    const cipher = flags.newSecretKey ? undefined : new Cipher(TURNO_SECRET_KEY);
    const backup = await checkBackup(file, TABLES.migrations, cipher);
    const server = DATABASE_URL
      ? await reachPostgres(DATABASE_URL, { alone: true })
      : await startEmbedded(TURNO_DATA_DIR, fail);
    const { rows, upgrades } = await withDatabase(server, (database) =>
      restore(database, backup, TABLES.migrations),
    );
    console.log(`Restored ${rows} rows of ${backup.tables.length} tables, as of ${backup.createdAt}.`);
    if (upgrades.length > 0) console.log(`Brought them up to date with ${upgrades.join(', ')}.`);
    console.log(
      cipher && backup.keyPrint
        ? 'Start Turno with the same TURNO_SECRET_KEY.'
        : 'The secret key was not checked. Start Turno with the original TURNO_SECRET_KEY, or with --new-secret-key.',
    );
  });
}

function keyName(config: Config): string {
  return process.env.TURNO_SECRET_KEY?.trim()
    ? 'TURNO_SECRET_KEY'
    : `TURNO_SECRET_KEY, which is in the file secret-key of ${config.TURNO_DATA_DIR}`;
}

/** A backup only reads, so it takes none of the locks by which gateways keep each other out. */
function unguarded(url: string): DatabaseServer {
  const connection = { connectionString: url, connectionTimeoutMillis: 10_000, keepAlive: true };
  return {
    address: { connection: { ...connection, application_name: 'turno-backup' }, poolSize: 1 },
    started: async () => {},
    close: async () => {},
  };
}

async function withSettings(job: string, work: (config: Config) => Promise<void>): Promise<void> {
  try {
    if (existsSync('.env')) process.loadEnvFile();
    await work(loadConfig(process.env));
  } catch (error) {
    fail(error instanceof StartupError ? error.message : `${job} failed: ${messageOf(error)}.`);
  }
}

async function withDatabase<Result>(
  server: DatabaseServer,
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  try {
    // Without `stallMs`, since building an index or counting a large table takes as long as it takes.
    const database = await Database.open({ connection: server.address.connection, poolSize: 1 }, TABLES);
    return await work(database).finally(() => database.close());
  } finally {
    await server.close();
  }
}
