import { isIP } from 'node:net';
import { createClient } from 'redis';
import { codeOf, messageOf, StartupError } from './errors.js';
import { pause } from './waiting.js';

const EVENTS = 'turno:events';
/** The braces keep all locks on one shard, where a host splits its keys, so that one script can reach many. */
export const LOCK_PREFIX = 'turno:{lock}:';
const SILENCE_SECONDS = 10;
/** It needs what a lock needs: the right to run scripts, a primary, and free memory. */
const PROBE = "return redis.call('set', KEYS[1], '', 'px', 1000)";

/** Two connections to Redis, one for commands and one for events. Once either is cut, a new link is needed. */
export interface RedisLink {
  send(command: string[]): Promise<unknown>;
  publish(event: string): Promise<unknown>;
  /** Rejects unless a lock could be taken now. */
  probe(): Promise<void>;
  close(): void;
}

interface LinkListeners {
  onEvent(event: string): void;
  onCut(error: unknown): void;
}

/** Connects, and rejects if the server is of a kind that cannot hold Turno's locks. */
export async function openRedisLink(url: string, listeners?: LinkListeners): Promise<RedisLink> {
  const { protocol, hostname } = new URL(url);
  // Hosts that share one address among many servers route by this name. TLS allows no address in its place.
  const servername = isIP(hostname.replace(/^\[|\]$/g, '')) ? undefined : hostname;
  const tls = protocol === 'rediss:' ? { tls: true as const, servername } : {};
  const client = createClient({
    url,
    disableOfflineQueue: true,
    socket: { ...tls, reconnectStrategy: false },
  });
  const listener = client.duplicate();
  let open = false;
  for (const connection of [client, listener])
    connection.on('error', (error) => open && listeners?.onCut(error));

  const link: RedisLink = {
    send: (command) => client.sendCommand(command),
    publish: (event) => client.publish(EVENTS, event),
    probe: () =>
      unlessSilent(Promise.all([link.send(['EVAL', PROBE, '1', `${LOCK_PREFIX}probe`]), listener.ping()])),
    close() {
      open = false;
      for (const connection of [client, listener]) if (connection.isOpen) connection.destroy();
    },
  };
  const connect = async (): Promise<void> => {
    await Promise.all([client.connect(), listener.connect()]);
    // Some hosts forbid INFO. There a cluster gives itself away by its answer to the probe.
    const mode = /_mode:(cluster|sentinel)/.exec(await client.info('server').catch(() => ''))?.[1];
    if (mode) throw new Error(`${mode} mode`);
    await listener.subscribe(EVENTS, (event) => listeners?.onEvent(event));
  };
  try {
    await unlessSilent(connect());
  } catch (error) {
    link.close();
    throw error;
  }
  open = true;
  return link;
}

/** Throws the `StartupError` that a start would. It takes no lock, so gateways may be running. */
export async function checkRedis(url: string): Promise<void> {
  try {
    const link = await openRedisLink(url);
    await link.probe().finally(link.close);
  } catch (error) {
    throw new StartupError(redisProblem(error));
  }
}

/** Counts seconds one by one, so that a pause of this process is not taken for silence of Redis. */
async function unlessSilent(work: Promise<unknown>): Promise<void> {
  const done = new AbortController();
  const silence = async (): Promise<void> => {
    for (let second = 0; second < SILENCE_SECONDS && !done.signal.aborted; second++)
      await pause(1000, done.signal);
    if (!done.signal.aborted) throw new Error('timeout');
  };
  await Promise.race([work, silence()]).finally(() => done.abort());
}

/** Whether Redis refused a command for a passing reason, so that the connection and the locks held stay good. */
export function isPassingRefusal(error: unknown): boolean {
  return /\b(OOM|MISCONF|NOREPLICAS|BUSY)\b/.test(messageOf(error));
}

const PROBLEMS: [sign: RegExp, problem: string][] = [
  [
    /\b(READONLY|MASTERDOWN)\b/,
    'it is a read-only replica; point REDIS_URL at the primary, or promote this one',
  ],
  [/\b(MOVED|CLUSTERDOWN)\b|cluster mode/, 'it is in cluster mode; point REDIS_URL at a server that is not'],
  [/sentinel mode/, 'it is a Sentinel; point REDIS_URL at an address that leads to the primary'],
  [/\bOOM\b/, 'it is out of memory; raise its maxmemory, or delete keys'],
  [/\bMISCONF\b/, 'it refuses writes since it cannot save; free its disk, or turn saving off'],
  [/\bNOREPLICAS\b/, 'it refuses writes for want of replicas; start them, or lower min-replicas-to-write'],
  [/\b(LOADING|BUSY)\b/, 'it is busy loading its data or running a script; wait until it has finished'],
  [/\b(WRONGPASS|NOAUTH)\b|\bAUTH\b/, 'the user or password is wrong or missing; correct them in REDIS_URL'],
  [
    /\bNOPERM\b|ACL failure|can't (run|access)/,
    'the user in REDIS_URL lacks a permission; allow it scripts, and the keys and channels turno:*',
  ],
  [/max number of clients/, 'it has too many connections; raise its maxclients, or close some'],
  [/DB index/, 'it has no database of that number; correct the end of REDIS_URL'],
  [/ENOTFOUND|EAI_AGAIN/, 'its host name is unknown; correct it in REDIS_URL'],
  [/ALTNAME/, 'its certificate is for another host; put the name that it was issued for in REDIS_URL'],
  [/CERT_HAS_EXPIRED/, 'its certificate has expired; renew it'],
  [
    /CERT|UNABLE_TO_VERIFY/,
    "its certificate is not trusted; name its authority's file in NODE_EXTRA_CA_CERTS",
  ],
  [/ERR_SSL|EPROTO/, 'TLS could not be agreed on; if it has none, begin REDIS_URL with redis://'],
  [
    /ECONN|EPIPE|EHOST|ENET|ETIMEDOUT|timeout|closed|offline|Disconnects/i,
    'it is unreachable; start it, or correct REDIS_URL (rediss:// with TLS, redis:// without)',
  ],
];

/** One sentence with the cause and the mend. It names no host, since `/readyz` shows it to anyone. */
export function redisProblem(error: unknown): string {
  const text = `${codeOf(error) ?? ''} ${messageOf(error)}`;
  const known = PROBLEMS.find(([sign]) => sign.test(text))?.[1];
  return `Cannot use Redis: ${known ?? `${messageOf(error).split('\n')[0]}; check the server and REDIS_URL`}.`;
}
