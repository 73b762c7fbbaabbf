import { expect, test } from 'vitest';
import { eventually, ownWorld, sharedWorld } from '../../support/gateway.js';
import { hasServers } from '../../support/storage.js';

const world = sharedWorld();
const HANDOFFS = 'subscription { handoffs { id } }';
const PERSON = { type: 'exact', pattern: 'persona', response: 'Ya', action: { type: 'handoff' } };

async function team(on) {
  const admin = await on.root.newTenant();
  const agent = await admin.createAgent({ rules: [PERSON] });
  await admin.run(agent, 'persona', { external_ref: 'ana' });
  const operator = await admin.newKey('OPERATOR');
  const { apiKeys } = await admin.graphql('{ apiKeys { nodes { id role } } }');
  const key = apiKeys.nodes.find(({ role }) => role === 'OPERATOR');
  const revoke = () => admin.graphql('mutation ($id: ID!) { revokeApiKey(key: $id) { id } }', key);
  return { admin, agent, operator, key, revoke };
}

async function open(client, query = HANDOFFS) {
  const stream = await client.subscribe(query);
  await eventually(() => expect(stream.results).toMatchObject([{ data: {} }]));
  return stream;
}

test("revoking a key ends its subscriptions, and no other key's", async () => {
  const { admin, agent, operator, revoke } = await team(world);
  const [handoffs, other] = [await open(operator), await open(admin)];
  const { id } = handoffs.results[0].data.handoffs;
  const conversation = await open(
    operator,
    `subscription { conversation(conversation: "${id}") { entries { id } } }`,
  );
  await revoke();
  await Promise.all([handoffs.ended, conversation.ended]);

  await admin.run(agent, 'persona', { external_ref: 'luis' });
  await eventually(() => expect(other.results).toHaveLength(2));
  other.close();
});

test('a stream ends when its key loses its role', async () => {
  const { operator, key } = await team(world);
  const { ended } = await open(operator);
  await world.gateway.sql(`update tenant_registry.api_keys set role = 'run' where id = $1`, [key.id]);
  await expect(ended).resolves.toBeUndefined();
});

test('a download is broken off', async () => {
  const { admin, operator, revoke } = await team(world);
  const { defineEntity: entity } = await admin.graphql(
    'mutation { defineEntity(input: { name: "notes", access: SHARED, fields: [{ key: "text", type: TEXT }] }) { id } }',
  );
  await admin.graphql(
    'mutation ($id: ID!) { createRecord(entity: $id, data: { text: "x" }) { id } }',
    entity,
  );
  // More than the sockets between the two can hold.
  await world.gateway.sql(
    `insert into records (entity_id, id, tenant_id, data, folded, created_at, updated_at)
     select entity_id, gen_random_uuid(), tenant_id, jsonb_build_object('text', repeat('x', 10000)), folded, now(), now()
     from records, generate_series(1, 3000) where entity_id = $1`,
    [entity.id],
  );
  const download = await fetch(`${world.gateway.url}/api/tenants/${admin.tenant}/entities/notes/export`, {
    headers: { authorization: `Bearer ${operator.token}` },
  });
  const { ended } = await open(operator);
  await revoke();
  await ended;
  await expect(download.text()).rejects.toThrow();
});

test.skipIf(!hasServers)('it ends in another process too, while Redis is down', async () => {
  const servers = await ownWorld({ storage: 'servers' });
  const { operator, revoke } = await team(servers);
  const { ended } = await open(operator.on(await servers.process().start()));
  await servers.redis.kill();
  await revoke();
  await expect(ended).resolves.toBeUndefined();
});
