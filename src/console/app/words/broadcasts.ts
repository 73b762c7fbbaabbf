import type { Words } from './words.js';

const STATUSES: Record<string, string> = {
  draft: 'es un borrador',
  scheduled: 'está programada',
  sending: 'se está enviando',
  paused: 'está en pausa',
  done: 'ya terminó',
  cancelled: 'está cancelada',
};

/** Broadcasts: what stops one, what it waits for, and why someone is left out. */
export const BROADCASTS: Words = {
  ambiguous_broadcast: [null, 'Hay más de una difusión llamada «{name}». Usa su id.'],
  broadcast_status: [null, ({ status }) => `Eso no se puede hacer: la difusión ${STATUSES[String(status)]}.`],
  bad_consent: [null, 'debe ser sí o no, o quedar en blanco'],
  broadcast_in_past: [null, 'ya pasó; déjalo vacío para empezar ahora'],
  broadcast_placeholder: [null, 'no puede rellenar «{field}»; usa name o first_name'],
  button_placeholder: [null, 'debe ser igual para todos'],
  no_broadcast_channel: [
    null,
    'Este agente no tiene un canal que admita difusiones. Conecta Telegram o la API de WhatsApp Cloud.',
  ],
  broadcast_needs_agent: [null, 'Su agente no está activo, así que nadie atendería a quienes respondan.'],
  broadcast_test_withdrew: [
    null,
    'Este contacto se dio de baja de las ofertas. Si eres tú, escribe antes ALTA al negocio.',
  ],
  broadcast_linked_device: [
    null,
    'Las difusiones no salen por un dispositivo vinculado de WhatsApp: WhatsApp bloquea los números que escriben así a mucha gente. Conecta el número por la API de WhatsApp Cloud.',
  ],
  broadcast_no_channel: [null, 'Ningún canal del agente puede escribirle.'],
  broadcast_needs_template: [
    null,
    'No ha escrito en las últimas 24 horas, así que WhatsApp solo acepta una plantilla, y la difusión no tiene.',
  ],
  broadcast_needs_text: [null, 'Su canal no envía plantillas, y la difusión no tiene texto.'],
  broadcast_withdrew: [null, 'Retiró su consentimiento antes del envío.'],
  broadcast_cancelled: [null, 'La difusión se canceló antes del envío.'],
  broadcast_in_conversation: [
    null,
    'Espera a quienes están hablando con una persona, o a mitad de una reserva o un pedido.',
  ],
  broadcast_channel_down: [null, 'Espera al canal {channel}, que ahora no funciona.'],
  broadcast_daily_limit: [
    null,
    'Sigue mañana: {channel} puede enviar plantillas a {limit} personas al día, recordatorios incluidos.',
  ],
  broadcast_quiet_hours: [null, 'Espera a que terminen las horas de silencio.'],
  broadcast_agent_inactive: [null, 'Espera a que su agente esté activo, para atender a quienes respondan.'],
  broadcast_disconnected: [null, 'Espera a que su agente vuelva a tener un canal para difusiones.'],
  broadcast_failing: [null, 'Turno la pausó tras {count} fallos seguidos. El último: {reason}'],
};
