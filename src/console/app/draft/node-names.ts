import { t } from '../state/language.js';
import { allNodes, type Flow, type FlowNode, type NodeKind } from './flow.js';

const MAX_EXCERPT = 40;

export function kindNames(): Record<NodeKind, string> {
  return {
    say: t('Message', 'Mensaje'),
    ask: t('Question', 'Pregunta'),
    answer: t('Answer', 'Respuesta'),
    shop: t('Shop', 'Tienda'),
    booking: t('Bookings', 'Citas'),
    prompt: t('Stage', 'Etapa'),
    tool: t('Tool', 'Herramienta'),
    set_variables: t('Set or branch', 'Asignar o decidir'),
  };
}

const madeUpNumber = ({ id, type }: FlowNode): string | undefined =>
  new RegExp(`^${type}_(\\d+)$`).exec(id)?.[1];

/** A node's title, or else its id. An id that the canvas made up, such as `say_1`, reads as "Message 1". */
export function nodeName(node: FlowNode): string {
  const number = madeUpNumber(node);
  return node.name || (number ? `${kindNames()[node.type]} ${number}` : node.id);
}

/** Names a node away from its card. One that nobody named also shows how its text starts. */
export function nodeTitle(node: FlowNode): string {
  const text = node.text ?? node.instructions;
  if (node.name || !madeUpNumber(node) || !text) return nodeName(node);
  return `${nodeName(node)}: ${text.slice(0, MAX_EXCERPT)}${text.length > MAX_EXCERPT ? '…' : ''}`;
}

export function nodeTitles(flow: Flow): Record<string, string> {
  return Object.fromEntries(allNodes(flow).map((node) => [node.id, nodeTitle(node)]));
}
