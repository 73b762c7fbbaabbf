import type { Both, RuleData } from '../shape.js';
import { clause, GOODBYE, GREETING, just, PERSON, THANKS, WANT } from './phrases.js';

export const PERSON_BUTTON = { es: 'Hablar con alguien', en: 'Talk to a person' };

export const greeting = (response: Both, buttons: Both[]): RuleData => ({
  type: 'regex',
  pattern: GREETING,
  response,
  buttons,
});

export const help = (response: Both, buttons: Both[]): RuleData => ({
  type: 'regex',
  pattern: just({
    es: '(necesito )?ayuda|help|que (puedes|sabes) hacer',
    en: '(i need )?help|what can you do',
  }),
  response,
  buttons,
});

/** The rule that hands over when the customer asks for a person. */
export const person: RuleData = {
  type: 'regex',
  pattern: PERSON,
  response: {
    es: 'Claro. Ya avisé a una persona del equipo, que te responderá por aquí.',
    en: "Of course. I've asked a person from our team, who will answer you here.",
  },
  action: { type: 'handoff' },
};

export const complaint: RuleData = {
  type: 'regex',
  pattern: clause({
    es: `(tengo|${WANT.es} (poner|hacer|presentar|dejar)) una? (queja|reclamo|reclamacion)|${WANT.es} quejarme`,
    en: `(i have|(${WANT.en}) to (make|file|submit)) a complaint|(${WANT.en}) to complain`,
  }),
  response: {
    es: 'Lamento lo ocurrido. Ya pasé tu caso a una persona del equipo. Puedes ir dejando aquí los detalles.',
    en: "I'm sorry about that. I've passed your case to a person from our team. You can leave the details here.",
  },
  action: { type: 'handoff' },
};

export const privacy: RuleData = {
  type: 'regex',
  pattern: clause({
    es: `(${WANT.es} (que )?)?(borr|elimin)(ar|a|e|en) (todos )?mis datos`,
    en: `((${WANT.en}) (you )?to |(can|could) you )?(delete|erase) (all )?my (personal )?(data|information)`,
  }),
  response: {
    es: 'Las solicitudes sobre datos personales las atiende una persona del equipo. Ya le pasé la tuya.',
    en: "A person from our team handles requests about personal data. I've passed yours on.",
  },
  action: { type: 'handoff' },
};

export const areYouABot: RuleData = {
  type: 'regex',
  pattern: just({
    es: '(eres|sos|es usted|hablo con|estoy hablando con) (una? )?(bot|robot|maquina|ia|humano|persona( real)?)',
    en: '(are you|is this|am i (talking|speaking) (to|with)) (an? )?(bot|robot|machine|ai|human|(real )?person)',
  }),
  response: {
    es: 'Soy un asistente automático. Si lo prefieres, puedes hablar con alguien del equipo.',
    en: "I'm an automated assistant. If you prefer, you can talk to a person from our team.",
  },
  buttons: [PERSON_BUTTON],
};

export const QUESTION_BUTTON = { es: 'Tengo una pregunta', en: 'I have a question' };

/** The rule for a customer who only says that they have a question. */
export const bareQuestion: RuleData = {
  type: 'regex',
  pattern: just({ es: '(tengo )?una (pregunta|duda)', en: '(i have )?a (quick )?question|quick question' }),
  response: { es: 'Claro, escríbeme tu pregunta.', en: 'Sure, go ahead and type your question.' },
};

const WELCOME = {
  es: '¡Con gusto! Si necesitas algo más, escríbeme.',
  en: 'Happy to help! Write to me if you need anything else.',
};

export const thanks: RuleData = { type: 'regex', pattern: THANKS, response: WELCOME };

/** The rule for a goodbye. It must come after `thanks`, whose words it allows too. */
export const goodbye: RuleData = {
  type: 'regex',
  pattern: GOODBYE,
  response: { es: '¡Hasta pronto! Gracias por escribirnos.', en: 'Goodbye, and thanks for writing to us!' },
};

/** The rule for a message that holds a payment card's number. */
export const cardNumber: RuleData = {
  type: 'regex',
  pattern: String.raw`\b(tarjeta|card|visa|mastercard)\b.*\b\d{4}([ -]?\d{4}){3}\b`,
  response: {
    es: 'Por tu seguridad, no envíes datos de tarjetas por este chat: no puedo cobrar con ellos. Si necesitas algo más, escríbemelo sin esos datos.',
    en: "For your safety, don't send card details in this chat: I can't take payments with them. If you need anything else, write it without those details.",
  },
};

export const invoice: RuleData = {
  type: 'regex',
  pattern: just({
    es: `${WANT.es} (una |la |mi )?factura( de mi (compra|pedido))?`,
    en: `(${WANT.en}|can i (get|have)) (an|the|my) invoice( for my (purchase|order))?`,
  }),
  response: {
    es: 'Ya pasé tu solicitud a una persona del equipo. Deja aquí tus datos de facturación y los de la compra.',
    en: "I've passed your request to a person from our team. Please leave your billing and purchase details here.",
  },
  action: { type: 'handoff' },
};
