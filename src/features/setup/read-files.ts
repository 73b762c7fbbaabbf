import { isUtf8 } from 'node:buffer';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { FORMAT, MANIFEST, MAX_JSON_MIB, MAX_SETUP_MIB } from '../../core/setup/limits.js';
import type { Json, SetupPart } from '../../core/setup/part.js';
import { invalidInput } from '../../platform/errors.js';
import { checkInput } from '../../platform/input.js';
import { type Issue, issueAt, type Problem, problem } from '../../sdk/problem.js';
import { bytesOf, isObject, plainLines, type SetupFile } from './folder.js';
import { parseJson } from './parse-json.js';
import { keyOf, stemMaker } from './snapshot.js';

export const MAX_ISSUES = 100;
const MAX_THINGS_OF_A_KIND = 2000;

/** Where a thing is written. `index` is its place in a list. */
export interface Place {
  file: string;
  index?: number;
}

/** A thing as the files want it. */
export interface Wanted extends Place {
  name: string;
  stem: string;
  data: Json;
}

/** The path of an issue, such as `services.json: [2].minutes`. */
export function pathIn({ file, index }: Place, path = ''): string {
  const inner = `${index === undefined ? '' : `[${index}]`}${/^[^[]/.test(path) ? '.' : ''}${path}`;
  return inner ? `${file}: ${inner.replace(/^\./, '')}` : file;
}

