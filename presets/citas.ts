import { BOOKING_MENU, bookingFlow } from './parts/booking-flow.js';
import { BURST_WINDOW_MS } from './parts/common-nodes.js';
import { emergency } from './parts/emergency.js';
import {
  areYouABot,
  bareQuestion,
  complaint,
  goodbye,
  greeting,
  help,
  person,
  privacy,
  thanks,
} from './parts/rules.js';
import type { Template } from './shape.js';

export const citas: Template = {
  description: 'Appointments: books, lists, moves and cancels, for any business with resources and hours.',
  agent: {
    system_prompt: {
      es: `Llevas la agenda de citas del negocio. Habla de tú, con amabilidad y en pocas frases.
- Los servicios, los precios, la dirección y las normas están en los documentos. Si un dato no aparece, di que no lo tienes.
- Si dices que alguien del equipo responderá, usa handoff_to_human en ese mismo turno.`,
      en: `You keep the business's appointment calendar. Be friendly, and keep to a few sentences.
- Services, prices, the address and policies are in the documents. If a fact is not there, say that you do not have it.
- If you say that someone from the team will answer, use handoff_to_human in that same turn.`,
    },
    schedules_enabled: true,
    knowledge_enabled: true,
    handoff_enabled: true,
    confirm_writes: true,
    check_claims: true,
    burst_window_ms: BURST_WINDOW_MS,
    rules: [
      greeting(
        {
          es: '¡Hola! Puedo ayudarte con tus citas. ¿Qué necesitas?',
          en: 'Hello! I can help with your appointments. What do you need?',
        },
        BOOKING_MENU,
      ),
      emergency(),
      person,
      complaint,
      privacy,
      help(
        {
          es: 'Puedo reservar una cita, mostrarte las que tienes, cambiarlas o cancelarlas.',
          en: 'I can book an appointment, show you the ones that you have, move them or cancel them.',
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
