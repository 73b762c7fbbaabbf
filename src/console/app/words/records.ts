import { setControl } from './imports.js';
import type { Words } from './words.js';

/** What is wrong with a value, which is put before the text. It is typed in, in a file, or in a saved record. */
const VALUES: Record<string, [english: string, spanish: string]> = {
  not_a_number: ['is not a number; write it like {example}', 'no es un número; escríbelo como {example}'],
  number_too_large: ['is too large for a number field', 'es demasiado grande para un campo de número'],
  ambiguous_number: ['can be {large} or {small}', 'puede ser {large} o {small}'],
  not_a_boolean: ['is neither yes nor no', 'no es ni sí ni no'],
  not_an_email: [
    'is not an email address; write it like ana@example.com',
    'no es un correo; escríbelo como ana@example.com',
  ],
  not_a_phone: [
    'is not a phone number; write its digits, like +52 55 1234 5678',
    'no es un teléfono; escribe sus cifras, como +52 55 1234 5678',
  ],
  not_an_option: ['is not one of: {options}', 'no es ninguna de estas opciones: {options}'],
  not_a_date: ['is not a date; write it like 2027-03-20', 'no es una fecha; escríbela como 2027-03-20'],
  serial_date: ['is a number; format the cell as a date', 'es un número; da a la celda formato de fecha'],
  ambiguous_date: ['can have the day or the month first', 'puede llevar primero el día o el mes'],
  wrong_date_order: ['has its day and month in the other order', 'lleva el día y el mes en el otro orden'],
  no_century: ['does not say its century', 'no indica el siglo'],
  unwanted_time: ['has a time, and the field holds a date alone', 'lleva hora, y el campo es solo de fecha'],
  no_time: ['has no time of day', 'no lleva hora'],
  no_time_zone: ['has no time zone', 'no lleva zona horaria'],
  not_a_time: ['is not a real time', 'no es una hora válida'],
  skipped_time: [
    'does not exist in {zone}, where the clocks go forward',
    'no existe en {zone} por el cambio de hora',
  ],
  repeated_time: [
    'comes twice in {zone}, where the clocks go back',
    'se repite en {zone} por el cambio de hora',
  ],
  mixed_currencies: [
    'is not in {currency} like the rows above',
    'no está en {currency} como las filas anteriores',
  ],
  value_taken: ['is already in another record', 'ya está en otro registro'],
  ambiguous_record: [
    'fits more than one record of “{entity}”',
    'coincide con varios registros de «{entity}»',
  ],
};

/** For a value in a file: the control of the import dialog that makes it readable. */
const IMPORT_CONTROLS: Record<string, [english: string, spanish: string]> = {
  ambiguous_number: ['Numbers', 'Números'],
  ambiguous_date: ['Dates', 'Fechas'],
  no_century: ['Earliest year, for two-digit years', 'Primer año, si tienen dos cifras'],
  no_time_zone: ['Time zone', 'Zona horaria'],
};

function valueWords([code, [en, es]]: [string, [string, string]]): [string, Words[string]] {
  const control = IMPORT_CONTROLS[code];
  return [
    code,
    [
      ({ record, row, other_row }) =>
        `${record ? 'in a saved record, ' : ''}“{value}” ${en}${other_row ? ' (row {other_row})' : ''}${row && control ? `; ${setControl.en(control[0])}` : ''}`,
      ({ record, row, other_row }) =>
        `${record ? 'en un registro guardado, ' : ''}«{value}» ${es}${other_row ? ' (fila {other_row})' : ''}${row && control ? `; ${setControl.es(control[1])}` : ''}`,
    ],
  ];
}

