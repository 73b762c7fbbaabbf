import { cases } from '../table.js';

const PERIOD = 'from: "2020-01-01", to: "2100-01-01"';
const query = { from: '2020-01-01', to: '2100-01-01' };
const prices = (model: string) => `[{ provider: "own", model: "${model}", input: 1, output: 2 }]`;

export default cases({
  async fixtures(admin, { provider }) {
    await admin.graphql(
      `mutation { setModelPrices(currency: "MXN", prices: ${prices('large')}) { currency } }`,
    );
    await admin.graphql(
      `mutation { createProvider(input: { name: "Priced", baseUrl: "${provider.url}", chatModel: "small" }) { id } }`,
    );
    return admin.createAgent();
  },
  rows: {
    'Query.report': {
      role: 'admin',
      call: ({ id }) => `{ report(${PERIOD}, agent: "${id}") { conversations } }`,
    },
    'Query.agencyReport': {
      role: 'admin',
      namesNothing: true,
      call: () => `{ agencyReport(${PERIOD}) { tenants { tenantSlug } } }`,
    },
    'Query.modelPrices': { role: 'admin', namesNothing: true, call: () => '{ modelPrices { currency } }' },
    'Mutation.setModelPrices': {
      role: 'admin',
      namesNothing: true,
      call: () =>
        `mutation { setModelPrices(currency: "USD", prices: ${prices('tiny')}) { prices { model } } }`,
    },
    'GET /api/tenants/{slug}/reports/export': { role: 'admin', namesNothing: true, call: () => ({ query }) },
    'GET /api/tenants/{slug}/reports/agency/export': {
      role: 'admin',
      namesNothing: true,
      call: () => ({ query }),
    },
  },
});
