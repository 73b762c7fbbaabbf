import {
  Background,
  Controls,
  type Edge,
  MarkerType,
  ReactFlow,
  useNodesState,
  useReactFlow,
} from '@xyflow/react';
import { type ReactNode, useEffect, useEffectEvent, useMemo } from 'react';
import { LANGUAGE, t } from '../state/language.js';
import { useStore } from '../state/store.js';
import { allNodes, type Finding, type Flow, RETURN } from './flow.js';
import { type Layout, layOut, NODE_SIZE } from './layout.js';
import { type CardNode, NodeCard } from './node-card.js';
import { conditionSummary, kindNames } from './words.js';

export interface Selection {
  node: string;
  edge?: number;
}
interface CanvasProps {
  flow: Flow;
  findings: Finding[];
  selection: Selection | undefined;
  onSelect(selection: Selection | undefined): void;
  onConnect(from: string, to: string): void;
  onMove(id: string, position: { x: number; y: number }): void;
}

const NODE_TYPES = { card: NodeCard };
const READABLE_ZOOM = 0.8;
const MAX_LABEL = 30;

function edgesOf(
  { flow, findings, selection }: CanvasProps,
  parents: Layout['parents'],
): Edge<{ selection: Selection }>[] {
  return allNodes(flow).flatMap(({ id, edges = [] }) =>
    edges.flatMap(({ to, condition }, index) => {
      if (to === RETURN) return [];
      const chosen = selection?.node === id && (selection.edge ?? index) === index;
      const faulty = findings.some(({ node, edge, tone }) => node === id && edge === index && tone === 'bad');
      const color = faulty ? '#b42318' : chosen ? '#0f766e' : '#9fafb7';
      // An edge across the tree stays faint until its node is chosen.
      const across = parents.get(to) !== id;
      const faint = across && !chosen && !faulty;
      const label =
        (across && !(chosen && selection.edge === index)) ||
        (edges.length === 1 && condition.type === 'always')
          ? ''
          : conditionSummary(condition);
      return {
        id: `${id} ${index}`,
        source: id,
        target: to,
        data: { selection: { node: id, edge: index } },
        label: label.length > MAX_LABEL ? `${label.slice(0, MAX_LABEL)}…` : label,
        labelStyle: { fontSize: 11 },
        labelBgBorderRadius: 6,
        style: {
          stroke: color,
          strokeWidth: chosen ? 2.5 : 1.5,
          ...(faint && { opacity: 0.28, strokeDasharray: 4 }),
        },
        markerEnd: { type: MarkerType.ArrowClosed, color },
      };
    }),
  );
}

export function Canvas(props: CanvasProps): ReactNode {
  const { flow, findings, selection, onSelect, onConnect, onMove } = props;
  const language = useStore(LANGUAGE);
  const view = useReactFlow();
  const [nodes, setNodes, onNodesChange] = useNodesState<CardNode>([]);
  // The layout is worked out again only when nodes or edges come and go, and not as a text is typed.
  const outline = JSON.stringify(
    allNodes(flow)
      .toSorted((a, b) => Number(b.id === flow.entry_node_id) - Number(a.id === flow.entry_node_id))
      .map(({ id, edges = [] }) => [id, edges.map(({ to }) => to)]),
  );
  const { places, parents } = useMemo(() => layOut(JSON.parse(outline)), [outline]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the cards' words change with the language
  useEffect(() => {
    setNodes((drawn) =>
      allNodes(flow).map((node) => ({
        ...drawn.find(({ id }) => id === node.id),
        ...NODE_SIZE,
        id: node.id,
        type: 'card',
        zIndex: 1,
        position: node.position ?? places.get(node.id) ?? { x: 0, y: 0 },
        data: {
          node,
          kind: kindNames()[node.type],
          chosen: selection?.node === node.id,
          findings: findings.filter((finding) => finding.node === node.id),
          tag: node.global_condition
            ? 'Global'
            : node.id === flow.entry_node_id
              ? t('Start', 'Inicio')
              : undefined,
        },
      })),
    );
  }, [flow, places, findings, selection, language, setNodes]);

  const centre = (id: string, below: number): void => {
    const place = allNodes(flow).find((node) => node.id === id)?.position ?? places.get(id);
    if (place) void view.setCenter(place.x + NODE_SIZE.width / 2, place.y + below, { zoom: READABLE_ZOOM });
  };
  const follow = useEffectEvent((id: string) => centre(id, NODE_SIZE.height / 2));
  const chosen = selection?.node;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new layout moves the chosen node
  useEffect(() => {
    // The canvas must first learn its width beside the form.
    const timer = setTimeout(() => chosen && follow(chosen), 60);
    return () => clearTimeout(timer);
  }, [chosen, places]);

  return (
    <ReactFlow
      nodes={nodes}
      edges={edgesOf(props, parents)}
      nodeTypes={NODE_TYPES}
      minZoom={0.1}
      deleteKeyCode={null}
      nodesFocusable={false}
      edgesFocusable={false}
      forceColorMode="light"
      onInit={() => centre(flow.entry_node_id, 240)}
      onNodesChange={onNodesChange}
      onNodeClick={(_, { id }) => onSelect({ node: id })}
      onEdgeClick={(_, { data }) => onSelect(data?.selection)}
      onPaneClick={() => onSelect(undefined)}
      onNodeDragStop={(_, { id, position }) =>
        onMove(id, { x: Math.round(position.x), y: Math.round(position.y) })
      }
      onConnect={({ source, target }) => onConnect(source, target)}
      ariaLabelConfig={{
        'controls.zoomIn.ariaLabel': t('Zoom in', 'Acercar'),
        'controls.zoomOut.ariaLabel': t('Zoom out', 'Alejar'),
        'controls.fitView.ariaLabel': t('Show all', 'Ver todo'),
      }}
    >
      <Background gap={20} />
      <Controls showInteractive={false} />
    </ReactFlow>
  );
}
