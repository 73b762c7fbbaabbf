import { cases } from '../table.js';

const FILE = { body: 'Closed on Sundays.', headers: { 'content-type': 'text/plain' } };

export default cases({
  async fixtures(admin, world) {
    const add = 'mutation { addDocument(input: { title: "Hours", content: "Open on Mondays." }) { id } }';
    const document = (await admin.graphql(add)).addDocument;
    // A refresh that fails is noted on the document, and is no error.
    await world.gateway.sql('update documents set url = $1 where id = $2', [
      `${world.gateway.url}/gone`,
      document.id,
    ]);
    return document;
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
    'Mutation.updateDocument': {
      role: 'admin',
      call: ({ id }) => `mutation { updateDocument(document: "${id}", input: { title: "Times" }) { id } }`,
    },
    'Mutation.refreshDocument': {
      role: 'admin',
      call: ({ id }) => `mutation { refreshDocument(document: "${id}") { id } }`,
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
      Document:
        'id title format language url content passageCount warning warnings sheet refreshHours fetchedAt refreshProblem createdAt updatedAt',
      Passage: 'content heading score document',
    },
  },
});
