import { Graph, layout } from '@dagrejs/dagre';

export const NODE_SIZE = { width: 230, height: 96 };

/** Each node's id, with the ids that it leads to. */
export type Outline = [id: string, targets: string[]][];

export function layOut(outline: Outline): Map<string, { x: number; y: number }> {
  const graph = new Graph().setGraph({ rankdir: 'TB', nodesep: 30, ranksep: 76 });
  // Places stand in for ids, which may be any text, such as "constructor".
  const places = new Map(outline.map(([id], index) => [id, String(index)]));
  for (const place of places.values()) graph.setNode(place, { ...NODE_SIZE });
  for (const [index, [, targets]] of outline.entries()) {
    for (const place of targets.flatMap((id) => places.get(id) ?? []))
      graph.setEdge(String(index), place, {});
  }
  layout(graph);
  return new Map([...places].map(([id, place]) => [id, { x: graph.node(place).x, y: graph.node(place).y }]));
}
