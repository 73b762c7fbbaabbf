import type { Language } from './protocol.js';

const en = {
  open: 'Open chat',
  close: 'Close chat',
  restart: 'Start a new conversation',
  confirmRestart: 'Start a new conversation? This one will no longer be shown here.',
  conversation: 'Conversation',
  welcome: 'Hi! How can we help?',
  message: 'Message',
  placeholder: 'Write a message…',
  send: 'Send',
  retry: 'Try again',
  failed: 'Not sent.',
  limited: 'Not sent: too many messages. Wait a moment.',
  options: 'Options',
  typing: 'Typing…',
  unread: 'New messages',
  reconnecting: 'Reconnecting…',
  agent: 'Virtual assistant',
  person: 'A person is helping you',
  nobody: 'Not available right now',
  from: { customer: 'You', agent: 'Assistant', operator: 'Our team' },
};

export type Texts = typeof en;

const es: Texts = {
  open: 'Abrir el chat',
  close: 'Cerrar el chat',
  restart: 'Empezar una conversación nueva',
  confirmRestart: '¿Empezar una conversación nueva? Esta dejará de mostrarse aquí.',
  conversation: 'Conversación',
  welcome: '¡Hola! ¿En qué podemos ayudarte?',
  message: 'Mensaje',
  placeholder: 'Escribe un mensaje…',
  send: 'Enviar',
  retry: 'Reintentar',
  failed: 'No se envió.',
  limited: 'No se envió: demasiados mensajes. Espera un momento.',
  options: 'Opciones',
  typing: 'Escribiendo…',
  unread: 'Mensajes nuevos',
  reconnecting: 'Reconectando…',
  agent: 'Asistente virtual',
  person: 'Te atiende una persona',
  nobody: 'No disponible por ahora',
  from: { customer: 'Tú', agent: 'Asistente', operator: 'Nuestro equipo' },
};

export const TEXTS: Record<Language, Texts> = { en, es };
