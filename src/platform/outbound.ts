import { lookup } from 'node:dns/promises';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { Agent, buildConnector } from 'undici';
import { type Problem, problem } from '../sdk/problem.js';
import { proxyConnector } from '../sdk/proxy.js';
import { codeOf, invalidField } from './errors.js';
import { type LeanFetch, leanFetch } from './lean-fetch.js';

/** A tenant's URL is malformed, or leads to an address that it may not reach. */
export class BlockedUrlError extends Error {}

type Resolve = (hostname: string) => Promise<{ address: string; family: number }[]>;

export interface OutboundOptions {
  allowPrivate: boolean;
  resolve?: Resolve;
  /** Hosts that may be reached although they are private, each as `URL.host` writes it: `10.0.0.5:8080`. */
  exempt?: string[];
}

export interface GuardedFetch {
  /** Rejects with a `BlockedUrlError` in place of connecting to a refused address, redirects included. */
  fetch(input: string | URL | Request, init?: RequestInit): Promise<Response>;
  /** Guarded in the same way. */
  leanFetch: LeanFetch;
  /** The same verdict, without connecting. A name that does not resolve passes: it may exist later. */
  check(url: string): Promise<void>;
  /** Also ends the requests in flight. */
  close(): Promise<void>;
}

/** HTTP for URLs that tenants supply, which must not become a way into the operator's own network. */
export function guardedFetch(options: OutboundOptions): GuardedFetch {
  const resolve: Resolve = options.resolve ?? ((hostname) => lookup(hostname, { all: true }));
  const isOpen = (host = '') => options.allowPrivate || (options.exempt ?? []).includes(host);

  const resolvePublic: Resolve = async (hostname) => {
    const addresses = await resolve(hostname);
    for (const { address } of addresses) {
      const refused = refusal(hostname, address);
      if (refused) throw refused;
    }
    return addresses;
  };

  // The socket gets the very addresses that were checked, so a second DNS answer cannot differ.
  // So does a proxy, which would otherwise look the name up by itself.
  const connectPublic = proxyConnector(
    buildConnector({ lookup: socketLookup(resolvePublic) }),
    async (hostname) =>
      isIP(hostname)
        ? [hostname]
        : (await resolvePublic(hostname))
            .toSorted((a, b) => a.family - b.family)
            .map(({ address }) => address),
  );
  const connectAnywhere = proxyConnector(buildConnector({ lookup: socketLookup(resolve) }));

  const agent = new Agent({
    connect(target, done) {
      if (isOpen(target.host)) return connectAnywhere(target, done);

      // A socket does no look-up for a literal address.
      const refused = isIP(target.hostname) ? refusal(target.hostname, target.hostname) : null;
      return refused ? done(refused, null) : connectPublic(target, done);
    },
  });
  // Node's fetch takes a dispatcher, which the standard's types do not know of.
  const throughAgent: object = { dispatcher: agent };

  return {
    async fetch(input, init) {
      httpUrl(input instanceof Request ? input.url : String(input));
      try {
        return await fetch(input, { ...init, ...throughAgent });
      } catch (error) {
        throw error instanceof Error && error.cause instanceof BlockedUrlError ? error.cause : error;
      }
    },

    leanFetch: leanFetch(agent),

    async check(text) {
      const url = httpUrl(text);
      if (isOpen(url.host)) return;

      const hostname = url.hostname.replace(/^\[|\]$/g, '');
      const addresses = isIP(hostname) ? [{ address: hostname }] : await resolve(hostname).catch(() => []);
      for (const { address } of addresses) {
        const refused = refusal(hostname, address);
        if (refused) throw refused;
      }
    },

    close: () => agent.destroy(),
  };
}

/** Refuses an input whose field at `path` holds a URL that the guard would refuse. It may ask DNS. */
export async function checkUrlField(outbound: GuardedFetch, path: string, url: string): Promise<void> {
  await outbound.check(url).catch((error: unknown) => {
    throw error instanceof BlockedUrlError ? invalidField(path, 'blocked_url', error.message) : error;
  });
}

