import { createHash } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { isTransient } from '../../../platform/database-errors.js';
import { messageOf, refusal } from '../../../platform/errors.js';

/** The PostgreSQL schema that holds all integrations' tables. */
export const DATA_SCHEMA = 'integration_data';

export interface Migration {
  name: string;
  checksum: string;
  /** Each is cut where the prefix belongs. */
  statements: string[][];
}

export interface Sql {
  query<Row extends object>(text: string, values?: unknown[], em?: EntityManager): Promise<Row[]>;
}

/** What the names of an installation's tables start with. It is always 22 bytes, so no prefix starts another. */
export function tablePrefix({ tenantId, slug }: { tenantId: string; slug: string }): string {
  return `i${createHash('sha256').update(`${tenantId}:${slug}`).digest('hex').slice(0, 20)}_`;
}

/** Runs those that are not in `applied`, in the caller's transaction. Gives the new value of `applied`. */
export async function applyMigrations(
  sql: Sql,
  prefix: string,
  migrations: Migration[],
  applied: Record<string, string>,
  em?: EntityManager,
): Promise<Record<string, string>> {
  const edited = migrations.find(({ name, checksum }) => (applied[name] ?? checksum) !== checksum);
  if (edited) {
    throw refusal(
      'conflict',
      'migration_edited',
      '{name} was changed after it ran. Restore it, and put the change in a new migration.',
      { name: edited.name },
    );
  }
  const pending = migrations.filter(({ name }) => !applied[name]);
  if (pending.length === 0) return applied;

  // Its default is the role's, and not what this connection was set to.
  const [before] = await sql.query<{ search_path: string }>('show search_path', [], em);
  // The second setting makes the server read string literals as the parser did that checked them.
  await sql.query(`set local search_path = ${DATA_SCHEMA}`, [], em);
  await sql.query('set local standard_conforming_strings = on', [], em);
  for (const { name, statements } of pending) {
    try {
      for (const pieces of statements) await sql.query(pieces.join(prefix), [], em);
    } catch (error) {
      if (isTransient(error)) throw error;
      const detail = messageOf(error).replaceAll(prefix, '');
      throw refusal('conflict', 'migration_failed', '{name} failed, so nothing was changed: {detail}.', {
        name,
        detail,
      });
    }
  }
  await sql.query(`select set_config('search_path', $1, true)`, [before?.search_path], em);
  return { ...applied, ...Object.fromEntries(pending.map(({ name, checksum }) => [name, checksum])) };
}

/** The full names of the tables with this prefix, or only of those that have `column`. */
export async function ownTables(
  sql: Sql,
  prefix: string,
  em: EntityManager,
  column?: string,
): Promise<string[]> {
  const rows = await sql.query<{ name: string }>(
    `select relname::text as name from pg_class
     where relnamespace = $1::regnamespace and relkind = 'r' and starts_with(relname::text, $2)
       and ($3::text is null or exists (select from pg_attribute where attrelid = pg_class.oid and attname = $3))
     order by 1`,
    [DATA_SCHEMA, prefix, column ?? null],
    em,
  );
  return rows.map(({ name }) => name);
}

/** A name as a SQL identifier. */
export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A table's name with the integrations' schema, for SQL. */
export function qualified(table: string): string {
  return `${DATA_SCHEMA}.${quoted(table)}`;
}

export async function dropTables(sql: Sql, prefix: string, em: EntityManager): Promise<void> {
  const tables = await ownTables(sql, prefix, em);
  if (tables.length > 0) await sql.query(`drop table ${tables.map(qualified).join(', ')}`, [], em);
}
