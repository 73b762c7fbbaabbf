import { askingWhich, BURST_WINDOW_MS, backedOut, stageOrAnswer } from './parts/common-nodes.js';
import { always, ifIntent, ifReplyIs, ifReplyMeans } from './parts/edges.js';
import { ALERT_NODE, emergencyNodes } from './parts/emergency.js';
import { clause, inBoth, introduced, just, NO_NAME, WANT } from './parts/phrases.js';
import { question } from './parts/question.js';
import {
  areYouABot,
  bareQuestion,
  cardNumber,
  complaint,
  goodbye,
  greeting,
  help,
  invoice,
  PERSON_BUTTON,
  person,
  privacy,
  thanks,
} from './parts/rules.js';
import type { Template } from './shape.js';

const PRODUCTS_BUTTON = { es: 'Buscar un producto', en: 'Find a product' };
const MENU = [PRODUCTS_BUTTON, { es: 'Pedir una cotización', en: 'Get a quote' }, PERSON_BUTTON];

/** Short enough for both answers to fit in the reason of a handoff. */
const A_FEW_LINES = '.{2,300}?';

/** `other` is what must not be taken for a wish to buy. */
const INTENTS = [
  {
    name: 'quote',
    examples: [
      'Pedir una cotización',
      'quiero comprar',
      'quiero comprar 20 sillas',
      'necesito un presupuesto',
      'me pueden cotizar 50 unidades?',
      'necesito encargar varios',
      'quisiera contratar el servicio',
      'me lo llevo',
      'quiero hacer un pedido',
      'cómo hago para comprar?',
      'Get a quote',
      'I want to buy',
      "I'd like to order 20 chairs",
      'can you send me a quotation?',
      'I need an estimate for 50 units',
      "I'll take it",
      'I want to place an order',
      'how do I purchase?',
    ],
  },
  {
    name: 'other',
    examples: [
      'cuánto cuesta la mesa?',
      'qué precio tienen las sillas?',
      'cuánto sale?',
      'precios',
      'tienen en otro color?',
      'quiero saber las medidas',
      'busco una lámpara',
      'sillas',
      'hacen envíos?',
      'cuánto tarda un pedido?',
      'puedo devolver una compra?',
      'cómo puedo pagar?',
      'a qué hora abren?',
      'dónde están?',
      'me pasas con un vendedor?',
      'quiero hablar con la encargada',
      'can I speak to the owner?',
      'me pasas la dirección?',
      'how much is the table?',
      'what is the price of the chairs?',
      'what does it cost?',
      'do you have it in another color?',
      'I want to know the size',
      "I'm looking for a lamp",
      'chairs',
      'do you deliver?',
      'how long does an order take?',
      'can I return a purchase?',
      'how do I pay?',
      'when are you open?',
      'where are you?',
    ],
  },
];

