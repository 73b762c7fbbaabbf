import type { FlowData } from '../shape.js';
import { catalogue, notInCatalogue } from './catalogue.js';
import {
  asking,
  askingWhich,
  BACK_BUTTON,
  backedOut,
  commonNodes,
  ending,
  notSaved,
  stageOrMenu,
} from './common-nodes.js';
import { always, ifDone, ifFound, ifReplyIs, ifReplyMeans } from './edges.js';
import { BACK, NAME, NEVER_MIND, PERSON, WANT, YES } from './phrases.js';
import { PERSON_BUTTON } from './rules.js';

const PRODUCTS_BUTTON = { es: 'Buscar un producto', en: 'Find a product' };
export const SHOP_MENU = [
  PRODUCTS_BUTTON,
  { es: 'Hacer un pedido', en: 'Place an order' },
  { es: 'Ver mi pedido', en: 'Check my order' },
  PERSON_BUTTON,
];
const REWRITE = { es: 'Corregir', en: 'Correct it' };
const TO_REWRITE = ifReplyIs(REWRITE, 'ask_items');

const WANTS_A_CHANGE = {
  es: [String.raw`\b(cambiar|modificar|cancelar|anular|devolver)\b.*\b(mi|el) (pedido|compra|orden)\b`],
  en: [String.raw`\b(change|modify|cancel|return)\b.*\b(my|the) (order|purchase)\b`],
};
const WANTS_STATUS = {
  es: [String.raw`\bmis? (pedidos?|compra|orden|paquete|envio)\b`],
  en: [String.raw`\bmy (orders?|purchase|package|parcel|delivery)\b`],
};
const WANTS_TO_ORDER = {
  es: [String.raw`\bhacer (un|otro) pedido\b|\b${WANT.es} (comprar|pedir|encargar)\b`],
  en: [String.raw`\b(place|make) (an|another) order\b|\b(${WANT.en}) to (buy|order)\b`],
};

export const shopFlow: FlowData = {
  entry_node_id: 'start',
  nodes: [
    ...stageOrMenu(
      {
        instructions: {
          es: 'Busca en el catálogo antes de hablar de un producto, y en sus pedidos antes de hablar de uno. Para un pedido nuevo, acuerda productos, cantidades y entrega, busca su ficha de cliente o créala, resume el pedido y regístralo cuando lo confirme. Aclara que queda pendiente, y ofrece pasarle con una persona para el total y el pago.',
          en: 'Search the catalog before you speak of a product, and their orders before you speak of one. For a new order, agree on products, quantities and delivery, find their customer file or create it, sum the order up, and save it once they confirm. Make clear that it is pending, and offer to pass them to a person for the total and payment.',
        },
        tools: [
          'query_products',
          'query_orders',
          'create_orders',
          'query_customers',
          'create_customers',
          'update_customers',
        ],
      },
      {
        menu: SHOP_MENU,
        requests: [
          ifReplyIs(PRODUCTS_BUTTON, 'which_product'),
          ifReplyMeans('pass_change', WANTS_A_CHANGE),
          ifReplyMeans('find_order', WANTS_STATUS),
          ifReplyMeans('ask_items', WANTS_TO_ORDER),
        ],
        otherwise: 'look_up',
      },
    ),
    ...commonNodes(SHOP_MENU, notInCatalogue({ es: 'producto', en: 'product' })),
    askingWhich('which_product', {
      es: 'Escribe solo el nombre del producto.',
      en: 'Type just the name of the product.',
    }),
    ...catalogue('products', SHOP_MENU),
    {
      id: 'pass_change',
      type: 'tool',
      tool: 'handoff_to_human',
      arguments: {
        reason: {
          es: 'Quiere cambiar, cancelar o devolver un pedido.',
          en: 'They want to change, cancel or return an order.',
        },
      },
    },

    {
      id: 'find_order',
      type: 'tool',
      tool: 'query_orders',
      arguments: { limit: 1 },
      edges: [ifFound('records', 'order'), always('no_order')],
    },
    ending(
      'order',
      {
        es: 'Tu pedido más reciente: {{query_orders.records.0.items}}\n\nEstado: **{{query_orders.records.0.status}}**',
        en: 'Your latest order: {{query_orders.records.0.items}}\n\nStatus: **{{query_orders.records.0.status}}**',
      },
      SHOP_MENU,
    ),
    ending(
      'no_order',
      {
        es: 'No encuentro pedidos asociados a este chat. Si compraste por otro medio, elige «Hablar con alguien».',
        en: "I can't find an order linked to this chat. If you bought some other way, choose “Talk to a person”.",
      },
      SHOP_MENU,
    ),

    ...asking('ask_items', SHOP_MENU, {
      text: {
        es: '¿Qué productos quieres, y cuántos de cada uno?',
        en: 'Which products do you want, and how many of each?',
      },
      variable: 'items',
      next: 'confirm_order',
      oldButtons: [TO_REWRITE],
    }),
    {
      id: 'confirm_order',
      type: 'say',
      // A rule's "you're welcome" here would read as if the order had been saved.
      skip_rules: true,
      text: { es: '¿Registro este pedido?\n\n{{items}}', en: 'Shall I save this order?\n\n{{items}}' },
      buttons: [{ es: 'Confirmar', en: 'Confirm' }, REWRITE, BACK_BUTTON],
      edges: [
        ifReplyMeans('find_customer', YES),
        ifReplyMeans('person', PERSON),
        TO_REWRITE,
        ifReplyMeans('menu', BACK),
        ifReplyMeans('backed_out', NEVER_MIND),
        ...SHOP_MENU.map((label) => ifReplyIs(label, 'start')),
        always('confirm_order'),
      ],
    },
    {
      id: 'find_customer',
      type: 'tool',
      tool: 'query_customers',
      arguments: { limit: 1 },
      edges: [ifFound('records', 'known_customer'), always('ask_name')],
    },
    {
      id: 'known_customer',
      type: 'set_variables',
      variables: { customer_id: '{{query_customers.records.0.id}}' },
      edges: [always('save_order')],
    },
    ...asking('ask_name', SHOP_MENU, {
      text: { es: '¿A nombre de quién va el pedido?', en: 'What name is the order for?' },
      variable: 'customer_name',
      next: 'save_customer',
      named: true,
      oldButtons: [TO_REWRITE],
      form: {
        pattern: NAME,
        hint: { es: 'Necesito solo el nombre y el apellido.', en: 'I need just the first and last name.' },
      },
    }),
    {
      id: 'save_customer',
      type: 'tool',
      tool: 'create_customers',
      arguments: { name: '{{customer_name}}' },
      edges: [ifDone('new_customer'), always('not_saved')],
    },
    {
      id: 'new_customer',
      type: 'set_variables',
      variables: { customer_id: '{{create_customers.id}}' },
      edges: [always('save_order')],
    },
    {
      id: 'save_order',
      type: 'tool',
      tool: 'create_orders',
      arguments: { customer: '{{customer_id}}', items: '{{items}}' },
      edges: [ifDone('order_saved'), always('not_saved')],
    },
    ending(
      'order_saved',
      {
        es: 'Registré tu pedido como pendiente. Para acordar el total, el pago y la entrega, elige «Hablar con alguien».',
        en: "I've saved your order as pending. To agree on the total, payment and delivery, choose “Talk to a person”.",
      },
      SHOP_MENU,
    ),
    backedOut(SHOP_MENU),
    notSaved,
    { id: 'person', type: 'tool', tool: 'handoff_to_human', arguments: {} },
  ],
};
