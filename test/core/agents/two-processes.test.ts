import { beforeAll, describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { hasServers } from '../../support/storage.js';

const saying = (response) => ({ rules: [{ type: 'exact', pattern: 'hola', response }] });

describe.skipIf(!hasServers)('what is done on one process holds on another at once', () => {
  const world = sharedWorld({ storage: 'servers', env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
  let second;
  beforeAll(async () => {
    second = await world.process().start();
  });

  test('a publish, a rollback and a pause', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent(saying('v1'));
    const answer = async () => (await admin.on(second).run(agent, 'hola', { external_ref: 'ana' })).response;

    for (let version = 2; version <= 6; version++) {
      await admin.rest('PATCH', `/v1/agents/${agent.id}`, saying(`v${version}`));
      expect(await answer()).toBe(`v${version - 1}`);
      await admin.rest('POST', `/v1/agents/${agent.id}/publish`);
      expect(await answer()).toBe(`v${version}`);
    }
    await admin.rest('POST', `/api/agents-config/${agent.id}/rollback/3`);
    expect(await answer()).toBe('v3');
    await admin.rest('PATCH', `/v1/agents/${agent.id}`, { status: 'paused' });
    await expect(answer()).rejects.toThrow('agent_inactive');
  });

  test('a change that wins a race with expected_version', async () => {
    const admin = await world.root.newTenant();
    const path = `/v1/agents/${(await admin.createAgent()).id}`;
    for (let version = 1; version <= 5; version++) {
      const answers = await Promise.all(
        [admin, admin.on(second)].map((client, index) =>
          client.request('PATCH', path, { system_prompt: `${version}.${index}`, expected_version: version }),
        ),
      );
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    }
  });

  test('a new provider', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent();
    const { url, apiKey, requests } = world.provider;
    await admin.on(second).run(agent, 'Hello');
    await admin.graphql(
      `mutation { createProvider(input: { name: "Own", baseUrl: "${url}", apiKey: "${apiKey}", chatModel: "own" }) { id } }`,
    );
    await admin.on(second).run(agent, 'Hello');
    expect(requests.slice(-2).map(({ body }) => body.model)).toEqual(['test-model', 'own']);
  });

  test('a revoked key', async () => {
    const admin = await world.root.newTenant();
    const { apiKeys } = await admin.on(second).graphql('{ apiKeys { nodes { id } } }');
    await admin.graphql(`mutation { revokeApiKey(key: "${apiKeys.nodes[0].id}") { id } }`);
    expect((await admin.on(second).graphqlError('{ tenant { id } }')).code).toBe('unauthorized');
  });
});
