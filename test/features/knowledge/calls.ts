const FIELDS = 'id title format language url content passageCount warning';

export const ADD = `mutation ($input: DocumentInput!) { addDocument(input: $input) { ${FIELDS} } }`;
export const REPLACE = `mutation ($id: ID!, $input: DocumentInput!) { replaceDocument(document: $id, input: $input) { ${FIELDS} } }`;
export const SEARCH =
  'query ($query: String!, $limit: Int) { searchKnowledge(query: $query, limit: $limit) { content heading score document { title } } }';

export const add = async (client, input) => (await client.graphql(ADD, { input })).addDocument;

export const replace = async (client, { id }, input) =>
  (await client.graphql(REPLACE, { id, input })).replaceDocument;

export const remove = (client, { id }) =>
  client.graphql('mutation ($id: ID!) { deleteDocument(document: $id) }', { id });

export const search = async (client, query, limit?) =>
  (await client.graphql(SEARCH, { query, limit })).searchKnowledge;

export const titlesFor = async (client, query) =>
  (await search(client, query)).map(({ document }) => document.title);

export const status = async (client) =>
  (await client.graphql('{ knowledgeStatus { passages embeddedPassages embeddingModel embeddingError } }'))
    .knowledgeStatus;

export const upload = (client, body, type, query = {}, path = '') =>
  client.request(
    'POST',
    `/api/tenants/${client.tenant}/documents${path}?${new URLSearchParams(query)}`,
    body,
    {
      'content-type': type,
    },
  );
