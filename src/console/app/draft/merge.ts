import type { AgentValues } from './config.js';
import { allNodes, type Flow, withNodes } from './flow.js';

export type Edits = Partial<AgentValues>;

/** A field, or one node of the flow, that two people changed in different ways. */
export interface Clash {
  field: keyof AgentValues;
  node?: string;
}

const isMap = (value: unknown): value is Record<string, unknown> =>
  value instanceof Object && !Array.isArray(value);

/** Compares two JSON values, whatever the order of their keys. */
export function same(a: unknown, b: unknown): boolean {
  const text = (value: unknown): string | undefined =>
    JSON.stringify(value, (_, part) =>
      isMap(part) ? Object.fromEntries(Object.entries(part).sort(([x], [y]) => (x < y ? -1 : 1))) : part,
    );
  return text(a) === text(b);
}

/** Both sides' changes to `base`. Objects merge key by key; where both changed one value, mine stays. */
function mergeValue<Value>(base: Value, mine: Value, theirs: Value, onClash: () => void): Value {
  if (same(mine, base)) return theirs;
  if (same(theirs, base) || same(theirs, mine)) return mine;
  if (!isMap(base) || !isMap(mine) || !isMap(theirs)) {
    onClash();
    return mine;
  }
  const entries = Object.keys({ ...theirs, ...mine })
    .map((key) => [key, mergeValue(base[key], mine[key], theirs[key], onClash)])
    .filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries);
}

function mergeFlow(base: Flow, mine: Flow, theirs: Flow, onClash: (node?: string) => void): Flow {
  const nodeOf = (flow: Flow, id: string) => allNodes(flow).find((node) => node.id === id);
  const ids = new Set([...allNodes(theirs), ...allNodes(mine)].map(({ id }) => id));
  const nodes = [...ids].flatMap(
    (id) => mergeValue(nodeOf(base, id), nodeOf(mine, id), nodeOf(theirs, id), () => onClash(id)) ?? [],
  );
  const entry = mergeValue(base.entry_node_id, mine.entry_node_id, theirs.entry_node_id, onClash);
  return withNodes({ ...theirs, entry_node_id: entry }, nodes);
}

// `Object.keys` forgets the keys' type.
const fieldsOf = (edits: Edits): (keyof Edits)[] => Object.keys(edits) as (keyof Edits)[];

function withoutUnchanged(edits: Edits, saved: AgentValues): Edits {
  const changed = fieldsOf(edits).filter((field) => !same(edits[field], saved[field]));
  return Object.fromEntries(changed.map((field) => [field, edits[field]]));
}

/** Moves edits that were made on `base` onto `theirs`, a later save, and says where the two disagree. */
export function rebase(
  edits: Edits,
  base: AgentValues,
  theirs: AgentValues,
): { edits: Edits; clashes: Clash[] } {
  const clashes: Clash[] = [];
  const merged = fieldsOf(edits).map((field) => [
    field,
    field === 'flow' && base.flow && edits.flow && theirs.flow
      ? mergeFlow(base.flow, edits.flow, theirs.flow, (node) => clashes.push({ field, node }))
      : mergeValue<unknown>(base[field], edits[field], theirs[field], () => clashes.push({ field })),
  ]);
  return { edits: withoutUnchanged(Object.fromEntries(merged), theirs), clashes };
}

/** The edits, less those that clash with `theirs`. */
export function giveWay(edits: Edits, theirs: AgentValues, clashes: Clash[]): Edits {
  const kept = { ...edits };
  for (const { field, node } of clashes) {
    if (node && kept.flow && theirs.flow) {
      const own = allNodes(kept.flow);
      const at = own.findIndex(({ id }) => id === node);
      const their = allNodes(theirs.flow).filter(({ id }) => id === node);
      kept.flow = withNodes(kept.flow, at < 0 ? [...own, ...their] : own.toSpliced(at, 1, ...their));
    } else delete kept[field];
  }
  return withoutUnchanged(kept, theirs);
}
