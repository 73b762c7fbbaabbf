import type { Both, EdgeData, NodeData } from '../shape.js';
import { always, ifReplyMeans, withModel, withoutModel } from './edges.js';
import { BACK, NEVER_MIND } from './phrases.js';
import { PERSON_BUTTON } from './rules.js';

export const BACK_BUTTON = { es: 'Volver al menú', en: 'Back to the menu' };

export const BURST_WINDOW_MS = 1200;

/**
 * A node that sends a text and ends the flow. The next message starts afresh, and finds out whether there is a
 * model.
 */
export const ending = (id: string, text: Both, buttons: Both[]): NodeData => ({
  id,
  type: 'say',
  text,
  buttons,
});

/** The node that answers a customer who gave up on a question. */
export const backedOut = (menu: Both[]): NodeData =>
  ending('backed_out', { es: 'De acuerdo, no registré nada.', en: 'All right, I saved nothing.' }, menu);

/** Asks what to search for. The answer is taken as any new message is. */
export const askingWhich = (id: string, text: Both): NodeData => ({
  id,
  type: 'ask',
  text,
  variable: 'wanted',
  expects: 'text',
  edges: [always('start')],
});

/**
 * The entry node, and the one stage that takes every message while there is a model. Without one, `requests` lead to
 * the flow's own nodes, and any other message is answered from the records and the documents.
 */
export const stageOrAnswer = (
  stage: { instructions: Both; tools: string[] },
  menu: Both[],
  requests: EdgeData[] = [],
): NodeData[] => [
  {
    id: 'start',
    type: 'set_variables',
    variables: {},
    edges: [
      ifReplyMeans('menu', BACK),
      withModel('assist'),
      ifReplyMeans('menu', NEVER_MIND),
      ...requests,
      always('answer'),
    ],
  },
  {
    id: 'assist',
    type: 'prompt',
    instructions: stage.instructions,
    tools: [...stage.tools, 'search_knowledge', 'handoff_to_human'],
    edges: [withoutModel('start')],
  },
  { id: 'answer', type: 'answer', buttons: menu },
  ending('menu', { es: '¿Qué quieres hacer?', en: 'What would you like to do?' }, menu),
];

/** The node that tells the customer that their request could not be saved. */
export const notSaved = ending(
  'not_saved',
  { es: 'Lo siento, no pude registrar tu solicitud.', en: "Sorry, I couldn't save your request." },
  [PERSON_BUTTON, BACK_BUTTON],
);
