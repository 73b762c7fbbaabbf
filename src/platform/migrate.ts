import type { MigrationObject } from '@mikro-orm/postgresql';
import type { Database } from './database.js';
import { codeOf, StartupError } from './errors.js';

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
    if (codeOf(error) === '42501') {
      throw new StartupError(
        'The user in DATABASE_URL may not create tables. Make it the owner of the database.',
      );
    }
    if (codeOf(error) === '42P07') {
      throw new StartupError(
        "The database in DATABASE_URL has another program's tables. Give Turno an empty one.",
      );
    }
    throw error;
  }
}
