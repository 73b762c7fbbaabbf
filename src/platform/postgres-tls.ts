import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import pg from 'pg';
import { codeOf, StartupError } from './errors.js';

/** `no-verify` is the driver's own. */
const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'];
/** What the driver's own `ssl=` parameter stands for. */
const MODE_OF_SSL: Record<string, string> = {
  true: 'verify-full',
  1: 'verify-full',
  false: 'disable',
  0: 'disable',
};
const THIS_MACHINE = /^(localhost|127\.[\d.]+|::1)$/;

export type Tls = ConnectionOptions | false;

export interface TlsPlan {
  /** The URL without its TLS parameters, which the driver would read in its own way. */
  connectionString: string;
  first: Tls;
  /** What to try if the server refuses the first. */
  second?: Tls;
}

/**
 * Reads the TLS parameters of a URL as libpq does, so that a URL which `psql` takes works here. It is stricter in
 * one thing: with a root certificate, no mode but `disable` falls back to a connection that is not verified.
 */
export function tlsPlan(url: string, env: NodeJS.ProcessEnv = process.env): TlsPlan {
  const [, base = '', query] = /^([^?]*)\??(.*)$/s.exec(url) ?? [];
  const given = new URLSearchParams(query);
  const others = new URLSearchParams([...given].filter(([name]) => !/^(ssl|uselibpqcompat)/.test(name)));
  const connectionString = others.size > 0 ? `${base}?${others}` : base;
  const setting = (name: string): string | undefined =>
    given.get(name) || env[`PG${name.toUpperCase()}`] || undefined;

  const { host } = new pg.Client({ connectionString });
  const ssl = given.get('ssl');
  const named = given.get('sslmode') || (ssl && (MODE_OF_SSL[ssl] ?? ssl)) || env.PGSSLMODE;
  // With no mode, a certificate in the URL asks for every check, and a server on this machine needs no TLS.
  const unnamed = THIS_MACHINE.test(host) ? 'allow' : 'prefer';
  const mode = named || (given.has('sslrootcert') || given.has('sslcert') ? 'verify-full' : unnamed);
  if (!MODES.includes(mode)) {
    throw new StartupError(
      'Cannot use PostgreSQL: the sslmode is unknown; in DATABASE_URL use disable, allow, prefer, require, verify-ca or verify-full.',
    );
  }
  if (mode === 'disable' || host.startsWith('/')) return { connectionString, first: false };

  const usualRoot = join(env.HOME ?? homedir(), '.postgresql', 'root.crt');
  const root =
    setting('sslrootcert') ??
    (/^(require|verify)/.test(mode) && existsSync(usualRoot) ? usualRoot : undefined);
  const ca = root === 'system' ? undefined : readPem('sslrootcert', root);
  const verifies = mode !== 'no-verify' && (root !== undefined || mode.startsWith('verify'));
  const tls: ConnectionOptions = {
    // Given an address, the driver names no host, and Node would check the certificate against "localhost".
    host,
    ca,
    crl: readPem('sslcrl', setting('sslcrl')),
    cert: readPem('sslcert', setting('sslcert')),
    key: readPem('sslkey', setting('sslkey')),
    passphrase: setting('sslpassword'),
    rejectUnauthorized: verifies,
    // Anyone can have a public authority's certificate, so only a root of one's own may go without the name.
    ...(ca && mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  if (!verifies && mode === 'allow') return { connectionString, first: false, second: tls };
  if (!verifies && mode === 'prefer') return { connectionString, first: tls, second: false };
  return { connectionString, first: tls };
}

function readPem(parameter: string, file: string | undefined): string | undefined {
  try {
    return file && readFileSync(file, 'utf8');
  } catch (error) {
    throw new StartupError(
      `Cannot use PostgreSQL: the file ${file} cannot be read (${codeOf(error)}); correct ${parameter} in DATABASE_URL.`,
    );
  }
}
