import type { Words } from './words.js';

/** What copying a set-up says. The faults of files that were edited by hand reach only the CLI. */
export const SETUP: Words = {
  setup_too_large: [
    null,
    'Una configuración puede tener {files} archivos y {mib} MiB en total. Deja fuera documentos o archivos.',
  ],
  setup_too_slow: [
    null,
    'No se cambió nada: leer los documentos y pasar las comprobaciones llevó más de {seconds} s. Copia antes los documentos, o sin comprobaciones.',
  ],
  setup_changed_meanwhile: [
    null,
    'No se cambió nada, porque los cambios ya no son los que viste. Míralos de nuevo.',
  ],
  setup_draft_replaced: [
    null,
    'Reemplaza un borrador sin publicar de {author}, que queda en el historial del agente como versión {version}.',
  ],
  setup_values_dropped: [
    'Deletes the values of "{field}" ({count}).',
    'Borra los valores de «{field}» ({count}).',
  ],
  setup_values_changed: [null, 'Cambia los valores de «{field}» ({count}), como {before} por {after}.'],
  setup_bookings_outside: [null, 'Deja reservas próximas ({count}) fuera del horario. Se quedan como están.'],
  setup_bookings_shifted: [
    null,
    'Las reservas próximas ({count}) conservan su momento, y en la nueva zona se leen a otra hora.',
  ],
  setup_file_replaced: [null, 'El archivo al que reemplaza se conserva como «{name}».'],
  setup_webhook_secret: [
    null,
    'Tiene su propio secreto de firma. Para dárselo a quien lo recibe, reemplaza el secreto.',
  ],
  setup_other_site: [null, 'el secreto que le diste debe ser una dirección de {site}'],
  setup_fixed_source: [null, 'no se puede cambiar; usa otro nombre corto'],
  setup_spell_slug: [null, 'debe escribirse {slug}'],
};
