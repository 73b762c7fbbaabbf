import { z } from 'zod';
import { MAX_EDGES, MAX_NODES, OPERATORS } from './shape.js';

// What can be made out of a flow that may be malformed. The graph is checked on this, so that one
// misspelt field does not hide the other faults.

const text = z.string().optional().catch(undefined);
const list = <Item extends z.ZodType>(item: Item, max: number) => z.array(item).max(max).catch([]);

const condition = z
  .object({
    type: z.string(),
    name: text,
    tool: text,
    status: text,
    path: text,
    operator: z.enum(OPERATORS).optional().catch(undefined),
    value: z.unknown().optional(),
  })
  .catch({ type: '' });

const edge = z
  .object({ id: text, to: z.string().catch(''), priority: z.number().optional().catch(undefined), condition })
  .catch({ to: '', condition: { type: '' } });

const fields = z.object({
  id: z.string().catch(''),
  type: z.string().catch(''),
  tool: text,
  variable: text,
  expects: text,
  buttons: z.unknown().optional(),
  tools: list(text, 100),
  collect: list(z.object({ name: text }).catch({}), 100),
  variables: z.record(z.string(), z.unknown()).catch({}),
  texts: z.record(z.string(), z.unknown()).catch({}),
  edges: list(edge, MAX_EDGES),
  global_condition: condition,
});
const node = fields.catch(() => fields.parse({}));

const whole = z.object({
  entry_node_id: text,
  nodes: list(node, MAX_NODES),
  global_nodes: list(node, MAX_EDGES),
});

export type ConditionOutline = z.infer<typeof condition>;
export type NodeOutline = z.infer<typeof node> & { path: string; global: boolean };

/** What can be read of a flow that may be malformed: its entry and its nodes, with wrong fields left empty. */
export interface Outline {
  entry: string | undefined;
  nodes: NodeOutline[];
}

const outlines = new WeakMap<object, Outline>();

/** The `Outline` of a flow. It is cached, since several checks read it and a large one takes tens of milliseconds. */
export function outlineOf(flow: unknown): Outline {
  if (typeof flow !== 'object' || flow === null) return makeOutline(flow);
  const outline = outlines.get(flow) ?? makeOutline(flow);
  outlines.set(flow, outline);
  return outline;
}

function makeOutline(flow: unknown): Outline {
  const { entry_node_id, nodes, global_nodes } = whole.safeParse(flow).data ?? whole.parse({});
  return {
    entry: entry_node_id,
    nodes: [
      ...nodes.map((item, index) => ({ ...item, path: `flow.nodes[${index}]`, global: false })),
      ...global_nodes.map((item, index) => ({ ...item, path: `flow.global_nodes[${index}]`, global: true })),
    ],
  };
}
