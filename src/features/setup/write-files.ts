import { FORMAT, MANIFEST } from '../../core/setup/limits.js';
import type { Json, SetupPart } from '../../core/setup/part.js';
import { freeSlug, slugFor } from '../../platform/slug.js';
import { isObject, type SetupFile } from './folder.js';
import type { Named, Snapshot } from './snapshot.js';

/** Longer texts get a file of their own: as one line of JSON they are hard to edit, and their diffs to read. */
const LONG = { withLines: 300, any: 1000 };

const jsonFile = (path: string, value: unknown): SetupFile => ({
  path,
  text: `${JSON.stringify(value, null, 2)}\n`,
});

/** The files of a tenant's set-up, sorted by path. The same set-up always gives the same bytes. */
export function writeFiles(snapshot: Snapshot): SetupFile[] {
  const files: SetupFile[] = [];
  for (const [part, things] of snapshot) {
    const taken = new Set<string>();
    const written = things.map((thing) => ({ thing, data: withTextFiles(part, thing, files, taken) }));
    if (part.layout === 'folder')
      files.push(...written.map(({ thing, data }) => jsonFile(`${part.kind}/${thing.stem}.json`, data)));
    else if (written.length > 0) {
      const list = written.map(({ data }) => data);
      files.push(jsonFile(`${part.kind}.json`, part.layout === 'list' ? list : list[0]));
    }
  }
  files.sort((one, other) => (one.path < other.path ? -1 : 1));
  return [...files, jsonFile(MANIFEST, { format: FORMAT, files: files.map(({ path }) => path) })];
}

/** Moves a thing's long texts and its bytes to `files`, and leaves their paths in their places. */
function withTextFiles(part: SetupPart, thing: Named, files: SetupFile[], taken: Set<string>): Json {
  const pathFor = (steps: string[], ending: string): string => {
    const stem = freeSlug([thing.stem, ...steps].join('.').slice(0, 150), taken);
    taken.add(stem);
    return `${part.kind}/${stem}.${ending}`;
  };
  const visit = (value: unknown, steps: string[]): unknown => {
    const field = steps.length === 1 ? steps[0] : undefined;
    if (Array.isArray(value))
      return value.map((item, index) => visit(item, [...steps, String(item?.id ?? index)]));
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, one]) => [key, visit(one, [...steps, key])]),
      );
    if (typeof value !== 'string' || !value) return value;

    if (field && field === part.bytes) {
      const path = pathFor([], /\.([a-z0-9]{1,10})$/i.exec(thing.name)?.[1]?.toLowerCase() ?? 'bin');
      files.push({ path, base64: value });
      return { $bytes: path };
    }
    const isMain = field !== undefined && part.texts?.includes(field);
    if (!isMain && value.length <= (value.includes('\n') ? LONG.withLines : LONG.any)) return value;
    const path = pathFor(isMain ? [] : steps.map((step) => slugFor(step, '').replace(/^-/, '')), 'md');
    files.push({ path, text: `${value}\n` });
    return { $text: path };
  };
  return Object(visit(thing.data, []));
}
