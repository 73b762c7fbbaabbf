import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { createClient } from 'redis';
import Redlock, { type Lock } from 'redlock';
import type { Coordination, Lease } from './coordination.js';
import { messageOf, StartupError } from './errors.js';
import type { Log } from './log.js';
import { unlessAborted } from './waiting.js';

/** Also the longest that a killed process holds up its conversations. */
const LEASE_MS = 6000;
const RENEW_BELOW_MS = 4500;
const SILENCE_MS = 10_000;
const EVENTS = 'turno:events';

interface Holding {
  lock: Lock;
  renewing: boolean;
}

export async function redisCoordination(url: string, log: Log): Promise<Coordination> {
  const holdings = new Set<Holding>();
  const events = new EventEmitter();
  const self = randomUUID();
  let started = false;
  let up = true;

  const client = createClient({
    url,
    disableOfflineQueue: true,
    // The pings keep an idle connection busy, so silence means a stalled one, which is then replaced.
    pingInterval: 2000,
    socket: { socketTimeout: SILENCE_MS, reconnectStrategy: (_, cause) => (started ? 250 : cause) },
  });
  const listener = client.duplicate();
  listener.on('error', () => {});
  client.on('error', (error: unknown) => {
    // Redis may come back empty, and then give these locks to others.
    holdings.clear();
    if (started && up) log.warn({ err: error }, 'Redis is unreachable. Messages are stored, and wait for it');
    up = false;
  });
  client.on('ready', () => {
    if (!up) log.info('Redis is back');
    up = true;
  });

  const disconnect = (): void => {
    for (const connection of [client, listener]) if (connection.isOpen) connection.destroy();
  };
  try {
    await unlessAborted(Promise.all([client.connect(), listener.connect()]), AbortSignal.timeout(10_000));
    await listener.subscribe(EVENTS, (event) => {
      const [, sender, topic, subject] = /^(\S+) (\S+) (.*)$/s.exec(event) ?? [];
      if (sender !== self) events.emit(`on:${topic}`, subject);
    });
  } catch (error) {
    disconnect();
    throw new StartupError(`Cannot use Redis: ${messageOf(error)}. Start Redis, or correct REDIS_URL.`);
  }
  started = true;

  // A write also resets the socket's own time-out, so under traffic only the missing pongs show a stall.
  const silence = setTimeout(() => {
    if (!client.isReady) return;
    client.destroy();
    client.connect().catch(() => {});
  }, SILENCE_MS);
  for (const sign of ['ready', 'ping-interval']) client.on(sign, () => silence.refresh());

  // Redlock calls its client as ioredis would be called.
  const script = (command: string) => (body: string, keyCount: number, args: (string | number)[]) =>
    client.sendCommand([command, body, String(keyCount), ...args.map(String)]);
  const redlock = new Redlock([{ evalsha: script('EVALSHA'), eval: script('EVAL') }], { retryCount: 0 });

  const renew = async (holding: Holding): Promise<void> => {
    holding.renewing = true;
    try {
      // Redlock voids the old lock object a moment before it hands over the new one, so it gets a copy.
      const copy: Lock = Object.create(holding.lock);
      holding.lock = await copy.extend(LEASE_MS);
    } catch {
      holdings.delete(holding);
    }
    holding.renewing = false;
  };
  const renewals = setInterval(() => {
    for (const holding of holdings) {
      if (!holding.renewing && holding.lock.expiration - Date.now() < RENEW_BELOW_MS) void renew(holding);
    }
  }, 500);

  const leaseOn = (holding: Holding): Lease => ({
    held() {
      if (holding.lock.expiration <= Date.now()) holdings.delete(holding);
      return holdings.has(holding);
    },
    async release() {
      holdings.delete(holding);
      // An expired or unreachable lock needs no releasing.
      await holding.lock.release().catch(() => {});
    },
  });

  return {
    async tryLock(name) {
      if (!client.isReady) return null;
      const lock = await redlock.acquire([`turno:lock:${name}`], LEASE_MS).catch(() => null);
      if (!lock) return null;
      const holding = { lock, renewing: false };
      holdings.add(holding);
      return leaseOn(holding);
    },
    publish(topic, subject) {
      events.emit(`on:${topic}`, subject);
      client.publish(EVENTS, `${self} ${topic} ${subject}`).catch(() => {});
    },
    subscribe: (topic, onEvent) => events.on(`on:${topic}`, onEvent),
    ready: () => client.isReady,
    async close() {
      clearInterval(renewals);
      clearTimeout(silence);
      disconnect();
    },
  };
}
