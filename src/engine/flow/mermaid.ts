import { conditionText } from './conditions.js';
import { END, type Flow, type FlowNode, isQuestion, RESTART, RETURN } from './shape.js';

const MAX_LABEL_LENGTH = 60;
const SPECIAL_BOXES = new Map([
  [RETURN, 'back([return])'],
  [END, 'over(["end"])'],
  [RESTART, 'again([restart])'],
]);

/** Anything but letters, digits and plain punctuation becomes an entity, so that a label stays text. */
function label(text: string): string {
  const letters = [...text.replace(/\s+/g, ' ').trim()];
  const short =
    letters.length > MAX_LABEL_LENGTH
      ? `${letters.slice(0, MAX_LABEL_LENGTH - 1).join('')}…`
      : letters.join('');
  return short.replace(/[^\p{L}\p{N} .,?¿!¡…]/gu, (character) => `#${character.codePointAt(0)};`);
}

function box(node: FlowNode): string {
  const titled = (detail: string): string => `"${label(node.name || node.id)}<br>${label(detail)}"`;
  switch (node.type) {
    case 'prompt':
      return `(${titled(node.instructions)})`;
    case 'ask':
    case 'say':
      return isQuestion(node) ? `{{${titled(node.text)}}}` : `[${titled(node.text)}]`;
    case 'booking':
      return `{{${titled('books, lists, moves and cancels')}}}`;
    case 'shop':
      return `{{${titled('finds products and takes orders')}}}`;
    case 'answer':
      return `[${titled('answers from records and documents')}]`;
    case 'tool':
      return `[[${titled(node.tool)}]]`;
    case 'set_variables':
      return `[/${titled(`set ${Object.keys(node.variables).join(', ')}`)}/]`;
  }
}

/** Draws a flow as a Mermaid flowchart. */
export function toMermaid({ entry_node_id, nodes, global_nodes = [] }: Flow): string {
  const all = [...nodes, ...global_nodes];
  // An admin's id could be one of Mermaid's own words, such as "end".
  const keys = new Map(all.map(({ id }, index) => [id, `n${index}`]));
  const keyOf = (id: string): string => SPECIAL_BOXES.get(id) ?? keys.get(id) ?? `missing["${label(id)}"]`;
  const lines = [
    ...all.map((node) => `${keyOf(node.id)}${box(node)}`),
    `start([start]) --> ${keyOf(entry_node_id)}`,
    ...global_nodes.map(
      (node) =>
        `anywhere([anywhere]) -.->|"${label(conditionText(node.global_condition))}"| ${keyOf(node.id)}`,
    ),
    ...all.flatMap(({ id, edges = [] }) =>
      edges.map(({ to, condition }) => `${keyOf(id)} -->|"${label(conditionText(condition))}"| ${keyOf(to)}`),
    ),
  ];
  return `flowchart TD\n${lines.map((line) => `  ${line}\n`).join('')}`;
}
