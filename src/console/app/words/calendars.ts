import type { Words } from './words.js';

/** Why an outside calendar or a webhook's receiver cannot be used. */
export const CALENDARS: Words = {
  address_not_called: [
    null,
    'No se llamó: la dirección debe ser pública y http o https. Quien administra el servidor puede permitir las privadas.',
  ],
  address_unreachable: [
    null,
    ({ cause }) =>
      cause ? 'No se pudo llegar a esa dirección ({cause}).' : 'No se pudo llegar a esa dirección.',
  ],
  no_answer_in_time: [null, 'No respondió en {seconds} s.'],
  answered_status: [null, 'Respondió con el error {status}.'],
  answered_redirect: [null, 'Respondió {status}. No se siguen las redirecciones: indica la dirección final.'],
  webhook_secret_unreadable: [null, 'Su secreto se guardó con otra clave del servidor. Crea uno nuevo.'],
  webhook_cut_off: [null, 'Se interrumpió el envío.'],
  too_many_calendars: [null, 'Un recurso puede tener hasta {maximum} calendarios. Desconecta uno antes.'],
  bad_service_account: [null, 'debe ser todo el texto de la clave JSON de una cuenta de servicio'],
  calendar_login_refused: [
    null,
    'Respondió {status}. Revisa el usuario y la contraseña, y que siga compartido.',
  ],
  calendar_not_there: [null, 'Respondió 404. Revisa su dirección.'],
  calendar_too_large: [null, 'Pesa más de {maximum} MiB.'],
  calendar_too_full: [null, 'Tiene más de {maximum} eventos en el tiempo que se puede reservar.'],
  calendar_repeats_too_often: [
    null,
    'Un evento que empieza el {date} se repite más de {maximum} veces. Bórralo o haz que se repita menos.',
  ],
  calendar_too_slow: [
    null,
    'Leerlo lleva más de {seconds} s o de {megabytes} MB. Busca un evento que se repita muy a menudo.',
  ],
  calendar_account_unreadable: [null, 'Se guardó con otra clave del servidor. Conéctalo de nuevo.'],
  calendar_damaged: [null, 'El calendario está dañado: {cause}'],
  calendar_zone_undefined: [null, 'Usa la zona horaria {zone} y no la define.'],
  calendar_event_missing: [null, 'Anunció un evento y no lo entregó.'],
  not_icalendar: [
    null,
    'No da un archivo iCalendar. Usa la dirección que termina en .ics, no la de una página.',
  ],
  no_caldav: [null, 'No se encontró ningún calendario CalDAV en esa dirección.'],
  calendar_not_named: [
    'Type the name of one of its calendars: {names}.',
    'Escribe el nombre de uno de sus calendarios: {names}.',
  ],
  google_calendar_missing: [
    null,
    'Google no muestra ese calendario. Compártelo con {email}, con permiso para cambiar eventos.',
  ],
  google_calendar_read_only: [
    null,
    'Solo se puede leer. Compártelo con {email}, con permiso para cambiar eventos.',
  ],
  not_google: [null, 'Respondió {status}, y no como lo hace Google.'],
  google_refused: [null, 'Google respondió {status}: {said}'],
};
