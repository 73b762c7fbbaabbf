import { expect, test } from 'vitest';
import { always, flowOf, say } from '../../engine/flow/nodes.js';
import { sharedWorld } from '../../support/gateway.js';

const world = sharedWorld();
const STEPS = 'steps { reason warning problem { code params message } }';
const GREETING = flowOf(say('a', [always('b')]), say('b', [], { text: 'Hi {{name}}' }));

test("a flow's faults and warnings have codes and parameters", async () => {
  const agent = await world.root.createAgent({});
  const check = async (flow) =>
    (
      await world.root.graphql(
        'query ($id: ID!, $flow: JSON!) { checkFlow(agent: $id, flow: $flow) { faults { code params } warnings { code params } } }',
        { id: agent.id, flow },
      )
    ).checkFlow;

  expect(await check(flowOf(say('a', [always('gone')]), say('b')))).toEqual({
    faults: [{ code: 'unknown_node', params: { node: 'gone' } }],
    warnings: [{ code: 'node_unreachable', params: { node: 'b' } }],
  });
  expect((await check(flowOf(say('$a')))).faults).toEqual([{ code: 'bad_node_id', params: {} }]);
});

test("a run's flow steps have codes, and those stored without one still show their text", async () => {
  const agent = await world.root.createAgent({ flow: GREETING });
  const { run_id } = await world.root.run(agent, 'hi');
  const [{ steps }] = await world.root.runs(agent, STEPS);
  expect(steps.map(({ problem }) => problem)).toEqual([
    { code: 'flow_started', params: {}, message: 'the flow starts here' },
    { code: 'always_edge', params: {}, message: 'always' },
    { code: 'variable_unset', params: { placeholder: '{{name}}' }, message: '{{name}} has no value.' },
  ]);

  const older = [
    { type: 'node', node: 'a', reason: 'always' },
    { type: 'warning', node: 'a', message: 'Amiss.' },
  ];
  await world.gateway.sql('update runs set steps = $2 where id = $1', [run_id, JSON.stringify(older)]);
  expect((await world.root.runs(agent, STEPS))[0].steps).toEqual([
    { reason: 'always', warning: null, problem: null },
    { reason: null, warning: 'Amiss.', problem: null },
  ]);
});

test('a publish that a check refuses says which check, what it expected and what happened', async () => {
  const agent = await world.root.createAgent({ flow: GREETING });
  const checks = [{ name: 'Ends at a', turns: [{ message: 'hi', expect: { node: 'a' } }] }];
  const { body } = await world.root.request('PATCH', `/v1/agents/${agent.id}`, { checks, publish: true });
  expect(body.error.issues).toEqual([
    {
      path: 'checks[0].turns[0]',
      code: 'check_wrong_node',
      params: { check: 'Ends at a', expected: 'a', actual: 'b' },
      message: 'Ends at a: expected to end at "a", but it ended at "b"',
    },
  ]);
});
