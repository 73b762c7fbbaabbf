import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inspectFlow } from '../../../src/core/agents/flow-input.js';
import { toMermaid } from '../../../src/engine/flow/mermaid.js';
import { flowWarnings } from '../../../src/engine/flow/warnings.js';
import { stored, TOOLS } from './chat.js';
import {
  always,
  anywhere,
  ask,
  decision,
  flowOf,
  is,
  onResult,
  picked,
  say,
  set,
  stage,
  when,
} from './nodes.js';

const faultsOf = (flow) => inspectFlow(stored(flow), TOOLS).faults;
const lone = (edge) => flowOf(say('a', [edge]));
const CONDITION = 'flow.nodes[0].edges[0].condition';

test.each([
  ['a flow that is no object', 'menu', 'flow'],
  [
    'a global entry node',
    { ...flowOf(say('a'), anywhere(decision('x'), say('g'))), entry_node_id: 'g' },
    'flow.entry_node_id',
  ],
  ['an unknown field', flowOf(say('a', [], { txt: 'x' })), 'flow.nodes[0].txt'],
  ...['reply', 'echo', '1st', '__proto__'].map((name) => [
    `a group named ${name}`,
    lone(when('a', 'reply', 'matches', `(?<${name}>.)`)),
    `${CONDITION}.value`,
  ]),
  [
    'eleven named groups',
    lone(when('a', 'reply', 'matches', [...'abcdefghijk'].map((name) => `(?<${name}>.)`).join(''))),
    `${CONDITION}.value`,
  ],
  ['setting reply', flowOf(set('a', { reply: 1 })), 'flow.nodes[0].variables.reply'],
  [
    "collecting a tool's name",
    flowOf(stage('a', [], { collect: [{ name: 'echo' }] })),
    'flow.nodes[0].collect[0].name',
  ],
  [
    'two exits of one name',
    flowOf(stage('a', [picked('a', 'g')]), anywhere(decision('x'), say('g'))),
    'flow.nodes[0].edges[0].id',
  ],
  ['a node that always leads to itself', lone(always('a')), 'flow.nodes[0].edges[0]'],
  ['the result of an unknown tool', lone(onResult('a', { tool: 'nope' })), `${CONDITION}.tool`],
  ['a comparison with no value', lone(when('a', 'x', 'eq')), `${CONDITION}.value`],
  ['an order on a word', lone(when('a', 'x', 'gt', 'many')), `${CONDITION}.value`],
  ['an order on no real date', lone(when('a', 'x', 'gt', '2027-13-45')), `${CONDITION}.value`],
  ['a lookahead', lone(when('a', 'x', 'matches', '(?=a)')), `${CONDITION}.value`],
  [
    'too many regexes',
    flowOf(say('a', Array(3).fill(when('a', 'x', 'matches', Array(100).fill('a'))))),
    'flow',
  ],
])('%s is one fault, at its path', (_, flow, path) => {
  expect(faultsOf(flow).map((fault) => fault.path)).toEqual([path]);
});

test('a cycle of always edges is allowed when a question in it waits', () => {
  expect(
    faultsOf(flowOf(say('a', [always('q')]), say('q', [when('a', 'reply', 'eq', 'x'), always('a')]))),
  ).toEqual([]);
});

test('any value in any field gives faults or a flow, and never throws', () => {
  const sound = stored(
    flowOf(
      stage('a', [when('b', 'x', 'matches', 'a')], { tools: ['echo'], collect: [{ name: 'x' }] }),
      set('b', { x: 1 }),
      anywhere(is('x', 'gt', 1), say('g')),
    ),
  );
  const fieldsIn = (holder) =>
    Object.entries(holder).flatMap(([key, value]) => [
      [holder, key],
      ...(typeof value === 'object' ? fieldsIn(value) : []),
    ]);
  fc.assert(
    fc.property(
      fc.nat(),
      fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 })),
      (index, value) => {
        const broken = stored(sound);
        const fields = fieldsIn(broken);
        const [holder, key] = fields[index % fields.length];
        holder[key] = value;
        const { flow, faults } = inspectFlow(broken, TOOLS);
        expect(flow !== null || faults.length > 0).toBe(true);
      },
    ),
    { seed: 4, numRuns: 1000 },
  );
});

test('unreachable nodes, and edges that cannot do what they say, are warnings', () => {
  const flow = flowOf(
    say('a', [always('$return'), onResult('a', { tool: 'echo' })]),
    say('lost'),
    say('found'),
    anywhere(decision('x'), say('g', [always('found')])),
  );
  expect(faultsOf(flow)).toEqual([]);
  expect(flowWarnings(flow).map(({ path }) => path)).toEqual([
    'flow.nodes[0].edges[0].to',
    'flow.nodes[0].edges[1].condition',
    'flow.nodes[1]',
  ]);
});

test.each([
  ['the same condition', [when('a', 'x', 'eq', 'Otro'), when('b', 'x', 'eq', 'otro')], [1]],
  ['a higher priority', [when('a', 'x', 'eq', 'otro'), when('b', 'x', 'eq', 'otro', 1)], [0]],
  ['a second always', [always('a'), always('b')], [1]],
  ['any value', [when('a', 'reply', 'exists'), when('b', 'reply', 'contains', 'cita')], [1]],
  [
    'a longer list',
    [when('a', 'x', 'eq', [1, 2]), when('b', 'x', 'eq', 2), when('b', 'x', 'eq', [2, 3])],
    [1],
  ],
  ['fewer words', [when('a', 'x', 'contains', 'cita'), when('b', 'x', 'contains', ['cita', 'hoy'])], [1]],
  ['any result', [onResult('a'), onResult('b', { status: 'error' })], [1]],
  ['nothing: the narrower is first', [when('a', 'x', 'eq', 1), when('b', 'x', 'exists'), always('a')], []],
  ['nothing: always is tried last', [always('a'), when('b', 'x', 'exists'), when('b', 'y', 'exists')], []],
  ['nothing: other results', [onResult('a', { status: 'success' }), onResult('b', { status: 'error' })], []],
  ['nothing: a global node is entered once', [when('g', 'x', 'exists'), when('b', 'x', 'exists')], []],
])('an edge that is never taken is a warning, because of %s', (_, edges, dead) => {
  const warnings = flowWarnings(flowOf(stage('a', edges), say('b'), anywhere(decision('x'), say('g'))));
  expect(warnings.filter(({ code }) => code === 'edge_shadowed').map(({ path }) => path)).toEqual(
    dead.map((index) => `flow.nodes[0].edges[${index}]`),
  );
});

test("a question's way back is no warning behind an edge for any answer, since a non-answer takes it", () => {
  const edges = [when('b', 'reply', 'exists'), when('b', 'reply', 'eq', 'Atrás')];
  expect(flowWarnings(flowOf(ask('a', 'number', edges), say('b')))).toEqual([]);
});

test("a drawing has every node and edge, and an admin's words stay text", () => {
  const flow = flowOf(
    stage('end', [picked('b')]),
    say('b', [], { text: '"]\n<b>' }),
    anywhere(is('x', 'exists'), say('g', [always('$return')])),
  );
  expect(toMermaid(flow).split('\n')).toEqual([
    'flowchart TD',
    '  n0("end<br>Stage end.")',
    '  n1["b<br>#34;#93; #60;b#62;"]',
    '  n2["g<br>g"]',
    '  start([start]) --> n0',
    '  anywhere([anywhere]) -.->|"x exists"| n2',
    '  n0 -->|"They want b"| n1',
    '  n2 -->|"always"| back([return])',
    '',
  ]);
});
