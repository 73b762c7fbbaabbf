import type { Words } from './words.js';

const NOT_FREE: Words[string] = [
  'does not fit the opening hours; choose another time',
  'no cabe en el horario; elige otra hora',
];

/** The problems of resources, their hours and their bookings. */
export const BOOKINGS: Words = {
  slot_taken: [null, 'Esa hora ya está ocupada. Elige otra.'],
  slot_in_past: ['has passed; choose another time', 'ya pasó; elige otra hora'],
  slot_too_far: [null, 'falta demasiado; {name} se reserva con {days} días de antelación como máximo'],
  closed_that_day: NOT_FREE,
  no_such_slot: NOT_FREE,
  bad_date_or_time: ['must be a real date', 'debe ser una fecha válida'],
  no_booking_name: ['is required', 'falta'],
  no_chat_to_notify: [
    'This customer has no chat to write to, so nothing was cancelled. Untick “Tell the customer”, and tell them another way.',
    'Este cliente no tiene un chat al que escribir, y no se anuló nada. Desmarca «Avisar al cliente» y avísale por otro medio.',
  ],
  no_chat_to_notify_of_move: [
    'This customer has no chat to write to, so nothing was moved. Move it without telling them, and tell them another way.',
    'Este cliente no tiene un chat al que escribir, y no se movió nada. Muévela sin avisar, y avísale por otro medio.',
  ],
  booking_cancelled: [null, 'Esa reserva está anulada. Haz una nueva.'],
  phone_and_contact: [null, 'no puede ir junto con un contacto'],
  ambiguous_service: ['Choose one of {names}.', 'Elige uno de estos servicios: {names}.'],
  service_not_given: [null, '{service} no se puede reservar con ese recurso. Lo dan: {names}.'],
  service_without_resources: [
    null,
    'Nadie da {service}: se eliminaron sus recursos. Un administrador debe elegir quién lo da.',
  ],
  service_name_taken: [null, 'Ya existe el servicio «{name}». Elige otro nombre.'],
  too_many_services: [null, 'Una organización admite {maximum} servicios. Elimina uno antes.'],
  too_many_closures: [null, 'Una organización admite {maximum} cierres por venir. Une los días seguidos.'],
  too_many_resource_days: [null, 'por los recursos no puede pasar de {maximum}; elige un recurso'],
  no_waitlist: [null, 'Este negocio no lleva lista de espera.'],
  cannot_be_told: [
    null,
    'Ningún canal puede escribir a este cliente, así que no se le podría avisar de un horario libre.',
  ],
  nothing_to_wait_for: [null, 'esos días ya pasaron, o falta demasiado para poder reservarlos'],
  too_many_waits: [
    null,
    'La lista de espera admite {maximum} lugares, y {each} por cliente. No queda sitio.',
  ],
  unknown_placeholder: [null, 'solo admite {{name}}, {{service}}, {{date}}, {{time}} y {{resource}}'],
  quiet_all_day: [null, 'debe empezar y terminar a horas distintas'],
  bad_currency: [null, 'debe ser un código de tres letras, como MXN'],
  wording_twice: [null, 'admite solo uno por tipo de mensaje e idioma'],
  zone_shifts_bookings: [
    'In the new zone, upcoming bookings ({count}) would read as other times. Choose what they keep.',
    'En la zona nueva, las reservas pendientes ({count}) se verían a otra hora. Elige qué conservan.',
  ],
  zone_overlaps_bookings: [
    null,
    'A su hora local en la zona nueva, la reserva de {start} se solaparía con otra. Muévela antes.',
  ],
  ambiguous_resource: ['Choose one of {names}.', 'Elige uno de estos recursos: {names}.'],
  no_resources: [
    'Nothing can be booked yet. An admin must add a resource and its hours.',
    'Aún no se puede reservar. Un administrador debe añadir un recurso y su horario.',
  ],
  no_hours: [
    'There are no hours for {names}. An admin must add them under “Weekly hours”.',
    'No hay horario para {names}. Un administrador debe añadirlo en «Horario semanal».',
  ],

  resource_name_taken: [null, 'Ya existe el recurso «{name}». Elige otro nombre.'],
  too_many_resources: [null, 'Una organización admite {maximum} recursos. Elimina uno antes.'],
  has_upcoming_bookings: [null, '{name} tiene reservas pendientes ({count}). Anúlalas antes.'],
  has_past_bookings: [
    '{name} has past bookings ({count}). Remove its hours, and it will take no more.',
    '{name} tiene reservas pasadas ({count}). Quita su horario y no recibirá más.',
  ],
  bookings_outside_hours: [
    'This leaves bookings outside the hours ({count}). Cancel them first, or tick the box to save anyway.',
    'Quedarían reservas fuera de horario ({count}). Anúlalas antes, o marca la casilla para guardar igualmente.',
  ],

  bad_time_of_day: [null, 'debe ser una hora entre 00:00 y 24:00, como 09:30'],
  hours_reversed: [null, '{hours} debe terminar después de empezar'],
  hours_too_short: [null, '{hours} dura menos que una reserva de {minutes} minutos'],
  hours_overlap: [null, '{hours} se solapa con {other} el mismo día'],
  bad_date: [null, 'debe ser una fecha válida, como 2027-03-20'],
  ends_before_start: ['must not be before the first day', 'no puede ser anterior al primer día'],
  days_are_over: [null, 'esos días ya pasaron; revisa el año'],
  too_many_exceptions: [
    'A resource can have {maximum} periods of days off or special hours. Join days that follow each other.',
    'Un recurso admite {maximum} periodos de días libres u horario especial. Une los días seguidos.',
  ],
};
