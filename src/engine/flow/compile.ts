import type { Flow, FlowNode, GlobalNode } from './shape.js';

/** A flow with its nodes indexed by id, ready to be walked. */
export interface CompiledFlow {
  entry: string;
  /** Global nodes too. */
  nodes: Map<string, FlowNode>;
  globals: GlobalNode[];
  /** The booking node that takes the answers to reminders. */
  booking: string | undefined;
  /** Finding it out can cost a query, so only a flow that names it does. */
  readsModelAvailable: boolean;
}

export function compileFlow(flow: Flow): CompiledFlow {
  const globals = flow.global_nodes ?? [];
  return {
    entry: flow.entry_node_id,
    nodes: new Map([...flow.nodes, ...globals].map((node) => [node.id, node])),
    globals,
    booking: [...flow.nodes, ...globals].find(({ type }) => type === 'booking')?.id,
    readsModelAvailable: JSON.stringify(flow).includes('model_available'),
  };
}
