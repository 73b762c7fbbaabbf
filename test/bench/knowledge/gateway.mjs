import { randomBytes } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { freePort, startChild } from '../child.mjs';

const MAIN = fileURLToPath(new URL('../../../dist/src/main.js', import.meta.url));
const ADD = 'mutation ($input: DocumentInput!) { addDocument(input: $input) { id } }';
const SEARCH =
  'query ($query: String!) { searchKnowledge(query: $query) { content score document { id title } } }';

/** Starts the built Turno, on the embedded database if there is no `databaseUrl`. */
export async function startGateway(scope, { folder, databaseUrl }) {
  const url = `http://127.0.0.1:${await freePort()}`;
  const token = randomBytes(32).toString('hex');
  const own = mkdtempSync(join(folder, 'turno-'));
  startChild(scope, {
    name: 'turno',
    command: process.execPath,
    args: [MAIN, 'serve'],
    folder: own,
    env: {
      PORT: new URL(url).port,
      TURNO_ADMIN_TOKEN: token,
      TURNO_SECRET_KEY: randomBytes(32).toString('hex'),
      TURNO_ALLOW_PRIVATE_URLS: 'true',
      ...(databaseUrl ? { DATABASE_URL: databaseUrl } : {}),
    },
  });
  await scope.waitFor('turno to be ready', () =>
    fetch(`${url}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    ),
  );

  async function graphql(query, variables) {
    const response = await fetch(`${url}/graphql`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ query, variables }),
      signal: scope.signal,
    });
    const { data, errors } = await response.json();
    if (errors) throw new Error(`turno refused: ${errors[0].message}`);
    return data;
  }

  return {
    graphql,
    add: async (input) => (await graphql(ADD, { input })).addDocument,
    search: async (query) => (await graphql(SEARCH, { query })).searchKnowledge,
  };
}
