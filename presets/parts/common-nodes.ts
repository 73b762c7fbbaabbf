import type { Both, EdgeData, NodeData } from '../shape.js';
import { always, ifFound, ifReplyMeans } from './edges.js';
import { ACKNOWLEDGEMENT } from './phrases.js';
import { WELCOME } from './rules.js';

export const BACK_BUTTON = { es: 'Volver al menú', en: 'Back to the menu' };

export const BURST_WINDOW_MS = 1200;

export const fork = (id: string, edges: EdgeData[]): NodeData => ({
  id,
  type: 'set_variables',
  variables: {},
  edges,
});

/** It ends the flow, so the next message, a press too, starts afresh and finds out whether there is a model. */
export const ending = (id: string, text: Both, buttons: Both[]): NodeData => ({
  id,
  type: 'say',
  text,
  buttons,
});

export const notice = (id: string, text: Both, next: string): NodeData => ({
  id,
  type: 'say',
  text,
  edges: [always(next)],
});

/** The last edges of a fork with no model: they lead to `commonNodes`. */
export const ANYTHING_ELSE = [ifReplyMeans('welcome', ACKNOWLEDGEMENT), always('search')];

/** The menu, and what answers any other message with no model: the closest passage of the tenant's documents. */
export const commonNodes = (menu: Both[]): NodeData[] => [
  ending('menu', { es: '¿Qué quieres hacer?', en: 'What would you like to do?' }, menu),
  ending('welcome', WELCOME, []),
  {
    id: 'search',
    type: 'tool',
    tool: 'search_knowledge',
    arguments: { query: '{{reply}}' },
    edges: [ifFound('passages', 'passage'), always('no_passage')],
  },
  ending(
    'passage',
    {
      es: 'Esto es lo más cercano que encontré, en «{{search_knowledge.passages.0.title}}»:\n\n{{search_knowledge.passages.0.content}}',
      en: 'This is the closest that I found, in “{{search_knowledge.passages.0.title}}”:\n\n{{search_knowledge.passages.0.content}}',
    },
    menu,
  ),
  ending(
    'no_passage',
    {
      es: 'No tengo una respuesta para eso. Prueba con otras palabras o elige una opción.',
      en: "I don't have an answer for that. Try other words, or choose an option.",
    },
    menu,
  ),
];

/** Where a stage goes when the budget runs out or the provider is removed. The message is then read again. */
export const modelGone = notice(
  'model_gone',
  {
    es: 'A partir de aquí te atiendo con un menú de opciones.',
    en: "From here on I'll help you with a menu.",
  },
  'start',
);
