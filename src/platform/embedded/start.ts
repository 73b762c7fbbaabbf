import { once } from 'node:events';
import { mkdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf, StartupError } from '../errors.js';
import type { DatabaseServer } from '../postgres-server.js';
import { FolderInUse, lockFolder } from './folder-lock.js';
import { takeSnapshot } from './snapshot.js';
import type { WorkerSetup } from './worker.js';

/** Starts PGlite in a worker thread, behind a Unix socket that only this user can reach. */
export async function startEmbedded(
  dataDir: string,
  onFatal: (reason: string) => void,
): Promise<DatabaseServer> {
  const lock = await lockFolder(dataDir, () => onFatal(`Lost the lock on ${dataDir}. Start Turno again.`));
  const socketDir = join(tmpdir(), `turno-${lock.key}`);
  const cleanUp = async (): Promise<void> => {
    await rm(socketDir, { recursive: true, force: true });
    await lock.release();
  };
  await rm(socketDir, { recursive: true, force: true });
  await mkdir(socketDir, { mode: 0o700 });

  const setup: WorkerSetup = {
    dataDir,
    folder: join(dataDir, 'database'),
    socketPath: join(socketDir, '.s.PGSQL.5432'),
  };
  const worker = new Worker(new URL('./worker.js', import.meta.url), { workerData: setup });
  try {
    await once(worker, 'message');
  } catch (error) {
    await cleanUp();
    throw new StartupError(
      `Cannot open the embedded database in ${setup.folder}: ${messageOf(error).split('\n')[0]}. If a newer release of Turno wrote it, upgrade; otherwise restore the folder from a backup.`,
    );
  }
  worker.on('error', (error) =>
    onFatal(`The embedded database stopped: ${messageOf(error)}. Start Turno again.`),
  );

  return {
    address: { connection: { host: socketDir, port: 5432, user: 'postgres', ssl: false }, poolSize: 1 },
    started: async () => {},
    async close() {
      worker.postMessage('close');
      await once(worker, 'message');
      await worker.terminate();
      await cleanUp();
    },
  };
}

/** For reading: the embedded database itself or, while another process has it open, a copy that is deleted at the end. */
export async function readEmbedded(
  dataDir: string,
  onFatal: (reason: string) => void,
): Promise<DatabaseServer> {
  try {
    return await startEmbedded(dataDir, onFatal);
  } catch (error) {
    if (!(error instanceof FolderInUse)) throw error;
  }
  const snapshot = await takeSnapshot(dataDir, onFatal);
  try {
    const server = await startEmbedded(snapshot.dataDir, onFatal);
    return { ...server, close: () => server.close().finally(snapshot.remove) };
  } catch (error) {
    await snapshot.remove();
    throw error;
  }
}
