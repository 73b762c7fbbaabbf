import type { Flow, FlowNode, GlobalNode } from './shape.js';

/** A flow with its nodes indexed by id, ready to be walked. */
export interface CompiledFlow {
  entry: string;
  /** Global nodes too. */
  nodes: Map<string, FlowNode>;
  globals: GlobalNode[];
  /** Finding it out can cost a query, so only a flow that names it does. */
  readsModelAvailable: boolean;
}

export function compileFlow(flow: Flow): CompiledFlow {
  const globals = flow.global_nodes ?? [];
  return {
    entry: flow.entry_node_id,
    nodes: new Map([...flow.nodes, ...globals].map((node) => [node.id, node])),
    globals,
    readsModelAvailable: JSON.stringify(flow).includes('model_available'),
  };
}
