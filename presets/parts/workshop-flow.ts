import type { FlowData } from '../shape.js';
import { catalogue, notInCatalogue } from './catalogue.js';
import {
  asking,
  askingWhich,
  backedOut,
  commonNodes,
  ending,
  notSaved,
  stageOrMenu,
} from './common-nodes.js';
import { always, ifDone, ifFound, ifReplyIs, ifReplyMeans } from './edges.js';
import { PERSON_BUTTON } from './rules.js';

const PARTS_BUTTON = { es: 'Buscar un repuesto', en: 'Find a part' };
export const WORKSHOP_MENU = [
  { es: 'Pedir una reparación', en: 'Request a repair' },
  { es: 'Ver mi reparación', en: 'Check my repair' },
  PARTS_BUTTON,
  PERSON_BUTTON,
];

const JOB = {
  es: '(reparacion|auto|carro|coche|vehiculo|moto|camioneta)',
  en: '(repair|car|vehicle|truck|van|bike)',
};
const WANTS_STATUS = {
  es: [
    String.raw`\bver mi reparacion|\b(como va|estado|listo|lista)\b.*\b${JOB.es}\b|\b${JOB.es}\b.*\b(listo|lista)\b`,
  ],
  en: [
    String.raw`\bcheck my repair|\b(status|how is|how's|update on)\b.*\b${JOB.en}\b|\b${JOB.en}\b.*\b(ready|status)\b`,
  ],
};
const WANTS_REPAIR = {
  es: [
    String.raw`\b(pedir|necesito|quiero|solicitar) (una? )?(reparacion|revision|servicio|cita|turno|presupuesto|cambio de)\b`,
    String.raw`\b(reparar|arreglar|revisar|llevar)\b|\bno (arranca|enciende|frena)\b|\bhace (un )?ruido`,
  ],
  en: [
    String.raw`\b(request|need|want|book|like) (an? )?(repair|service|inspection|appointment|estimate|oil change)\b`,
    String.raw`\b(fix|bring)\b|\b(won'?t|doesn'?t) start\b|\bmak(es|ing) a( \w+)? noise`,
  ],
};

export const workshopFlow: FlowData = {
  entry_node_id: 'start',
  nodes: [
    ...stageOrMenu(
      {
        instructions: {
          es: 'Para el estado de una reparación o un repuesto, consulta sus registros. Para una reparación nueva, pregunta qué le pasa al vehículo y su matrícula, búscalo entre los suyos o créalo, y registra la solicitud. Aclara que todavía no tiene fecha ni presupuesto, y ofrece pasarle con una persona para acordarlos.',
          en: 'For the status of a repair, or for a part, look in the records. For a new repair, ask what is wrong and for the license plate, find the vehicle among theirs or create it, and save the request. Make clear that it has no date or estimate yet, and offer to pass them to a person to agree on those.',
        },
        tools: [
          'query_vehicles',
          'create_vehicles',
          'update_vehicles',
          'query_repairs',
          'create_repairs',
          'query_parts',
        ],
      },
      {
        menu: WORKSHOP_MENU,
        requests: [
          ifReplyIs(PARTS_BUTTON, 'which_part'),
          ifReplyMeans('find_repair', WANTS_STATUS),
          ifReplyMeans('ask_problem', WANTS_REPAIR),
        ],
        otherwise: 'look_up',
      },
    ),
    ...commonNodes(WORKSHOP_MENU, notInCatalogue({ es: 'repuesto', en: 'part' })),
    askingWhich('which_part', {
      es: 'Escribe solo el nombre del repuesto.',
      en: 'Type just the name of the part.',
    }),
    ...catalogue('parts', WORKSHOP_MENU),

    {
      id: 'find_repair',
      type: 'tool',
      tool: 'query_repairs',
      arguments: { limit: 1 },
      edges: [ifFound('records', 'repair'), always('no_repair')],
    },
    ending(
      'repair',
      {
        es: 'Tu reparación más reciente: {{query_repairs.records.0.problem}}\n\nEstado: **{{query_repairs.records.0.status}}**',
        en: 'Your latest repair: {{query_repairs.records.0.problem}}\n\nStatus: **{{query_repairs.records.0.status}}**',
      },
      WORKSHOP_MENU,
    ),
    ending(
      'no_repair',
      {
        es: 'No encuentro reparaciones asociadas a este chat. Si dejaste tu vehículo en el taller, elige «Hablar con alguien».',
        en: "I can't find a repair linked to this chat. If you left your vehicle with us, choose “Talk to a person”.",
      },
      WORKSHOP_MENU,
    ),

    ...asking('ask_problem', WORKSHOP_MENU, {
      text: {
        es: 'Cuéntame qué vehículo es y qué necesita.',
        en: 'Tell me what vehicle it is and what it needs.',
      },
      variable: 'problem',
      next: 'ask_plate',
    }),
    ...asking('ask_plate', WORKSHOP_MENU, {
      text: { es: '¿Cuál es la matrícula o placa?', en: 'What is its license plate?' },
      variable: 'plate',
      next: 'find_vehicle',
      form: {
        pattern: String.raw`[a-z -]{0,7}\d[a-z\d -]{0,9}`,
        hint: {
          es: 'Escribe solo las letras y los números de la placa.',
          en: "Type just the plate's letters and digits.",
        },
      },
    }),
    {
      id: 'find_vehicle',
      type: 'tool',
      tool: 'query_vehicles',
      arguments: { filters: [{ field: 'plate', op: 'eq', value: '{{plate}}' }], limit: 1 },
      edges: [ifFound('records', 'known_vehicle'), always('save_vehicle')],
    },
    {
      id: 'known_vehicle',
      type: 'set_variables',
      variables: { vehicle_id: '{{query_vehicles.records.0.id}}' },
      edges: [always('save_repair')],
    },
    {
      id: 'save_vehicle',
      type: 'tool',
      tool: 'create_vehicles',
      arguments: { plate: '{{plate}}' },
      edges: [ifDone('new_vehicle'), always('not_saved')],
    },
    {
      id: 'new_vehicle',
      type: 'set_variables',
      variables: { vehicle_id: '{{create_vehicles.id}}' },
      edges: [always('save_repair')],
    },
    {
      id: 'save_repair',
      type: 'tool',
      tool: 'create_repairs',
      arguments: { vehicle: '{{vehicle_id}}', problem: '{{problem}}' },
      edges: [ifDone('repair_saved'), always('not_saved')],
    },
    ending(
      'repair_saved',
      {
        es: 'Registré tu solicitud para el vehículo {{plate}}. Todavía no tiene fecha ni presupuesto: para acordarlos, elige «Hablar con alguien».',
        en: "I've saved your request for the vehicle {{plate}}. It has no date or estimate yet: to agree on those, choose “Talk to a person”.",
      },
      WORKSHOP_MENU,
    ),
    backedOut(WORKSHOP_MENU),
    notSaved,
  ],
};
