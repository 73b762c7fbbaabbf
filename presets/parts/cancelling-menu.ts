import type { Both, NodeData } from '../shape.js';
import { BOOKING_MENU, ELSEWHERE, USE_BUTTONS } from './booking-requests.js';
import { BACK_BUTTON, ending, notice } from './common-nodes.js';
import { always, ifDone, ifFound, ifReplyIs, ifReplyMeans, ifSet } from './edges.js';
import { ACKNOWLEDGEMENT, NEVER_MIND, YES } from './phrases.js';
import { PERSON_BUTTON } from './rules.js';

const DO_CANCEL = { es: 'Sí, cancelar', en: 'Yes, cancel it' };
const KEEP = { es: 'No, mantenerla', en: 'No, keep it' };

const listing = (id: string, question: string, text: Both): NodeData[] => [
  {
    id,
    type: 'tool',
    tool: 'query_bookings',
    arguments: { limit: 20 },
    edges: [ifFound('bookings', question), ifDone('no_bookings'), always('trouble')],
  },
  {
    id: question,
    type: 'say',
    text,
    buttons: '{{query_bookings.bookings}}',
    edges: [
      ifSet('choice.booking_id', 'keep_booking'),
      ...ELSEWHERE,
      ifReplyMeans('kept', NEVER_MIND),
      ifReplyMeans('welcome', ACKNOWLEDGEMENT),
      always('not_a_booking'),
    ],
  },
];

/** The nodes that cancel a booking with buttons, and no model. */
export const cancellingMenu: NodeData[] = [
  ...listing('find_bookings', 'show_bookings', {
    es: 'Tu próxima cita es el **{{query_bookings.bookings.0.label}}**. Aquí están todas las que tienes: elige una si quieres cancelarla, o escribe **menú** para volver.',
    en: 'Your next appointment is on **{{query_bookings.bookings.0.label}}**. Here are all that you have: choose one if you want to cancel it, or type **menu** to go back.',
  }),
  ...listing('find_to_cancel', 'pick_booking', {
    es: '¿Qué cita quieres cancelar? Elige una, o escribe **menú** para volver.',
    en: 'Which appointment do you want to cancel? Choose one, or type **menu** to go back.',
  }),
  notice('not_a_booking', USE_BUTTONS, 'find_bookings'),
  ending(
    'no_bookings',
    { es: 'No tienes citas pendientes.', en: 'You have no upcoming appointments.' },
    BOOKING_MENU,
  ),
  {
    id: 'keep_booking',
    type: 'set_variables',
    variables: { booking: '{{choice}}' },
    edges: [always('confirm_cancel')],
  },
  {
    id: 'confirm_cancel',
    type: 'say',
    skip_rules: true,
    text: {
      es: '¿Cancelo tu cita del **{{booking.label}}**?',
      en: 'Shall I cancel your appointment on **{{booking.label}}**?',
    },
    buttons: [DO_CANCEL, KEEP],
    edges: [
      ifReplyIs(DO_CANCEL, 'cancel'),
      ifReplyMeans('cancel', YES),
      ifReplyIs(KEEP, 'kept'),
      ...ELSEWHERE,
      ifReplyMeans('kept', NEVER_MIND),
      always('not_decided'),
    ],
  },
  notice('not_decided', USE_BUTTONS, 'confirm_cancel'),
  ending('kept', { es: 'De acuerdo, no cancelé nada.', en: 'All right, I cancelled nothing.' }, BOOKING_MENU),
  {
    id: 'cancel',
    type: 'tool',
    tool: 'cancel_booking',
    arguments: { booking_id: '{{booking.booking_id}}' },
    edges: [ifDone('cancelled'), always('not_cancelled')],
  },
  ending(
    'cancelled',
    {
      es: 'Tu cita del **{{cancel_booking.label}}** quedó cancelada.',
      en: 'Your appointment on **{{cancel_booking.label}}** has been cancelled.',
    },
    BOOKING_MENU,
  ),
  ending(
    'not_cancelled',
    {
      es: 'No pude cancelar esa cita. Puede que ya haya empezado.',
      en: "I couldn't cancel that appointment. It may have started already.",
    },
    [PERSON_BUTTON, BACK_BUTTON],
  ),
];
