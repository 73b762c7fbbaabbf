import { randomBytes } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { resealAll } from '../../ops/key-rotation.js';
import { Cipher } from '../../platform/cipher.js';
import { Database } from '../../platform/database.js';
import { StartupError } from '../../platform/errors.js';
import { missingMigrations } from '../../platform/migrate.js';
import type { Config } from '../config.js';
import { openDatabaseServer } from '../database-server.js';
import { SECRETS, TABLES } from '../tables.js';
import { upgradeDatabase } from '../upgrade.js';
import { fail, maintain } from './settings.js';

export function rotateKey({ skipUnreadable = false }: { skipUnreadable?: boolean }): Promise<void> {
  return maintain('The rotation', async (config) => {
    const given = process.env.TURNO_NEW_SECRET_KEY?.trim() ? process.env.TURNO_NEW_SECRET_KEY : null;
    const keyFile = process.env.TURNO_SECRET_KEY?.trim() ? null : join(config.TURNO_DATA_DIR, 'secret-key');
    if (given !== null && (given.trim().length < 32 || given === config.TURNO_SECRET_KEY)) {
      fail('TURNO_NEW_SECRET_KEY must have 32 or more characters, and differ from the present key.');
    }
    await rotate(config, keyFile, given, skipUnreadable);
  });
}

/**
 * A generated key is on disk before anything is sealed under it, and takes the old one's place only after the
 * commit. So wherever this is cut short both keys exist, and running it again finishes the job.
 */
async function rotate(
  config: Config,
  keyFile: string | null,
  given: string | null,
  skipUnreadable: boolean,
): Promise<void> {
  const { TURNO_SECRET_KEY } = config;
  const server = await openDatabaseServer(config, 'alone', fail);
  let database: Database | undefined;
  try {
    database = await Database.open(server.address, TABLES);
    // A newer release's database is refused before a key is staged.
    await missingMigrations(database, TABLES.migrations);
    const newKey = keyFile ? stageKey(`${keyFile}.next`, given) : given;
    if (!newKey)
      throw new StartupError('Set TURNO_NEW_SECRET_KEY to the new key. Make one with: openssl rand -hex 32');
    await upgradeDatabase(config, server, database, console.log);
    const ciphers = { from: new Cipher(TURNO_SECRET_KEY), to: new Cipher(newKey) };
    const { sealed, unreadable } = await resealAll(database, SECRETS, { ...ciphers, skipUnreadable });
    console.log(`${sealed} stored secrets are now under the new key.`);
    if (unreadable > 0) console.log(`${unreadable} could not be read, and must be entered again.`);

    if (keyFile) {
      // The embedded database does not sync its files, so a power cut could still undo the commit.
      writeDurably(`${keyFile}.previous`, TURNO_SECRET_KEY);
      renameSync(`${keyFile}.next`, keyFile);
      console.log(
        `The new key is in ${keyFile}. Delete ${keyFile}.previous once no backup needs the old one.`,
      );
    } else {
      console.log('Set TURNO_SECRET_KEY to the new key for every process, and start them.');
    }
  } finally {
    await database?.close();
    await server.close();
  }
}

function stageKey(file: string, given: string | null): string {
  if (!existsSync(file)) writeDurably(file, given ?? randomBytes(32).toString('hex'));
  const staged = readFileSync(file, 'utf8').trim();
  if (given === null || given.trim() === staged) return staged;
  throw new StartupError(
    `A rotation to the key in ${file} was cut short. Finish it first: unset TURNO_NEW_SECRET_KEY.`,
  );
}

function writeDurably(file: string, key: string): void {
  const draft = `${file}.draft`;
  rmSync(draft, { force: true });
  writeFileSync(draft, `${key}\n`, { mode: 0o600, flush: true });
  renameSync(draft, file);
  // Windows cannot open a folder to sync it.
  if (process.platform === 'win32') return;
  const folder = openSync(dirname(file), 'r');
  fsyncSync(folder);
  closeSync(folder);
}
