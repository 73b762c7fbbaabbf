import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { gathered } from './batch.js';
import type { Coordination, Lease } from './coordination.js';
import { StartupError } from './errors.js';
import type { Log } from './log.js';
import { isPassingRefusal, LOCK_PREFIX, openRedisLink, type RedisLink, redisProblem } from './redis-link.js';
import { pause } from './waiting.js';

/** Also the longest that a killed process holds up its conversations. */
const LEASE_MS = 6000;
/** A lease is given up this much before Redis ends it, since two clocks never run quite alike. */
const DRIFT_MS = 60;
const RENEW_BELOW_MS = 4500;
const PROBE_EVERY_MS = 1000;
const RETRY_EVERY_MS = 250;

/** A script that does this to each key, whose token is `ARGV[i]`, and gives 1 for each that it worked on. */
const forEachLock = (action: string): string =>
  `local done = {} for i, key in ipairs(KEYS) do done[i] = ${action} and 1 or 0 end return done`;
const IS_OURS = "redis.call('get', key) == ARGV[i]";
const TAKE = forEachLock(`redis.call('set', key, ARGV[i], 'nx', 'px', ${LEASE_MS})`);
const RENEW = forEachLock(`${IS_OURS} and redis.call('pexpire', key, ${LEASE_MS})`);
const RELEASE = forEachLock(`${IS_OURS} and redis.call('del', key)`);

interface Holding {
  key: string;
  token: string;
  /** By `performance.now()`, which a change of the system's clock does not move. */
  until: number;
  renewing: boolean;
}

/** Locks and wake-ups through Redis. It writes each second, so it notices a Redis that answers but cannot lock. */
export async function redisCoordination(url: string, log: Log): Promise<Coordination> {
  const holdings = new Set<Holding>();
  const events = new EventEmitter();
  const self = randomUUID();
  const closing = new AbortController();
  let link: RedisLink | null = null;
  let problem: string | null = null;

  const onEvent = (event: string): void => {
    const [, sender, topic, subject] = /^(\S+) (\S+) (.*)$/s.exec(event) ?? [];
    if (sender !== self) events.emit(`on:${topic}`, subject);
  };
  const disconnect = (): void => {
    link?.close();
    link = null;
    // Redis may come back empty, or as another server, and then give these locks to others.
    holdings.clear();
  };
  const onFailure = (error: unknown): void => {
    if (closing.signal.aborted) return;
    // After a failover the same address leads to the new primary, but only for a new connection.
    if (!isPassingRefusal(error)) disconnect();
    const found = redisProblem(error);
    if (found !== problem) log.warn({ err: error }, `${found} Messages are stored, and wait for it`);
    problem = found;
  };
  /** Null if it fails. What fails on a link that was already given up is no news. */
  const attempt = async <Result>(work: (link: RedisLink) => Promise<Result>): Promise<Result | null> => {
    const used = link;
    try {
      return used && (await work(used));
    } catch (error) {
      if (used === link) onFailure(error);
      return null;
    }
  };
  const connect = (): Promise<RedisLink> => openRedisLink(url, { onEvent, onCut: onFailure });

  try {
    link = await connect();
    await link.probe();
  } catch (error) {
    disconnect();
    throw new StartupError(redisProblem(error));
  }

  const watch = async (): Promise<void> => {
    while (!closing.signal.aborted) {
      link ??= (await connect().catch(onFailure)) ?? null;
      const works = await attempt((used) => used.probe().then(() => used === link));
      if (works && problem) log.info('Redis is back');
      if (works) problem = null;
      await pause(works ? PROBE_EVERY_MS : RETRY_EVERY_MS, closing.signal);
    }
    disconnect();
  };
  void watch();

  const caller = (script: string): ((holding: Holding) => Promise<boolean>) =>
    gathered(async (asked: Holding[]) => {
      const [keys, tokens] = [asked.map(({ key }) => key), asked.map(({ token }) => token)];
      const done = await attempt((used) =>
        used.send(['EVAL', script, `${keys.length}`].concat(keys, tokens)),
      );
      return asked.map((_, index) => Array.isArray(done) && done[index] === 1);
    });
  const [take, prolong, giveBack] = [caller(TAKE), caller(RENEW), caller(RELEASE)];
  const leaseEnd = (): number => performance.now() + LEASE_MS - DRIFT_MS;

  const renew = async (holding: Holding): Promise<void> => {
    holding.renewing = true;
    const until = leaseEnd();
    if (await prolong(holding)) holding.until = until;
    else holdings.delete(holding);
    holding.renewing = false;
  };
  const renewals = setInterval(() => {
    for (const holding of holdings) {
      if (!holding.renewing && holding.until - performance.now() < RENEW_BELOW_MS) void renew(holding);
    }
  }, 500);

  const leaseOn = (holding: Holding): Lease => ({
    held() {
      if (holding.until <= performance.now()) holdings.delete(holding);
      return holdings.has(holding);
    },
    async release() {
      holdings.delete(holding);
      await giveBack(holding);
    },
  });

  return {
    async tryLock(name) {
      if (problem) return null;
      const holding = { key: LOCK_PREFIX + name, token: randomUUID(), until: leaseEnd(), renewing: false };
      if (!(await take(holding))) return null;
      holdings.add(holding);
      return leaseOn(holding);
    },
    publish(topic, subject) {
      events.emit(`on:${topic}`, subject);
      void attempt((used) => used.publish(`${self} ${topic} ${subject}`));
    },
    subscribe: (topic, listener) => events.on(`on:${topic}`, listener),
    problem: () => problem,
    async close() {
      closing.abort();
      clearInterval(renewals);
      disconnect();
    },
  };
}
