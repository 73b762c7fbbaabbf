import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { ADD, add, replace, titlesFor } from './calls.js';
import { pdfOf, typeset } from './pdf.js';

const dns = { 'clinic.test': '127.0.0.1' };
const TEXT = { 'content-type': 'text/plain' };
const asked = [];
let offer = 'limpieza';

const PAGES = {
  '/ofertas/': (response) =>
    response
      .writeHead(200, { 'content-type': 'text/html; charset=iso-8859-1' })
      .end(`<title>Promoción</title><p>${offer}`, 'latin1'),
  '/moved': (response) => response.writeHead(302, { location: '/ofertas/' }).end(),
  '/guide.pdf?token=secret': (response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdfOf([typeset([['Ortodoncia']])])),
  '/photo': (response) => response.writeHead(200, { 'content-type': 'image/png' }).end('x'),
  '/huge': (response) =>
    response
      .writeHead(200, { ...TEXT, 'content-encoding': 'gzip' })
      .end(gzipSync(Buffer.alloc(21 * 2 ** 20, 'a'))),
  '/cut': (response) => response.writeHead(200, TEXT).write('half', () => response.destroy()),
  '/endless': (response) => response.writeHead(200, TEXT).write('half'),
};
const site = createServer(({ url }, response) => {
  asked.push(url);
  (PAGES[url] ?? (() => response.writeHead(404).end()))(response);
});
const at = (path, host = 'clinic.test') => `http://${host}:${site.address().port}${path}`;

beforeAll(() => once(site.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => {
  site.close();
  site.closeAllConnections();
});

describe('by default', () => {
  const world = sharedWorld({ dns });

  test.for(['clinic.test', '127.0.0.1'])('a private address is not reached as %s', async (host) => {
    const error = await world.root.graphqlError(ADD, { input: { url: at('/private', host) } });
    expect(error).toMatchObject({
      code: 'invalid_input',
      issues: [{ path: 'url', message: expect.stringContaining('not public') }],
    });
    expect(asked).not.toContain('/private');
  });
});

describe('where private addresses are allowed', () => {
  const world = sharedWorld({ dns, env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });

  test('a page is fetched through its redirect, and again when it is replaced', async () => {
    const admin = await world.root.newTenant();
    const document = await add(admin, { url: at('/moved') });
    expect(document).toMatchObject({
      title: 'Promoción',
      format: 'HTML',
      url: at('/moved'),
      content: 'limpieza',
    });
    offer = 'blanqueamiento';
    await replace(admin, document, { url: at('/ofertas/') });
    expect(await titlesFor(admin, 'blanqueamiento')).toEqual(['Promoción']);
  });

  test("a PDF with no title is named after its address, without the address's secret", async () => {
    const admin = await world.root.newTenant();
    await add(admin, { url: at('/guide.pdf?token=secret') });
    expect(await titlesFor(admin, 'ortodoncia')).toEqual([at('/guide.pdf').replace('http://', '')]);
  });

  test.for([
    [() => at('/missing'), 'answered 404'],
    [() => at('/photo'), 'image/png'],
    [() => at('/huge'), 'over 20 MiB'],
    [() => at('/cut'), 'could not be fetched'],
    [() => at('/endless'), 'in 15 s'],
    [() => at('/', 'unknown.test'), 'could not be fetched'],
    [() => at('/', 'user:password@clinic.test'), 'user name or password'],
    [() => at('/').replace('http', 'ftp'), 'https://'],
  ])('a fetch that fails says why, and saves nothing (%#)', async ([url, cause]) => {
    const admin = await world.root.newTenant();
    expect((await admin.graphqlError(ADD, { input: { title: 'T', url: url() } })).message).toContain(cause);
    expect((await admin.graphql('{ documents { totalCount } }')).documents.totalCount).toBe(0);
  });
});
