import {
  allNodes,
  type Finding,
  type Flow,
  type FlowNode,
  isAboutMessage,
  seemsToAsk,
} from '../draft/flow.js';
import { t } from '../state/language.js';

/** Whether a message reads as a question, and yet goes straight on to another node. */
export function asksWithoutWaiting(node: FlowNode): boolean {
  const { edges = [] } = node;
  return (
    seemsToAsk(node) &&
    edges.some(({ to, condition }) => condition.type === 'always' && !to.startsWith('$')) &&
    !edges.some(({ condition }) => isAboutMessage(condition) || condition.type === 'timeout')
  );
}

/** Warns where a valid flow does not do what its drawing suggests. */
export function doubtsAbout(flow: Flow): Finding[] {
  const message = t(
    'it asks, but goes on without waiting for the answer',
    'pregunta, pero sigue sin esperar la respuesta',
  );
  return allNodes(flow)
    .filter(asksWithoutWaiting)
    .map(({ id }) => ({ tone: 'warn', node: id, field: '', problem: { code: '', params: {}, message } }));
}
