import type { Both, EdgeData } from '../shape.js';
import { ifReplyMeans } from './edges.js';
import { BACK, either, just } from './phrases.js';
import { PERSON_BUTTON } from './rules.js';

const BOOK_BUTTON = { es: 'Reservar una cita', en: 'Book an appointment' };
const MINE_BUTTON = { es: 'Ver mis citas', en: 'My appointments' };
const CANCEL_BUTTON = { es: 'Cancelar una cita', en: 'Cancel a booking' };
export const BOOKING_MENU = [BOOK_BUTTON, MINE_BUTTON, CANCEL_BUTTON, PERSON_BUTTON];

const VISIT = { es: '(citas?|turnos?|reservas?)', en: '(appointments?|appt|bookings?|visit|slots?)' };

export const WANTS_TO_CANCEL = {
  es: [
    String.raw`\b(cancel|anul)(ar|a|o|e|en)(me|la|lo)?\b`,
    String.raw`\bno (puedo|podre|voy a poder) (ir|asistir)\b`,
  ],
  en: [
    String.raw`\bcancel\b`,
    String.raw`\b(can'?t|cannot|won'?t be able to) (make it|make my|come|attend)\b`,
  ],
};
export const WANTS_TO_MOVE = {
  es: [
    String.raw`\b(reprogramar|reagendar)`,
    String.raw`\b(cambiar|mover|posponer|aplazar|adelantar)\b.*\b${VISIT.es}\b`,
  ],
  en: [String.raw`\breschedul`, String.raw`\b(change|move|postpone)\b.*\b${VISIT.en}\b`],
};
export const WANTS_TO_SEE = {
  es: [
    String.raw`\bmis (proxim[oa]s )?(citas|turnos|reservas)\b`,
    String.raw`\b(cuando|que hora|que dia|ver|saber|consultar|confirmar|cual)\b.*\b(mi|tengo( la| el)?) (proxim[oa] )?${VISIT.es}\b`,
    String.raw`\btengo (alguna|algun) ${VISIT.es}\b`,
  ],
  en: [
    String.raw`\bmy (upcoming )?(appointments|bookings)\b`,
    String.raw`\b(when|what time|what day|see|check|confirm)\b.*\bmy (next )?${VISIT.en}\b`,
    String.raw`\bdo i have\b.*\b${VISIT.en}\b`,
  ],
};
export const WANTS_TO_BOOK = either(
  {
    es: [
      String.raw`\b(agendar|reservar)(me)?\b|\bdisponibilidad\b|\b(pedir|sacar) hora\b`,
      String.raw`\b(quiero|quisiera|queria|necesito|gustaria|pedir|sacar|solicitar|programar|hacer|dar|das|dan|hay|tienen)( (una?|otr[oa]|algun|alguna))?( nuev[oa])? ${VISIT.es}\b`,
    ],
    en: [
      String.raw`\b(book|availability)\b`,
      String.raw`\b(want|need|like|make|get|have|schedule|set up) (an?|another|any)( new| free)? ${VISIT.en}\b`,
    ],
  },
  just({ es: `(una? )?${VISIT.es}`, en: `(an? )?${VISIT.en}` }),
);

/**
 * Edges for a message that asks for something else than the open question. Any question can get one, since a rule's
 * answer leaves it open and old buttons stay in the chat.
 */
export const ELSEWHERE: EdgeData[] = [
  ifReplyMeans('menu', BACK),
  ifReplyMeans('start', WANTS_TO_CANCEL, WANTS_TO_MOVE, WANTS_TO_SEE, WANTS_TO_BOOK),
];

export const USE_BUTTONS: Both = {
  es: 'No reconocí esa respuesta. Elige una de las opciones, o escribe **menú** para volver.',
  en: "I didn't recognize that. Choose one of the options, or type **menu** to go back.",
};
