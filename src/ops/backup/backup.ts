import { isDeepStrictEqual } from 'node:util';
import { migrations as known } from '../../../migrations/index.js';
import type { Cipher, SealedColumn } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import { codeOf, StartupError } from '../../platform/errors.js';
import { VERSION } from '../../platform/version.js';
import { checkSecretKey } from '../key-check.js';
import {
  liftTimeLimits,
  readSequences,
  readTables,
  type Sql,
  type Table,
  tableNames,
  withPortableText,
} from './catalogue.js';
import { type Batch, writeBackup } from './file.js';
import { keyPrintOf } from './key-print.js';

const BATCH_BYTES = 8 * 1024 * 1024;
const BATCH_ROWS = 5000;
const ATTEMPTS = 5;
const UNDEFINED_TABLE = '42P01';
/** No release refuses this one as newer than itself. */
const UNKNOWN_RELEASE = '0.0.0';

export interface BackupSummary {
  tables: number;
  rows: number;
  /** False if the stored secrets were saved under another key than the one given. */
  keyKnown: boolean;
}

/** Writes one snapshot of the database as it is, without migrating it. Gateways may go on writing meanwhile. */
export async function backUp(
  database: Database,
  cipher: Cipher,
  secrets: SealedColumn[],
  file: string,
): Promise<BackupSummary> {
  const outside: Sql = (text, values) => database.query(text, values);
  if (!(await tableNames(outside)).some((name) => name.endsWith('."turno_migrations"'))) {
    throw new StartupError(
      'Turno has never run on this database, so there is nothing to back up. Check DATABASE_URL or TURNO_DATA_DIR.',
    );
  }
  const keyKnown = await opensSecrets(database, cipher, secrets);

  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const names = await tableNames(outside);
    const rows = await database.transaction(async (em) => {
      const sql: Sql = (text, values) => database.query(text, values, em);
      if (!(await takeSnapshot(sql, names))) return null;
      return writeSnapshot(sql, file, keyKnown ? keyPrintOf(cipher) : null);
    });
    if (rows !== null) return { tables: names.length, rows, keyKnown };
  }
  throw new StartupError('Tables kept being made or dropped as the backup began. Try again in a moment.');
}

async function opensSecrets(database: Database, cipher: Cipher, secrets: SealedColumn[]): Promise<boolean> {
  try {
    await checkSecretKey(database, cipher, secrets);
    return true;
  } catch (error) {
    if (error instanceof StartupError) return false;
    throw error;
  }
}

/**
 * A table that is rewritten after a snapshot was taken looks empty to it. So the locks come first, and the
 * snapshot, which the first query takes, after them. False if the tables are no longer the ones in `names`.
 */
async function takeSnapshot(sql: Sql, names: string[]): Promise<boolean> {
  await sql('set transaction isolation level repeatable read, read only');
  await liftTimeLimits(sql);
  try {
    await sql(`lock table ${names.join(', ')} in access share mode`);
  } catch (error) {
    if (codeOf(error) === UNDEFINED_TABLE) return false;
    throw error;
  }
  return isDeepStrictEqual(await tableNames(sql), names);
}

/** Gives the number of rows. */
async function writeSnapshot(sql: Sql, file: string, keyPrint: string | null): Promise<number> {
  const createdAt = new Date().toISOString();
  const applied = await sql<{ name: string }>('select name from turno_migrations order by id');
  const migrations = applied.map(({ name }) => name);
  // The database of an older release is not stamped with this one, so that the older one can restore it.
  const release = known.every(({ name }) => migrations.includes(name)) ? VERSION : UNKNOWN_RELEASE;

  return withPortableText(sql, async () => {
    const tables = await readTables(sql);
    const sequences = await readSequences(sql);
    let count = 0;
    async function* batches(): AsyncGenerator<Batch> {
      for (const table of tables) {
        for await (const rows of rowsOf(sql, table)) {
          count += rows.length;
          yield { table: table.name, rows };
        }
      }
    }
    const header = { release, createdAt, keyPrint, migrations, tables, sequences };
    await writeBackup(file, header, batches());
    return count;
  });
}

async function* rowsOf(sql: Sql, { name: table, columns }: Table): AsyncGenerator<string[]> {
  // A computed column, such as the search terms of a record, is made anew by the restore.
  const row = `row(${columns.map(({ name, computed }) => (computed ? 'null' : `t.${name}`)).join(', ')})`;
  // A cursor counts rows and not bytes, and a row may be a whole document. So the widest sets the pace.
  const [widest] = await sql<{ bytes: number | null }>(
    `select max(octet_length(${row}::text)) as bytes from only ${table} t`,
  );
  if (!widest?.bytes) return;
  const count = Math.min(BATCH_ROWS, Math.ceil(BATCH_BYTES / widest.bytes));

  await sql(`declare backup no scroll cursor for select ${row}::text as text from only ${table} t`);
  for (;;) {
    const rows = await sql<{ text: string }>(`fetch ${count} from backup`);
    if (rows.length === 0) break;
    yield rows.map(({ text }) => text);
  }
  await sql('close backup');
}
