import { cases } from '../table.js';

const FILE = { body: 'Closed on Sundays.', headers: { 'content-type': 'text/plain' } };

export default cases({
  async fixtures(admin) {
    const add = 'mutation { addDocument(input: { title: "Hours", content: "Open on Mondays." }) { id } }';
    return (await admin.graphql(add)).addDocument;
  },
  rows: {
    'Query.document': { role: 'operator', call: ({ id }) => `{ document(document: "${id}") { content } }` },
    'Query.documents': {
      role: 'operator',
      namesNothing: true,
      call: () => '{ documents { totalCount nodes { id } } }',
    },
    'Query.searchKnowledge': {
      role: 'operator',
      namesNothing: true,
      call: () => '{ searchKnowledge(query: "Monday") { content document { id } } }',
    },
    'Query.knowledgeStatus': {
      role: 'admin',
      namesNothing: true,
      call: () => '{ knowledgeStatus { passages } }',
    },
    'Mutation.addDocument': {
      role: 'admin',
      namesNothing: true,
      call: () => 'mutation { addDocument(input: { title: "New", content: "New" }) { id } }',
    },
    'Mutation.replaceDocument': {
      role: 'admin',
      call: ({ id }) => `mutation { replaceDocument(document: "${id}", input: { content: "New" }) { id } }`,
    },
    'Mutation.deleteDocument': {
      role: 'admin',
      call: ({ id }) => `mutation { deleteDocument(document: "${id}") }`,
    },
    'POST /api/tenants/{slug}/documents': {
      role: 'admin',
      namesNothing: true,
      call: () => ({ ...FILE, query: { title: 'New' } }),
    },
    'POST /api/tenants/{slug}/documents/{document}': {
      role: 'admin',
      call: ({ id }) => ({ ...FILE, params: { document: id } }),
    },
  },
  open: {
    operator: {
      Document: 'id title format language url content passageCount warning createdAt updatedAt',
      Passage: 'content heading score document',
    },
  },
});
