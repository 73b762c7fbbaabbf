import { readEmbedded, startEmbedded } from '../platform/embedded/start.js';
import { checkPostgres, type DatabaseServer, reachPostgres } from '../platform/postgres-server.js';
import { SESSION_SETTINGS } from '../platform/postgres-settings.js';
import type { Config } from './config.js';

/** How a process uses the database: beside other gateways, with none, or only to read, whoever else is there. */
type Use = 'shared' | 'alone' | 'reading';

/**
 * Reaches PostgreSQL if the settings name one. Otherwise it starts the embedded database, which no other process can
 * open, so a reader may get a copy.
 */
export async function openDatabaseServer(
  { DATABASE_URL, TURNO_DATA_DIR }: Config,
  use: Use,
  onFatal: (reason: string) => void,
): Promise<DatabaseServer> {
  if (!DATABASE_URL) {
    const server = await (use === 'reading' ? readEmbedded : startEmbedded)(TURNO_DATA_DIR, onFatal);
    const settings = `${SESSION_SETTINGS}; ${server.address.settings ?? ''}`;
    return { ...server, address: { ...server.address, settings } };
  }
  if (use !== 'reading') return reachPostgres(DATABASE_URL, { alone: use === 'alone' });

  const address = await checkPostgres(DATABASE_URL, { writes: false });
  address.connection.application_name = 'turno-backup';
  return { address, started: async () => {}, close: async () => {} };
}
