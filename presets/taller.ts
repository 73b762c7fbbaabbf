import { BURST_WINDOW_MS } from './parts/common-nodes.js';
import {
  areYouABot,
  complaint,
  goodbye,
  greeting,
  help,
  invoice,
  person,
  privacy,
  thanks,
} from './parts/rules.js';
import { WORKSHOP_MENU, workshopFlow } from './parts/workshop-flow.js';
import { WORKSHOP_INTENTS } from './parts/workshop-intents.js';
import type { Preset } from './shape.js';

export const taller: Preset = {
  description:
    'A workshop: vehicles, repairs and parts, with an assistant that takes requests and reports on them.',
  agentName: { es: 'Asistente del taller', en: 'Workshop assistant' },
  entities: [
    {
      name: 'vehicles',
      description: { es: 'Vehículos de los clientes', en: "Customers' vehicles" },
      access: 'customer',
      fields: [
        // Not unique: a vehicle changes hands, and a refusal would tell a stranger that it comes here.
        { key: 'plate', type: 'text', required: true, label: { es: 'Matrícula', en: 'License plate' } },
        { key: 'make', type: 'text', label: { es: 'Marca', en: 'Make' } },
        { key: 'model', type: 'text', label: { es: 'Modelo', en: 'Model' } },
        { key: 'year', type: 'number', label: { es: 'Año', en: 'Year' } },
        { key: 'mileage', type: 'number', label: { es: 'Kilometraje', en: 'Mileage' } },
        { key: 'owner', type: 'text', label: { es: 'Titular', en: 'Owner' } },
        { key: 'phone', type: 'phone', label: { es: 'Teléfono', en: 'Phone' } },
      ],
    },
    {
      name: 'repairs',
      description: { es: 'Solicitudes y trabajos de reparación', en: 'Repair requests and jobs' },
      access: 'customer',
      fields: [
        {
          key: 'vehicle',
          type: 'relation',
          entity: 'vehicles',
          required: true,
          label: { es: 'Vehículo', en: 'Vehicle' },
        },
        { key: 'problem', type: 'text', required: true, label: { es: 'Problema', en: 'Problem' } },
        {
          key: 'status',
          type: 'select',
          required: true,
          staff_only: true,
          label: { es: 'Estado', en: 'Status' },
          options: {
            es: [
              'solicitada',
              'en diagnóstico',
              'esperando aprobación',
              'esperando repuestos',
              'en reparación',
              'lista para recoger',
              'entregada',
              'cancelada',
            ],
            en: [
              'requested',
              'being diagnosed',
              'awaiting approval',
              'awaiting parts',
              'being repaired',
              'ready for pickup',
              'delivered',
              'cancelled',
            ],
          },
          default: { es: 'solicitada', en: 'requested' },
        },
        { key: 'diagnosis', type: 'text', staff_only: true, label: { es: 'Diagnóstico', en: 'Diagnosis' } },
        { key: 'estimate', type: 'number', staff_only: true, label: { es: 'Presupuesto', en: 'Estimate' } },
        {
          key: 'ready_on',
          type: 'date',
          staff_only: true,
          label: { es: 'Entrega prevista', en: 'Expected on' },
        },
      ],
    },
    {
      name: 'parts',
      description: { es: 'Repuestos a la venta', en: 'Parts for sale' },
      access: 'shared',
      fields: [
        { key: 'name', type: 'text', required: true, label: { es: 'Nombre', en: 'Name' } },
        { key: 'code', type: 'text', unique: true, label: { es: 'Código', en: 'Code' } },
        { key: 'fits', type: 'text', label: { es: 'Compatible con', en: 'Fits' } },
        { key: 'price', type: 'number', staff_only: true, label: { es: 'Precio', en: 'Price' } },
        { key: 'stock', type: 'number', staff_only: true, label: { es: 'Existencias', en: 'Stock' } },
      ],
    },
  ],
  agent: {
    system_prompt: {
      es: `Atiendes a los clientes de un taller mecánico. Habla de tú, claro y sin tecnicismos.
- No des diagnósticos, presupuestos ni fechas que no estén en el registro de la reparación.
- Si describe un fallo de frenos o de dirección, humo u olor a combustible, recomienda no conducir el vehículo.
- La dirección, los horarios y las garantías están en los documentos. Si un dato no aparece, di que no lo tienes.
- Aprobar un presupuesto, o cambiar o cancelar un trabajo, lo gestiona una persona.
- Si dices que alguien del equipo responderá, usa handoff_to_human en ese mismo turno.`,
      en: `You serve the customers of an auto repair shop. Be clear, and avoid jargon.
- Give no diagnosis, estimate or date that is not in the repair's record.
- If they describe failing brakes or steering, smoke or a smell of fuel, advise them not to drive.
- The address, opening hours and warranties are in the documents. If a fact is not there, say that you do not have it.
- A person handles approving an estimate, and changing or cancelling a job.
- If you say that someone from the team will answer, use handoff_to_human in that same turn.`,
    },
    tools_scope: { vehicles: ['query', 'create', 'update'], repairs: ['query', 'create'], parts: ['query'] },
    knowledge_enabled: true,
    handoff_enabled: true,
    confirm_writes: true,
    check_claims: true,
    intents: WORKSHOP_INTENTS,
    burst_window_ms: BURST_WINDOW_MS,
    rules: [
      greeting(
        {
          es: '¡Hola! Soy el asistente del taller. ¿En qué puedo ayudarte?',
          en: "Hello! I'm the workshop's assistant. How can I help?",
        },
        WORKSHOP_MENU,
      ),
      person,
      complaint,
      privacy,
      invoice,
      help(
        {
          es: 'Puedo registrar una solicitud de reparación, decirte cómo va la tuya y buscar repuestos.',
          en: 'I can take a repair request, tell you how yours is going, and look up parts.',
        },
        WORKSHOP_MENU,
      ),
      areYouABot,
      thanks,
      goodbye,
    ],
    flow: workshopFlow,
  },
};
