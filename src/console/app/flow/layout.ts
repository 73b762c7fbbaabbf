import { Graph, layout } from '@dagrejs/dagre';

export const NODE_SIZE = { width: 230, height: 96 };

/** Each node's id, with the ids that it leads to. The entry node is first. */
export type Outline = [id: string, targets: string[]][];

export interface Layout {
  places: Map<string, { x: number; y: number }>;
  /** The node that each one hangs from. */
  parents: Map<string, string | null>;
}

/** Breadth first, so that a node hangs from the shortest way to it. */
function parentsOf(outline: Outline): Layout['parents'] {
  const targets = new Map(outline);
  const led = new Set([...targets.values()].flat());
  const ids = [...targets.keys()];
  const parents: Layout['parents'] = new Map();
  for (const root of [...ids.filter((id, index) => index === 0 || !led.has(id)), ...ids]) {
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

/** Only a tree of the edges is laid out: with every way back to a menu, a real flow spreads too wide to read. */
export function layOut(outline: Outline): Layout {
  const parents = parentsOf(outline);
  const graph = new Graph().setGraph({ rankdir: 'TB', nodesep: 24, ranksep: 76 });
  // The prefix is for ids such as "constructor".
  for (const [id, parent] of parents) {
    graph.setNode(`#${id}`, { ...NODE_SIZE });
    if (parent !== null) graph.setEdge(`#${parent}`, `#${id}`, {});
  }
  layout(graph);
  return {
    parents,
    places: new Map(
      outline.map(([id]) => {
        const { x, y } = graph.node(`#${id}`);
        return [id, { x, y }];
      }),
    ),
  };
}
