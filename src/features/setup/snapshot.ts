import { setImmediate } from 'node:timers/promises';
import type { Caller } from '../../core/access/caller.js';
import type { Json, SetupPart, Thing } from '../../core/setup/part.js';
import { textKey } from '../../engine/text.js';
import { freeSlug, slugFor } from '../../platform/slug.js';
import { isObject, plainLines } from './folder.js';

/** Windows gives no file one of these names. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** A thing as its file would have it. `stem` is its name as part of a path. */
export interface Named extends Thing {
  id: string;
  name: string;
  stem: string;
}

/** All of a tenant's set-up, in the order of its parts. */
export type Snapshot = Map<SetupPart, Named[]>;

/** Two things of a kind are the same one if their names have the same key. */
export function keyOf(part: SetupPart, name: string): string {
  return part.foldsNames ? textKey(name) : name.normalize();
}

/** Gives each name of one kind, in turn, a stem that any file system takes and that no earlier one has. */
export function stemMaker(part: SetupPart): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    const bare = name.replace(part.bytes ? /\.\w{1,10}$/ : /^https?:\/\//, '');
    const spelled = part.layout === 'folder' ? name : slugFor(bare, '').replace(/^-/, '') || part.kind;
    const stem = freeSlug(DEVICE.test(spelled) ? `${spelled}_` : spelled, taken);
    taken.add(stem);
    return stem;
  };
}

/** Reads a tenant's set-up, with names in place of ids and with keys in a fixed order. */
export async function takeSnapshot(
  caller: Caller,
  parts: SetupPart[],
  wanted: (part: SetupPart) => string[] = () => [],
): Promise<Snapshot> {
  const read = new Map<SetupPart, Thing[]>();
  const names = new Map<string, string>();
  for (const part of parts) {
    const things = await part.read(caller, wanted(part));
    for (const { id, data } of things) if (id && part.nameOf) names.set(id, part.nameOf(data));
    read.set(part, things);
  }

  const snapshot: Snapshot = new Map();
  for (const [part, things] of read) {
    const stemFor = stemMaker(part);
    const named: Named[] = [];
    for (const thing of things) {
      await setImmediate();
      const plain: Json = Object(withNames(thing.data, names));
      await part.warmUp?.(plain);
      // What was saved under older rules is exported as it is, and applying it says what to change.
      const data = part.schema.safeParse(plain).data ?? plain;
      const name = part.nameOf?.(data) ?? '';
      named.push({ ...thing, id: thing.id ?? '', data, name, stem: stemFor(name) });
    }
    snapshot.set(part, named);
  }
  return snapshot;
}

/** Keys are sorted, so those that no schema orders, such as a tool's arguments, have one order too. */
function withNames(value: unknown, names: Map<string, string>): unknown {
  if (typeof value === 'string') return names.get(value) ?? plainLines(value);
  if (Array.isArray(value)) return value.map((item) => withNames(item, names));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, one]) => one !== undefined)
      .map(([key, one]): [string, unknown] => [names.get(key) ?? key, withNames(one, names)])
      .sort(([one], [other]) => (one < other ? -1 : 1)),
  );
}

/** What a secret is called where it is listed and where it is given, such as `webhooks/crm-example-com.url`. */
export function secretName({ kind }: SetupPart, { stem }: { stem: string }, field: string): string {
  return `${kind}/${stem}.${field}`;
}

/** Every secret that a set-up has a place for. */
export function secretsOf(snapshot: Snapshot): { name: string; filled: boolean }[] {
  return [...snapshot].flatMap(([part, things]) =>
    things.flatMap((thing) =>
      Object.entries(thing.secrets ?? {}).map(([field, value]) => ({
        name: secretName(part, thing, field),
        filled: value !== null,
      })),
    ),
  );
}
