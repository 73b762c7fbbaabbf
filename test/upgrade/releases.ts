import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { lock } from 'proper-lockfile';

export interface Release {
  commit: string;
  /** The built module that exports `loadConfig` in that commit. */
  settings: string;
}

/** Every released commit. Today's build must open what each stored, and keep each one's public surfaces. */
export const RELEASES: Release[] = [{ commit: 'bf0deb5', settings: 'dist/src/config.js' }];

/** The folder of today's build. */
export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** Time for a hook that may have to install and build a release first. */
export const BUILD_TIMEOUT = 600_000;

/** Outside the checkout, so that it outlives `npm ci` and no import can fall back on today's packages. */
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'turno', 'releases');

const run = promisify(execFile);

/** The folder of a commit, built with the packages of its own lock file. Only the first call builds it. */
export async function buildOf(commit: string): Promise<string> {
  const folder = join(CACHE, commit);
  if (existsSync(folder)) return folder;
  await run('git', ['cat-file', '-e', `${commit}^{commit}`], { cwd: CHECKOUT }).catch((cause) => {
    throw new Error(
      `The upgrade tests build the released commit ${commit}, and git does not find it here. In a shallow clone, run: git fetch --unshallow`,
      { cause },
    );
  });

  mkdirSync(CACHE, { recursive: true });
  // Two test files ask at once. One builds, and the other waits for it.
  const unlock = await lock(folder, { realpath: false, stale: 60_000, retries: { retries: 600, factor: 1 } });
  const draft = mkdtempSync(`${folder}-draft-`);
  try {
    if (existsSync(folder)) return folder;
    await run('git', ['archive', '--output', join(draft, 'source.tar'), commit], { cwd: CHECKOUT });
    await run('tar', ['-xf', 'source.tar'], { cwd: draft });
    // The package's `prepare` script builds it.
    await run('npm', ['ci', '--include=dev', '--prefer-offline', '--no-audit', '--no-fund'], { cwd: draft });
    renameSync(draft, folder);
    return folder;
  } finally {
    rmSync(draft, { recursive: true, force: true });
    await unlock();
  }
}
