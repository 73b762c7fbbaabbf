import { bookingFlow } from './parts/booking-flow.js';
import { BOOKING_MENU } from './parts/booking-requests.js';
import { BURST_WINDOW_MS } from './parts/common-nodes.js';
import {
  areYouABot,
  bareQuestion,
  complaint,
  goodbye,
  greeting,
  help,
  person,
  privacy,
  runningLate,
  thanks,
} from './parts/rules.js';
import type { Template } from './shape.js';

export const citas: Template = {
  description: 'Appointments: books, lists, moves and cancels, for any business with resources and hours.',
  agent: {
    system_prompt: {
      es: `Llevas la agenda de citas del negocio. Habla de tú, con amabilidad y en pocas frases.
- Los servicios, los precios, la dirección y las normas están en los documentos. Si un dato no aparece, di que no lo tienes.
- Ofrece solo horarios que la agenda dé como libres, y pide solo los datos necesarios.
- Si dices que alguien del equipo responderá, usa handoff_to_human en ese mismo turno.`,
      en: `You keep the business's appointment calendar. Be friendly, and keep to a few sentences.
- Services, prices, the address and policies are in the documents. If a fact is not there, say that you do not have it.
- Offer only times that the calendar gives as free, and ask only for the details that you need.
- If you say that someone from the team will answer, use handoff_to_human in that same turn.`,
    },
    schedules_enabled: true,
    knowledge_enabled: true,
    handoff_enabled: true,
    burst_window_ms: BURST_WINDOW_MS,
    rules: [
      greeting(
        {
          es: '¡Hola! Puedo ayudarte con tus citas. ¿Qué necesitas?',
          en: 'Hello! I can help with your appointments. What do you need?',
        },
        BOOKING_MENU,
      ),
      person,
      complaint,
      privacy,
      runningLate,
      help(
        {
          es: 'Puedo reservar una cita, mostrarte las que tienes o cancelar una.',
          en: 'I can book an appointment, show you the ones that you have, or cancel one.',
        },
        BOOKING_MENU,
      ),
      areYouABot,
      bareQuestion,
      thanks,
      goodbye,
    ],
    flow: bookingFlow([]),
  },
};
