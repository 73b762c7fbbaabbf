import { expect, test } from 'vitest';
import { chat, exitsIn, FALLBACK, offered } from './chat.js';
import {
  always,
  anywhere,
  call,
  calls,
  decision,
  exit,
  flowOf,
  onResult,
  picked,
  say,
  stage,
  when,
} from './nodes.js';

const AGE = { collect: [{ name: 'age', type: 'integer' }] };
const ECHO = { tools: ['echo'] };
const age = (value) => call('set_variables', { age: value });

test('a stage has its own instructions and tools, and all its exits in its one model call', async () => {
  const { send } = chat(
    flowOf(
      stage('a', [picked('b', 'go_on'), picked('c')], { ...ECHO, ...AGE }),
      stage('b'),
      say('c'),
      anywhere(decision('They are lost'), say('help')),
    ),
  );
  const { requests, texts, at, path } = await send('hi', 'Hello');
  expect({ texts, at, path }).toEqual({ texts: ['Hello'], at: 'a', path: 'llm' });
  expect(offered(requests[0])).toEqual(['echo', 'set_variables', 'choose_exit']);
  expect(exitsIn(requests[0])).toEqual(['go_on', 'c', 'help']);
  expect(requests[0].tools[2].description).toContain('help: They are lost');
  expect(requests[0].system).toMatch(/The own prompt\..*Stage a\./s);
  expect(requests[0].system).not.toContain('Stage b.');
});

test("a call to another stage's tool is refused, and counts as no result", async () => {
  const { send } = chat(flowOf(stage('a', [onResult('b')], ECHO), stage('b', [], { tools: ['other'] })));
  const turn = await send('hi', calls(call('other')), 'Sorry');
  expect(turn).toMatchObject({ ran: [], at: 'a' });
  expect(turn.requests[1].messages.at(-1).result).toContain('no such tool');
});

test('after a pick the next stage answers in the same turn', async () => {
  const { send } = chat(flowOf(stage('a', [picked('b')]), stage('b')));
  const turn = await send('hi', { text: 'One moment', ...calls(exit('b')) }, 'From b');
  expect(turn).toMatchObject({ texts: ['From b'], at: 'b' });
  expect(turn.requests[1].system).toContain('Stage b.');
});

test('an exit that was not offered is refused, and the model may try again', async () => {
  const { send } = chat(flowOf(stage('a', [picked('b')]), say('b'), say('c')));
  expect((await send('hi', calls(exit('c')), calls(exit('b')))).texts).toEqual(['b']);
});

test("after a stage's answer a step acts at once, and a stage waits", async () => {
  const toStep = chat(flowOf(stage('a', [when('b', 'reply', 'eq', 'go')]), say('b')));
  expect((await toStep.send('go', 'Fine')).texts).toEqual(['Fine', 'b']);
  const toStage = chat(flowOf(stage('a', [when('b', 'reply', 'eq', 'go')]), stage('b')));
  expect(await toStage.send('go', 'Fine')).toMatchObject({ texts: ['Fine'], at: 'b' });
});

test('a stage after a say waits for the next message', async () => {
  const { send } = chat(flowOf(say('welcome', [always('a')]), stage('a')));
  expect(await send('hi')).toMatchObject({ texts: ['welcome'], at: 'a', path: 'flow' });
  expect(await send('so', 'Yes')).toMatchObject({ texts: ['Yes'], at: 'a' });
});

test("a true variable edge beats the model's pick, and the highest priority wins", async () => {
  const edges = [
    { ...picked('pick'), priority: 99 },
    when('low', 'age', 'exists'),
    when('high', 'age', 'gte', 18, 5),
  ];
  const flow = flowOf(stage('a', edges, AGE), say('pick'), say('low'), say('high'));
  expect((await chat(flow).send('hi', calls(exit('pick'), age(30)))).texts).toEqual(['high']);
  expect((await chat(flow).send('hi', calls(age(9), exit('pick')))).texts).toEqual(['low']);
  expect((await chat(flow).send('hi', calls(exit('pick')))).texts).toEqual(['pick']);
});

test('a tool step that makes an edge true closes the stage, once its round has run whole', async () => {
  const { send } = chat(
    flowOf(
      stage('a', [onResult('b', { tool: 'echo', status: 'success' })], { tools: ['echo', 'other'] }),
      say('b', [], { text: '{{echo.n}} {{other.n}}' }),
    ),
  );
  const turn = await send(
    'hi',
    calls(call('echo', { fail: true })),
    calls(call('echo', { n: 1 }), call('other', { n: 2 })),
  );
  expect(turn.texts).toEqual(['1 2']);
});

test('a tool_result sees nothing from an earlier visit', async () => {
  const { send } = chat(flowOf(stage('a', [onResult('b', { tool: 'echo' })], ECHO), say('b')));
  await send('hi', calls(call('echo')));
  expect(await send('again', 'Yes?')).toMatchObject({ texts: ['Yes?'], at: 'a' });
});

test('collected values take their type, and a wrong one saves nothing', async () => {
  const { send } = chat(flowOf(stage('a', [], { collect: [{ name: 'name' }, ...AGE.collect] })));
  const wrong = [{ name: 'Ana', age: 'old' }, { name: 'Ana', reply: 'x' }, { age: 1.5 }].map((values) =>
    call('set_variables', values),
  );
  expect((await send('hi', calls(...wrong), 'Hm')).state.variables).toEqual({});
  const turn = await send('30', calls(call('set_variables', { name: null, age: '30' })), 'Thanks');
  expect(turn.state.variables).toEqual({ age: 30 });
  expect(turn.requests[1].messages[0].text).toContain('age = 30');
  expect(turn.requests[1].system).not.toContain('age = 30');
});

test('stages that keep picking each other end at max_steps', async () => {
  const { send } = chat(flowOf(stage('a', [picked('b')]), stage('b', [picked('a')])), { max_steps: 2 });
  expect((await send('hi', calls(exit('b')), calls(exit('a')), calls(exit('b')))).status).toBe('max_steps');
});

test('with no model a stage tries its edges, and otherwise gives the fallback text', async () => {
  const { send } = chat(flowOf(stage('a', [when('b', 'reply', 'eq', 'go')]), say('b')), { model: false });
  expect(await send('hi')).toMatchObject({ texts: [FALLBACK], at: 'a', reason: { code: 'no_provider' } });
  expect(await send('go')).toMatchObject({ texts: ['b'], path: 'flow' });
});

test('model_available tells a flow whether there is a model', async () => {
  const flow = flowOf(stage('a', [when('menu', 'model_available', 'eq', false)]), say('menu'));
  expect((await chat(flow, { model: false }).send('hi')).texts).toEqual(['menu']);
  expect((await chat(flow).send('hi', 'Hello')).texts).toEqual(['Hello']);
});
