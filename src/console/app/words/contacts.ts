import type { Words } from './words.js';

export const CONTACTS: Words = {
  ambiguous_contact: [null, 'Hay más de un contacto que es «{name}». Usa su id.'],
  bad_country: [null, 'deben ser las dos letras de un país, como «MX»'],
  bad_email: [null, 'no es un correo; escríbelo como ana@example.com'],
  bad_phone: [null, 'no es un teléfono; escribe sus cifras, como +52 55 1234 5678'],
  bad_tag: [null, 'debe ser una sola etiqueta, sin coma, punto y coma, barra ni salto de línea'],
  empty_contact: [null, 'un contacto necesita un nombre, un teléfono o un correo'],
  phone_needs_country: [
    null,
    'no tiene código de país; escríbelo como +52 55 1234 5678, o indica el país de la organización',
  ],
  phone_rounded: [
    null,
    'perdió dígitos en una hoja de cálculo; da formato de texto a su columna y escríbelo de nuevo',
  ],
  phone_taken: [
    'Another contact already has the phone {phone}. Edit that contact, or merge the two.',
    'Otro contacto ya tiene el teléfono {phone}. Edita ese contacto, o une los dos.',
  ],
  repeated_contact: [
    null,
    'es del mismo contacto que la fila {other_row}; deja una de las dos, o borra esta celda',
  ],
  rows_in_the_way: [
    null,
    'Una integración admite una fila por contacto, y los dos tienen una. Borra antes una de ellas, en: {tables}.',
  ],
  same_contact: [null, 'debe ser un contacto distinto del que se conserva'],
};
