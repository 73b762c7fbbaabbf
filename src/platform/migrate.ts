import type { MigrationObject } from '@mikro-orm/postgresql';
import type { Database } from './database.js';
import { isTransient } from './database-errors.js';
import { codeOf, messageOf, StartupError } from './errors.js';
import { briefCause, postgresProblem } from './postgres-problems.js';

/** The names of the migrations that the database lacks. It refuses a newer release's database, and only reads. */
export async function missingMigrations(database: Database, known: MigrationObject[]): Promise<string[]> {
  const [table] = await database.query("select 1 where to_regclass('turno_migrations') is not null");
  const rows = table ? await database.query<{ name: string }>('select name from turno_migrations') : [];
  const [names, applied] = [known.map(({ name }) => name), rows.map(({ name }) => name)];
  const unknown = applied.find((name) => !names.includes(name));
  if (unknown) {
    throw new StartupError(
      `The database was written by a newer release of Turno (it has the migration "${unknown}"). Upgrade Turno, or restore a backup made with this release.`,
    );
  }
  return names.filter((name) => !applied.includes(name));
}

/** Applies the missing migrations in one transaction. The caller makes sure that it is alone. */
export async function migrate(database: Database): Promise<void> {
  try {
    await database.orm.migrator.up();
  } catch (error) {
    throw new StartupError(migrationProblem(error));
  }
}

function migrationProblem(error: unknown): string {
  // The migrator wraps what a migration throws, and names the migration only in its message.
  const name = /^Migration (\S+) \(up\) failed/.exec(messageOf(error))?.[1];
  const cause = name && error instanceof Error ? error.cause : error;
  if (codeOf(cause) === '42501') {
    return 'The user in DATABASE_URL may not create tables. Make it the owner of the database.';
  }
  if (['42P06', '42P07'].includes(codeOf(cause) ?? '') && name?.startsWith('0001')) {
    return "The database in DATABASE_URL has another program's tables. Give Turno an empty one.";
  }
  const mend = isTransient(cause)
    ? 'stop whatever else uses the database, and try again'
    : 'undo what was changed in the database by hand, or report this as a bug';
  return (
    postgresProblem(cause) ??
    `The migration ${name ? `${name} ` : ''}failed, and nothing was changed: ${briefCause(cause)}; ${mend}.`
  );
}
