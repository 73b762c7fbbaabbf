import { BOOKING_TEXTS, MENU } from '../../src/engine/booking/texts.js';
import type { FlowData } from '../shape.js';
import { ifModelSees, ifSet } from './edges.js';

export const BOOKING_MENU = MENU.map((button) => BOOKING_TEXTS[`button_${button}`]);

/**
 * The booking node takes every message. While there is a model, one that is not about bookings goes to a stage with
 * `tools`, for one answer.
 */
export const bookingFlow = (tools: string[], texts?: { price: string }): FlowData => ({
  entry_node_id: 'booking',
  nodes: [
    {
      id: 'booking',
      name: { es: 'Citas', en: 'Appointments' },
      type: 'booking',
      ...(texts && { texts }),
      edges: [
        {
          to: 'reception',
          condition: { type: 'variable', name: '$booking.outcome', operator: 'eq', value: 'other' },
        },
      ],
    },
    {
      id: 'reception',
      name: { es: 'Otras consultas', en: 'Other questions' },
      type: 'prompt',
      instructions: {
        es: 'Responde con lo que encuentres con tus herramientas. No ofrezcas horarios: de las citas se ocupa la agenda.',
        en: 'Answer with what your tools find. Offer no times: the calendar deals with appointments.',
      },
      tools: [...tools, 'search_knowledge', 'handoff_to_human'],
      edges: [
        ifModelSees({ es: 'Quiere una cita nueva', en: 'They want a new appointment' }, 'booking'),
        ifSet('reply', 'booking'),
      ],
    },
  ],
});
