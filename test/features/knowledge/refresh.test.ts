import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { ADD, add, remove, replace, titlesFor } from './calls.js';

const FIELDS = 'title url format content refreshHours updatedAt refreshProblem { code params }';
const world = sharedWorld({ model: false, env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
const pages = new Map();
const site = createServer(async ({ url }, response) => {
  const page = await pages.get(url)();
  response.writeHead(page ? 200 : 503, { 'content-type': 'text/html; charset=utf-8' }).end(page);
});
beforeAll(() => once(site.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => site.close());

async function fromSite(input = {}) {
  const admin = await world.root.newTenant();
  const path = `/${admin.tenant}`;
  const serve = (page) => pages.set(path, page instanceof Function ? page : () => page);
  serve('<p>La limpieza completa cuesta 40 €');
  const url = `http://127.0.0.1:${site.address().port}${path}`;
  const document = await add(admin, { title: 'Precios', url, ...input });
  const call = async (kind, name, more = '') =>
    (await admin.graphql(`${kind} { ${name}(document: "${document.id}" ${more}) { ${FIELDS} } }`))[name];
  return {
    ...{ admin, document, url, serve },
    get: () => call('query', 'document'),
    refresh: () => call('mutation', 'refreshDocument'),
    update: (changes) => call('mutation', 'updateDocument', `input: { ${changes} }`),
    /** In how many hours its job is due. */
    due: async () =>
      (
        await world.gateway.sql(
          'select round(extract(epoch from run_at - now()) / 3600)::int as hours from jobs where key = $1',
          [document.id],
        )
      )[0]?.hours,
    makeDue: () => world.gateway.sql('update jobs set run_at = now() where key = $1', [document.id]),
  };
}

test('a new title keeps the address, by either call, and new text of its own drops it', async () => {
  const { admin, document, url, update, due } = await fromSite({ refreshHours: 24 });
  expect(await update('title: "Honorarios"')).toMatchObject({ url, format: 'HTML', refreshHours: 24 });
  expect(await titlesFor(admin, 'honorarios')).toEqual(['Honorarios']);
  const retitled = await replace(admin, document, {
    title: 'Tarifas',
    content: document.content,
    format: 'MARKDOWN',
  });
  expect([retitled, await due()]).toMatchObject([{ title: 'Tarifas', url, format: 'HTML' }, 24]);
  expect([(await replace(admin, document, { content: 'Otra cosa' })).url, await due()]).toEqual([
    null,
    undefined,
  ]);
});

test('a refresh takes the new text, and one that fails keeps the last and says why', async () => {
  const { admin, serve, refresh } = await fromSite();
  const { updatedAt } = await refresh();
  serve(undefined);
  expect(await refresh()).toMatchObject({
    updatedAt,
    content: 'La limpieza completa cuesta 40 €',
    refreshProblem: { code: 'download_refused', params: { status: 503 } },
  });
  expect(await titlesFor(admin, 'limpieza')).toEqual(['Precios']);
  serve('<p>Sellado');
  expect(await refresh()).toMatchObject({ title: 'Precios', content: 'Sellado', refreshProblem: null });
  expect(await titlesFor(admin, 'limpieza')).toEqual([]);
});

test('a schedule refreshes it, takes no page that has lost its text, and ends with the document', async () => {
  const { admin, document, serve, get, update, due, makeDue } = await fromSite();
  expect(await due()).toBeUndefined();
  await update('refreshHours: 168');
  expect(await due()).toBe(168);
  serve('<p>Error');
  await makeDue();
  await eventually(async () => expect(await due()).toBe(1));
  expect(await get()).toMatchObject({ content: document.content, refreshProblem: { code: 'page_shrank' } });
  serve('<p>La limpieza cuesta 45 €');
  await makeDue();
  await eventually(async () => expect(await due()).toBe(168));
  expect(await get()).toMatchObject({ content: 'La limpieza cuesta 45 €', refreshProblem: null });
  await remove(admin, document);
  expect(await due()).toBeUndefined();
});

test('what an admin saves during a refresh stays', async () => {
  const { admin, document, serve, refresh } = await fromSite();
  serve(() => replace(admin, document, { content: 'Escrito a mano' }).then(() => '<p>De la web'));
  expect(await refresh()).toMatchObject({ content: 'Escrito a mano', url: null });
});

test('a text has no schedule', async () => {
  const error = await world.root.graphqlError(ADD, {
    input: { title: 'T', content: 'Hola', refreshHours: 1 },
  });
  expect(error.issues).toMatchObject([{ code: 'refresh_needs_url' }]);
});