/** Why a guarded request failed, for the tenant. Only the code is given, since a message can name the address that a host resolved to. */
export function whyUnreachable(error: unknown): Problem {
  if (error instanceof BlockedUrlError)
    return problem('address_not_called', 'It was not called: {cause}.', { cause: error.message });
  const code = codeOf(error instanceof Error && error.cause);
  return problem('address_unreachable', `It could not be reached${code ? ' ({cause})' : ''}.`, {
    cause: code ?? null,
  });
}

/** Parses an http or https URL, which also turns every spelling of an address, such as `0x7f.1`, into the usual one. */
export function httpUrl(text: string): URL {
  // The URL is not quoted, since it may hold a password.
  const refuse = (cause: string) =>
    new BlockedUrlError(`${cause}, whatever TURNO_ALLOW_PRIVATE_URLS is set to`);

  const url = URL.canParse(text) ? new URL(text) : null;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw refuse('the URL must be a valid http:// or https:// address');
  }
  if (url.username || url.password) throw refuse('the URL must not hold a user name or password');
  return url;
}

function refusal(hostname: string, address: string): BlockedUrlError | null {
  const kind = addressKind(address);
  if (kind === 'public') return null;

  // What a name resolves to is left out, or a tenant could map the internal network by asking.
  const subject = hostname === address ? address : `the address of ${hostname}`;
  return new BlockedUrlError(
    `${subject} is not public (${kind}); to allow such addresses, set TURNO_ALLOW_PRIVATE_URLS=true on the server`,
  );
}

function socketLookup(resolve: Resolve): LookupFunction {
  return (hostname, { all }, done) => {
    resolve(hostname).then(
      (addresses) => {
        const [first] = addresses;
        if (!first) done(new Error(`${hostname} has no address`), []);
        else if (all) done(null, addresses);
        else done(null, first.address, first.family);
      },
      (error) => done(error, []),
    );
  };
}

const RANGES = Object.entries({
  unspecified: ['0.0.0.0/8', '::/128'],
  loopback: ['127.0.0.0/8', '::1/128'],
  private: ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7', 'fec0::/10'],
  'link-local': ['169.254.0.0/16', 'fe80::/10'],
  'carrier-grade NAT': ['100.64.0.0/10'],
  multicast: ['224.0.0.0/4', 'ff00::/8'],
  reserved: [
    '192.0.0.0/24',
    '192.0.2.0/24',
    '192.88.99.0/24',
    '198.18.0.0/15',
    '198.51.100.0/24',
    '203.0.113.0/24',
    '240.0.0.0/4',
    '2001::/23',
    '2001:db8::/32',
    '3fff::/20',
  ],
}).map(([kind, subnets]) => ({ kind, list: blockList(subnets) }));

/** Global unicast, and the two forms that stand for an IPv4 address: mapped and NAT64. */
const ROUTABLE_IPV6 = blockList(['2000::/3', '::ffff:0:0/96', '64:ff9b::/96']);

/** `public`, or the name of the range that makes the address off limits. */
export function addressKind(address: string): string {
  const family = isIP(address) === 4 ? 'ipv4' : 'ipv6';
  const range = RANGES.find(({ list }) => list.check(address, family));
  if (range) return range.kind;
  return family === 'ipv4' || ROUTABLE_IPV6.check(address, family) ? 'public' : 'reserved';
}

function blockList(subnets: string[]): BlockList {
  const list = new BlockList();
  for (const subnet of subnets) {
    const [network = '', length] = subnet.split('/');
    const bits = Number(length);
    if (isIP(network) === 6) {
      list.addSubnet(network, bits, 'ipv6');
      continue;
    }

    // BlockList matches the mapped form of an IPv4 range by itself, but not the NAT64 and 6to4 forms.
    const hex = Buffer.from(network.split('.').map(Number)).toString('hex');
    const groups = `${hex.slice(0, 4)}:${hex.slice(4)}`;
    list.addSubnet(network, bits, 'ipv4');
    list.addSubnet(`64:ff9b::${groups}`, 96 + bits, 'ipv6');
    list.addSubnet(`2002:${groups}::`, 16 + bits, 'ipv6');
  }
  return list;
}
