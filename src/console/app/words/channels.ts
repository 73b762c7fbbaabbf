import type { Params } from '../../../sdk/problem.js';
import { t } from '../state/language.js';
import type { Words } from './words.js';

/** Says what each refused field of the Cloud API's form must be. */
function cloudSettings({ fields }: Params): string {
  const rules: Record<string, string> = {
    phoneNumberId: t(
      'The phone number ID must be digits.',
      'El ID del número de teléfono debe ser de dígitos.',
    ),
    businessAccountId: t(
      'The business account ID must be digits.',
      'El ID de la cuenta debe ser de dígitos.',
    ),
    accessToken: t('Copy the access token whole.', 'Copia entero el token de acceso.'),
    appSecret: t('Copy the app secret whole.', 'Copia entera la clave secreta de la app.'),
    verifyToken: t(
      'The verify token takes 1 to 500 characters.',
      'El token de verificación admite de 1 a 500 caracteres.',
    ),
    pin: t('The PIN must be six digits.', 'El PIN debe tener seis dígitos.'),
    templateName: t(
      'The template needs a name of lower-case letters, digits and _, and a language.',
      'La plantilla necesita un nombre de minúsculas, dígitos y _, y un idioma.',
    ),
    templateLanguage: t(
      "The template's language must be like es or es_MX.",
      'El idioma de la plantilla debe ser como es o es_MX.',
    ),
  };
  return [fields]
    .flat()
    .map((field) => rules[String(field)])
    .join(' ');
}

const TELEGRAM: Words = {
  bot_token_shape: [
    "That is not a bot's token. Copy it whole from @BotFather, with no spaces.",
    'Eso no es el token de un bot. Cópialo entero de @BotFather, sin espacios.',
  ],
  telegram_bad_token: [
    null,
    'Telegram rechazó el token. Pide el actual a @BotFather y vuelve a conectar el bot.',
  ],
  telegram_unknown_bot: [null, 'Telegram no conoce ese bot. Comprueba el token con @BotFather.'],
  telegram_bot_in_use: [null, 'Otro programa usa este bot. Detenlo, o pide otro token a @BotFather.'],
  telegram_unreachable: [null, 'No se pudo llegar a Telegram. Revisa la red del servidor.'],
  telegram_busy: [null, 'Telegram no atiende ahora ({answer}). Debería pasar solo.'],
  telegram_bad_webhook: [null, 'Telegram rechazó la dirección pública del servidor ({answer}).'],
  telegram_other_webhook: [
    null,
    'Telegram entrega los mensajes del bot a otro webhook, en {host}. Detén el otro programa y vuelve a conectar.',
  ],
  telegram_no_webhook: [
    null,
    'Telegram no tiene un webhook para este bot. Detén cualquier otro programa que lo use y vuelve a conectar.',
  ],
  telegram_cannot_deliver: [
    null,
    'Telegram no puede entregar los mensajes ({error}). En espera: {pending}. Comprueba que TURNO_PUBLIC_URL llega a este servidor, con un certificado válido y sin redirecciones.',
  ],
  telegram_backlog: [
    null,
    'Hay {pending} mensajes en espera en Telegram. Si no bajan, mira el registro de Turno.',
  ],
  telegram_delivery_failed: [
    null,
    'Una entrega falló hace {minutes} min ({error}). Si se repite, revisa el proxy que hay delante de Turno.',
  ],
  telegram_refused: [null, 'Telegram rechazó la llamada ({answer}).'],
};

