import { expect, test } from 'vitest';
import { chat, exitsIn } from './chat.js';
import {
  always,
  anywhere,
  call,
  calls,
  decision,
  exit,
  flowOf,
  is,
  onResult,
  picked,
  say,
  set,
  stage,
  tool,
  when,
} from './nodes.js';

const HELP = is('reply', 'contains', 'help');
const question = (id, to) => say(id, [when(to, 'reply', 'exists')]);

test('a global node returns to the stage that was left', async () => {
  const { send } = chat(
    flowOf(stage('a', [picked('b')]), stage('b'), anywhere(decision('Hours'), say('hours'))),
  );
  await send('hi', calls(exit('b')), 'In b');
  expect(await send('open?', calls(exit('hours')))).toMatchObject({
    texts: ['hours'],
    nodes: ['b', 'hours', 'b'],
    at: 'b',
  });
});

test('after a silent one the stage answers, and is not offered it again for that message', async () => {
  const { send } = chat(flowOf(stage('a'), anywhere(decision('Upset'), set('mark', { upset: true }))));
  const turn = await send('grr', calls(exit('mark')), 'Sorry');
  expect(turn.requests.map(exitsIn)).toEqual([['mark'], []]);
  expect(exitsIn((await send('grr', 'Sorry')).requests[0])).toEqual(['mark']);
});

test("nor does a stage's own edge enter it twice for one message", async () => {
  const mark = anywhere(is('never', 'exists'), tool('mark', 'echo'));
  const byPick = await chat(flowOf(stage('a', [picked('mark')]), mark)).send(
    'hi',
    calls(exit('mark')),
    'Done',
  );
  expect(byPick.requests.map(exitsIn)).toEqual([['mark'], []]);
  const byVariable = await chat(flowOf(stage('a', [when('mark', 'reply', 'exists')]), mark), {
    model: false,
  }).send('hi');
  expect(byVariable.ran).toHaveLength(1);
});

test('a condition on reply fires on each message, and the question is asked again, but no step before it', async () => {
  const { send } = chat(
    flowOf(
      tool('t', 'echo', {}, [always('q')]),
      question('q', 'end'),
      say('end'),
      anywhere(HELP, say('help')),
    ),
  );
  await send('hi');
  for (const text of ['help', 'help!'])
    expect(await send(text)).toMatchObject({ texts: ['help', 'q'], ran: [] });
  expect((await send('ok')).texts).toEqual(['end']);
});

test('a step that was left does not run again', async () => {
  const { send } = chat(
    flowOf(tool('t', 'echo', {}, [when('t', 'never', 'exists')]), anywhere(HELP, say('help'))),
  );
  await send('hi');
  expect(await send('help')).toMatchObject({ texts: ['help'], ran: [], at: 't' });
});

test('one that the first message enters is followed by the entry node', async () => {
  const { send } = chat(flowOf(question('q', 'q'), anywhere(HELP, say('help'))));
  expect((await send('help')).texts).toEqual(['help', 'q']);
});

test('a chain may wait, lets no other global node in, and is over at $return', async () => {
  const { send } = chat(
    flowOf(
      question('q', 'q'),
      question('sure', '$return'),
      anywhere(is('reply', 'eq', 'cancel'), say('cancel', [always('sure')])),
      anywhere(HELP, say('help')),
    ),
  );
  await send('hi');
  expect((await send('cancel')).texts).toEqual(['cancel', 'sure']);
  expect(await send('help')).toMatchObject({ texts: ['q'], state: { detour: null } });
});

test('a global stage with no edges answers once, and is offered no global node', async () => {
  const { send } = chat(
    flowOf(
      stage('a'),
      anywhere(decision('Prices'), stage('prices')),
      anywhere(decision('Hours'), say('hours')),
    ),
  );
  const turn = await send('how much?', calls(exit('prices')), 'Ten');
  expect(turn).toMatchObject({ texts: ['Ten'], at: 'a' });
  expect(exitsIn(turn.requests[1])).toEqual([]);
});

test('a variable condition fires when it becomes true, and the flow then goes on', async () => {
  const { send } = chat(
    flowOf(
      set('keep', { mood: '{{reply}}' }, [always('q')]),
      question('q', 'keep'),
      anywhere(is('mood', 'eq', 'bad'), say('sorry')),
    ),
  );
  const heard = [];
  for (const mood of ['good', 'bad', 'bad', 'good', 'bad']) heard.push((await send(mood)).texts.join());
  expect(heard).toEqual(['q', 'sorry,q', 'q', 'q', 'sorry,q']);
});

test("a tool_result condition closes a stage at the tool's failure", async () => {
  const { send } = chat(
    flowOf(
      stage('a', [], { tools: ['echo'] }),
      anywhere({ type: 'tool_result', status: 'error' }, say('oops')),
    ),
  );
  expect(await send('hi', calls(call('echo', { fail: true })))).toMatchObject({ texts: ['oops'], at: 'a' });
  expect((await send('and?', 'Well')).texts).toEqual(['Well']);
});

test("a detour's result does not pass for that of the stage that was left", async () => {
  const { send } = chat(
    flowOf(
      stage('a', [onResult('b', { tool: 'echo', path: 'n', value: 2 })], { tools: ['echo'] }),
      say('b'),
      anywhere(HELP, tool('help', 'echo', { n: 2 })),
    ),
  );
  await send('hi', calls(call('echo', { n: 1 })), 'One');
  expect(await send('help', 'Here')).toMatchObject({ texts: ['Here'], at: 'a' });
});

test('a handoff tells the customer, ends the turn, and leaves the flow where it was', async () => {
  const { send } = chat(
    flowOf(
      question('q', 'end'),
      say('end'),
      anywhere(HELP, tool('person', 'handoff_to_human', { reason: '{{reply}}' })),
    ),
  );
  await send('hi');
  expect(await send('help me')).toMatchObject({
    texts: [expect.stringContaining('a person')],
    handoff: { reason: 'help me' },
    at: 'q',
  });
  expect((await send('thanks')).texts).toEqual(['end']);
});

test('a detour whose way back was removed ends at the entry node', async () => {
  const help = anywhere(HELP, question('help', '$return'));
  const { send, publish } = chat(flowOf(question('old', 'old'), help));
  await send('hi');
  await send('help');
  publish(flowOf(question('new', 'new'), help));
  expect((await send('ok')).texts).toEqual(['new']);
});
