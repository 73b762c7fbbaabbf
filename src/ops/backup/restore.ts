import { isDeepStrictEqual } from 'node:util';
import { type Migration, MigrationRunner } from '@mikro-orm/migrations';
import type { EntityManager, MigrationObject } from '@mikro-orm/postgresql';
import semver from 'semver';
import type { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import { StartupError } from '../../platform/errors.js';
import { VERSION } from '../../platform/version.js';
import {
  liftTimeLimits,
  readTables,
  type Sql,
  type Table,
  tableNames,
  withPortableText,
} from './catalogue.js';
import { type Header, readBatches, verifyBackup } from './file.js';
import { keyPrintOf } from './key-print.js';

/** A backup file that has passed `checkBackup`. */
export interface Backup extends Header {
  file: string;
}

export interface RestoreSummary {
  rows: number;
  /** The migrations that the backup's release did not have. */
  upgrades: string[];
}

/** Refuses a file that is damaged, newer, or under another key, without a database. With no `cipher`, any key will do. */
export async function checkBackup(file: string, known: MigrationObject[], cipher?: Cipher): Promise<Backup> {
  const header = await verifyBackup(file);
  const unknown = header.migrations.find((applied) => !known.some(({ name }) => name === applied));
  if (unknown || semver.gt(header.release, VERSION)) {
    const sign = unknown ? `it has the migration "${unknown}"` : `${header.release}; this is ${VERSION}`;
    throw new StartupError(`${file} was made by a newer release of Turno (${sign}). Upgrade Turno.`);
  }
  if (cipher && header.keyPrint && header.keyPrint !== keyPrintOf(cipher)) {
    throw new StartupError(
      "TURNO_SECRET_KEY is not the key that this backup's secrets are sealed under. Set it to that key, which an embedded Turno keeps in the file secret-key of its data folder. If it is lost, restore with --new-secret-key and enter each token again.",
    );
  }
  return { ...header, file };
}

/**
 * Builds the tables as the backup's release had them, fills them, and runs the later migrations, all in one
 * transaction. The caller makes sure that it is alone.
 */
export function restore(
  database: Database,
  backup: Backup,
  known: MigrationObject[],
): Promise<RestoreSummary> {
  const earlier = known.filter(({ name }) => backup.migrations.includes(name));
  const later = known.filter((migration) => !earlier.includes(migration));

  return database.transaction(async (em) => {
    const sql: Sql = (text, values) => database.query(text, values, em);
    await liftTimeLimits(sql);
    const [existing] = await tableNames(sql);
    if (existing) {
      throw new StartupError(
        `The database is not empty: it has the table ${existing}. Restore into a new database or data folder, before Turno first starts on it.`,
      );
    }

    await useSchemaOf(sql, backup);
    for (const migration of earlier) await runMigration(em, migration);
    const rows = await withPortableText(sql, () => load(sql, backup));
    for (const migration of later) {
      await runMigration(em, migration);
      await sql('insert into turno_migrations (name) values ($1)', [migration.name]);
    }
    // Without statistics the first turns would be planned as if every table were empty.
    await sql(`analyze ${(await tableNames(sql)).join(', ')}`);
    return { rows, upgrades: later.map(({ name }) => name) };
  });
}

/** An earlier release made its tables wherever the role's `search_path` led, and they go back to the same schema. */
async function useSchemaOf(sql: Sql, { tables }: Backup): Promise<void> {
  const schemas = tables.flatMap(({ name }) => /^(.*)\."agent_versions"$/s.exec(name)?.[1] ?? []);
  const [schema] = schemas;
  if (!schema || schemas.includes('"public"')) return;
  await sql(`create schema if not exists ${schema}`);
  await sql(`set local search_path = ${schema}, public`);
}

/** The ORM's migrator would make its own table outside the transaction. Here that comes from the backup. */
async function runMigration(em: EntityManager, migration: MigrationObject): Promise<void> {
  const runner = new MigrationRunner(em.getDriver(), em.config.get('migrations'), em.config);
  runner.setMasterMigration(em.getTransactionContext());
  // The list's type is the core's, which does not know the class that every migration extends.
  await runner.run(new migration.class(em.getDriver(), em.config) as Migration, 'up');
}

/** Gives the number of rows. */
async function load(sql: Sql, backup: Backup): Promise<number> {
  const migrated = await readTables(sql);
  const saved = new Map(backup.tables.map((table) => [table.name, table]));
  const odd = migrated.find(({ name, columns }) => !isDeepStrictEqual(saved.get(name)?.columns, columns));
  if (odd) {
    throw new StartupError(
      `The backup does not have ${odd.name} as Turno's migrations make it. Undo what was changed by hand in the original database, and back it up again.`,
    );
  }
  const migratedNames = new Set(migrated.map(({ name }) => name));
  const others = backup.tables.filter(({ name }) => !migratedNames.has(name));

  // Foreign keys may form a cycle, so no order of tables would do. They are checked once, as they are put back.
  for (const { name, foreignKeys } of migrated)
    for (const key of foreignKeys) await sql(`alter table ${name} drop constraint ${key.name}`);
  // Rows that a migration put in are in the backup too.
  for (const { name } of migrated) await sql(`delete from ${name}`);
  for (const statement of others.flatMap(({ create }) => create)) await sql(statement);

  let count = 0;
  for await (const { table: name, rows } of readBatches(backup.file)) {
    const table = saved.get(name);
    if (!table) throw new Error(`the backup has rows of ${name}, but not that table`);
    await sql(insertInto(table), [rows]);
    count += rows.length;
  }

  for (const statement of others.flatMap(({ finish }) => finish)) await sql(statement);
  for (const { name, foreignKeys } of [...migrated, ...others])
    for (const key of foreignKeys)
      await sql(`alter table ${name} add constraint ${key.name} ${key.definition}`);
  for (const { name, value, used } of backup.sequences)
    await sql('select setval($1::text::regclass, $2, $3)', [name, value, used]);
  return count;
}

function insertInto({ name, columns }: Table): string {
  const list = columns.flatMap((column) => (column.computed ? [] : [column.name])).join(', ');
  const target = list ? `${name} (${list})` : name;
  return `insert into ${target} overriding system value select ${list} from unnest($1::${name}[])`;
}
