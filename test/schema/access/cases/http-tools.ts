import { cases } from '../table.js';

const create = (slug, url) =>
  `mutation { createHttpTool(input: { slug: "${slug}", description: "Orders", url: "${url}", headers: { Authorization: "Bearer made-up-1" } }) { id } }`;

export default cases({
  async fixtures(admin, world) {
    // The gateway answers it with a 404, which is all that a trial needs.
    const url = `${world.gateway.url}/no-orders`;
    return { url, httpTool: (await admin.graphql(create('orders', url))).createHttpTool.id };
  },
  rows: {
    'Query.httpTools': { role: 'admin', namesNothing: true, call: () => '{ httpTools { id } }' },
    'Query.httpTool': {
      role: 'admin',
      call: ({ httpTool }) => `{ httpTool(tool: "${httpTool}") { id usedBy { agents } } }`,
    },
    'Query.httpToolLogs': {
      role: 'admin',
      call: ({ httpTool }) => `{ httpToolLogs(tool: "${httpTool}") { nodes { id } } }`,
    },
    'Mutation.createHttpTool': { role: 'admin', namesNothing: true, call: ({ url }) => create('stock', url) },
    'Mutation.updateHttpTool': {
      role: 'admin',
      call: ({ httpTool }) =>
        `mutation { updateHttpTool(tool: "${httpTool}", input: { enabled: false }) { id } }`,
    },
    'Mutation.testHttpTool': {
      role: 'admin',
      call: ({ httpTool }) => `mutation { testHttpTool(tool: "${httpTool}") { ok } }`,
    },
    'Mutation.deleteHttpTool': {
      role: 'admin',
      call: ({ httpTool }) => `mutation { deleteHttpTool(tool: "${httpTool}") { id } }`,
    },
  },
});
