import type { Both, EdgeData, NodeData } from '../shape.js';
import { always, ifFound, ifReplyIs, ifReplyMeans, withModel, withoutModel } from './edges.js';
import { ACKNOWLEDGEMENT, BACK, inBoth, introduced, NEVER_MIND, NO_NAME, YES } from './phrases.js';
import { PERSON_BUTTON, WELCOME } from './rules.js';

export const BACK_BUTTON = { es: 'Volver al menú', en: 'Back to the menu' };

export const BURST_WINDOW_MS = 1200;

/** A node that does nothing but choose among its edges. */
export const fork = (id: string, edges: EdgeData[]): NodeData => ({
  id,
  type: 'set_variables',
  variables: {},
  edges,
});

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

/** A node that sends a text and goes on to `next`. */
export const notice = (id: string, text: Both, next: string): NodeData => ({
  id,
  type: 'say',
  text,
  edges: [always(next)],
});

/** The last edges of a fork with no model. */
export const anythingElse = (to = 'search'): EdgeData[] => [
  ifReplyMeans('welcome', ACKNOWLEDGEMENT),
  ifReplyMeans('menu', NEVER_MIND),
  always(to),
];

/** Short enough for three answers to fit in the reason of a handoff. */
const A_FEW_LINES = '.{2,300}?';

interface Question {
  text: Both;
  variable: string;
  next: string;
  /** A regex that the answer must match, and what is said when it does not. */
  form?: { pattern: string; hint: Both };
  /** The answer starts with the customer's name, so a "my name is" is no part of it. */
  named?: boolean;
  /** For buttons of earlier questions, beside the menu's. */
  oldButtons?: EdgeData[];
}

/** Keeps a typed answer in a variable. A press of an old button is no answer, and backing out goes to `backedOut`. */
export function asking(id: string, menu: Both[], question: Question): NodeData[] {
  const { text, variable, next, form, named, oldButtons = [] } = question;
  const pattern = form?.pattern ?? A_FEW_LINES;
  return [
    {
      id,
      type: 'say',
      text,
      buttons: [BACK_BUTTON],
      edges: [
        ifReplyMeans('menu', BACK),
        ifReplyMeans('backed_out', NEVER_MIND),
        ...menu.map((label) => ifReplyIs(label, 'start')),
        ...oldButtons,
        ifReplyMeans(`${id}_again`, YES, ACKNOWLEDGEMENT, ...(named ? [NO_NAME] : [])),
        ifReplyMeans(next, inBoth(named ? introduced(variable, pattern) : `^(?<${variable}>${pattern})$`)),
        always(`${id}_again`),
      ],
    },
    notice(
      `${id}_again`,
      form?.hint ?? {
        es: 'Escríbelo en una o dos frases, por favor.',
        en: 'Please put it in a sentence or two.',
      },
      id,
    ),
  ];
}

/** The node that answers a customer who gave up on a question. */
export const backedOut = (menu: Both[]): NodeData =>
  ending('backed_out', { es: 'De acuerdo, no registré nada.', en: 'All right, I saved nothing.' }, menu);

/** Asks what to search for. The answer is taken as any new message is. */
export const askingWhich = (id: string, text: Both): NodeData => ({
  id,
  type: 'say',
  text,
  edges: [ifReplyMeans('menu', NEVER_MIND), always('start')],
});

/**
 * Where a stage goes when the budget runs out or the provider is removed. The message was written for the model
 * and may mean nothing alone, so it gets the menu unless it is one of `requests`.
 */
export const modelGone = (menu: Both[], requests: EdgeData[]): NodeData[] => [
  fork('model_gone', [...requests, always('menu_from_here')]),
  ending(
    'menu_from_here',
    {
      es: 'A partir de aquí te atiendo con un menú. Elige una opción.',
      en: "From here on I'll help you with a menu. Choose an option.",
    },
    menu,
  ),
];

/** The entry node, and the one stage that takes every message while there is a model. Without one, `requests` lead into the menu. */
export const stageOrMenu = (
  stage: { instructions: Both; tools: string[] },
  { menu, requests = [], otherwise }: { menu: Both[]; requests?: EdgeData[]; otherwise?: string },
): NodeData[] => [
  fork('start', [ifReplyMeans('menu', BACK), withModel('assist'), ...requests, ...anythingElse(otherwise)]),
  {
    id: 'assist',
    type: 'prompt',
    instructions: stage.instructions,
    tools: [...stage.tools, 'search_knowledge', 'handoff_to_human'],
    edges: [withoutModel('model_gone')],
  },
  ...modelGone(menu, requests),
];

const NO_ANSWER = {
  es: 'No tengo una respuesta para eso. Prueba con otras palabras o elige una opción.',
  en: "I don't have an answer for that. Try other words, or choose an option.",
};

/** The menu, and what answers any other message with no model: the closest passage of the tenant's documents. */
export const commonNodes = (menu: Both[], notFound: Both = NO_ANSWER): NodeData[] => [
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
  ending('no_passage', notFound, menu),
];

/** The node that tells the customer that their request could not be saved. */
export const notSaved = ending(
  'not_saved',
  { es: 'Lo siento, no pude registrar tu solicitud.', en: "Sorry, I couldn't save your request." },
  [PERSON_BUTTON, BACK_BUTTON],
);