const CLOUD_API: Words = {
  bad_cloud_settings: [cloudSettings, cloudSettings],
  no_public_url: [
    'Meta needs a public HTTPS address for this server. Set TURNO_PUBLIC_URL, and restart it.',
    'Meta necesita una dirección HTTPS pública de este servidor. Define TURNO_PUBLIC_URL y reinícialo.',
  ],
  no_business_account: [
    'Without the business account ID, Turno cannot tell whether messages will arrive. Connect again with it.',
    'Sin el ID de la cuenta de WhatsApp Business, Turno no puede saber si llegarán los mensajes. Vuelve a conectar con él.',
  ],
  number_not_registered: [
    'The number is not registered with Meta, so it receives nothing. Connect again with its PIN, or six new digits.',
    'El número no está registrado en Meta y no recibe nada. Vuelve a conectar con su PIN, o con seis dígitos nuevos.',
  ],
  wrong_pin: [
    "That is not the number's two-step PIN. You can set a new one in WhatsApp Manager.",
    'Ese no es el PIN de verificación en dos pasos del número. Puedes cambiarlo en el Administrador de WhatsApp.',
  ],
  registration_failed: [null, 'Meta no registró el número ({answer}).'],
  pin_wait: [null, 'Espera antes de volver a conectar con un PIN.'],
  pin_locked: [null, 'Meta permite diez intentos en 72 horas. Espera ese tiempo para usar un PIN.'],
  number_not_verified: [null, 'Verifica antes el número en el Administrador de WhatsApp.'],
  number_in_other_account: [
    'The number is in another business account. Check the business account ID.',
    'El número está en otra cuenta. Revisa el ID de la cuenta de WhatsApp Business.',
  ],
  app_not_subscribed: [
    null,
    'La app de Meta no está suscrita a la cuenta, y el número no recibe nada. Vuelve a conectarlo para suscribirla.',
  ],
  meta_no_callback: [
    null,
    'Meta aún no tiene un webhook para este número. Pon {url} en tu app de Meta y suscríbete al campo messages.',
  ],
  meta_other_callback: [
    null,
    'Meta entrega los mensajes a otro webhook, en {host}. Pon {url} en tu app de Meta y suscríbete al campo messages.',
  ],
  meta_bad_number_id: [
    'Meta answered {answer}. Check the phone number ID, which is not the number.',
    'Meta respondió {answer}. Revisa el ID del número de teléfono, que no es el número.',
  ],
  meta_bad_account_id: [
    'Meta answered {answer}. Check the business account ID, and that the token may manage it.',
    'Meta respondió {answer}. Revisa el ID de la cuenta, y que el token pueda administrarla.',
  ],
  meta_wrong_secret: [
    'The access token and the app secret must be of one Meta app. Connect again.',
    'El token de acceso y la clave secreta deben ser de la misma app de Meta. Vuelve a conectar.',
  ],
  meta_bad_token: [null, 'Meta rechazó el token ({answer}). Vuelve a conectar con uno permanente.'],
  meta_unreachable: [null, 'No se pudo llegar a WhatsApp. Revisa la red del servidor.'],
  meta_busy: [null, 'Meta no atiende ahora ({answer}). Debería pasar solo.'],
  meta_restricted: [null, 'Meta restringió la cuenta o el número. Mira el Administrador de WhatsApp.'],
  meta_payment: [null, 'Añade un método de pago válido en el Administrador de WhatsApp.'],
  meta_refused: [null, 'WhatsApp respondió {answer}.'],
  window_closed: [null, 'Pasaron las 24 horas. Conecta una plantilla y reenvía la respuesta.'],
  template_refused: [
    null,
    'La plantilla debe estar aprobada con ese nombre e idioma, y recibir sus parámetros.',
  ],
  not_on_test_list: [null, 'Añade al cliente a los destinatarios del número de prueba, en la app de Meta.'],
  not_on_whatsapp: [null, 'No se puede llegar al cliente por WhatsApp.'],
  file_gone: [null, 'Su archivo se borró antes de enviarse.'],
  file_past_channel_limit: [
    null,
    '{name} pasa de los {limit} MiB que este canal admite para su tipo. Envía uno menor.',
  ],
  file_type_not_sent: [
    null,
    'La Cloud API de WhatsApp no admite {name}, que es {type}. Envía un JPEG, PNG, PDF, Office, texto, MP3 o MP4.',
  ],
  templates_need_account: [
    null,
    'Las plantillas son de la cuenta de empresa. Conecta el número otra vez con su id.',
  ],
  unknown_template: [null, 'No hay una plantilla {name} aprobada en {language}. Aprobadas: {approved}.'],
  template_parameters: [null, 'La plantilla {name} lleva {count} parámetros, ninguno vacío: {text}'],
  template_header: [null, 'La plantilla {name} tiene un encabezado de tipo {needs}. Envía uno con ella.'],
  template_is_marketing: [
    null,
    'Meta clasifica la plantilla como marketing: cuesta más y no llega a todos. Usa una de utilidad, que nombre la reserva o el pedido.',
  ],
  opted_out: [null, 'El cliente rechazó los mensajes de marketing. Usa una plantilla de utilidad.'],
  marketing_capped: [
    null,
    'Meta limita el marketing por persona. Espera un día, o usa una plantilla de utilidad.',
  ],
};

