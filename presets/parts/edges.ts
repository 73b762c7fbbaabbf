import type { Both, EdgeData } from '../shape.js';

export const always = (to: string): EdgeData => ({ to, condition: { type: 'always' } });

export const withModel = (to: string): EdgeData => ({
  to,
  condition: { type: 'variable', name: 'model_available', operator: 'eq', value: true },
});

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

/** Each of `meanings` is a list of regexes, and any of them will do. */
export const ifReplyMeans = (to: string, ...meanings: Both<string[]>[]): EdgeData => ({
  to,
  condition: {
    type: 'variable',
    name: 'reply',
    operator: 'matches',
    value: { es: meanings.flatMap(({ es }) => es), en: meanings.flatMap(({ en }) => en) },
  },
});

export const ifDone = (to: string): EdgeData => ({
  to,
  condition: { type: 'tool_result', status: 'success' },
});

/** The node's tool returned a list with at least so many items. */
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

/** A tool's error is for admins and models. It only picks which of the flow's own texts the customer gets. */
export const ifErrorHas = (words: string, to: string): EdgeData => ({
  to,
  condition: { type: 'tool_result', status: 'error', path: 'error', operator: 'contains', value: words },
});

export const ifModelSees = (description: Both, to: string): EdgeData => ({
  to,
  condition: { type: 'llm_decision', description },
});
