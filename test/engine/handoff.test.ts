import { expect, test } from 'vitest';
import { newFlowState } from '../../src/engine/flow/state.js';
import { handoffReplies } from '../../src/engine/handoff.js';
import { Trace } from '../../src/engine/steps.js';
import { agentWith, chat, takeTurn } from './flow/chat.js';
import { always, call, exit, flowOf, picked, say, stage, tool, when } from './flow/nodes.js';

const ADVICE = 'Call the emergency number now';
const ENGLISH = expect.stringContaining('asked a person');
const SPANISH = expect.stringContaining('avisé a una persona');
const HANDING_OFF = { text: ADVICE, calls: [call('handoff_to_human')] };
const DESK = flowOf(stage('desk', [], { tools: ['handoff_to_human'] }));

test("a stage's words come before the notice, also when the turn is resumed", async () => {
  const agent = agentWith(DESK);
  const first = await takeTurn(agent, newFlowState(), 'help', () => HANDING_OFF);
  expect(first.texts).toEqual([ADVICE, ENGLISH]);
  const resumed = await takeTurn(agent, newFlowState(), 'help', () => 'Not asked', first.steps);
  expect(resumed).toMatchObject({ texts: first.texts, requests: [] });
});

test('words beside the exit that leads to a handoff node come first', async () => {
  const flow = flowOf(
    stage('desk', [picked('sorry')]),
    say('sorry', [always('person')]),
    tool('person', 'handoff_to_human'),
  );
  expect((await chat(flow).send('help', { text: ADVICE, calls: [exit('sorry')] })).texts).toEqual([
    ADVICE,
    'sorry',
    ENGLISH,
  ]);
});

test('an answer that leads to a handoff node is sent once', async () => {
  const flow = flowOf(
    stage('desk', [when('person', 'reply', 'eq', 'help')]),
    tool('person', 'handoff_to_human'),
  );
  expect((await chat(flow).send('help', ADVICE)).texts).toEqual([ADVICE, ENGLISH]);
});

test('words beside a refused handoff are kept for the one that works', async () => {
  const refused = { text: ADVICE, calls: [call('handoff_to_human', { fail: true })] };
  expect((await chat(DESK).send('help', refused, { ...HANDING_OFF, text: '' })).texts).toEqual([
    ADVICE,
    ENGLISH,
  ]);
});

test.each([
  ['es-MX', 'I need help', ADVICE, 'en', SPANISH],
  [null, 'my chest hurts', ADVICE, 'es', ENGLISH],
  [null, 'me duele el pecho', ADVICE, 'en', SPANISH],
  [null, '911', ADVICE, 'es', ENGLISH],
  ['de', '911', 'Llama ahora al número de emergencias', 'en', SPANISH],
  [null, '911', '112', 'es', SPANISH],
])(
  'with the channel saying %s, "%s" answered by "%s" for an agent in %s',
  (language, text, words, ofAgent, notice) => {
    const turn = {
      agent: agentWith(DESK, { language: ofAgent }),
      message: { text, language },
      replies: [{ text: words, buttons: [] }],
      trace: new Trace(),
    };
    expect(handoffReplies(turn).at(-1).text).toEqual(notice);
  },
);
