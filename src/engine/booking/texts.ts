import type { OwnText } from '../dialogue-means.js';

/** What the booking node says. A node's `texts` replace these by name. */
export const BOOKING_TEXTS = {
  menu: {
    es: 'Puedo reservar una cita, mostrarte las que tienes, cambiarlas o cancelarlas. ¿Qué necesitas?',
    en: 'I can book an appointment, show you the ones that you have, move them or cancel them. What do you need?',
  },
  welcome: {
    es: '¡Con gusto! Si necesitas algo más, escríbeme.',
    en: 'Happy to help! Write to me if you need anything else.',
  },
  ask_service: { es: '¿Qué servicio necesitas?', en: 'Which service do you need?' },
  ask_time: {
    es: 'Estos horarios están libres. Elige uno, o dime qué día y hora prefieres.',
    en: 'These times are free. Choose one, or tell me the day and time that you prefer.',
  },
  ask_nearest: {
    es: 'No tengo lugar en ese momento. Estos son los horarios más cercanos: elige uno, o dime otro día u hora.',
    en: 'I have nothing free then. These are the nearest times: choose one, or tell me another day or time.',
  },
  ask_name: { es: '¿A nombre de quién reservo la cita?', en: 'What name should I book it under?' },
  ask_own_name: { es: '¿Cuál es tu nombre y apellido?', en: 'What is your first and last name?' },
  ask_which: { es: '¿Cuál de tus citas?', en: 'Which of your appointments?' },
  ask_change: {
    es: 'Tienes cita el {{booking}}. ¿Prefieres cambiarla de horario o cancelarla?',
    en: 'Your appointment is on {{booking}}. Would you rather move it or cancel it?',
  },
  moving: {
    es: 'Vamos a cambiar tu cita del {{booking}}.',
    en: "Let's move your appointment on {{booking}}.",
  },
  next_booking: { es: 'Vamos con la otra cita.', en: 'Now for the other appointment.' },
  confirm_book: {
    es: '¿Reservo el {{booking}} a nombre de {{name}}?',
    en: 'Shall I book {{booking}} for {{name}}?',
  },
  confirm_move: {
    es: '¿Cambio tu cita del {{booking}} al {{slot}}?',
    en: 'Shall I move your appointment on {{booking}} to {{slot}}?',
  },
  confirm_cancel: {
    es: '¿Cancelo tu cita del {{booking}}?',
    en: 'Shall I cancel your appointment on {{booking}}?',
  },
  confirm_attend: {
    es: '¿Confirmas que vienes el {{booking}}?',
    en: 'Can you confirm that you are coming on {{booking}}?',
  },
  confirm_offer: {
    es: '¿Te reservo el horario que se liberó?',
    en: 'Shall I book you the time that came free?',
  },
  booked: { es: '{{receipt}}', en: '{{receipt}}' },
  moved: { es: '{{receipt}}', en: '{{receipt}}' },
  cancelled: { es: '{{receipt}}', en: '{{receipt}}' },
  confirmed: { es: '{{receipt}}', en: '{{receipt}}' },
  not_booked: { es: 'De acuerdo, no reservé nada.', en: 'All right, I booked nothing.' },
  not_changed: {
    es: 'De acuerdo, no cambié ni cancelé nada.',
    en: 'All right, I moved and cancelled nothing.',
  },
  list: { es: 'Tus próximas citas:\n{{bookings}}', en: 'Your upcoming appointments:\n{{bookings}}' },
  no_bookings: { es: 'No tienes citas pendientes.', en: 'You have no upcoming appointments.' },
  no_such_booking: {
    es: 'No encuentro una cita tuya en ese momento.',
    en: 'I find no appointment of yours then.',
  },
  booking_gone: { es: 'Esa cita ya no está vigente.', en: 'That appointment no longer stands.' },
  already_booked: {
    es: 'Ya tienes una cita el {{slot}}.',
    en: 'You already have an appointment on {{slot}}.',
  },
  just_taken: {
    es: 'Lo siento, ese horario ya no está disponible y no pude reservarlo.',
    en: "Sorry, that time is no longer available, so I couldn't book it.",
  },
  too_many: {
    es: 'Ya tienes el máximo de citas pendientes. Para reservar otra, cancela una primero.',
    en: 'You already have as many upcoming appointments as I can book. Cancel one to book another.',
  },
  too_late: {
    es: 'Falta poco para esa cita, así que solo una persona del equipo puede cambiarla o cancelarla.',
    en: 'That appointment is too near for me to move or cancel. A person from our team can.',
  },
  not_given: { es: '{{resource}} no ofrece {{service}}.', en: '{{resource}} does not offer {{service}}.' },
  no_such_service: {
    es: 'No encuentro ese servicio. Puedo reservar: {{services}}.',
    en: "I can't find that service. I can book: {{services}}.",
  },
  no_such_resource: {
    es: 'No encuentro a {{name}} en la agenda. Puedo reservar con: {{resources}}.',
    en: "I can't find {{name}} in the calendar. I can book with: {{resources}}.",
  },
  no_such_date: {
    es: 'No encuentro esa fecha en el calendario.',
    en: "I can't find that date in the calendar.",
  },
  noted: { es: 'Anotado.', en: 'Got it.' },
  no_slots: {
    es: 'Lo siento, por ahora no quedan horarios libres.',
    en: 'Sorry, there are no free times for now.',
  },
  no_hours: {
    es: 'Todavía no hay horarios de atención configurados, así que no puedo reservar citas por aquí.',
    en: "No opening hours have been set yet, so I can't book appointments here.",
  },
  late_noted: {
    es: 'Gracias por avisar. Lo anoté para el equipo en tu cita del {{booking}}.',
    en: "Thanks for letting us know. I've noted it for the team on your appointment on {{booking}}.",
  },
  waiting: {
    es: 'Te anoté en la lista de espera. Si se libera un horario así, te aviso por aquí.',
    en: "You're on the waiting list. If such a time comes free, I'll write to you here.",
  },
  cannot_wait: {
    es: 'Lo siento, no puedo anotarte en la lista de espera.',
    en: "Sorry, I can't put you on the waiting list.",
  },
  left_waiting: { es: 'Ya no estás en la lista de espera.', en: "You're no longer on the waiting list." },
  offer_expired: {
    es: 'Lo siento, ese horario ya no está disponible.',
    en: 'Sorry, that time is no longer available.',
  },
  price: {
    es: '{{service}}: {{price}}, {{minutes}} minutos.',
    en: '{{service}}: {{price}}, {{minutes}} minutes.',
  },
  no_price: {
    es: '{{service}}: {{minutes}} minutos. No tengo su precio.',
    en: "{{service}}: {{minutes}} minutes. I don't have its price.",
  },
  no_answer: { es: 'No tengo una respuesta para eso.', en: "I don't have an answer for that." },
  no_other_answer: {
    es: 'Para lo otro que preguntas no tengo una respuesta.',
    en: "I don't have an answer for the rest of what you ask.",
  },
  not_understood: { es: 'Perdón, no te entendí.', en: "Sorry, I didn't understand that." },
  unsure: { es: 'Para estar seguro:', en: 'Just to be sure:' },
  expired: { es: 'Ese botón era de una pregunta anterior.', en: 'That button was for an earlier question.' },
  offer_person: {
    es: 'Parece que no logro ayudarte. ¿Quieres hablar con una persona del equipo?',
    en: "I don't seem to be helping. Would you like to talk to a person from our team?",
  },
  no_person: {
    es: 'No puedo pasarte con una persona por este chat. Comunícate directamente con nosotros.',
    en: "I can't pass you to a person in this chat. Please contact us directly.",
  },
  emergency: {
    es: 'Si es una emergencia, llama ahora al número de emergencias de tu zona o acude al servicio de urgencias más cercano. No esperes una respuesta por este chat.',
    en: "If this is an emergency, call your local emergency number now or go to the nearest emergency room. Don't wait for an answer in this chat.",
  },
  trouble: {
    es: 'No pude usar la agenda, y no cambié nada. Inténtalo de nuevo en un momento.',
    en: "I couldn't use the calendar, and changed nothing. Please try again in a moment.",
  },
  button_book: { es: 'Reservar una cita', en: 'Book an appointment' },
  button_list: { es: 'Ver mis citas', en: 'My appointments' },
  button_move: { es: 'Cambiar una cita', en: 'Move a booking' },
  button_cancel: { es: 'Cancelar una cita', en: 'Cancel a booking' },
  button_person: { es: 'Hablar con alguien', en: 'Talk to a person' },
  button_yes: { es: 'Confirmar', en: 'Confirm' },
  button_yes_cancel: { es: 'Sí, cancelar', en: 'Yes, cancel it' },
  button_keep: { es: 'Mantener la cita', en: 'Keep it' },
  button_move_it: { es: 'Cambiar el horario', en: 'Move it' },
  button_cancel_it: { es: 'Cancelar la cita', en: 'Cancel it' },
  button_more: { es: 'Más horarios', en: 'More times' },
  button_other_time: { es: 'Otro horario', en: 'Another time' },
  button_rename: { es: 'Cambiar el nombre', en: 'Change the name' },
  button_wait: { es: 'Lista de espera', en: 'Waiting list' },
  button_go_on: { es: 'Seguir aquí', en: 'Carry on here' },
  button_back: { es: 'Volver al menú', en: 'Back to the menu' },
};

export type TextName = keyof typeof BOOKING_TEXTS;

// `Object.keys` forgets the keys' type.
export const TEXT_NAMES = Object.keys(BOOKING_TEXTS) as TextName[];

/** A node's own texts: one for every customer, or one for each language. */
export type OwnTexts = Partial<Record<TextName, OwnText>>;

/** A button, by its text's name without `button_`. */
export type Button = TextName extends infer Name
  ? Name extends `button_${infer Rest}`
    ? Rest
    : never
  : never;

export const MENU: Button[] = ['book', 'list', 'cancel', 'person'];

/** The texts that say back what is to be written, or what was. A changed one must keep its placeholders. */
export const SAID_IN_FULL: TextName[] = [
  'confirm_book',
  'confirm_move',
  'confirm_cancel',
  'booked',
  'moved',
  'cancelled',
];
