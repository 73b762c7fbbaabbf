import { Graph, layout } from '@dagrejs/dagre';

export const NODE_SIZE = { width: 230, height: 96 };

/** Each node's id, with the ids that it leads to. The entry node is first. */
export type Outline = [id: string, targets: string[]][];

export interface Layout {
  positions: Map<string, { x: number; y: number }>;
  /** Each node's parent in the tree. */
  parents: Map<string, string | null>;
}

/** A spanning tree of the flow, breadth first so that each node is on its shortest path. */
function parentsOf(outline: Outline): Layout['parents'] {
  const targets = new Map(outline);
  const reached = new Set([...targets.values()].flat());
  const ids = [...targets.keys()];
  const parents: Layout['parents'] = new Map();
  for (const root of [...ids.filter((id, index) => index === 0 || !reached.has(id)), ...ids]) {
    if (parents.has(root)) continue;
    parents.set(root, null);
    const queue = [root];
    for (const id of queue) {
      for (const target of targets.get(id) ?? []) {
        if (parents.has(target) || !targets.has(target)) continue;
        parents.set(target, id);
        queue.push(target);
      }
    }
  }
  return parents;
}

/** Positions the nodes by a spanning tree. With all its edges, a real flow spreads too wide to read. */
export function layOut(outline: Outline): Layout {
  const parents = parentsOf(outline);
  const graph = new Graph().setGraph({ rankdir: 'TB', nodesep: 24, ranksep: 76 });
  // Dagre keys plain objects by id, so the prefix keeps an id such as "constructor" safe.
  for (const [id, parent] of parents) {
    graph.setNode(`#${id}`, { ...NODE_SIZE });
    if (parent !== null) graph.setEdge(`#${parent}`, `#${id}`, {});
  }
  layout(graph);
  return {
    parents,
    positions: new Map(
      outline.map(([id]) => {
        const { x, y } = graph.node(`#${id}`);
        return [id, { x, y }];
      }),
    ),
  };
}
