import type { CompiledFlow, Timeout } from './compile.js';
import type { FlowState } from './state.js';

/** Names an edge in `Silence.taken`, also in a later version of the flow. */
export const timeoutKey = ({ node, to, minutes }: Timeout): string => JSON.stringify([node, to, minutes]);

/**
 * The edge that is taken if nothing follows the customer's message number `seq`: the shortest that this silence has not
 * taken yet. A booking or shop node has one only while something is left half done.
 */
export function nextTimeout(
  flow: CompiledFlow | null | undefined,
  state: FlowState,
  seq: number,
): Timeout | undefined {
  const { at, silence } = state;
  const timeouts = at && flow?.timeouts.get(at.node);
  if (!timeouts) return undefined;
  const type = flow?.nodes.get(at.node)?.type;
  if (type === 'shop' && !at.cart?.lines.length) return undefined;
  if (type === 'booking' && !at.dialogue?.question) return undefined;
  const taken = silence?.seq === seq ? silence.taken : [];
  return timeouts.find((timeout) => !taken.includes(timeoutKey(timeout)));
}
