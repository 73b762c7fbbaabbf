import { unique } from '../../../support/client.js';
import { cases } from '../table.js';

export default cases({
  async fixtures(admin) {
    await admin.run(await admin.createAgent(), 'Uses some tokens');
    const { createApiKey } = await admin.graphql(
      'mutation { createApiKey(name: "Spare", role: RUN) { key { id } } }',
    );
    return createApiKey;
  },
  rows: {
    'Query.tenant': { role: 'operator', namesNothing: true, call: () => '{ tenant { id } }' },
    'Tenant.tokensThisMonth': {
      role: 'admin',
      namesNothing: true,
      call: () => '{ tenant { tokensThisMonth } }',
    },
    'Query.tenants': { role: 'root', call: () => '{ tenants { nodes { id } } }' },
    'Mutation.createTenant': {
      role: 'root',
      call: () => `mutation { createTenant(slug: "${unique('new')}", name: "New") { apiKey } }`,
    },
    'Mutation.updateTenant': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { updateTenant(input: { name: "Renamed" }) { id } }',
    },
    'Query.apiKeys': { role: 'admin', namesNothing: true, call: () => '{ apiKeys { nodes { id } } }' },
    'Mutation.createApiKey': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { createApiKey(name: "New", role: ADMIN) { apiKey } }',
    },
    'Mutation.revokeApiKey': {
      role: 'admin',
      call: ({ key }) => `mutation { revokeApiKey(key: "${key.id}") { id } }`,
    },
    'GET /metrics': { role: 'root', call: () => ({}) },
  },
  open: {
    operator: { Tenant: 'id slug name monthlyTokenBudget contactDailyTokenBudget retentionDays createdAt' },
  },
});
