import { t } from '../state/language.js';

/** The events that someone can be alerted of, by type. */
export function alertNames(): Record<string, string> {
  return {
    'handoff.requested': t('A customer waits for a person', 'Un cliente espera a una persona'),
    'channel.failed': t('A channel fails', 'Falla un canal'),
    'calendar.failed': t('A calendar fails', 'Falla un calendario'),
    'integration.deactivated': t('An integration is turned off', 'Se desactiva una integración'),
    'budget.reached': t('A budget is used up', 'Se agota un presupuesto'),
  };
}

/** Every event that a webhook can get, by type. */
export function eventNames(): Record<string, string> {
  return {
    'booking.created': t('A booking is made', 'Se hace una reserva'),
    'booking.moved': t('A booking is moved', 'Se mueve una reserva'),
    'booking.confirmed': t('A booking is confirmed', 'Se confirma una reserva'),
    'booking.cancelled': t('A booking is cancelled', 'Se cancela una reserva'),
    'contact.created': t('A contact is added', 'Se añade un contacto'),
    'message.received': t('A message arrives', 'Llega un mensaje'),
    'message.failed': t('A message cannot be sent', 'No se puede enviar un mensaje'),
    'record.created': t('A record is added', 'Se añade un registro'),
    'record.updated': t('A record changes', 'Cambia un registro'),
    'handoff.closed': t('The agent has a conversation back', 'El agente recupera una conversación'),
    ...alertNames(),
  };
}
