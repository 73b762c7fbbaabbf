// How one process gets a copy of an embedded database that another has open. They speak through files in the data
// folder, since that is all they are sure to share: a service or a container has a /tmp of its own.
import {
  constants,
  cpSync,
  existsSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { chown, mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, StartupError } from '../errors.js';
import { Stopwatch } from '../stopwatch.js';
import { pause } from '../waiting.js';
import { FolderInUse, isLocked, lockFolder } from './folder-lock.js';

const LOOK_EVERY_MS = 250;
const WAIT_TO_BEGIN_SECONDS = 20;
const ABANDONED_AFTER_MS = 10 * 60_000;

function pathsIn(dataDir: string): Record<'folder' | 'request' | 'draft' | 'copy' | 'failure', string> {
  const folder = join(dataDir, 'snapshot');
  return {
    folder,
    request: join(folder, 'request'),
    draft: join(folder, 'draft'),
    copy: join(folder, 'copy'),
    failure: join(folder, 'failure'),
  };
}

/** A data folder that holds the database as it was at one moment. */
export interface Snapshot {
  dataDir: string;
  remove(): Promise<void>;
}

/** Asks the process that has the database open for a copy, and waits for it. */
export async function takeSnapshot(dataDir: string, onFatal: (reason: string) => void): Promise<Snapshot> {
  const { folder, request, draft, copy, failure } = pathsIn(dataDir);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // Under sudo, the gateway's user must still be able to write there.
  if (process.getuid?.() === 0) await stat(dataDir).then(({ uid, gid }) => chown(folder, uid, gid));
  const lock = await lockFolder(folder, () => onFatal(`Lost the lock on ${folder}. Try again.`)).catch(
    (error: unknown) => {
      throw error instanceof FolderInUse
        ? new StartupError('Another backup of this database is running. Try again when it has ended.')
        : error;
    },
  );
  const remove = async (): Promise<void> => {
    await lock.release();
    await rm(folder, { recursive: true, force: true });
  };

  try {
    for (const left of [request, copy, failure]) await rm(left, { recursive: true, force: true });
    await writeFile(request, '');
    const waiting = new Stopwatch();
    while (!existsSync(copy)) {
      await pause(LOOK_EVERY_MS);
      if (existsSync(failure) && !existsSync(request)) {
        throw new StartupError(
          `Cannot copy the embedded database to ${folder}: ${await readFile(failure, 'utf8')}. A backup beside a running gateway needs as much free room there as the database takes.`,
        );
      }
      if (waiting.elapsedMs < WAIT_TO_BEGIN_SECONDS * 1000) continue;
      const copying = existsSync(draft) && (await isLocked(dataDir));
      if (!copying && !existsSync(copy)) {
        throw new StartupError(
          `The Turno process that uses ${dataDir} gave no copy of its database in ${WAIT_TO_BEGIN_SECONDS} s. It may be paused, or of a release that cannot: stop it, and back up again.`,
        );
      }
    }
    return { dataDir: copy, remove };
  } catch (error) {
    await remove();
    throw error;
  }
}

/**
 * Answers `takeSnapshot`. Call it in the thread that runs the database: the copy blocks that thread, so it holds
 * the files as a kill would leave them, and opening it replays the log up to the last commit. Returns what stops it.
 */
export function serveSnapshots(dataDir: string): () => void {
  const { folder, request, draft, copy, failure } = pathsIn(dataDir);

  const answer = (): void => {
    try {
      rmSync(draft, { recursive: true, force: true });
      mkdirSync(draft);
      cpSync(join(dataDir, 'database'), join(draft, 'database'), {
        recursive: true,
        dereference: true,
        mode: constants.COPYFILE_FICLONE,
        // With no filter, Node 24 copies in native code, which skips some failures and ends the process at others.
        filter: () => true,
      });
      renameSync(draft, copy);
    } catch (error) {
      // First, so that a full disk has room again before the database next writes.
      rmSync(draft, { recursive: true, force: true });
      writeFileSync(failure, messageOf(error));
    } finally {
      rmSync(request, { force: true });
    }
  };
  /** A backup that runs keeps touching its lock. One that was killed leaves its copy behind. */
  const isAbandoned = (): boolean => {
    const { mtimeMs } = statSync(join(folder, 'lock'), { throwIfNoEntry: false }) ?? statSync(folder);
    return Date.now() - mtimeMs > ABANDONED_AFTER_MS;
  };

  const timer = setInterval(() => {
    if (!existsSync(folder)) return;
    try {
      if (isAbandoned()) rmSync(folder, { recursive: true, force: true });
      else if (existsSync(request)) answer();
    } catch {
      // The backup reports that it got no copy. The database must go on.
    }
  }, LOOK_EVERY_MS);
  return () => clearInterval(timer);
}
