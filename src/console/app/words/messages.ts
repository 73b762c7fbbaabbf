import type { Words } from './words.js';

/** Writing to a contact first. */
export const MESSAGES: Words = {
  sender_ambiguous: [
    null,
    'Este contacto nunca ha escrito, y varios agentes podrían escribirle. Indica cuál.',
  ],
  cannot_write_first: [
    null,
    'Un canal de {service} no puede escribir a quien no le ha escrito en privado. Pide al contacto que escriba primero, o añade su teléfono y conecta WhatsApp.',
  ],
  no_template_channel: [
    null,
    'Ningún canal que llegue a este contacto envía plantillas: solo lo hace la API de WhatsApp Cloud. Añade también un texto.',
  ],
  no_channel_to_contact: [
    null,
    'Ningún canal conectado llega a este contacto en privado. Se le puede escribir por {services}: conecta ese canal al agente.',
  ],
  no_address: [
    null,
    'Este contacto no tiene un chat al que escribir. Añade su teléfono y conecta WhatsApp, o espera a que escriba por un canal.',
  ],
  nothing_to_send: [null, 'es obligatorio si no hay plantilla, archivo ni ubicación'],
  buttons_need_text: [null, 'es obligatorio si hay botones'],
  channel_takes_no_files: [null, 'El canal de este contacto no envía archivos ni ubicaciones.'],
  message_out_of_date: [
    null,
    'Este mensaje quedó desfasado: aquello de lo que habla ha cambiado. Escribe uno nuevo.',
  ],
  phone_removed: [null, 'No se envió: el contacto ya no tiene ese teléfono.'],
  unfit_message: [null, 'Con los valores del registro, {text} queda vacío o pasa de {maximum} caracteres.'],
  saved_reply_taken: [null, 'es el nombre de otra respuesta guardada'],
  too_many_saved_replies: [null, 'Puede haber {maximum} respuestas guardadas. Elimina una primero.'],
  wrote_meanwhile: [null, 'El cliente acaba de escribir otra vez. Léelo primero.'],
  no_such_agent: [null, 'no es ningún agente'],
};
