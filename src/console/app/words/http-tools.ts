import type { Words } from './words.js';

export const HTTP_TOOLS: Words = {
  http_tool_exists: [null, 'Ya hay una herramienta HTTP «{slug}».'],
  too_many_http_tools: [null, 'Puede haber hasta {maximum} herramientas HTTP. Borra una antes.'],
  called_by_business_rules: [null, 'Estas reglas de negocio usan «{slug}»: {rules}. Cámbialas antes.'],
  no_http_tool: [null, 'no existe la herramienta HTTP «{id}»'],
  parameter_in_host: [null, 'un dato puede ir en la ruta o en la consulta, no en el servidor'],
  parameter_in_name: [null, 'un dato puede ser el valor de un campo, no su nombre'],
  parameter_in_header: [null, 'un dato solo puede ir en la dirección o en el cuerpo'],
  parameter_twice: [null, 'está repetido'],
  parameter_unused: [null, 'no aparece en la dirección ni en el cuerpo'],
  optional_in_path: [null, 'un dato que va en la ruta es obligatorio'],
  bad_parameter_name: [null, 'debe tener solo letras sin tildes, números y _'],
  unknown_parameter: [
    '{placeholder} must be one word without accents, or one of: {known}',
    '{placeholder} debe ser una sola palabra sin tildes ni ñ, o uno de estos: {known}',
  ],
  too_many_placeholders: [null, 'tiene más de {maximum} datos entre llaves'],
  url_sign: [null, 'no puede llevar #, \\ ni saltos de línea; escribe %23 o %5C'],
  bad_body: [null, 'debe ser un objeto o una lista JSON, o un formulario como a=1&b=2'],
  long_number: [null, 'tiene un número demasiado largo para conservarlo exacto; ponlo entre comillas'],
  bad_pick: [null, 'debe ser una ruta como order.status, orders[0] o items[].name'],
  bad_header_name: [null, 'debe ser un nombre de cabecera como X-Api-Key'],
  bad_header_value: [null, 'debe ser una sola línea, sin tildes'],
  reserved_header: [null, 'la pone Turno'],
  too_many_headers: [null, 'admite como máximo {maximum}'],
  wrong_content_type: [null, 'no corresponde al cuerpo; quítala y Turno la pondrá'],
  headers_missing: [null, 'No se llamó: a estas cabeceras les falta el valor: {names}.'],
  http_tool_unfilled: [null, 'No se llamó: su dirección o su cuerpo aún dice «{mark}».'],
  bad_sample_phone: [null, 'debe ser un teléfono, con el prefijo del país'],
  leaves_path: [null, 'va en la ruta de la dirección, así que no puede ser «.» ni «..»'],
  http_timeout: [null, 'El servicio no respondió en {seconds} s.'],
  http_reply_too_large: [null, 'La respuesta supera 1 MB.'],
  http_reply_too_deep: [null, 'La respuesta tiene más de {maximum} niveles.'],
  http_nothing_picked: [null, 'La respuesta no tiene nada en {paths}.'],
  http_result_too_long: [
    null,
    'El resultado supera los {maximum} caracteres. Conserva menos partes de la respuesta.',
  ],
  http_redirect: [
    null,
    'El servicio respondió {status}, una redirección que no se sigue. Indica la dirección final.',
  ],
  http_status: [
    ({ status }) =>
      `The service answered {status}.${status === 401 || status === 403 ? ' Check the key in the headers.' : ''}`,
    ({ status }) =>
      `El servicio respondió {status}.${status === 401 || status === 403 ? ' Revisa la clave de las cabeceras.' : ''}`,
  ],
};
