import type { Database } from '../database.js';

export const UPKEEP_EVERY_MS = 30_000;

/** Vacuums the embedded database and trims its write-ahead log. PGlite has no background process that would. */
export async function upkeep(database: Database): Promise<void> {
  const due = await database.query<{ name: string }>(`
    select relid::regclass::text as name
    from pg_stat_user_tables join pg_class on pg_class.oid = relid
    where greatest(n_dead_tup, n_mod_since_analyze) > 500 + 0.2 * greatest(reltuples, 0)`);
  for (const { name } of due) await database.query(`vacuum (analyze) ${name}`);
  if (due.length > 0) await database.query('checkpoint');
}
