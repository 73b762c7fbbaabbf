import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { dialogue, hang, lastUserText, offeredName } from '../fakes/openai.js';
import { eventually, ownWorld, sharedWorld, textsSent } from '../support/gateway.js';

const world = sharedWorld({ testTools: true });
const lastRequest = () => world.provider.requests.at(-1).body;
const resultsOf = (body) =>
  body.messages.filter(({ role }) => role === 'tool').map(({ content }) => JSON.parse(content));
/** Makes these calls, and then answers. */
const calling = (calls) => (body) => (body.messages.at(-1).role === 'tool' ? 'Done' : { calls });

test("the prompt has the base, the agent's own, and the time in the agent's zone", async () => {
  const agent = await world.root.createAgent({
    system_prompt: 'You sell kites.',
    timezone: 'Asia/Kathmandu',
  });
  const today = () => new Date().toLocaleDateString('sv', { timeZone: 'Asia/Kathmandu' });
  const days = [today()];
  await world.root.run(agent, 'hi');
  days.push(today());
  const time = `(${days.join('|')}) \\d\\d:\\d\\d in Asia/Kathmandu \\(GMT\\+05:45\\)`;
  expect(
    lastRequest()
      .messages.map(({ content }) => content)
      .join(),
  ).toMatch(new RegExp(`^You answer the customers.*You sell kites\\..*${time}`, 's'));
});

test('a request starts as the last one did, and the clock comes after the history', async () => {
  const agent = await world.root.createAgent();
  world.provider.answer(() => 'Yes');
  for (const text of ['one', 'two', 'three']) await world.root.run(agent, text, { external_ref: 'ana' });
  await world.root.run(agent, 'one', { external_ref: 'bea' });
  const [second, third, other] = world.provider.requests.slice(-3).map(({ body }) => body);
  const start = ({ tools, messages }, count) => JSON.stringify([tools, messages.slice(0, count)]);

  expect(start(third, 3)).toBe(start(second, 3));
  expect(start(other, 1)).toBe(start(third, 1));
  expect(start(third, 5)).not.toMatch(/It is now|\d\d:\d\d in/);
  expect(third.messages[5].content).toContain('It is now');
});

test('tools run in order, and the run shows each step and all tokens', async () => {
  const agent = await world.root.createAgent();
  world.provider.answer(
    calling([
      { name: 'save_note', arguments: { text: 'a' } },
      { name: 'echo', arguments: '' },
    ]),
  );
  expect(await world.root.run(agent, 'go')).toMatchObject({
    response: 'Done',
    steps_used: 1,
    tokens: { input: 20, output: 10 },
  });
  expect(await world.root.runs(agent, 'steps { type tool arguments result durationMs }')).toMatchObject([
    {
      steps: [
        { type: 'MODEL', durationMs: expect.any(Number) },
        { tool: 'save_note', arguments: { text: 'a' }, result: { saved: 'a' } },
        { tool: 'echo', arguments: {} },
        { type: 'MODEL' },
      ],
    },
  ]);
});

test("a model's bad calls come back to it as errors, and write nothing", async () => {
  const agent = await world.root.createAgent();
  const note = (input) => ({ name: 'save_note', arguments: input });
  world.provider.answer(
    calling([
      { name: 'invented' },
      note('{oops'),
      note({ text: 5 }),
      note({ text: 'x\0', after: 'refuse' }),
      note({ text: 'x', after: 'crash' }),
    ]),
  );
  expect((await world.root.run(agent, 'go')).response).toBe('Done');
  expect(resultsOf(lastRequest()).map(({ error }) => error)).toEqual([
    expect.stringContaining('no such tool'),
    expect.stringContaining('JSON object'),
    expect.stringMatching(/^text: .*expected string/),
    'That note is not allowed.',
    'The tool failed.',
  ]);
  expect(await world.gateway.sql(`select from test_notes where text = 'x'`)).toEqual([]);
  expect((await world.root.runs(agent, 'steps { error }'))[0].steps).toContainEqual({
    error: 'secret detail of a crash',
  });
});

test('a turn stops at max_steps, and the next one has a history that the provider accepts', async () => {
  const agent = await world.root.createAgent({ max_steps: 2 });
  world.provider.answer(() => ({ calls: [{ name: 'echo' }] }));
  const stopped = await world.root.run(agent, 'loop');
  expect(stopped).toMatchObject({
    status: 'max_steps',
    steps_used: 2,
    response: expect.stringMatching(/^Sorry/),
  });
  world.provider.answer(() => 'Fine');
  expect((await world.root.run(agent, 'again', { session_id: stopped.session_id })).response).toBe('Fine');
  expect(resultsOf(lastRequest()).at(-1)).toEqual({ error: 'This call was not run.' });
});

