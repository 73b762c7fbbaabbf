import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { addressKind, BlockedUrlError, guardedFetch } from '../../src/platform/outbound.js';

// Every URL and DNS answer that reaches `fetch` here leads to a server that the test started, so a broken
// guard connects to nothing else. Other addresses appear only where nothing can connect.

const LOOPBACK = [{ address: '127.0.0.1', family: 4 }];
const POST = { method: 'POST', body: '{}', headers: { authorization: 'Bearer key' } };

async function startServer(redirectTo = undefined) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ key: request.headers.authorization, body: await text(request) });
    if (redirectTo) response.writeHead(307, { location: redirectTo });
    response.end('reached');
  });
  const connected = vi.fn();
  server.on('connection', connected);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });

  const { port } = server.address();
  return { port, host: `127.0.0.1:${port}`, connected, requests };
}

function guard(options = {}) {
  const guarded = guardedFetch({ allowPrivate: false, resolve: async () => LOOPBACK, ...options });
  onTestFinished(() => guarded.close());
  return guarded;
}

async function expectBlocked(promise, cause) {
  const error = await promise.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(BlockedUrlError);
  expect(error.message).toContain(cause);
  expect(error.message).toContain('TURNO_ALLOW_PRIVATE_URLS');
  return error.message;
}

describe('the kind of an address', () => {
  const examples = {
    unspecified: '0.0.0.0 0.1.2.3 ::',
    loopback: '127.255.0.1 ::1 ::ffff:127.0.0.1 ::ffff:7f00:1 64:ff9b::7f00:1 2002:7f00:1::',
    private: '10.1.2.3 172.16.0.0 172.31.255.255 192.168.1.1 fd12::1 64:ff9b::10.0.0.1 2002:c0a8:101::1',
    'link-local': '169.254.0.1 fe80::1 ::ffff:169.254.0.1',
    'carrier-grade NAT': '100.64.0.0 100.127.255.255',
    multicast: '224.0.0.1 239.255.255.255 ff02::1',
    reserved:
      '255.255.255.255 198.19.0.1 192.0.2.1 2001:db8::1 2001::1 ::7f00:1 64:ff9b:1::1 100::1 nonsense',
    public:
      '11.0.0.0 172.15.255.255 172.32.0.0 100.128.0.0 2600::1 ::ffff:11.0.0.0 64:ff9b::b00:0 2002:b00::',
  };

  it.each(Object.entries(examples))('is %s for %s', (kind, addresses) => {
    for (const address of addresses.split(' ')) expect(addressKind(address), address).toBe(kind);
  });
});

describe('a guarded fetch', () => {
  it.each([
    'http://127.0.0.1',
    'https://127.0.0.1',
    'http://127.1',
    'http://2130706433',
    'http://0x7f.0.0.1',
    'http://0177.0.0.1',
    'http://127.0.0.1.',
    'http://１２７.0.0.1',
    'http://[::ffff:127.0.0.1]',
    'http://localhost',
    'https://localhost',
  ])('refuses %s, early and on use', async (origin) => {
    const server = await startServer();
    const url = `${origin}:${server.port}/`;

    await expectBlocked(guard().check(url), 'loopback');
    await expectBlocked(guard().fetch(url), 'loopback');
    await expectBlocked(guard().leanFetch(url, POST), 'loopback');
    await expectBlocked(guard().fetch(new Request(url)), 'loopback');
    expect(server.connected).not.toHaveBeenCalled();
  });

  it('refuses a name that turned private after the early check', async () => {
    const server = await startServer();
    const resolve = vi.fn().mockRejectedValueOnce(new Error('ENOTFOUND')).mockResolvedValue(LOOPBACK);
    const guarded = guard({ resolve });
    const url = `http://localhost:${server.port}/`;

    await guarded.check(url);
    const message = await expectBlocked(guarded.fetch(url), 'the address of localhost');

    expect(message).not.toContain('127.0.0.1');
    expect(server.connected).not.toHaveBeenCalled();
  });

  it.each(['127.0.0.1', '[::ffff:7f00:1]', 'localhost'])('refuses a redirect to %s', async (hostname) => {
    const inner = await startServer();
    const outer = await startServer(`http://${hostname}:${inner.port}/`);

    const { fetch, leanFetch } = guard({ exempt: [outer.host] });
    for (const use of [fetch, leanFetch]) await expectBlocked(use(`http://${outer.host}/`, POST), 'loopback');
    expect(outer.connected).toHaveBeenCalled();
    expect(inner.connected).not.toHaveBeenCalled();
  });

  it.each(['fetch', 'leanFetch'])('by %s takes the body to another origin, but not the key', async (use) => {
    const inner = await startServer();
    const outer = await startServer(`http://${inner.host}/`);

    const { body } = await guard({ allowPrivate: true })[use](`http://${outer.host}/`, POST);

    expect(await text(body)).toBe('reached');
    expect([...outer.requests, ...inner.requests]).toEqual([
      { key: 'Bearer key', body: '{}' },
      { key: undefined, body: '{}' },
    ]);
  });

  it('does not follow a redirect that holds credentials', async () => {
    const inner = await startServer();
    const outer = await startServer(`http://me:secret@${inner.host}/`);

    await expect(guard({ allowPrivate: true }).fetch(`http://${outer.host}/`)).rejects.toThrow();
    expect(inner.connected).not.toHaveBeenCalled();
  });

  it('reaches private addresses when allowed, with one look-up for a connection', async () => {
    const inner = await startServer();
    const outer = await startServer(`http://localhost:${inner.port}/`);
    const resolve = vi.fn(async () => LOOPBACK);
    const guarded = guard({ allowPrivate: true, resolve });

    await guarded.check(`http://${outer.host}/`);
    const response = await guarded.fetch(`http://${outer.host}/`, { method: 'POST', body: '{}' });

    expect([response.status, await response.text()]).toEqual([200, 'reached']);
    expect(resolve.mock.calls).toEqual([['localhost']]);
  });

  it.each([true, false])('takes only plain http(s) URLs when allowPrivate is %s', async (allowPrivate) => {
    const server = await startServer();
    const { check, fetch } = guard({ allowPrivate });

    for (const use of [check, fetch]) {
      for (const url of ['data:,hello', `ftp://${server.host}/`, 'nonsense']) {
        await expectBlocked(use(url), 'http:// or https://');
      }
      const message = await expectBlocked(use(`http://me:secret@${server.host}/`), 'password');
      expect(message).not.toContain('secret');
    }
    expect(server.connected).not.toHaveBeenCalled();
  });

  it('makes no request once closed', async () => {
    const server = await startServer();
    const guarded = guard({ allowPrivate: true });
    await guarded.close();

    await expect(guarded.fetch(`http://${server.host}/`)).rejects.toThrow();
    expect(server.connected).not.toHaveBeenCalled();
  });
});

describe('the early check', () => {
  it('passes a name only if all its addresses are public', async () => {
    const open = [{ address: '11.0.0.0', family: 4 }];
    const url = 'https://provider.invalid/v1';

    await expect(guard({ resolve: async () => open }).check(url)).resolves.toBeUndefined();
    await expectBlocked(guard({ resolve: async () => [...open, ...LOOPBACK] }).check(url), 'loopback');
  });

  it("asks the system's resolver by default", async () => {
    await expectBlocked(guard({ resolve: undefined }).check('http://localhost/'), 'loopback');
  });
});
