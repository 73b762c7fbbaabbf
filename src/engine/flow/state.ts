export interface Offer {
  label: string;
  item: unknown;
}

export interface Place {
  node: string;
  /** Each tool's latest call in this visit. The tool's variable will not do, since a detour may replace it. */
  results: { tool: string; ok: boolean; result: unknown }[];
  /** The buttons that the node offered. */
  offers: Offer[];
}

/** Where a contact stands in a session's flow. It is committed with each turn. */
export interface FlowState {
  /** Null before the flow is entered, and after it has ended. */
  at: Place | null;
  /** Set while a global node's chain runs. `back` is where it was, where it was about to go, or null at the end. */
  detour: { back: Place | string | null } | null;
  variables: Record<string, unknown>;
  /** Global nodes whose condition is still true since they fired. */
  latched: string[];
}

export function newFlowState(): FlowState {
  return { at: null, detour: null, variables: {}, latched: [] };
}
