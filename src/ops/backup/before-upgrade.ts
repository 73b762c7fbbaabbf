import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, StartupError } from '../../platform/errors.js';

const KEPT = 3;
const PREFIX = 'before-';

/**
 * Has `write` back the embedded database up into the data folder, and deletes all but the latest of such backups.
 * The file is named for the first migration to come, so a start that fails again and again replaces its own file
 * and pushes no other out.
 */
export async function backUpBefore(
  migration: string,
  dataDir: string,
  write: (file: string) => Promise<unknown>,
): Promise<void> {
  const folder = join(dataDir, 'backups');
  const file = join(folder, `${PREFIX}${migration}.backup`);
  const own = async (ending: string): Promise<string[]> =>
    (await readdir(folder))
      .filter((name) => name.startsWith(PREFIX) && name.endsWith(ending))
      .map((name) => join(folder, name));

  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    for (const left of await own('.unfinished')) await rm(left);
    await write(file);
  } catch (error) {
    throw new StartupError(
      `Cannot back the embedded database up to ${file}, so it was not upgraded: ${messageOf(error).split('\n')[0]}. Make room there, or make ${folder} a link to a folder that has it, and start again.`,
    );
  }

  const earlier = (await own('.backup')).filter((other) => other !== file);
  const dated = await Promise.all(earlier.map(async (path) => ({ path, at: (await stat(path)).mtimeMs })));
  for (const { path } of dated.sort((a, b) => b.at - a.at).slice(KEPT - 1)) await rm(path);
}
