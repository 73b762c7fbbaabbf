import type { Ask } from '../../src/engine/flow/shape.js';
import type { Both, EdgeData, NodeData } from '../shape.js';
import { BACK_BUTTON } from './common-nodes.js';
import { ifReplyIs, ifReplyMeans } from './edges.js';
import { ACKNOWLEDGEMENT, BACK, NEVER_MIND, YES } from './phrases.js';

/**
 * An `ask` node that can be left: for the node `menu`, for `backed_out`, or by an old button of the menu. A bare "ok"
 * gets the question again, and an answer goes on by `edges`.
 */
export const question = (
  variable: string,
  {
    text,
    expects = 'text',
    menu,
    edges,
  }: { text: Both; expects?: Ask['expects']; menu: Both[]; edges: EdgeData[] },
): NodeData => ({
  id: `ask_${variable}`,
  type: 'ask',
  text,
  variable,
  expects,
  buttons: [BACK_BUTTON],
  edges: [
    ifReplyMeans('menu', BACK),
    ifReplyMeans('backed_out', NEVER_MIND),
    ...menu.map((label) => ifReplyIs(label, '$restart')),
    ifReplyMeans(`ask_${variable}`, YES, ACKNOWLEDGEMENT),
    ...edges,
  ],
});
