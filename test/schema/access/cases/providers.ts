import { cases } from '../table.js';

export default cases({
  async fixtures(admin, { provider }) {
    const input = `{ name: "Own", baseUrl: "${provider.url}", apiKey: "${provider.apiKey}", chatModel: "own" }`;
    const create = `mutation { createProvider(input: ${input}) { id } }`;
    return { create, id: (await admin.graphql(create)).createProvider.id };
  },
  rows: {
    'Query.providers': { role: 'admin', namesNothing: true, call: () => '{ providers { id } }' },
    'Mutation.createProvider': { role: 'admin', namesNothing: true, call: ({ create }) => create },
    'Mutation.updateProvider': {
      role: 'admin',
      call: ({ id }) =>
        `mutation { updateProvider(provider: "${id}", input: { chatModel: "other" }) { name } }`,
    },
    'Mutation.orderProviders': {
      role: 'admin',
      call: ({ id }) => `mutation { orderProviders(providers: ["${id}"]) { name } }`,
    },
    'Mutation.testProvider': {
      role: 'admin',
      call: ({ id }) => `mutation { testProvider(provider: "${id}") { ok } }`,
    },
    'Mutation.testServer': { role: 'root', call: () => 'mutation { testServer { status } }' },
    'Mutation.deleteProvider': {
      role: 'admin',
      call: ({ id }) => `mutation { deleteProvider(provider: "${id}") }`,
    },
  },
});
