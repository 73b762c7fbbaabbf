// A tenant that asks for as much as it can get: searches of a large catalogue, imports, and model calls.
import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';

/** Every request of this tenant to the model ends in this text. */
export const FLOOD_TEXT = 'flood';
const MOST_ROWS_A_FILE = 50_000;
const AFTER_A_REFUSAL_MS = 100;

const rows = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** Makes the tenant, and gives what floods the gateway at a URL until a signal fires. That counts what was answered. */
export async function prepareFlood(url, rootToken, { products, searchers, askers, importedRows }) {
  const post = async (to, path, body) => {
    const response = await request(to + path, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${rootToken}`,
        'content-type': typeof body === 'string' ? 'text/csv' : 'application/json',
        ...(!body.query?.includes('createTenant') && { 'x-tenant': 'flood' }),
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const answer = await response.body.json();
    if (response.statusCode >= 300 || answer.errors || ['error', 'timeout'].includes(answer.status))
      throw new Error(`The flood's ${path} failed: ${JSON.stringify(answer)}`);
  };
  const TENANT = '/api/tenants/flood';

  await post(url, '/graphql', {
    query: 'mutation { createTenant(slug: "flood", name: "Flood") { apiKey } }',
  });
  await post(url, '/graphql', {
    query: `mutation {
      products: defineEntity(input: { name: "products", access: SHARED,
        fields: [{ key: "name", type: TEXT }, { key: "price", type: NUMBER }] }) { id }
      tickets: defineEntity(input: { name: "tickets", access: SHARED,
        fields: [{ key: "text", type: TEXT }, { key: "summary", type: TEXT }] }) { id }
      createPromptTemplate(input: { name: "sum", prompt: "{{text}}" }) { id }
      createBusinessRule(input: { entity: "tickets", name: "Sum up", events: [CREATE],
        actions: [{ type: AI_CALL, promptTemplate: "sum", field: "summary" }] }) { id } }`,
  });
  for (let from = 0; from < products; from += MOST_ROWS_A_FILE) {
    const lines = rows(
      Math.min(MOST_ROWS_A_FILE, products - from),
      (index) => `Zapatilla modelo ${from + index},${index % 500}`,
    );
    await post(url, `${TENANT}/entities/products/import`, `name,price\n${lines}`);
  }
  const search = { filters: [{ field: 'name', op: 'contains', value: '{{reply}}' }], sort: 'name', limit: 5 };
  await post(url, `${TENANT}/agents-config`, {
    name: 'shop',
    tools_scope: { products: ['query'] },
    rules: [
      {
        type: 'starts_with',
        pattern: 'modelo',
        action: { type: 'tool', tool: 'query_products', arguments: search },
        response: '{{query_products.total}} found',
      },
    ],
  });

  const tickets = `text\n${rows(importedRows, () => FLOOD_TEXT)}`;
  return async (target, signal) => {
    const done = { searches: 0, modelTurns: 0, imports: 0, refused: 0 };
    const keepAsking = async (kind, path, body) => {
      while (!signal.aborted) {
        try {
          await post(target, TENANT + path, body);
          done[kind]++;
        } catch {
          done.refused++;
          await sleep(AFTER_A_REFUSAL_MS);
        }
      }
    };
    const crowd = (size, kind, message) =>
      Array.from({ length: size }, (_, index) =>
        keepAsking(kind, '/agents/shop/run', { message: message(index) }),
      );
    await Promise.all([
      ...crowd(searchers, 'searches', (index) => `modelo ${index + 100}`),
      ...crowd(askers, 'modelTurns', () => FLOOD_TEXT),
      keepAsking('imports', '/entities/tickets/import', tickets),
    ]);
    return done;
  };
}
