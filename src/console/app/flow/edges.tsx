import { BaseEdge, type Edge, type EdgeProps, getSmoothStepPath, MarkerType } from '@xyflow/react';
import type { ReactNode } from 'react';
import { allNodes, type Finding, type Flow, type Selection } from '../draft/flow.js';
import { conditionSummary } from './labels.js';
import type { Layout } from './layout.js';

/** An edge as drawn. It `crosses` if it is not in the layout's tree, such as one back to a menu. */
export type CanvasEdge = Edge<{ selection: Selection; crosses: boolean; collapsed: boolean }>;

const MAX_LABEL = 34;
/** Above this many, cross edges would hide the tree, so only the selected node's are drawn. */
const MAX_CROSS_EDGES = 10;

export function canvasEdges(
  flow: Flow,
  parents: Layout['parents'],
  findings: Finding[],
  selection: Selection | undefined,
): CanvasEdge[] {
  const all = allNodes(flow).flatMap(({ id, edges = [] }) =>
    edges
      .map(({ to, condition }, index) => ({
        id,
        to,
        index,
        crosses: parents.get(to) !== id || edges.findIndex((other) => other.to === to) < index,
        label: edges.length === 1 && condition.type === 'always' ? '' : conditionSummary(condition),
      }))
      .filter(({ to }) => !to.startsWith('$')),
  );
  const crowded = all.filter(({ crosses }) => crosses).length > MAX_CROSS_EDGES;

  return all.map(({ id, to, index, crosses, label }) => {
    const selected = selection?.node === id && (selection.edge ?? index) === index;
    const faulty = findings.some(({ node, edge, tone }) => node === id && edge === index && tone === 'bad');
    const color = faulty ? '#b42318' : selected ? '#0f766e' : '#9fafb7';
    const collapsed = crosses && crowded;
    const short = label.length > MAX_LABEL ? `${label.slice(0, MAX_LABEL)}…` : label;
    return {
      id: `${id} ${index}`,
      type: 'line',
      source: id,
      target: to,
      hidden: collapsed && !selected && !faulty,
      data: { selection: { node: id, edge: index }, crosses, collapsed },
      label: crosses && !(selected && selection.edge === index) ? '' : short,
      style: { stroke: color, strokeWidth: selected ? 2 : 1.5, strokeDasharray: crosses ? '6 4' : undefined },
      markerEnd: { type: MarkerType.ArrowClosed, color },
    };
  });
}

/** Draws an edge. A node's edges share one horizontal line, so each label goes above its target. */
export function EdgeLine(props: EdgeProps<CanvasEdge>): ReactNode {
  const { sourceY, targetX, targetY, data, label, style, markerEnd } = props;
  const inTree = !data?.crosses && targetY > sourceY;
  const [path, labelX, labelY] = getSmoothStepPath({
    ...props,
    borderRadius: 10,
    offset: 10,
    centerY: inTree ? sourceY + 18 : undefined,
  });
  return (
    <BaseEdge
      path={path}
      style={style}
      markerEnd={markerEnd}
      label={label}
      labelX={inTree ? targetX : labelX}
      labelY={inTree ? targetY - 26 : labelY}
      labelBgBorderRadius={6}
    />
  );
}
