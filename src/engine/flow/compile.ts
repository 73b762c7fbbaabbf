import type { Flow, FlowNode, GlobalNode } from './shape.js';

/** A timeout edge, with the node that it leaves. */
export interface Timeout {
  node: string;
  to: string;
  minutes: number;
}

/** A flow with its nodes indexed by id, ready to be walked. */
export interface CompiledFlow {
  entry: string;
  /** Global nodes too. */
  nodes: Map<string, FlowNode>;
  globals: GlobalNode[];
  /** The booking node that takes the answers to reminders. */
  booking: string | undefined;
  /** Whether it names `model_available`. Only then is the model looked up first, which can cost a query. */
  readsModelAvailable: boolean;
  /** For each node that has timeout edges, the shortest first. */
  timeouts: Map<string, Timeout[]>;
}

export function compileFlow(flow: Flow): CompiledFlow {
  const globals = flow.global_nodes ?? [];
  const all = [...flow.nodes, ...globals];
  return {
    entry: flow.entry_node_id,
    nodes: new Map(all.map((node) => [node.id, node])),
    globals,
    booking: all.find(({ type }) => type === 'booking')?.id,
    readsModelAvailable: JSON.stringify(flow).includes('model_available'),
    timeouts: new Map(
      all.map((node) => [node.id, timeoutsOf(node)] as const).filter(([, own]) => own.length > 0),
    ),
  };
}

function timeoutsOf({ id, edges = [] }: FlowNode): Timeout[] {
  return edges
    .flatMap(({ to, condition }) =>
      condition.type === 'timeout' ? [{ node: id, to, minutes: condition.minutes }] : [],
    )
    .sort((one, other) => one.minutes - other.minutes);
}