const LINKED_DEVICE: Words = {
  bad_phone_number: [null, 'escribe el número entero con su prefijo de país, como +34 600 123 456'],
  device_unlinked: [
    'This device was unlinked from the phone. Connect it again.',
    'Este dispositivo se desvinculó del teléfono. Vuelve a conectarlo.',
  ],
  whatsapp_reconnecting: [null, 'Se perdió la conexión con WhatsApp. Turno está reconectando.'],
  whatsapp_outdated: [
    'WhatsApp refuses this version. Turno keeps trying; if it lasts, update Turno.',
    'WhatsApp rechaza esta versión. Turno sigue intentándolo; si continúa, actualiza Turno.',
  ],
  phone_outdated: [
    'Update WhatsApp on the phone, and connect again.',
    'Actualiza WhatsApp en el teléfono y vuelve a conectar.',
  ],
  number_banned: [
    'WhatsApp has locked or banned this number. Connect again once it works on the phone, or use the Cloud API.',
    'WhatsApp bloqueó este número. Vuelve a conectar cuando funcione en el teléfono, o usa la Cloud API.',
  ],
  session_in_use: [
    'Another program is using this session. Stop it, and connect again.',
    'Otro programa usa esta sesión. Detenlo y vuelve a conectar.',
  ],
  pairing_not_offered: [
    "WhatsApp offered no pairing. Check the server's network, and connect again.",
    'WhatsApp no ofreció vincular. Revisa la red del servidor y vuelve a conectar.',
  ],
  pairing_failed: [
    'Pairing did not finish. Connect again, or use the Cloud API if the phone refuses.',
    'La vinculación no terminó. Vuelve a conectar, o usa la Cloud API si el teléfono la rechaza.',
  ],
};

/** Channels, the web chat and the inbox. */
export const CHANNELS: Words = {
  ...TELEGRAM,
  ...CLOUD_API,
  ...LINKED_DEVICE,
  account_in_use: [null, '{name} está conectado a otro agente. Desconéctalo allí antes.'],
  token_unreadable: [
    'Its token was saved under another server key. Connect it again.',
    'Su token se guardó con otra clave del servidor. Vuelve a conectarlo.',
  ],
  still_connecting: [null, 'El canal aún se está conectando. Vuelve a probarlo en un momento.'],
  not_paired: [
    'No phone is linked yet. Scan the code.',
    'Aún no hay un teléfono vinculado. Escanea el código.',
  ],
  channel_has_failed: [null, 'El canal falló. Vuelve a conectarlo.'],
  channel_is_off: [null, 'El canal está desconectado. Vuelve a conectarlo.'],
  channel_crashed: [null, 'El canal falló de forma inesperada. La causa está en el registro de Turno.'],
  channel_disconnected: [null, 'El canal está desconectado. Vuelve a conectarlo antes.'],
  no_reply_channel: [null, 'Esta conversación no tiene un canal por el que responder.'],
  too_many_streams: [
    'Too many conversations are open. Close a tab.',
    'Hay demasiadas conversaciones abiertas. Cierra una pestaña.',
  ],
  handoff_rule: ['Handed over by a rule', 'Derivada por una regla'],
  bad_origin: [null, 'debe ser un sitio como https://example.com, sin ruta, o * para cualquiera'],
  bad_color: [null, 'debe ser un color como #0f766e'],
};
