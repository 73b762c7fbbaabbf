import type { Both, EdgeData } from '../shape.js';

export const always = (to: string): EdgeData => ({ to, condition: { type: 'always' } });

/** An edge that is taken when a model is available. */
export const withModel = (to: string): EdgeData => ({
  to,
  condition: { type: 'variable', name: 'model_available', operator: 'eq', value: true },
});

/** An edge that is taken when no model is available. */
export const withoutModel = (to: string): EdgeData => ({
  to,
  condition: { type: 'variable', name: 'model_available', operator: 'eq', value: false },
});

export const ifSet = (name: string, to: string): EdgeData => ({
  to,
  condition: { type: 'variable', name, operator: 'exists' },
});

export const ifReplyIs = (label: Both, to: string): EdgeData => ({
  to,
  condition: { type: 'variable', name: 'reply', operator: 'eq', value: label },
});

/** An edge for a message that matches any regex of any of `meanings`. */
export const ifReplyMeans = (to: string, ...meanings: Both<string[]>[]): EdgeData => ({
  to,
  condition: {
    type: 'variable',
    name: 'reply',
    operator: 'matches',
    value: { es: meanings.flatMap(({ es }) => es), en: meanings.flatMap(({ en }) => en) },
  },
});

export const ifIntent = (name: string, to: string): EdgeData => ({ to, condition: { type: 'intent', name } });

/** An edge that is taken when the node's tool succeeded. */
export const ifDone = (to: string): EdgeData => ({
  to,
  condition: { type: 'tool_result', status: 'success' },
});

/** An edge that is taken when the node's tool returned a list of at least so many items. */
export const ifFound = (list: string, to: string, atLeast = 1): EdgeData => ({
  to,
  condition: {
    type: 'tool_result',
    status: 'success',
    path: `${list}.length`,
    operator: 'gte',
    value: atLeast,
  },
});

/** An edge that the model picks when the description fits. */
export const ifModelSees = (description: Both, to: string): EdgeData => ({
  to,
  condition: { type: 'llm_decision', description },
});
