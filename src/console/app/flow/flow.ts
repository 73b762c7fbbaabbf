import type { Issue } from '../api/client.js';

export const RETURN = '$return';

export interface Condition {
  type: 'always' | 'llm_decision' | 'variable' | 'tool_result';
  description?: string;
  name?: string;
  operator?: string;
  value?: unknown;
  tool?: string;
  status?: string;
  path?: string;
}
export interface FlowEdge {
  id?: string;
  to: string;
  priority?: number;
  condition: Condition;
}
export type NodeKind = 'say' | 'prompt' | 'tool' | 'set_variables';

/** The fields of all kinds together, as a form holds them. The gateway says which go with which. */
export interface FlowNode {
  id: string;
  type: NodeKind;
  name?: string;
  edges?: FlowEdge[];
  skip_rules?: boolean;
  position?: { x: number; y: number };
  global_condition?: Condition;
  text?: string;
  buttons?: string[] | string;
  instructions?: string;
  tools?: string[];
  collect?: { name: string; type?: string; description?: string }[];
  tool?: string;
  arguments?: Record<string, unknown>;
  variables?: Record<string, unknown>;
}
export interface Flow {
  entry_node_id: string;
  nodes: FlowNode[];
  global_nodes?: FlowNode[];
}

export interface Selection {
  node: string;
  edge?: number;
}

const BLANKS: Record<NodeKind, Partial<FlowNode>> = {
  say: { text: '' },
  prompt: { instructions: '' },
  tool: { tool: '' },
  set_variables: { variables: {} },
};

export function allNodes(flow: Flow): FlowNode[] {
  return [...flow.nodes, ...(flow.global_nodes ?? [])];
}

export function nodeTitles(flow: Flow): Record<string, string> {
  return Object.fromEntries(allNodes(flow).map(({ id, name }) => [id, name || id]));
}

/** A node is global exactly when it has a global condition. */
function withNodes(flow: Flow, nodes: FlowNode[]): Flow {
  const globals = nodes.filter((node) => node.global_condition);
  return {
    entry_node_id: flow.entry_node_id,
    nodes: nodes.filter((node) => !node.global_condition),
    ...(globals.length > 0 || flow.global_nodes ? { global_nodes: globals } : {}),
  };
}

export function replaceNode(flow: Flow, node: FlowNode): Flow {
  return withNodes(
    flow,
    allNodes(flow).map((other) => (other.id === node.id ? node : other)),
  );
}

export function newNode(flow: Flow | null, type: NodeKind): FlowNode {
  const taken = new Set(flow ? allNodes(flow).map(({ id }) => id) : []);
  let number = 1;
  while (taken.has(`${type}_${number}`)) number += 1;
  return { id: `${type}_${number}`, type, ...BLANKS[type] };
}

export function addNode(flow: Flow | null, node: FlowNode): Flow {
  return flow ? { ...flow, nodes: [...flow.nodes, node] } : { entry_node_id: node.id, nodes: [node] };
}

/** The edges into it go too. With no ordinary node left, there is no flow. */
export function removeNode(flow: Flow, id: string): Flow | null {
  const rest = withNodes(
    flow,
    allNodes(flow)
      .filter((node) => node.id !== id)
      .map((node) => ({ ...node, edges: node.edges?.filter(({ to }) => to !== id) })),
  );
  const [first] = rest.nodes;
  if (!first) return null;
  return flow.entry_node_id === id ? { ...rest, entry_node_id: first.id } : rest;
}

export function blankCondition(type: Condition['type']): Condition {
  if (type === 'variable') return { type, name: 'reply', operator: 'contains' };
  return type === 'llm_decision' ? { type, description: '' } : { type };
}

/** A stage cannot have an edge that is always taken, and a second such edge would never be. */
export function connectNodes(flow: Flow, from: FlowNode, to: string): Flow {
  const edges = from.edges ?? [];
  const plain = edges.some(({ condition }) => condition.type === 'always') ? 'variable' : 'always';
  return replaceNode(flow, {
    ...from,
    edges: [...edges, { to, condition: blankCondition(from.type === 'prompt' ? 'llm_decision' : plain) }],
  });
}

export interface Finding {
  tone: 'bad' | 'warn';
  /** Within its node or edge, or else the whole path. */
  field: string;
  message: string;
  node?: string;
  edge?: number;
}

/** Reads a path such as flow.nodes[2].edges[0].to as the node and the edge that it is about. */
export function placeIssue(flow: Flow, { path, message }: Issue, tone: Finding['tone']): Finding {
  const [, list, index, edge, field = ''] =
    /\b(global_nodes|nodes)\[(\d+)\](?:\.edges\[(\d+)\])?\.?(.*)/.exec(path) ?? [];
  const node = (list === 'nodes' ? flow.nodes : flow.global_nodes)?.[Number(index)]?.id;
  return {
    tone,
    node,
    edge: edge ? Number(edge) : undefined,
    field: node ? field : path,
    message,
  };
}

export function placeNode(flow: Flow, id: string, position: FlowNode['position']): Flow {
  return withNodes(
    flow,
    allNodes(flow).map((node) => (node.id === id ? { ...node, position } : node)),
  );
}

/** With no positions of their own, nodes are laid out automatically. */
export function tidied(flow: Flow): Flow {
  return withNodes(
    flow,
    allNodes(flow).map(({ position: _, ...node }) => node),
  );
}
