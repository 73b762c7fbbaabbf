import { cases } from '../table.js';

const PERIOD = 'from: "2020-01-01", to: "2100-01-01"';

export default cases({
  rows: {
    'Query.report': { role: 'admin', namesNothing: true, call: () => `{ report(${PERIOD}) { conversations } }` },
    'Query.agencyReport': {
      role: 'admin',
      namesNothing: true,
      call: () => `{ agencyReport(${PERIOD}) { tenants { tenantSlug } } }`,
    },
    'Query.modelPrices': { role: 'admin', namesNothing: true, call: () => '{ modelPrices { currency } }' },
    'Mutation.setModelPrices': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { setModelPrices(currency: "USD", prices: []) { currency } }',
    },
  },
});
