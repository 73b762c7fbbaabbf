import type { Words } from './words.js';

export const INTEGRATIONS: Words = {
  integration_broken: [
    "This integration is broken. The server's log says why.",
    'Esta integración está dañada. El registro del servidor dice por qué.',
  ],
  email_or_bot: [null, 'indica un correo o un canal de Telegram, no ambos'],
  cannot_mail_alerts: [null, 'este servidor no envía correo; configura SMTP_URL o usa Telegram'],
  alert_without_mail: [null, 'El servidor no tiene SMTP_URL.'],
  alert_mail_refused: [
    null,
    'El servidor de correo no lo aceptó ({code}). La causa está en el registro de Turno.',
  ],
  alert_link_unopened: [
    null,
    'No se abrió el enlace de Telegram. Si ya caducó, añade de nuevo a la persona.',
  ],
  alert_bot_disconnected: [null, 'Su bot de Telegram está desconectado.'],
  too_many_recipients: [null, 'Se puede avisar hasta a {maximum} personas. Quita a una antes.'],
  too_many_webhooks: [null, 'Puede haber hasta {maximum} webhooks. Borra uno antes.'],
  not_installed: [null, 'La integración «{slug}» no está instalada. Instálala antes.'],
  integration_status: [
    null,
    'La integración «{slug}» no admite esto en su estado actual. Recarga la página.',
  ],
  config_unreadable: [
    'Its settings were saved under another server key. Enter them again.',
    'Sus ajustes se guardaron con otra clave del servidor. Escríbelos de nuevo.',
  ],
  config_too_long: [null, 'Los ajustes superan los {maximum} caracteres.'],
  schema_mismatch: [null, 'no es válido para esta integración'],
  slow_schema: ['takes too long to check; shorten it', 'tarda demasiado en comprobarse; acórtalo'],
  handlers_busy: [null, 'Hay demasiadas integraciones en marcha. Inténtalo en un momento.'],
  migration_edited: [null, '{name} cambió después de ejecutarse. Avisa al autor de la integración.'],
  migration_failed: [null, '{name} falló, y no se cambió nada: {detail}.'],
  no_integration_tool: [
    'there is no such tool; its integration is gone',
    'no existe esa herramienta; su integración ya no está',
  ],
};
