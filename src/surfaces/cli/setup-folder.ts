import { isUtf8 } from 'node:buffer';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { MANIFEST, MAX_SETUP_FILES, MAX_SETUP_MIB } from '../../core/setup/limits.js';
import type { SetupFile } from '../../features/setup/folder.js';
import { codeOf, messageOf } from '../../platform/errors.js';
import { Failure } from './failure.js';

/** What git, editors and file managers leave in a folder. */
const LITTER = /^[.#~]|~$|^(node_modules|thumbs\.db|desktop\.ini)$/i;
/** The only paths that an export writes or removes, whatever a server or an edited manifest says. */
const OWN_PATH = /^([a-z_]+\/)?[a-z0-9][\w.-]*$/;

/** All of a folder's files, but for litter. */
export function readFolder(folder: string): SetupFile[] {
  const files: SetupFile[] = [];
  let size = 0;
  const walk = (prefix: string): void => {
    for (const name of readdirSync(join(folder, prefix)).filter((one) => !LITTER.test(one))) {
      const path = prefix + name;
      const entry = plainEntry(folder, path);
      size += entry?.isFile() ? entry.size : 0;
      if (size > MAX_SETUP_MIB * 2 ** 20 || files.length >= MAX_SETUP_FILES) {
        const most = `${MAX_SETUP_FILES} files and ${MAX_SETUP_MIB} MiB`;
        throw new Failure('too_large', `${folder} is too large: a set-up can have ${most} in all.`);
      }
      if (entry?.isDirectory()) walk(`${path}/`);
      if (!entry?.isFile()) continue;
      const bytes = readFileSync(join(folder, path));
      const isText = isUtf8(bytes) && !bytes.includes(0);
      files.push(isText ? { path, text: bytes.toString() } : { path, base64: bytes.toString('base64') });
    }
  };
  onDisk(`Cannot read ${folder}`, () => walk(''));
  return files;
}

/** Writes the files that differ, and removes those that an earlier export wrote and this one does not have. */
export function writeFolder(folder: string, files: SetupFile[]): { written: string[]; removed: string[] } {
  return onDisk(`Cannot write ${folder}`, () => {
    const earlier = earlierFiles(folder);
    const paths = new Set(files.map(({ path }) => path));
    const changed = files
      .map(({ path, text, base64 }) => ({
        path,
        bytes: text ? Buffer.from(text) : Buffer.from(base64 ?? '', 'base64'),
      }))
      .filter(({ path, bytes }) => {
        if (!OWN_PATH.test(path)) throw new Failure('failed', `The server sent a file for ${path}.`);
        if (!exists(folder, path)) return true;
        if (readFileSync(join(folder, path)).equals(bytes)) return false;
        if (earlier) return true;
        const advice = `has no ${MANIFEST}, so ${path} is not from an export. Choose an empty folder.`;
        throw new Failure('usage', `Nothing was written: ${folder} ${advice}`);
      });
    const removed = (earlier ?? []).filter((path) => !paths.has(path) && exists(folder, path));

    for (const path of removed) {
      rmSync(join(folder, path));
      const parent = join(folder, dirname(path));
      if (path.includes('/') && readdirSync(parent).length === 0) rmdirSync(parent);
    }
    for (const { path, bytes } of changed) {
      mkdirSync(join(folder, dirname(path)), { recursive: true });
      writeFileSync(join(folder, path), bytes);
    }
    return { written: changed.map(({ path }) => path), removed };
  });
}

/** Undefined for a folder that no export has written to. */
function earlierFiles(folder: string): string[] | undefined {
  if (!existsSync(join(folder, MANIFEST))) return undefined;
  const text = new TextDecoder().decode(readFileSync(join(folder, MANIFEST)));
  try {
    const { files = [] } = JSON.parse(text);
    return files.filter((path: string) => OWN_PATH.test(path));
  } catch {
    const advice =
      'is damaged, so it is not known which files are stale. Restore it, or choose an empty folder.';
    throw new Failure('invalid_input', `${join(folder, MANIFEST)} ${advice}`);
  }
}

function exists(folder: string, path: string): boolean {
  if (path.includes('/') && !plainEntry(folder, dirname(path))) return false;
  return plainEntry(folder, path) !== undefined;
}

/** A link in a cloned repository could lead to any file of this machine, to be sent or overwritten. */
function plainEntry(folder: string, path: string): Stats | undefined {
  const entry = lstatSync(join(folder, path), { throwIfNoEntry: false });
  if (!entry?.isSymbolicLink()) return entry;
  throw new Failure('invalid_input', `${join(folder, path)} is a link. Put the file itself in its place.`);
}

function onDisk<Result>(failure: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure) throw error;
    const known: Record<string, string> = {
      ENOENT: 'there is no such folder',
      ENOTDIR: 'it is not a folder',
    };
    throw new Failure('usage', `${failure}: ${known[codeOf(error) ?? ''] ?? messageOf(error)}.`);
  }
}
