import { BOOKING_MENU, bookingFlow } from './parts/booking-flow.js';
import { BURST_WINDOW_MS } from './parts/common-nodes.js';
import { emergency } from './parts/emergency.js';
import { areYouABot, complaint, goodbye, greeting, help, person, privacy, thanks } from './parts/rules.js';
import type { Preset } from './shape.js';

/** What a model may use for a question that is not about bookings. */
export const CLINIC_TOOLS = [
  'query_doctors',
  'query_treatments',
  'query_appointments',
  'query_patients',
  'create_patients',
  'update_patients',
];

export const clinica: Preset = {
  description:
    'A clinic: patients, doctors, appointments and treatments, with a receptionist that books, lists, moves and cancels.',
  agentName: { es: 'Recepción', en: 'Reception' },
  entities: [
    {
      name: 'patients',
      description: { es: 'Fichas de pacientes', en: 'Patient files' },
      access: 'customer',
      fields: [
        { key: 'name', type: 'text', required: true, label: { es: 'Nombre', en: 'Name' } },
        { key: 'phone', type: 'phone', label: { es: 'Teléfono', en: 'Phone' } },
        { key: 'email', type: 'email', label: { es: 'Correo', en: 'Email' } },
        { key: 'birth_date', type: 'date', label: { es: 'Fecha de nacimiento', en: 'Date of birth' } },
        { key: 'insurance', type: 'text', label: { es: 'Seguro médico', en: 'Insurance' } },
      ],
    },
    {
      name: 'doctors',
      description: { es: 'Profesionales de la clínica', en: "The clinic's doctors" },
      access: 'shared',
      fields: [
        {
          key: 'name',
          type: 'text',
          required: true,
          label: { es: 'Nombre', en: 'Name' },
          description: { es: 'El mismo que tiene en la agenda', en: 'The same as in the calendar' },
        },
        { key: 'specialty', type: 'text', label: { es: 'Especialidad', en: 'Specialty' } },
        { key: 'about', type: 'text', label: { es: 'Presentación', en: 'About' } },
      ],
    },
    {
      name: 'appointments',
      description: {
        es: 'Las citas de la agenda, también las pasadas',
        en: "The calendar's appointments, past ones too",
      },
      source: 'bookings',
      access: 'customer',
    },
    {
      name: 'treatments',
      description: {
        es: 'Consultas y tratamientos que ofrece la clínica',
        en: 'Consultations and treatments on offer',
      },
      access: 'shared',
      fields: [
        { key: 'name', type: 'text', required: true, label: { es: 'Nombre', en: 'Name' } },
        { key: 'description', type: 'text', label: { es: 'Descripción', en: 'Description' } },
        { key: 'price', type: 'number', staff_only: true, label: { es: 'Precio', en: 'Price' } },
        { key: 'preparation', type: 'text', label: { es: 'Preparación', en: 'Preparation' } },
        { key: 'doctor', type: 'relation', entity: 'doctors', label: { es: 'Profesional', en: 'Doctor' } },
      ],
    },
  ],
  agent: {
    system_prompt: {
      es: `Atiendes la recepción de una clínica. Habla de tú, con calidez y en pocas frases.
- No diagnostiques, no interpretes síntomas ni resultados y no recomiendes medicamentos: ofrece una cita.
- Ante algo que pueda ser una emergencia, di primero que llame al número de emergencias de su zona.
- Los profesionales, tratamientos y precios están en sus registros; la dirección, los seguros y las normas, en los documentos. Si un dato no aparece, di que no lo tienes.
- Pide solo los datos necesarios. Si te da datos de contacto, busca su ficha de paciente y actualízala, o crea una si no existe.
- Si dices que alguien del equipo responderá, usa handoff_to_human en ese mismo turno.`,
      en: `You are the receptionist of a clinic. Be warm, and keep to a few sentences.
- Do not diagnose, interpret symptoms or results, or recommend medicines: offer an appointment.
- If something may be an emergency, first tell them to call their local emergency number.
- Doctors, treatments and prices are in their records; the address, insurance and policies are in the documents. If a fact is not there, say that you do not have it.
- Ask only for the details that you need. If they give contact details, find their patient file and update it, or create one if there is none.
- If you say that someone from the team will answer, use handoff_to_human in that same turn.`,
    },
    tools_scope: {
      patients: ['query', 'create', 'update'],
      doctors: ['query'],
      appointments: ['query'],
      treatments: ['query'],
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
          es: '¡Hola! Soy el asistente de la clínica. ¿En qué puedo ayudarte?',
          en: "Hello! I'm the clinic's assistant. How can I help?",
        },
        BOOKING_MENU,
      ),
      emergency('es'),
      emergency('en'),
      person,
      complaint,
      privacy,
      help(
        {
          es: 'Puedo reservar, mostrar, cambiar y cancelar tus citas, y buscar información de la clínica. No doy consejos médicos.',
          en: "I can book, show, move and cancel your appointments, and look up information about the clinic. I don't give medical advice.",
        },
        BOOKING_MENU,
      ),
      areYouABot,
      thanks,
      goodbye,
    ],
    flow: bookingFlow(CLINIC_TOOLS),
  },
};
