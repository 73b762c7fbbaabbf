import { BaseEdge, type Edge, type EdgeProps, getSmoothStepPath, MarkerType } from '@xyflow/react';
import type { ReactNode } from 'react';
import { allNodes, type Finding, type Flow, RETURN, type Selection } from './flow.js';
import type { Layout } from './layout.js';
import { conditionSummary } from './words.js';

/** A jump is an edge that the tree was not laid out by, such as one back to a menu. */
export type FlowLine = Edge<{ selection: Selection; jump: boolean; folded: boolean }>;

const MAX_LABEL = 34;
/** With more jumps than this they would cover the tree, so each is drawn only while its node is chosen. */
const MAX_JUMPS_DRAWN = 10;

export function linesOf(
  flow: Flow,
  parents: Layout['parents'],
  findings: Finding[],
  selection: Selection | undefined,
): FlowLine[] {
  const all = allNodes(flow).flatMap(({ id, edges = [] }) =>
    edges
      .map(({ to, condition }, index) => ({
        id,
        to,
        index,
        jump: parents.get(to) !== id || edges.findIndex((other) => other.to === to) < index,
        label: edges.length === 1 && condition.type === 'always' ? '' : conditionSummary(condition),
      }))
      .filter(({ to }) => to !== RETURN),
  );
  const crowded = all.filter(({ jump }) => jump).length > MAX_JUMPS_DRAWN;

  return all.map(({ id, to, index, jump, label }) => {
    const chosen = selection?.node === id && (selection.edge ?? index) === index;
    const faulty = findings.some(({ node, edge, tone }) => node === id && edge === index && tone === 'bad');
    const color = faulty ? '#b42318' : chosen ? '#0f766e' : '#9fafb7';
    const folded = jump && crowded;
    const short = label.length > MAX_LABEL ? `${label.slice(0, MAX_LABEL)}…` : label;
    return {
      id: `${id} ${index}`,
      type: 'line',
      source: id,
      target: to,
      hidden: folded && !chosen && !faulty,
      data: { selection: { node: id, edge: index }, jump, folded },
      label: jump && !(chosen && selection.edge === index) ? '' : short,
      style: { stroke: color, strokeWidth: chosen ? 2 : 1.5, strokeDasharray: jump ? '6 4' : undefined },
      markerEnd: { type: MarkerType.ArrowClosed, color },
    };
  });
}

/** A node's edges share a bar below it, so each label stands over the node that it leads to. */
export function Line(props: EdgeProps<FlowLine>): ReactNode {
  const { sourceY, targetX, targetY, data, label, style, markerEnd } = props;
  const inTree = !data?.jump && targetY > sourceY;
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
