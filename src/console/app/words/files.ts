import type { Words } from './words.js';

export const FILES: Words = {
  unknown_file: [null, 'no hay ningún archivo "{name}"; súbelo primero'],
  ambiguous_file: [null, 'hay varios archivos que se llaman "{name}"; usa el id de uno'],
  file_of_another: [null, 'es un archivo de un cliente, y no se le puede dar a nadie más'],
  file_not_kept: [null, 'no se ha guardado, así que no se puede enviar'],
  file_lost: [null, 'es un archivo que no se pudo guardar; hay que enviarlo de nuevo'],
  file_not_theirs: [null, 'debe ser un archivo que haya enviado este cliente'],
  file_default: [null, 'un campo de archivo no puede tenerlo'],
  no_file_sent: [null, 'el cliente no ha enviado ningún archivo; pídeselo'],
  not_an_upload: [null, 'no es un archivo tuyo que espere un mensaje; súbelo de nuevo'],
  chat_takes_no_files: [null, 'Este chat no admite archivos.'],
  empty_upload: ['The file is empty.', 'El archivo está vacío.'],
  upload_in_form: [null, 'Envía los bytes del archivo como cuerpo, y no un formulario.'],
  storage_full: [
    null,
    'El archivo no cabe en los {mib} MiB que puede guardar un negocio. Borra archivos o aumenta TURNO_FILE_STORAGE_MIB.',
  ],
  customer_storage_full: [null, 'El cliente ha enviado más de {mib} MiB de archivos en un día.'],
  file_in_records: [null, 'Hay registros de {entities} con el archivo "{name}". Cámbialos primero.'],
  file_queued: [null, 'Todavía no ha salido un mensaje con el archivo "{name}".'],
  bad_file_link: [null, 'Este enlace ha caducado o está incompleto. Vuelve a cargar su página.'],
  file_pending: [null, 'El archivo todavía se está descargando. Inténtalo en un momento.'],
  file_not_fetched: [null, 'No se pudo descargar el archivo. {cause}'],
  not_transcribed: [null, 'El audio no se transcribió. {cause}'],
  too_many_files: [null, 'Una respuesta puede llevar {maximum} archivos como máximo.'],
  file_not_given: [null, 'No es ninguno de los archivos que este agente puede enviar.'],
};
