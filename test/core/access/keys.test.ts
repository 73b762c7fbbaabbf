import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { storedRows } from '../../support/audit.js';
import { Client, unique } from '../../support/client.js';
import { sharedWorld } from '../../support/gateway.js';

const world = sharedWorld();
const CREATE_TENANT =
  'mutation ($slug: String!) { createTenant(slug: $slug, name: "A clinic") { tenant { slug name } apiKey } }';
const KEYS = '{ apiKeys { nodes { id name role hint revokedAt } } }';
const REVOKE = 'mutation ($id: ID!) { revokeApiKey(key: $id) { revokedAt } }';
const UPDATE =
  'mutation ($input: TenantPatch!) { updateTenant(input: $input) { name monthlyTokenBudget retentionDays } }';

describe('a tenant', () => {
  test('is created with an admin key, and listed', async () => {
    const slug = unique('clinic');
    const { createTenant } = await world.root.graphql(CREATE_TENANT, { slug });
    const admin = new Client(world.gateway, createTenant.apiKey, slug);

    expect(await admin.graphql('{ tenant { slug name } }')).toEqual({ tenant: { slug, name: 'A clinic' } });
    const { tenants } = await world.root.graphql('{ tenants(first: 100) { nodes { slug } } }');
    expect([tenants.nodes[0], tenants.nodes.at(-1)]).toEqual([{ slug }, { slug: 'default' }]);
  });

  test('gets its slug once, also when two ask at the same time', async () => {
    const variables = { slug: unique('race') };
    const answers = await Promise.all(
      [1, 2, 3].map(() => world.root.request('POST', '/graphql', { query: CREATE_TENANT, variables })),
    );
    const codes = answers.map(({ body }) => body.errors?.[0].extensions.code ?? 'created');
    expect(codes.sort()).toEqual(['conflict', 'conflict', 'created']);
    expect(await world.root.graphqlError(CREATE_TENANT, { slug: 'Not a slug' })).toMatchObject({
      code: 'invalid_input',
      issues: [{ path: 'slug' }],
    });
  });

  test('is picked by the root token in the path or in X-Tenant, and is otherwise "default"', async () => {
    const admin = await world.root.newTenant();
    const agent = await new Client(world.gateway, world.root.token, admin.tenant).createAgent();
    const path = `/v1/agents/${agent.slug}`;

    expect((await world.root.actingOn(admin).request('GET', path)).status).toBe(200);
    expect((await world.root.request('GET', path)).status).toBe(404);
    expect(await world.root.actingOn({ tenant: 'nobody' }).graphqlError('{ tenant { id } }')).toMatchObject({
      code: 'not_found',
    });
  });

  test('changes its own settings, but not its monthly budget', async () => {
    const admin = await world.root.newTenant();
    await world.root.actingOn(admin).graphql(UPDATE, { input: { monthlyTokenBudget: 5_000_000_000 } });
    await admin.graphql(UPDATE, { input: { name: 'Renamed', retentionDays: 30 } });

    const refused = await admin.graphqlError(UPDATE, { input: { name: 'Lost', monthlyTokenBudget: null } });
    expect(refused.code).toBe('forbidden');
    expect((await admin.graphql(UPDATE, { input: { retentionDays: null } })).updateTenant).toEqual({
      name: 'Renamed',
      monthlyTokenBudget: 5_000_000_000,
      retentionDays: null,
    });
  });
});

describe('an API key', () => {
  test('is shown once, and stored as a hash', async () => {
    const admin = await world.root.newTenant();
    const { token } = await admin.newKey('OPERATOR');

    const { apiKeys } = await admin.graphql(KEYS);
    expect(apiKeys.nodes).toMatchObject([{ role: 'OPERATOR', hint: token.slice(-4) }, { role: 'ADMIN' }]);
    const stored = (await storedRows(world.gateway)).join('\n');
    expect(stored).toContain(createHash('sha256').update(token).digest('hex'));
    expect(stored + world.gateway.output).not.toContain(token.slice(6, -4));
  });

  test('stops when it is revoked, stays listed, and leaves the others working', async () => {
    const admin = await world.root.newTenant();
    const agent = await admin.createAgent();
    const runner = await admin.newKey('RUN');
    await runner.run(agent, 'Hello');

    const [{ id }] = (await admin.graphql(KEYS)).apiKeys.nodes;
    const { revokeApiKey } = await admin.graphql(REVOKE, { id });
    const refused = await runner.request('POST', runner.runPath(agent), { message: 'Hello' });
    expect(refused).toMatchObject({ status: 401, body: { error: { code: 'unauthorized' } } });
    expect(refused.headers.get('www-authenticate')).toBe('Bearer');

    expect(await admin.graphql(REVOKE, { id })).toEqual({ revokeApiKey });
    expect((await admin.graphql(KEYS)).apiKeys.nodes.map(({ revokedAt }) => revokedAt)).toEqual([
      expect.stringMatching(/^\d{4}-/),
      null,
    ]);
  });

  test('with the run role cannot ask for a staff turn', async () => {
    const admin = await world.root.newTenant();
    const path = admin.runPath(await admin.createAgent());
    const statusFor = async (role) =>
      (await (await admin.newKey(role)).request('POST', path, { message: 'Hi', staff: true })).status;
    expect([await statusFor('RUN'), await statusFor('OPERATOR')]).toEqual([403, 200]);
  });
});
