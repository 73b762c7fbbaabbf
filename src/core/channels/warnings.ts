import { LRUCache } from 'lru-cache';
import type { Log } from '../../platform/log.js';
import type { ChannelHost } from '../../sdk/channel.js';

const QUIET_MS = 600_000;

/** A channel's way to the log. A failure that repeats with every retry is logged once in ten minutes. */
export function throttledWarn(log: Log, channel: string): ChannelHost['warn'] {
  const recent = new LRUCache<string, true>({ max: 20, ttl: QUIET_MS });
  return (message, error) => {
    if (recent.has(message)) return;
    recent.set(message, true);
    log.warn({ err: error, channel }, message);
  };
}