/** Windows and macOS spell one path in other ways than Linux does. */
const pathKey = (path: string): string =>
  path.normalize().replaceAll('\\', '/').replace(/^\.\//, '').toLowerCase();

/** Reads and checks a set-up's files. It refuses with every fault that it finds, each with its file and place. */
export async function readFiles(parts: SetupPart[], files: SetupFile[]): Promise<Map<SetupPart, Wanted[]>> {
  const folder = new Folder(files);
  const manifest = await folder.json(MANIFEST);
  if (manifest !== undefined && Object(manifest).format !== FORMAT)
    folder.refuse(MANIFEST, problem('setup_format', 'must have "format": {format}', { format: FORMAT }));

  const found: { part: SetupPart; place: Place; value: unknown }[] = [];
  for (const part of parts) {
    for (const file of folder.jsonFilesOf(part)) {
      const value = await folder.json(file);
      if (value === undefined) continue;
      if (part.layout !== 'list') found.push({ part, place: { file }, value });
      else if (Array.isArray(value) && value.length <= MAX_THINGS_OF_A_KIND)
        found.push(...value.map((item, index) => ({ part, place: { file, index }, value: item })));
      else {
        const text = 'must be a list, in [ ], of at most {maximum}';
        folder.refuse(file, problem('setup_not_a_list', text, { maximum: MAX_THINGS_OF_A_KIND }));
      }
    }
  }
  const areWhole = folder.issues.length === 0;
  for (const thing of found) thing.value = folder.withTexts(thing.value, thing.place, []);
  if (areWhole) folder.refuseStrays(parts);
  if (folder.issues.length === 0 && found.length === 0 && manifest === undefined)
    folder.refuse(
      '',
      problem('setup_empty', 'There is no set-up in these files. "turno export" writes one.'),
    );

  const wanted = new Map<SetupPart, Wanted[]>();
  for (const part of parts) {
    const own = found.filter((thing) => thing.part === part && !folder.broken.has(thing.place));
    wanted.set(part, await checkThings(part, own, folder.issues));
  }
  if (folder.issues.length > 0) throw invalidInput(folder.issues.slice(0, MAX_ISSUES));
  return wanted;
}

async function checkThings(
  part: SetupPart,
  found: { place: Place; value: unknown }[],
  issues: Issue[],
): Promise<Wanted[]> {
  const things: Wanted[] = [];
  const places = new Map<string, Place>();
  const stemFor = stemMaker(part);
  for (const { place, value } of found) {
    if (issues.length >= MAX_ISSUES) break;
    await setImmediate();
    await part.warmUp?.(value);
    const { data, issues: faults } = checkInput(part.schema, value);
    issues.push(...faults.map((issue) => ({ ...issue, path: pathIn(place, issue.path) })));
    if (!data) continue;
    const name = part.nameOf?.(data) ?? '';
    const first = places.get(keyOf(part, name));
    if (first && !part.repeatsNames) {
      const params = { name, other: pathIn(first) };
      issues.push(
        issueAt(pathIn(place), 'setup_name_twice', '"{name}" is also in {other}; keep one', params),
      );
    }
    places.set(keyOf(part, name), place);
    things.push({ ...place, name, stem: stemFor(name), data });
  }
  return things;
}

/** The given files, which of them have been read, and what is wrong with them. */
class Folder {
  readonly issues: Issue[] = [];
  /** Things that name a file which cannot be read. Checking them would only repeat that. */
  readonly broken = new Set<Place>();
  private readonly files = new Map<string, SetupFile>();
  private readonly used = new Set<SetupFile>();
  /** One file can be named many times, so what is taken from files is counted too. */
  private room = 2 * MAX_SETUP_MIB * 2 ** 20;

  constructor(files: SetupFile[]) {
    for (const file of files.toSorted((one, other) => (one.path < other.path ? -1 : 1))) {
      const other = this.files.get(pathKey(file.path))?.path;
      if (other !== undefined)
        this.refuse(file.path, problem('setup_file_twice', 'is the same path as {other}', { other }));
      this.files.set(pathKey(file.path), file);
    }
  }

  refuse(path: string, found: Problem): undefined {
    this.issues.push({ path, ...found });
  }

  jsonFilesOf({ kind, layout }: SetupPart): string[] {
    const isOwn = (key: string): boolean =>
      layout === 'folder' ? key.startsWith(`${kind}/`) && key.endsWith('.json') : key === `${kind}.json`;
    return [...this.files].filter(([key]) => isOwn(key)).map(([, { path }]) => path);
  }

  /** Undefined for a file that is missing or wrong. */
  async json(path: string): Promise<unknown> {
    const file = this.files.get(pathKey(path));
    const text = file && this.textOf(file);
    if (text === undefined) return undefined;
    if (text.length > MAX_JSON_MIB * 2 ** 20)
      return this.refuse(path, problem('setup_file_too_large', 'is over {mib} MiB', { mib: MAX_JSON_MIB }));
    await setImmediate();
    const parsed = await parseJson(text);
    return 'value' in parsed ? parsed.value : this.refuse(path, parsed.fault);
  }

  /** Puts the content of the file that a `{ "$text": path }` or a `{ "$bytes": path }` names in its place. */
  withTexts(value: unknown, place: Place, steps: PropertyKey[]): unknown {
    if (Array.isArray(value)) return value.map((item, at) => this.withTexts(item, place, [...steps, at]));
    if (!isObject(value)) return value;
    const path = value.$text ?? value.$bytes;
    if (typeof path !== 'string' || Object.keys(value).length > 1) {
      const entries = Object.entries(value);
      return Object.fromEntries(
        entries.map(([key, one]) => [key, this.withTexts(one, place, [...steps, key])]),
      );
    }
    const content = this.contentOf(path, '$bytes' in value, pathIn(place, z.core.toDotPath(steps)));
    if (content === undefined) this.broken.add(place);
    return content;
  }

  /** A file that nothing reads is probably misnamed, and passing over it could delete what it describes. */
  refuseStrays(parts: SetupPart[]): void {
    const kinds = parts.map(({ kind }) => kind);
    const names = parts.map(({ kind, layout }) => (layout === 'folder' ? `${kind}/` : `${kind}.json`));
    for (const [key, file] of this.files) {
      if (this.used.has(file)) continue;
      if (kinds.some((kind) => key.startsWith(`${kind}/`))) {
        const text = 'is not named by any JSON file; name it in one, or delete it';
        this.refuse(file.path, problem('setup_file_unused', text));
      } else if (key.includes('.json')) {
        const text = 'is no part of a set-up, which has: {names}';
        this.refuse(file.path, problem('setup_file_unknown', text, { names }));
      }
    }
  }

  private contentOf(path: string, asBytes: boolean, at: string): string | undefined {
    const file = this.files.get(pathKey(path));
    if (!file) return this.refuse(at, problem('setup_file_missing', 'there is no file {path}', { path }));
    this.room -= (file.text ?? file.base64 ?? '').length;
    if (this.room < 0)
      return this.refuse(at, problem('setup_file_too_large', 'is over {mib} MiB', { mib: MAX_SETUP_MIB }));
    this.used.add(file);
    return asBytes ? bytesOf(file).toString('base64') : this.textOf(file);
  }

  private textOf(file: SetupFile): string | undefined {
    this.used.add(file);
    const bytes = bytesOf(file);
    if (isUtf8(bytes) && !bytes.includes(0)) return plainLines(bytes.toString());
    return this.refuse(file.path, problem('setup_not_utf8', 'is not UTF-8 text; save it as UTF-8'));
  }
}
