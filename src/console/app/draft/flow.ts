import type { ReportedProblem } from '../words/index.js';

/** The edge target that goes back to the node where the conversation was before a global node. */
export const RETURN = '$return';

/** The edge targets that end the flow, and that start it over. */
export const END = '$end';
export const RESTART = '$restart';

export interface Condition {
  type: 'always' | 'llm_decision' | 'variable' | 'tool_result' | 'intent' | 'timeout';
  minutes?: number | null;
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
export type NodeKind = 'say' | 'ask' | 'answer' | 'booking' | 'shop' | 'prompt' | 'tool' | 'set_variables';

/** A node, with the fields of every kind optional as its form holds them. The gateway validates it. */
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
  variable?: string;
  expects?: string;
  retry_text?: string;
  files?: string[] | null;
  location?: { latitude: number; longitude: number; name: string | null; address: string | null } | null;
  texts?: Record<string, string | { es?: string; en?: string }>;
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
  ask: { text: '', expects: 'text' },
  answer: {},
  booking: {},
  shop: {},
  prompt: { instructions: '' },
  tool: { tool: '' },
  set_variables: { variables: {} },
};

export function allNodes(flow: Flow): FlowNode[] {
  return [...flow.nodes, ...(flow.global_nodes ?? [])];
}

/** The flow with these nodes. Those with a global condition go in `global_nodes`. */
export function withNodes(flow: Flow, nodes: FlowNode[]): Flow {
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
  const variable = type === 'ask' ? { variable: `reply_${number}` } : {};
  return { id: `${type}_${number}`, type, ...BLANKS[type], ...variable };
}

export function addNode(flow: Flow | null, node: FlowNode): Flow {
  return flow ? { ...flow, nodes: [...flow.nodes, node] } : { entry_node_id: node.id, nodes: [node] };
}

/** Removes a node and the edges to it. It returns null if no node but global ones is left. */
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
  if (type === 'intent') return { type, name: '' };
  if (type === 'timeout') return { type, minutes: 60 };
  return type === 'llm_decision' ? { type, description: '' } : { type };
}

export const ANY_ANSWER: Condition = { type: 'variable', name: 'reply', operator: 'exists' };

/** Whether a condition is about the customer's message. A `say` node waits only if it has such an edge. */
export function isAboutMessage({ type, name = '' }: Condition): boolean {
  return type === 'intent' || (type === 'variable' && /^(reply|choice)(\.|$)/.test(name));
}

/** Whether a `say` node reads as a question: it has buttons, or ends in a question mark. */
export function seemsToAsk({ type, text = '', buttons = [] }: FlowNode): boolean {
  return type === 'say' && (buttons.length > 0 || /[?？][^\p{L}\p{N}]*$/u.test(text.slice(-40)));
}

/** The condition that a new edge from this node most likely means. */
function likelyCondition(from: FlowNode): Condition {
  if (from.type === 'prompt') return blankCondition('llm_decision');
  const conditions = (from.edges ?? []).map(({ condition }) => condition);
  const labels = from.type === 'say' && Array.isArray(from.buttons) ? from.buttons : [];
  const free = labels.find((label) => !conditions.some(({ value }) => [value].flat().includes(label)));
  if (free && !free.includes('{{')) return { type: 'variable', name: 'reply', operator: 'eq', value: free };
  if (conditions.some(takesAnything)) return blankCondition('variable');
  return seemsToAsk(from) ? ANY_ANSWER : blankCondition('always');
}

const isAnyAnswer = ({ name, operator }: Condition): boolean => name === 'reply' && operator === 'exists';
const takesAnything = (condition: Condition): boolean =>
  condition.type === 'always' || isAnyAnswer(condition);

/** Adds an edge, and says where it is. It goes ahead of one for any answer, which would leave it none. */
export function connectNodes(flow: Flow, from: FlowNode, to: string): [Flow, Selection] {
  const edges = from.edges ?? [];
  const ahead = edges.findIndex(({ condition }) => isAnyAnswer(condition));
  const edge = ahead < 0 ? edges.length : ahead;
  const added = edges.toSpliced(edge, 0, { to, condition: likelyCondition(from) });
  return [replaceNode(flow, { ...from, edges: added }), { node: from.id, edge }];
}

/** A fault or a warning of the flow's validation, with the node and edge that it is about. */
export interface Finding {
  tone: 'bad' | 'warn';
  /** The field's path within its node or edge, or the whole path if it has no node. */
  field: string;
  problem: ReportedProblem;
  node?: string;
  edge?: number;
}

/** Reads a path such as flow.nodes[2].edges[0].to as the node and the edge that it is about. */
export function locateIssue(
  flow: Flow,
  { path, ...problem }: ReportedProblem & { path: string },
  tone: Finding['tone'],
): Finding {
  const [, list, index, edge, field = ''] =
    /\b(global_nodes|nodes)\[(\d+)\](?:\.edges\[(\d+)\])?\.?(.*)/.exec(path) ?? [];
  const node = (list === 'nodes' ? flow.nodes : flow.global_nodes)?.[Number(index)]?.id;
  return {
    tone,
    node,
    edge: edge ? Number(edge) : undefined,
    field: node ? field : path,
    problem,
  };
}

export function moveNode(flow: Flow, id: string, position: FlowNode['position']): Flow {
  return withNodes(
    flow,
    allNodes(flow).map((node) => (node.id === id ? { ...node, position } : node)),
  );
}

/** Clears the nodes' saved positions, so that they are laid out automatically. */
export function withoutPositions(flow: Flow): Flow {
  return withNodes(
    flow,
    allNodes(flow).map(({ position: _, ...node }) => node),
  );
}
