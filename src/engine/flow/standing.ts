import { spelledOut } from '../lookup/topics.js';
import { hasCue } from '../shop/phrases.js';
import type { CompiledFlow } from './compile.js';
import { pressedButton } from './render.js';
import type { FlowState } from './state.js';

// What the code outside the flow asks about a conversation's place in it, or does to that place.

/** Whether rules are skipped for this message: at a node that says so, and for a press of one of the node's buttons. */
export function skipsRules(flow: CompiledFlow, { at }: FlowState, text: string): boolean {
  const node = at && flow.nodes.get(at.node);
  // During an order, "that's all" is no goodbye.
  const endsList = at?.cart && hasCue(spelledOut(text), 'enough');
  return Boolean(node && (node.skip_rules || endsList || pressedButton(at.offers, text)));
}

/** Whether the conversation is at a question that a message with no text can answer. */
export function waitsForFile(flow: CompiledFlow, { at }: FlowState): boolean {
  const node = at && flow.nodes.get(at.node);
  return node?.type === 'ask' && node.expects === 'file';
}

/** Leaves the flow where it should go on once the person hands the conversation back. */
export function settleAfterHandoff(flow: CompiledFlow, state: FlowState): void {
  const node = flow.nodes.get(state.at?.node ?? '');
  if (state.detour) abandonDetour(state);
  else if (node?.type === 'tool' && !node.edges?.length) state.at = null;
}

/** Leaves a global node's chain for where the conversation waited. */
export function abandonDetour(state: FlowState): void {
  const back = state.detour?.back ?? null;
  Object.assign(state, { at: typeof back === 'string' ? null : back, detour: null });
}

/** Whether the customer is in the middle of a booking or an order, or has been asked for their yes to a write. */
export function isMidTask({ at, detour, proposal }: FlowState): boolean {
  const places = [at, typeof detour?.back === 'object' ? detour.back : null];
  return proposal !== undefined || places.some((place) => place?.dialogue?.task || place?.cart?.lines.length);
}
