import { SHOP_MENU as MENU, SHOP_TEXTS } from '../../src/engine/shop/texts.js';
import type { FlowData } from '../shape.js';
import { ifModelSees, ifSet } from './edges.js';
import { ALERT_NODE, emergencyNodes } from './emergency.js';

export const SHOP_MENU = MENU.map((button) => SHOP_TEXTS[`button_${button}`]);

/** The shop node knows the usual ways to say these. It turns to the examples for a message that it made nothing of. */
export const SHOP_INTENTS = [
  {
    name: 'order',
    examples: [
      'quiero hacer una compra',
      'cómo hago para comprar?',
      'cómo se hace un pedido?',
      'how do I order?',
      'how can I buy from you?',
    ],
  },
  {
    name: 'order_status',
    examples: [
      'sigo esperando lo que encargué',
      'todavía no recibí nada',
      'ya lo despacharon?',
      "I'm still waiting for my stuff",
      'has it been dispatched yet?',
    ],
  },
  {
    name: 'order_change',
    examples: [
      'me mandaron otra cosa',
      'me equivoqué de talle al pedir',
      'faltó un artículo en la caja',
      'you sent me something else',
      'part of it was missing from the box',
    ],
  },
  {
    name: 'other',
    examples: [
      'tienen mochilas?',
      'quiero una lámpara',
      'cuánto cuesta el envío?',
      'cuánto tarda en llegar un pedido?',
      'hay compra mínima?',
      'puedo devolver algo?',
      'qué talles hay?',
      'do you have backpacks?',
      'I want a lamp',
      'how long does an order take?',
      'how do I pay?',
      'can I return things?',
    ],
  },
];

/**
 * The shop node takes every message, and takes orders by itself. While there is a model, a message that is not about an
 * order goes to a stage, for one answer. An order that is left half done gets one reminder, after an hour.
 */
export const shopFlow: FlowData = {
  entry_node_id: 'shop',
  nodes: [
    {
      id: 'shop',
      name: { es: 'Productos y pedidos', en: 'Products and orders' },
      type: 'shop',
      edges: [
        {
          to: 'assist',
          condition: { type: 'variable', name: '$shop.outcome', operator: 'eq', value: 'other' },
        },
        { to: 'shop', condition: { type: 'timeout', minutes: 60 } },
      ],
    },
    {
      id: 'assist',
      name: { es: 'Otras consultas', en: 'Other questions' },
      type: 'prompt',
      instructions: {
        es: 'Busca en el catálogo antes de hablar de un producto, y en sus pedidos antes de hablar de uno. No tomes pedidos: de eso se ocupa la tienda.',
        en: 'Search the catalog before you speak of a product, and their orders before you speak of one. Take no order: the shop deals with those.',
      },
      tools: [
        'query_products',
        'query_orders',
        'query_customers',
        'update_customers',
        'search_knowledge',
        'handoff_to_human',
      ],
      edges: [
        ifModelSees({ es: 'Quiere hacer un pedido', en: 'They want to place an order' }, 'shop'),
        ifSet('reply', 'shop'),
      ],
    },
    ALERT_NODE,
  ],
  global_nodes: emergencyNodes(),
};
