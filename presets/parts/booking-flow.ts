import type { Both, FlowData, NodeData } from '../shape.js';
import { bookingMenu, NO_HOURS } from './booking-menu.js';
import {
  BOOKING_MENU,
  WANTS_TO_BOOK,
  WANTS_TO_CANCEL,
  WANTS_TO_MOVE,
  WANTS_TO_SEE,
} from './booking-requests.js';
import { cancellingMenu } from './cancelling-menu.js';
import { anythingElse, commonNodes, ending, fork, modelGone } from './common-nodes.js';
import { always, ifModelSees, ifReplyMeans, withModel, withoutModel } from './edges.js';
import { BACK, PERSON } from './phrases.js';

const TO_BOOK = ifModelSees(
  {
    es: 'Quiere una cita nueva o pregunta por horarios libres',
    en: 'They want a new appointment, or ask for free times',
  },
  'book',
);
const TO_MANAGE = ifModelSees(
  {
    es: 'Quiere ver, cambiar o cancelar una cita que ya tiene',
    en: 'They want to see, move or cancel an appointment that they have',
  },
  'manage',
);
const TO_RECEPTION = ifModelSees(
  { es: 'Habla de algo que no son sus citas', en: 'They turn to something other than their appointments' },
  'reception',
);

const stages = (tools: string[]): NodeData[] => [
  {
    id: 'reception',
    type: 'prompt',
    instructions: {
      es: 'Averigua qué necesita. Responde sus preguntas con lo que encuentres con tus herramientas.',
      en: 'Find out what they need. Answer their questions with what your tools find.',
    },
    tools,
    edges: [withoutModel('model_gone'), TO_BOOK, TO_MANAGE],
  },
  {
    id: 'book',
    type: 'tool',
    tool: 'query_available_slots',
    arguments: {},
    // Asked before the model is, so that a business with no hours says so whatever the model would make of it.
    edges: [NO_HOURS, always('booking')],
  },
  {
    id: 'booking',
    type: 'prompt',
    instructions: {
      es: 'Reserva una cita. Ofrece tres o cuatro horarios libres que encajen con lo que pide, y busca de nuevo si prefiere otro día. Cuando haya elegido uno y sepas a nombre de quién va, resérvalo, con el motivo en las notas si lo dijo. Después confirma el día, la hora y con quién. Si el horario ya se ocupó, ofrece los más cercanos.',
      en: 'Book an appointment. Offer three or four free times that fit what they ask for, and search again if they prefer another day. Once they have chosen one and you know whose name it is in, book it, with the reason in the notes if they gave one. Then confirm the day, the time and who it is with. If the time has been taken, offer the nearest ones.',
    },
    tools: ['query_available_slots', 'create_booking', 'query_bookings', ...tools],
    edges: [withoutModel('model_gone'), TO_MANAGE, TO_RECEPTION],
  },
  {
    id: 'manage',
    type: 'prompt',
    instructions: {
      es: 'Consulta sus citas. Antes de cancelar una, di cuál es y espera a que lo confirme. Para cambiarla, reserva primero el horario nuevo y solo después cancela el anterior.',
      en: 'Look up their appointments. Before you cancel one, say which it is and wait for them to confirm. To move one, book the new time first, and only then cancel the old one.',
    },
    tools: [
      'query_bookings',
      'cancel_booking',
      'query_available_slots',
      'create_booking',
      'handoff_to_human',
    ],
    edges: [withoutModel('model_gone'), TO_BOOK, TO_RECEPTION],
  },
];

const REQUESTS = [
  ifReplyMeans('find_to_cancel', WANTS_TO_CANCEL),
  ifReplyMeans('how_to_move', WANTS_TO_MOVE),
  ifReplyMeans('find_bookings', WANTS_TO_SEE),
  ifReplyMeans('find_slots', WANTS_TO_BOOK),
];

interface Alert {
  pattern: Both<string[]>;
  response: Both;
}

/**
 * Books, lists and cancels: through stages while there is a model, and through a menu while there is none.
 * `tools` answer other questions. Rules are passed over at a confirmation, so what cannot wait is global too.
 */
export const bookingFlow = (tools: string[], alert?: Alert): FlowData => ({
  entry_node_id: 'start',
  nodes: [
    fork('start', [ifReplyMeans('menu', BACK), withModel('to_stage'), always('to_menu')]),
    fork('to_stage', [
      ifReplyMeans('manage', WANTS_TO_CANCEL, WANTS_TO_MOVE, WANTS_TO_SEE),
      ifReplyMeans('book', WANTS_TO_BOOK),
      always('reception'),
    ]),
    ...stages([...tools, 'search_knowledge', 'handoff_to_human']),
    ...modelGone(BOOKING_MENU, REQUESTS),
    fork('to_menu', [...REQUESTS, ...anythingElse()]),
    ...commonNodes(BOOKING_MENU),
    ...bookingMenu,
    ...cancellingMenu,
    ending(
      'trouble',
      {
        es: 'No pude consultar la agenda. Inténtalo de nuevo en un momento.',
        en: "I couldn't check the calendar. Please try again in a moment.",
      },
      BOOKING_MENU,
    ),
  ],
  global_nodes: [
    ...(alert
      ? [
          {
            id: 'alert',
            type: 'say' as const,
            text: alert.response,
            global_condition: {
              type: 'variable',
              name: 'reply',
              operator: 'matches',
              value: alert.pattern,
            } as const,
            edges: [always('person')],
          },
        ]
      : []),
    {
      id: 'person',
      type: 'tool',
      tool: 'handoff_to_human',
      arguments: {},
      global_condition: { type: 'variable', name: 'reply', operator: 'matches', value: PERSON },
    },
  ],
});
