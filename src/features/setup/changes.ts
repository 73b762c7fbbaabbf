import { isDeepStrictEqual } from 'node:util';
import { structuredPatch } from 'diff';
import type { Json, Permission, SetupKind, SetupPart } from '../../core/setup/part.js';
import type { Problem } from '../../sdk/problem.js';
import { keyOf, type Named } from './snapshot.js';

const MAX_DIFF_LINES = 60;
const MAX_LINE_LENGTH = 1100;

/** `keep` is for a thing that the files do not have, while deleting is not allowed. */
export const ACTIONS = ['create', 'update', 'delete', 'keep'] as const;

/** What else a change does, such as the records that go with an entity. */
export interface Effect extends Problem {
  needs: Permission | null;
}

/** What applying a set-up does to one thing. */
export interface Change {
  action: (typeof ACTIONS)[number];
  kind: SetupKind;
  name: string;
  /** Of an update: the fields that differ, and their old and new lines, marked with - and +. */
  fields: string[];
  diff: string[];
  effects: Effect[];
}

/** Finds the stored thing that each wanted one stands for. Among those of one name, equal ones find each other first. */
export function pair<Wanted extends { name: string; data: Json }>(
  part: SetupPart,
  wanted: Wanted[],
  stored: Named[],
): Map<Wanted, Named> {
  const free = new Map<string, Named[]>();
  for (const thing of stored) {
    const key = keyOf(part, thing.name);
    free.set(key, [...(free.get(key) ?? []), thing]);
  }
  const pairs = new Map<Wanted, Named>();
  const likeness = (one: Json, other: Json): number =>
    Object.keys(one).filter((key) => isDeepStrictEqual(one[key], other[key])).length;
  for (const onlyEqual of [true, false]) {
    for (const thing of wanted.filter((one) => !pairs.has(one))) {
      const named = free.get(keyOf(part, thing.name)) ?? [];
      const scores = named.map(({ data }) => likeness(thing.data, data));
      const best = Math.max(...scores);
      if (onlyEqual && best < Object.keys(thing.data).length) continue;
      const [found] = named.splice(scores.indexOf(best), 1);
      if (found) pairs.set(thing, found);
    }
  }
  return pairs;
}

/** How a thing differs from what it was. A secret's field is named, and nothing of its value is shown. */
export function difference(part: SetupPart, before: Named, after: Named): Pick<Change, 'fields' | 'diff'> {
  const differing = (old: Json = {}, now: Json = {}): string[] =>
    Object.keys({ ...now, ...old }).filter((key) => !isDeepStrictEqual(old[key] ?? null, now[key] ?? null));
  const [old, now] = [before, after].map(({ data, unwritten }) => ({ ...data, ...unwritten }));
  const shown = differing(old, now);
  const lines = shown
    .filter((field) => field !== part.bytes)
    .flatMap((field) => diffOf(field, old?.[field], now?.[field]))
    .map((line) =>
      line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : line,
    );
  return {
    fields: [...new Set([...shown, ...differing(before.secrets, after.secrets)])],
    diff: lines.length > MAX_DIFF_LINES ? [...lines.slice(0, MAX_DIFF_LINES), '  …'] : lines,
  };
}

function diffOf(field: string, before: unknown, after: unknown): string[] {
  const [old = '', now = ''] = [before, after].map((value) =>
    typeof value === 'string' ? value : JSON.stringify(value ?? null, null, 2),
  );
  if (!(old + now).includes('\n')) return [`- ${field}: ${old}`, `+ ${field}: ${now}`];
  const patch = structuredPatch('', '', `${old}\n`, `${now}\n`, '', '', { context: 2, maxEditLength: 200 });
  return (patch?.hunks ?? [{ lines: [' …'] }]).flatMap(({ lines }) => [
    `  ${field}:`,
    ...lines.map((line) => `${line[0]}   ${line.slice(1)}`),
  ]);
}