test('the model gets the last 20 messages', async () => {
  const agent = await world.root.createAgent();
  world.provider.answer((body) => `re ${lastUserText(body)}`);
  for (let number = 1; number <= 13; number++)
    await world.root.run(agent, `m${number}`, { external_ref: 'ana' });
  const texts = dialogue(lastRequest()).map(({ content }) => content);
  expect([texts.length, texts[0], texts.at(-2), texts.at(-1)]).toEqual([21, 'm3', 're m12', 'm13']);
});

test("a provider gets its own reasoning back with an earlier turn's answer", async () => {
  const agent = await world.root.createAgent();
  world.provider.answer(() => ({ text: 'Hello', reasoning: 'A greeting.' }));
  for (const message of ['hi', 'again']) await world.root.run(agent, message, { external_ref: 'ana' });
  // This provider refuses it, so it is asked once more without.
  const [first, second] = world.provider.requests.slice(-2).map(({ body }) => body.messages[2]);
  expect(first).toEqual({ role: 'assistant', content: 'Hello', reasoning_content: 'A greeting.' });
  expect(second).toEqual({ role: 'assistant', content: 'Hello' });
});

test("in a group, one author's tool results are not replayed for another", async () => {
  const { bot } = await world.botWith();
  world.provider.answer(calling([{ name: 'echo', arguments: { of: 'private row' } }]));
  const say = (id) =>
    bot.post(bot.text(-1, `@${bot.username} hi`, { from: { id, is_bot: false, first_name: 'A' } }));
  await say(7);
  await textsSent(bot, -1, 1);
  world.provider.answer(() => 'Hello');
  await say(8);
  await textsSent(bot, -1, 2);
  expect(JSON.stringify(lastRequest())).not.toContain('private row');
  await say(7);
  await textsSent(bot, -1, 3);
  expect(JSON.stringify(lastRequest())).toContain('private row');
});

test.for([
  ['an error', { status: 400, error: 'internal detail' }, 'ERROR'],
  ['reasoning before its answer', '<think>internal detail</think>Hello', 'SUCCESS'],
  ['nothing but reasoning', { text: '<think>internal detail', finish: 'length' }, 'ERROR'],
  ['a reasoning field', { text: 'Hello', reasoning: 'internal detail' }, 'SUCCESS'],
])('a customer sees nothing internal when the provider gives %s', async ([, answer, status]) => {
  const agent = await world.root.createAgent();
  world.provider.answer(() => answer);
  const result = await world.root.run(agent, 'hi');
  expect(result.response).toMatch(status === 'SUCCESS' ? /^Hello$/ : /^Sorry/);
  expect(JSON.stringify(result)).not.toContain('internal detail');
  expect((await world.root.runs(agent))[0].status).toBe(status);
});

test("a rule's tool runs before its response, which is held back if the tool fails", async () => {
  const rule = (pattern, more) => ({
    type: 'starts_with',
    pattern,
    response: 'Saved: {{save_note.saved}}',
    action: { type: 'tool', tool: 'save_note', arguments: { text: '{{reply}}', ...more } },
  });
  const agent = await world.root.createAgent({ rules: [rule('note'), rule('bad', { after: 'refuse' })] });
  expect(await world.root.run(agent, 'note {{reply}}')).toMatchObject({
    path: 'rule',
    response: 'Saved: note {{reply}}',
    total_tokens: 0,
  });
  expect(await world.root.run(agent, 'bad')).toMatchObject({
    path: 'rule',
    status: 'error',
    response: expect.stringMatching(/^Sorry/),
  });
});

test('an outside call that a kill cut short is repeated with the same idempotency key', async () => {
  const own = await ownWorld({ testTools: true });
  const keys = [];
  const service = createServer(async (request, response) => {
    if (keys.push(await readText(request)) === 1) await hang();
    response.end('ok');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => service.close().closeAllConnections());
  await once(service, 'listening');
  own.provider.answer((body) =>
    calling([{ name: offeredName(body, 'call'), arguments: { port: service.address().port } }])(body),
  );

  const { bot } = await own.botWith();
  await bot.post(bot.text(1, 'call'));
  await eventually(() => expect(keys).toHaveLength(1));
  await own.gateway.kill();
  await own.gateway.start();
  expect(await textsSent(bot, 1, 1)).toEqual(['Done']);
  expect(keys).toEqual([keys[0], keys[0]]);
  expect(own.provider.requests).toHaveLength(2);
});

test('with no provider the customer gets the fallback text, and the run says why', async () => {
  const own = await ownWorld({ model: false });
  const agent = await own.root.createAgent({ language: 'es' });
  expect(await own.root.run(agent, 'hi')).toMatchObject({
    path: 'fallback',
    response: expect.stringMatching(/^Perdón, no entendí/),
    total_tokens: 0,
  });
  expect(await own.root.runs(agent, 'reasonCode reason')).toEqual([
    { reasonCode: 'NO_PROVIDER', reason: expect.stringContaining('OPENAI_API_KEY') },
  ]);
});
