import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { Agent as HttpsAgent, request as httpsRequest, type RequestOptions } from 'node:https';
import { BlockList, isIP, type Socket } from 'node:net';
import { unescape as percentDecoded } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { type ConnectionOptions, connect as connectTls } from 'node:tls';
import { buildConnector } from 'undici';

const TUNNEL_TIMEOUT_MS = 10_000;
const THIS_MACHINE = ['localhost', '127.0.0.1', '::1'];

/** The proxy could not be reached, or would not connect. The message holds neither its address nor its password. */
class ProxyError extends Error {
  readonly code = 'ERR_PROXY';
}

interface Target {
  protocol: string;
  hostname: string;
  port: number;
}

/** The proxy that the environment names for `http:` or `https:`. Null for none, and it throws for one that is unusable. */
export function proxyNamed(protocol: string, env: NodeJS.ProcessEnv): URL | null {
  const names = [
    ...(protocol === 'https:' ? ['https_proxy', 'HTTPS_PROXY'] : []),
    'http_proxy',
    'HTTP_PROXY',
  ];
  const name = names.find((one) => env[one]?.trim());
  const value = name && env[name]?.trim();
  if (!value) return null;
  const text = value.includes('://') ? value : `http://${value}`;
  if (/^https?:/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new ProxyError(`${name} must be an HTTP proxy, such as http://user:password@host:3128`);
}

/** Null when the target is reached directly: there is no proxy, `NO_PROXY` lists it, or it is this machine. */
export function proxyFor(target: Target, env: NodeJS.ProcessEnv = process.env): URL | null {
  const entries = [...THIS_MACHINE, ...(env.no_proxy || env.NO_PROXY || '').toLowerCase().split(/[\s,]+/)];
  const proxy = proxyNamed(target.protocol, env);
  return proxy && !entries.some((entry) => entry && covers(entry, target)) ? proxy : null;
}

/** An entry of `NO_PROXY` is `*`, a range, or an address or a domain with an optional port. */
function covers(entry: string, { hostname, port }: Target): boolean {
  if (entry === '*') return true;
  const [, host = entry, onlyPort] = isIP(entry) ? [] : (/^(.+):(\d+)$/.exec(entry) ?? []);
  if (onlyPort && Number(onlyPort) !== port) return false;

  const [network = '', length] = unbracketed(host).split('/');
  const version = isIP(network);
  if (!version) return `.${hostname}`.endsWith(`.${host.replace(/^\*?\./, '')}`);
  const [family, widest] = version === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (isIP(hostname) !== version || !/^\d+$/.test(length ?? '0')) return false;
  const range = new BlockList();
  range.addSubnet(network, Math.min(Number(length ?? widest), widest), family);
  return range.check(hostname, family);
}

function unbracketed(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, '');
}

/** Asks the proxy for a connection to the host, with `CONNECT`. */
async function tunnel(proxy: URL, host: string, port: number): Promise<Socket> {
  const path = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
  const login = Buffer.from(percentDecoded(`${proxy.username}:${proxy.password}`));
  const hostname = unbracketed(proxy.hostname);
  const request = (proxy.protocol === 'https:' ? httpsRequest : httpRequest)({
    hostname,
    port: proxy.port,
    // Node would otherwise expect the target's certificate of the proxy.
    servername: isIP(hostname) ? '' : hostname,
    method: 'CONNECT',
    path,
    agent: false,
    headers: {
      host: path,
      ...(proxy.username && { 'proxy-authorization': `Basic ${login.toString('base64')}` }),
    },
  });
  const limit = setTimeout(() => request.destroy(new Error('timeout')), TUNNEL_TIMEOUT_MS);
  const [{ statusCode }, socket] = await once(request.end(), 'connect')
    .catch((error: NodeJS.ErrnoException) => {
      throw new ProxyError(
        `the proxy cannot be reached (${error.code ?? 'no answer'}); check HTTPS_PROXY and HTTP_PROXY`,
      );
    })
    .finally(() => clearTimeout(limit));
  if (statusCode === 200) return socket.setNoDelay(true);
  socket.destroy();
  const mend = [401, 407].includes(statusCode)
    ? 'correct the user and password in its URL'
    : 'allow the host there, or list it in NO_PROXY';
  throw new ProxyError(`the proxy refused the connection with HTTP ${statusCode}; ${mend}`);
}

/**
 * How an undici agent connects: through the environment's proxy where one applies, and otherwise by `direct`.
 * `addressesOf` decides what the proxy is asked for. They are tried in order, and TLS still checks the name.
 */
export function proxyConnector(
  direct: buildConnector.connector = buildConnector({}),
  addressesOf: (hostname: string) => Promise<string[]> = async (hostname) => [hostname],
): buildConnector.connector {
  const openTunnel = async (proxy: URL, { hostname, port }: Target): Promise<Socket> => {
    let failure: unknown = new Error(`${hostname} has no address`);
    for (const address of await addressesOf(hostname)) {
      try {
        return await tunnel(proxy, address, port);
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  };

  return (options, done) => {
    const { protocol, hostname } = options;
    const target = { protocol, hostname, port: Number(options.port) || (protocol === 'https:' ? 443 : 80) };
    const proxy = proxyFor(target);
    if (!proxy) return direct(options, done);
    openTunnel(proxy, target).then(
      (httpSocket) =>
        protocol === 'https:' ? direct({ ...options, httpSocket }, done) : done(null, httpSocket),
      (error) => done(error, null),
    );
  };
}

/** The same for a library that takes an agent of `node:https`, as WebSocket clients do. */
export class ProxyHttpsAgent extends HttpsAgent {
  override createConnection(
    options: RequestOptions,
    done: (error: Error | null, socket?: Duplex) => void,
  ): Duplex | null | undefined {
    const target = { protocol: 'https:', hostname: options.host ?? '', port: Number(options.port) };
    const proxy = proxyFor(target);
    if (!proxy) return super.createConnection(options);
    tunnel(proxy, target.hostname, target.port).then(
      // A request's options are those of TLS too, but their types allow null for undefined.
      (socket) => done(null, connectTls({ ...(options as ConnectionOptions), socket })),
      done,
    );
    return undefined;
  }
}
