import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { realpath, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { codeOf, StartupError } from '../errors.js';

const STALE_MS = 4000;

/** Another process holds the folder's lock. */
export class FolderInUse extends StartupError {}

export interface FolderLock {
  /** A short name that stands for the folder. Socket paths are limited to about 100 bytes. */
  key: string;
  release(): Promise<void>;
}

/**
 * PGlite does not lock its folder, and two processes on one folder lose rows. The lock file goes stale a few
 * seconds after a kill, but also while its holder is merely paused. So the holder listens on a socket too,
 * which the system answers for as long as the process exists.
 */
export async function lockFolder(folder: string, onLost: () => void): Promise<FolderLock> {
  const key = createHash('sha256')
    .update(await realpath(folder))
    .digest('hex')
    .slice(0, 16);
  const beaconPath =
    process.platform === 'win32' ? `\\\\.\\pipe\\turno-${key}` : join(tmpdir(), `turno-${key}.sock`);
  const inUse = new FolderInUse(
    `Another Turno process is using ${folder}. Stop it, or set TURNO_DATA_DIR to another folder.`,
  );
  if (await answers(beaconPath)) throw inUse;

  const unlock = await lockfile
    .lock(folder, {
      lockfilePath: join(folder, 'lock'),
      stale: STALE_MS,
      update: 1000,
      retries: { retries: 24, factor: 1, minTimeout: 250 },
      onCompromised: onLost,
    })
    .catch((error: unknown) => {
      throw codeOf(error) === 'ELOCKED' ? inUse : error;
    });

  if (process.platform !== 'win32') await rm(beaconPath, { force: true });
  const beacon = createServer((socket) => socket.destroy()).listen(beaconPath);
  await once(beacon, 'listening');
  return {
    key,
    async release() {
      beacon.close();
      await unlock();
    },
  };
}

/** Whether a process that is alive, and not paused, holds the folder's lock. */
export function isLocked(folder: string): Promise<boolean> {
  return lockfile.check(folder, { lockfilePath: join(folder, 'lock'), stale: STALE_MS });
}

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
