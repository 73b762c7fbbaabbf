import { BURST_WINDOW_MS } from './parts/common-nodes.js';
import {
  areYouABot,
  cardNumber,
  complaint,
  goodbye,
  greeting,
  help,
  invoice,
  person,
  privacy,
  thanks,
} from './parts/rules.js';
import { SHOP_INTENTS, SHOP_MENU, shopFlow } from './parts/shop-flow.js';
import type { Preset } from './shape.js';

export const tienda: Preset = {
  description:
    'A shop: products, customers and orders, with an assistant that finds products and takes orders.',
  agentName: { es: 'Asistente de ventas', en: 'Sales assistant' },
  entities: [
    {
      name: 'products',
      description: { es: 'El catálogo de la tienda', en: "The shop's catalog" },
      access: 'shared',
      fields: [
        { key: 'name', type: 'text', required: true, label: { es: 'Nombre', en: 'Name' } },
        { key: 'sku', type: 'text', unique: true, label: { es: 'Código', en: 'SKU' } },
        { key: 'category', type: 'text', label: { es: 'Categoría', en: 'Category' } },
        { key: 'description', type: 'text', label: { es: 'Descripción', en: 'Description' } },
        { key: 'price', type: 'number', staff_only: true, label: { es: 'Precio', en: 'Price' } },
        { key: 'stock', type: 'number', staff_only: true, label: { es: 'Existencias', en: 'Stock' } },
        { key: 'photo', type: 'file', label: { es: 'Foto', en: 'Photo' } },
      ],
    },
    {
      name: 'customers',
      description: { es: 'Fichas de clientes', en: 'Customer files' },
      access: 'customer',
      fields: [
        { key: 'name', type: 'text', required: true, label: { es: 'Nombre', en: 'Name' } },
        { key: 'phone', type: 'phone', label: { es: 'Teléfono', en: 'Phone' } },
        { key: 'email', type: 'email', label: { es: 'Correo', en: 'Email' } },
        { key: 'address', type: 'text', label: { es: 'Dirección', en: 'Address' } },
      ],
    },
    {
      name: 'orders',
      description: { es: 'Pedidos de los clientes', en: "Customers' orders" },
      access: 'customer',
      fields: [
        { key: 'customer', type: 'relation', entity: 'customers', label: { es: 'Cliente', en: 'Customer' } },
        {
          key: 'items',
          type: 'text',
          required: true,
          label: { es: 'Productos', en: 'Items' },
          description: { es: 'Cada producto con su cantidad', en: 'Each product with its quantity' },
        },
        {
          key: 'delivery',
          type: 'text',
          label: { es: 'Entrega', en: 'Delivery' },
          description: {
            es: 'La dirección, o si lo recoge',
            en: 'The address, or that they will pick it up',
          },
        },
        {
          key: 'status',
          type: 'select',
          required: true,
          staff_only: true,
          label: { es: 'Estado', en: 'Status' },
          options: {
            es: ['pendiente', 'confirmado', 'pagado', 'enviado', 'entregado', 'cancelado'],
            en: ['pending', 'confirmed', 'paid', 'shipped', 'delivered', 'cancelled'],
          },
          default: { es: 'pendiente', en: 'pending' },
        },
        { key: 'total', type: 'number', staff_only: true, label: { es: 'Total', en: 'Total' } },
        { key: 'tracking', type: 'text', staff_only: true, label: { es: 'Seguimiento', en: 'Tracking' } },
      ],
    },
  ],
  agent: {
    system_prompt: {
      es: `Atiendes a los clientes de una tienda. Habla de tú, con cercanía y sin presionar.
- Los precios y las existencias están en el catálogo; los envíos, los pagos y las devoluciones, en los documentos. Si un dato no aparece, di que no lo tienes.
- No ofrezcas descuentos ni fechas de entrega por tu cuenta, y nunca pidas datos de tarjetas.
- Cambiar, cancelar o devolver un pedido lo gestiona una persona: averigua qué necesita y pásale el caso.
- Si dices que alguien del equipo responderá, usa handoff_to_human en ese mismo turno.`,
      en: `You serve the customers of a shop. Be approachable, and never pushy.
- Prices and stock are in the catalog; shipping, payment and returns are in the documents. If a fact is not there, say that you do not have it.
- Offer no discounts or delivery dates of your own, and never ask for card details.
- A person handles changing, cancelling or returning an order: find out what they need, and hand the case over.
- If you say that someone from the team will answer, use handoff_to_human in that same turn.`,
    },
    // With no update of orders, a customer cannot change the items of one that is paid.
    tools_scope: {
      products: ['query'],
      customers: ['query', 'create', 'update'],
      orders: ['query', 'create'],
    },
    knowledge_enabled: true,
    handoff_enabled: true,
    confirm_writes: true,
    check_claims: true,
    intents: SHOP_INTENTS,
    burst_window_ms: BURST_WINDOW_MS,
    rules: [
      greeting(
        {
          es: '¡Hola! Soy el asistente de la tienda. ¿Qué estás buscando?',
          en: "Hello! I'm the shop's assistant. What are you looking for?",
        },
        SHOP_MENU,
      ),
      cardNumber,
      person,
      complaint,
      privacy,
      invoice,
      help(
        {
          es: 'Puedo buscar productos, registrar un pedido y decirte cómo va el tuyo.',
          en: 'I can look up products, take an order, and tell you how yours is going.',
        },
        SHOP_MENU,
      ),
      areYouABot,
      thanks,
      goodbye,
    ],
    flow: shopFlow,
  },
};
