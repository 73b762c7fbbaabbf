import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newFlowState } from '../../../src/engine/flow/state.js';
import { agentWith, exitsIn, stored, takeTurn } from './chat.js';
import { always, anywhere, call, calls, decision, exit, flowOf, is, say, set, stage, tool } from './nodes.js';

const RUNS = { seed: 4, numRuns: 300 };
const word = fc.constantFrom('a', 'b', 'c');
const variable = fc
  .tuple(
    fc.constantFrom('x', 'y', 'reply', 'choice'),
    fc.constantFrom('eq', 'neq', 'exists', 'not_exists'),
    word,
  )
  .map((parts) => is(...parts));
const result = fc.record({
  type: fc.constant('tool_result'),
  status: fc.constantFrom('success', 'error', undefined),
});
const condition = fc.oneof(
  variable,
  variable,
  result,
  fc.constant({ type: 'open' }),
  fc.constant({ type: 'open' }),
);
const sketch = fc.record({
  kind: fc.constantFrom('say', 'say', 'stage', 'stage', 'tool', 'set'),
  value: fc.constantFrom('a', 'b', '{{reply}}', null),
  edges: fc.array(fc.record({ target: fc.nat(20), priority: fc.integer({ min: -1, max: 1 }), condition }), {
    maxLength: 4,
  }),
  global: fc.option(condition, { freq: 2 }),
});

/** An `open` condition is `llm_decision` on a stage and `always` on a step, where it leads only forwards. */
function build(sketches) {
  const idAt = (index) => (index < sketches.length ? `n${index}` : '$return');
  return flowOf(
    ...sketches.map(({ kind, value, edges: drawn, global }, index) => {
      const id = idAt(index);
      const edges = drawn.map(({ target, priority, condition }, place) => {
        const edge = { id: `e${place}`, to: idAt(target % (sketches.length + 1)), priority, condition };
        if (condition.type !== 'open') return edge;
        return kind === 'stage'
          ? { ...edge, condition: decision('Go') }
          : { ...edge, ...always(idAt(index + 1 + (target % 3))) };
      });
      const node = {
        say: say(id, edges, { buttons: ['a', 'b'] }),
        stage: stage(id, edges, { tools: ['echo', 'handoff_to_human'], collect: [{ name: 'y' }] }),
        tool: tool(id, 'echo', { fail: value === null, value }, edges),
        set: set(id, { x: value }, edges),
      }[kind];
      return global && index % 2 === 1
        ? anywhere(global.type === 'open' ? decision('Go') : global, node)
        : node;
    }),
  );
}

/** Its answer follows from the dice and its place in the turn, so a resumed turn gets the same one. */
const modelOf = (dice) => (request, position) => {
  const roll = dice[position % dice.length];
  const exits = exitsIn(request);
  const pick = exit(exits[roll % exits.length] ?? 'none');
  const save = call('set_variables', { y: 'abc'[roll % 3] });
  const echo = call('echo', { fail: roll % 3 === 0 });
  if (roll === 99) return calls(call('handoff_to_human'));
  return ['Text', 'Text', calls(pick), calls(pick), calls(save), calls(echo), calls(echo, pick, save)][
    roll % 7
  ];
};

const conversation = fc.record({
  flow: fc.array(sketch, { minLength: 1, maxLength: 7 }).map(build),
  fallback_mode: fc.constantFrom('message', 'llm'),
  messages: fc.array(
    fc.record({
      text: word,
      dice: fc.option(fc.array(fc.nat(99), { minLength: 3, maxLength: 7 }), { freq: 8 }),
    }),
    { minLength: 2, maxLength: 6 },
  ),
});

/** Calls `check` with each turn, and with a way to take that turn again from some recorded steps. */
function forEveryTurn(check, options = RUNS) {
  return fc.assert(
    fc.asyncProperty(conversation, async ({ flow, fallback_mode, messages }) => {
      const agent = agentWith(flow, { fallback_mode, max_steps: 4 });
      let state = newFlowState();
      for (const { text, dice } of messages) {
        const take = (recorded) => takeTurn(agent, state, text, dice && modelOf(dice), recorded);
        const turn = await take([]);
        await check(turn, take, flow);
        state = turn.state;
      }
    }),
    options,
  );
}

