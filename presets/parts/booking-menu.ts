import type { NodeData } from '../shape.js';
import { BOOKING_MENU, ELSEWHERE, USE_BUTTONS } from './booking-requests.js';
import { BACK_BUTTON, ending, notice } from './common-nodes.js';
import { always, ifDone, ifErrorHas, ifFound, ifReplyIs, ifReplyMeans, ifSet } from './edges.js';
import { ACKNOWLEDGEMENT, inBoth, introduced, NAME, NEVER_MIND, NO_NAME, YES } from './phrases.js';
import { PERSON_BUTTON } from './rules.js';

/** With its two other buttons, a page fills the ten rows of a WhatsApp list. */
const PAGE = 8;
const MORE = { es: 'Más horarios', en: 'More times' };
const LATER = { es: 'Ver horas siguientes', en: 'See later times' };
const RENAME = { es: 'Cambiar el nombre', en: 'Change the name' };

const PAGES = [ifFound('slots', 'full_page', PAGE + 1), ifFound('slots', 'last_page')];
/** It comes before `ELSEWHERE`, where a bare "cancel" would be about a booking that they already have. */
const BACKS_OUT = ifReplyMeans('not_booked', NEVER_MIND);
/** The edge for when no resource has hours yet. */
export const NO_HOURS = ifErrorHas('can be booked yet', 'no_hours');

/** The nodes that make a booking with buttons, and no model. */
export const bookingMenu: NodeData[] = [
  {
    id: 'find_slots',
    type: 'tool',
    tool: 'query_available_slots',
    arguments: { limit: PAGE + 1 },
    edges: [...PAGES, ifDone('no_slots'), NO_HOURS, always('trouble')],
  },
  {
    id: 'find_later_slots',
    type: 'tool',
    tool: 'query_available_slots',
    arguments: { from: '{{slots_from}}', limit: PAGE + 1 },
    edges: [...PAGES, always('find_slots')],
  },
  {
    id: 'full_page',
    type: 'set_variables',
    variables: {
      slot_buttons: [
        ...Array.from({ length: PAGE }, (_, index) => `{{query_available_slots.slots.${index}}}`),
        MORE,
        BACK_BUTTON,
      ],
      slots_from: `{{query_available_slots.slots.${PAGE}.starts_at}}`,
    },
    edges: [always('pick_slot')],
  },
  {
    id: 'last_page',
    type: 'set_variables',
    variables: { slot_buttons: '{{query_available_slots.slots}}' },
    edges: [always('pick_slot')],
  },
  {
    id: 'pick_slot',
    type: 'say',
    text: {
      es: 'Estos horarios están libres. Elige uno, o escribe **menú** para volver.',
      en: 'These times are free. Choose one, or type **menu** to go back.',
    },
    buttons: '{{slot_buttons}}',
    edges: [
      ifSet('choice.starts_at', 'keep_slot'),
      ifReplyIs(MORE, 'find_later_slots'),
      BACKS_OUT,
      ...ELSEWHERE,
      always('not_a_slot'),
    ],
  },
  notice('not_a_slot', USE_BUTTONS, 'pick_slot'),
  {
    id: 'keep_slot',
    type: 'set_variables',
    variables: { slot: '{{choice}}', slots_from: '{{choice.starts_at}}' },
    edges: [ifSet('booking_name', 'confirm_slot'), always('ask_name')],
  },
  {
    id: 'ask_name',
    type: 'say',
    text: { es: '¿A nombre de quién reservo la cita?', en: 'What name should I book it under?' },
    edges: [
      BACKS_OUT,
      ...ELSEWHERE,
      // These labels could pass for a name, and a button is easily pressed twice.
      ifReplyIs(RENAME, 'ask_name'),
      ...[MORE, LATER].map((label) => ifReplyIs(label, 'find_later_slots')),
      ifReplyMeans('not_a_name', YES, ACKNOWLEDGEMENT, NO_NAME),
      ifReplyMeans('confirm_slot', inBoth(introduced('booking_name', NAME))),
      always('not_a_name'),
    ],
  },
  notice(
    'not_a_name',
    {
      es: 'Necesito solo el nombre y el apellido. Para volver, escribe **menú**.',
      en: 'I need just the first and last name. To go back, type **menu**.',
    },
    'ask_name',
  ),
  {
    id: 'confirm_slot',
    type: 'say',
    // A rule's "you're welcome" here would read as if the booking had been made.
    skip_rules: true,
    text: {
      es: '¿Reservo el **{{slot.label}}** a nombre de {{booking_name}}?',
      en: 'Shall I book **{{slot.label}}** for {{booking_name}}?',
    },
    buttons: [{ es: 'Confirmar', en: 'Confirm' }, LATER, RENAME, BACK_BUTTON],
    edges: [
      ifReplyMeans('book_slot', YES),
      ifReplyIs(LATER, 'find_later_slots'),
      ifReplyIs(RENAME, 'ask_name'),
      BACKS_OUT,
      ...ELSEWHERE,
      always('not_confirmed'),
    ],
  },
  notice('not_confirmed', USE_BUTTONS, 'confirm_slot'),
  ending(
    'not_booked',
    { es: 'De acuerdo, no reservé nada.', en: 'All right, I booked nothing.' },
    BOOKING_MENU,
  ),
  {
    id: 'book_slot',
    type: 'tool',
    tool: 'create_booking',
    arguments: { resource: '{{slot.resource}}', starts_at: '{{slot.starts_at}}', name: '{{booking_name}}' },
    edges: [
      ifDone('booked'),
      ifErrorHas('upcoming bookings', 'too_many'),
      ifErrorHas('already has a booking', 'already_booked'),
      always('slot_gone'),
    ],
  },
  ending(
    'booked',
    {
      es: 'Listo, {{booking_name}}. Tu cita quedó confirmada para el **{{create_booking.label}}**.',
      en: 'Done, {{booking_name}}. Your appointment is confirmed for **{{create_booking.label}}**.',
    },
    BOOKING_MENU,
  ),
  ending(
    'already_booked',
    {
      es: 'Ya tienes una cita el **{{slot.label}}**.',
      en: 'You already have an appointment on **{{slot.label}}**.',
    },
    BOOKING_MENU,
  ),
  notice(
    'slot_gone',
    {
      es: 'Lo siento, ese horario ya no está disponible y no pude reservarlo.',
      en: "Sorry, that time is no longer available, so I couldn't book it.",
    },
    'find_later_slots',
  ),
  ending(
    'too_many',
    {
      es: 'Ya tienes el máximo de citas pendientes. Para reservar otra, cancela una primero.',
      en: 'You already have as many upcoming appointments as I can book. Cancel one to book another.',
    },
    BOOKING_MENU,
  ),
  ending(
    'no_slots',
    { es: 'Lo siento, por ahora no quedan horarios libres.', en: 'Sorry, there are no free times for now.' },
    [PERSON_BUTTON, BACK_BUTTON],
  ),
  ending(
    'no_hours',
    {
      es: 'Todavía no hay horarios de atención configurados, así que no puedo reservar citas por aquí.',
      en: "No opening hours have been set yet, so I can't book appointments here.",
    },
    [PERSON_BUTTON, BACK_BUTTON],
  ),
  notice(
    'how_to_move',
    {
      es: 'Para cambiar una cita, reserva primero el horario nuevo y después cancela la anterior.',
      en: 'To move an appointment, book the new time first and then cancel the old one.',
    },
    'find_slots',
  ),
];
