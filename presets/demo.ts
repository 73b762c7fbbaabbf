import { CLINIC_TOOLS, clinica } from './clinica.js';
import { BOOKING_MENU, bookingFlow } from './parts/booking-flow.js';
import { greeting } from './parts/rules.js';
import type { Preset } from './shape.js';

const [, ...afterGreeting] = clinica.agent.rules;

/** The tenant's currency is left unset, since its real prices would be shown in it too. */
const PRICE = '{{service}}: {{price}} USD, {{minutes}} min.';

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
    flow: bookingFlow(CLINIC_TOOLS, { price: PRICE }),
  },
};

export const SAMPLE_SERVICES = [
  { name: 'Consulta', minutes: 30, price: 30, aliases: ['revisión', 'control', 'check-up'] },
  { name: 'Chequeo completo', minutes: 60, price: 70, aliases: ['full physical'] },
  { name: 'Vacunación', minutes: 15, price: 15, aliases: ['vacuna', 'vaccine'] },
];

export const SAMPLE_DOCUMENT = {
  title: 'Información de la clínica (ejemplo)',
  language: 'es',
  content: `# Horario de atención

Abrimos de lunes a viernes, de 9:00 a 13:00 y de 15:00 a 19:00. Los sábados y domingos está cerrado.

# Dirección

Estamos en la calle Ejemplo 123, una dirección ficticia. Hay estacionamiento gratuito en la puerta.

# Formas de pago

Aceptamos efectivo, tarjeta y transferencia. No trabajamos con seguros ni obras sociales.

# Cancelaciones

Puedes cambiar o cancelar tu cita por este chat, sin costo.`,
};

const WORKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday'] as const;
const weekdays = (from: string, to: string) => WORKDAYS.map((weekday) => ({ weekday, from, to }));

/** Each is both a record of `doctors` and a resource. */
export const SAMPLE_DOCTORS = [
  { name: 'Dra. Ana (ejemplo)', specialty: 'Medicina general', hours: weekdays('09:00', '13:00') },
  { name: 'Dr. Luis (ejemplo)', specialty: 'Pediatría', hours: weekdays('15:00', '19:00') },
];
