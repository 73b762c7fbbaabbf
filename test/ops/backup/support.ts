import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import { TABLES } from '../../../dist/src/app/tables.js';
import { Database } from '../../../dist/src/platform/database.js';
import { startEmbedded } from '../../../dist/src/platform/embedded/start.js';
import { migrate } from '../../../dist/src/platform/migrate.js';
import { reachPostgres } from '../../../dist/src/platform/postgres-server.js';
import { Gateway } from '../../support/gateway.js';
import { createDatabase, dataFolder, scratchFolder } from '../../support/storage.js';

export const newFile = () => join(scratchFolder(), 'turno.backup');

export async function turno(env, ...cli) {
  const process = new Gateway(env, { cli }).launch();
  return { code: await process.exited, output: process.output };
}

/** The output of a command that must succeed. */
export async function succeeds(env, ...cli) {
  const { code, output } = await turno(env, ...cli);
  expect(code, output).toBe(0);
  return output;
}

/** The same settings, with an empty database of that kind. */
export async function emptyStorage(kind, { DATABASE_URL, REDIS_URL, TURNO_DATA_DIR, ...env }) {
  if (kind === 'embedded') return { ...env, TURNO_DATA_DIR: await dataFolder() };
  const database = await createDatabase();
  onTestFinished(database.drop);
  return { ...env, DATABASE_URL: database.url };
}

/** Leaves the database as a release with only these migrations did. The embedded worker runs from the build. */
export async function migrateOnly(env, migrations) {
  const server = env.DATABASE_URL
    ? await reachPostgres(env.DATABASE_URL, { alone: true })
    : await startEmbedded(env.TURNO_DATA_DIR, expect.unreachable);
  const database = await Database.open(server.address, { ...TABLES, migrations });
  await migrate(database);
  await database.close();
  await server.close();
}

/** Opens a database without Turno. An embedded one must not be in use. */
export async function inside(env, work) {
  const client = env.DATABASE_URL
    ? await new pg.Client(env.DATABASE_URL).connect()
    : await PGlite.create(join(env.TURNO_DATA_DIR, 'database'));
  try {
    await client.query(`set timezone = 'utc'`);
    return await work(async (text) => (await client.query(text)).rows);
  } finally {
    await (env.DATABASE_URL ? client.end() : client.close());
  }
}

const OWN = `not in ('pg_catalog', 'information_schema')`;

/** Every row and every definition, read another way than the backup reads them. */
export const contents = (env) =>
  inside(env, async (sql) => {
    const lines = async (query) =>
      (await sql(`select to_json(t.*)::text as line from (${query}) t`)).map(({ line }) => line).sort();
    const rows = {};
    for (const { name } of await sql(
      `select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname ${OWN}`,
    ))
      rows[name] = await lines(`table ${name}`);
    return {
      rows,
      columns: await lines(`
        select table_schema, table_name, column_name, udt_name, character_maximum_length, numeric_precision,
          numeric_scale, datetime_precision, collation_name, is_nullable, column_default, identity_generation,
          generation_expression, pg_get_serial_sequence(format('%I.%I', table_schema, table_name), column_name)
        from information_schema.columns where table_schema ${OWN}`),
      constraints: await lines(`
        select conrelid::regclass, conname, pg_get_constraintdef(oid) from pg_constraint
        where connamespace::regnamespace::text ${OWN} and contype <> 'n'`),
      indexes: await lines(`select indexdef from pg_indexes where schemaname ${OWN}`),
      sequences: await lines(`
        select schemaname, sequencename, data_type, start_value, min_value, max_value, increment_by, cycle, last_value
        from pg_sequences`),
    };
  });
