import type { MigrationObject } from '@mikro-orm/postgresql';
import type { Database } from './database.js';
import { isTransient } from './database-errors.js';
import { codeOf, messageOf, StartupError } from './errors.js';
import { briefCause, postgresProblem } from './postgres-problems.js';

/** Applies the missing migrations in one transaction. The caller makes sure that it is alone. */
export async function migrate(database: Database, known: MigrationObject[]): Promise<void> {
  try {
    const migrator = database.orm.migrator;
    const names = new Set(known.map(({ name }) => name));
    const unknown = (await migrator.getExecutedMigrations()).find(({ name }) => !names.has(name));
    if (unknown) {
      throw new StartupError(
        `The database was written by a newer release of Turno (it has the migration "${unknown.name}"). Upgrade Turno, or restore a backup made with this release.`,
      );
    }
    await migrator.up();
  } catch (error) {
    throw error instanceof StartupError ? error : new StartupError(migrationProblem(error));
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