test('every turn of a valid flow ends within its limits, at a node of the flow or outside it', async () => {
  const endings = new Set();
  await forEveryTurn((turn, _, flow) => {
    const entered = turn.steps.filter(
      ({ type, reason }) => type === 'node' && !/^(the conversation was here|back from)/.test(reason),
    );
    expect(entered.length).toBeLessThanOrEqual(50);
    expect(
      turn.steps.filter(({ type, calls }) => type === 'model' && calls.length > 0).length,
    ).toBeLessThanOrEqual(5);
    expect([null, ...[...flow.nodes, ...flow.global_nodes].map(({ id }) => id)]).toContain(turn.at);
    if (turn.texts.length === 0) expect(turn.warnings).toContain('The flow said nothing in this turn.');
    endings.add(`${turn.path} ${turn.status}`);
  });
  expect([...endings]).toEqual(
    expect.arrayContaining([
      'flow success',
      'llm success',
      'fallback success',
      'flow max_steps',
      'llm max_steps',
    ]),
  );
});

test('a turn resumed from any prefix of its steps ends alike, and runs no tool twice', async () => {
  // How long a model call took is the clock's doing, and differs on a busy machine.
  const ending = ({ state, replies, path, status, steps }) =>
    stored({ state, replies, path, status, steps: steps.map((step) => ({ ...step, durationMs: 0 })) });
  await forEveryTurn(
    async (whole, take) => {
      for (let length = 1; length <= whole.steps.length; length++) {
        const resumed = await take(whole.steps.slice(0, length));
        expect(ending(resumed)).toEqual(ending(whole));
        expect(resumed.ran).toEqual(whole.ran.filter(({ position }) => position >= length));
      }
    },
    { ...RUNS, numRuns: 100 },
  );
});

/** The order of evaluation as the manual words it, on facts read from the steps alone. */
function expectedTarget(node, { variables, lastOk, pick }) {
  const isTrue = ({ type, name, operator, value, status }) => {
    if (type === 'tool_result') return lastOk !== undefined && status !== (lastOk ? 'error' : 'success');
    if (type !== 'variable') return false;
    const actual = variables[name];
    return { eq: actual === value, neq: actual !== value, exists: Boolean(actual), not_exists: !actual }[
      operator
    ];
  };
  const best = (edges) =>
    edges.reduce((found, edge) => (!found || edge.priority > found.priority ? edge : found), undefined);
  const edge =
    best(node.edges.filter(({ condition }) => isTrue(condition))) ??
    node.edges.find(({ id }) => id === pick) ??
    best(node.edges.filter(({ condition }) => condition.type === 'always'));
  return edge?.to;
}

test('edges are taken by priority, then by the pick, then always, and otherwise the conversation stays', async () => {
  const withoutGlobals = fc.array(
    sketch.map((drawn) => ({ ...drawn, global: null })),
    { minLength: 1, maxLength: 7 },
  );
  let moves = 0;
  await fc.assert(
    fc.asyncProperty(withoutGlobals.map(build), conversation, async (flow, { messages }) => {
      const agent = agentWith(flow, { max_steps: 100 });
      const nodeOf = (id) => flow.nodes.find((node) => node.id === id);
      const facts = { variables: {}, lastOk: undefined, pick: undefined };
      let state = newFlowState();
      for (const { text, dice } of messages) {
        const turn = await takeTurn(agent, state, text, dice && modelOf(dice));
        if (turn.status !== 'success' || turn.handoff) return;
        let entering = !state.at;
        let node;
        const press = () => Object.assign(facts.variables, { choice: text === 'c' ? undefined : text });
        Object.assign(facts.variables, { reply: text, choice: undefined });
        if (state.at && nodeOf(state.at.node).type === 'say') press();
        const asks = ({ type, edges }) =>
          type === 'say' && edges.some(({ condition }) => ['reply', 'choice'].includes(condition.name));

        let hadMessage = false;
        for (const step of turn.steps) {
          if (step.type === 'node') {
            if (node) {
              expect(step.node).toBe(expectedTarget(node, facts));
              moves++;
            }
            const resumed = !node && !entering;
            node = nodeOf(step.node);
            facts.pick = undefined;
            hadMessage = resumed || (node.type !== 'prompt' && !asks(node));
            if (resumed) continue;
            facts.lastOk = undefined;
            if (node.type === 'set_variables')
              facts.variables.x = node.variables.x?.replace('{{reply}}', text);
            if (entering && asks(node)) {
              press();
              entering = false;
            }
          }
          if (step.type === 'model') hadMessage = true;
          if (step.name === 'echo') facts.lastOk = step.ok;
          if (step.name === 'choose_exit' && step.ok) facts.pick = step.input.exit;
          if (step.name === 'set_variables') facts.variables.y = step.input.y;
        }
        // The last node either waits unheard, or had no edge to take but one that ends the flow.
        if (hadMessage)
          expect(expectedTarget(node, facts)).toBe(
            turn.at || node.edges.length === 0 ? undefined : '$return',
          );
        state = turn.state;
      }
    }),
    RUNS,
  );
  expect(moves).toBeGreaterThan(300);
});
