import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createHttpsServer, get } from 'node:https';
import { BlockList } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadBaileys } from '../../../channels/whatsapp/library.js';
import { socketConfig } from '../../../channels/whatsapp/socket-config.js';
import { BlockedUrlError, guardedFetch } from '../../../src/platform/outbound.js';
import { ProxyHttpsAgent, proxyFor } from '../../../src/sdk/proxy.js';
import { connect } from '../../channels/whatsapp-cloud/setup.js';
import { integration, writeFiles } from '../../features/integrations/setup.js';
import { add } from '../../features/knowledge/calls.js';
import { eventually, ownWorld, textsSent } from '../../support/gateway.js';
import { freePort, hasPrograms, scratchFolder } from '../../support/storage.js';
import { certificate, expectRefusal, PASSWORD, startTinyproxy } from './servers.js';

/** Every server here listens on 127.0.0.1, so at this address it is reached through the proxy or not at all. */
const FAR = '127.0.0.2';
const far = (url) => url.replace('127.0.0.1', FAR);

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return server.address().port;
}

const page = ({ headers }, response) =>
  response.writeHead(200, { 'content-type': 'text/plain' }).end(`at ${headers.host}`);

describe.skipIf(!hasPrograms('tinyproxy', 'openssl'))('behind an HTTP proxy', () => {
  let proxy;
  beforeAll(async () => {
    proxy = await startTinyproxy();
  });
  afterAll(() => proxy?.stop());
  afterEach(() => {
    proxy.asked.length = 0;
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
  });

  function useProxy(url = proxy.url, noProxy = '') {
    for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, url);
    vi.stubEnv('no_proxy', noProxy).stubEnv('NO_PROXY', '');
  }

  /** A guard whose every name has this address, and which takes `FAR` for a public one. */
  function guard(address) {
    const { check } = BlockList.prototype;
    vi.spyOn(BlockList.prototype, 'check').mockImplementation(function (asked, family) {
      return asked !== FAR && check.call(this, asked, family);
    });
    const outbound = guardedFetch({ allowPrivate: false, resolve: async () => [{ address, family: 4 }] });
    onTestFinished(outbound.close);
    return outbound;
  }

  test("the model, Telegram, the Cloud API, a document's URL and a handler's fetch all go through it", async () => {
    const tls = certificate('DNS:clinic.test');
    const site = `https://clinic.test:${await listening(createHttpsServer(tls, page))}/`;
    const folder = scratchFolder();
    writeFiles(
      integration('reader', 'return { said: await (await fetch(text)).text() };'),
      join(folder, 'reader'),
    );
    const world = await ownWorld({
      start: false,
      cli: ['serve'],
      env: {
        HTTP_PROXY: proxy.url,
        HTTPS_PROXY: proxy.url,
        NODE_EXTRA_CA_CERTS: tls.certFile,
        TURNO_ALLOW_PRIVATE_URLS: 'true',
        TURNO_INTEGRATIONS_DIR: folder,
      },
    });
    const { env } = world.gateway;
    for (const name of ['OPENAI_BASE_URL', 'TURNO_TELEGRAM_API_ROOT', 'TURNO_WHATSAPP_API_ROOT'])
      env[name] = far(env[name]);
    await world.gateway.start();

    const { agent, bot } = await world.botWith();
    bot.deliver(bot.text(1, 'hello'));
    expect(await textsSent(bot, 1, 1)).toEqual(['echo: hello']);

    const number = world.meta.addNumber();
    await connect(world.root, agent, number);
    const ana = number.person();
    await number.post(number.text(ana, 'hola'));
    await eventually(() => expect(number.sent(ana)).toHaveLength(1));

    const said = `at ${new URL(site).host}`;
    expect(await add(world.root, { title: 'Site', url: site })).toMatchObject({ content: said });
    await world.root.graphql(`mutation {
      installIntegration(slug: "reader", config: {}) { status }
      activateIntegration(slug: "reader") { status }
    }`);
    const action = { type: 'tool', tool: 'integration:reader:run', arguments: { text: site } };
    const rules = [{ type: 'exact', pattern: 'read', response: '{{integration:reader:run.said}}', action }];
    expect((await world.root.run(await world.root.createAgent({ rules }), 'read')).response).toBe(said);

    const hosts = [world.provider.url, world.telegram.url, world.meta.url, site].map(
      (url) => new URL(far(url)).host,
    );
    expect(new Set(proxy.asked)).toEqual(new Set(hosts));
    expect(world.gateway.output).not.toContain(PASSWORD);
  });

  test("Baileys' socket goes through it", async () => {
    useProxy();
    const server = createHttpsServer(certificate(`IP:${FAR}`));
    const port = await listening(server);
    const baileys = await loadBaileys();
    const auth = { creds: baileys.initAuthCreds(), keys: { get: async () => ({}), set: async () => {} } };
    const socket = baileys.makeWASocket({
      ...socketConfig(baileys, auth),
      waWebSocketUrl: `wss://${FAR}:${port}/ws`,
    });
    const ended = await new Promise((resolve) =>
      socket.ev.on('connection.update', ({ lastDisconnect }) => lastDisconnect && resolve(lastDisconnect)),
    );
    expect(proxy.asked).toEqual([`${FAR}:${port}`]);
    // It reached the server, and checked its certificate.
    expect(ended.error.message).toMatch(/self.signed certificate/);
  });

  test("that socket's agent carries a request both ways, and goes directly to this machine", async () => {
    useProxy();
    const tls = certificate(`IP:${FAR},IP:127.0.0.1`);
    const port = await listening(createHttpsServer(tls, page));
    for (const host of [FAR, '127.0.0.1']) {
      const [response] = await once(
        get({ host, port, ca: tls.cert, agent: new ProxyHttpsAgent() }),
        'response',
      );
      expect(await text(response)).toBe(`at ${host}:${port}`);
    }
    expect(proxy.asked).toEqual([`${FAR}:${port}`]);
  });

  test('it is asked for the address that the guard checked, and not for the name', async () => {
    useProxy();
    const port = await listening(createServer(page));
    const response = await guard(FAR).fetch(`http://clinic.test:${port}/`);
    expect(await response.text()).toBe(`at clinic.test:${port}`);
    expect(proxy.asked).toEqual([`${FAR}:${port}`]);
  });

  test('it is never asked for a private address, by name, in the URL or after a redirect', async () => {
    useProxy();
    const port = await listening(createServer(page));
    const location = `http://127.0.0.3:${port}/`;
    const mover = await listening(createServer((_, response) => response.writeHead(302, { location }).end()));
    const outbound = guard('127.0.0.3');
    for (const url of [`http://clinic.test:${port}/`, location, `http://${FAR}:${mover}/`]) {
      await expect(outbound.fetch(url)).rejects.toBeInstanceOf(BlockedUrlError);
      await expect(outbound.leanFetch(url, { method: 'GET' })).rejects.toBeInstanceOf(BlockedUrlError);
    }
    expect(new Set(proxy.asked)).toEqual(new Set([`${FAR}:${mover}`]));
  });

  test('a host in NO_PROXY is reached directly, and still guarded', async () => {
    useProxy(proxy.url, 'other.test, .clinic.test');
    const url = `http://www.clinic.test:${await listening(createServer(page))}/`;
    const open = guardedFetch({
      allowPrivate: true,
      resolve: async () => [{ address: '127.0.0.1', family: 4 }],
    });
    onTestFinished(open.close);
    expect((await open.fetch(url)).status).toBe(200);
    await expect(guard('127.0.0.1').fetch(url)).rejects.toBeInstanceOf(BlockedUrlError);
    expect(proxy.asked).toEqual([]);
  });

  test('a proxy that refuses, or is not there, is named as the cause', async () => {
    const outbound = guard(FAR);
    const url = `http://clinic.test:${await freePort()}/`;
    useProxy(proxy.url.replace(PASSWORD, 'wrong'));
    await expect(outbound.leanFetch(url, {})).rejects.toThrow(/proxy refused.*correct the user and password/);
    useProxy(`127.0.0.1:${await freePort()}`);
    await expect(outbound.leanFetch(url, {})).rejects.toThrow(/proxy cannot be reached \(ECONNREFUSED\)/);
  });
});

