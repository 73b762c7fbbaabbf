import { expect, test } from 'vitest';
import { asNumber } from '../../../src/engine/flow/conditions.js';
import { graphFaults } from '../../../src/engine/flow/validate.js';
import { fillTemplate } from '../../../src/engine/template.js';

test.for([
  ['$600', 600],
  ['600 €', 600],
  ['20 años', 20],
  ['0.125', 0.125],
  ['1.000', Number.NaN],
  ['15,000', Number.NaN],
  ['2 mil', Number.NaN],
])('a typed %s is %d', ([text, number]) => {
  expect(asNumber(text)).toBe(number);
});

test('a path may index a list with brackets', () => {
  expect(fillTemplate('{{slots[1].label}}', { slots: [{}, { label: 'Monday' }] }, 100).text).toBe('Monday');
});

test('a condition that would compare with the text of a placeholder is refused', () => {
  const condition = { type: 'variable', name: 'reply', operator: 'eq', value: '{{code}}' };
  const flow = {
    entry_node_id: 'a',
    nodes: [{ id: 'a', type: 'say', text: 'Code?', edges: [{ to: 'a', condition }] }],
  };
  expect(graphFaults(flow, [])).toEqual([
    {
      path: 'flow.nodes[0].edges[0].condition.value',
      code: 'variable_in_condition',
      params: {},
      message: expect.stringContaining('fixed value'),
    },
  ]);
});
