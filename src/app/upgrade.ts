import { backUp } from '../ops/backup/backup.js';
import { backUpBefore } from '../ops/backup/before-upgrade.js';
import { Cipher } from '../platform/cipher.js';
import type { Database } from '../platform/database.js';
import { migrate, missingMigrations } from '../platform/migrate.js';
import type { DatabaseServer } from '../platform/postgres-server.js';
import type { Config } from './config.js';
import { SECRETS, TABLES } from './tables.js';

/**
 * Brings the database to this release. Before it changes an older release's tables, no other process may be using
 * them, and the embedded database is backed up. `say` is told what takes the time.
 */
export async function upgradeDatabase(
  config: Config,
  server: DatabaseServer,
  database: Database,
  say: (message: string) => void,
): Promise<void> {
  const missing = await missingMigrations(database, TABLES.migrations);
  const [next] = missing;
  if (next && missing.length < TABLES.migrations.length) {
    await server.requireAlone?.();
    if (!config.DATABASE_URL) {
      await backUpBefore(next, config.TURNO_DATA_DIR, (file) => {
        say(`Backing the database up to ${file} before it is upgraded`);
        return backUp(database, new Cipher(config.TURNO_SECRET_KEY), SECRETS, file);
      });
    }
    say(`Upgrading the database, up to ${missing.at(-1)}`);
  }
  if (next) await migrate(database);
}
