import type { Params } from '../../../sdk/problem.js';
import { t } from '../state/language.js';
import type { Words } from './words.js';

/** What a limit of Zod's counts. A number's limit has no unit. */
function unit(origin: Params[string] | undefined, limit: Params[string] | undefined): string {
  if (origin === 'string')
    return limit === 1 ? t(' character', ' carácter') : t(' characters', ' caracteres');
  if (origin === 'array') return limit === 1 ? t(' item', ' elemento') : t(' items', ' elementos');
  return '';
}

function tooSmall({ origin, minimum, inclusive }: Params): string {
  const counted = unit(origin, minimum);
  if (counted && minimum === 1) return t('must not be empty', 'no puede quedar en blanco');
  if (counted) return t('needs at least {minimum}', 'necesita al menos {minimum}') + counted;
  return inclusive === false
    ? t('must be more than {minimum}', 'debe ser mayor que {minimum}')
    : t('must be {minimum} or more', 'debe ser {minimum} o más');
}

function tooBig({ origin, maximum, inclusive }: Params): string {
  const counted = unit(origin, maximum);
  if (counted) return t('can have at most {maximum}', 'admite como máximo {maximum}') + counted;
  return inclusive === false
    ? t('must be less than {maximum}', 'debe ser menor que {maximum}')
    : t('must be {maximum} or less', 'debe ser {maximum} o menos');
}

/** Words Zod's name for the type or the format that a value should have. */
function mustBe(name: Params[string] | undefined): string {
  const shapes: Record<string, string> = {
    string: t('a text', 'un texto'),
    number: t('a number', 'un número'),
    int: t('a whole number', 'un número entero'),
    boolean: t('yes or no', 'sí o no'),
    array: t('a list', 'una lista'),
    email: t('an email address', 'un correo electrónico'),
    url: t('a web address', 'una dirección web'),
    date: t('a date such as 2027-03-20', 'una fecha como 2027-03-20'),
    datetime: t('a date and a time', 'una fecha con su hora'),
  };
  const shape = shapes[String(name)];
  return shape ? t(`must be ${shape}`, `debe ser ${shape}`) : t('is not valid', 'no es válido');
}

/** Whether a thing was named by its id, which tells a person nothing. */
const isId = (name: unknown): boolean => /^[\da-f]{8}-[\da-f-]{27}$/.test(String(name));

const SPANISH_NOUNS: Record<string, string> = {
  'API key': 'la clave',
  agent: 'el agente',
  booking: 'la reserva',
  calendar: 'el calendario',
  webhook: 'el webhook',
  'HTTP tool': 'la herramienta HTTP',
  'business rule': 'la regla',
  channel: 'el canal',
  contact: 'el contacto',
  conversation: 'la conversación',
  document: 'el documento',
  entity: 'la entidad',
  exception: 'la excepción',
  'failed delivery': 'el mensaje no entregado',
  field: 'el campo',
  integration: 'la integración',
  'prompt template': 'la plantilla',
  file: 'el archivo',
  member: 'la persona',
  note: 'la nota',
  'saved reply': 'la respuesta guardada',
  provider: 'el proveedor',
  record: 'el registro',
  resource: 'el recurso',
  run: 'la ejecución',
  session: 'la conversación',
  tenant: 'la organización',
  tool: 'la herramienta',
};

/** The problems that any form can meet: Zod's own, and those of src/platform. */
export const GENERAL: Words = {
  too_small: [tooSmall, tooSmall],
  too_big: [tooBig, tooBig],
  invalid_type: [({ expected }) => mustBe(expected), ({ expected }) => mustBe(expected)],
  invalid_format: [({ format }) => mustBe(format), ({ format }) => mustBe(format)],
  invalid_value: ['must be one of: {values}', 'debe ser una de estas opciones: {values}'],
  invalid_union: ['is not valid', 'no es válido'],
  required: [null, 'falta'],
  blank: [null, 'no puede quedar en blanco'],
  unknown_field: [null, 'no es un campo conocido'],
  bad_language: [null, 'debe ser un código de idioma como «es» o «es-MX»'],
  bad_time_zone: [null, 'debe ser una zona horaria como «America/Mexico_City»'],
  bad_url: [null, 'debe ser una dirección que empiece por https:// o http://'],
  bad_slug: [null, 'debe tener solo minúsculas y cifras, unidas por - o _'],
  slug_like_id: [null, 'no puede parecer un identificador'],
  bad_variable: ['is missing, or is not valid', 'falta, o no es válido'],
  bad_cursor: ['This list is out of date. Reload the page.', 'Esta lista ha caducado. Recarga la página.'],
  body_too_large: ['It is over {mib} MiB.', 'Pasa de {mib} MiB.'],
  deleted_meanwhile: [null, 'Se eliminó mientras se leía.'],
  database_unavailable: [null, 'La base de datos no está disponible. Inténtalo de nuevo en un momento.'],
  internal: [null, 'Algo falló en el servidor. La causa está en el registro de Turno.'],
  too_deep: [null, 'Tiene demasiados niveles anidados.'],
  not_found: [
    null,
    ({ noun, name }) => {
      const thing = SPANISH_NOUNS[String(noun)] ?? 'el elemento';
      return isId(name) ? `Ya no existe ${thing}.` : `No existe ${thing} «{name}».`;
    },
  ],
};
