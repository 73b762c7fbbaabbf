import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';

// The calls that outside programs are written against, with the shapes that they expect.
const world = sharedWorld({ testTools: true });
const SUPPORT_BOT = {
  name: 'Support Bot',
  system_prompt: 'You are a helpful support agent for a dental clinic.',
};
const RULES = [
  { type: 'exact', pattern: 'hola', response: 'Exact' },
  { type: 'contains', pattern: ['precio', 'producto'], response: 'Contains' },
  { type: 'starts_with', pattern: 'ayuda', response: 'Starts' },
  { type: 'regex', pattern: '^(hola|buenos días)', response: 'Regex' },
];
const ID = expect.stringMatching(/^[0-9a-f-]{36}$/);

async function supportBot(fields = {}) {
  const admin = await world.root.newTenant();
  return { admin, agent: await admin.createAgent({ ...SUPPORT_BOT, ...fields }) };
}

test('an agent is created with its defaults', async () => {
  const admin = await world.root.newTenant();
  expect(
    await admin.request('POST', `/api/tenants/${admin.tenant}/agents-config`, SUPPORT_BOT),
  ).toMatchObject({
    status: 201,
    body: {
      id: ID,
      slug: 'support-bot',
      status: 'active',
      current_version: 1,
      published_version: 1,
      config: {
        system_prompt: SUPPORT_BOT.system_prompt,
        fallback_mode: 'llm',
        fallback_messages: {},
        tools_scope: {},
        max_steps: 10,
        memory_enabled: false,
        knowledge_enabled: false,
        schedules_enabled: false,
      },
    },
  });
});

test('a run answers with its path, steps and tokens, and is listed with them', async () => {
  const { admin, agent } = await supportBot();
  const response = 'Your next appointment is on March 20 at 10:00 AM with Dr. López.';
  const usage = { input: 100, output: 30 };
  world.provider.answer(({ messages }) =>
    messages.filter(({ role }) => role === 'tool').length < 3
      ? { calls: [{ name: 'echo' }], usage }
      : { text: response, usage },
  );

  const answer = await admin.run(agent, 'When is my next appointment?');
  const tokens = { input: 400, output: 120 };
  expect(answer).toEqual({
    response,
    replies: [{ text: response, buttons: [] }],
    session_id: ID,
    run_id: ID,
    path: 'llm',
    status: 'success',
    steps_used: 3,
    tokens,
    total_tokens: 520,
  });
  const fields =
    'id agentId sessionId path stepsUsed tokens { input output } status inputMessage outputMessage createdAt';
  expect(await admin.runs({ id: 'support-bot' }, fields)).toEqual([
    {
      id: answer.run_id,
      agentId: agent.id,
      sessionId: answer.session_id,
      path: 'LLM',
      stepsUsed: 3,
      tokens,
      status: 'SUCCESS',
      inputMessage: 'When is my next appointment?',
      outputMessage: response,
      createdAt: expect.stringMatching(/^\d{4}-.*Z$/),
    },
  ]);
});

test('a rule costs nothing, and the fallback answers the rest', async () => {
  const { admin, agent } = await supportBot({
    rules: RULES,
    fallback_mode: 'message',
    fallback_messages: { en: 'Pardon?' },
  });
  for (const [message, path, response] of [
    ['HOLA', 'rule', 'Exact'],
    ['El producto, ¿qué precio tiene?', 'rule', 'Contains'],
    ['Ayuda por favor', 'rule', 'Starts'],
    ['Buenos días', 'rule', 'Regex'],
    ['precio', 'fallback', 'Pardon?'],
  ]) {
    expect(await admin.run(agent, message)).toMatchObject({ path, response, steps_used: 0, total_tokens: 0 });
  }
});

test('a dry run says which rules matched, which did not, and why', async () => {
  const { admin } = await supportBot({ rules: RULES });
  const { testAgent } = await admin.graphql(
    '{ testAgent(agent: "support-bot", message: "hola") { path response rules { matched reason } } }',
  );
  expect(testAgent).toEqual({
    path: 'RULE',
    response: 'Exact',
    rules: [true, false, false, true].map((matched) => ({ matched, reason: expect.stringMatching(/\w/) })),
  });
  expect(testAgent.rules[1].reason).toContain('precio');
});

test('changes to the prompt and the rules are listed, and rolled back to version 3', async () => {
  const { admin, agent } = await supportBot();
  for (const change of [{ rules: RULES }, { system_prompt: 'Third' }, { rules: [] }]) {
    await admin.rest('PATCH', `/v1/agents/${agent.id}`, { ...change, publish: true });
  }
  const { versions } = await admin.rest('GET', `/api/agents-config/${agent.id}/versions`);
  expect(versions).toMatchObject([4, 3, 2, 1].map((version) => ({ version, published: version === 4 })));

  expect(await admin.rest('POST', `/api/agents-config/${agent.id}/rollback/3`)).toMatchObject({
    published_version: 5,
    config: { system_prompt: 'Third', rules: RULES },
  });
  const { rollbackAgent } = await admin.graphql(
    'mutation { rollbackAgent(agent: "support-bot", version: 1) { config { systemPrompt } versions { version published } } }',
  );
  expect(rollbackAgent.config.systemPrompt).toBe(SUPPORT_BOT.system_prompt);
  expect(rollbackAgent.versions.filter(({ published }) => published)).toEqual([
    { version: 6, published: true },
  ]);
});

test('a prompt template is created by name, and filled', async () => {
  const admin = await world.root.newTenant();
  await admin.graphql(
    'mutation { createPromptTemplate(input: { name: "classifier", prompt: "Classify the following message: {{descripcion}}" }) { id } }',
  );
  expect(
    await admin.graphql(
      '{ renderPromptTemplate(template: "classifier", values: { descripcion: "Me duele" }) }',
    ),
  ).toEqual({
    renderPromptTemplate: 'Classify the following message: Me duele',
  });
});
