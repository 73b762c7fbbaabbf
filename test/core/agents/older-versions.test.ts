import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';

const world = sharedWorld();

test('a stored version that lacks fields is read with their defaults, and is not rewritten', async () => {
  const { root, gateway, provider } = world;
  const agent = await root.createAgent({ system_prompt: 'Old.' });
  const path = `/v1/agents/${agent.id}`;
  const whole = await root.rest('GET', path);
  await gateway.sql(`update agent_versions set config = '{"system_prompt": "Old."}' where agent_id = $1`, [
    agent.id,
  ]);

  expect(await root.rest('GET', path)).toEqual(whole);
  provider.answer(() => 'Hello.');
  expect((await root.run(agent, 'hi')).response).toBe('Hello.');
  expect(await root.rest('PATCH', path, { max_steps: 10 })).toMatchObject({ current_version: 1 });
  expect(await root.rest('PATCH', path, { max_steps: 3 })).toMatchObject({ current_version: 2 });
  const { agent: read } = await root.graphql(
    'query ($id: ID!) { agent(agent: $id) { versions { config { maxSteps language } } } }',
    agent,
  );
  expect(read.versions.map(({ config }) => config)).toEqual([
    { maxSteps: 3, language: 'en' },
    { maxSteps: 10, language: 'en' },
  ]);
  expect(
    await gateway.sql('select config from agent_versions where agent_id = $1 and version = 1', [agent.id]),
  ).toEqual([{ config: { system_prompt: 'Old.' } }]);
});

test('a stored version with more examples than can be saved still answers, and can be changed', async () => {
  const { root, gateway } = world;
  const agent = await root.createAgent({});
  const examples = Array(200).fill('a'.repeat(1000));
  const intents = [
    { name: 'paying', examples: ['do you take cards'] },
    ...['a', 'b', 'c', 'd', 'e', 'f'].map((name) => ({ name, examples })),
  ];
  await gateway.sql('update agent_versions set config = $2 where agent_id = $1', [
    agent.id,
    JSON.stringify({ intents }),
  ]);

  const rules = [{ type: 'intent', pattern: 'paying', response: 'We do.' }];
  expect(await root.rest('PATCH', `/v1/agents/${agent.id}`, { rules, publish: true })).toMatchObject({
    config: { intents },
  });
  expect((await root.run(agent, 'do you take cards')).response).toBe('We do.');
});
