import { Background, Controls, ReactFlow, useNodesState, useReactFlow } from '@xyflow/react';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef } from 'react';
import { allNodes, type Finding, type Flow, type Selection } from '../draft/flow.js';
import { kindNames } from '../draft/node-names.js';
import { LANGUAGE, t } from '../state/language.js';
import { useStore } from '../state/store.js';
import { canvasEdges, EdgeLine } from './edges.js';
import { layOut, NODE_SIZE } from './layout.js';
import { type CardNode, NodeCard } from './node-card.js';

interface CanvasProps {
  flow: Flow;
  findings: Finding[];
  selection: Selection | undefined;
  onSelect(selection: Selection | undefined): void;
  onConnect(from: string, to: string): void;
  onMove(id: string, position: { x: number; y: number }): void;
}

const NODE_TYPES = { card: NodeCard };
const EDGE_TYPES = { line: EdgeLine };
const READABLE_ZOOM = 0.8;
const TOP_MARGIN = 40;

export function Canvas({ flow, findings, selection, onSelect, onConnect, onMove }: CanvasProps): ReactNode {
  const language = useStore(LANGUAGE);
  const view = useReactFlow();
  const frame = useRef<HTMLDivElement>(null);
  const [nodes, setNodes, onNodesChange] = useNodesState<CardNode>([]);
  // The layout is worked out again only when nodes or edges come and go, and not as a text is typed.
  const outline = JSON.stringify(
    allNodes(flow)
      .toSorted((a, b) => Number(b.id === flow.entry_node_id) - Number(a.id === flow.entry_node_id))
      .map(({ id, edges = [] }) => [id, edges.map(({ to }) => to)]),
  );
  const { positions, parents } = useMemo(() => layOut(JSON.parse(outline)), [outline]);
  const lines = canvasEdges(flow, parents, findings, selection);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the cards' words change with the language
  useEffect(() => {
    setNodes((drawn) =>
      allNodes(flow).map((node) => ({
        ...drawn.find(({ id }) => id === node.id),
        ...NODE_SIZE,
        id: node.id,
        type: 'card',
        zIndex: 1,
        position: node.position ?? positions.get(node.id) ?? { x: 0, y: 0 },
        data: {
          node,
          kind: kindNames()[node.type],
          selected: selection?.node === node.id,
          crossEdges: lines.filter(({ source, data }) => source === node.id && data?.collapsed).length,
          findings: findings.filter((finding) => finding.node === node.id),
          tag: node.global_condition
            ? 'Global'
            : node.id === flow.entry_node_id
              ? t('Start', 'Inicio')
              : undefined,
        },
      })),
    );
  }, [flow, positions, findings, selection, language, setNodes]);

  const centre = (id: string, below: number): void => {
    const place = allNodes(flow).find((node) => node.id === id)?.position ?? positions.get(id);
    if (place) void view.setCenter(place.x + NODE_SIZE.width / 2, place.y + below, { zoom: READABLE_ZOOM });
  };
  const follow = useEffectEvent((id: string) => centre(id, NODE_SIZE.height / 2));
  const selected = selection?.node;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new layout moves the selected node
  useEffect(() => {
    // Waits for the canvas to measure itself, since the inspector has just narrowed it.
    const timer = setTimeout(() => selected && follow(selected), 60);
    return () => clearTimeout(timer);
  }, [selected, positions]);

  return (
    <ReactFlow
      ref={frame}
      nodes={nodes}
      edges={lines}
      edgeTypes={EDGE_TYPES}
      nodeTypes={NODE_TYPES}
      minZoom={0.1}
      deleteKeyCode={null}
      nodesFocusable={false}
      edgesFocusable={false}
      forceColorMode="light"
      onInit={() =>
        centre(flow.entry_node_id, (frame.current?.clientHeight ?? 0) / 2 / READABLE_ZOOM - TOP_MARGIN)
      }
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
