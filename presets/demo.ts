import { clinica } from './clinica.js';
import { BOOKING_MENU } from './parts/booking-requests.js';
import { greeting } from './parts/rules.js';
import type { Preset } from './shape.js';

const [, ...afterGreeting] = clinica.agent.rules;

const HELLO = {
  es: '¡Hola! Soy el asistente de una clínica de ejemplo: sus profesionales y horarios son ficticios. ¿En qué puedo ayudarte?',
  en: "Hello! I'm the assistant of a sample clinic: its doctors and hours are made up. How can I help?",
};

/** The settings of its web chat. */
export const DEMO_CHAT = { welcome: HELLO, welcome_buttons: BOOKING_MENU };

/** The clinic, with a greeting that says that nothing in it is real. */
export const demo: Preset = {
  ...clinica,
  agentName: { es: 'Clínica de ejemplo', en: 'Sample clinic' },
  agent: {
    ...clinica.agent,
    rules: [greeting(HELLO, BOOKING_MENU), ...afterGreeting],
  },
};

const WORKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday'] as const;
const weekdays = (from: string, to: string) => WORKDAYS.map((weekday) => ({ weekday, from, to }));

/** Each is both a record of `doctors` and a resource. */
export const SAMPLE_DOCTORS = [
  { name: 'Dra. Ana (ejemplo)', specialty: 'Medicina general', hours: weekdays('09:00', '13:00') },
  { name: 'Dr. Luis (ejemplo)', specialty: 'Pediatría', hours: weekdays('15:00', '19:00') },
];