test('a proxy of another kind stops the start', () =>
  expectRefusal(
    { HTTPS_PROXY: `socks5://turno:${PASSWORD}@127.0.0.1:1` },
    ['serve'],
    /HTTPS_PROXY must be an HTTP proxy/,
  ));

describe('NO_PROXY', () => {
  const isDirect = (NO_PROXY, hostname) =>
    proxyFor({ protocol: 'https:', hostname, port: 443 }, { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY }) ===
    null;

  test.for([
    ['', 'api.test', false],
    ['', 'localhost', true],
    ['*', 'api.test', true],
    ['API.test', 'eu.api.test', true],
    ['*.api.test', 'eu.api.test', true],
    ['api.test', 'notapi.test', false],
    ['api.test:443', 'api.test', true],
    ['api.test:8443', 'api.test', false],
    ['a.test 192.0.2.0/24', '192.0.2.9', true],
    ['192.0.2.0/29', '192.0.2.9', false],
    ['192.0.2.0/', '192.0.2.9', false],
    ['2001:db8::/32', '2001:db8::1', true],
    ['2001:db8::1', '2001:db8::1', true],
    ['[2001:db8::1]:443', '2001:db8::1', true],
  ])('of "%s" leaves %s direct: %s', ([list, hostname, direct]) => {
    expect(isDirect(list, hostname)).toBe(direct);
  });

  test('finds a host among any other entries', () => {
    const host = fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6());
    const entry = fc.oneof(
      fc.string(),
      fc.tuple(host, fc.constantFrom('/', ':'), fc.integer()).map((parts) => parts.join('')),
    );
    fc.assert(
      fc.property(fc.array(entry), host, (others, hostname) =>
        isDirect([...others, hostname].join(','), hostname),
      ),
      { seed: 1 },
    );
  });
});
