import { existsSync } from 'node:fs';
import { backUp } from '../../ops/backup/backup.js';
import { checkBackup, restore } from '../../ops/backup/restore.js';
import { Cipher } from '../../platform/cipher.js';
import { Database } from '../../platform/database.js';
import { StartupError } from '../../platform/errors.js';
import type { DatabaseServer } from '../../platform/postgres-server.js';
import type { Config } from '../config.js';
import { openDatabaseServer } from '../database-server.js';
import { SECRETS, TABLES } from '../tables.js';
import { fail, maintain } from './settings.js';

export function backupCommand(file: string): Promise<void> {
  return maintain('The backup', async (config) => {
    if (existsSync(file))
      throw new StartupError(`${file} exists already. Choose another name, or delete it.`);
    const server = await openDatabaseServer(config, 'reading', fail);
    const { rows, tables, keyKnown } = await withDatabase(server, (database) =>
      backUp(database, new Cipher(config.TURNO_SECRET_KEY), SECRETS, file),
    );
    console.log(`Wrote ${rows} rows of ${tables} tables to ${file}.`);
    if (keyKnown) console.log(`Its secrets are sealed. To restore it you need the same ${keyName(config)}.`);
    else
      console.warn('TURNO_SECRET_KEY does not open the stored secrets. Find the key that does, and keep it.');
  });
}

export function restoreCommand(file: string, flags: { newSecretKey?: boolean }): Promise<void> {
  return maintain('The restore', async (config) => {
    const cipher = flags.newSecretKey ? undefined : new Cipher(config.TURNO_SECRET_KEY);
    const backup = await checkBackup(file, TABLES.migrations, cipher);
    const server = await openDatabaseServer(config, 'alone', fail);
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

async function withDatabase<Result>(
  server: DatabaseServer,
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  try {
    // Without `stallMs`, since building an index or counting a large table takes as long as it takes.
    const { connection, settings } = server.address;
    const database = await Database.open({ connection, settings, poolSize: 1 }, TABLES);
    return await work(database).finally(() => database.close());
  } finally {
    await server.close();
  }
}
