import { readFileSync } from 'node:fs';
import { isIPv4 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { codeOf, messageOf } from '../../platform/errors.js';
import { Failure } from './failure.js';

/** The gateway that a command calls, and the token for it. */
export interface Server {
  /** With no slash at its end. */
  url: string;
  isLocal: boolean;
  /** Null when none was found. The server is still called, since "nothing is running" is the likelier cause. */
  token: string | null;
  /** Where the token came from, or where it was looked for. */
  tokenSource: string;
}

type Variables = Record<string, string | undefined>;

/** Finds the gateway's address and token in the settings that `turno serve` reads in `folder`. It opens no connection. */
export function findServer(environment: Variables, folder: string, givenUrl?: string): Server {
  const inFile: Variables = parseEnv(readIfThere(resolve(folder, '.env')) ?? '');
  const setting = (name: string): string | undefined =>
    (environment[name] ?? inFile[name])?.trim() || undefined;
  const sourceOf = (name: string): string => (name in environment ? name : `${name} in .env`);

  const url = parseUrl(givenUrl ?? setting('TURNO_URL') ?? listeningUrl(setting('HOST'), setting('PORT')));
  const isLocal = isThisMachine(new URL(url).hostname);
  const server = (token: string | undefined, tokenSource: string): Server => {
    if (token && !/^[!-~]+$/.test(token)) {
      throw new Failure('usage', `The token from ${tokenSource} must be ASCII with no spaces.`);
    }
    return { url, isLocal, token: token || null, tokenSource };
  };

  // A token in .env is for the server that .env names, or else for the local one.
  const fileUrl = inFile.TURNO_URL?.trim();
  const fileIsAboutIt = fileUrl
    ? URL.canParse(fileUrl) && new URL(fileUrl).origin === new URL(url).origin
    : isLocal;
  if (setting('TURNO_TOKEN') && ('TURNO_TOKEN' in environment || fileIsAboutIt)) {
    return server(setting('TURNO_TOKEN'), sourceOf('TURNO_TOKEN'));
  }
  if (!isLocal) {
    throw new Failure(
      'unauthorized',
      `${url} is not on this machine, so no token found here is sent to it. Set TURNO_TOKEN to its admin token or an API key.`,
    );
  }
  if (setting('TURNO_ADMIN_TOKEN'))
    return server(setting('TURNO_ADMIN_TOKEN'), sourceOf('TURNO_ADMIN_TOKEN'));
  const file = resolve(folder, setting('TURNO_DATA_DIR') ?? 'turno-data', 'admin-token');
  return server(readIfThere(file)?.trim(), file);
}

function listeningUrl(host = '127.0.0.1', port = '4000'): string {
  const reachable = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

function parseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url && ['http:', 'https:'].includes(url.protocol)) return url.origin + url.pathname.replace(/\/+$/, '');
  throw new Failure(
    'usage',
    "The server's address must look like http://127.0.0.1:4000. Correct --url, TURNO_URL, or HOST and PORT.",
  );
}

/** Whether a host is this machine. Names other than localhost are not resolved, since someone else may control DNS. */
function isThisMachine(hostname: string): boolean {
  if (['localhost', '[::1]', '0.0.0.0'].includes(hostname)) return true;
  if (isIPv4(hostname) && hostname.startsWith('127.')) return true;
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .some(({ address }) => hostname === address || hostname === `[${address}]`);
}

function readIfThere(file: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new Failure('usage', `Cannot read ${file}: ${messageOf(error)}.`);
  }
}
