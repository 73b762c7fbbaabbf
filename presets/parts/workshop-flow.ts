import type { FlowData } from '../shape.js';
import { askingWhich, backedOut, ending, notSaved, stageOrAnswer } from './common-nodes.js';
import { always, ifDone, ifFound, ifIntent, ifReplyIs, ifReplyMeans } from './edges.js';
import { ALERT_NODE, emergencyNodes } from './emergency.js';
import { inBoth } from './phrases.js';
import { question } from './question.js';
import { PERSON_BUTTON } from './rules.js';

const PARTS_BUTTON = { es: 'Buscar un repuesto', en: 'Find a part' };
const REPAIR_BUTTON = { es: 'Pedir una reparación', en: 'Request a repair' };
const STATUS_BUTTON = { es: 'Ver mi reparación', en: 'Check my repair' };
export const WORKSHOP_MENU = [REPAIR_BUTTON, STATUS_BUTTON, PARTS_BUTTON, PERSON_BUTTON];

const PLATE = String.raw`^[a-z -]{0,7}\d[a-z\d -]{0,9}$`;

/** Told in either language, whichever was installed, and answered in the one that it was told in. */
const DANGERS = {
  es: {
    signs: String.raw`^\W*emergencia\W*$|(^|[,.!] *)(es|tengo) una emergencia|\b(tuve|tuvimos|he tenido) un accidente|\bhay heridos\b|\b(se prendio|se incendia|en llamas|ardiendo)\b|\b(olor|huele) a (nafta|gasolina|combustible)|\bme (he )?qued[eoa]\w* sin frenos`,
    advice:
      'No conduzcas el vehículo, y aléjate de él si hay humo u olor a combustible. Si hay heridos o peligro, llama ahora al número de emergencias de tu zona.',
  },
  en: {
    signs: String.raw`^\W*emergency\W*$|\b(this is|it'?s|i have) an emergency|\b(had|been in) (an accident|a crash)|\b(is|are) (hurt|injured)\b|\b(on|caught) fire\b|\bsmells? (of |like )?(gas|fuel|petrol)|\bbrakes (have |just )?failed`,
    advice:
      "Don't drive the vehicle, and keep away from it if there is smoke or a smell of fuel. If anyone is hurt or in danger, call your local emergency number now.",
  },
};

export const workshopFlow: FlowData = {
  entry_node_id: 'start',
  nodes: [
    ...stageOrAnswer(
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
      WORKSHOP_MENU,
      [
        ifReplyIs(PARTS_BUTTON, 'which_part'),
        ifIntent('repair_status', 'find_repair'),
        ifIntent('repair', 'ask_problem'),
      ],
    ),
    askingWhich('which_part', {
      es: '¿Qué repuesto buscas?',
      en: 'Which part are you looking for?',
    }),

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

    question('problem', {
      text: {
        es: 'Cuéntame qué vehículo es y qué necesita.',
        en: 'Tell me what vehicle it is and what it needs.',
      },
      menu: WORKSHOP_MENU,
      edges: [always('ask_plate')],
    }),
    question('plate', {
      text: {
        es: '¿Cuál es la matrícula o placa? Escribe solo las letras y los números.',
        en: 'What is its license plate? Type just the letters and digits.',
      },
      menu: WORKSHOP_MENU,
      edges: [ifReplyMeans('find_vehicle', inBoth(PLATE)), always('ask_plate')],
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
    ALERT_NODE,
  ],
  global_nodes: [
    ...emergencyNodes(
      'danger',
      { es: [DANGERS.es.signs], en: [DANGERS.en.signs] },
      { es: DANGERS.es.advice, en: DANGERS.en.advice },
    ),
    ...emergencyNodes(),
  ],
};
