import { BOOKING_TEXTS } from '../booking/texts.js';

const { welcome, not_understood, unsure, no_person, button_person } = BOOKING_TEXTS;

/** What the shop node says. A node's `texts` replace these by name. */
export const SHOP_TEXTS = {
  menu: { es: '¿Qué quieres hacer?', en: 'What would you like to do?' },
  welcome,
  not_understood,
  unsure,
  no_answer: {
    es: 'No tengo una respuesta para eso, ni ningún producto con ese nombre.',
    en: "I don't have an answer for that, and no product with that name.",
  },
  ask_search: { es: '¿Qué producto buscas?', en: 'Which product are you looking for?' },
  ask_items: {
    es: '¿Qué productos quieres, y cuántos de cada uno?',
    en: 'Which products do you want, and how many of each?',
  },
  ask_which: { es: '¿Cuál de estos quieres?', en: 'Which of these do you want?' },
  ask_closest: {
    es: 'No encontré exactamente eso. ¿Quieres alguno de estos?',
    en: "I didn't find exactly that. Do you want one of these?",
  },
  ask_quantity: { es: '¿Cuántas unidades de {{product}}?', en: 'How many of {{product}}?' },
  ask_delivery: {
    es: '¿A qué dirección lo enviamos? También puedes pasar a recogerlo, o agregar más productos.',
    en: 'What address should we send it to? You can also pick it up, or add more products.',
  },
  ask_name: { es: '¿A nombre de quién va el pedido?', en: 'What name is the order for?' },
  ask_change: {
    es: 'Dime qué cambio: un producto, una cantidad, la dirección o el nombre.',
    en: 'Tell me what to change: a product, a quantity, the address or the name.',
  },
  confirm: { es: '¿Registro este pedido?', en: 'Shall I save this order?' },
  total: { es: 'Total de los productos: {{total}}', en: 'Total of the products: {{total}}' },
  delivery: { es: 'Entrega: {{delivery}}', en: 'Delivery: {{delivery}}' },
  name: { es: 'A nombre de: {{name}}', en: 'Name: {{name}}' },
  pickup: { es: 'Recoge en la tienda', en: 'Pickup at the shop' },
  not_found: {
    es: 'No encontré «{{product}}» en el catálogo.',
    en: "I didn't find “{{product}}” in the catalog.",
  },
  sold_out: { es: '{{product}}: sin existencias por ahora.', en: '{{product}}: out of stock for now.' },
  few_left: {
    es: 'De {{product}} solo quedan {{stock}}.',
    en: 'There are only {{stock}} left of {{product}}.',
  },
  too_many: {
    es: 'Por aquí puedo tomar hasta {{lines}} productos y {{quantity}} unidades de cada uno.',
    en: 'Here I can take up to {{lines}} products, and {{quantity}} of each.',
  },
  saved: {
    es: 'Registré tu pedido como pendiente. Para acordar el pago y la entrega, elige «Hablar con alguien».',
    en: "I've saved your order as pending. To agree on payment and delivery, choose “Talk to a person”.",
  },
  not_saved: { es: 'Lo siento, no pude registrar tu pedido.', en: "Sorry, I couldn't save your order." },
  still_open: {
    es: 'Tu pedido quedó sin terminar. Si todavía lo quieres, seguimos donde lo dejamos.',
    en: "Your order isn't finished yet. If you still want it, we can pick up where we left off.",
  },
  backed_out: { es: 'De acuerdo, no registré nada.', en: 'All right, I saved nothing.' },
  status: {
    es: 'Tu pedido más reciente:\n{{items}}\n\nEstado: **{{status}}**',
    en: 'Your latest order:\n{{items}}\n\nStatus: **{{status}}**',
  },
  tracking: { es: 'Seguimiento: {{tracking}}', en: 'Tracking: {{tracking}}' },
  no_order: {
    es: 'No encuentro pedidos asociados a este chat. Si compraste por otro medio, elige «Hablar con alguien».',
    en: "I can't find an order linked to this chat. If you bought some other way, choose “Talk to a person”.",
  },
  no_person,
  button_search: { es: 'Buscar un producto', en: 'Find a product' },
  button_order: { es: 'Hacer un pedido', en: 'Place an order' },
  button_status: { es: 'Ver mi pedido', en: 'Check my order' },
  button_person,
  button_take: { es: 'Pedirlo', en: 'Order it' },
  button_pickup: { es: 'Paso a recogerlo', en: "I'll pick it up" },
  button_yes: { es: 'Confirmar', en: 'Confirm' },
  button_change: { es: 'Corregir', en: 'Correct it' },
  button_back: { es: 'Volver al menú', en: 'Back to the menu' },
};

export type ShopText = keyof typeof SHOP_TEXTS;

// `Object.keys` forgets which they are.
export const SHOP_TEXT_NAMES = Object.keys(SHOP_TEXTS) as ShopText[];

export const SHOP_MENU = ['search', 'order', 'status', 'person'] as const;
export const SHOP_BUTTONS = [...SHOP_MENU, 'take', 'pickup', 'yes', 'change', 'back'] as const;
export type ShopButton = (typeof SHOP_BUTTONS)[number];
