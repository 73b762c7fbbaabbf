import type { Both, NodeData } from '../shape.js';
import { ending } from './common-nodes.js';
import { always, ifFound, ifSet } from './edges.js';

const MOST_OFFERED = 4;

/** The reply to a message that is in neither the catalogue nor the documents, and may have been meant for either. */
export const notInCatalogue = (item: Both): Both => ({
  es: `No encontré ningún ${item.es} con ese nombre, ni otra información sobre eso. Prueba con una sola palabra del nombre, o elige una opción.`,
  en: `I found no ${item.en} with that name, and nothing else about that. Try one word of its name, or choose an option.`,
});

/**
 * From the node `look_up`, finds the message among the names of an entity with `name`, `price` and `stock`, with no
 * model: a whole name, then part of one, then any word of one. What names no record goes on to the documents.
 */
export function catalogue(entity: string, menu: Both[]): NodeData[] {
  const tool = `query_${entity}`;
  const first = `${tool}.records.0`;
  const named = (op: string): Record<string, unknown> => ({
    filters: [{ field: 'name', op, value: '{{reply}}' }],
    sort: 'name',
    limit: MOST_OFFERED,
  });
  // A flow cannot loop over a list, so each number of matches has a node of its own.
  const counts = Array.from({ length: MOST_OFFERED - 1 }, (_, index) => MOST_OFFERED - index);
  const matches = [
    ...counts.map((count) => ifFound('records', `items_${count}`, count)),
    ifFound('records', 'item'),
  ];

  return [
    {
      id: 'look_up',
      type: 'tool',
      tool,
      arguments: named('eq'),
      edges: [ifFound('records', 'item'), always('look_wider')],
    },
    {
      id: 'look_wider',
      type: 'tool',
      tool,
      arguments: named('contains'),
      edges: [...matches, always('look_by_word')],
    },
    {
      id: 'look_by_word',
      type: 'tool',
      tool,
      arguments: named('mentions'),
      edges: [...matches, always('search')],
    },
    ...counts.map(
      (count): NodeData => ({
        id: `items_${count}`,
        type: 'say',
        text: {
          es: `Encontré {{${tool}.total}} resultados. Elige uno, o escribe un nombre más preciso.`,
          en: `I found {{${tool}.total}} matches. Choose one, or type a more exact name.`,
        },
        buttons: Array.from({ length: count }, (_, index) => `{{${tool}.records.${index}.name}}`),
      }),
    ),
    {
      id: 'item',
      type: 'set_variables',
      variables: { item: `{{${first}}}` },
      edges: [
        { to: 'sold_out', condition: { type: 'variable', name: 'item.stock', operator: 'lte', value: 0 } },
        ifSet('item.price', 'priced'),
        always('unpriced'),
      ],
    },
    ending(
      'sold_out',
      { es: '{{item.name}}: sin existencias por ahora.', en: '{{item.name}}: out of stock for now.' },
      menu,
    ),
    ending(
      'priced',
      { es: '{{item.name}}. Precio: {{item.price}}', en: '{{item.name}}. Price: {{item.price}}' },
      menu,
    ),
    ending(
      'unpriced',
      {
        es: '{{item.name}} está en el catálogo, pero no tengo su precio.',
        en: "{{item.name}} is in the catalog, but I don't have its price.",
      },
      menu,
    ),
  ];
}
