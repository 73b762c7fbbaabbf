import { cases } from '../table.js';

const CREATE = 'mutation { createPromptTemplate(input: { name: "Tone", prompt: "Be kind." }) { id } }';

export default cases({
  fixtures: async (admin) => (await admin.graphql(CREATE)).createPromptTemplate,
  rows: {
    'Query.promptTemplate': {
      role: 'admin',
      call: ({ id }) => `{ promptTemplate(template: "${id}") { prompt } }`,
    },
    'Query.promptTemplates': {
      role: 'admin',
      namesNothing: true,
      call: () => '{ promptTemplates { nodes { id } } }',
    },
    'Query.renderPromptTemplate': { role: 'admin', call: () => '{ renderPromptTemplate(template: "tone") }' },
    'Mutation.createPromptTemplate': { role: 'admin', namesNothing: true, call: () => CREATE },
    'Mutation.updatePromptTemplate': {
      role: 'admin',
      call: ({ id }) =>
        `mutation { updatePromptTemplate(template: "${id}", input: { prompt: "Be brief." }) { name } }`,
    },
    'Mutation.deletePromptTemplate': {
      role: 'admin',
      call: ({ id }) => `mutation { deletePromptTemplate(template: "${id}") }`,
    },
  },
});