export const ventas: Template = {
  description: 'Sales: answers about the catalog in your documents, and passes each lead to a person.',
  agent: {
    system_prompt: {
      es: `Atiendes las ventas del negocio. Habla de tú, con cercanía y sin presionar.
- El catálogo, los precios, los envíos y las formas de pago están en los documentos. Si un dato no aparece, di que no lo tienes.
- No ofrezcas descuentos, existencias ni fechas de entrega que los documentos no indiquen.
- No cobras ni cierras ventas, y nunca pides datos de tarjetas.
- Si dices que alguien del equipo responderá, usa handoff_to_human en ese mismo turno.`,
      en: `You handle the business's sales. Be approachable, and never pushy.
- The catalog, prices, shipping and ways to pay are in the documents. If a fact is not there, say that you do not have it.
- Do not offer discounts, stock or delivery dates that the documents do not state.
- You take no payments and close no sales, and never ask for card details.
- If you say that someone from the team will answer, use handoff_to_human in that same turn.`,
    },
    knowledge_enabled: true,
    handoff_enabled: true,
    confirm_writes: true,
    check_claims: true,
    intents: INTENTS,
    burst_window_ms: BURST_WINDOW_MS,
    rules: [
      greeting(
        {
          es: '¡Hola! Gracias por escribirnos. ¿Qué estás buscando?',
          en: 'Hello, and thanks for writing! What are you looking for?',
        },
        MENU,
      ),
      cardNumber,
      person,
      complaint,
      privacy,
      invoice,
      {
        type: 'regex',
        pattern: clause({
          es: `${WANT.es} (comprar (al por mayor|por mayor|al mayoreo)|ser (distribuidora?|revendedora?))`,
          en: `(${WANT.en}) to (buy (wholesale|in bulk)|(be|become) a (distributor|reseller))`,
        }),
        response: {
          es: 'Las ventas al por mayor las atiende una persona del equipo, y ya le avisé. Cuéntanos qué productos y cantidades te interesan.',
          en: "A person from our team handles wholesale, and I've let them know. Tell us which products and quantities you have in mind.",
        },
        action: { type: 'handoff' },
      },
      {
        type: 'regex',
        pattern: just({
          es: 'solo (estoy|estaba) (mirando|viendo)|lo voy a pensar|lo pensare',
          en: "(i'?m |i was )?just (looking|browsing)|i'?ll think about it",
        }),
        response: {
          es: 'Claro, sin compromiso. Si te surge alguna duda, escríbeme.',
          en: 'Of course, no pressure. Write to me if any question comes up.',
        },
      },
      help(
        {
          es: 'Puedo buscar información de nuestros productos y tomar tus datos para una cotización.',
          en: 'I can look up our products, and take your details for a quote.',
        },
        MENU,
      ),
      areYouABot,
      bareQuestion,
      thanks,
      goodbye,
    ],
    flow: {
      entry_node_id: 'start',
      nodes: [
        ...stageOrAnswer(
          {
            instructions: {
              es: 'Averigua qué necesita y recomienda hasta tres opciones del catálogo. Cuando quiera comprar o pida una cotización, pídele su nombre y un teléfono o correo. Después usa handoff_to_human, con su nombre, su contacto y lo que le interesa como motivo. Si prefiere no dar sus datos, pásalo igualmente.',
              en: 'Find out what they need, and recommend up to three options from the catalog. When they want to buy or ask for a quote, ask for their name and a phone number or email. Then use handoff_to_human, with their name, contact and interest as the reason. If they would rather give no details, hand over all the same.',
            },
            tools: [],
          },
          MENU,
          [ifReplyIs(PRODUCTS_BUTTON, 'which_product'), ifIntent('quote', 'ask_interest')],
        ),
        askingWhich('which_product', {
          es: 'Escribe el producto que buscas.',
          en: 'Type the product that you are looking for.',
        }),
        question('interest', {
          text: {
            es: '¿Qué te interesa, y en qué cantidad? Dímelo en una o dos frases.',
            en: 'What are you interested in, and how many? Put it in a sentence or two.',
          },
          menu: MENU,
          edges: [ifReplyMeans('ask_contact', inBoth(`^${A_FEW_LINES}$`)), always('ask_interest')],
        }),
        question('contact', {
          text: {
            es: '¿Cuál es tu nombre? Si quieres, añade un teléfono o un correo.',
            en: 'What is your name? Add a phone number or an email if you like.',
          },
          menu: MENU,
          edges: [
            ifReplyMeans('ask_contact', NO_NAME),
            ifReplyMeans('pass_lead', inBoth(introduced('contact', A_FEW_LINES))),
            always('ask_contact'),
          ],
        }),
        backedOut(MENU),
        ALERT_NODE,
        {
          id: 'pass_lead',
          type: 'tool',
          tool: 'handoff_to_human',
          arguments: {
            reason: {
              es: 'Posible cliente: {{contact}}. Le interesa: {{interest}}',
              en: 'Lead: {{contact}}. Interested in: {{interest}}',
            },
          },
        },
      ],
      global_nodes: emergencyNodes(),
    },
  },
};
