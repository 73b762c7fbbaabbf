import { startTurno } from '../turno.mjs';

const ADD = 'mutation ($input: DocumentInput!) { addDocument(input: $input) { id } }';
const SEARCH =
  'query ($query: String!) { searchKnowledge(query: $query) { content score document { id title } } }';

/** Starts Turno, on the embedded database if there is no `databaseUrl`. */
export async function startGateway(scope, databaseUrl) {
  const { graphql } = await startTurno(scope, {
    TURNO_ALLOW_PRIVATE_URLS: 'true',
    DATABASE_URL: databaseUrl,
  });
  return {
    graphql,
    add: async (input) => (await graphql(ADD, { input })).addDocument,
    search: async (query) => (await graphql(SEARCH, { query })).searchKnowledge,
  };
}
