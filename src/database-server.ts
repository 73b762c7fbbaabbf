import type { Config } from './config.js';
import { startEmbedded } from './platform/embedded/start.js';
import { type DatabaseServer, reachPostgres } from './platform/postgres-server.js';

/** How a process uses PostgreSQL: beside other gateways, with none, or only to read, whoever else is there. */
type Use = 'shared' | 'alone' | 'reading';

/** PostgreSQL if the settings name one, and otherwise the embedded database, which is always had alone. */
export async function openDatabaseServer(
  { DATABASE_URL, TURNO_DATA_DIR }: Config,
  use: Use,
  onFatal: (reason: string) => void,
): Promise<DatabaseServer> {
  if (!DATABASE_URL) return startEmbedded(TURNO_DATA_DIR, onFatal);
  return use === 'reading'
    ? unguarded(DATABASE_URL)
    : reachPostgres(DATABASE_URL, { alone: use === 'alone' });
}

/** It takes none of the locks by which gateways keep each other out. */
function unguarded(url: string): DatabaseServer {
  const connection = { connectionString: url, connectionTimeoutMillis: 10_000, keepAlive: true };
  return {
    address: { connection: { ...connection, application_name: 'turno-backup' }, poolSize: 1 },
    started: async () => {},
    close: async () => {},
  };
}