/** The problems of entities and records. */
export const RECORDS: Words = {
  ...Object.fromEntries(Object.entries(VALUES).map(valueWords)),
  value_too_long: ['is over {maximum} characters; shorten it', 'pasa de {maximum} caracteres; acórtalo'],
  record_too_long: [
    'takes the record over {maximum} characters',
    'hace que el registro pase de {maximum} caracteres',
  ],
  no_such_record: ['matches no record of “{entity}”', 'no coincide con ningún registro de «{entity}»'],
  not_a_field: [
    'names something that is no field; the fields are {keys}',
    'nombra algo que no es un campo; los campos son {keys}',
  ],
  not_a_saved_field: [
    '“{key}” is no longer a field; reload the page',
    '«{key}» ya no es un campo; recarga la página',
  ],
  record_is_related: [
    'A record of “{entity}” points here in “{field}”. Change or delete that one first.',
    'Un registro de «{entity}» apunta aquí en «{field}». Cámbialo o elimínalo antes.',
  ],

  entity_name_taken: [
    'The entity “{name}” already has that name.',
    'La entidad «{name}» ya tiene ese nombre.',
  ],
  no_entity_slug: [
    'the name needs a Latin letter or a digit',
    'el nombre necesita una letra latina o una cifra',
  ],
  reserved_entity_name: ['is reserved for bookings; choose another', 'se usa para las reservas; elige otro'],
  too_many_entities: [null, 'Una organización admite {maximum} entidades. Elimina una antes.'],
  entity_has_records: [
    '“{name}” still has records ({count}). Delete them first.',
    '«{name}» aún tiene registros ({count}). Elimínalos antes.',
  ],
  entity_is_related: [
    'The field “{key}” of “{from}” points to “{to}”. Remove that field first.',
    'El campo «{key}» de «{from}» apunta a «{to}». Quita antes ese campo.',
  ],
  records_have_owners: [
    'Some records belong to a contact, and every customer would see them. Delete those first.',
    'Hay registros de un contacto, y los verían todos los clientes. Elimínalos antes.',
  ],
  records_have_customer_files: [
    "Some records hold a customer's file, which cannot be in a shared record. Remove those files from them first.",
    'Hay registros con un archivo de un cliente, que no puede estar en un registro compartido. Quítales antes esos archivos.',
  ],
  booking_event: [null, 'solo una vista de las reservas se mueve, se confirma o se cancela'],
  watches_booking: [null, 'una vista de las reservas se sigue por sus eventos'],
  read_only_entity: [
    '“{name}” only shows the bookings. Change them under Bookings.',
    '«{name}» solo muestra las reservas. Cámbialas en Reservas.',
  ],
  fixed_view: [
    'A view of the bookings has fixed fields, and each customer sees only their own.',
    'Una vista de las reservas tiene campos fijos, y cada cliente ve solo las suyas.',
  ],
  no_such_entity: ['this entity no longer exists', 'esta entidad ya no existe'],
  breaks_business_rule: [
    'The business rule “{rule}” would not work. Change it or switch it off first.',
    'La regla de negocio «{rule}» dejaría de funcionar. Cámbiala o desactívala antes.',
  ],

  no_fields: [null, 'necesita al menos un campo'],
  bad_field_key: [
    'must start with a letter, and have only letters with no accent, digits and _',
    'debe empezar por una letra, y llevar solo letras sin tilde, cifras y _',
  ],
  reserved_field_key: [null, 'está reservada; elige otra clave'],
  repeated_field_key: [null, 'repite una clave anterior, salvo por mayúsculas y _'],
  no_options: ['needs at least one option', 'necesita al menos una opción'],
  repeated_options: [null, 'hay dos que solo se distinguen por mayúsculas o tildes'],
  unwanted_default: [
    'a field with no repeats, or for another record, cannot have a default',
    'un campo sin repetidos, o de otro registro, no admite valor por defecto',
  ],
  no_relation_target: ['choose the entity that it points to', 'elige la entidad a la que apunta'],
  relation_to_view: ['cannot point to the bookings', 'no puede apuntar a las reservas'],
  relation_to_private: [
    "every customer sees these records, so they cannot point to one customer's; put the field on “{entity}”",
    'todos los clientes ven estos registros, así que no pueden apuntar al de uno solo; pon el campo en «{entity}»',
  ],
  field_has_values: [
    'saved records have values in “{key}”',
    'hay registros guardados con valores en «{key}»',
  ],
  values_would_change: [
    'this would alter saved values ({count}), such as {examples}; save again to look them over',
    'esto alteraría valores guardados ({count}), como {examples}; guarda de nuevo para revisarlos',
  ],
  other_record_count: [
    'Now {found} records match, and not {count}, so none was deleted. Look at them again.',
    'Ahora coinciden {found} registros, y no {count}, así que no se eliminó ninguno. Revísalos de nuevo.',
  ],
  field_lacks_values: [
    'some saved records have no “{key}”; give it a default value, or untick “Required”',
    'hay registros guardados sin «{key}»; ponle un valor por defecto, o desmarca «Obligatorio»',
  ],

  entity_changed: [
    '“{name}” was changed meanwhile. Try again.',
    '«{name}» cambió mientras tanto. Reinténtalo.',
  ],
};
